package scenarios_test

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/scenarios"
)

func TestAJoinedClusterTakesDuplicatedWorkloadsOnly(t *testing.T) {
	story := webStory(policyPlacing("web", ""), oneCPUPods("api", 6), policyPlacing("api", placeEvenly)).then(`{at: 10s, join: c}`, `{at: 60s, rebalance: api}`)
	for _, mode := range []string{"Push", "Pull"} {
		run := story.play(t, "clusters.c.joined=false", "clusters.c.syncMode="+mode)
		assert.Equal(t, perCluster{"a": 2, "b": 2}, run.copiesOf("web", 9))
		assert.Equal(t, perCluster{"a": 2, "b": 2, "c": 2}, run.copiesOf("web", 11), mode)
		assert.Equal(t, perCluster{"a": 3, "b": 3}, run.copiesOf("api", 59))
		assert.Equal(t, perCluster{"a": 2, "b": 2, "c": 2}, run.copiesOf("api", 61))
	}
}

func TestUnjoinMovesAtOnceAndAbandonsWhatItCannotReach(t *testing.T) {
	story := webStory(policyPlacing("web", onlyIn("a, b")+", "+placeEvenly))
	for _, mode := range []string{"Push", "Pull"} {
		run := story.then(`{at: 60s, unjoin: a}`).play(t, "clusters.a.syncMode="+mode)
		assert.Equal(t, perCluster{"b": 2}, run.copiesOf("web", 61), mode)
		assert.Equal(t, perCluster{"b": 1}, run.servingAt("web", 61), "nothing waits for the new pod")
		run.onceBetween(t, trace.ClusterRemoved, "a", 70, 81)

		cutOff := story.then(`{at: 0s, disconnect: a}`, `{at: 60s, unjoin: a}`, `{at: 200s, reconnect: a}`).play(t, "clusters.a.syncMode="+mode)
		assert.Equal(t, perCluster{"a": 1, "b": 2}, cutOff.servingAt("web", theEnd), mode)
		cutOff.onceBetween(t, trace.ClusterRemoved, "a", 70, 91)
	}
}

func TestAClusterStaysTerminatingWhileItsReplicasFitNowhereElse(t *testing.T) {
	run := storyline{clusters: `{name: a}, {name: b, nodes: {count: 1}}`, manifests: []string{oneCPUPods("web", 20), policyPlacing("web", placeByRoom)}}.
		then(`{at: 0s, unjoin: a}`, `{at: 100s, nodes: {cluster: b, count: 3}}`).play(t)
	assert.NotContains(t, run.copiesOf("web", 6), "a")
	run.onceBetween(t, trace.ClusterRemoved, "a", 160, 175)
	assert.Equal(t, perCluster{"b": 20}, run.servingAt("web", theEnd))
}

func TestACordonKeepsOutOnlyWhatIsNotThereYet(t *testing.T) {
	run := webStory(webTo("p", "a")).then(`{at: 0s, cordon: [a, b]}`, patchAt("10s", "PropagationPolicy/p", "placement: {"+onlyIn("a, b")+"}"), `{at: 20s, uncordon: b}`).play(t)
	assert.Equal(t, perCluster{"a": 2}, run.copiesOf("web", 19))
	assert.Equal(t, perCluster{"a": 2, "b": 2}, run.copiesOf("web", 21))
}

func TestAConditionSetByHandDrivesATaintPolicy(t *testing.T) {
	story := webStory(strings.ReplaceAll(taintWhileDown, "conditionType: Ready", "conditionType: NetworkReady"), webTo("p", "a, b")).then(
		`{at: 10s, condition: {cluster: a, type: NetworkReady, status: "False"}}`, `{at: 60s, condition: {cluster: a, type: NetworkReady, status: "True"}}`)
	story.karmada = evictionOn
	run := story.play(t)
	assert.Equal(t, perCluster{"b": 2}, run.copiesOf("web", 59))
	assert.Equal(t, perCluster{"a": 2, "b": 2}, run.copiesOf("web", 61))
}

func stepTimes(run played) (seconds []float64) {
	for _, step := range run.Steps {
		seconds = append(seconds, step.At.Seconds())
	}
	return seconds
}

func TestStepsRepeatAndFollow(t *testing.T) {
	run := webStory().then(`{at: 10s, every: 20s, times: 3, cordon: a}`, `{after: 5s, uncordon: a}`, `{at: 70s, every: 10s, cordon: b}`).play(t, "duration=95s")
	assert.Equal(t, []float64{10, 15, 30, 50, 70, 80, 90}, stepTimes(run))
}

func TestStepsOfOneMomentKeepTheirOrder(t *testing.T) {
	webStory(webTo("p", "a")).then(
		`{at: 10s, scale: {workload: web, replicas: 0}}`, `{at: 10s, scale: {workload: web, replicas: 4}}`,
		`{taint: {cluster: [b, c], key: drain, effect: NoSchedule}}`, `{untaint: {cluster: c, key: drain}}`,
		applyAt("20s", oneCPUPods("api", 1)), patchAt("20s", "Deployment/api", "replicas: 3"),
	).forSeeds(t, func(run played) {
		assert.Equal(t, []int32{2, 0, 4}, run.counts())
		assert.Empty(t, run.taintsAt(2, theEnd))
		assert.NotContains(t, run.warningCodes(), "step-failed")
	})
}

func TestARunLastsAsLongAsItsLoad(t *testing.T) {
	run := webStory(webTo("p", "a")).then(`{at: 0s, load: {workload: web, cpu: 1}}`, `{at: 1m, load: {workload: web, cpu: 2, over: 8h}}`).play(t)
	assert.True(t, run.Settled)
	assert.Greater(t, run.Duration.Hours(), 8.0)
}

func TestAStepWaitsForAState(t *testing.T) {
	story := webStory(taintWhileDown, policyPlacing("web", onlyIn("a, b")+", "+placeEvenly)).then(`{at: 10s, fail: a}`, `{at: 20s, scale: {workload: web, replicas: 4}}`)
	story.karmada = evictionOn
	plain := story.play(t)
	last := func(reason trace.Reason) float64 { times := plain.times(reason, "", ""); return times[len(times)-1] }
	for when, expected := range map[string]float64{
		`{cluster: a, ready: false}`:                                    last(trace.ClusterNotReady),
		`{cluster: a, taints: ">= 2"}`:                                  last(trace.TaintAdded),
		`{workload: web, evicting: [a]}`:                                last(trace.Evicted),
		`{workload: web, replicas: "> 2"}`:                              last(trace.ObjectApplied),
		`{workload: web, scheduled: {b: 4}}`:                            last(trace.Scheduled),
		`{workload: web, cluster: a, serving: 0}`:                       10,
		`{workload: web, serving: "< 2"}`:                               10,
		`[{workload: web, serving: 4}, {cluster: b, ready: true}]`:      last(trace.PodsReady),
		`{workload: web, cluster: b, pending: "<= 0", serving: "!= 1"}`: plain.times(trace.PodsReady, "", "b")[0],
	} {
		times := stepTimes(story.then(`{at: 0s, when: ` + when + `, after: 100s, cordon: c}`).play(t))
		assert.InDelta(t, expected+100, times[len(times)-1], 1e-6, when)
	}
	never := story.then(`{at: 0s, when: {cluster: b, ready: false}, cordon: c}`).play(t)
	assert.Len(t, never.Steps, 2)
	assert.Contains(t, never.warningCodes(), "step-not-played")
}

func TestAStepThatCannotBeDoneIsReported(t *testing.T) {
	for name, steps := range map[string][]string{
		"an edit in a dead member":  {`{at: 0s, fail: a}`, editWebInA},
		"a copy that is not there":  {`{at: 0s, deleteInMember: {cluster: b, object: Deployment/web}}`},
		"a taint that is not there": {`{at: 0s, taint: {cluster: a, key: drain, effect: NoSchedule}}`, `{at: 5s, untaint: {cluster: b, key: drain}}`},
		"a removed cluster":         {`{at: 0s, unjoin: b}`, `{at: 60s, cordon: b}`},
	} {
		assert.Contains(t, webStory(webTo("p", "a")).then(steps...).play(t).warningCodes(), "step-failed", name)
	}
}

// shareDown is the part of a run for which a cluster was not up.
func shareDown(run played, cluster int) float64 {
	var down float64
	states := run.Clusters[cluster].State
	for i, point := range states {
		end := run.Duration
		if i+1 < len(states) {
			end = states[i+1].At
		}
		if point.Value != trace.Up {
			down += (end - point.At).Seconds()
		}
	}
	return down / run.Duration.Seconds()
}

func TestRandomFaultsKeepToTheirMeans(t *testing.T) {
	run := webStory().play(t, "duration=100d", "faults=[{clusters: [a, b], mtbf: 9h, mttr: 1h, kinds: [fail, disconnect]}]")
	// About 240 outages each, so a third of the expected share is over three standard deviations.
	assert.InDelta(t, 0.1, shareDown(run, 0), 0.033)
	assert.InDelta(t, 0.1, shareDown(run, 1), 0.033)
	assert.NotEqual(t, shareDown(run, 0), shareDown(run, 1))
	assert.Zero(t, shareDown(run, 2))
	states := map[string]int{}
	for _, point := range run.Clusters[0].State {
		states[point.Value]++
	}
	assert.InDelta(t, 120, states[trace.Failed], 40)
	assert.InDelta(t, 120, states[trace.Disconnected], 40)
}

func TestFaultsStrikeTogetherAndOverlap(t *testing.T) {
	const everyHour = "{together: true, mtbf: {min: 50m, max: 50m}, mttr: {min: 10m, max: 10m}}"
	run := webStory().play(t, "duration=1h", "faults=["+everyHour+", {clusters: a, mtbf: {min: 45m, max: 45m}, mttr: {min: 10m, max: 10m}}]")
	assert.InDelta(t, 15.0/60, shareDown(run, 0), 1e-9, "the first repair does not end the second outage")
	assert.InDelta(t, 10.0/60, shareDown(run, 1), 1e-9)
	assert.InDelta(t, 10.0/60, shareDown(run, 2), 1e-9)
}

func TestARandomRepairDoesNotEndAStepsOutage(t *testing.T) {
	run := webStory().then(`{at: 0s, fail: a}`, `{at: 0s, disconnect: b}`, `{at: 30m, recover: a}`).
		play(t, "duration=1h", "faults=[{mtbf: 1m, mttr: 1s, kinds: [fail, drop]}]")
	assert.InDelta(t, 0.5, shareDown(run, 0), 0.03)
	assert.InDelta(t, 1, shareDown(run, 1), 1e-9)
}

func TestEachLatencyLiesOnItsPath(t *testing.T) {
	story := storyline{clusters: threeClusters, manifests: []string{webTo("p", "a")}}.then(applyAt("0s", oneCPUPods("web", 2)))
	for latency, reason := range map[string]trace.Reason{
		"templateWrite": trace.ObjectApplied, "client": trace.ObjectApplied, "watch": trace.BindingUpdated, "bindingWrite": trace.BindingUpdated,
		"scheduling": trace.Scheduled, "schedulerPatch": trace.Scheduled, "workWrite": trace.WorkCreated, "memberRequest": trace.CopyCreated,
		"memberWatch": trace.HealthReported, "memberController": trace.PodsReady, "podStartup": trace.PodsReady,
		"workStatusWrite": trace.HealthReported, "bindingStatusWrite": trace.HealthGathered,
	} {
		usual, slow := story.play(t).times(reason, "", ""), story.play(t, "timing."+latency+"=20s", "duration=10m").times(reason, "", "")
		require.NotEmpty(t, slow, latency)
		assert.Less(t, usual[0], 6.0, latency)
		assert.GreaterOrEqual(t, slow[0], 20.0, latency)
	}
}

func TestAClustersOwnTimingWins(t *testing.T) {
	run := webStory(webTo("p", "a, b")).then(`{at: 0s, scale: {workload: web, replicas: 3}}`).
		play(t, "timing.podStartup=10s", "clusters.b.timing={podStartup: {min: 30s, max: 40s}, memberRequest: 3s}")
	run.onceBetween(t, trace.PodsReady, "a", 10, 11)
	run.onceBetween(t, trace.PodsReady, "b", 33, 50)
}

func playFailback(t *testing.T, seed uint64, version string) (played, string) {
	t.Helper()
	scenario, err := scenarios.Load("examples/failback.yaml", scenarios.Setting{Path: "karmada.version", Value: version})
	require.NoError(t, err)
	result, err := scenario.WithSeed(seed).Run()
	require.NoError(t, err)
	text, err := json.Marshal(result)
	require.NoError(t, err)
	return played{result.Trace()}, string(text)
}

func TestOneSeedGivesOneResult(t *testing.T) {
	first, expected := playFailback(t, 1, "v1.18")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, processors := range []int{1, 2, 8} {
		runtime.GOMAXPROCS(processors)
		_, actual := playFailback(t, 1, "v1.18")
		assert.Equal(t, expected, actual)
	}
	other, _ := playFailback(t, 2, "v1.18")
	assert.NotEqual(t, first.times(trace.ClusterNotReady, "", "primary"), other.times(trace.ClusterNotReady, "", "primary"))
	assert.Equal(t, first.shares("web"), other.shares("web"))
}

func TestFailbackExample(t *testing.T) {
	old, _ := playFailback(t, 1, "v1.18")
	assert.Len(t, old.said("web", trace.RebalanceAsked), 1)
	assert.Equal(t, perCluster{"backup": 3}, old.servingAt("web", theEnd), "the rebalancer succeeds and nothing moves")
	assert.Equal(t, perCluster{"backup": 4}, old.servingAt("api", 359))
	assert.Equal(t, perCluster{"primary": 4}, old.servingAt("api", theEnd))
	assert.Empty(t, old.servingAt("ledger", 164), "Directly starts nothing while the primary is dead")

	latest, _ := playFailback(t, 1, "v1.19")
	assert.Equal(t, perCluster{"backup": 3}, latest.servingAt("web", 359))
	assert.Empty(t, latest.servingAt("web", 361))
	assert.Empty(t, latest.servingAt("web", 365))
	assert.Equal(t, perCluster{"primary": 3}, latest.servingAt("web", 366))
}
