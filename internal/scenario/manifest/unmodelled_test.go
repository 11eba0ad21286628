package manifest

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// example builds the smallest valid object that has the omitted kind or field.
func example(o omission, leaf string) string {
	apiVersion, kind, field := strings.TrimPrefix(o.group+"/v1", "/"), o.kind, o.field
	for _, own := range karmadaKinds {
		if own.Kind == kind {
			apiVersion = own.APIVersion
		}
	}
	if kind == "HorizontalPodAutoscaler" {
		apiVersion = "autoscaling/v2"
	}
	if kind == anyPod {
		apiVersion, kind, field = "apps/v1", "Deployment", "spec.template.spec."+field
	}
	if field == "" {
		return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: a}}\n---\n", apiVersion, kind)
	}
	body := leaf
	for _, key := range slices.Backward(strings.Split(field, ".")) {
		if slices.Contains([]string{"nodeSelectorTerms"}, key) {
			body = "[" + body + "]"
		}
		if key == "jobTemplate" {
			body += ", schedule: '@daily'"
		}
		if key == "behavior" {
			body += ", maxReplicas: 2, scaleTargetRef: {kind: Deployment, name: a}"
		}
		body = "{" + key + ": " + body + "}"
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: a}, <<: %s}\n---\n", apiVersion, kind, body)
}

// wellTyped tries a value of each type for the omitted field.
func wellTyped(o omission) (text string) {
	for _, leaf := range []string{"1", "a", "[{}]", "{rules: [{}]}", "{limits: {cpu: 1}}"} {
		text = example(o, leaf)
		if node, _ := source.Parse("in.yaml", []byte(strings.TrimSuffix(text, "---\n"))); NewReader(&api.Karmada{}, Options{}).Node("", node).Problems == nil {
			break
		}
	}
	return text
}

func readText(t *testing.T, text string) Batch {
	t.Helper()
	file, err := source.FromBytes("in.yaml", []byte(text))
	require.NoError(t, err)
	batch := NewReader(&api.Karmada{}, Options{}).Read(context.Background(), file)
	require.NoError(t, batch.Problems.Err())
	return batch
}

func TestEveryOmissionIsNamedInAWarning(t *testing.T) {
	for _, o := range omissions {
		t.Run(o.name(), func(t *testing.T) {
			warnings := readText(t, strings.Repeat(wellTyped(o), 3)).Warnings
			require.Len(t, warnings, 1)
			assert.Equal(t, "not-modelled", warnings[0].Code)
			assert.Regexp(t, `^in.yaml:1: \S+ \(and 2 more\): `, warnings[0].Message)
			assert.Contains(t, warnings[0].Message, o.name()+" is not modelled")
		})
	}
}

func TestPreferencesPassInSilence(t *testing.T) {
	assert.Empty(t, readText(t, `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {resources: {}, containers: [{ports: [{containerPort: 80}]}],
		topologySpreadConstraints: [{whenUnsatisfiable: ScheduleAnyway}],
		affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}}}`).Warnings)
}

func TestTheManualMatchesTheCode(t *testing.T) {
	kinds, err := os.ReadFile("../../../docs/studies/custom-kinds.md")
	require.NoError(t, err)
	for _, kind := range thirdPartyKinds {
		assert.Contains(t, string(kinds), kind.Kind)
	}
}

func TestTheTableOfKindsIsWhole(t *testing.T) {
	assert.Len(t, kindsByAPI, len(knownKinds), "a kind has two rows")
	for _, known := range karmadaKinds {
		warned := slices.ContainsFunc(omissions, func(o omission) bool { return o.kind == known.Kind && o.field == "" })
		// These two have no bearing on placement.
		harmless := known.Kind == "ResourceRegistry" || known.Kind == "Karmada"
		assert.Equal(t, known.read == nil, warned || harmless, "%s must be either read or named among the omissions", known.Kind)
	}
}
