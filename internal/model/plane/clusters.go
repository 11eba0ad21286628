package plane

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

var errNoSuchMember = errors.New("no member of that name is among the scenario's clusters")

// putCluster registers a member, or replaces the labels and spec of its record.
func (p *Plane) putCluster(spec *api.Cluster, event trace.Event) error {
	id, ok := p.ClusterNames.Find(spec.Ref)
	if !ok {
		return errNoSuchMember
	}
	cluster, live := object.NewCluster(id, spec), p.Clusters.Get(id)
	cluster.Spec.Taints = slices.Clone(spec.Spec.Taints)
	for i := range cluster.Spec.Taints {
		taint := &cluster.Spec.Taints[i]
		if known := FindTaint(live, taint.Key, taint.Effect); known != nil && taint.TimeAdded.Equal(known.TimeAdded) {
			continue
		}
		// A user's own timestamp is on the scenario's calendar.
		added := p.Stamp()
		if !taint.TimeAdded.IsZero() {
			added = p.Reading(taint.TimeAdded)
		}
		taint.TimeAdded = object.Wall(added)
	}
	if live == nil {
		if !p.Members[id].Exported || !p.Settling {
			cluster.Status = api.ClusterStatus{APIs: spec.Status.APIs, APIsKnown: spec.Status.APIsKnown}
		}
		return p.Clusters.Create(cluster, event)
	}
	cluster.Header, cluster.Status = live.Header, live.Status
	if !reflect.DeepEqual(cluster.Spec, live.Spec) {
		cluster.Generation++
	} else if maps.Equal(cluster.Labels, live.Labels) {
		return nil
	}
	return p.Clusters.Update(cluster, event)
}

// FindTaint returns a cluster's taint of that key and effect, or nil.
func FindTaint(cluster *object.Cluster, key, effect string) *api.Taint {
	if cluster != nil {
		for i := range cluster.Spec.Taints {
			if taint := &cluster.Spec.Taints[i]; taint.Key == key && taint.Effect == effect {
				return taint
			}
		}
	}
	return nil
}

// WithTaint adds a taint as of now, unless the list has one of that key and effect.
func (p *Plane) WithTaint(taints []api.Taint, taint api.Taint) []api.Taint {
	if slices.ContainsFunc(taints, func(t api.Taint) bool { return t.Key == taint.Key && t.Effect == taint.Effect }) {
		return taints
	}
	taint.TimeAdded = object.Wall(p.Stamp())
	return append(slices.Clip(taints), taint)
}

// WithoutTaint drops the taints of a key and effect. An empty effect stands for any.
func WithoutTaint(taints []api.Taint, key, effect string) []api.Taint {
	matches := func(t api.Taint) bool { return t.Key == key && (effect == "" || t.Effect == effect) }
	if !slices.ContainsFunc(taints, matches) {
		return taints
	}
	return slices.DeleteFunc(slices.Clone(taints), matches)
}

// SetTaints updates a cluster's taints at the version that was read, and records each that came or went.
func (p *Plane) SetTaints(read *object.Cluster, taints []api.Taint) error {
	if live := p.Clusters.Get(read.ID); live == nil {
		return machinery.ErrNotFound
	} else if live.Version != read.Version {
		return machinery.ErrConflict
	}
	if slices.Equal(taints, read.Spec.Taints) {
		return nil
	}
	revised := machinery.Revise(read)
	revised.Spec.Taints = taints
	var last trace.Event
	note := func(reason trace.Reason, from, missingIn *object.Cluster) {
		for _, taint := range from.Spec.Taints {
			if FindTaint(missingIn, taint.Key, taint.Effect) == nil {
				p.Aside(last)
				last = object.ClusterEvent(reason, read.ID, taint.Key+":"+taint.Effect)
			}
		}
	}
	note(trace.TaintRemoved, read, revised)
	note(trace.TaintAdded, revised, read)
	return p.Clusters.Update(revised, last)
}
