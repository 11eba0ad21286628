package model_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/testsize"
	"github.com/karmasim/karmasim/model/trace"
)

func autoscaledWeb(seed uint64) *sketch {
	s := newSketch(seed)
	s.clusters = []string{"{name: member1}", "{name: member2}"}
	s.add("small-web-x10.yaml", "web-by-weight.yaml")
	return s
}

// drawAutoscalers has two autoscaled workloads under random loads and faults, of which the last may never be mended.
func drawAutoscalers(seed uint64) *sketch {
	s := autoscaledWeb(seed)
	s.karmada = "version: " + []string{"v1.14", "v1.18"}[seed%2]
	inFirst := 1 + s.IntN(9)
	if seed%3 == 2 {
		s.add("web-hpa-in-members.yaml")
		s.set("manifests.Deployment/web.spec.replicas", "4")
		s.set("manifests.Deployment/web.metadata.labels", `{resourcetemplate.karmada.io/retain-replicas: "true"}`)
		s.at(0, "load: {workload: web, cpu: 200m}")
	} else {
		const weights = "manifests.PropagationPolicy/web.spec.placement.replicaScheduling.weightPreference.staticWeightList"
		s.add("web-hpa.yaml")
		s.set(weights+".0.weight", fmt.Sprint(inFirst))
		s.set(weights+".1.weight", fmt.Sprint(10-inFirst))
		s.at(0, "load: {workload: web, cpu: 500m}")
	}
	if seed%3 == 1 {
		s.set("manifests.FederatedHPA/web.spec.behavior",
			"{scaleUp: {stabilizationWindowSeconds: 30}, scaleDown: {policies: [{type: Pods, value: 2, periodSeconds: 60}]}}")
	}
	s.add("small-api-with-hpa.yaml")
	s.at(0, "load: {workload: api, cpu: 200m}")
	for at := 1; at < 3000; at += 1 + s.IntN(700) {
		member := s.pick("member1", "member2")
		const bound = "patch: {object: FederatedHPA/api, merge: {spec: {minReplicas: %d}}}"
		troubles := [][2]string{
			{"fail: " + member, "recover: " + member},
			{"disconnect: " + member, "reconnect: " + member},
			{"disconnect: {mode: drop, cluster: " + member + "}", "reconnect: " + member},
			{"metricsOutage: " + member, "metricsRestored: " + member},
			{"crash: {workload: web, cluster: " + member + "}", "heal: web"},
			{"restart: controller-manager", "scale: {workload: web, replicas: 7}"},
			{fmt.Sprintf(bound, 6), fmt.Sprintf(bound, 1)},
		}
		trouble := troubles[s.IntN(len(troubles))]
		s.at(at, trouble[0])
		s.at(at+s.IntN(400), fmt.Sprintf(`load: {workload: "Deployment/*", cpu: %dm}`, 100+s.IntN(900)))
		if at < 2500 {
			s.at(at+1+s.IntN(400), trouble[1])
		}
	}
	return s
}

func uncaused(events []trace.Event) []trace.Event {
	events = slices.Clone(events)
	for i := range events {
		events[i].Cause = 0
	}
	return events
}

func TestAutoscalersSkipOnlyIdlePollsAndNeverMoveAfterSettling(t *testing.T) {
	t.Parallel()
	seeds := testsize.Pick(10, 24)
	var moves, settled int
	all := eachSeed(t, uint64(seeds), func(t *testing.T, seed uint64) {
		world := drawAutoscalers(seed).world(t)
		run := mustPlay(t, world, seed, withOracles)
		polled, err := play(world, model.Options{Seed: seed, Events: true, EveryPoll: true}, plainly)
		require.NoError(t, err)
		require.Equal(t, polled.Duration, run.Duration)
		require.Equal(t, uncaused(polled.Events), uncaused(run.Events))

		moved := len(run.eventsOf("", "", trace.Autoscaled))
		moves += moved
		if run.Settled {
			settled++
			longer := *world
			longer.Duration = run.Duration + time.Hour
			assert.Len(t, mustPlay(t, &longer, seed, plainly).eventsOf("", "", trace.Autoscaled), moved)
		}
	})
	if all {
		assert.Greater(t, moves, 10*seeds)
		assert.Greater(t, settled, seeds*2/3)
	}
}

func BenchmarkAutoscalerIdleMonth(b *testing.B) {
	const hour, day = 3600, 24 * 3600
	s := autoscaledWeb(0)
	s.add("web-hpa.yaml")
	s.set("duration", "30d")
	s.at(0, "load: {workload: web, cpu: 500m}")
	s.at(hour, "load: {workload: web, cpu: 1}")
	s.at(20*day, "load: {workload: web, cpu: 500m}")
	world := s.world(b)
	for b.Loop() {
		_, err := model.Run(b.Context(), world, model.Options{})
		require.NoError(b, err)
	}
}
