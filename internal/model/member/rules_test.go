package member

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/model/trace"
)

// pod is one pod of the obvious model, which knows nothing of cohorts, groups, indexes or queues.
type pod struct {
	*api.PodTemplate
	phase phase
	node  node
	// pinned pods belong on their node.
	pinned bool
}

type node struct {
	pool   int
	number int32
}

// ruledStory is a random life of one member whose pods have rules and priorities.
type ruledStory struct {
	*rig
	random *rand.Rand
	seed   uint64
	specs  []*api.Template
}

var ruledApps = []string{"w0", "w1", "w2", "w3", "w4"}

func newRuledStory(t *testing.T, seed uint64) *ruledStory {
	s := &ruledStory{random: rand.New(rand.NewPCG(seed, 2)), seed: seed}
	var pools []api.NodePool
	for i, zone := range []string{"x", "y", "x", ""} {
		pool := standardPool(s.random.IntN(4))
		pool.Name, pool.Capacity.MilliCPU = fmt.Sprint(i), 4000
		if zone != "" {
			pool.Labels = map[string]string{"zone": zone}
		}
		if s.random.IntN(6) == 0 {
			pool.MaxCount, pool.NodeStartup = 5, 20*time.Second
		}
		pools = append(pools, pool)
	}
	m := newMember("m", pools...)
	if seed%2 == 0 {
		m.Timing = api.MeasuredMemberTiming()
		m.Timing.PodShutdown = api.Distribution{Max: 9 * time.Second}
	}
	for i, class := range []api.Class{api.Deployment, api.Deployment, api.Deployment, api.StatefulSet, api.DaemonSet} {
		spec := workloadOf(class, ruledApps[i], 1)
		spec.Rollout.Parallel = true
		s.specs = append(s.specs, s.revised(spec))
	}
	s.rig = running(t, m, s.specs...)
	return s
}

func (s *ruledStory) term() api.PodAffinityTerm {
	selector := &api.LabelSelector{MatchLabels: map[string]string{"app": ruledApps[s.random.IntN(len(ruledApps))]}}
	if s.random.IntN(3) == 0 {
		operator := []string{"In", "NotIn"}[s.random.IntN(2)]
		selector = &api.LabelSelector{MatchExpressions: []api.Requirement{{Key: "app", Operator: operator, Values: ruledApps[1:3]}}}
	}
	return api.PodAffinityTerm{
		PodSelector: api.PodSelector{Labels: selector, Namespaces: []string{""}},
		TopologyKey: []string{api.Hostname, api.Hostname, "zone"}[s.random.IntN(3)],
	}
}

func (s *ruledStory) revised(spec *api.Template) *api.Template {
	return edited(released(spec), func(spec *api.Template) {
		spec.Replicas = s.random.Int32N(9)
		p, rules := spec.Pod, &api.PodRules{}
		p.Labels, p.Rules = map[string]string{"app": spec.Name}, nil
		p.Needs.Request.MilliCPU, p.Priority = 500*s.random.Int64N(5), 10*s.random.Int32N(3)
		for range s.random.IntN(3) {
			switch p.Rules = rules; s.random.IntN(5) {
			case 0:
				rules.Affinity = append(rules.Affinity, s.term())
			case 1:
				rules.HostPorts = []api.HostPort{{Port: 80}}
			case 2:
				constraint := api.TopologySpreadConstraint{PodAffinityTerm: s.term(), MaxSkew: 1 + s.random.Int32N(2), MinDomains: 1 + s.random.Int32N(3)}
				if s.random.IntN(3) > 0 {
					constraint.Labels = &api.LabelSelector{MatchLabels: p.Labels}
				}
				rules.Spread = append(rules.Spread, constraint)
			default:
				rules.AntiAffinity = append(rules.AntiAffinity, s.term())
			}
		}
	})
}

func (s *ruledStory) step() {
	i := s.random.IntN(len(s.specs))
	switch choice := s.random.IntN(10); {
	case choice == 0:
		s.inside.Resize(fmt.Sprint(s.random.IntN(4)), s.random.IntN(5))
	case choice == 1 && s.Copies.Get(s.id(s.specs[i])) != nil:
		s.delete(s.specs[i])
	case choice < 5:
		s.specs[i] = s.revised(s.specs[i])
		s.put(s.specs[i])
	default:
		s.specs[i] = scaled(s.specs[i], s.random.Int32N(9))
		s.put(s.specs[i])
	}
}

func (s *ruledStory) pods() (placed, waiting []pod) {
	for _, spec := range s.specs {
		for _, c := range s.inside.open(s.id(spec)).pods {
			for i := range c.Count {
				one := pod{c.template, c.phase, node{int(c.pool), c.First + i%max(c.Width, 1)}, c.Width > 0}
				if c.phase == pending {
					waiting = append(waiting, one)
				} else {
					placed = append(placed, one)
				}
			}
		}
	}
	return placed, waiting
}

func (s *ruledStory) nodes() (all []node) {
	for pool := range s.inside.nodes.Pools() {
		for number := range s.inside.nodes.Size(pool) {
			all = append(all, node{pool, number})
		}
	}
	return all
}

// domain is empty for a node without the label.
func (s *ruledStory) domain(n node, key string) string {
	if key == api.Hostname {
		return fmt.Sprint(n)
	}
	return s.inside.member.Pools[n.pool].Labels[key]
}

func (s *ruledStory) together(a, b node, key string) bool {
	return s.domain(a, key) != "" && s.domain(a, key) == s.domain(b, key)
}

func rulesOf(p pod) api.PodRules {
	if p.Rules == nil {
		return api.PodRules{}
	}
	return *p.Rules
}

func (s *ruledStory) repels(a, b pod) bool {
	return a.node == b.node && len(rulesOf(a).HostPorts) > 0 && len(rulesOf(b).HostPorts) > 0 ||
		slices.ContainsFunc(rulesOf(a).AntiAffinity, func(term api.PodAffinityTerm) bool {
			return term.Selects(b.PodTemplate, nil) && s.together(a.node, b.node, term.TopologyKey)
		})
}

// fits is the scheduler's filters, for a pod on its node among others.
func (s *ruledStory) fits(p pod, others []pod) bool {
	requested := p.Needs.Request.MilliCPU
	for _, other := range others {
		if s.repels(p, other) || s.repels(other, p) {
			return false
		}
		if other.node == p.node {
			requested += other.Needs.Request.MilliCPU
		}
	}
	return (requested <= 4000 || p.Needs.Request.MilliCPU == 0) && s.hasCompany(p, others) && s.isSpread(p, others)
}

func (s *ruledStory) hasCompany(p pod, others []pod) bool {
	terms := rulesOf(p).Affinity
	matchesAll := func(other pod) bool {
		return !slices.ContainsFunc(terms, func(term api.PodAffinityTerm) bool { return !term.Selects(other.PodTemplate, nil) })
	}
	met, first := true, matchesAll(p)
	for _, term := range terms {
		if s.domain(p.node, term.TopologyKey) == "" {
			return false
		}
		met = met && slices.ContainsFunc(others, func(o pod) bool { return matchesAll(o) && s.together(p.node, o.node, term.TopologyKey) })
		first = first && !slices.ContainsFunc(others, func(o pod) bool { return matchesAll(o) && s.domain(o.node, term.TopologyKey) != "" })
	}
	return met || first
}

func (s *ruledStory) isSpread(p pod, others []pod) bool {
	constraints := rulesOf(p).Spread
	unlabelled := func(n node) bool {
		return slices.ContainsFunc(constraints, func(c api.TopologySpreadConstraint) bool { return s.domain(n, c.TopologyKey) == "" })
	}
	for _, c := range constraints {
		counts := map[string]int32{}
		for _, n := range slices.DeleteFunc(s.nodes(), unlabelled) {
			counts[s.domain(n, c.TopologyKey)] = 0
		}
		for _, other := range others {
			if other.phase != terminating && !unlabelled(other.node) && c.Selects(other.PodTemplate, nil) {
				counts[s.domain(other.node, c.TopologyKey)]++
			}
		}
		least, here := int32(math.MaxInt32), counts[s.domain(p.node, c.TopologyKey)]
		for _, count := range counts {
			least = min(least, count)
		}
		if len(counts) < int(c.MinDomains) {
			least = 0
		}
		if c.Selects(p.PodTemplate, nil) {
			here++
		}
		if unlabelled(p.node) || here-least > c.MaxSkew {
			return false
		}
	}
	return true
}

// checkApart holds at every moment, as a pod that waits for its victims is not yet on its node.
func (s *ruledStory) checkApart() {
	placed, _ := s.pods()
	for i, a := range placed {
		for k, b := range placed {
			if i != k && a.phase != nominated && b.phase != nominated && a.phase != terminating && b.phase != terminating && s.repels(a, b) {
				s.t.Fatalf("seed %d: %v and %v are together", s.seed, a.Labels, b.Labels)
			}
		}
	}
}

// checkNothingMissed holds at rest: no Pending pod has a node that would take it, even without the pods that it may preempt there.
func (s *ruledStory) checkNothingMissed() (waitingPods int) {
	placed, waiting := s.pods()
	for _, p := range waiting {
		for _, n := range s.nodes() {
			if p.pinned && p.node != n {
				continue
			}
			p := pod{PodTemplate: p.PodTemplate, node: n}
			spared := slices.DeleteFunc(slices.Clone(placed), func(other pod) bool { return other.node == n && other.Priority < p.Priority })
			if s.fits(p, placed) || s.fits(p, spared) {
				s.t.Fatalf("seed %d: %v waits, and could have the node %v", s.seed, p.Labels, n)
			}
		}
	}
	return len(waiting)
}

// checkOneMore adds a pod that cannot preempt, which must get a node just if one fits.
func (s *ruledStory) checkOneMore() {
	i := s.random.IntN(3)
	v := s.inside.open(s.id(s.specs[i]))
	if v.copy == nil {
		return
	}
	before, _ := s.pods()
	added := cohort{template: v.podTemplate()}
	added.Count = 1
	v.create(added)
	if last := v.pods[len(v.pods)-1]; last.phase != pending {
		p := pod{PodTemplate: last.template, node: node{int(last.pool), last.First}}
		require.True(s.t, s.fits(p, before), "seed %d: %v breaks a rule on the node %v", s.seed, p.Labels, p.node)
	}
	v.close()
}

func TestPodsGoWhereAnObviousSchedulerLetsThem(t *testing.T) {
	waited, seen := 0, map[trace.Reason]int{}
	for seed := range uint64(200) {
		s := newRuledStory(t, seed)
		for range 6 {
			for range 4 {
				s.step()
				s.RunUntil(s.Now() + time.Duration(s.random.ExpFloat64()*float64(2*time.Second)))
				s.checkApart()
			}
			s.settle()
			waited += s.checkNothingMissed()
			s.checkOneMore()
		}
		for _, event := range s.Events {
			seen[event.Reason]++
		}
	}
	require.Greater(t, min(waited, seen[trace.PodsPreempted], seen[trace.NodesAdded]), 100, "the stories are too tame")
}
