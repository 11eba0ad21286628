// Package nodes keeps the nodes of one member and what is requested of them.
//
// A pod goes to the fitting node with the least CPU requested, then the fewest pods, then the
// lowest number. Neighbours with equal loads are kept as one group, so that the cost follows
// the variety of loads and not the number of nodes.
//
// Simplified in nodes: every node is Ready, and linux/amd64 unless labelled otherwise. A pool that has grown never shrinks by
// itself, and gets no node for a pod that has gone meanwhile.
//
// Simplified in a member's scheduler: it has no scoring, and so no preferences, and no back-off. All pods of one template have
// the same labels, and Flink's and Spark's pods have no rules. A pod that preempts never loses its node to its victims'
// replacements.
//
// Upstream: pkg/estimator/{scheduling_simulator_components,server/framework/plugins/noderesource/noderesource}.go
// Upstream: pkg/{controllers/status/cluster_status_controller,modeling/modeling}.go
package nodes

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// Cluster is the nodes of one member. Pools are referred to by their index.
type Cluster struct {
	// LabelsUnknown lets every node meet every selector and affinity.
	LabelsUnknown bool

	pools []pool
	// domains has the answers of domainsOf.
	domains map[string][]int32
	// waiting is what the pods without a node ask for.
	waiting api.Resources

	models []api.Grade
	// summary is the last one given out; stale says that something has changed since.
	summary *api.ResourceSummary
	stale   bool
	export  *anchor
}

// New makes the nodes, with nothing on them but what the pools say is used.
func New(pools []api.NodePool) Cluster {
	c := Cluster{pools: make([]pool, len(pools)), stale: true}
	for i := range pools {
		const usualGroups = 4
		p := &c.pools[i]
		p.NodePool = &pools[i]
		p.groups, p.order = make([]group, 0, usualGroups), make([]rank, 0, usualGroups)
		p.census.extended = make([]int64, len(p.Capacity.Extended))
		p.resize(int32(max(p.Count, 0)))
	}
	return c
}

// Pools returns the number of pools.
func (c *Cluster) Pools() int { return len(c.pools) }

// Find returns the pool of that name; without a name, the first.
func (c *Cluster) Find(name string) (int, bool) {
	for i := range c.pools {
		if name == "" || c.pools[i].Name == name {
			return i, true
		}
	}
	return 0, false
}

// Size returns the number of nodes in a pool.
func (c *Cluster) Size(pool int) int32 { return c.pools[pool].size }

// Resize adds nodes, or removes the highest-numbered ones. Pods on those need no Release.
func (c *Cluster) Resize(pool int, size int32) {
	c.pools[pool].resize(size)
	c.stale = true
}

// Place gives a node each to as many of count pods as go to one row. The row is empty if none fits.
// The filter may be nil. Otherwise the pods have to pass it, and it counts them.
func (c *Cluster) Place(needs *api.Requirements, count int32, filter *Filter) (pool int, row Span) {
	var best *rank
	for i := range c.pools {
		if !c.Suits(i, needs) {
			continue
		}
		first := c.pools[i].choose(&needs.Request)
		if first != nil && filter != nil {
			first = filter.choose(i, &needs.Request)
		}
		if first != nil && (best == nil || first.lighter(best)) {
			pool, best = i, first
		}
	}
	if best == nil {
		return 0, Span{}
	}
	g := &c.pools[pool].groups[best.group]
	row = Row(g.first, min(count, g.size))
	if filter != nil {
		first := filter.firstAllowed(pool, g)
		row = filter.take(pool, Row(first, min(count, g.first+g.size-first)))
	}
	c.Occupy(pool, row, &needs.Request)
	return pool, row
}

// HasRoom reports whether Place would find a node, given no filter.
func (c *Cluster) HasRoom(needs *api.Requirements) bool {
	for i := range c.pools {
		if c.Suits(i, needs) && c.pools[i].choose(&needs.Request) != nil {
			return true
		}
	}
	return false
}

// Probe returns the first nodes of a row that are alike, and whether each takes one more such pod.
// The filter may be nil. Otherwise the pods have to pass it, and it counts those that do.
func (c *Cluster) Probe(pool int, row Span, request *api.Resources, filter *Filter) (alike Span, fits bool) {
	p := &c.pools[pool]
	id := p.groupOf(row.First)
	end := min(row.End(), p.groups[id].first+p.groups[id].size)
	alike, fits = Row(row.First, end-row.First), p.fits(id, request)
	switch {
	case !fits || filter == nil:
		return alike, fits
	case !filter.Allows(pool, row.First):
		return Row(row.First, 1), false
	}
	return filter.take(pool, alike), true
}

// Occupy puts pods on their nodes, whether they fit or not.
func (c *Cluster) Occupy(pool int, pods Span, request *api.Resources) { c.deal(pool, pods, request, 1) }

// Release takes pods off their nodes.
func (c *Cluster) Release(pool int, pods Span, request *api.Resources) {
	c.deal(pool, pods, request, -1)
	c.pools[pool].refused = nil
}

func (c *Cluster) deal(pool int, pods Span, request *api.Resources, sign int32) {
	if pods.Count == 0 {
		return
	}
	rounds, fuller := pods.Count/pods.Width, pods.First+pods.Count%pods.Width
	c.pools[pool].add(pods.First, fuller, request, int64(sign*(rounds+1)), sign*(rounds+1))
	c.pools[pool].add(fuller, pods.End(), request, int64(sign*rounds), sign*rounds)
	c.stale = true
}

// Wait counts pods that have no node or, with a negative count, takes them off the count.
func (c *Cluster) Wait(request *api.Resources, count int32) {
	accumulate(&c.waiting, request, int64(count))
	c.waiting.Pods += int64(count)
	c.stale = true
}

// CanEverHold reports whether an empty node of some pool would take the pod.
func (c *Cluster) CanEverHold(needs *api.Requirements) bool {
	for i := range c.pools {
		if capacity := &c.pools[i].Capacity; c.Suits(i, needs) && capacity.Pods > 0 && covers(capacity, &needs.Request) {
			return true
		}
	}
	return false
}

// Suits reports whether the pod's selector, affinity and tolerations allow the nodes of a pool.
func (c *Cluster) Suits(pool int, needs *api.Requirements) bool {
	return c.pools[pool].toleratedBy(needs) && c.selects(pool, needs)
}

// SuitsNone reports whether there are nodes, and the pod suits none of them.
func (c *Cluster) SuitsNone(needs *api.Requirements) (none bool) {
	for i := range c.pools {
		if c.pools[i].size > 0 {
			if none = !c.Suits(i, needs); !none {
				break
			}
		}
	}
	return none
}

func (c *Cluster) selects(pool int, needs *api.Requirements) bool {
	return len(needs.NodeSelector)+len(needs.NodeAffinity) == 0 || c.LabelsUnknown || c.pools[pool].selectedBy(needs)
}

func (p *pool) toleratedBy(needs *api.Requirements) bool {
	return api.FirstUntolerated(needs.Tolerations, p.Taints) == nil
}

// AssumesLabels reports whether the pod suits the nodes only because their labels are unknown.
func (c *Cluster) AssumesLabels(needs *api.Requirements) bool {
	return c.LabelsUnknown && len(c.pools) > 0 && !c.pools[0].selectedBy(needs)
}

func (p *pool) selectedBy(needs *api.Requirements) bool {
	for key, want := range needs.NodeSelector {
		if have, ok := p.label(key); !ok || have != want {
			return false
		}
	}
	return len(needs.NodeAffinity) == 0 || slices.ContainsFunc(needs.NodeAffinity, p.meets)
}

func (p *pool) meets(term []api.Requirement) bool {
	for i := range term {
		if !term[i].Matches(p.label(term[i].Key)) {
			return false
		}
	}
	return len(term) > 0
}

// label supplies the two labels that every kubelet sets and many charts select on.
func (p *pool) label(key string) (string, bool) {
	value, ok := p.Labels[key]
	switch {
	case !ok && key == "kubernetes.io/os":
		return "linux", true
	case !ok && key == "kubernetes.io/arch":
		return "amd64", true
	}
	return value, ok
}
