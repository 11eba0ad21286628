package scheduler

import (
	"slices"

	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
)

// groupKey names a group of workloadAffinity.
type groupKey struct {
	namespace, label string
	anti             bool
}

func groupsOf(b *object.Binding) (keys [2]groupKey) {
	if b != nil && b.Source != nil && b.Source.Namespace != "" {
		keys = [2]groupKey{{b.Source.Namespace, b.AffinityGroup, false}, {b.Source.Namespace, b.AntiAffinityGroup, true}}
	}
	return keys
}

func (s *scheduler) indexGroups(old, updated *object.Binding) {
	if !s.Karmada.Gates.WorkloadAffinity {
		return
	}
	if s.groups == nil {
		s.groups = map[groupKey][]object.ID{}
	}
	id, before := machinery.IDOf(old, updated), groupsOf(old)
	for i, key := range groupsOf(updated) {
		if key == before[i] {
			continue
		}
		if before[i].label != "" {
			s.groups[before[i]] = slices.DeleteFunc(s.groups[before[i]], func(member object.ID) bool { return member == id })
		}
		if key.label != "" {
			s.groups[key] = append(s.groups[key], id)
		}
	}
}

// othersIn returns where the other bindings of a group are.
func (s *scheduler) othersIn(b *object.Binding, label string, anti bool, except ...object.ID) [][]core.Share {
	if label == "" {
		return nil
	}
	var others [][]core.Share
	for _, id := range s.groups[groupKey{b.Source.Namespace, label, anti}] {
		if id != b.ID && !slices.Contains(except, id) {
			others = append(others, s.latest(id).Clusters)
		}
	}
	return others
}

// latest is the cached binding, unless the scheduler has stored a newer one itself.
// Upstream: AssigningResourceBindings
func (s *scheduler) latest(id object.ID) *object.Binding {
	cached, patched := machinery.At(s.bindings.All(), id), s.state(id).patched
	if cached != nil && patched != nil && patched.Version > cached.Version {
		return patched
	}
	return cached
}
