package world

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// warnOfPileUps finds the clusters that are overfull at time zero because workloads that go by room were all shown the same room.
func (w *World) warnOfPileUps() {
	if w.OneByOne {
		return
	}
	type pile struct {
		workloads, pending int32
		// blind is set once a workload that goes by room has followed another there.
		blind bool
	}
	piles := make([]pile, len(w.Members))
	for _, b := range w.Bindings.All() {
		if b == nil || b.Policy == nil || w.TemplateNames.Exported(b.ID) || !w.IsWorkload(b) {
			continue
		}
		for _, at := range w.CopyNames.Of(b.ID) {
			if w.Recorder.Count(recorder.Deployed, at.Copy) > 0 {
				p := &piles[at.Cluster]
				p.workloads++
				p.pending += max(w.Recorder.Count(recorder.Pending, at.Copy), 0)
				p.blind = p.blind || p.workloads > 1 && goesByRoom(b)
			}
		}
	}
	warned := false
	for i, p := range piles {
		m, cluster := &w.Members[i], w.Clusters.Get(object.ID(i))
		if !p.blind || p.pending == 0 || m.Exported || cluster == nil || !overfull(cluster.Status.Summary) {
			continue
		}
		event := object.ClusterEvent(trace.PiledUp, cluster.ID, "")
		event.Component = "scheduler"
		w.Aside(event)
		if !warned {
			warned = true
			w.Warn(warn.OverfilledAtStart, fmt.Sprintf(
				"%s has no room for %d of its pods at time zero: the manifests were applied in one burst, so each workload was placed "+
					"as if the clusters were empty; for a fleet that grew over time, set `arrival: oneByOne`", m.Name, p.pending))
		}
	}
}

func goesByRoom(b *object.Binding) bool {
	placement := &b.Policy.Placement
	return core.FollowsCapacity(placement) || len(placement.SpreadConstraints) > 0 && !core.IgnoresSpread(placement)
}

// overfull tells pods that lack room from those that wait for another reason.
func overfull(summary *api.ResourceSummary) bool {
	left := core.Unallocated(summary)
	return min(left.MilliCPU, left.Memory, left.Pods) < 0 ||
		slices.ContainsFunc(left.Extended, func(q api.Quantity) bool { return q.Value < 0 })
}
