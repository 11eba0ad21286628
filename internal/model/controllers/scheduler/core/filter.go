package core

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// filterSet has a bit for each of filterNames.
type filterSet uint16

const (
	terminatingFilter filterSet = 1 << iota
	evictionFilter
	affinityFilter
	spreadFilter
	taintFilter
	apiFilter
	workloadAffinityFilter
	workloadAntiAffinityFilter

	// sparesCurrent are the filters that never take a binding off a cluster that it already has.
	sparesCurrent = taintFilter | workloadAffinityFilter | workloadAntiAffinityFilter
)

// filterNames are upstream's plugins, but for the first.
var filterNames = [...]string{
	"Terminating", "ClusterEviction", "ClusterAffinity", "SpreadConstraint", "TaintToleration", "APIEnablement",
	"WorkloadAffinity", "WorkloadAntiAffinity",
}

func enabledFilters(karmada *api.Karmada) filterSet {
	set := ^filterSet(0)
	for name, disabled := range karmada.Scheduler.DisabledPlugins {
		if i := slices.Index(filterNames[:], name); disabled && i >= 0 {
			set &^= 1 << i
		}
	}
	if !karmada.Gates.WorkloadAffinity {
		set &^= workloadAffinityFilter | workloadAntiAffinityFilter
	}
	return set
}

// candidate is a cluster that passed the filters.
type candidate struct {
	free           int64
	cluster, order int32
	held           int32
	tier           uint16
	score          uint16
}

func (c *candidate) room() int64 { return c.free + int64(c.held) }

const localityScore = 100

// findClustersThatFit lists the candidates by name.
// Upstream: findClustersThatFit, prioritizeClusters
func (p *pass) findClustersThatFit(term int) {
	verdicts, kind := p.plan.terms[term], p.kindBit(p.binding.API)
	candidates := p.candidates[:0]
	for _, index := range p.byName {
		c := &p.clusters[index]
		if c.object == nil || p.refusals(index, c, verdicts[index], kind) != 0 {
			continue
		}
		var score uint16
		if c.current && p.locality {
			score = localityScore
		}
		tier := verdicts[index].tier
		candidates = append(candidates, candidate{cluster: index, order: c.order, held: c.held, tier: tier, score: score})
	}
	p.candidates = candidates
	p.runPlugins()
}

// Upstream: Filter
func (p *pass) refusals(index int32, c *cluster, v verdict, kind uint64) filterSet {
	b, set := p.binding, v.refusals
	if c.terminating {
		set |= terminatingFilter
	}
	if c.evicting {
		set |= evictionFilter
	}
	if v.tier > 0 && !p.workload {
		set |= affinityFilter
	}
	if !c.serves(&b.API, kind) && (!c.current || !p.release.CurrentClustersPassAPIFilter && apiListComplete(c.object)) {
		set |= apiFilter
	}
	if len(b.AffinityGroup)+len(b.AntiAffinityGroup) > 0 {
		set |= b.groupRefusals(index)
	}
	if c.current {
		set &^= sparesCurrent
	}
	return set & p.filters
}

// Upstream: obeyAffinityGroup, obeyAntiAffinityGroup
func (b *Binding) groupRefusals(index int32) filterSet {
	var set filterSet
	if slices.ContainsFunc(b.AffinityGroup, func(peer []Share) bool { return len(peer) > 0 && !Lists(peer, index) }) {
		set |= workloadAffinityFilter
	}
	if slices.ContainsFunc(b.AntiAffinityGroup, func(rival []Share) bool { return Lists(rival, index) }) {
		set |= workloadAntiAffinityFilter
	}
	return set
}

// Lists reports whether the cluster is among the shares.
func Lists(shares []Share, cluster int32) bool {
	return slices.ContainsFunc(shares, func(s Share) bool { return s.Cluster == cluster })
}

func apiListComplete(c *api.Cluster) bool {
	return slices.ContainsFunc(c.Status.Conditions, func(condition api.Condition) bool {
		return condition.Type == api.CompleteAPIEnablements && condition.Status == "True"
	})
}
