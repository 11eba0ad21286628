package member

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/model/member/nodes"
)

func (v *copyState) eligibleNodes() (count int32) {
	for pool := range v.nodes.Pools() {
		if v.nodes.Suits(pool, &v.podTemplate().Needs) {
			count += v.nodes.Size(pool)
		}
	}
	return count
}

// nodeRange is a row of nodes that have the same pods of a DaemonSet.
type nodeRange struct {
	pool uint16
	nodes.Span
	// updated and outdated are the phases of a node's two possible pods, or absent.
	updated, outdated phase
	draining          bool
}

const absent = terminating + 1

func (v *copyState) syncDaemonSet() {
	template, rollout := v.podTemplate(), &v.spec.Rollout
	desired := v.eligibleNodes()
	if v.extra != nil || v.outdated() > 0 {
		v.noteRevision(template.Revision, false)
	}
	for i := range len(v.pods) {
		if !v.nodes.Suits(int(v.pods[i].pool), &template.Needs) {
			v.deleteLast(i, v.pods[i].Count)
		}
	}
	ranges := v.nodeRanges()
	surge := portionOf(rollout.MaxSurge, desired, true)
	budget := max(portionOf(rollout.MaxUnavailable, desired, true), 1)
	for _, s := range ranges {
		if s.updated != available && s.outdated != available {
			budget -= s.Count
		}
	}
	switch {
	case rollout.Strategy == onDelete:
	case surge > 0:
		v.surgeDaemons(ranges, surge)
	default:
		v.replaceDaemons(ranges, budget)
	}
	for _, s := range ranges {
		if s.updated == absent && s.outdated == absent && !s.draining {
			v.createDaemons(s.pool, s.Span)
		}
	}
}

// replaceDaemons deletes the outdated pods that do not serve, and of the others as many as the budget allows.
// Upstream: rollingUpdate
func (v *copyState) replaceDaemons(ranges []nodeRange, budget int32) {
	for _, s := range ranges {
		if s.outdated == available && s.updated == absent {
			s.Span = nodes.Row(s.First, min(s.Count, max(budget, 0)))
			budget -= s.Count
		}
		if s.outdated != absent {
			v.deleteOutdated(s.pool, s.Span)
		}
	}
}

// surgeDaemons starts a node's new pod beside the old one, which goes once the new one is available.
// Upstream: rollingUpdate
func (v *copyState) surgeDaemons(ranges []nodeRange, surge int32) {
	for _, s := range ranges {
		if s.outdated != absent && s.updated < available {
			surge -= s.Count
		}
	}
	for _, s := range ranges {
		switch {
		case s.outdated == absent:
		case s.updated == available:
			v.deleteOutdated(s.pool, s.Span)
		case s.updated != absent:
		case s.outdated != available:
			v.createDaemons(s.pool, s.Span)
		case surge > 0:
			v.createDaemons(s.pool, nodes.Row(s.First, min(s.Count, surge)))
			surge -= s.Count
		}
	}
}

func (v *copyState) createDaemons(pool uint16, row nodes.Span) {
	template, admitted := v.admit(v.podTemplate(), 0, row.Count)
	v.create(cohort{template: template, pool: pool, Span: nodes.Row(row.First, v.allowance(admitted))})
}

// deleteOutdated deletes the outdated pods on a row of nodes that lies within one nodeRange.
func (v *copyState) deleteOutdated(pool uint16, row nodes.Span) {
	for i := 0; i < len(v.pods) && row.Count > 0; i++ {
		c := &v.pods[i]
		covers := c.pool == pool && c.Count > 0 && c.First <= row.First && row.End() <= c.End()
		if !covers || c.phase == terminating || v.current(c) {
			continue
		}
		if beyond := *c; c.End() > row.End() {
			beyond.Span = nodes.Row(row.End(), c.End()-row.End())
			c.Cut(beyond.Count)
			v.pods = append(v.pods, beyond)
		}
		v.deleteLast(i, row.Count)
	}
}

// nodeRanges divides the eligible nodes at every edge of a cohort.
func (v *copyState) nodeRanges() []nodeRange {
	v.mergeDaemons()
	var all []nodeRange
	for pool := range v.nodes.Pools() {
		if !v.nodes.Suits(pool, &v.podTemplate().Needs) {
			continue
		}
		edges, before := []int32{0, v.nodes.Size(pool)}, len(all)
		for i := range v.pods {
			if c := &v.pods[i]; int(c.pool) == pool {
				edges = append(edges, c.First, c.End())
			}
		}
		slices.Sort(edges)
		edges = slices.Compact(edges)
		for i, end := range edges[1:] {
			row := nodes.Row(edges[i], end-edges[i])
			all = append(all, nodeRange{pool: uint16(pool), Span: row, updated: absent, outdated: absent})
		}
		for i := range v.pods {
			if c := &v.pods[i]; int(c.pool) == pool {
				first, _ := slices.BinarySearch(edges, c.First)
				end, _ := slices.BinarySearch(edges, c.End())
				v.markRanges(all[before+first:before+end], c)
			}
		}
	}
	return all
}

func (v *copyState) markRanges(ranges []nodeRange, c *cohort) {
	for i := range ranges {
		switch s := &ranges[i]; {
		case c.phase == terminating:
			s.draining = true
		case v.current(c):
			s.updated = c.phase
		case s.outdated != available:
			s.outdated = c.phase
		}
	}
}

// mergeDaemons joins neighbours that are available, lest a rollout leave a cohort for each node.
// That blurs their ages, which only an autoscaler reads, and none can scale a DaemonSet.
func (v *copyState) mergeDaemons() {
	slices.SortStableFunc(v.pods, func(a, b cohort) int {
		return cmp.Or(cmp.Compare(a.pool, b.pool), cmp.Compare(a.template.Revision, b.template.Revision),
			cmp.Compare(a.First, b.First))
	})
	merged := v.pods[:0]
	for _, c := range v.pods {
		if last := len(merged) - 1; last >= 0 && c.Count > 0 && c.phase == available && merged[last].phase == available &&
			merged[last].pool == c.pool && sameRevision(merged[last].template, c.template) &&
			merged[last].template.Priority == c.template.Priority && merged[last].Extend(c.Span, false) {
			continue
		}
		if c.Count > 0 {
			merged = append(merged, c)
		}
	}
	v.pods = merged
}
