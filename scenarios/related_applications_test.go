package scenarios_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
)

const (
	relatedAsSubmitted = "karmada.proposals.relatedApplications=asSubmitted"
	relatedAsPromised  = "karmada.proposals.relatedApplications=true"

	aThenAnyOther = `clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b, c]}], ` + placeAggregated
	aThenC        = `clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [c]}], ` + placeAggregated
)

func relating(name, others string) string {
	return fmt.Sprintf(`{apiVersion: apps.karmada.io/v1alpha1, kind: Application, metadata: {name: %s}, spec: {relatedApplications: [%s]}}`, name, others)
}

// webAndDB starts both in a. Alone, web would go to b, which has most room. db starts slowly.
func webAndDB(dbPlacement, dbPolicy string, timeline ...string) storyline {
	story := webOnABC(aThenAnyOther, failsOver(30, ""), timeline...).alsoHaving(oneCPUPods("db", 2), policyPlacing("db", dbPlacement, dbPolicy))
	story.clusters = `{name: a}, {name: b, nodes: {count: 9}}, {name: c}`
	return story
}

const slowDB = "workloads=[{workload: db, podStartup: 20s}]"

func TestWithTheProposalOffAnApplicationIsOnlyMeasured(t *testing.T) {
	story := webAndDB(aThenC, "", crashInA)
	run := story.alsoHaving(relating("web", "db")).once(t, "duration=100s")
	assert.Equal(t, story.once(t, "duration=100s").outcome(), run.outcome())
	assert.Equal(t, map[string]int32{"a": 2}, run.shares("db"))
	assert.InDelta(t, 55, run.totals().ApartSeconds, 1.2)
	assert.Empty(t, run.Proposals)
}

func TestAsSubmittedEvictsTogetherAndSchedulesAlone(t *testing.T) {
	run := webAndDB(aThenC, "", crashInA).alsoHaving(relating("web", "db")).once(t, relatedAsSubmitted, slowDB, "duration=100s")
	assert.InDelta(t, run.first(t, trace.Evicted, "web", "a")+0.1, run.first(t, trace.Evicted, "db", "a"), 0.1)
	assert.Equal(t, map[string]int32{"b": 4}, run.shares("web"))
	assert.Equal(t, map[string]int32{"c": 2}, run.shares("db"))
	assert.Less(t, run.first(t, trace.CopyDeleted, "web", "a"), run.first(t, trace.PodsReady, "db", "c"))
	assert.InDelta(t, 55, run.totals().ApartSeconds, 1.2)
	assert.Equal(t, []string{"relatedApplications=asSubmitted"}, run.Proposals)
}

func TestAsSubmittedGoesOneWayOneStepAndOnlyOnApplicationFailure(t *testing.T) {
	chain := webAndDB(aThenC, "", crashInA).alsoHaving(oneCPUPods("queue", 1), policyPlacing("queue", aThenC), relating("web", "db"), relating("db", "queue, web"))
	run := chain.once(t, relatedAsSubmitted)
	assert.Len(t, run.said("web", trace.Evicted), 1)
	assert.Len(t, run.said("db", trace.Evicted), 1)
	assert.Empty(t, run.said("queue", trace.Evicted))

	assert.Empty(t, webAndDB(aThenC, "", crashInA).alsoHaving(relating("db", "web")).once(t, relatedAsSubmitted).said("db", trace.Evicted))

	drained := webAndDB(toleratingThen(`{operator: Exists}`, aThenC), "", drainA).alsoHaving(relating("web", "db")).once(t, relatedAsSubmitted)
	assert.Len(t, drained.said("web", trace.Evicted), 1)
	assert.Empty(t, drained.said("db", trace.Evicted))
}

func TestAsPromisedMovesTheGroupToOneClusterAndKeepsItsOldCopies(t *testing.T) {
	for name, story := range map[string]storyline{
		"application failure":           webAndDB(aThenC, "", crashInA),
		"taint":                         webAndDB(aThenC, "", drainA),
		"taint that one would tolerate": webAndDB(toleratingThen(`{operator: Exists}`, aThenC), "", drainA),
		"paced among others":            webAndDB(aThenC, "", drainA).alsoHaving(manyOnA("app", 6, aThenB)),
		"restart":                       webAndDB(aThenC, "", drainA, `{at: 10.05s, restart: {component: scheduler}}`, `{at: 20s, restart: {component: controller-manager}}`),
		"cluster failure":               webAndDB(aThenC, "", `{at: 1s, fail: a}`, `{at: 3m, recover: a}`).alsoHaving(taintPolicyNamed("p", addWhileNotReady)),
	} {
		for _, run := range story.alsoHaving(relating("web", "db")).underSeeds(t, 8, relatedAsPromised, slowDB) {
			assert.Equal(t, run.times(trace.Evicted, "web", ""), run.times(trace.Evicted, "db", ""), name)
			assert.Equal(t, map[string]int32{"c": 4}, run.servingAt("web", theEnd), name)
			assert.Equal(t, map[string]int32{"c": 2}, run.servingAt("db", theEnd), name)
			assert.Empty(t, run.times(trace.CopyCreated, "web", "b"), name)
			assert.Greater(t, run.first(t, trace.WorkDeleted, "web", "a"), run.first(t, trace.PodsReady, "db", "c"), name)
			assert.Equal(t, []string{trace.EndedHealthy}, run.said("web", trace.EvictionEnded), name)
			assert.Less(t, run.totals().ApartSeconds, 15.5, name)
			assert.Empty(t, run.Warnings, name)
		}
	}
}

func TestAsPromisedNeedsRoomForAll(t *testing.T) {
	story := webAndDB(aThenAnyOther, "", crashInA).alsoHaving(relating("web", "db"))
	// b has most CPU, and pod slots for either but not for both.
	run := story.once(t, relatedAsPromised, "clusters.b.nodes={count: 1, cpu: 100, pods: 5}")
	assert.Equal(t, map[string]int32{"c": 4}, run.shares("web"))
	assert.Equal(t, map[string]int32{"c": 2}, run.shares("db"))
	assert.Equal(t, map[string]int32{"b": 2}, story.once(t, relatedAsPromised).shares("db"))
}

func TestAsPromisedSaysWhenThereIsNoCommonTarget(t *testing.T) {
	play := func(dbPlacement string) played {
		story := webAndDB(dbPlacement, "", crashInA).alsoHaving(relating("web", "db"))
		story.manifests[1] = policyPlacing("web", aThenB, failsOver(30, ""))
		run := story.once(t, relatedAsPromised)
		assert.Equal(t, map[string]int32{"b": 4}, run.servingAt("web", theEnd))
		assert.Contains(t, run.warningCodes(), "no-common-target")
		assert.NotEmpty(t, run.said("web", trace.NoCommonTarget))
		return run
	}
	assert.Equal(t, map[string]int32{"c": 2}, play(aThenC).shares("db"))
	assert.Empty(t, play(`clusterAffinity: {clusterNames: [c]}`).said("db", trace.Evicted), "it was never in a")
}

func TestAsPromisedJoinsACompanionThatIsElsewhereAlready(t *testing.T) {
	run := webAndDB(`clusterAffinity: {clusterNames: [c]}`, "", crashInA).alsoHaving(relating("web", "db")).once(t, relatedAsPromised)
	assert.Equal(t, map[string]int32{"c": 4}, run.shares("web"))
	assert.Empty(t, run.Warnings)
}

func TestACompanionKeepsItsOwnPurgeMode(t *testing.T) {
	for _, story := range []storyline{webAndDB(aThenC, purgeDirectly, drainA), webAndDB(aThenC, failsOver(300, "purgeMode: Directly"), crashInA)} {
		for _, run := range story.alsoHaving(relating("web", "db")).underSeeds(t, 8, relatedAsPromised) {
			assert.Equal(t, []string{"Gracefully"}, run.said("web", trace.Evicted))
			assert.Equal(t, []string{"Directly"}, run.said("db", trace.Evicted))
			assert.Equal(t, map[string]int32{"c": 2}, run.servingAt("db", theEnd))
		}
	}
}

func TestUnmatchedNamesAndCyclesDoNoHarm(t *testing.T) {
	for _, form := range []string{relatedAsSubmitted, relatedAsPromised} {
		plain := webAndDB(aThenC, "", crashInA).alsoHaving(relating("web", "db")).once(t, form)
		require.Len(t, plain.said("db", trace.Evicted), 1)

		misspelt := webAndDB(aThenC, "", crashInA).alsoHaving(relating("web", "cahce, db")).once(t, form)
		assert.Equal(t, plain.outcome(), misspelt.outcome(), form)
		require.Equal(t, []string{"related-application-unmatched"}, misspelt.warningCodes(), form)
		assert.Contains(t, misspelt.Warnings[0].Message, `"cahce"`)

		cyclic := webAndDB(aThenC, "", crashInA).alsoHaving(relating("web", "db, web"), relating("db", "web")).once(t, form)
		assert.Equal(t, plain.outcome(), cyclic.outcome(), form)
	}
}

func TestAnApplicationNeedNotBeNamedAfterAWorkload(t *testing.T) {
	story := webAndDB(aThenC, "", crashInA).alsoHaving(relating("shop", "web, db"))
	promised := story.once(t, relatedAsPromised)
	assert.Equal(t, []string{"related-application-unmatched"}, promised.warningCodes())
	assert.Equal(t, map[string]int32{"c": 4}, promised.shares("web"))
	assert.Equal(t, map[string]int32{"c": 2}, promised.shares("db"))
	assert.Empty(t, story.once(t, relatedAsSubmitted).said("db", trace.Evicted), "there is no main workload to follow")
}

func TestWorkloadAffinityGivesACommonTargetButNoJointEviction(t *testing.T) {
	const affine = `workloadAffinity: {affinity: {groupByLabelKey: group}}, ` + placeAggregated
	pair := func(dbTolerations, step string) storyline {
		story := webOnABC(affine, failsOver(30, ""), step).alsoHaving(oneCPUPods("db", 2), policyPlacing("db", toleratingThen(dbTolerations, affine)))
		story.clusters = `{name: a, nodes: {count: 9}}, {name: b}, {name: c}`
		return story
	}
	const gate = "karmada.featureGates.WorkloadAffinity=true"

	alone := pair("", crashInA).once(t, gate, "duration=11m")
	assert.Contains(t, alone.said("web", trace.ScheduleFailed)[0], "NoClusterFit")
	assert.InDelta(t, 640, alone.first(t, trace.Scheduled, "web", ""), 1.5)
	assert.Equal(t, map[string]int32{"a": 4}, alone.shares("web"))

	both := pair("", drainA).once(t, gate, "debounce=1s")
	require.Len(t, both.shares("web"), 1)
	assert.Equal(t, both.copiesAt("web", 30), both.copiesAt("db", 30))
	assert.NotContains(t, both.copiesAt("web", 30), "a")

	staggered := pair(toleratesAMinute, drainA).once(t, gate)
	assert.InDelta(t, 70, staggered.first(t, trace.Scheduled, "db", ""), 1.1)
	assert.InDelta(t, 610, staggered.since("web"), 1.1, "nothing wakes it before its task times out")
	assert.Equal(t, staggered.copiesAt("db", theEnd), staggered.copiesAt("web", theEnd))

	promised := pair("", crashInA).alsoHaving(relating("web", "db")).once(t, gate, relatedAsPromised)
	assert.Less(t, promised.since("web"), 42.0)
	assert.Equal(t, promised.copiesAt("db", theEnd), promised.copiesAt("web", theEnd))
}

func TestAsPromisedLeavesAGroupThatIsSpreadOutSpreadOut(t *testing.T) {
	for placement, want := range map[string]map[string]int32{"": {"b": 4, "c": 4}, placeEvenly: {"b": 2, "c": 2}} {
		story := webOnABC(placement, "", drainA).alsoHaving(oneCPUPods("db", 4), policyPlacing("db", placement), relating("web", "db"))
		run := story.once(t, relatedAsPromised)
		assert.Equal(t, want, run.servingAt("web", theEnd))
		assert.Equal(t, want, run.servingAt("db", theEnd))
		assert.Zero(t, run.totals().DegradedSeconds)
		assert.Empty(t, run.Warnings)
	}
}

func TestAnApplicationCountsFromItsCreationToItsDeletion(t *testing.T) {
	for _, form := range []string{relatedAsSubmitted, relatedAsPromised} {
		created := webAndDB(aThenC, "", `{at: 1s, apply: [`+relating("web", "db")+`]}`, crashInA).once(t, form)
		assert.Len(t, created.said("db", trace.Evicted), 1, form)
		deleted := webAndDB(aThenC, "", `{at: 1s, delete: Application/web}`, crashInA).alsoHaving(relating("web", "db")).once(t, form)
		assert.Len(t, deleted.said("web", trace.Evicted), 1, form)
		assert.Empty(t, deleted.said("db", trace.Evicted), form)
	}
}
