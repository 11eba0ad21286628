package scheduler

import (
	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/model/internal/machinery"
	"github.com/karmasim/karmasim/model/internal/object"
	"github.com/karmasim/karmasim/model/internal/scheduler/core"
	"github.com/karmasim/karmasim/model/trace"
)

// application is an Application with its names resolved.
type application struct {
	name    string
	members []object.ID
}

func (s *scheduler) watchApplications(process *machinery.Process) {
	if s.Karmada.Proposals.RelatedApplications == api.AsPromised {
		s.applications = s.Applications.Informer(process, &s.Latency.Watch)
		s.applications.On(func(_, _ *object.Application) { s.related = nil })
	}
}

// applicationOf returns the largest Application that names the workload, so that nested ones agree; nil if none does.
func (s *scheduler) applicationOf(id object.ID) *application {
	if s.related == nil {
		s.related = map[object.ID]*application{}
		for _, stored := range s.applications.All() {
			if stored == nil {
				continue
			}
			group := &application{name: stored.Spec.String()}
			group.members, _ = s.Group(stored.Spec)
			for _, member := range group.members {
				if known := s.related[member]; known == nil || len(known.members) < len(group.members) {
					s.related[member] = group
				}
			}
		}
	}
	return s.related[id]
}

// pinToGroup sends an evicted binding to a cluster that its whole Application can go to.
// Members that are still on the cluster being left count as evicted, since their evictions are stored one by one.
// Those that have moved already fix the target for the rest, so nothing needs remembering.
func (s *scheduler) pinToGroup(in *core.Binding, b *object.Binding) {
	if s.applications == nil || len(b.Tasks) == 0 {
		return
	}
	group, from := s.applicationOf(b.ID), b.Tasks[len(b.Tasks)-1].From
	if group == nil {
		return
	}
	// workloadAffinity among the members would tie them to the cluster that they are all leaving.
	movers := []core.Binding{*in}
	movers[0].Peers = s.othersIn(b, b.AffinityGroup, false, group.members...)
	var companions [][]core.Share
	for _, id := range group.members {
		other := s.latest(id)
		if id == b.ID || !s.watches(other) || other.Terminating {
			continue
		}
		companions = append(companions, other.Clusters)
		if other.Targets(from) {
			other = other.Clone()
			other.Evict(object.Task{From: from})
		}
		if other.Evicting(from) {
			var mover core.Binding
			s.describe(&mover, other)
			mover.Peers = s.othersIn(other, other.AffinityGroup, false, group.members...)
			movers = append(movers, mover)
		}
	}
	if len(companions) == 0 {
		return
	}
	if in.Target, in.Pinned = s.fleet.CommonTarget(movers, companions); in.Pinned {
		in.Peers = movers[0].Peers
	} else if len(movers) > 1 {
		s.reportNoCommonTarget(b, group, from)
	}
}

func (s *scheduler) reportNoCommonTarget(b *object.Binding, group *application, from object.ID) {
	if remembered := s.state(b.ID); remembered.lonelyAt != b.Generation {
		remembered.lonelyAt = b.Generation
		event := object.WorkloadEvent(trace.NoCommonTarget, b.ID, group.name)
		event.Cluster = from
		s.Aside(event)
	}
	s.Recorder.Warn("no-common-target", group.name+": no one cluster suits the placements of all its workloads that leave "+
		s.Members[from].Name+" and has room for them, so each is scheduled alone; give their policies a cluster in common, or add room")
}
