package scenarios_test

import (
	"bytes"
	"fmt"
	"path"
	"testing"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// objectiveFleet has gold, which fails over after 20 s, and lead, which never does.
const objectiveFleet = `
karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}}
clusters: [{name: a, region: east}, {name: b, region: west}]
manifests:
  - apiVersion: policy.karmada.io/v1alpha1
    kind: ClusterTaintPolicy
    metadata: {name: down}
    spec:
      addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}]
      removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]
      taints: [{key: example.com/down, effect: NoExecute}]
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: gold, labels: {tier: "1"}}, spec: &pods {replicas: 2,
     selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}, spec: {containers: [{name: app, image: app}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: lead, labels: {tier: "2"}}, spec: *pods}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: gold}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: gold}]
      placement:
        clusterAffinities: [{affinityName: primary, clusterNames: [a]}, {affinityName: dr, clusterNames: [b]}]
        clusterTolerations: [{key: example.com/down, operator: Exists, effect: NoExecute, tolerationSeconds: 20}]
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: lead}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: lead}]
      placement: {clusterAffinity: {clusterNames: [a]}, clusterTolerations: [{operator: Exists}]}
`

func drillOf(t *testing.T, objectives string, options scenarios.DrillOptions) (*reports.Drill, error) {
	scenario, err := scenarios.Parse("fleet.yaml", []byte(objectiveFleet+"objectives: ["+objectives+"]"))
	if err != nil {
		return nil, err
	}
	return scenario.Drill(t.Context(), options)
}

func TestObjectivesAreJudgedWorkloadByWorkload(t *testing.T) {
	for objective, wanted := range map[string][]string{
		`selector: tier=1, lose: [cluster, region], downtimeSeconds: "<= 80"`:      nil,
		`selector: tier=1, lose: cluster, downtimeSeconds: "<= 40"`:                {"gold a 10"},
		`selector: {tier: 1}, lose: cluster, mode: drop, downtimeSeconds: "<= 80"`: {"gold a 10"},
		`lose: {region: east}, recoverySeconds: "<= 5m"`:                           {"lead region east 10"},
		// The run settles within two minutes, and lead is down for good.
		`workload: lead, lose: {cluster: [a, b]}, downtimeSeconds: "<= 1h"`:  {"lead a 10"},
		`workload: lead, lose: cluster, for: 30s, downtimeSeconds: "<= 40"`:  nil,
		`workload: "g*", disconnect: cluster, for: 20s, churn: {created: 0}`: nil,
		`workload: "g*", disconnect: cluster, for: 2m, churn: {created: 0}`:  {"gold a 10"},
		`workload: gold, lose: {cluster: a}, at: end, serving: {b: 2}`:       nil,
		`selector: tier, disconnect: pair, always: {serving: ">= 3"}`:        {"gold a + b 10", "lead a + b 10"},
	} {
		drill, err := drillOf(t, "{name: it, "+objective+"}", scenarios.DrillOptions{})
		require.NoError(t, err, objective)
		var misses []string
		for _, miss := range drill.Objectives()[0].Misses {
			misses = append(misses, fmt.Sprint(path.Base(miss.Workload), " ", miss.Loss, " ", miss.Runs))
		}
		assert.Equal(t, wanted, misses, objective)
		assert.Equal(t, wanted == nil, drill.OK(), objective)
	}
}

func TestLuckMissesAnObjectiveUnlessItsShareAllows(t *testing.T) {
	const marginal = `workload: gold, lose: {cluster: a}, downtimeSeconds: "<= 60"`
	drill, err := drillOf(t, "{name: all, "+marginal+"}, {name: some, share: 10%, "+marginal+"}", scenarios.DrillOptions{Seeds: 20})
	require.NoError(t, err)
	all, some := drill.Objectives()[0], drill.Objectives()[1]
	require.Len(t, all.Misses, 1)
	assert.InDelta(t, 10, all.Misses[0].Runs, 8)
	assert.True(t, some.OK)
	assert.Equal(t, all.Misses, some.Excused)
}

func TestLoseJudgesOnlyTheObjectivesThatNameIt(t *testing.T) {
	drill, err := drillOf(t, `{name: east, lose: {region: east}, minServing: 2}, {name: any, lose: cluster, minServing: 2}`,
		scenarios.DrillOptions{Lose: []string{"region=west"}})
	require.NoError(t, err)
	require.Len(t, drill.Objectives(), 1)
	assert.True(t, drill.OK())
	assert.Contains(t, fmt.Sprint(drill.Warnings()), "the objective east names none of the losses")
}

func TestADrillOfObjectivesIsTheSameInShards(t *testing.T) {
	text := func(options scenarios.DrillOptions) []byte {
		drill, err := drillOf(t, `{name: it, lose: [cluster], downtimeSeconds: "<= 60"}`, options)
		require.NoError(t, err)
		var out bytes.Buffer
		require.NoError(t, drill.Write(&out, reports.JSON, reports.View{}))
		return out.Bytes()
	}
	merged, err := reports.Merge([]string{"2", "0", "1"}, func(name string) ([]byte, error) {
		return text(scenarios.DrillOptions{Batch: scenarios.Batch{Shard: reports.Shard{Index: int(name[0] - '0'), Count: 3}}}), nil
	})
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, merged.Write(&out, reports.JSON, reports.View{}))
	assert.Equal(t, string(text(scenarios.DrillOptions{Batch: scenarios.Batch{Parallel: 1}})), out.String())
}

func TestAnObjectiveThatCouldNotFailIsRefused(t *testing.T) {
	for objective, message := range map[string]string{
		`{name: it, selector: tier=3, lose: cluster, minServing: 1}`:    "tier is 1 or 2",
		`{name: it, selector: "tier in", lose: cluster, minServing: 1}`: "is no label selector",
		`{name: it, lose: {region: eats}, minServing: 1}`:               `did you mean "east"`,
		`{name: it, lose: zone, minServing: 1}`:                         "the fleet has no zone",
		`{name: it, lose: [a], minServing: 1}`:                          "nothing that can be lost",
		`{name: it, minServing: 1}`:                                     "names no loss",
		`{name: it, lose: cluster}`:                                     "tests nothing",
		`{lose: cluster, minServing: 1}`:                                "has no name",
		`{name: it, loose: cluster, minServing: 1}`:                     `did you mean "lose"`,
		`{name: it, lose: cluster, mode: cut, minServing: 1}`:           "is no mode",
		`{name: it, lose: cluster, for: 0s, minServing: 1}`:             "cannot last no time",
		`{name: it, lose: cluster, settled: true}`:                      "settled is of the whole run",
	} {
		_, err := drillOf(t, objective, scenarios.DrillOptions{})
		assert.ErrorContains(t, err, message, objective)
		assert.ErrorContains(t, err, "fleet.yaml:", objective)
	}
}
