package load

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
)

const widgetScenario = "clusters: [{name: a}]\nsilence: no-policy\nmanifests:\n  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {port: 3, nodes: {count: 3}}}\n"

func customizationEntry(name, apiVersion, getReplicas string) string {
	return fmt.Sprintf("  - {apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: %s}, spec: {target: "+
		"{apiVersion: %s, kind: Widget}, customizations: {replicaResource: {luaScript: 'function GetReplicas(o) %s end'}}}}\n", name, apiVersion, getReplicas)
}

func TestACustomizationComesFirstAndShowsWhereTheCountIs(t *testing.T) {
	s := mustLoad(t, widgetScenario+customizationEntry("c", "example.com/v1", "return o.spec.nodes.count, {resourceRequest = {cpu = 2}}"))
	assert.IsType(t, &api.ResourceInterpreterCustomization{}, s.World.Objects[0])
	widget := s.World.Objects[1].(*api.Template)
	assert.EqualValues(t, 3, widget.Replicas)
	assert.EqualValues(t, 2000, widget.Pod.Needs.Request.MilliCPU)
	require.Equal(t, []string{"approximated-kind"}, codesOf(s))
	assert.Contains(t, s.Warnings[0].Message, "spec.nodes.count pods")
}

func TestFaultsOfCustomizations(t *testing.T) {
	plain := customizationEntry("c", "example.com/v1", "return 1")
	for text, want := range map[string]string{
		plain + customizationEntry("d", "example.com/v1", "return 2"):                      "s.yaml:6: ResourceInterpreterCustomization/d: ResourceInterpreterCustomization/c already has",
		customizationEntry("c", "example.com/v1", "local t = {} t[6e7] = 1"):               "a script that tells which pods there are was stopped",
		"kinds: [{apiVersion: example.com/v1, kind: Widget, status: {ready: {n: $redy}}}]": `s.yaml:5: a status has no variable "$redy"; did you mean "$ready"?`,
	} {
		_, err := fromFS(filesWith(widgetScenario+text), "s.yaml", nil)
		assert.ErrorContains(t, err, want)
	}
	assert.Equal(t, []string{"matches-nothing"}, codesOf(mustLoad(t, widgetScenario+customizationEntry("c", "example.com/v2", "return 1"))))
}
