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

func TestStatusFollowsInSteps(t *testing.T) {
	web, m := deployment(2), newMember("m")
	m.Timing.Controller = api.Constant(time.Second)
	r := running(t, m, web)
	r.put(scaled(web, 3))
	assert.Equal(t, 3, r.entry(recorder.Deployed, web))
	assert.Equal(t, object.Unhealthy, r.health(web), "the generation has not been observed")

	status := func(replicas, ready int32) object.CopyStatus {
		return object.CopyStatus{ObservedGeneration: 2, Desired: 3, Counters: object.Counters{Replicas: replicas, Updated: replicas, Ready: ready, Available: ready}}
	}
	assert.Equal(t, status(2, 2), r.at(1).status(web))
	assert.Equal(t, status(3, 2), r.at(2).status(web))
	assert.Equal(t, status(3, 2), r.at(6).status(web))
	assert.Equal(t, 3, r.entry(recorder.Serving, web))
	assert.Equal(t, status(3, 3), r.at(7).status(web))
	assert.True(t, r.Settled())
}

func TestSettlingWritesOneStatusAndDrawsNothing(t *testing.T) {
	web, m := deployment(100), newMember("m")
	m.Timing = api.MeasuredMemberTiming()
	m.Timing.PodStartup = api.Distribution{Min: 2 * time.Second, Max: 6 * time.Second}
	r := running(t, m, web)
	assert.Equal(t, 4*time.Second, r.Origin)
	assert.EqualValues(t, 2, r.Copies.Get(r.id(web)).Version)
	assert.Equal(t, object.Healthy, r.health(web))
}

func TestEachPodDrawsItsOwnStartup(t *testing.T) {
	web, m := deployment(10), newMember("m")
	m.Timing.PodStartup = api.Distribution{Min: 2 * time.Second, Max: 6 * time.Second}
	r := empty(t, m, web)
	r.put(web)
	assert.Zero(t, r.at(2).entry(recorder.Serving, web))
	assert.Equal(t, 10, r.at(6).entry(recorder.Serving, web))
	assert.Len(t, r.events(trace.PodsReady), 10)
}

func TestReadinessIsCausedByTheWriteThatMadeThePods(t *testing.T) {
	web := deployment(1)
	r := empty(t, newMember("m"), web)
	r.put(web)
	r.at(1).put(scaled(web, 2))
	r.settle()
	series := r.Recorder.Trace.Workloads[0].Serving
	require.Len(t, series, 2)
	for i, write := range []trace.Reason{trace.CopyCreated, trace.CopyUpdated} {
		event := r.Events[series[i].Cause-1]
		assert.Equal(t, trace.PodsReady, event.Reason)
		assert.Equal(t, write, r.Events[event.Cause-1].Reason)
	}
}

func TestDeadMemberDoesNothingUntilItRecovers(t *testing.T) {
	web := deployment(2)
	r := running(t, newMember("m"), web)
	r.at(10).inside.SetDead(true)
	r.at(20).put(scaled(web, 3))
	assert.True(t, r.Settled())
	assert.Equal(t, map[uint64]int{1: 2}, r.at(60).revisions(web))
	r.inside.SetDead(false)
	assert.Zero(t, r.at(60).status(web).Available)
	assert.Equal(t, "0:2 10:0 65:3", r.serving(web))
	assert.Equal(t, object.Healthy, r.health(web))
}

func TestCrashHoldsPresentAndFuturePods(t *testing.T) {
	web := deployment(2)
	r := running(t, newMember("m"), web)
	r.at(10).crash(web, true)
	r.at(20).delete(web)
	r.at(30).put(web)
	assert.True(t, r.at(60).status(web).Crashed)
	r.crash(web, false)
	assert.Equal(t, "0:2 10:0 65:2", r.serving(web))
	assert.False(t, r.status(web).Crashed)
}

func TestRecreatedObjectStartsFromNothing(t *testing.T) {
	web := deployment(2)
	r := running(t, newMember("m"), web)
	r.at(1).delete(web)
	r.put(web)
	assert.Equal(t, "0:2 1:0 6:2", r.serving(web))
}

func TestPlainObjectIsDeployedWithNoPodsAndNoStatus(t *testing.T) {
	config := &api.Template{Meta: api.Meta{Ref: api.Ref{Kind: "ConfigMap", Name: "config"}}}
	r := running(t, newMember("m"), config)
	assert.Zero(t, r.Recorder.Count(recorder.Deployed, r.id(config)))
	assert.EqualValues(t, 1, r.Copies.Get(r.id(config)).Version)
	assert.Equal(t, object.Healthy, r.health(config))
	r.delete(config)
	assert.EqualValues(t, trace.None, r.Recorder.Count(recorder.Deployed, r.id(config)))
}

func TestPendingPodsTakeRoomAsItAppears(t *testing.T) {
	web, other := requesting(deployment(3), 5000, 0), requesting(workloadOf(api.Deployment, "other", 1), 5000, 0)
	r := running(t, newMember("m", standardPool(2)), other, web)
	assert.Equal(t, 2, r.entry(recorder.Pending, web))
	assert.Equal(t, api.Resources{MilliCPU: 10000, Pods: 2}, r.inside.Summary(nil).Allocating)
	r.at(10).delete(other)
	r.at(20).inside.Resize("", 3)
	r.at(30).inside.Resize("", 1)
	assert.Equal(t, "0:1 15:2 25:3 30:1", r.serving(web))
	assert.Equal(t, 2, r.entry(recorder.Pending, web))
	assert.Empty(t, r.Recorder.Trace.Warnings)
}

func TestPodsGoOnlyToPoolsThatSuitThem(t *testing.T) {
	gpus := standardPool(2)
	gpus.Name, gpus.Labels = "gpu", map[string]string{"accelerator": "a100"}
	gpus.Taints = []api.Taint{{Key: "gpu", Effect: api.NoSchedule}}
	gpus.Capacity.Extended, gpus.Used.Extended = []api.Quantity{{Name: "gpu", Value: 4}}, []api.Quantity{{Name: "gpu", Value: 1}}
	tolerant := []api.Toleration{{Key: "gpu", Operator: "Exists"}}
	oneGPU, large := api.Resources{Extended: []api.Quantity{{Name: "gpu", Value: 1}}}, api.Resources{MilliCPU: 8000}
	for name, c := range map[string]struct {
		needs api.Requirements
		fit   int
	}{
		"kept out by the taint": {api.Requirements{Request: oneGPU}, 0},
		"bound by free GPUs":    {api.Requirements{Request: oneGPU, Tolerations: tolerant}, 6},
		"any node":              {api.Requirements{Request: large, Tolerations: tolerant}, 5},
		"selector":              {api.Requirements{Request: large, Tolerations: tolerant, NodeSelector: gpus.Labels}, 2},
		"the kubelet's labels":  {api.Requirements{Request: large, NodeSelector: map[string]string{"kubernetes.io/os": "linux"}}, 3},
		"affinity": {api.Requirements{
			Request: large, Tolerations: tolerant, NodeAffinity: [][]api.Requirement{{{Key: "accelerator", Operator: "DoesNotExist"}}},
		}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			web := edited(deployment(10), func(s *api.Template) { s.Pod.Needs = c.needs })
			r := empty(t, newMember("m", standardPool(3), gpus), web)
			assert.EqualValues(t, c.fit, r.inside.Fit([]api.Component{{Replicas: 1, Requirements: &c.needs}}, nil))
			r.put(web)
			assert.Equal(t, c.fit, r.at(5).entry(recorder.Serving, web))
			assert.Equal(t, 10-c.fit, r.entry(recorder.Pending, web))
			assert.Equal(t, c.fit == 0, len(r.Recorder.Trace.Warnings) == 1, "a warning when no node could ever take them")
		})
	}
}

func TestSummaryGradesNodesAndKeepsItsPointer(t *testing.T) {
	web, grades := requesting(deployment(2), 1000, 2*gi), defaultGrades()
	r := running(t, newMember("m"), web)
	calls := 0
	r.inside.WatchCapacity(func(object.ID) { calls++ })
	summary := r.inside.Summary(grades)
	assert.Equal(t, &api.ResourceSummary{
		Allocatable: api.Resources{MilliCPU: 24000, Memory: 96 * gi, Pods: 330}, Allocated: api.Resources{MilliCPU: 2000, Memory: 4 * gi, Pods: 2},
		Modelings: []api.GradeCount{{Grade: 0}, {Grade: 1}, {Grade: 2, Count: 2}, {Grade: 3, Count: 1}, {Grade: 4}},
	}, summary)

	r.put(scaled(web, 3))
	r.at(1).put(web)
	assert.Same(t, summary, r.at(10).inside.Summary(grades))
	assert.Equal(t, 2, calls)
}
