package trap

import (
	"iter"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
)

// feasible yields the members that pass the scheduler's filters under a placement.
// It tries no more than it is asked for, as most questions are settled by the first few, and none twice.
func (a *Analysis) feasible(placement *api.Placement) iter.Seq[*api.Member] {
	var found []*api.Member
	tried := 0
	return func(yield func(*api.Member) bool) {
		for i := 0; ; i++ {
			for ; i == len(found) && tried < len(a.members); tried++ {
				if member := a.members[tried]; core.FeasibleTerm(a.karmada, placement, member.Cluster) >= 0 {
					found = append(found, member)
				}
			}
			if i == len(found) || !yield(found[i]) {
				return
			}
		}
	}
}

// CopiesPast returns the policy with which the members are sure to get more copies than a limit, or nil.
func (a *Analysis) CopiesPast(limit int) *api.Meta {
	if len(a.templates)*len(a.members) <= limit {
		return nil
	}
	total, clusters := 0, map[uint64]int{}
	for _, t := range a.templates {
		if t.holder == nil {
			continue
		}
		placement := &t.holder.Spec.Placement
		if divided := placement.ReplicaScheduling != nil && placement.ReplicaScheduling.ReplicaSchedulingType == "Divided"; divided && t.Class != api.Plain ||
			len(placement.SpreadConstraints)+len(placement.ClusterAffinities) > 0 {
			continue
		}
		if _, known := clusters[placement.Hash]; !known {
			clusters[placement.Hash] = len(slices.Collect(a.feasible(placement)))
		}
		if total += clusters[placement.Hash]; total > limit {
			return &t.holder.Meta
		}
	}
	return nil
}

// first returns the first of the members that is not the exception, or nil.
func first(members iter.Seq[*api.Member], except *api.Member) *api.Member {
	for member := range members {
		if member != except {
			return member
		}
	}
	return nil
}

// outlook is what the scheduler makes of a placement.
type outlook struct {
	feasible iter.Seq[*api.Member]
	// unspread says why no choice of those members meets the spread constraints; empty if one does.
	unspread string
}

// outlookOf asks once for all the policies that have equal placements.
func (f *finder) outlookOf(p *api.PropagationPolicy) outlook {
	placement := &p.Spec.Placement
	o, known := f.outlooks[placement.Hash]
	if known {
		return o
	}
	o.feasible = f.feasible(placement)
	if len(placement.SpreadConstraints) > 0 {
		// A workload of no replicas cannot fail for want of room.
		result := f.fleet.Schedule(&core.Binding{Placement: placement, Requirements: &api.Requirements{}})
		if result.Reason != core.Success {
			o.unspread = result.Why
		}
	}
	f.outlooks[placement.Hash] = o
	return o
}

// newFleet shows the scheduler the members with no status, so that they serve every kind.
func (a *Analysis) newFleet() *core.Fleet {
	names := make([]string, len(a.members))
	for i, member := range a.members {
		names[i] = member.Cluster.Name
	}
	fleet := core.NewFleet(a.karmada, names)
	for i, member := range a.members {
		fleet.Set(int32(i), &api.Cluster{Meta: member.Cluster.Meta, Spec: member.Cluster.Spec}, false)
	}
	return fleet
}

func withoutTaints(cluster *api.Cluster) *api.Cluster {
	clone := *cluster
	clone.Spec.Taints = nil
	return &clone
}
