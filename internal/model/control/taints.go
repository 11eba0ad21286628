package control

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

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
func WithTaint(taints []api.Taint, taint api.Taint, now sim.Time) []api.Taint {
	if slices.ContainsFunc(taints, func(t api.Taint) bool { return t.Key == taint.Key && t.Effect == taint.Effect }) {
		return taints
	}
	taint.TimeAdded = object.Wall(now)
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
func (c *Context) SetTaints(clusters *machinery.Store[*object.Cluster], read *object.Cluster, taints []api.Taint) error {
	if live := clusters.Get(read.ID); live == nil {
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
				c.Aside(last)
				last = object.ClusterEvent(reason, read.ID, taint.Key+":"+taint.Effect)
			}
		}
	}
	note(trace.TaintRemoved, read, revised)
	note(trace.TaintAdded, revised, read)
	return clusters.Update(revised, last)
}
