package scenarios_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

const withTimeline = `karmada:
  featureGates: {Failover: true}
  flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}
clusters: [{name: a}, {name: b}]
manifests:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
      placement:
        clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}]
        clusterTolerations: [{key: down, operator: Exists, effect: NoExecute, tolerationSeconds: 45}]
  - apiVersion: policy.karmada.io/v1alpha1
    kind: ClusterTaintPolicy
    metadata: {name: down}
    spec:
      addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}]
      removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]
      taints: [{key: down, effect: NoExecute}]
timeline: `

func TestRunAndExplainGiveTheSameTimes(t *testing.T) {
	// A story has the parts of explain's table by their keys. Without events it can tell less, and never otherwise.
	for name, c := range map[string]struct{ timeline, story, withoutEvents string }{
		"a failover": {
			"[{at: 20s, fail: a}]",
			"a failed; Karmada noticed after detection; it tolerated down in a for toleration; new pods in b took startup to start.",
			"a failed; Karmada noticed after detection; it was evicted toleration later; new pods in b took startup to start.",
		},
		"a blip": {
			"[{at: 20s, fail: a}, {at: 30s, recover: a}]",
			"a failed; it waited detection for Karmada to notice; a came back, and its pods took startup to start.",
			"a failed; it waited detection for Karmada to notice; a came back, and its pods took startup to start.",
		},
		"a crash": {
			"[{at: 20s, crash: web}, {at: 50s, heal: web}]",
			"the pods of web crash everywhere; its pods in a were not Ready for blocked; it waited startup for pods in a to start.",
			"its pods in a stopped; its pods in a were not Ready for seconds; it lasted until the pods in a were ready.",
		},
		"no room": {
			"[{at: 20s, nodes: {cluster: a, count: 0}}, {at: 50s, nodes: {cluster: a, count: 1}}]",
			"for blocked a had no room for 2 pods; it waited startup for pods in a to start.",
			"for blocked a had no room for 2 pods; it waited startup for pods in a to start.",
		},
		"a step while pods start": {
			"[{at: 1s, scale: {workload: web, replicas: 0}}, {at: 20s, scale: {workload: web, replicas: 2}}, {at: 22s, scale: {workload: web, replicas: 3}}]",
			"it was just starting; new pods in a took startup to start.",
			"it was just starting; new pods in a took startup to start.",
		},
	} {
		scenario, err := scenarios.Parse("s.yaml", []byte(withTimeline+c.timeline))
		require.NoError(t, err, name)
		explanation, err := scenario.Explain("web", "end")
		require.NoError(t, err, name)
		var table bytes.Buffer
		require.NoError(t, explanation.Write(&table, reports.JSON, reports.View{}))
		var account struct{ Downtime map[string]float64 }
		require.NoError(t, json.Unmarshal(table.Bytes(), &account))
		var times []string
		for key, seconds := range account.Downtime {
			times = append(times, fmt.Sprint(" ", strings.TrimSuffix(key, "Seconds")), " "+words.Seconds(seconds))
		}
		for events, story := range map[bool]string{true: c.story, false: c.withoutEvents} {
			result, err := scenario.WithEvents(events).Run()
			require.NoError(t, err, name)
			var report bytes.Buffer
			require.NoError(t, result.Write(&report, reports.Markdown, reports.View{}))
			assert.Contains(t, report.String(), strings.NewReplacer(times...).Replace(story), name)
		}
	}
}
