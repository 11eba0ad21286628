package model_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/model/recorder"
)

// invariants are checked at every write of a run.
type invariants struct {
	plane *plane.Plane
	first error
	// atEnd looks once more at the objects that were never replaced.
	atEnd []func()
}

func (v *invariants) require(holds bool, format string, values ...any) {
	if !holds && v.first == nil {
		v.first = fmt.Errorf("an invariant is broken at %s: %s", v.plane.Now()-v.plane.Origin, fmt.Sprintf(format, values...))
	}
}

func (v *invariants) end() error {
	for _, look := range v.atEnd {
		look()
	}
	return v.first
}

func (v *invariants) watch(p *plane.Plane) {
	v.plane = p
	watchStore(v, p.Templates, (*object.Template).Clone)
	watchStore(v, p.Works, (*object.Work).Clone)
	watchStore(v, p.Copies, (*object.Copy).Clone)
	watchStore(v, p.Clusters, func(c *object.Cluster) *object.Cluster {
		c = c.Clone()
		c.Spec.Taints, c.Status.Conditions = slices.Clone(c.Spec.Taints), slices.Clone(c.Status.Conditions)
		return c
	})
	watchStore(v, p.Bindings, func(b *object.Binding) *object.Binding {
		b = b.Clone()
		b.Clusters, b.GracefulEvictionTasks = slices.Clone(b.Clusters), slices.Clone(b.GracefulEvictionTasks)
		b.AggregatedStatus, b.RequiredBy = slices.Clone(b.AggregatedStatus), slices.Clone(b.RequiredBy)
		for i, item := range b.AggregatedStatus {
			b.AggregatedStatus[i].ManifestStatus = new(*item.ManifestStatus)
		}
		return b
	})
	p.Bindings.Observe(v.bindingWritten)
	p.Copies.Observe(v.copyWritten)
	p.Fleet.WatchPods(v.podsChanged)
}

// watchStore holds that versions and generations only rise, and that nobody changes an object that is stored.
func watchStore[P machinery.Object[P]](v *invariants, store *machinery.Store[P], snapshot func(P) P) {
	var none P
	stored := map[object.ID]P{}
	unchanged := func(id object.ID, now P) {
		v.require(reflect.DeepEqual(now, stored[id]), "one of the %s was changed in place, from %+v to %+v", store.Kind(), stored[id], now)
	}
	store.Observe(func(old, updated P) {
		id := machinery.IDOf(old, updated)
		unchanged(id, old)
		delete(stored, id)
		if updated != none {
			stored[id] = snapshot(updated)
		}
		if old != none && updated != none {
			before, after := old.Head(), updated.Head()
			v.require(after.Version > before.Version && after.Generation >= before.Generation && after.Incarnation == before.Incarnation,
				"one of the %s went from %+v to %+v", store.Kind(), *before, *after)
		}
	})
	v.atEnd = append(v.atEnd, func() {
		for id := range stored {
			unchanged(id, store.Get(id))
		}
	})
}

func (v *invariants) bindingWritten(old, b *object.Binding) {
	if b == nil {
		return
	}
	p := v.plane
	name := p.TemplateNames.Name(b.ID)
	for i, target := range b.Clusters {
		twice := slices.ContainsFunc(b.Clusters[:i], func(other object.TargetCluster) bool { return other.Cluster == target.Cluster })
		v.require(!twice && target.Replicas >= 0, "%s has the shares %v", name, b.Clusters)
	}
	v.require(slices.IsSortedFunc(b.AggregatedStatus, func(x, y object.AggregatedStatusItem) int { return cmp.Compare(x.Cluster, y.Cluster) }), "%s has its entries out of order", name)
	if old != nil && !machinery.SpecChanged(old, b) {
		v.require(slices.Equal(old.Clusters, b.Clusters) && len(old.GracefulEvictionTasks) == len(b.GracefulEvictionTasks), "%s has moved with no new generation", name)
	}
	// Origin is in the future only while an export is being restored.
	if old != nil && p.TemplateNames.Exported(b.ID) && p.Now() < p.Origin {
		v.require(slices.Equal(old.Clusters, b.Clusters) && len(old.GracefulEvictionTasks) == len(b.GracefulEvictionTasks), "%s was exported, and has moved before time zero", name)
	}
}

func (v *invariants) copyWritten(_, c *object.Copy) {
	if c != nil {
		s := c.Status
		v.require(0 <= s.Available && s.Available <= s.Ready && s.Ready <= s.Replicas && s.Updated <= s.Replicas && s.ObservedGeneration <= c.Generation,
			"%s reports %+v", v.plane.CopyNames.Name(c.ID), s)
	}
}

func (v *invariants) podsChanged(id object.ID) {
	p := v.plane
	member := &p.Members[p.CopyNames.Pair(id).Cluster]
	var ready int32
	for _, pods := range member.Inside.Pods(id) {
		if pods.Ready {
			ready += pods.Count
		}
	}
	serving := max(p.Recorder.Count(recorder.Serving, id), 0)
	v.require(ready == serving, "%s has %d ready pods, and %d are recorded as serving", p.CopyNames.Name(id), ready, serving)
	v.require(!member.Dead || ready == 0, "%s serves in a dead cluster", p.CopyNames.Name(id))
}
