package member

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter/native"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

const gi = 1 << 30

// rig is one member with nothing around it. Its own controllers are instant unless a test says otherwise.
type rig struct {
	machinery.Driver
	*object.Directory
	Recorder *recorder.Recorder
	Copies   *machinery.Store[*object.Copy]
	t        testing.TB
	inside   *Cluster
}

func standardPool(count int) api.NodePool {
	return api.NodePool{Count: count, Capacity: api.Resources{MilliCPU: 8000, Memory: 32 * gi, Pods: 110}}
}

func newMember(name string, pools ...api.NodePool) api.Member {
	if len(pools) == 0 {
		pools = []api.NodePool{standardPool(3)}
	}
	return api.Member{
		Cluster: &api.Cluster{Meta: api.Meta{Ref: api.ClusterRef(name)}}, Pools: pools,
		Timing: api.MemberTiming{PodStartup: api.Constant(5 * time.Second)},
	}
}

func defaultGrades() []api.Grade {
	var grades []api.Grade
	for i, floor := range [][2]int64{{0, 0}, {1, 4}, {2, 16}, {4, 32}, {8, 64}} {
		grades = append(grades, api.Grade{Grade: i, Min: []api.Quantity{{Name: "cpu", Value: floor[0] * 1000}, {Name: "memory", Value: floor[1] * gi}}})
	}
	return grades
}

// newRig stops short of time zero. The objects are only named; put creates their copies.
func newRig(t testing.TB, member api.Member, objects ...api.Object) *rig {
	r := newFleet(t, &api.World{Members: []api.Member{member}, Objects: objects})
	r.Tracing = true
	for _, o := range objects {
		if binding, ok := o.(*api.ResourceBinding); ok {
			for _, status := range binding.Status.Copies {
				r.inside.Expect(r.TemplateNames.ID(binding.Spec.Resource), status.Replicas, status.ReadyReplicas)
			}
		}
	}
	return r
}

func newFleet(t testing.TB, world *api.World) *rig {
	r := &rig{Driver: machinery.Driver{Env: &machinery.Env{Seed: sim.Seed(1)}}, Directory: object.NewDirectory(), t: t}
	r.Settle()
	r.Recorder = recorder.New(r.Env, &r.CopyNames, &trace.Trace{Workloads: make([]trace.Workload, len(world.Objects))})
	for _, o := range world.Objects {
		r.TemplateNames.ID(o.Metadata().Ref)
	}
	for _, member := range world.Members {
		r.ClusterNames.ID(member.Cluster.Ref)
	}
	r.Copies = machinery.NewStore[*object.Copy](r.Env, "copies", &r.CopyNames)
	r.Copies.Assign = func(to, from *object.Copy) { *to = *from }
	fleet := Start(r.Env, &r.CopyNames, r.Copies, r.Recorder, world.Members)
	fleet.Watched = func(object.ID) bool { return false }
	r.inside = fleet.Of(0)
	return r
}

// running returns a rig at time zero, with the workloads settled in it.
func running(t testing.TB, member api.Member, specs ...*api.Template) *rig {
	objects := make([]api.Object, len(specs))
	for i, spec := range specs {
		objects[i] = spec
	}
	r := newRig(t, member, objects...)
	for _, spec := range specs {
		r.put(spec)
	}
	r.begin()
	return r
}

// empty returns a rig at time zero that has no copy of the workload yet.
func empty(t testing.TB, member api.Member, spec *api.Template) *rig {
	r := newRig(t, member, spec)
	r.begin()
	return r
}

func (r *rig) begin() {
	r.settle()
	r.Recorder.Begin()
	r.Begin()
}

func (r *rig) settle() {
	for steps := 0; r.Step(never); steps++ {
		require.Less(r.t, steps, 100_000, "the member never comes to rest")
	}
}

// at runs the clock to so many seconds after time zero.
func (r *rig) at(seconds float64) *rig {
	r.RunUntil(r.Origin + time.Duration(seconds*float64(time.Second)))
	return r
}

func (r *rig) id(spec *api.Template) object.ID {
	return r.CopyNames.ID(r.TemplateNames.ID(spec.Ref), 0)
}

func (r *rig) put(spec *api.Template) {
	manifest := object.Manifest{Spec: spec, Replicas: spec.Replicas, Completions: spec.Job.Completions}
	if live := r.Copies.Get(r.id(spec)); live != nil {
		revised := machinery.Revise(live)
		revised.Manifest = manifest
		require.NoError(r.t, r.Copies.Update(revised, r.CopyNames.Event(trace.CopyUpdated, live.ID, "")))
		return
	}
	created := &object.Copy{Header: machinery.Header{ID: r.id(spec)}, Manifest: manifest}
	require.NoError(r.t, r.Copies.Create(created, r.CopyNames.Event(trace.CopyCreated, created.ID, "")))
}

func (r *rig) delete(spec *api.Template) {
	require.NoError(r.t, r.Copies.Delete(r.id(spec), r.CopyNames.Event(trace.CopyDeleted, r.id(spec), "")))
}

func (r *rig) crash(spec *api.Template, crashed bool) {
	r.inside.SetCrashed(r.TemplateNames.ID(spec.Ref), crashed)
}

func (r *rig) status(spec *api.Template) object.CopyStatus { return r.Copies.Get(r.id(spec)).Status }

func (r *rig) health(spec *api.Template) object.Health {
	return native.Health(r.Copies.Get(r.id(spec)))
}

func (r *rig) entry(series recorder.Series, spec *api.Template) int {
	return int(max(r.Recorder.Count(series, r.id(spec)), 0))
}

// revisions counts the pods that are not terminating, by revision.
func (r *rig) revisions(spec *api.Template) map[uint64]int {
	counts := map[uint64]int{}
	for _, pods := range r.inside.Pods(r.id(spec)) {
		if !pods.Terminating {
			counts[pods.Template.Revision] += int(pods.Count)
		}
	}
	return counts
}

// serving runs to the end and returns the series as "seconds:pods", with only the last value of each moment.
func (r *rig) serving(spec *api.Template) string {
	r.settle()
	var points []string
	changes, last := r.Recorder.Trace.Workloads[r.TemplateNames.ID(spec.Ref)].Serving, int32(-2)
	for i, change := range changes {
		if (i+1 == len(changes) || changes[i+1].At != change.At) && change.Count != last {
			points = append(points, fmt.Sprintf("%g:%d", change.At.Seconds(), max(change.Count, 0)))
			last = change.Count
		}
	}
	return strings.Join(points, " ")
}

func (r *rig) events(reason trace.Reason) (events []trace.Event) {
	for _, event := range r.Events {
		if event.Reason == reason {
			events = append(events, event)
		}
	}
	return events
}

func workloadOf(class api.Class, name string, replicas int32) *api.Template {
	spec := &api.Template{
		Meta: api.Meta{Ref: api.Ref{Kind: "Workload", Name: name}}, Class: class, Health: api.HealthyWhenRolledOut, Replicas: replicas,
		Pod:     &api.PodTemplate{Revision: 1, Needs: api.Requirements{Request: api.Resources{MilliCPU: 100}}},
		Rollout: api.Rollout{Strategy: "RollingUpdate", MaxUnavailable: api.Portion{Value: 1}},
		Job:     api.JobSpec{BackoffLimit: 6},
	}
	if class == api.Deployment {
		spec.Rollout.MaxSurge, spec.Rollout.MaxUnavailable = api.Portion{Value: 25, Percent: true}, api.Portion{Value: 25, Percent: true}
	}
	return spec
}

func deployment(replicas int32) *api.Template { return workloadOf(api.Deployment, "web", replicas) }

// edited returns a changed clone of a workload and of its pod template.
func edited(spec *api.Template, edit func(*api.Template)) *api.Template {
	clone, pod := *spec, *spec.Pod
	clone.Pod = &pod
	edit(&clone)
	return &clone
}

func scaled(spec *api.Template, replicas int32) *api.Template {
	return edited(spec, func(s *api.Template) { s.Replicas = replicas })
}

func released(spec *api.Template) *api.Template {
	return edited(spec, func(s *api.Template) { s.Pod.Revision++ })
}

func broken(spec *api.Template) *api.Template {
	return edited(released(spec), func(s *api.Template) { s.Pod.NeverReady = true })
}

func requesting(spec *api.Template, milliCPU, memory int64) *api.Template {
	return edited(spec, func(s *api.Template) { s.Pod.Needs.Request = api.Resources{MilliCPU: milliCPU, Memory: memory} })
}

// apart allows a workload one pod in each domain.
func apart(spec *api.Template, topologyKey string) *api.Template {
	return edited(spec, func(s *api.Template) {
		s.Pod.Labels = map[string]string{"app": s.Name}
		s.Pod.Rules = &api.PodRules{AntiAffinity: []api.PodAffinityTerm{termFor(s.Name, topologyKey)}}
	})
}

func termFor(app, topologyKey string) api.PodAffinityTerm {
	labels := &api.LabelSelector{MatchLabels: map[string]string{"app": app}}
	return api.PodAffinityTerm{PodSelector: api.PodSelector{Labels: labels, Namespaces: []string{""}}, TopologyKey: topologyKey}
}
