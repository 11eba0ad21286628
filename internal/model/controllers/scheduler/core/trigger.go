package core

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// PlacementChanged is the Why of a pass that acts on an edit of the policy, or on another policy.
const PlacementChanged = "its placement changed"

// Ignores says why the scheduler does not queue a binding; empty if it does.
// Upstream: schedulerNameFilter
func Ignores(karmada *api.Karmada, schedulerName string, suspended bool) string {
	switch wanted := cmp.Or(schedulerName, "default-scheduler"); {
	case wanted != karmada.Scheduler.Name:
		return "its schedulerName is " + wanted + ", and the scheduler's is " + karmada.Scheduler.Name
	case suspended:
		return "its scheduling is suspended by spec.suspension of its binding"
	}
	return ""
}

// trigger says whether the pass schedules at all, and why.
// Upstream: doScheduleBinding, HasTerminatingTargetClusters
func (p *pass) trigger() (why string, acts bool) {
	b := p.binding
	var placed int64
	terminating := false
	for _, share := range b.Clusters {
		placed += int64(share.Replicas)
		terminating = terminating || p.clusters[share.Cluster].terminating
	}
	divided := p.workload && p.plan.strategy != duplicated
	switch {
	case b.Applied == nil:
		return "it has not been scheduled before", true
	case placementChanged(b.Applied, b.Placement, b.ObservedAffinity):
		return PlacementChanged, true
	case divided && placed < int64(b.Replicas):
		return "fewer replicas are placed than wanted", true
	case divided && placed > int64(b.Replicas):
		return "more replicas are placed than wanted", true
	case b.Fresh:
		return "a rebalance was asked for", true
	case !p.workload:
		return "an object without replicas is placed anew in every pass", true
	case !divided:
		return "a duplicated workload is placed anew in every pass", true
	case terminating:
		return "one of its clusters is being removed", true
	case len(p.components) > 0 && len(b.Clusters) == 0 && p.karmada.Gates.MultiplePodTemplatesScheduling:
		if p.release.ComponentsRescheduleWhenEmpty {
			return "its components have no cluster", true
		}
		p.bug(&p.release.ComponentsRescheduleWhenEmpty, "its components have no cluster, and the scheduler does not place them again")
	}
	return "every replica is placed and the placement in use is unchanged, so the state of the clusters is not looked at", false
}

// placementChanged overlooks edits of the affinity terms that are not in use.
func placementChanged(applied, wanted *api.Placement, observed string) bool {
	if SamePlacement(applied, wanted) {
		return false
	}
	inUse := func(placement *api.Placement) (api.Placement, bool) {
		i := slices.IndexFunc(placement.ClusterAffinities, func(t api.AffinityTerm) bool { return t.AffinityName == observed })
		if i < 0 || observed == "" {
			return api.Placement{}, false
		}
		part := *placement
		part.ClusterAffinities = part.ClusterAffinities[i : i+1]
		part.WorkloadAffinity, part.Hash = nil, 0
		return part, true
	}
	before, hadTerm := inUse(applied)
	after, hasTerm := inUse(wanted)
	return !hadTerm || !hasTerm || !reflect.DeepEqual(before, after)
}

// SamePlacement reports whether two placements, which may be nil, are equal. One made by hand may lack its hash.
func SamePlacement(a, b *api.Placement) bool {
	return a == b || a != nil && b != nil && a.Hash == b.Hash && (a.Hash != 0 || reflect.DeepEqual(a, b))
}

// Affects reports whether a change of the cluster puts a binding with this placement in the queue.
// A binding with affinity terms is acknowledged when the scheduler has observed its generation.
// Upstream: enqueueAffectedBindings
func Affects(c *api.Cluster, placement *api.Placement, observed string, acknowledged bool, release *api.Behaviours) bool {
	if len(placement.ClusterAffinities) == 0 {
		return placement.ClusterAffinity.Matches(c, release)
	}
	return !acknowledged || placement.ClusterAffinities[getAffinityIndex(placement, observed)].Matches(c, release)
}
