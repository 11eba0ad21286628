package scenarios_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
)

// tooLittleRoom scales a workload past its cluster at 10 s.
var tooLittleRoom = storyline{
	clusters:  `{name: a, nodes: {count: 1}}`,
	manifests: []string{oneCPUPods("web", 2), policyPlacing("web", placeByRoom)},
	timeline:  []string{`{at: 10s, scale: {workload: web, replicas: 12}}`, `{at: 100s, nodes: {cluster: a, count: 2}}`},
}

func TestFreedRoomIsNoticedOnlyAtARetry(t *testing.T) {
	for name, c := range map[string]struct {
		settings       []string
		earliest, last float64
	}{
		"the plain queue's 15th retry":            {nil, 173.8, 174.5},
		"a shorter rate-limiter-max-delay":        {[]string{"karmada.flags.rate-limiter-max-delay=2s"}, 100, 112.5},
		"the priority queue parks Unschedulable":  {[]string{"karmada.version=v1.19"}, 310, 340.5},
		"the priority queue backs off from error": {[]string{"karmada.version=v1.14", "karmada.featureGates.PriorityBasedScheduling=true"}, 100, 121.5},
	} {
		run := tooLittleRoom.play(t, c.settings...)
		assert.Equal(t, map[string]int32{"a": 12}, run.shares("web"), name)
		assert.InDelta(t, (c.earliest+c.last)/2, run.since("web"), (c.last-c.earliest)/2, name)
	}
}

func TestHopelessRetriesLetARunSettle(t *testing.T) {
	story := tooLittleRoom
	story.timeline = story.timeline[:1]
	for _, version := range []string{"v1.18", "v1.19"} {
		run := story.play(t, "karmada.version="+version)
		assert.True(t, run.Settled, version)
		assert.Less(t, run.Duration, 10*time.Minute, version)
		assert.Equal(t, []string{"Unschedulable: the selected clusters have room for 6 of the 10 replicas to be placed"}, run.said("web", trace.ScheduleFailed))
	}
}

func TestARestartForgetsBackOff(t *testing.T) {
	story := tooLittleRoom
	story.timeline = append(story.timeline[:2:2], `{at: 120s, restart: {component: scheduler, downtime: 5s}}`)
	assert.InDelta(t, 125, story.play(t, "karmada.version=v1.19", "karmada.flags.leader-elect=false").since("web"), 0.5)
}

func TestNoClusterFitWaitsForAChangeOfACluster(t *testing.T) {
	run := storyline{
		clusters:  `{name: a}`,
		manifests: []string{oneCPUPods("web", 2), policyPlacing("web", `clusterAffinity: {labelSelector: {matchLabels: {env: prod}}}`)},
		timeline:  []string{`{at: 50s, patch: {object: Cluster/a, merge: {metadata: {labels: {env: prod}}}}}`},
	}.play(t)
	assert.Equal(t, map[string]int32{"a": 2}, run.shares("web"))
	assert.InDelta(t, 50, run.since("web"), 0.5)
}

func TestADividedWorkloadStaysOnATaintedClusterAndSaysWhy(t *testing.T) {
	run := storyline{
		clusters:  `{name: a}, {name: b}`,
		manifests: []string{oneCPUPods("web", 2), policyPlacing("web", placeEvenly)},
		timeline:  []string{`{at: 10s, taint: {cluster: a, key: down, effect: NoSchedule}}`},
	}.play(t)
	assert.Equal(t, map[string]int32{"a": 1, "b": 1}, run.shares("web"))
	require.Len(t, run.said("web", trace.ScheduleKept), 1)
	assert.Contains(t, run.said("web", trace.ScheduleKept)[0], "every replica is placed")
}

func TestTheDebounceWindowIsFixedFromTheFirstUpdate(t *testing.T) {
	story := storyline{
		clusters:  `{name: a}`,
		manifests: []string{oneCPUPods("web", 2), policyPlacing("web", placeEvenly)},
		timeline:  []string{`{at: 10s, scale: {workload: web, replicas: 9}}`, `{at: 11500ms, scale: {workload: web, replicas: 3}}`},
	}
	run := story.play(t, "debounce=2s")
	assert.Len(t, run.said("web", trace.Scheduled), 1)
	assert.Equal(t, map[string]int32{"a": 3}, run.shares("web"))
	assert.InDelta(t, 12.15, run.since("web"), 0.15)

	run = story.play(t, "debounce=2s", "karmada.version=v1.19")
	assert.Len(t, run.said("web", trace.Scheduled), 2)
	assert.Contains(t, run.warningCodes(), "debounce-no-effect")
}

func TestSuspendedSchedulingHoldsAScale(t *testing.T) {
	suspend := `{at: %ds, patch: {object: ResourceBinding/web-deployment, merge: {spec: {suspension: {scheduling: %t}}}}}`
	run := storyline{
		clusters:  `{name: a}`,
		manifests: []string{oneCPUPods("web", 2), policyPlacing("web", placeEvenly)},
		timeline:  []string{fmt.Sprintf(suspend, 5, true), `{at: 10s, scale: {workload: web, replicas: 3}}`, fmt.Sprintf(suspend, 30, false)},
	}.play(t)
	assert.InDelta(t, 30, run.since("web"), 0.5)
	assert.Contains(t, run.said("web", trace.ScheduleKept), "its scheduling is suspended")
}

func TestAHigherPriorityIsScheduledFirst(t *testing.T) {
	story := storyline{
		clusters: `{name: a}`,
		manifests: []string{
			`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}`,
			oneCPUPods("batch", 1), policyPlacing("batch", placeEvenly), oneCPUPods("web", 1),
			policyPlacing("web", placeEvenly, `schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: high}`),
		},
		timeline: []string{
			`{at: 5s, restart: {component: scheduler, downtime: 20s}}`,
			`{at: 10s, scale: {workload: batch, replicas: 2}}`, `{at: 15s, scale: {workload: web, replicas: 2}}`,
		},
	}
	run := story.play(t, "karmada.version=v1.19")
	assert.Less(t, run.since("web"), run.since("batch"))
	run = story.play(t, "karmada.version=v1.19", "karmada.featureGates.PriorityBasedScheduling=false")
	assert.Greater(t, run.since("web"), run.since("batch"))
}

func TestOvercommitProtectionKeepsTwoWorkloadsOutOfRoomForOne(t *testing.T) {
	story := storyline{
		clusters:  `{name: a, nodes: {count: 3}}, {name: b, nodes: {count: 2}}`,
		manifests: []string{policyPlacing("first", placeAggregated), policyPlacing("second", placeAggregated)},
		timeline:  []string{fmt.Sprintf(`{at: 10s, apply: {gap: 500ms, manifests: [%s, %s]}}`, oneCPUPods("first", 15), oneCPUPods("second", 15))},
	}
	slowStatus := "karmada.flags.cluster-status-update-frequency=10m"
	assert.Equal(t, map[string]int32{"a": 15}, story.play(t, slowStatus).shares("second"))
	assert.Equal(t, map[string]int32{"b": 15}, story.play(t, slowStatus, "karmada.featureGates.SchedulingOvercommitProtection=true").shares("second"))
}

func TestAReservationEndsWhenTheCopyTurnsHealthyOrAfterFiveMinutes(t *testing.T) {
	// While it lasts, the first workload counts twice: in the cluster's status and as reserved.
	story := storyline{
		karmada:   `featureGates: {SchedulingOvercommitProtection: true}, flags: {rate-limiter-max-delay: 1s}`,
		clusters:  `{name: a, nodes: {count: 1}, podStartup: 100s}`,
		manifests: []string{policyPlacing("first", placeByRoom), policyPlacing("second", placeByRoom)},
		timeline:  []string{fmt.Sprintf(`{at: 10s, apply: [%s]}`, oneCPUPods("first", 4)), fmt.Sprintf(`{at: 30s, apply: [%s]}`, oneCPUPods("second", 4))},
	}
	assert.InDelta(t, 111, story.play(t).since("second"), 1)
	assert.InDelta(t, 311, story.play(t, "clusters.a.podStartup=1h").since("second"), 1)
}

func TestWorkloadAffinityCountsResultsThatTheCacheDoesNotShowYet(t *testing.T) {
	const one = `spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]`
	placement := one + `, workloadAffinity: {antiAffinity: {groupByLabelKey: group}}`
	story := storyline{
		karmada:   `featureGates: {WorkloadAffinity: true}`,
		clusters:  `{name: a, nodes: {count: 9}}, {name: b}`,
		manifests: []string{policyPlacing("first", placement), policyPlacing("second", placement)},
		timeline:  []string{fmt.Sprintf(`{at: 10s, apply: [%s, %s]}`, oneCPUPods("first", 1), oneCPUPods("second", 1))},
	}
	run := story.play(t, "timing.watch=2s")
	assert.InDelta(t, run.since("first"), run.since("second"), 1)
	assert.ElementsMatch(t, []map[string]int32{{"a": 1}, {"b": 1}}, []map[string]int32{run.shares("first"), run.shares("second")})
}

func TestTheAccurateEstimatorSeesThatNodesAreTooSmall(t *testing.T) {
	story := storyline{
		clusters:  `{name: a, syncMode: Pull, nodes: {count: 40, cpu: 900m}}, {name: b, nodes: {count: 1}}`,
		manifests: []string{oneCPUPods("web", 4), policyPlacing("web", placeAggregated)},
	}
	installed := "karmada.components=[scheduler-estimator]"
	assert.Equal(t, map[string]int32{"a": 4}, story.play(t).shares("web"))
	assert.Equal(t, map[string]int32{"b": 4}, story.play(t, installed).shares("web"))
	assert.Equal(t, map[string]int32{"a": 4}, story.play(t, installed, "karmada.flags.disable-scheduler-estimator-in-pull-mode=true").shares("web"))
}

func TestOldPriorityQueuesHoldABackOffBehindAHigherPriority(t *testing.T) {
	// At 104 s web is backing off by 10 s and batch by 1 s. Only batch is given room.
	only := func(cluster string) string {
		return `clusterAffinity: {clusterNames: [` + cluster + `]}, ` + placeByRoom
	}
	story := storyline{
		karmada:  `featureGates: {PriorityBasedScheduling: true}, flags: {cluster-status-update-frequency: 200ms}`,
		clusters: `{name: a, nodes: {count: 1}}, {name: b, nodes: {count: 1}}`,
		manifests: []string{
			`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}`,
			oneCPUPods("batch", 1), policyPlacing("batch", only("b")), oneCPUPods("web", 1),
			policyPlacing("web", only("a"), `schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: high}`),
		},
		timeline: []string{
			`{at: 83s, scale: {workload: web, replicas: 12}}`,
			`{at: 104s, scale: {workload: batch, replicas: 12}}`, `{at: 104200ms, nodes: {cluster: b, count: 2}}`,
		},
	}
	assert.Less(t, story.play(t, "karmada.version=v1.14.10").since("batch"), 106.5)
	assert.Greater(t, story.play(t, "karmada.version=v1.14.9").since("batch"), 108.0)
}
