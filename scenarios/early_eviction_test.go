package scenarios_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
)

// The forms of freshStatusEviction.
const (
	releasedRule  = "false"
	submittedRule = "asSubmitted"
	promisedRule  = "true"
)

func underEachRule(t *testing.T, test func(t *testing.T, rule, setting string)) {
	t.Helper()
	for _, rule := range []string{releasedRule, submittedRule, promisedRule} {
		t.Run(rule, func(t *testing.T) { test(t, rule, "karmada.proposals.freshStatusEviction="+rule) })
	}
}

// endedEarly reports whether web's task for a ended on health while the others served fewer than its 4 replicas.
func (r played) endedEarly(t *testing.T) bool {
	t.Helper()
	ends := r.eventsOf(trace.EvictionEnded, "web", "a")
	require.NotEmpty(t, ends)
	var elsewhere int32
	for name, pods := range r.servingAt("web", ends[0].At.Seconds()) {
		if name != "a" {
			elsewhere += pods
		}
	}
	return ends[0].Detail == trace.EndedHealthy && elsewhere < 4
}

func TestANewTargetIsAlwaysWaitedFor(t *testing.T) {
	underEachRule(t, func(t *testing.T, _, setting string) {
		for _, run := range webOnABC(aThenB, "", drainA).underSeeds(t, 40, setting) {
			require.Equal(t, []string{"a"}, run.copiesAt("web", 10))
			assert.Greater(t, run.first(t, trace.WorkDeleted, "web", "a"), run.first(t, trace.PodsReady, "web", "b"))
			assert.Zero(t, run.totals().DegradedSeconds)
		}
	})
}

func TestATargetThatOnlyGrowsIsOftenNotWaitedFor(t *testing.T) {
	underEachRule(t, func(t *testing.T, rule, setting string) {
		early := 0
		for _, run := range webOnABC(splitOverAB, "", drainA).underSeeds(t, 60, setting) {
			require.Equal(t, map[string]int32{"a": 2, "b": 2}, run.servingAt("web", 10))
			require.Equal(t, []string{trace.EndedHealthy}, run.said("web", trace.EvictionEnded))
			if run.endedEarly(t) {
				early++
				assert.InDelta(t, 5, run.totals().DegradedSeconds, 0.5, "one pod start-up")
			}
			assert.Zero(t, run.totals().DowntimeSeconds)
		}
		if rule == promisedRule {
			assert.Zero(t, early)
		} else {
			assert.InDelta(t, 30, early, 20, "both outcomes are common")
		}
	})
}

func TestATargetThatCannotReportIsNeverWaitedFor(t *testing.T) {
	const tolerant = `clusterTolerations: [{operator: Exists, effect: NoSchedule}], ` + splitOverAB
	for name, blind := range map[string]struct{ step, mode string }{
		"not Ready": {`{at: 1s, disconnect: b}`, "Push"},
		"cut off":   {`{at: 1s, disconnect: b}`, "Pull"},
		"suspended": {`{at: 1s, patch: {object: PropagationPolicy/web, merge: {spec: {suspension: {dispatchingOnClusters: {clusterNames: [b]}}}}}}`, "Push"},
	} {
		t.Run(name, func(t *testing.T) {
			story := webOnABC(tolerant, "", blind.step, `{at: 1m, taint: {cluster: a, key: drain, effect: NoExecute}}`)
			underEachRule(t, func(t *testing.T, rule, setting string) {
				for _, run := range story.underSeeds(t, 10, setting, "clusters.b.syncMode="+blind.mode, "duration=12m") {
					require.Equal(t, map[string]int32{"b": 4}, run.shares("web"))
					require.Equal(t, map[string]int32{"b": 2}, run.servingAt("web", theEnd))
					if rule == promisedRule {
						assert.Equal(t, []string{trace.EndedTimeout}, run.said("web", trace.EvictionEnded))
						assert.InDelta(t, 660, run.first(t, trace.CopyDeleted, "web", "a"), 1.5)
					} else {
						assert.True(t, run.endedEarly(t), "seed %d", run.Seed)
					}
				}
			})
		})
	}
}

func TestANewTargetGivesOneThatGrowsTimeToReport(t *testing.T) {
	story := webOnABC(`clusterAffinities: [{affinityName: first, clusterNames: [a, b]}, {affinityName: second, clusterNames: [b, c]}], `+
		`spreadConstraints: [{spreadByField: cluster, minGroups: 2, maxGroups: 2}], replicaScheduling: {replicaSchedulingType: Divided, `+
		`replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}`, "", drainA)
	underEachRule(t, func(t *testing.T, _, setting string) {
		for _, run := range story.underSeeds(t, 20, setting, "clusters.b.podStartup=20s") {
			require.Equal(t, map[string]int32{"a": 2, "b": 2}, run.servingAt("web", 10))
			require.Equal(t, map[string]int32{"b": 3, "c": 1}, run.shares("web"))
			assert.InDelta(t, 30, run.first(t, trace.EvictionEnded, "web", "a"), 0.5, "b is the slower")
			assert.False(t, run.endedEarly(t))
		}
	})
}

func TestALeftoverEntryCanEndATaskWithNothingInItsPlace(t *testing.T) {
	story := webOnABC(`clusterAffinity: {clusterNames: [a, b]}, `+placeAggregated, "",
		`{at: 1s, fail: a}`, `{at: 1m, taint: {cluster: a, key: down, effect: NoExecute}}`,
		`{at: 4m, recover: a}`, `{at: 5m, untaint: {cluster: a, key: down}}`, `{at: 5m5s, taint: {cluster: b, key: drain, effect: NoExecute}}`)
	underEachRule(t, func(t *testing.T, rule, setting string) {
		const seeds = 40
		emptied := 0
		for _, run := range story.underSeeds(t, seeds, setting, "clusters.a.nodes.count=9", "duration=16m") {
			require.Less(t, run.first(t, trace.WorkDeleted, "web", "a"), 70.0)
			require.Greater(t, run.first(t, trace.CopyDeleted, "web", "a"), 310.0, "the old Work is still terminating when a is chosen again")
			require.Equal(t, map[string]int32{"a": 4}, run.shares("web"))
			deleted, remade := run.first(t, trace.CopyDeleted, "web", "b"), run.first(t, trace.CopyCreated, "web", "a")
			if deleted < remade {
				emptied++
				assert.InDelta(t, 305, deleted, 3)
				assert.Empty(t, run.servingAt("web", remade))
			} else {
				assert.Greater(t, deleted, remade+5)
			}
		}
		t.Logf("emptied in %d of %d runs", emptied, seeds)
		switch rule {
		case releasedRule:
			assert.Equal(t, seeds, emptied)
		case submittedRule:
			assert.Less(t, emptied, seeds/4, "its status write can still lose to conflicts with the scheduler's")
		default:
			assert.Zero(t, emptied)
		}
	})
}

func TestATaskWaitsForTheScheduler(t *testing.T) {
	underEachRule(t, func(t *testing.T, _, setting string) {
		late := webOnABC(copiedToAB, "", `{at: 5s, restart: {component: scheduler, downtime: 1m}}`, drainA).once(t, setting)
		assert.InDelta(t, 10, late.first(t, trace.Evicted, "web", "a"), 0.2)
		assert.Greater(t, late.first(t, trace.EvictionEnded, "web", "a"), late.first(t, trace.ProcessUp, "", ""))

		full := webOnABC(`clusterAffinity: {clusterNames: [a, b]}, `+placeByRoom, "", drainA).
			once(t, setting, "clusters.*.nodes={count: 1, cpu: 3}", "karmada.featureGates.CustomizedClusterResourceModeling=false")
		require.Contains(t, full.said("web", trace.ScheduleFailed)[0], "Unschedulable")
		require.Equal(t, map[string]int32{"b": 2}, full.shares("web"), "its one target is Healthy")
		assert.Equal(t, []string{trace.EndedTimeout}, full.said("web", trace.EvictionEnded))
		assert.InDelta(t, 610, full.first(t, trace.CopyDeleted, "web", "a"), 1.5)
	})
}

func TestADuplicateThatNeedsNoReplacementGoesAtOnce(t *testing.T) {
	underEachRule(t, func(t *testing.T, _, setting string) {
		for _, run := range webOnABC(copiedToAB, "", drainA).underSeeds(t, 10, setting) {
			require.Equal(t, map[string]int32{"b": 4}, run.shares("web"))
			assert.InDelta(t, run.first(t, trace.Evicted, "web", "a"), run.first(t, trace.CopyDeleted, "web", "a"), 0.6)
			assert.False(t, run.endedEarly(t))
		}
	})
}

// webAsJob makes web a Job, which has no health rule.
func webAsJob(story storyline) storyline {
	story.manifests = []string{
		`{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {parallelism: 4, template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}}}`,
		strings.Replace(story.manifests[1], "apps/v1, kind: Deployment", "batch/v1, kind: Job", 1),
	}
	return story
}

func TestAJobIsReplacedOnceItExists(t *testing.T) {
	underEachRule(t, func(t *testing.T, _, setting string) {
		for _, run := range webAsJob(webOnABC(aThenB, "", drainA)).underSeeds(t, 10, setting) {
			assert.Greater(t, run.first(t, trace.EvictionEnded, "web", "a"), run.first(t, trace.CopyCreated, "web", "b"))
			assert.True(t, run.endedEarly(t))
		}
	})
}

func TestSomeMovesAreEarlyByDesign(t *testing.T) {
	const toB = `{at: 10s, patch: {object: PropagationPolicy/web, merge: {spec: {placement: {clusterAffinity: {clusterNames: [b]}}}}}}`
	rebalanced := webOnABC(`clusterAffinity: {clusterNames: [a, b]}, `+placeByRoom, "", `{at: 0s, join: b}`, `{at: 10s, rebalance: web}`)
	rebalanced.clusters = `{name: a}, {name: b, joined: false, nodes: {count: 99}}`
	underEachRule(t, func(t *testing.T, _, setting string) {
		for name, move := range map[string]struct {
			story     storyline
			evictions []string
			deleted   float64
		}{
			"timeout":         {webOnABC(aThenB, "", drainA), []string{"Gracefully"}, 30},
			"Directly":        {webOnABC(aThenB, purgeDirectly, drainA), []string{"Directly"}, 10},
			"policy edit":     {webOnABC(confinedToA, "", toB), nil, 10},
			"cluster removal": {webOnABC(aThenB, "", `{at: 10s, unjoin: a}`), nil, 10},
			"rebalance":       {rebalanced, nil, 10},
		} {
			run := move.story.once(t, setting, "clusters.b.podStartup=1m", "karmada.flags.graceful-eviction-timeout=20s")
			assert.Equal(t, move.evictions, run.said("web", trace.Evicted), name)
			assert.InDelta(t, move.deleted, run.first(t, trace.CopyDeleted, "web", "a"), 1.1, name)
			assert.Empty(t, run.servingAt("web", 60), name)
			assert.Equal(t, map[string]int32{"b": 4}, run.servingAt("web", theEnd), name)
		}
	})
}

func TestAnUnlockedStampErasesTheNextTask(t *testing.T) {
	story := webOnABC(`clusterAffinities: [{affinityName: first, clusterNames: [a, b]}, {affinityName: second, clusterNames: [c]}], `+placeEvenly, "",
		drainA, `{at: 11s, taint: {cluster: b, key: drain, effect: NoExecute}}`)
	// The stamp for a's task is held up until b's has been added.
	withSlowStamp := func(t *testing.T, settings ...string) played {
		t.Helper()
		run := story.withSlowRequest(t, "graceful-eviction-controller", 2*time.Second, settings...)
		require.InDelta(t, 11, run.first(t, trace.Evicted, "web", "b"), 0.2)
		return run
	}
	underEachRule(t, func(t *testing.T, _, setting string) {
		unlocked := withSlowStamp(t, setting, "karmada.version=v1.17.0")
		assert.Equal(t, trace.EndedErased, unlocked.eventsOf(trace.EvictionEnded, "web", "b")[0].Detail)
		assert.Less(t, unlocked.first(t, trace.CopyDeleted, "web", "b"), unlocked.first(t, trace.PodsReady, "web", "c"))

		locked := withSlowStamp(t, setting, "karmada.version=v1.17.1")
		assert.Greater(t, locked.first(t, trace.CopyDeleted, "web", "b"), locked.first(t, trace.PodsReady, "web", "c"))
	})
}

func TestAKeptCopyLosesItsConfigMapAtOnce(t *testing.T) {
	underEachRule(t, func(t *testing.T, _, setting string) {
		run := webWithSettings(aThenB, "", drainA).once(t, setting)
		assert.InDelta(t, 10, run.first(t, trace.CopyDeleted, "settings", "a"), 0.5)
		assert.InDelta(t, 15, run.first(t, trace.CopyDeleted, "web", "a"), 0.5)
		assert.Equal(t, []string{"b"}, run.copiesAt("settings", theEnd))
	})
}
