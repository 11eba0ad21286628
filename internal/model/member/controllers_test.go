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

func TestStatefulSet(t *testing.T) {
	ordered := workloadOf(api.StatefulSet, "db", 3)
	parallel := edited(ordered, func(s *api.Template) { s.Rollout.Parallel = true })
	for name, c := range map[string]struct {
		before, after *api.Template
		serving       string
		pods          map[uint64]int
	}{
		"grows one by one":          {scaled(ordered, 0), ordered, "6:1 11:2 16:3", map[uint64]int{1: 3}},
		"grows at once":             {scaled(parallel, 0), parallel, "6:3", map[uint64]int{1: 3}},
		"shrinks one by one":        {ordered, scaled(ordered, 1), "0:3 1:2 3:1", map[uint64]int{1: 1}},
		"shrinks at once":           {parallel, scaled(parallel, 1), "0:3 1:1", map[uint64]int{1: 1}},
		"rolls one by one":          {ordered, released(ordered), "0:3 1:2 22:3", map[uint64]int{2: 3}},
		"so does a parallel one":    {parallel, released(parallel), "0:3 1:2 22:3", map[uint64]int{2: 3}},
		"a broken pod blocks all":   {ordered, scaled(broken(ordered), 5), "0:3", map[uint64]int{1: 3, 2: 1}},
		"or in parallel the update": {parallel, scaled(broken(parallel), 5), "0:3", map[uint64]int{1: 3, 2: 2}},
		"stops at the partition": {
			ordered, edited(released(ordered), func(s *api.Template) { s.Rollout.Partition = 2 }), "0:3 1:2 8:3", map[uint64]int{1: 2, 2: 1},
		},
		"OnDelete replaces nothing": {
			ordered, edited(released(ordered), func(s *api.Template) { s.Rollout.Strategy = onDelete }), "0:3", map[uint64]int{1: 3},
		},
		"two at a time": {
			parallel, edited(released(parallel), func(s *api.Template) { s.Rollout.MaxUnavailable.Value = 2 }), "0:3 1:1 8:2 15:3", map[uint64]int{2: 3},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMember("m")
			m.Timing.PodShutdown = api.Constant(2 * time.Second)
			r := running(t, m, c.before)
			r.at(1).put(c.after)
			assert.Equal(t, c.serving, r.serving(ordered))
			assert.Equal(t, c.pods, r.revisions(ordered))
		})
	}
}

func TestStatefulSetFindsPodsAvailableOnlyEveryMinReadySeconds(t *testing.T) {
	for startup, want := range map[time.Duration]string{
		5 * time.Second:         "5:1 21:2 37:3",
		8 * time.Second:         "8:1 24:2 40:3",
		8500 * time.Millisecond: "8.5:1 24.5:2 40.5:3",
		12 * time.Second:        "12:1 36:2 60:3",
	} {
		db := workloadOf(api.StatefulSet, "db", 3)
		db.Rollout.MinReady, db.Pod.Startup = 8*time.Second, new(api.Constant(startup))
		r := empty(t, newMember("m"), db)
		r.put(db)
		assert.Equal(t, want, r.serving(db), "pods start in %v", startup)
	}
}

func TestAnyPassOfAStatefulSetFindsPodsAvailable(t *testing.T) {
	db := workloadOf(api.StatefulSet, "db", 2)
	db.Rollout.MinReady = 8 * time.Second
	r := empty(t, newMember("m"), db)
	r.put(db)
	r.at(14).put(scaled(db, 3))
	assert.Equal(t, "5:1 19:2 37:3", r.serving(db))
}

func TestStatefulSetRefillsItsGapsWithTheOldTemplateBelowThePartition(t *testing.T) {
	db := workloadOf(api.StatefulSet, "db", 4)
	r := running(t, newMember("m"), db)
	r.put(edited(released(db), func(s *api.Template) { s.Rollout.Partition = 3 }))
	r.at(10).inside.Resize("", 1)
	assert.Equal(t, "0:3 5:4 10:2 15:3 20:4", r.serving(db))
	assert.Equal(t, map[uint64]int{1: 3, 2: 1}, r.revisions(db))
	assert.Equal(t, object.Unhealthy, r.health(db), "not all pods are updated")
}

func job(parallelism, completions int32) *api.Template {
	return edited(workloadOf(api.Job, "batch", parallelism), func(s *api.Template) {
		s.Health, s.Job.Completions, s.Pod.RunTime = api.NoHealthRule, completions, time.Minute
	})
}

func TestJobWorksFromTimeZeroUntilItsCompletions(t *testing.T) {
	for completions, want := range map[int32]string{0: "0:2 60:0", 5: "0:2 60:0 65:2 125:0 130:1 190:0"} {
		batch := job(2, completions)
		r := running(t, newMember("m"), batch)
		assert.Equal(t, want, r.serving(batch))
		assert.Equal(t, 2, r.entry(recorder.Finished, batch))
		assert.True(t, r.status(batch).Finished)
		assert.Zero(t, r.inside.Summary(nil).Allocated.Pods)
		require.Len(t, r.events(trace.JobFinished), 1)
		assert.Equal(t, jobComplete, r.events(trace.JobFinished)[0].Detail)
	}
}

func TestReplicasWithNoWorkInTheLastWaveHaveFinished(t *testing.T) {
	batch := job(3, 4)
	r := running(t, newMember("m"), batch)
	assert.Zero(t, r.at(59).entry(recorder.Finished, batch))
	assert.Equal(t, 2, r.at(61).entry(recorder.Finished, batch))
	assert.False(t, r.status(batch).Finished)
	assert.Equal(t, 3, r.at(200).entry(recorder.Finished, batch))
}

func TestCrashingJobBacksOffAndFails(t *testing.T) {
	batch := job(1, 1)
	batch.Job.BackoffLimit = 2
	r := running(t, newMember("m"), batch)
	r.crash(batch, true)
	r.settle()
	require.Len(t, r.events(trace.JobFinished), 1)
	end := r.events(trace.JobFinished)[0]
	assert.Equal(t, jobFailed, end.Detail)
	assert.Equal(t, (10+5+20+5)*time.Second, end.At-r.Origin)
}

func TestSuspendedJobLosesItsPodsAndTheirWork(t *testing.T) {
	batch := job(2, 2)
	r := running(t, newMember("m"), batch)
	r.at(30).put(edited(batch, func(s *api.Template) { s.Job.Suspended = true }))
	assert.True(t, r.at(31).Settled())
	r.at(100).put(batch)
	assert.Equal(t, "0:2 30:0 105:2 165:0", r.serving(batch))
}

func TestPodThatHasSucceededIsHealthy(t *testing.T) {
	pod := edited(job(1, 0), func(s *api.Template) { s.Class, s.Health = api.Pod, api.HealthyWhenAvailable })
	r := running(t, newMember("m"), pod)
	r.crash(pod, true)
	assert.Equal(t, object.Unhealthy, r.at(10).health(pod))
	r.crash(pod, false)
	assert.Equal(t, "0:0 15:1 75:0", r.serving(pod))
	assert.Equal(t, object.Healthy, r.health(pod))
}

func TestDaemonSetFollowsTheNodes(t *testing.T) {
	agent, hog := workloadOf(api.DaemonSet, "agent", 0), requesting(deployment(1), 8000, 0)
	r := running(t, newMember("m"), hog, agent)
	assert.Equal(t, 3, r.entry(recorder.Deployed, agent))
	assert.Equal(t, 1, r.entry(recorder.Pending, agent), "its pod goes nowhere but to the full node")
	r.at(10).delete(hog)
	r.at(20).inside.Resize("", 5)
	assert.Equal(t, 5, r.entry(recorder.Deployed, agent))
	r.at(30).inside.Resize("", 2)
	assert.Equal(t, "0:2 15:3 25:5 30:2", r.serving(agent))
	assert.Equal(t, object.Healthy, r.health(agent))
}

func TestDaemonSetRollsNodeByNode(t *testing.T) {
	for surge, want := range map[int32]string{0: "0:2 15:3", 2: "0:3"} {
		agent := workloadOf(api.DaemonSet, "agent", 0)
		agent.Rollout.MaxSurge.Value = surge
		r := running(t, newMember("m"), agent)
		r.put(released(agent))
		assert.Equal(t, map[uint64]int{1: 2 + int(surge)/2, 2: max(1, int(surge))}, r.at(0).revisions(agent))
		assert.Equal(t, want, r.serving(agent))
		assert.Equal(t, map[uint64]int{2: 3}, r.revisions(agent))
		assert.Len(t, r.events(trace.RolloutStarted), 1)
	}
}

func TestOperatorRestartsAllComponentsForOneNewTemplate(t *testing.T) {
	flink := workloadOf(api.Operated, "flink", 4)
	flink.Health = api.HealthyWhenStarted
	flink.Components = []api.Component{{Name: "manager", Replicas: 1, Pod: flink.Pod}, {Name: "worker", Replicas: 3, Pod: flink.Pod}}
	r := running(t, newMember("m"), flink)
	r.at(5).put(edited(flink, func(s *api.Template) { s.Content++ }))
	r.at(10).put(edited(flink, func(s *api.Template) {
		s.Content += 2
		s.Components = []api.Component{s.Components[0], {Name: "worker", Replicas: 3, Pod: released(flink).Pod}}
	}))
	assert.Equal(t, object.Healthy, r.at(11).health(flink))
	r.at(20).crash(flink, true)
	assert.Equal(t, "0:4 10:0 15:4 20:0", r.serving(flink))
	assert.Equal(t, object.Unhealthy, r.health(flink))
}

func TestRunTimeEndsAnOperatedJobButNoDeployment(t *testing.T) {
	training, web := job(3, 0), edited(deployment(1), func(s *api.Template) { s.Pod.RunTime = time.Minute })
	training.Class, training.Components = api.Operated, []api.Component{{Replicas: 1, Pod: training.Pod}, {Replicas: 2, Pod: training.Pod}}
	r := running(t, newMember("m"), training, web)
	assert.Equal(t, "0:3 60:0", r.serving(training))
	assert.Equal(t, 3, r.entry(recorder.Finished, training))
	assert.Equal(t, "0:1", r.serving(web))
	assert.Equal(t, []string{"run-time-ignored"}, r.warnings())
}
