package scenarios_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

type limit struct {
	Kind, Name, Process, Queue, Next string
	Seconds, LongestSeconds          float64
	Ahead, AheadWithoutPods          int
}

type cures struct {
	Cures []struct {
		Change, Result                   string
		Set                              []string
		DowntimeSeconds, DegradedSeconds float64
	}
	CuresPlayed int
}

func (c cures) changes() (all []string) {
	for _, cure := range c.Cures {
		all = append(all, cure.Change)
	}
	return all
}

type diagnosis struct {
	cures
	Worst, Bottleneck string
	Workloads         []string
	Limits            []limit
	Degraded          splitTime
}

func diagnosed(t *testing.T, scenario *scenarios.Scenario, workload string) diagnosis {
	t.Helper()
	explanation, err := scenario.Explain(workload, "")
	require.NoError(t, err)
	return decoded[diagnosis](t, explanation)
}

// crowded has so many Deployments and as many ConfigMaps fail over from a to b.
func crowded(count int, flags, placement string) string {
	return fmt.Sprintf("karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, %s}}\n", flags) +
		twoClusters + "timeline: [{at: 10s, fail: a}]\n" + manifestsOf(taintOnLoss,
		karmadaPolicy("PropagationPolicy", "all", "resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}, {apiVersion: v1, kind: ConfigMap}], placement: {"+firstAThenB+placement+"}"),
		fmt.Sprintf(`{count: %d, manifests: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {tier: "1"}}, spec: {replicas: 1}}, `+
			`{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}]}`, count))
}

func TestTheBottleneckNamesItsFlag(t *testing.T) {
	const roomy = "resource-eviction-rate: 1000, rate-limiter-qps: 1000, kube-api-qps: 1000, "
	for flags, want := range map[string]limit{
		"": {Name: "resource-eviction-rate", Process: "controller-manager", Queue: "eviction-worker"},
		"resource-eviction-rate: 1000, rate-limiter-qps: 1, rate-limiter-bucket-size: 5": {
			Name: "rate-limiter-qps", Process: "controller-manager", Queue: "eviction-worker",
		},
		roomy + "scheduler: {kube-api-qps: 2, kube-api-burst: 2}": {Name: "kube-api-qps", Process: "scheduler", Queue: "scheduler"},
		roomy + "cluster-api-qps: 1, cluster-api-burst: 1":        {Name: "cluster-api-qps", Process: "controller-manager", Queue: "execution-controller"},
	} {
		t.Run(want.Name, func(t *testing.T) {
			scenario := parsed(t, crowded(80, flags, ""))
			all := diagnosed(t, scenario.WithCures(false).Only(nil, "tier=1"), "")
			require.Len(t, all.Workloads, 80)
			assert.Zero(t, all.CuresPlayed)
			first := all.Limits[0]
			assert.Equal(t, want, limit{Name: first.Name, Process: first.Process, Queue: first.Queue})
			assert.Greater(t, first.Ahead, 100)
			assert.InDelta(t, 0.5, float64(first.AheadWithoutPods)/float64(first.Ahead), 0.1)
			assert.Contains(t, all.Bottleneck, fmt.Sprintf("behind %d others", first.Ahead))

			worst := diagnosed(t, scenario, all.Worst)
			require.NotEmpty(t, worst.Cures)
			assert.Contains(t, worst.Cures[0].Change, want.Name+"=")
			assert.Less(t, worst.Cures[0].DowntimeSeconds, worst.Degraded.Seconds-worst.Limits[0].Seconds/2)

			result, err := scenario.Run()
			require.NoError(t, err)
			assert.Regexp(t, "limited by (the scheduler's )?"+want.Name, strings.Join(strings.Fields(rendered(t, result, reports.Table)), " "))
		})
	}
}

// Before v1.18.2 a binding that is not due goes through the eviction queue too, so its second look comes long after it is.
func TestTheQueueIsNotTakenForTheToleration(t *testing.T) {
	scenario := parsed(t, crowded(80, "", ", clusterTolerations: [{key: down, operator: Exists, effect: NoExecute, tolerationSeconds: 30}]")).WithCures(false)
	for _, version := range []string{"v1.18.1", "v1.18.2"} {
		scenario, err := scenario.Set("karmada.version", version)
		require.NoError(t, err)
		worst := diagnosed(t, scenario, diagnosed(t, scenario, "web-*").Worst)
		assert.InDelta(t, 30, worst.Degraded.TolerationSeconds, 1.1, version)
		assert.Equal(t, "resource-eviction-rate", worst.Limits[0].Name, version)
		assert.InDelta(t, worst.Degraded.QueueingSeconds, worst.Limits[0].Seconds, 1, version)
	}
}

func TestEachCureGivesWhatItSaysWhenItsSettingsAreMade(t *testing.T) {
	web, failing := deploymentOf("web", 2, "v1"), twoClusters+"timeline: [{at: 20s, fail: a}]\n"
	big := `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3, template: {spec: {containers: [{name: c, image: c, resources: {requests: {cpu: 3}}}]}}}}`
	small := "clusters: [{name: a}, {name: b, nodes: {count: 1, cpu: 4}}]\ntimeline: [{at: 20s, fail: a}]\n"
	for name, c := range map[string]struct{ scenario, offered, withheld string }{
		"failover is off": {failing + manifestsOf(web, policyOf("web", "web", firstAThenB)), "Failover=true", "node"},
		"failover is off, and there is nowhere to go": {
			failing + manifestsOf(web, policyOf("web", "web", "clusterAffinity: {clusterNames: [a]}")), "a further term", "node",
		},
		"tolerated for ever": {
			switchesOn + failing + manifestsOf(web, taintOnLoss, policyOf("web", "web", firstAThenB+", clusterTolerations: [{key: down, operator: Exists}]")),
			"the toleration of", "Failover",
		},
		"Directly": {
			switchesOn + failing + manifestsOf(web, taintOnLoss, policyOf("web", "web", firstAThenB, "failover: {cluster: {purgeMode: Directly}}")),
			"Gracefully", "node",
		},
		"no room":                      {switchesOn + small + manifestsOf(big, taintOnLoss, policyOf("web", "web", firstAThenB)), "more nodes in b", "Failover"},
		"Duplicated, and without room": {strings.Split(small, "\n")[0] + "\n" + manifestsOf(big, policyOf("web", "web", "")), "more nodes", "descheduler"},
		"failover is off, the next term has no room, and a ConfigMap stays behind": {
			small + manifestsOf(strings.Replace(big, "image: c,", "image: c, envFrom: [{configMapRef: {name: env}}],", 1), policyOf("web", "web", firstAThenB),
				"{apiVersion: v1, kind: ConfigMap, metadata: {name: env}}",
				karmadaPolicy("PropagationPolicy", "env", "resourceSelectors: [{apiVersion: v1, kind: ConfigMap}], placement: {clusterAffinity: {clusterNames: [a]}}")),
			"more nodes in b, plus propagateDeps", "descheduler",
		},
		"a crash": {
			twoClusters + "timeline: [{at: 20s, crash: {workload: web, cluster: a}}]\n" + manifestsOf(web, policyOf("web", "web", firstAThenB)),
			"the application failover", "node",
		},
	} {
		t.Run(name, func(t *testing.T) {
			found := diagnosed(t, parsed(t, c.scenario), "web")
			changes := strings.Join(found.changes(), "\n")
			assert.Contains(t, changes, c.offered)
			assert.NotContains(t, changes, c.withheld)
			for _, cure := range found.Cures {
				var settings []scenarios.Setting
				for _, text := range cure.Set {
					path, value, _ := strings.Cut(text, "=")
					settings = append(settings, scenarios.Setting{Path: path, Value: value})
				}
				cured, err := scenarios.Parse("cured.yaml", []byte(c.scenario), settings...)
				require.NoError(t, err)
				assert.InDelta(t, cure.DegradedSeconds, diagnosed(t, cured.WithCures(false), "web").Degraded.Seconds, 0.001, cure.Change)
			}
		})
	}
}

// The run ends soon after Karmada has noticed, so the detection is the longer of the two.
func TestWhatBlocksToTheEndIsTheBottleneck(t *testing.T) {
	found := diagnosed(t, parsed(t, twoClusters+"timeline: [{at: 20s, fail: a}]\n"+manifestsOf(deploymentOf("web", 2, "v1"), policyOf("web", "web", firstAThenB))), "web")
	assert.Equal(t, "no repair is under way at the end: nothing evicted it from a", found.Bottleneck)
	assert.Less(t, found.Limits[0].Seconds, found.Limits[1].Seconds)
}

func TestFailbackIsOfferedOnlyInTheFormThatWorks(t *testing.T) {
	scenario := parsed(t, switchesOn+twoClusters+"timeline: [{at: 20s, fail: a}, {at: 2m, recover: a}]\n"+
		manifestsOf(deploymentOf("web", 2, "v1"), taintOnLoss, policyOf("web", "web", firstAThenB)))
	for version, want := range map[string]string{"v1.18": `^Karmada \(v1.19.0\) and a WorkloadRebalancer`, "v1.19": "^a WorkloadRebalancer"} {
		scenario, err := scenario.Set("karmada.version", version)
		require.NoError(t, err)
		found := diagnosed(t, scenario, "web").Cures
		require.NotEmpty(t, found, version)
		assert.Regexp(t, want, found[len(found)-1].Change)
		assert.Equal(t, "it moves to a (2)", found[len(found)-1].Result)
	}
}

func TestADrillGivesTheBottleneckAndPlaysCuresOnlyWhenAsked(t *testing.T) {
	scenario := parsed(t, crowded(80, "", "")+"\nobjectives: [{name: quick, selector: tier=1, lose: [{cluster: a}], downtimeSeconds: '<= 90'}]\n")
	type matrix struct {
		Objectives []struct{ Bottleneck struct{ Limits []limit } }
		Remedies   []struct {
			cures
			Objective string
		}
	}
	plain, err := scenario.Drill(t.Context(), scenarios.DrillOptions{Seeds: 2})
	require.NoError(t, err)
	assert.Equal(t, "resource-eviction-rate", decoded[matrix](t, plain).Objectives[0].Bottleneck.Limits[0].Name)
	assert.Empty(t, decoded[matrix](t, plain).Remedies)
	assert.Contains(t, rendered(t, plain, reports.Table), "--cures")

	cured, err := scenario.Drill(t.Context(), scenarios.DrillOptions{Seeds: 2, Cures: true})
	require.NoError(t, err)
	remedies := decoded[matrix](t, cured).Remedies
	require.Len(t, remedies, 1)
	assert.Equal(t, "quick", remedies[0].Objective)
	assert.Contains(t, remedies[0].changes(), "resource-eviction-rate=50")
	assert.Regexp(t, `with resource-eviction-rate=50: down for \S+, not \S+`, rendered(t, cured, reports.Table))

	_, err = scenario.Drill(t.Context(), scenarios.DrillOptions{Cures: true, Batch: scenarios.Batch{Shard: reports.Shard{Count: 2}}})
	assert.ErrorContains(t, err, "leave out --cures or --shard")
}

func TestOnlyACommandThatPlaysNoCuresSuggestsOneInAWarning(t *testing.T) {
	scenario := parsed(t, twoClusters+"timeline: [{at: 20s, fail: a}]\n"+manifestsOf(deploymentOf("web", 2, "v1"), policyOf("web", "web", firstAThenB)))
	explanation, err := scenario.WithCures(false).Explain("web", "")
	require.NoError(t, err)
	drill, err := scenario.Drill(t.Context(), scenarios.DrillOptions{})
	require.NoError(t, err)
	for _, warnings := range []string{fmt.Sprint(explanation.Warnings()), fmt.Sprint(drill.Warnings())} {
		assert.Contains(t, warnings, "the feature gate Failover is off; ")
		assert.NotContains(t, warnings, "=true")
	}
	assert.Contains(t, fmt.Sprint(scenario.Warnings()), "(set karmada.featureGates.Failover=true)")
}
