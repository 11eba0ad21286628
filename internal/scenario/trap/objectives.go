package trap

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Stake is a loss that an objective names, and the workloads that must come through it.
type Stake struct {
	Objective, Loss     string
	Clusters, Workloads []string
}

// Confined warns of the policies that allow no cluster outside a loss in which their workloads are at stake.
func (a *Analysis) Confined(stakes []Stake) []trace.Warning {
	f := &finder{Analysis: a}
	f.search(warn.ConfinedToLoss, func(f *finder) {
		told := map[*api.PropagationPolicy]bool{}
		for _, stake := range stakes {
			confined := map[uint64]bool{}
			for _, workload := range stake.Workloads {
				p := a.HolderOf(workload)
				if p == nil || told[p] {
					continue
				}
				placement := &p.Spec.Placement
				if _, known := confined[placement.Hash]; !known {
					confined[placement.Hash] = a.keepsTo(placement, stake.Clusters)
				}
				if told[p] = confined[placement.Hash]; told[p] {
					f.report(&p.Meta, "it allows no cluster outside %s, whose loss %s must come through by the objective %s; "+
						"allow a cluster elsewhere, as in a further affinity term", stake.Loss, workload, stake.Objective)
				}
			}
		}
	})
	return f.warnings
}

// keepsTo reports whether a placement allows some of the clusters, and no other.
func (a *Analysis) keepsTo(placement *api.Placement, clusters []string) (some bool) {
	for member := range a.feasible(placement) {
		if some = true; !slices.Contains(clusters, member.Cluster.Name) {
			return false
		}
	}
	return some
}
