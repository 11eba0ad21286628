package core

import "github.com/karmasim/karmasim/internal/api"

type strategy uint8

const (
	duplicated strategy = iota
	static
	dynamic
	aggregated
)

func strategyOf(placement *api.Placement) strategy {
	switch s := placement.ReplicaScheduling; {
	case s == nil || s.ReplicaSchedulingType == "Duplicated":
		return duplicated
	case s.ReplicaDivisionPreference == "Aggregated":
		return aggregated
	case s.WeightPreference != nil && s.WeightPreference.DynamicWeight != "":
		return dynamic
	}
	return static
}

// FollowsCapacity reports whether the placement divides replicas by the room that clusters have.
func FollowsCapacity(placement *api.Placement) bool { return strategyOf(placement) >= dynamic }

// IgnoresSpread reports whether the scheduler selects every feasible cluster, whatever spread constraints the placement has.
// Upstream: shouldIgnoreSpreadConstraint
func IgnoresSpread(placement *api.Placement) bool {
	if strategyOf(placement) != static {
		return false
	}
	preference := placement.ReplicaScheduling.WeightPreference
	return preference == nil || len(preference.StaticWeightList) > 0
}

// plan is what a placement makes of each cluster, whichever binding has it.
type plan struct {
	placement *api.Placement
	strategy  strategy
	// seen is the revision of the fleet that the verdicts reflect.
	seen uint32
	// terms has a verdict for each affinity term and cluster. A placement without terms counts as one.
	terms [][]verdict
	// weights is nil unless there are static weights. A cluster that matches no entry has 0.
	weights []int64

	spreads             bool
	byCluster, byRegion *api.SpreadConstraint
}

type verdict struct {
	refusals filterSet
	// tier is 0 for the term's own clusters, and counts its overflow groups from 1.
	tier uint16
}

// maxVerdicts bounds the memory of plans when every workload has a placement of its own.
const maxVerdicts = 1 << 22

func (f *Fleet) planFor(placement *api.Placement) *plan {
	p := f.plans[placement.Hash]
	if p == nil || !SamePlacement(p.placement, placement) {
		p = newPlan(placement, len(f.clusters))
		f.verdicts += len(p.terms) * len(f.clusters)
		if f.plans == nil || f.verdicts > maxVerdicts {
			f.plans, f.verdicts = map[uint64]*plan{}, 0
		}
		f.plans[placement.Hash] = p
	}
	if p.seen != f.revision {
		for i := range f.clusters {
			if c := &f.clusters[i]; c.changedAt > p.seen && c.object != nil {
				p.update(i, c.object, f.release)
			}
		}
		p.seen = f.revision
	}
	return p
}

func newPlan(placement *api.Placement, clusters int) *plan {
	p := &plan{placement: placement, strategy: strategyOf(placement), spreads: len(placement.SpreadConstraints) > 0 && !IgnoresSpread(placement)}
	p.terms = make([][]verdict, max(1, len(placement.ClusterAffinities)))
	for i := range p.terms {
		p.terms[i] = make([]verdict, clusters)
	}
	if p.strategy == static {
		preference := placement.ReplicaScheduling.WeightPreference
		if preference != nil {
			p.weights = make([]int64, clusters)
		}
	}
	for i := range placement.SpreadConstraints {
		switch constraint := &placement.SpreadConstraints[i]; constraint.SpreadByField {
		case "cluster":
			p.byCluster = constraint
		case "region":
			p.byRegion = constraint
		}
	}
	return p
}

func (p *plan) update(index int, c *api.Cluster, release *api.Behaviours) {
	for term := range p.terms {
		p.terms[term][index] = p.verdictOn(term, c, release)
	}
	if p.weights != nil {
		p.weights[index] = 0
		for _, entry := range p.placement.ReplicaScheduling.WeightPreference.StaticWeightList {
			if entry.Weight > p.weights[index] && entry.TargetCluster.Matches(c, release) {
				p.weights[index] = entry.Weight
			}
		}
	}
}

func (p *plan) verdictOn(term int, c *api.Cluster, release *api.Behaviours) (v verdict) {
	if missingField(p.placement, c) != "" {
		v.refusals |= spreadFilter
	}
	if api.FirstUntolerated(p.placement.ClusterTolerations, c.Spec.Taints) != nil {
		v.refusals |= taintFilter
	}
	if p.affinity(term).Matches(c, release) {
		return v
	}
	groups := p.overflow(term, release)
	for int(v.tier) < len(groups) && !groups[v.tier].Matches(c, release) {
		v.tier++
	}
	if int(v.tier) == len(groups) {
		v.refusals |= affinityFilter
	}
	if len(groups) > 0 {
		v.tier++
	}
	return v
}

// FeasibleTerm returns the first affinity term under which a placement lets a new workload into a cluster, or -1.
// A placement without terms counts as one.
func FeasibleTerm(karmada *api.Karmada, placement *api.Placement, c *api.Cluster) int {
	p := plan{placement: placement}
	for term := range max(1, len(placement.ClusterAffinities)) {
		if p.verdictOn(term, c, &karmada.Behaviours).refusals&enabledFilters(karmada) == 0 {
			return term
		}
	}
	return -1
}

func (p *plan) affinity(term int) *api.ClusterAffinity {
	if len(p.placement.ClusterAffinities) == 0 {
		return p.placement.ClusterAffinity
	}
	return &p.placement.ClusterAffinities[term].ClusterAffinity
}

func (p *plan) overflow(term int, release *api.Behaviours) []api.OverflowAffinity {
	if len(p.placement.ClusterAffinities) == 0 || !release.OverflowAffinities {
		return nil
	}
	return p.placement.ClusterAffinities[term].OverflowAffinities
}

// missingField names a field that the placement spreads by and the cluster lacks.
func missingField(placement *api.Placement, c *api.Cluster) string {
	for i := range placement.SpreadConstraints {
		field := placement.SpreadConstraints[i].SpreadByField
		if field == "provider" && c.Spec.Provider == "" || field == "region" && c.Spec.Region == "" ||
			field == "zone" && len(c.Spec.Zones) == 0 {
			return field
		}
	}
	return ""
}
