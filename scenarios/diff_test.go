package scenarios_test

import (
	"bytes"
	"path"
	"strings"
	"testing"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	drTerm        = ", {affinityName: dr, clusterNames: [b]}"
	goldObjective = `objectives: [{name: gold, selector: tier=1, lose: cluster, downtimeSeconds: "<= 80"}]` + "\n"
)

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(objectiveFleet) }

// ofRelease taints with a key that old releases tolerate by default.
func ofRelease(version string) string {
	return edited("karmada: {", "karmada: {version: "+version+", ", "taints: [{key: example.com/down", "taints: [{key: cluster.karmada.io/not-ready")
}

func diffOf(t *testing.T, earlier, later string, options scenarios.DiffOptions) *reports.Diff {
	t.Helper()
	before, err := scenarios.Parse("before.yaml", []byte(earlier))
	require.NoError(t, err)
	after, err := scenarios.Parse("after.yaml", []byte(later))
	require.NoError(t, err)
	diff, err := before.Diff(t.Context(), after, options)
	require.NoError(t, err)
	return diff
}

func named(risks []reports.Risk) (names []string) {
	for _, risk := range risks {
		names = append(names, path.Base(risk.Workload)+" / "+risk.Loss)
	}
	return names
}

func TestADiffNamesWhatIsNewAndItsCause(t *testing.T) {
	const annotated = `labels: {tier: "2"}, annotations: {owner: ops}`
	for name, c := range map[string]struct {
		earlier, later string
		new, fixed     []string
		cause          string
	}{
		"nothing":       {earlier: objectiveFleet, later: objectiveFleet},
		"an annotation": {earlier: objectiveFleet, later: edited(`labels: {tier: "2"}`, annotated)},
		"another seed":  {earlier: objectiveFleet, later: objectiveFleet + "seed: 99"},
		"a lost term, beside a harmless edit": {
			earlier: objectiveFleet, later: edited(drTerm, "", `labels: {tier: "2"}`, annotated),
			new: []string{"gold / a"}, cause: "PropagationPolicy/default/gold",
		},
		"a new term": {earlier: edited(drTerm, ""), later: objectiveFleet, fixed: []string{"gold / a"}},
		"a much longer outage": {
			earlier: objectiveFleet, later: edited("tolerationSeconds: 20", "tolerationSeconds: 600"),
			new: []string{"gold / a"}, cause: "tolerationSeconds",
		},
		"a little longer outage": {earlier: objectiveFleet, later: edited("tolerationSeconds: 20", "tolerationSeconds: 60")},
		"a little longer than the objective allows": {
			earlier: objectiveFleet, later: edited("tolerationSeconds: 20", "tolerationSeconds: 60") + goldObjective,
			new: []string{"gold / a"}, cause: "tolerationSeconds",
		},
		"a flag": {
			earlier: objectiveFleet, later: edited("enable-no-execute-taint-eviction: true", "enable-no-execute-taint-eviction: false"),
			new: []string{"gold / a"}, cause: "enable-no-execute-taint-eviction",
		},
		"another release": {
			earlier: ofRelease("v1.19"), later: ofRelease("v1.14.0"), new: []string{"gold / a"}, cause: "NoDefaultTolerations",
		},
		"a deletion": {
			earlier: objectiveFleet, later: edited("  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: lead", "#"),
			new: []string{"lead / the change"}, cause: "is removed",
		},
		"a move to a cluster that is no safer": {earlier: objectiveFleet, later: edited("{clusterAffinity: {clusterNames: [a]}", "{clusterAffinity: {clusterNames: [b]}") + goldObjective},
		"a waiver":                             {earlier: objectiveFleet, later: edited(drTerm, "") + `waivers: [{selector: tier=1, loss: a, reason: planned}]`},
		"a waiver for another loss": {
			earlier: objectiveFleet, later: edited(drTerm, "") + `waivers: [{workload: gold, loss: b, reason: planned}]`,
			new: []string{"gold / a"}, cause: "PropagationPolicy/default/gold",
		},
	} {
		t.Run(name, func(t *testing.T) {
			diff := diffOf(t, c.earlier, c.later, scenarios.DiffOptions{Lose: []string{"cluster"}})
			assert.Equal(t, c.new, named(diff.New()))
			assert.Equal(t, c.fixed, named(diff.Fixed()))
			assert.Equal(t, c.new == nil, diff.OK())
			for _, risk := range diff.New() {
				assert.Contains(t, risk.Cause, c.cause)
				assert.NotContains(t, risk.Cause, "one or more")
			}
		})
	}
}

func TestAnUnsureDiffSaysHowManySeedsDecideIt(t *testing.T) {
	later := edited("enable-no-execute-taint-eviction: true", "enable-no-execute-taint-eviction: false")
	under := func(seeds int) *reports.Diff {
		return diffOf(t, objectiveFleet, later, scenarios.DiffOptions{Lose: []string{"cluster"}, Seeds: seeds})
	}
	text := rendered(t, under(4), reports.Markdown)
	assert.Contains(t, text, "4 seeds cannot rule out luck. If the next ones show the same, --seeds 8 will")
	assert.Contains(t, text, "**gold** on losing a: down for good")
	assert.Empty(t, under(7).New())
	assert.Equal(t, []string{"gold / a"}, named(under(8).New()))
}

func TestAWarningIsNewThoughANamesakeHadIt(t *testing.T) {
	unclaimed := func(names ...string) string {
		fleet := "clusters: [{name: a}]\nmanifests:\n"
		for _, name := range names {
			fleet += "- {apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name + "}}\n"
		}
		return fleet
	}
	warnings := diffOf(t, unclaimed("web-1"), unclaimed("web-2", "web-1"), scenarios.DiffOptions{Seeds: 1}).Warnings()
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0].Message, "web-2")
}

func TestADiffIsTheSameInShards(t *testing.T) {
	text := func(work scenarios.Batch) []byte {
		var out bytes.Buffer
		diff := diffOf(t, objectiveFleet, edited(drTerm, ""), scenarios.DiffOptions{Batch: work})
		require.NoError(t, diff.Write(&out, reports.JSON, reports.View{}))
		return out.Bytes()
	}
	merged, err := reports.Merge([]string{"1", "0"}, func(name string) ([]byte, error) {
		return text(scenarios.Batch{Shard: reports.Shard{Index: int(name[0] - '0'), Count: 2}}), nil
	})
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, merged.Write(&out, reports.JSON, reports.View{}))
	assert.Equal(t, string(text(scenarios.Batch{Parallel: 1})), out.String())
	assert.Contains(t, out.String(), "down for good")
}
