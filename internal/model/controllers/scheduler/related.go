package scheduler

import (
	"slices"

	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// pinToGroup sends an evicted binding to a cluster that its whole Application can go to.
// Members that are still on the cluster being left count as evicted, since their evictions are stored one by one.
// Those that have moved already fix the target for the rest, so nothing needs remembering.
func (s *scheduler) pinToGroup(in *core.Binding, b *object.Binding) {
	group := s.Companions(b.ID)
	if group == nil || len(b.GracefulEvictionTasks) == 0 {
		return
	}
	from := b.GracefulEvictionTasks[len(b.GracefulEvictionTasks)-1].FromCluster
	// workloadAffinity among the members would tie them to the cluster that they are all leaving.
	movers := []core.Binding{*in}
	movers[0].AffinityGroup = s.othersIn(b, b.AffinityGroup, false, group...)
	var companions, staying [][]core.Share
	for _, id := range group {
		other := s.latest(id)
		if id == b.ID || !s.watches(other) || other.Terminating {
			continue
		}
		companions = append(companions, other.Clusters)
		if other.TargetContains(from) {
			other = other.Clone()
			other.GracefulEvictCluster(object.GracefulEvictionTask{FromCluster: from})
		}
		if other.ClusterInGracefulEvictionTasks(from) {
			var mover core.Binding
			s.describe(&mover, other)
			mover.AffinityGroup = s.othersIn(other, other.AffinityGroup, false, group...)
			movers = append(movers, mover)
		} else if len(other.Clusters) > 0 {
			staying = append(staying, other.Clusters)
		}
	}
	if len(companions) == 0 {
		return
	}
	target, found := s.fleet.CommonTarget(movers, companions)
	if found && !slices.ContainsFunc(staying, func(shares []core.Share) bool { return !core.Lists(shares, target) }) {
		in.Target, in.Pinned, in.AffinityGroup = target, true, movers[0].AffinityGroup
	} else if len(movers)+len(staying) > 1 {
		s.reportNoCommonTarget(b, from)
	}
}

func (s *scheduler) reportNoCommonTarget(b *object.Binding, from object.ID) {
	application := s.applicationOf(b.ID)
	if remembered := s.state(b.ID); remembered.lonelyAt != b.Generation {
		remembered.lonelyAt = b.Generation
		event := object.WorkloadEvent(trace.NoCommonTarget, b.ID, application)
		event.Cluster = from
		s.Aside(event)
	}
	s.Warn(warn.NoCommonTarget, application+": no one cluster suits the placements of all its workloads that leave "+
		s.ClusterName(from)+" and has room for them, so each is scheduled alone; give their policies a cluster in common, or add room")
}

// applicationOf names the first Application that lists the workload.
func (s *scheduler) applicationOf(id object.ID) string {
	for _, stored := range s.Applications().All() {
		if stored == nil {
			continue
		}
		if members, _ := s.Group(stored.Spec); slices.Contains(members, id) {
			return stored.Spec.String()
		}
	}
	return ""
}
