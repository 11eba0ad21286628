package scenarios_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/model/trace"
)

// losingNodes leaves 4 of web's 12 pods in cluster a without a node at 10 s.
func losingNodes(strategy string) storyline {
	return storyline{
		karmada:   `components: [descheduler, scheduler-estimator]`,
		clusters:  `{name: a}, {name: b}`,
		manifests: []string{oneCPUPods("web", 24), policyPlacing("web", strategy)},
		timeline:  []string{`{at: 10s, nodes: {cluster: a, count: 1}}`},
	}
}

func TestTheDeschedulerMovesPendingPodsAfterFiveToSevenMinutes(t *testing.T) {
	times := map[float64]bool{}
	for _, seed := range []string{"1", "2", "3"} {
		run := losingNodes(placeByRoom).play(t, "seed="+seed)
		assert.Equal(t, map[string]int32{"a": 8, "b": 16}, run.shares("web"))
		assert.InDelta(t, 10+360, run.since("web"), 61)
		assert.Len(t, run.said("web", trace.Descheduled), 1)
		assert.True(t, run.Settled)
		times[run.since("web")] = true
	}
	assert.Len(t, times, 3, "the phase of its rounds is drawn from the seed")
}

func TestTheDeschedulerLeavesStaticWeightsAndCrashedPods(t *testing.T) {
	crashing := losingNodes(placeByRoom)
	crashing.timeline = []string{`{at: 10s, crash: {workload: web, cluster: a}}`}
	for _, story := range []storyline{losingNodes(placeEvenly), crashing} {
		assert.Equal(t, map[string]int32{"a": 12, "b": 12}, story.play(t, "duration=20m").shares("web"))
		assert.Less(t, story.play(t).Duration, 5*time.Minute, "rounds that can do nothing do not prolong a run")
	}
}

func TestTheDeschedulerNeedsEstimators(t *testing.T) {
	run := losingNodes(placeByRoom).play(t, "karmada.components=[descheduler]", "duration=20m")
	assert.Equal(t, map[string]int32{"a": 12, "b": 12}, run.shares("web"))
	assert.Contains(t, run.warningCodes(), "descheduler-without-estimator")
}

func TestARestartedDeschedulerLooksAtOnce(t *testing.T) {
	story := losingNodes(placeByRoom)
	story.timeline = append(story.timeline, `{at: 20s, restart: {component: descheduler, downtime: 10m}}`)
	assert.InDelta(t, 620, story.play(t, "karmada.flags.leader-elect=false").since("web"), 0.5)
}

func TestSkippingIdleDeschedulerRoundsChangesNothing(t *testing.T) {
	story := losingNodes(placeByRoom)
	story.timeline = append(story.timeline, `{at: 30m, nodes: {cluster: a, count: 3}}`, `{at: 1h, nodes: {cluster: b, count: 1}}`)
	loaded, err := load.Bytes("story.yaml", story.text(), []load.Setting{
		{Path: "duration", Value: "2h"}, {Path: "karmada.featureGates.CustomizedClusterResourceModeling", Value: "false"},
	})
	require.NoError(t, err)
	skipping, err := model.Run(t.Context(), loaded.World, model.Options{Seed: 1, Events: true})
	require.NoError(t, err)
	plain, err := model.Run(t.Context(), loaded.World, model.Options{Seed: 1, Events: true, EveryPoll: true})
	require.NoError(t, err)
	require.Len(t, played{skipping}.said("web", trace.Descheduled), 2)
	assert.Equal(t, plain.Workloads, skipping.Workloads)
}
