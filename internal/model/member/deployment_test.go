package member

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/model/trace"
)

func TestRollingUpdateKeepsWithinSurgeAndUnavailability(t *testing.T) {
	web := deployment(4)
	r := running(t, newMember("m"), web)
	require.Equal(t, object.Healthy, r.health(web))
	r.put(released(web))
	for _, want := range []struct {
		at        float64
		pods      map[uint64]int
		available int32
		health    object.Health
	}{
		{0, map[uint64]int{1: 3, 2: 2}, 3, object.Unhealthy},
		{5, map[uint64]int{1: 1, 2: 4}, 3, object.Unhealthy},
		{10, map[uint64]int{2: 4}, 4, object.Healthy},
	} {
		r.at(want.at)
		assert.Equal(t, want.pods, r.revisions(web), "at %gs", want.at)
		assert.Equal(t, want.available, r.status(web).Available, "at %gs", want.at)
		assert.Equal(t, want.health, r.health(web), "at %gs", want.at)
	}
	require.Len(t, r.events(trace.RolloutStarted), 1)
	assert.EqualValues(t, 4, r.events(trace.RolloutStarted)[0].From)
}

func TestBrokenReleaseStallsUntilRolledBack(t *testing.T) {
	web := deployment(4)
	r := running(t, newMember("m"), web)
	r.put(broken(web))
	assert.Equal(t, map[uint64]int{1: 3, 2: 2}, r.at(1000).revisions(web))
	assert.True(t, r.Settled())
	r.put(web)
	assert.Equal(t, "0:3 1005:4", r.serving(web))
	assert.Equal(t, map[uint64]int{1: 4}, r.revisions(web))
}

func TestBrokenReleaseWithFullSurgeReadsAsHealthy(t *testing.T) {
	web := deployment(4)
	web.Rollout.MaxSurge, web.Rollout.MaxUnavailable = api.Portion{Value: 100, Percent: true}, api.Portion{}
	r := running(t, newMember("m"), web)
	r.put(broken(web))
	assert.Equal(t, map[uint64]int{1: 4, 2: 4}, r.at(60).revisions(web))
	assert.Equal(t, object.Healthy, r.health(web))
}

// The figures are those of the example in Kubernetes' documentation of Deployments.
func TestScalingDuringARolloutIsProportional(t *testing.T) {
	web := deployment(10)
	web.Rollout.MaxSurge, web.Rollout.MaxUnavailable = api.Portion{Value: 3}, api.Portion{Value: 2}
	r := running(t, newMember("m"), web)
	r.put(broken(web))
	require.Equal(t, map[uint64]int{1: 8, 2: 5}, r.at(10).revisions(web))
	r.put(scaled(broken(web), 15))
	assert.Equal(t, map[uint64]int{1: 11, 2: 7}, r.at(20).revisions(web))
	r.put(scaled(broken(web), 0))
	assert.Empty(t, r.at(30).revisions(web))
}

func TestRecreateWaitsUntilTheOldPodsAreGone(t *testing.T) {
	web, m := deployment(4), newMember("m")
	web.Rollout.Strategy, m.Timing.PodShutdown = recreate, api.Constant(30*time.Second)
	r := running(t, m, web)
	r.put(released(web))
	assert.EqualValues(t, 4, r.at(29).inside.Summary(nil).Allocated.Pods, "terminating pods hold their nodes")
	assert.Equal(t, "0:0 35:4", r.serving(web))
}

func TestPausedDeploymentScalesButDoesNotRoll(t *testing.T) {
	web := deployment(2)
	paused := edited(released(web), func(s *api.Template) { s.Rollout.Paused, s.Replicas = true, 3 })
	r := running(t, newMember("m"), web)
	r.put(paused)
	assert.Equal(t, map[uint64]int{1: 3}, r.at(60).revisions(web))
	r.put(scaled(released(web), 3))
	assert.Equal(t, map[uint64]int{2: 3}, r.at(120).revisions(web))

	assert.Empty(t, running(t, newMember("m"), paused).revisions(web), "one that arrives paused has no pods")
}

func TestScaleDownTakesUnreadyPodsFirst(t *testing.T) {
	for through, want := range map[int32]string{4: "0:2", 1: "0:2 1:1 7:2"} {
		web := deployment(2)
		r := running(t, newMember("m"), web)
		r.at(1).put(scaled(web, through))
		r.at(2).put(web)
		assert.Equal(t, want, r.serving(web), "2, %d, 2", through)
	}
}

func TestPodsServeBeforeTheyAreAvailable(t *testing.T) {
	web := deployment(2)
	web.Rollout.MinReady, web.Pod.Startup = 20*time.Second, new(api.Constant(8*time.Second))
	r := empty(t, newMember("m"), web)
	r.put(web)
	assert.Equal(t, object.Unhealthy, r.at(27.9).health(web))
	assert.Equal(t, object.Healthy, r.at(28).health(web))
	assert.Equal(t, "8:2", r.serving(web))
}

func TestCreationIsPacedAfterABurst(t *testing.T) {
	web := deployment(200)
	r := empty(t, newMember("m"), web)
	r.put(web)
	for _, want := range [][2]float64{{0, 30}, {1, 50}, {8, 190}, {8.5, 200}} {
		assert.EqualValues(t, want[1], r.at(want[0]).revisions(web)[1], "at %gs", want[0])
	}
	assert.Equal(t, 200, r.at(13.5).entry(recorder.Serving, web))
}

func TestReplicaSetKeepsItsOldPods(t *testing.T) {
	set := workloadOf(api.ReplicaSet, "set", 2)
	set.Health = api.HealthyWhenAvailable
	r := running(t, newMember("m"), set)
	r.put(scaled(released(set), 3))
	assert.Equal(t, map[uint64]int{1: 2, 2: 1}, r.at(5).revisions(set))
	assert.Equal(t, object.Healthy, r.health(set))
}
