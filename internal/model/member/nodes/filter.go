package nodes

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// Filter holds nodes against one pod's rules about other pods. It is filled for one attempt and then reused,
// so it costs as much as the pods that the rules count, however many nodes there are.
//
// Upstream: kubernetes/kubernetes pkg/scheduler/framework/plugins/{interpodaffinity,podtopologyspread}/filtering.go
// Upstream: kubernetes/kubernetes pkg/scheduler/framework/plugins/{podtopologyspread/common,nodeports/node_ports}.go
type Filter struct {
	cluster *Cluster
	// offsets numbers the nodes across pools.
	offsets []int32
	rules   []rule
	// oneByOne says that a pod on one node can close another node to the next pod.
	oneByOne bool
}

// Demand is what a rule asks of the number of pods in a node's domain.
type Demand uint8

// The demands.
const (
	// None is that of anti-affinity, and of a host port.
	None Demand = iota
	// Some is that of affinity.
	Some
	// Few is that of topology spread.
	Few
)

// noDomain is that of nodes without the topology's label, and of those that a spread leaves out.
const noDomain = -1

type rule struct {
	demand Demand
	// own says that the pod itself is one of those that are counted.
	own bool
	// perNode makes each node a domain. Otherwise the nodes of a pool share the one in domains.
	perNode bool
	domains []int32
	tally
	maxSkew, minDomains int32
}

// Reset empties the filter, for a pod in this cluster. The nodes must not change in number while it is in use.
func (f *Filter) Reset(c *Cluster) {
	f.cluster, f.oneByOne = c, false
	f.rules, f.offsets = f.rules[:0], f.offsets[:0]
	var nodes int32
	for i := range c.pools {
		f.offsets = append(f.offsets, nodes)
		nodes += c.pools[i].size
	}
}

// Add makes a rule. Rules are numbered from 0.
func (f *Filter) Add(demand Demand, topologyKey string, own bool) {
	f.rules = slices.Grow(f.rules, 1)[:len(f.rules)+1]
	r := &f.rules[len(f.rules)-1]
	r.demand, r.own = demand, own
	r.perNode = topologyKey == api.Hostname
	r.domains = append(r.domains[:0], f.cluster.domainsOf(topologyKey)...)
	r.clear()
	f.oneByOne = f.oneByOne || own && (!r.perNode || demand == Some)
}

// AddSpread makes the rule for one of a pod's constraints. A node is counted only if it has the labels of all of them.
// Upstream: calPreFilterState, matchNodeInclusionPolicies
func (f *Filter) AddSpread(pod *api.PodTemplate, constraint *api.TopologySpreadConstraint, own bool) {
	f.Add(Few, constraint.TopologyKey, own)
	c, r := f.cluster, &f.rules[len(f.rules)-1]
	r.maxSkew, r.minDomains = constraint.MaxSkew, constraint.MinDomains
	for i := range c.pools {
		p := &c.pools[i]
		lacksLabel := func(s api.TopologySpreadConstraint) bool {
			return c.KnowsTopology(s.TopologyKey) && c.domainsOf(s.TopologyKey)[i] == noDomain
		}
		switch {
		case p.size == 0, slices.ContainsFunc(pod.Rules.Spread, lacksLabel),
			constraint.HonorsNodeAffinity && !c.selects(i, &pod.Needs),
			constraint.HonorsTaints && !p.toleratedBy(&pod.Needs):
			r.domains[i] = noDomain
		case r.perNode:
			r.size += p.size
		case !slices.Contains(r.domains[:i], r.domains[i]):
			r.size++
		}
	}
}

// KnowsTopology is false where the nodes have labels that nobody has told us.
func (c *Cluster) KnowsTopology(key string) bool { return !c.LabelsUnknown || key == api.Hostname }

// HasTopology reports whether any pool has the label.
func (c *Cluster) HasTopology(key string) bool {
	return slices.ContainsFunc(c.domainsOf(key), func(domain int32) bool { return domain != noDomain })
}

// domainsOf gives each pool the index of the first pool that has the same value of a label.
func (c *Cluster) domainsOf(key string) []int32 {
	if known, ok := c.domains[key]; ok {
		return known
	}
	domains, firstWith := make([]int32, len(c.pools)), map[string]int32{}
	for i := range c.pools {
		value, labelled := c.pools[i].label(key)
		if !labelled && key != api.Hostname {
			domains[i] = noDomain
			continue
		}
		if _, seen := firstWith[value]; !seen {
			firstWith[value] = int32(i)
		}
		domains[i] = firstWith[value]
	}
	if c.domains == nil {
		c.domains = map[string][]int32{}
	}
	c.domains[key] = domains
	return domains
}

// Count enters pods under a rule or, with the sign -1, takes them out.
func (f *Filter) Count(rule, pool int, pods Span, sign int32) {
	switch r := &f.rules[rule]; {
	case r.domains[pool] == noDomain:
	case r.perNode:
		for node := pods.First; node < pods.End(); node++ {
			r.add(f.offsets[pool]+node, sign*pods.On(node))
		}
	default:
		r.add(r.domains[pool], sign*pods.Count)
	}
}

// Allows reports whether every rule lets the pod onto the node.
func (f *Filter) Allows(pool int, node int32) bool { return f.objection(pool, node) < 0 }

// objection returns the first rule that keeps the pod off the node, or -1.
func (f *Filter) objection(pool int, node int32) int {
	for i := range f.rules {
		if !f.meets(&f.rules[i], pool, node) {
			return i
		}
	}
	return -1
}

// Upstream: satisfyPodAffinity, satisfyPodAntiAffinity, satisfyExistingPodsAntiAffinity, minMatchNum
func (f *Filter) meets(r *rule, pool int, node int32) bool {
	domain := r.domains[pool]
	if domain == noDomain {
		return r.demand == None
	}
	if r.perNode {
		domain = f.offsets[pool] + node
	}
	pods := r.in(domain)
	switch r.demand {
	case None:
		return pods == 0
	case Some:
		// The first of some pods that want each other's company may go anywhere.
		return pods > 0 || r.own && !f.hasCompany()
	default:
		if r.own {
			pods++
		}
		if r.size >= r.minDomains {
			pods -= r.least()
		}
		return pods <= r.maxSkew
	}
}

func (f *Filter) hasCompany() bool {
	for i := range f.rules {
		if r := &f.rules[i]; r.demand == Some && r.occupied > 0 {
			return true
		}
	}
	return false
}

// allowsPool asks the rules that have one answer for all the nodes of a pool.
func (f *Filter) allowsPool(pool int) bool {
	for i := range f.rules {
		if r := &f.rules[i]; (!r.perNode || r.domains[pool] == noDomain) && !f.meets(r, pool, 0) {
			return false
		}
	}
	return true
}

// choose is that of a pool, among the groups that have a node which the rules allow.
func (f *Filter) choose(pool int, request *api.Resources) *rank {
	if !f.allowsPool(pool) {
		return nil
	}
	return f.cluster.pools[pool].search(0, nil, request, func(g *group) bool { return f.firstAllowed(pool, g) >= 0 })
}

// firstAllowed returns a node of the group, or -1.
func (f *Filter) firstAllowed(pool int, g *group) int32 {
	for node := g.first; node < g.first+g.size; node++ {
		if f.Allows(pool, node) {
			return node
		}
	}
	return -1
}

// take counts a pod on the first node of a row, which must be allowed, and on as many of the next as can have one at the same time.
func (f *Filter) take(pool int, row Span) Span {
	count := int32(1)
	for !f.oneByOne && count < row.Count && f.Allows(pool, row.First+count) {
		count++
	}
	taken := Row(row.First, count)
	f.CountOwn(pool, taken)
	return taken
}

// CountOwn enters pods like the one that the filter is for.
func (f *Filter) CountOwn(pool int, pods Span) {
	for i := range f.rules {
		if f.rules[i].own {
			f.Count(i, pool, pods, 1)
		}
	}
}

// Survey is what the rules make of some nodes.
type Survey struct {
	// Objections lists the rules that are the first to keep the pod off a node with room.
	Objections []int
	// SomeAllowed says that a node passes all rules, with room or without, and SomeFull that one has no room.
	SomeAllowed, SomeFull bool
}

// Survey adds a row of nodes to a survey.
func (f *Filter) Survey(s *Survey, pool int, row Span, request *api.Resources) {
	for row.Count > 0 {
		alike, fits := f.cluster.Probe(pool, row, request, nil)
		s.SomeFull = s.SomeFull || !fits
		for node := alike.First; node < alike.End() && (fits || !s.SomeAllowed); node++ {
			switch rule := f.objection(pool, node); {
			case rule < 0:
				s.SomeAllowed = true
			case fits && !slices.Contains(s.Objections, rule):
				s.Objections = append(s.Objections, rule)
			}
		}
		row = Row(alike.End(), row.Count-alike.Count)
	}
}
