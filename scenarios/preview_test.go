package scenarios_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

type swing struct {
	Runs      int
	Worst     float64
	WorstSeed uint64
}

type effect struct {
	Name    string
	Anyway  bool
	Endings []struct {
		Actions, Why []string
		Short        bool
	}
	Dip, Surge, DowntimeSeconds *swing
}

func previewed(t *testing.T, scenario *scenarios.Scenario, options scenarios.PreviewOptions) []effect {
	t.Helper()
	preview, err := scenario.Preview(t.Context(), options)
	require.NoError(t, err)
	return decoded[struct{ Effects []effect }](t, preview).Effects
}

func weighted(a, b string) string {
	return policyOf("web", "web", "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: "+
		"[{targetCluster: {clusterNames: [a]}, weight: "+a+"}, {targetCluster: {clusterNames: [b]}, weight: "+b+"}]}}")
}

func TestAPreviewNamesWhatAChangeDoes(t *testing.T) {
	web, inA := deploymentOf("web", 2, "v1"), policyOf("web", "web", "clusterAffinity: {clusterNames: [a]}")
	scenario := parsed(t, twoClusters+manifestsOf(web, inA))
	for name, c := range map[string]struct {
		change      []string
		prune       bool
		actions     string
		down, short bool
	}{
		"nothing":           {change: []string{web, inA}},
		"a new image":       {change: []string{deploymentOf("web", 2, "v2")}, actions: "web restart"},
		"more replicas":     {change: []string{deploymentOf("web", 3, "v1")}, actions: "web scale"},
		"too many replicas": {change: []string{deploymentOf("web", 30, "v1")}, actions: "web scale", short: true},
		"a label":           {change: []string{strings.Replace(web, "labels: {app: web}", "labels: {app: web, tier: front}", 1)}, actions: "web update"},
		"another cluster":   {change: []string{policyOf("web", "web", "clusterAffinity: {clusterNames: [b]}")}, actions: "web move", down: true},
		"no cluster":        {change: []string{policyOf("web", "web", "clusterAffinity: {clusterNames: [c]}")}, actions: "web delete", short: true},
		"a new workload":    {change: []string{deploymentOf("api", 1, "v1"), policyOf("api", "api", "")}, actions: "api create"},
		"a pruned workload": {change: []string{inA}, prune: true, actions: "web delete"},
		"a pruned policy":   {change: []string{web}, prune: true, actions: "web hold"},
	} {
		for _, tool := range []string{"kubectl", "argocd", "flux", "helm"} {
			t.Run(name+" by "+tool, func(t *testing.T) {
				effects := previewed(t, scenario, scenarios.PreviewOptions{Apply: []string{saved(t, "next.yaml", c.change...)}, Tool: tool, Prune: c.prune, Seeds: 3})
				if c.actions == "" {
					assert.Empty(t, effects)
					return
				}
				require.Len(t, effects, 1)
				require.Len(t, effects[0].Endings, 1)
				ending := effects[0].Endings[0]
				assert.Equal(t, c.actions, effects[0].Name+" "+strings.Join(ending.Actions, " "))
				assert.Equal(t, c.down, effects[0].DowntimeSeconds != nil)
				assert.Equal(t, c.short, ending.Short)
				assert.Equal(t, c.short || c.actions == "web hold", len(ending.Why) > 0, ending.Why)
			})
		}
	}
}

func TestAPreviewFindsARaceAndItsSeed(t *testing.T) {
	fleet := twoClusters + manifestsOf(deploymentOf("web", 2, "v1"), weighted("1", "1"))
	change := saved(t, "next.yaml", weighted("1", "10000"), deploymentOf("web", 4, "v1"))
	var texts []string
	for _, parallel := range []int{1, 5} {
		preview, err := parsed(t, fleet).Preview(t.Context(), scenarios.PreviewOptions{Apply: []string{change}, Seeds: 30, Parallel: parallel})
		require.NoError(t, err)
		texts = append(texts, rendered(t, preview, reports.JSON))
	}
	assert.Equal(t, texts[0], texts[1])

	dip := previewed(t, parsed(t, fleet), scenarios.PreviewOptions{Apply: []string{change}, Seeds: 30})[0].Dip
	require.NotNil(t, dip)
	result, err := parsed(t, fleet+"timeline: [{at: 10s, apply: ['"+change+"']}]").WithSeed(dip.WorstSeed).Run()
	require.NoError(t, err)
	assert.InDelta(t, dip.Worst, result.Totals().MinServing, 0)
}

func TestManifestsFromGitChangeNothingInTheirOwnExport(t *testing.T) {
	ledger := strings.Replace(strings.Replace(deploymentOf("ledger", 2, "app:1"), "cpu: 1", "cpu: 100m", 1), ", labels: {app: ledger}}, spec: {replicas", "}, spec: {replicas", 1)
	assert.Empty(t, previewed(t, fromExport(t), scenarios.PreviewOptions{Apply: []string{saved(t, "git.yaml", ledger)}, Seeds: 3}))
}

func TestAPreviewCountsNothingThatTheToolLeavesAlone(t *testing.T) {
	const kept = `{apiVersion: v1, kind: ConfigMap, metadata: {name: kept, annotations: {argocd.argoproj.io/sync-options: Prune=false}}}`
	const test = `{apiVersion: v1, kind: ConfigMap, metadata: {name: test, annotations: {helm.sh/hook: test}}}`
	scenario := parsed(t, twoClusters+manifestsOf(kept))
	for tool, want := range map[string]int{"argocd": 0, "flux": 1} {
		options := scenarios.PreviewOptions{Apply: []string{saved(t, "next.yaml", test)}, Tool: tool, Prune: true, Seeds: 1}
		preview, err := scenario.Preview(t.Context(), options)
		require.NoError(t, err)
		change := decoded[struct{ Added, Pruned []string }](t, preview)
		assert.Len(t, change.Added, want, tool)
		assert.Len(t, change.Pruned, want, tool)
	}
}
