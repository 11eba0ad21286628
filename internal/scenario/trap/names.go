package trap

import (
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func (f *finder) unknownCluster() {
	if f.bare {
		return
	}
	for _, p := range f.inUse() {
		var names []string
		affinities, weights := Affinities(&p.Spec.Placement), staticWeights(&p.Spec.Placement)
		for _, weight := range weights {
			affinities = append(affinities, weight.TargetCluster)
		}
		if suspension := p.Spec.Suspension; suspension != nil && suspension.DispatchingOnClusters != nil {
			names = suspension.DispatchingOnClusters.ClusterNames
		}
		if f.checkNames(&p.Meta, affinities, names) || f.fleetChanges {
			continue
		}
		if i := slices.IndexFunc(weights, func(weight api.StaticWeight) bool { return !f.anyMatches(weight.TargetCluster) }); i >= 0 {
			f.report(&p.Meta, "the fleet has no cluster that staticWeightList[%d] selects, so its weight goes to the others; check its labels and fields", i)
		}
	}
	for _, p := range f.overrides {
		var targets []*api.ClusterAffinity
		for _, rule := range p.Rules {
			targets = append(targets, rule.TargetCluster)
		}
		f.checkNames(&p.Meta, targets, nil)
	}
}

// checkNames reports the first name that the fleet lacks, and says whether there is one.
func (f *finder) checkNames(subject *api.Meta, affinities []*api.ClusterAffinity, names []string) bool {
	for _, affinity := range affinities {
		if affinity != nil {
			names = slices.Concat(names, affinity.ClusterNames, affinity.Exclude)
		}
	}
	i := slices.IndexFunc(names, func(name string) bool { return f.memberByName[name] == nil })
	if i < 0 {
		return false
	}
	var cure string
	if f.count < mostAlike { // to find the nearest name is slow
		cure = source.Suggest(names[i], slices.Sorted(maps.Keys(f.memberByName)))
	}
	f.report(subject, "the fleet has no cluster %s; %s", source.Quote(names[i]), cure)
	return true
}

func (a *Analysis) anyMatches(affinity *api.ClusterAffinity) bool {
	return slices.ContainsFunc(a.members, func(m *api.Member) bool { return affinity.Matches(m.Cluster, &a.karmada.Behaviours) })
}

func staticWeights(placement *api.Placement) []api.StaticWeight {
	if s := placement.ReplicaScheduling; s != nil && s.WeightPreference != nil {
		return s.WeightPreference.StaticWeightList
	}
	return nil
}
