package scenarios_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/scenarios"
)

type splitTime struct {
	Seconds, DetectionSeconds, TolerationSeconds, QueueingSeconds, SchedulingSeconds, StartupSeconds, BlockedSeconds float64
}

func (s splitTime) parts() []float64 {
	return []float64{s.DetectionSeconds, s.TolerationSeconds, s.QueueingSeconds, s.SchedulingSeconds, s.StartupSeconds, s.BlockedSeconds}
}

type account struct {
	Policy    string
	Obstacles []string
	Overruled []string
	Causes    []struct{ Reason string }
	Decision  *struct {
		Attempts []struct{ Affinity, Failure string }
	}
	Downtime, Degraded splitTime
}

func explained(t *testing.T, scenario *scenarios.Scenario, workload, at string) account {
	t.Helper()
	explanation, err := scenario.Explain(workload, at)
	require.NoError(t, err)
	return decoded[account](t, explanation)
}

func TestDowntimeGoesToItsParts(t *testing.T) {
	web := deploymentOf("web", 2, "v1")
	failing := func(policy string) string {
		return switchesOn + twoClusters + "timeline: [{at: 20s, fail: a}]\n" + manifestsOf(web, policy, taintOnLoss)
	}
	recreated := func(image string) string {
		return strings.Replace(deploymentOf("web", 2, image), "spec: {replicas", "spec: {strategy: {type: Recreate}, replicas", 1)
	}
	plain := twoClusters + manifestsOf(web, policyOf("web", "web", firstAThenB))
	// The parts are detection, toleration, queueing, scheduling, start-up and blocked. A detection of 35 s stands for 30 to 40.
	for name, c := range map[string]struct {
		scenario string
		parts    []float64
	}{
		"a failover": {failing(policyOf("web", "web", firstAThenB)), []float64{35, 0, 0, 0, 5, 0}},
		"a toleration": {
			failing(policyOf("web", "web", firstAThenB+", clusterTolerations: [{key: down, operator: Exists, effect: NoExecute, tolerationSeconds: 90}]")),
			[]float64{35, 90, 0, 0, 5, 0},
		},
		"Directly":        {failing(policyOf("web", "web", firstAThenB, "failover: {cluster: {purgeMode: Directly}}")), []float64{35, 0, 0, 600, 5, 0}},
		"a short outage":  {plain + "timeline: [{at: 20s, fail: a}, {at: 30s, recover: a}]", []float64{10, 0, 0, 0, 5, 0}},
		"no failover":     {plain + "timeline: [{at: 20s, fail: a}, {at: 155s, recover: a}]", []float64{35, 0, 0, 0, 5, 100}},
		"a healed crash":  {plain + "timeline: [{at: 20s, crash: web}, {at: 50s, heal: web}]", []float64{0, 0, 0, 0, 5, 30}},
		"no room for now": {plain + "timeline: [{at: 20s, nodes: {cluster: a, count: 0}}, {at: 50s, nodes: {cluster: a, count: 1}}]", []float64{0, 0, 0, 0, 5, 30}},
		"a new workload":  {twoClusters + manifestsOf(policyOf("web", "web", firstAThenB)) + "timeline: [{at: 20s, apply: [" + web + "]}]", []float64{0, 0, 0, 0, 0, 0}},
		"a Recreate rollout": {
			twoClusters + manifestsOf(recreated("v1"), policyOf("web", "web", firstAThenB)) + "timeline: [{at: 20s, apply: [" + recreated("v2") + "]}]",
			[]float64{0, 0, 0, 0, 5, 0},
		},
		"application failover": {
			twoClusters + "timeline: [{at: 20s, crash: {workload: web, cluster: a}}]\n" +
				manifestsOf(web, policyOf("web", "web", firstAThenB, "propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: 40}}}")),
			[]float64{0, 40, 0, 0, 5, 0},
		},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(5) {
				scenario := parsed(t, c.scenario).WithSeed(seed)
				result, err := scenario.Run()
				require.NoError(t, err)
				split, sum := explained(t, scenario, "web", "").Downtime, 0.0
				for i, part := range split.parts() {
					slack := 1.2
					if c.parts[0] == 35 && (i == 0 || c.parts[i] == 100) {
						slack = 5.5
					}
					assert.InDelta(t, c.parts[i], part, slack, "part %d of %+v", i, split)
					sum += part
				}
				assert.InDelta(t, result.Totals().DowntimeSeconds, sum, 1e-6)
				assert.InDelta(t, sum, split.Seconds, 1e-6)
			}
		})
	}
}

func TestAMassEvictionQueues(t *testing.T) {
	scenario := parsed(t, switchesOn+twoClusters+"timeline: [{at: 20s, fail: a}]\n"+
		manifestsOf(taintOnLoss, "{count: 9, manifests: ["+deploymentOf("web", 1, "v1")+", "+policyOf("web", "web", firstAThenB)+"]}"))
	longest := 0.0
	for _, number := range "123456789" {
		longest = max(longest, explained(t, scenario, "web-"+string(number), "").Downtime.QueueingSeconds)
	}
	assert.InDelta(t, 4, longest, 0.3, "three go at once, and then three every 2 s")
}

// The pods that replace those of a start while the share in b is still tolerated, and so add nothing to the time.
func TestARepairInTwoStagesLastsAsLongAsTheLater(t *testing.T) {
	divided := "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}, " +
		"clusterTolerations: [{key: down, operator: Exists, effect: NoExecute, tolerationSeconds: 100}]"
	scenario := parsed(t, switchesOn+"clusters: [{name: a}, {name: b}, {name: c}]\n"+manifestsOf(deploymentOf("web", 6, "v1"), policyOf("web", "web", divided), taintOnLoss)+
		"timeline: [{at: 20s, fail: [a, b]}, {at: 70s, taint: {cluster: a, key: drain, effect: NoExecute}}]")
	split := explained(t, scenario, "web", "").Degraded
	assert.InDelta(t, 5, split.StartupSeconds, 0.5)
	assert.InDelta(t, 100, split.TolerationSeconds, 2)
}

func TestThePartsAddUpInEveryExample(t *testing.T) {
	for _, example := range scenarios.Examples() {
		text, err := scenarios.ExampleText(example.Name)
		require.NoError(t, err)
		scenario := parsed(t, string(text))
		result, err := scenario.Run()
		require.NoError(t, err)
		for _, workload := range result.Trace().Workloads[:min(3, len(result.Trace().Workloads))] {
			figures, err := result.Workload(workload.Name)
			require.NoError(t, err)
			found := explained(t, scenario, workload.Name, "end")
			assert.InDelta(t, figures.DowntimeSeconds, found.Downtime.Seconds, 1e-6, example.Name)
			assert.InDelta(t, figures.DegradedSeconds, found.Degraded.Seconds, 1e-6, example.Name)
			for _, part := range found.Degraded.parts() {
				assert.GreaterOrEqual(t, part, 0.0, example.Name)
			}
		}
	}
}

func TestEveryMissingConditionIsNamed(t *testing.T) {
	web, fail := deploymentOf("web", 2, "v1"), "duration: 5m\ntimeline: [{at: 20s, fail: a}]\n"
	onlyA := policyOf("web", "web", "clusterAffinity: {clusterNames: [a]}, clusterTolerations: [{operator: Exists}]")
	movable := manifestsOf(web, policyOf("web", "web", firstAThenB), taintOnLoss)
	for name, c := range map[string]struct {
		scenario, at string
		obstacles    []string
	}{
		"the defaults": {twoClusters + fail + manifestsOf(web, onlyA), "",
			[]string{"gate Failover", "flag enable-no-execute", "no ClusterTaintPolicy", "flag allow-no-execute", "no cluster but a"}},
		"a toleration":      {switchesOn + twoClusters + fail + manifestsOf(web, onlyA, taintOnLoss), "", []string{"no cluster but a", "tolerates down for ever"}},
		"too early to tell": {switchesOn + twoClusters + fail + movable, "30s", []string{"not yet noticed"}},
		"a blip":            {switchesOn + twoClusters + "timeline: [{at: 20s, fail: a}, {at: 30s, recover: a}]\n" + movable, "", []string{"never marked it not Ready"}},
		"no failback":       {switchesOn + twoClusters + "timeline: [{at: 20s, fail: a}, {at: 2m, recover: a}]\n" + movable, "", []string{"does not go back to the affinity term first"}},
		"no policy":         {twoClusters + manifestsOf(web), "", []string{"no propagation policy"}},
		"a crash": {twoClusters + "timeline: [{at: 5s, crash: web}]\n" + manifestsOf(web, policyOf("web", "web", firstAThenB)), "",
			[]string{"2 pods that cannot get Ready", "no application failover"}},
		"nothing amiss": {twoClusters + manifestsOf(web, policyOf("web", "web", firstAThenB)), "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			obstacles := explained(t, parsed(t, c.scenario), "", c.at).Obstacles
			require.Len(t, obstacles, len(c.obstacles), obstacles)
			for i, words := range c.obstacles {
				assert.Contains(t, obstacles[i], words)
			}
		})
	}
}

func TestCausesLeadFromTheStepToThePlacement(t *testing.T) {
	scenario := parsed(t, switchesOn+twoClusters+"timeline: [{at: 20s, fail: a}]\n"+manifestsOf(deploymentOf("web", 2, "v1"), policyOf("web", "web", firstAThenB), taintOnLoss))
	after := explained(t, scenario, "web", "")
	var reasons []string
	for _, cause := range after.Causes {
		reasons = append(reasons, cause.Reason)
	}
	assert.Equal(t, []string{"StepPlayed", "ProbeFailed", "ClusterNotReady", "TaintAdded", "EvictionQueued", "Evicted", "Scheduled"}, reasons)
	assert.Equal(t, "PropagationPolicy/default/web", after.Policy)
	require.Len(t, after.Decision.Attempts, 2)
	assert.Contains(t, after.Decision.Attempts[0].Failure, "NoClusterFit")

	before := explained(t, scenario, "web", "25")
	require.Len(t, before.Decision.Attempts, 1)
	assert.Equal(t, "first", before.Decision.Attempts[0].Affinity)
	assert.Equal(t, splitTime{Seconds: 5, DetectionSeconds: 5}, before.Downtime)
}
