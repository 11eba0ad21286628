package nodes

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// An export gives a cluster's totals but not what is on which node. So the nodes are filled in a
// way that agrees with it as far as possible, and an anchor makes up the difference in the summary.

// anchor is a summary that is known to be right, beside what the nodes gave at that moment.
type anchor struct {
	known, summed api.ResourceSummary
}

// Squeeze puts one pod on the least loaded node that it suits, though there is no room: it is
// known to run, so the real nodes are packed better. The row is empty if it suits none.
func (c *Cluster) Squeeze(needs *api.Requirements) (pool int, row Span) {
	var best *rank
	for i := range c.pools {
		if p := &c.pools[i]; p.size > 0 && c.Suits(i, needs) && (best == nil || p.order[0].lighter(best)) {
			pool, best = i, &p.order[0]
		}
	}
	if best != nil {
		row = Row(c.pools[pool].groups[best.group].first, 1)
		c.Occupy(pool, row, &needs.Request)
	}
	return pool, row
}

// Adopt adds other people's pods until the summary is the exported one, or more where the pods on the nodes alone are more.
// It leaves no room for the pods that are to stay Pending, and reports for each whether the export is full enough for that.
func (c *Cluster) Adopt(exported *api.ResourceSummary, models []api.Grade, pending []*api.Requirements) (shutOut []bool) {
	c.gradeBy(models)
	own := c.summarise()
	known := api.ResourceSummary{
		Allocatable: own.Allocatable,
		Allocated:   larger(exported.Allocated, &own.Allocated),
		Allocating:  larger(exported.Allocating, &own.Allocating),
	}
	if c.addsUpTo(&exported.Allocatable, &own.Allocatable) {
		known.Allocatable = exported.Allocatable
		if known.Allocated.Equal(&exported.Allocated) && len(exported.Modelings) == len(models) {
			known.Modelings = exported.Modelings
		}
	}
	for _, needs := range pending {
		shutOut = append(shutOut, c.shutOut(needs, &known))
	}
	// Nodes keep the room that their grades promise, unless the totals leave no choice.
	graded := c.strips(known.Modelings)
	for _, name := range namesIn(&known.Allocated) {
		c.fillUpTo(name, known.Allocated.Amount(name), graded)
	}
	for _, name := range namesIn(&known.Allocated) {
		c.fillUpTo(name, known.Allocated.Amount(name), c.strips(nil))
	}
	c.export = &anchor{known, c.summarise()}
	c.summary, c.stale = exported, true
	return shutOut
}

// addsUpTo allows for the rounding of a total that was divided among the nodes.
func (c *Cluster) addsUpTo(exported, total *api.Resources) bool {
	var nodes int64
	for i := range c.pools {
		nodes += int64(c.pools[i].size)
	}
	return !slices.ContainsFunc(namesIn(exported), func(name string) bool {
		lost := exported.Amount(name) - total.Amount(name)
		return lost < 0 || lost >= max(nodes, 1)
	})
}

// shutOut finds a resource of which the average node has too little for the pod, and makes that true of every node.
func (c *Cluster) shutOut(needs *api.Requirements, known *api.ResourceSummary) bool {
	var open []strip
	var nodes int64
	for _, s := range c.strips(nil) {
		nodes += int64(s.Count)
		if p := &c.pools[s.pool]; c.Suits(s.pool, needs) && p.fits(p.groupOf(s.First), &needs.Request) {
			open = append(open, s)
		}
	}
	request := needs.Request
	request.Pods = 1
	for _, name := range namesIn(&request) {
		asked := request.Amount(name)
		if asked > 0 && (known.Allocatable.Amount(name)-known.Allocated.Amount(name))/max(nodes, 1) < asked {
			for _, s := range open {
				c.take(s.pool, s.Span, name, c.freeIn(s, name)-asked+1)
			}
			return true
		}
	}
	return len(open) == 0
}

// strip is a row of nodes that had equal loads when it was listed, and the room that they should keep.
type strip struct {
	pool int
	Span
	floor *api.Resources
}

// strips lists the nodes, roomiest first, and hands the highest of the grades to the first.
func (c *Cluster) strips(grades []api.GradeCount) []strip {
	var all, graded []strip
	for i := range c.pools {
		for _, r := range c.pools[i].order {
			g := &c.pools[i].groups[r.group]
			all = append(all, strip{i, Row(g.first, g.size), &noNeeds.Request})
		}
	}
	slices.SortFunc(all, func(a, b strip) int {
		return cmp.Or(cmp.Compare(c.freeIn(b, "cpu"), c.freeIn(a, "cpu")),
			cmp.Compare(a.pool, b.pool), cmp.Compare(a.First, b.First))
	})
	for grade, nodes := range slices.Backward(grades) {
		for left := nodes.Count; left > 0 && len(all) > 0; {
			next := &all[0]
			size := int32(min(left, int(next.Count)))
			graded = append(graded, strip{next.pool, Row(next.First, size), &c.pools[next.pool].census.floors[grade]})
			next.Span = Row(next.First+size, next.Count-size)
			left -= int(size)
			if next.Count == 0 {
				all = all[1:]
			}
		}
	}
	return append(graded, all...)
}

// freeIn returns how much of a resource each node of a strip has free.
func (c *Cluster) freeIn(s strip, name string) int64 {
	p := &c.pools[s.pool]
	id := p.groupOf(s.First)
	switch g := &p.groups[id]; name {
	case "cpu":
		return p.Capacity.MilliCPU - g.cpu
	case "memory":
		return p.Capacity.Memory - g.memory
	case "pods":
		return p.Capacity.Pods - int64(g.pods)
	}
	return p.freeExtended(p.extendedOf(id), name)
}

// fillUpTo raises the use of a resource, taking from each strip in proportion to what it has above its floor.
func (c *Cluster) fillUpTo(name string, total int64, strips []strip) {
	spare := make([]int64, len(strips))
	var allSpare int64
	for i, s := range strips {
		spare[i] = max(c.freeIn(s, name)-s.floor.Amount(name), 0) * int64(s.Count)
		allSpare += spare[i]
	}
	missing := min(total-c.summarise().Allocated.Amount(name), allSpare)
	for i := 0; i < len(strips) && missing > 0; i++ {
		high, low := bits.Mul64(uint64(missing), uint64(spare[i]))
		quotient, _ := bits.Div64(high, low, uint64(allSpare))
		s, share := strips[i], int64(quotient)
		c.take(s.pool, s.Span, name, share/int64(s.Count))
		c.take(s.pool, Row(s.First, int32(share%int64(s.Count))), name, 1)
		missing, allSpare = missing-share, allSpare-spare[i]
	}
}

// take uses up an amount of one resource on each node of a row.
func (c *Cluster) take(pool int, row Span, name string, amount int64) {
	var taken api.Resources
	addAmount(&taken, name, amount)
	c.pools[pool].add(row.First, row.End(), &taken, 1, int32(taken.Pods))
}

// correct turns a summary of the model's nodes into the known one, with the changes since.
func (a *anchor) correct(s *api.ResourceSummary) {
	s.Allocatable = shifted(a.known.Allocatable, &a.summed.Allocatable, &s.Allocatable)
	s.Allocated = shifted(a.known.Allocated, &a.summed.Allocated, &s.Allocated)
	s.Allocating = shifted(a.known.Allocating, &a.summed.Allocating, &s.Allocating)
	if len(a.known.Modelings) == 0 {
		return
	}
	counts := s.Modelings
	for i := range counts {
		counts[i].Count += a.known.Modelings[i].Count - a.summed.Modelings[i].Count
	}
	// A node that has left a grade in which the export had none must have left the nearest one that has some.
	for i := range counts {
		for distance := 1; counts[i].Count < 0 && distance < len(counts); distance++ {
			for _, near := range [...]int{i - distance, i + distance} {
				if near >= 0 && near < len(counts) && counts[near].Count > 0 {
					lent := min(counts[near].Count, -counts[i].Count)
					counts[near].Count -= lent
					counts[i].Count += lent
				}
			}
		}
		counts[i].Count = max(counts[i].Count, 0)
	}
}

// shifted changes an amount by as much as another has changed, but to no less than nothing.
func shifted(amount api.Resources, before, after *api.Resources) api.Resources {
	amount.Extended = slices.Clone(amount.Extended)
	for _, name := range namesIn(before, after) {
		addAmount(&amount, name, max(after.Amount(name)-before.Amount(name), -amount.Amount(name)))
	}
	return amount
}

func larger(amount api.Resources, other *api.Resources) api.Resources {
	amount.Extended = slices.Clone(amount.Extended)
	for _, name := range namesIn(other) {
		addAmount(&amount, name, max(other.Amount(name)-amount.Amount(name), 0))
	}
	return amount
}

func namesIn(amounts ...*api.Resources) []string {
	names := []string{"cpu", "memory", "pods"}
	for _, amount := range amounts {
		for _, q := range amount.Extended {
			if !slices.Contains(names, q.Name) {
				names = append(names, q.Name)
			}
		}
	}
	return names
}

func addAmount(total *api.Resources, name string, value int64) {
	switch name {
	case "cpu":
		total.MilliCPU += value
	case "memory":
		total.Memory += value
	case "pods":
		total.Pods += value
	default:
		addQuantity(total, name, value)
	}
}
