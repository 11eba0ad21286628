package member

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
)

// story is a random life of one member.
type story struct {
	*rig
	random *rand.Rand
	seed   uint64
	specs  []*api.Template
}

func newStory(t *testing.T, seed uint64) *story {
	s := &story{random: rand.New(rand.NewPCG(seed, 1)), seed: seed}
	m := newMember("m", standardPool(1+s.random.IntN(4)), standardPool(s.random.IntN(3)))
	m.Pools[1].Name, m.Pools[1].Capacity.Pods = "small", 8
	if seed%2 == 0 {
		m.Timing = api.MeasuredMemberTiming()
	}
	if seed%3 == 0 {
		m.Timing.PodStartup = api.Distribution{Min: time.Second, Max: 9 * time.Second}
		m.Timing.PodShutdown = api.Distribution{Max: 9 * time.Second}
	}
	for _, class := range []api.Class{api.Deployment, api.Deployment, api.StatefulSet, api.DaemonSet, api.Job, api.ReplicaSet, api.Operated, api.Pod} {
		spec := workloadOf(class, fmt.Sprint("w", len(s.specs)), 1)
		spec.Rollout.Parallel, spec.Rollout.MinReady = s.random.IntN(2) == 0, time.Duration(s.random.IntN(2))*3*time.Second
		switch class {
		case api.Job, api.Pod:
			spec.Health, spec.Rollout.MinReady, spec.Pod.RunTime, spec.Job.Completions = api.NoHealthRule, 0, 20*time.Second, s.random.Int32N(30)
		case api.ReplicaSet:
			spec.Health = api.HealthyWhenAvailable
		default:
		}
		s.specs = append(s.specs, s.varied(spec))
	}
	s.rig = running(t, m, s.specs...)
	return s
}

func (s *story) varied(spec *api.Template) *api.Template {
	return edited(spec, func(spec *api.Template) {
		if spec.Class != api.Pod && s.random.IntN(2) == 0 {
			spec.Replicas = s.random.Int32N(8) * s.random.Int32N(8)
		}
		if s.random.IntN(2) == 0 {
			revision := s.random.Int64N(4)
			spec.Pod.Revision, spec.Pod.Needs.Request = uint64(10+revision), api.Resources{MilliCPU: 300 * revision, Memory: gi * (revision % 3)}
			spec.Rollout.MaxSurge.Value, spec.Rollout.Strategy = s.random.Int32N(2)*25, "RollingUpdate"
			if spec.Class == api.Deployment && s.random.IntN(4) == 0 {
				spec.Rollout.Strategy = recreate
			}
		}
		if spec.Class == api.Operated {
			spec.Components = []api.Component{{Replicas: 1, Pod: spec.Pod}, {Replicas: spec.Replicas, Pod: spec.Pod}}
		}
	})
}

func (s *story) step() {
	i := s.random.IntN(len(s.specs))
	switch choice := s.random.IntN(14); {
	case choice == 0:
		s.inside.SetDead(!s.inside.dead && s.random.IntN(2) == 0)
	case choice < 3:
		s.crash(s.specs[i], s.random.IntN(2) == 0)
	case choice < 5:
		s.inside.Resize([]string{"", "small"}[s.random.IntN(2)], s.random.IntN(6))
	case choice == 5 && s.Copies.Get(s.id(s.specs[i])) != nil:
		s.delete(s.specs[i])
	default:
		s.specs[i] = s.varied(s.specs[i])
		s.put(s.specs[i])
	}
}

// check adds the pods up one by one, and holds the nodes, the summary and the series against that.
func (s *story) check() {
	c := s.inside
	onNode := map[[2]int32]api.Resources{}
	var allocated, allocating api.Resources
	add := func(total api.Resources, pods *cohort) api.Resources {
		return api.Resources{MilliCPU: total.MilliCPU + pods.request().MilliCPU, Memory: total.Memory + pods.request().Memory, Pods: total.Pods + 1}
	}
	for _, spec := range s.specs {
		serving, waiting, ordinals := 0, 0, map[int32]bool{}
		for _, pods := range c.open(s.id(spec)).pods {
			s.holds(pods.Count > 0 && pods.Width <= pods.Count && pods.End() <= c.nodes.Size(int(pods.pool)), spec, "its cohorts have pods, on nodes that exist")
			for i := range pods.Count {
				s.holds(spec.Class != api.StatefulSet || !ordinals[pods.ordinal+i], spec, "its ordinals differ")
				ordinals[pods.ordinal+i] = true
				if pods.phase == pending {
					allocating, waiting = add(allocating, &pods), waiting+1
					continue
				}
				node := [2]int32{int32(pods.pool), pods.First + i%pods.Width}
				allocated, onNode[node] = add(allocated, &pods), add(onNode[node], &pods)
				used, capacity := onNode[node], c.member.Pools[pods.pool].Capacity
				s.holds(used.MilliCPU <= capacity.MilliCPU && used.Memory <= capacity.Memory && used.Pods <= capacity.Pods, spec, "its nodes have room")
				if pods.serving() {
					serving++
				}
			}
		}
		s.holds(serving == s.entry(recorder.Serving, spec) && waiting == s.entry(recorder.Pending, spec), spec, "its series count its pods")
		s.holds(serving == 0 || !s.inside.dead, spec, "nothing serves in a dead member")
	}
	summary := s.inside.Summary(nil)
	require.Equal(s.t, [2]api.Resources{allocated, allocating}, [2]api.Resources{summary.Allocated, summary.Allocating}, "seed %d", s.seed)
}

// holds is cheaper than an assertion of the library's, which matters when there is one for each pod.
func (s *story) holds(condition bool, spec *api.Template, claim string) {
	if !condition {
		s.t.Fatalf("seed %d, %s: it is not so that %s", s.seed, spec.Name, claim)
	}
}

func TestPodsAreConservedAndWorkloadsRecover(t *testing.T) {
	for seed := range uint64(120) {
		s := newStory(t, seed)
		for range 60 {
			s.step()
			s.RunUntil(s.Now() + time.Duration(s.random.ExpFloat64()*float64(2*time.Second)))
			s.check()
		}
		// With the faults healed and room for all, every workload must get what it asks for.
		s.inside.SetDead(false)
		s.inside.Resize("small", 0)
		for _, spec := range s.specs {
			s.crash(spec, false)
		}
		// A DaemonSet's pod would wait for ever on a node that is full.
		if seed%2 == 0 || s.inside.Summary(nil).Allocated.MilliCPU > 5000 {
			s.inside.Resize("", 0)
		}
		s.inside.Resize("", 100)
		s.settle()
		s.check()
		for _, spec := range s.specs {
			s.checkAtRest(spec)
		}
	}
}

func (s *story) checkAtRest(spec *api.Template) {
	if s.Copies.Get(s.id(spec)) == nil {
		require.Empty(s.t, s.inside.Pods(s.id(spec)), "seed %d: %s", s.seed, spec.Name)
		return
	}
	want := s.entry(recorder.Deployed, spec)
	if spec.Pod.RunTime > 0 {
		require.True(s.t, s.status(spec).Finished || want == 0, "seed %d: %s", s.seed, spec.Name)
		want = 0
	}
	require.Equal(s.t, want, s.entry(recorder.Serving, spec), "seed %d: %s", s.seed, spec.Name)
	require.EqualValues(s.t, want, s.status(spec).Replicas, "seed %d: %s", s.seed, spec.Name)
	require.Equal(s.t, object.Healthy, s.health(spec), "seed %d: %s", s.seed, spec.Name)
}
