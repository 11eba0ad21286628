// Package snapshot schedules exported bindings against exported clusters, with no clock and no queue.
//
// Upstream: none; package core has the trail.
package snapshot

import (
	"fmt"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

type snapshot struct {
	karmada *api.Karmada
	// names has the clusters, and then those that only bindings mention.
	names   []string
	indexes map[string]int32
	groups  map[group][]*api.ResourceBinding
}

type group struct {
	namespace, label string
	anti             bool
}

// Schedule gives each binding one pass of the scheduler against the clusters. Nothing carries over
// from one binding to the next. The seed breaks the ties that the release breaks at random.
func Schedule(karmada *api.Karmada, clusters []*api.Cluster, bindings []*api.ResourceBinding,
	seed uint64) ([]trace.Scheduling, []trace.Warning) {
	s := snapshot{karmada: karmada, indexes: map[string]int32{}, groups: map[group][]*api.ResourceBinding{}}
	for _, c := range clusters {
		s.index(c.Name)
	}
	for _, b := range bindings {
		s.note(b)
	}
	fleet := core.NewFleet(karmada, s.names)
	for _, c := range clusters {
		fleet.Set(s.index(c.Name), c, c.Terminating)
	}
	var warnings []trace.Warning
	outcomes := make([]trace.Scheduling, len(bindings))
	for i, b := range bindings {
		in := s.describe(b)
		in.Random = sim.Seed(seed).Named(b.String())
		result := core.Result{Reason: core.Unchanged, Clusters: in.Clusters, Affinity: in.ObservedAffinity}
		if why := s.ignores(b); why != "" {
			result.Decision = &trace.Decision{Trigger: why}
		} else {
			result = fleet.Explain(&in)
		}
		outcomes[i] = trace.Scheduling{
			Binding: strings.TrimPrefix(b.Namespace+"/"+b.Name, "/"), Replicas: b.Spec.Replicas,
			Before: s.named(in.Clusters), After: s.named(result.Clusters),
			Affinity: result.Affinity, Reason: string(result.Reason), Decision: result.Decision,
		}
		if result.Reason != core.Success && result.Reason != core.Unchanged {
			outcomes[i].Failure = result.Why
		}
		if result.Crashed {
			message := fmt.Sprintf("%s: %s: %s; use a later patch release", b.Position, outcomes[i].Binding, result.Why)
			warnings = append(warnings, warn.SchedulerCrash.With(message))
		}
	}
	return outcomes, warnings
}

func (s *snapshot) index(name string) int32 {
	index, known := s.indexes[name]
	if !known {
		index, s.names = int32(len(s.names)), append(s.names, name)
		s.indexes[name] = index
	}
	return index
}

func (s *snapshot) note(b *api.ResourceBinding) {
	for _, target := range b.Spec.Clusters {
		s.index(target.Name)
	}
	for _, task := range b.Spec.EvictionTasks {
		s.index(task.FromCluster)
	}
	for _, g := range []group{{b.Namespace, b.Spec.AffinityGroup, false}, {b.Namespace, b.Spec.AntiAffinityGroup, true}} {
		if g.namespace != "" && g.label != "" {
			s.groups[g] = append(s.groups[g], b)
		}
	}
}

func (s *snapshot) ignores(b *api.ResourceBinding) string {
	if b.Spec.Placement == nil {
		return "it has no placement, and goes where the workloads that need it go"
	}
	return core.Ignores(s.karmada, b.Spec.SchedulerName, b.Spec.SchedulingSuspended)
}

func (s *snapshot) describe(b *api.ResourceBinding) core.Binding {
	asked, last := b.Spec.RescheduleTriggeredAt.Truncate(time.Second), b.Status.LastScheduledTime.Truncate(time.Second)
	in := core.Binding{
		API: api.API{APIVersion: b.Spec.ResourceAPIVersion, Kind: b.Spec.Resource.Kind}, UID: b.Spec.ResourceUID,
		Replicas: b.Spec.Replicas, Requirements: b.Spec.Requirements, Components: b.Spec.Components,
		Placement: b.Spec.Placement, Applied: b.AppliedPlacement,
		Clusters: s.shares(b), ObservedAffinity: b.Status.ObservedAffinityName, Fresh: !last.IsZero() && asked.After(last),
		AffinityGroup:     s.others(b, group{b.Namespace, b.Spec.AffinityGroup, false}),
		AntiAffinityGroup: s.others(b, group{b.Namespace, b.Spec.AntiAffinityGroup, true}),
	}
	for _, task := range b.Spec.EvictionTasks {
		in.Evicting = append(in.Evicting, s.index(task.FromCluster))
	}
	return in
}

func (s *snapshot) shares(b *api.ResourceBinding) []core.Share {
	var shares []core.Share
	for _, target := range b.Spec.Clusters {
		shares = append(shares, core.Share{Cluster: s.index(target.Name), Replicas: target.Replicas})
	}
	return shares
}

func (s *snapshot) others(b *api.ResourceBinding, g group) [][]core.Share {
	var others [][]core.Share
	for _, other := range s.groups[g] {
		if other != b {
			others = append(others, s.shares(other))
		}
	}
	return others
}

func (s *snapshot) named(shares []core.Share) []trace.Share {
	var named []trace.Share
	for _, share := range shares {
		named = append(named, trace.Share{Cluster: s.names[share.Cluster], Replicas: share.Replicas})
	}
	return named
}
