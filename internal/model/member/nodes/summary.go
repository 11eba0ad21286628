package nodes

import (
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
)

// census is a pool's running totals, which spare a summary the walk over its groups.
type census struct {
	cpu, memory, pods int64
	extended          []int64
	// full counts the nodes without a pod slot.
	full int
	// floors holds each grade's minimums, and graded its nodes.
	floors []api.Resources
	graded []int
}

// count enters a group in the census or, with the sign -1, takes it out.
func (p *pool) count(id int32, sign int64) {
	g, c := &p.groups[id], &p.census
	nodes := sign * int64(g.size)
	c.cpu += nodes * g.cpu
	c.memory += nodes * g.memory
	c.pods += nodes * int64(g.pods)
	for i, used := range p.extendedOf(id) {
		c.extended[i] += nodes * used
	}
	if p.full(g) {
		c.full += int(nodes)
	}
	if len(c.floors) > 0 {
		c.graded[p.grade(id)] += int(nodes)
	}
}

func (p *pool) full(g *group) bool { return g.pods > 0 && int64(g.pods) >= p.Capacity.Pods }

// grade returns the index of the highest grade whose minimums are free on the group's nodes.
func (p *pool) grade(id int32) int {
	g, floors := &p.groups[id], p.census.floors
	cpu, memory := p.Capacity.MilliCPU-g.cpu, p.Capacity.Memory-g.memory
	for i := 1; i < len(floors); i++ {
		if cpu < floors[i].MilliCPU || memory < floors[i].Memory {
			return i - 1
		}
		for _, q := range floors[i].Extended {
			if p.freeExtended(p.extendedOf(id), q.Name) < q.Value {
				return i - 1
			}
		}
	}
	return len(floors) - 1
}

// Summary returns capacity and use, with nodes counted by these grades. It returns the same pointer while nothing differs.
func (c *Cluster) Summary(models []api.Grade) *api.ResourceSummary {
	c.gradeBy(models)
	if !c.stale {
		return c.summary
	}
	c.stale = false
	summary := c.Peek()
	if c.summary == nil || !sameSummary(c.summary, &summary) {
		kept := summary
		c.summary = &kept
	}
	return c.summary
}

// Peek is Summary for an onlooker: it leaves the cluster as it is.
func (c *Cluster) Peek() api.ResourceSummary {
	summary := c.summarise()
	if c.export != nil {
		c.export.correct(&summary)
	}
	return summary
}

func (c *Cluster) gradeBy(models []api.Grade) {
	if len(models) == len(c.models) && (len(models) == 0 || &models[0] == &c.models[0]) {
		return
	}
	sameGrade := func(a, b api.Grade) bool { return a.Grade == b.Grade && slices.Equal(a.Min, b.Min) }
	former := c.models
	c.models = models
	if slices.EqualFunc(models, former, sameGrade) {
		return
	}
	c.stale = true
	if c.export != nil {
		c.export.known.Modelings = nil
	}
	floors := make([]api.Resources, len(models))
	for i, grade := range models {
		for _, q := range grade.Min {
			addAmount(&floors[i], q.Name, q.Value)
		}
	}
	for i := range c.pools {
		p := &c.pools[i]
		p.census.floors, p.census.graded = floors, make([]int, len(floors))
		if len(floors) > 0 {
			for _, r := range p.order {
				p.census.graded[p.grade(r.group)] += int(p.groups[r.group].size)
			}
		}
	}
}

// Upstream: getResourceSummary
func (c *Cluster) summarise() api.ResourceSummary {
	s := api.ResourceSummary{Allocating: c.waiting}
	s.Allocating.Extended = slices.Clone(c.waiting.Extended)
	for i := range c.pools {
		p := &c.pools[i]
		accumulate(&s.Allocatable, &p.Capacity, int64(p.size))
		s.Allocatable.Pods += p.Capacity.Pods * int64(p.size)
		s.Allocated.MilliCPU += p.census.cpu
		s.Allocated.Memory += p.census.memory
		s.Allocated.Pods += p.census.pods
		for kind, used := range p.census.extended {
			addQuantity(&s.Allocated, p.Capacity.Extended[kind].Name, used)
		}
	}
	if len(c.models) > 0 {
		s.Modelings = c.countGrades()
	}
	return s
}

// countGrades stops at the first node that has no pod slot left, as Karmada does.
// Upstream: getAllocatableModelings, AddToResourceSummary
func (c *Cluster) countGrades() []api.GradeCount {
	counts := make([]api.GradeCount, len(c.models))
	for i := range counts {
		counts[i].Grade = c.models[i].Grade
	}
	for i := range c.pools {
		p := &c.pools[i]
		if p.census.full == 0 {
			for grade, nodes := range p.census.graded {
				counts[grade].Count += nodes
			}
			continue
		}
		for id := p.groupAt[0]; !p.full(&p.groups[id]); id = p.groupAt[p.groups[id].first+p.groups[id].size] {
			counts[p.grade(id)].Count += int(p.groups[id].size)
		}
		break
	}
	return counts
}

// accumulate adds an amount, times over, to a total. Pods are left to the caller, since requests do not state theirs.
func accumulate(total, amount *api.Resources, times int64) {
	total.MilliCPU += amount.MilliCPU * times
	total.Memory += amount.Memory * times
	for _, q := range amount.Extended {
		addQuantity(total, q.Name, q.Value*times)
	}
}

// addQuantity keeps the extended resources sorted, and lists none at 0.
func addQuantity(total *api.Resources, name string, value int64) {
	byName := func(q api.Quantity, name string) int { return strings.Compare(q.Name, name) }
	i, listed := slices.BinarySearchFunc(total.Extended, name, byName)
	switch {
	case value == 0:
	case !listed:
		total.Extended = slices.Insert(total.Extended, i, api.Quantity{Name: name, Value: value})
	case total.Extended[i].Value == -value:
		total.Extended = slices.Delete(total.Extended, i, i+1)
	default:
		total.Extended[i].Value += value
	}
}

func sameSummary(a, b *api.ResourceSummary) bool {
	return a.Allocated.Equal(&b.Allocated) && a.Allocating.Equal(&b.Allocating) &&
		a.Allocatable.Equal(&b.Allocatable) && slices.Equal(a.Modelings, b.Modelings)
}
