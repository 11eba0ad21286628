package scenarios_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
)

func TestApplicationFailoverInEachPurgeMode(t *testing.T) {
	play := func(mode string, steps ...string) played {
		story := webOnABC(aThenB, failsOver(30, "purgeMode: "+mode), append([]string{crashInA}, steps...)...)
		story.karmada = ""
		run := story.once(t)
		assert.InDelta(t, 40.5, run.first(t, trace.Evicted, "web", "a"), 0.7, mode)
		assert.Equal(t, map[string]int32{"b": 4}, run.servingAt("web", theEnd), mode)
		assert.True(t, run.Settled, mode)
		return run
	}
	graceful := play("Gracefully")
	assert.InDelta(t, graceful.first(t, trace.PodsReady, "web", "b")+0.2, graceful.first(t, trace.CopyDeleted, "web", "a"), 0.2)

	direct := play("Directly")
	assert.Less(t, direct.first(t, trace.CopyDeleted, "web", "a"), direct.first(t, trace.CopyCreated, "web", "b"))

	assert.Equal(t, []string{"a", "b"}, play("Never").copiesAt("web", theEnd))

	released := play("Never", `{at: 1h, patch: {object: ResourceBinding/web-deployment, merge: {spec: {gracefulEvictionTasks: `+
		`[{fromCluster: a, purgeMode: Never, producer: user, reason: ApplicationFailure, suppressDeletion: false}]}}}}`)
	assert.Equal(t, []string{trace.EndedByUser}, released.said("web", trace.EvictionEnded))
	assert.InDelta(t, 3600, released.first(t, trace.CopyDeleted, "web", "a"), 0.5)
}

func TestHealingOrARestartStartsTheTolerationAgain(t *testing.T) {
	policy := failsOver(30, "")
	healed := webOnABC(aThenB, policy, crashInA, `{at: 20s, heal: web}`, `{at: 35s, crash: {workload: web, cluster: a}}`).once(t)
	assert.Len(t, healed.times(trace.UnhealthyNoted, "web", "a"), 2)
	assert.InDelta(t, 65.5, healed.first(t, trace.Evicted, "web", "a"), 0.7)

	restarted := webOnABC(aThenB, policy, crashInA, `{at: 35s, restart: {component: controller-manager}}`).once(t)
	assert.InDelta(t, restarted.first(t, trace.ProcessUp, "", "")+30.5, restarted.first(t, trace.Evicted, "web", "a"), 0.7)
}

func TestATolerationOfZeroWaitsForTheBindingsNextEvent(t *testing.T) {
	story := webOnABC(aThenB, failsOver(0, ""), crashInA, `{at: 1m, patch: {object: Deployment/web, merge: {metadata: {labels: {edited: "yes"}}}}}`)
	// One pod makes one change of status.
	run := story.once(t, "manifests.Deployment/web.spec.replicas=1", "timing.podStartup=0s", "duration=2m")
	assert.InDelta(t, 10, run.first(t, trace.UnhealthyNoted, "web", "a"), 0.2)
	assert.InDelta(t, 60, run.first(t, trace.Evicted, "web", "a"), 0.2)
}

func TestWhatApplicationFailoverDoesNotSee(t *testing.T) {
	policy := failsOver(30, "")
	dead := webOnABC(aThenB, policy, `{at: 10s, fail: a}`).once(t, "duration=10m")
	assert.Empty(t, dead.servingAt("web", theEnd))
	assert.Empty(t, dead.said("web", trace.Evicted), "its health is frozen at Healthy")

	frozen := webOnABC(aThenB, policy, crashInA, `{at: 12s, disconnect: a}`, `{at: 13s, heal: web}`).once(t, "duration=1m")
	assert.Equal(t, map[string]int32{"a": 4}, frozen.servingAt("web", 39))
	assert.InDelta(t, 40.5, frozen.first(t, trace.Evicted, "web", "a"), 0.7, "its health is frozen at Unhealthy")

	job := webAsJob(webOnABC(aThenB, policy, crashInA)).once(t, "duration=2m")
	assert.Empty(t, job.servingAt("web", theEnd))
	assert.Empty(t, job.said("web", trace.Evicted))

	disabled := webOnABC(aThenB, policy, crashInA).once(t, "karmada.flags.controller-manager.controllers='*,-applicationFailover'", "duration=2m")
	assert.Empty(t, disabled.said("web", trace.UnhealthyNoted))
}

func TestGracefullyFailsForEverWithoutItsGate(t *testing.T) {
	run := webOnABC(aThenB, failsOver(30, ""), crashInA).once(t, "karmada.featureGates.GracefulEviction=false")
	require.Equal(t, []string{"eviction-fails"}, run.warningCodes())
	assert.Contains(t, run.Warnings[0].Message, "GracefulEviction")
	assert.Equal(t, map[string]int32{"a": 4}, run.shares("web"))
	assert.True(t, run.Settled)
}

func TestATolerationShorterThanStartUpEvictsFromEachClusterInTurn(t *testing.T) {
	run := webOnABC(placeAggregated, failsOver(10, "gracePeriodSeconds: 60"), `{at: 1s, crash: web}`, `{at: 12s, heal: web}`).
		once(t, "clusters.b.podStartup=1m", "clusters.c.podStartup=1m", "clusters.a.nodes.count=9", "duration=50s")
	require.Len(t, run.times(trace.Evicted, "web", ""), 3)
	assert.InDeltaSlice(t, []float64{11, 22, 33}, run.times(trace.Evicted, "web", ""), 2)
	assert.Empty(t, run.shares("web"))
}

// promptCaches rules out the race in which the binding controller misses its own deletion of a Work, and so never makes it again.
const promptCaches = "timing.watch=0s"

func TestADuplicateIsEvictedAndTakenBackForEver(t *testing.T) {
	story := webOnABC(copiedToAB, failsOver(300, ""), crashInA)
	run := story.once(t, promptCaches)
	evictions := run.times(trace.Evicted, "web", "a")
	require.Greater(t, len(evictions), 60)
	assert.InDelta(t, 301, evictions[2]-evictions[1], 1)
	assert.Contains(t, run.warningCodes(), "never-settles")
}

func TestWithNowhereToGoAHealedCopyIsStillDeleted(t *testing.T) {
	run := webOnABC(confinedToA, failsOver(30, "gracePeriodSeconds: 60"), crashInA, `{at: 50s, heal: web}`).once(t, promptCaches)
	assert.Equal(t, map[string]int32{"a": 4}, run.servingAt("web", 90))
	assert.Equal(t, []string{trace.EndedTimeout}, run.said("web", trace.EvictionEnded))
	assert.InDelta(t, 100, run.first(t, trace.CopyDeleted, "web", "a"), 1.2)
	assert.Equal(t, map[string]int32{"a": 4}, run.servingAt("web", theEnd))
}

func TestAGracePeriodOnceSpreadToTheNextTask(t *testing.T) {
	story := webOnABC(copiedToAB, failsOver(30, "gracePeriodSeconds: 60"),
		crashInA, `{at: 30s, crash: {workload: web, cluster: b}}`, `{at: 42s, taint: {cluster: b, key: drain, effect: NoExecute}}`)
	play := func(version string) played {
		run := story.once(t, "karmada.flags.graceful-eviction-timeout=20s", "duration=95s", "karmada.version="+version)
		require.Less(t, run.first(t, trace.Evicted, "web", "a"), run.first(t, trace.Evicted, "web", "b"))
		return run
	}
	own := play("v1.16.3")
	assert.InDelta(t, own.first(t, trace.Evicted, "web", "b")+19.5, own.first(t, trace.EvictionEnded, "web", "b"), 0.7)
	assert.Empty(t, play("v1.16.2").said("web", trace.EvictionEnded))
}

func preserving(path string) string {
	return `statePreservation: {rules: [{aliasLabelName: example.com/state, jsonPath: "` + path + `"}]}`
}

const injectionOn = "karmada.featureGates.StatefulFailoverInjection=true"

func TestStateReachesOnlyASingleNewTargetOfADirectPurge(t *testing.T) {
	label := func(placement, policy, step string, settings ...string) string {
		created := webOnABC(placement, policy, step).once(t, settings...).eventsOf(trace.CopyCreated, "web", "b")
		require.Len(t, created, 1)
		return created[0].Detail
	}
	direct := failsOver(30, "purgeMode: Directly, "+preserving("{ .replicas }"))
	assert.Equal(t, "example.com/state=4", label(aThenB, direct, crashInA, injectionOn))
	assert.Empty(t, label(aThenB, direct, crashInA))
	assert.Empty(t, label(aThenB, failsOver(30, preserving("{.replicas}")), crashInA, injectionOn))
	assert.Empty(t, label(strings.Replace(aThenB, "[b]", "[b, c]", 1), direct, crashInA, injectionOn))

	byTaint := func(path string) string {
		return label(aThenB, "failover: {cluster: {purgeMode: Directly, "+preserving(path)+"}}", drainA, injectionOn)
	}
	assert.Equal(t, "example.com/state=4", byTaint("{.readyReplicas}"))
	assert.Equal(t, "example.com/state=.readyReplicas", byTaint(".readyReplicas"), "without braces it is text")
}

func TestStateThatIsNotThereStopsTheEviction(t *testing.T) {
	crashed := webOnABC(aThenB, failsOver(30, "purgeMode: Directly, "+preserving("{.readyReplicas}")), crashInA).once(t, injectionOn)
	require.Equal(t, []string{"eviction-fails"}, crashed.warningCodes())
	assert.Contains(t, crashed.Warnings[0].Message, "{.readyReplicas}", "a counter of 0 is left out")
	assert.Empty(t, crashed.said("web", trace.Evicted))
	assert.True(t, crashed.Settled)

	for _, version := range []string{"v1.15", "v1.18.1", "v1.18.2"} {
		drained := webOnABC(aThenB, "failover: {cluster: {"+preserving("{.checkpoint}")+"}}", drainA).once(t, injectionOn, "karmada.version="+version)
		assert.Len(t, drained.said("web", trace.EvictionFailed), 1, version)
		assert.Equal(t, map[string]int32{"a": 4}, drained.shares("web"), version)
		assert.True(t, drained.Settled, version)
	}
}

func TestStateThatTheModelLacksIsAssumedWithAWarning(t *testing.T) {
	run := webAsJob(webOnABC(aThenB, "failover: {cluster: {"+preserving("{.startTime}")+"}}", drainA)).once(t, injectionOn)
	assert.Equal(t, map[string]int32{"b": 4}, run.shares("web"))
	assert.Contains(t, run.warningCodes(), "state-assumed")
}
