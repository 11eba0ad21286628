package explain

import (
	"cmp"
	"slices"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

const evictionWorker = "eviction-worker"

// down is the sort of the holds that stand for the time from a ProcessDown to its ProcessUp.
const down trace.HoldSort = "down"

// stages says when a workload is waiting for a component, so that the component's holds are its own. A component
// holds up much that nobody waits for, such as the deletion of a copy in a dead cluster. The place is that of the hold.
// The first row that applies counts, so the later stages of a repair come before the earlier.
var stages = []struct {
	component string
	awaited   func(*wait, *place, *trace.Hold) bool
}{
	{"agent", func(w *wait, p *place, _ *trace.Hold) bool { return w.phase == Scheduling && p.unsent() }},
	{"controller-manager", func(w *wait, p *place, hold *trace.Hold) bool {
		// A process that had the lock before the loss would have waited out the threshold, which a new one does not.
		if w.phase == Detection && hold.Sort == trace.Timed {
			return w.from <= hold.From
		}
		return w.phase != Scheduling || p.history.anyUnsent() || p.history.awaitsDetector()
	}},
	{"execution-controller", func(w *wait, p *place, hold *trace.Hold) bool {
		return w.phase == Scheduling && p.unsent() && p.lastWrite() != "" || w.lacks(hold) && p.cluster == w.cluster
	}},
	{"cluster-status-controller", func(w *wait, p *place, hold *trace.Hold) bool {
		if hold.Flag != "cluster-success-threshold" || p.cluster == trace.None {
			return w.awaitsNews(p)
		}
		back := firstAfter(p.member().Ready, hold.From, true)
		return slices.Contains(p.history.clusters, p.cluster) && w.phase != Detection && !p.lost && !p.ready && back <= w.to && w.to-back < inOneGo && w.to < p.history.run.Duration
	}},
	{"graceful-eviction-controller", func(w *wait, p *place, hold *trace.Hold) bool {
		held := func(event *trace.Event) bool { return event.Reason == trace.WorkHeld }
		if hold.Sort != trace.Timed || w.phase != Scheduling || !p.evicting() || !w.endsWithTimeout(hold) {
			return false
		}
		// A cluster that is well again is kept from the workload for as long as its task lasts.
		returns := p.history.changes.scheduled.next(hold.To-1, p.cluster, change.rises).at-hold.To < promptly
		return p.lost && p.history.anyUnsent() && slices.ContainsFunc(p.history.standing, held) ||
			returns && p.ready && !p.tainted && len(p.history.scheduled) == 0
	}},
	{"binding-controller", func(w *wait, p *place, hold *trace.Hold) bool {
		return w.lacks(hold) || w.phase == Scheduling && slices.ContainsFunc(p.history.clusters, func(cluster int32) bool {
			there := p.history.placeIn(cluster, nil)
			return there.unsent() && there.lastWrite() == ""
		})
	}},
	{"dependencies-distributor", func(w *wait, _ *place, _ *trace.Hold) bool {
		return w.event != nil && w.event.Reason == trace.PodsWaiting
	}},
	{"scheduler", func(w *wait, p *place, hold *trace.Hold) bool {
		return w.lacks(hold) || w.phase == Scheduling && !p.history.anyUnsent() && !p.history.awaitsDetector()
	}},
	{"detector", func(w *wait, p *place, hold *trace.Hold) bool {
		return w.lacks(hold) || w.phase == Scheduling && p.history.awaitsDetector()
	}},
	{"descheduler", func(_ *wait, p *place, hold *trace.Hold) bool { return hold.Sort == trace.Timed && p.pending > 0 }},
	{evictionWorker, func(w *wait, p *place, hold *trace.Hold) bool {
		return w.lacks(hold) || w.phase == Queueing && p.scheduled && p.tainted
	}},
	{"application-failover-controller", func(w *wait, _ *place, _ *trace.Hold) bool { return w.phase == Blocked && !w.lost && w.unready > 0 }},
	{"binding-status-controller", func(w *wait, _ *place, _ *trace.Hold) bool { return w.phase == Detection && !w.lost }},
	{"work-status-controller", func(w *wait, p *place, _ *trace.Hold) bool {
		return w.phase == Detection && !w.lost && p.cluster == w.cluster
	}},
	{"taint-manager", func(w *wait, p *place, _ *trace.Hold) bool { return w.phase == Blocked && p.scheduled && p.lost }},
	{"cluster-taint-policy-controller", func(w *wait, p *place, _ *trace.Hold) bool {
		return w.phase == Blocked && p.scheduled && p.lost && !p.tainted
	}},
	{"cluster-monitor", func(w *wait, p *place, _ *trace.Hold) bool { return w.awaitsNews(p) }},
}

// endsWithTimeout reports whether the timeout of an eviction sets the length of a wait. It does not if the wait is over
// before it runs out, nor if the timeout of an earlier eviction took the pods, as a shorter one would only shift the wait.
func (w *wait) endsWithTimeout(hold *trace.Hold) bool {
	h := w.history
	tookPods := func(event *trace.Event) bool {
		lost := h.changes.serving.next(event.At, event.Cluster, change.falls)
		return event.Fact == trace.TaskTimedOut && lost.at <= w.from && w.from-event.At < promptly
	}
	return (hold.To <= w.to+together || w.to == h.run.Duration) && !slices.ContainsFunc(h.engine.Events(h.index, hold.From, w.from), tookPods)
}

// unsent reports whether a cluster that is well has not been given its share. One that is being unjoined never will be.
func (p *place) unsent() bool {
	h := p.history
	lacks := p.scheduled && !p.lost && (!h.deployed.Has(p.cluster) || h.deployed.In(p.cluster) < h.scheduled.In(p.cluster))
	return lacks && p.lastWrite() != trace.WorkDeleted
}

func (h *history) anyUnsent() bool {
	return slices.ContainsFunc(h.clusters, func(cluster int32) bool { return h.placeIn(cluster, nil).unsent() })
}

// lastWrite says what was last done to the Work, if anything was since the cluster's share changed.
func (p *place) lastWrite() trace.Reason {
	h := p.history
	for _, event := range slices.Backward(h.engine.Events(h.index, h.changes.scheduled.last(p.at, p.cluster).at, p.at)) {
		if event.Cluster == p.cluster && slices.Contains(reasons{trace.WorkCreated, trace.WorkUpdated, trace.WorkDeleted}, event.Reason) {
			return event.Reason
		}
	}
	return ""
}

// awaitsDetector reports whether the template's count has changed, and the binding has not heard of it.
func (h *history) awaitsDetector() bool {
	var changed time.Duration
	for _, point := range h.workload.Replicas {
		if point.At <= h.at {
			changed = point.At
		}
	}
	return changed > 0 && !h.engine.happened(h.index, changed, h.at, trace.BindingUpdated)
}

// lacks reports whether a hold is that of the object without which the pods cannot start.
func (w *wait) lacks(hold *trace.Hold) bool {
	return hold.Workload != trace.None && int(hold.Workload) != w.history.index
}

// linkDetections gives each detection the cluster whose notice ends it, and the next one that the same repair waits for.
func linkDetections(waits []wait) {
	var later *wait
	for i := range slices.Backward(waits) {
		switch w := &waits[i]; {
		case w.phase == Startup && w.down:
			later = nil
		case w.phase == Detection && w.lost:
			w.noticed, w.later = w.noticedAtTheEnd(), later
			later = w
		}
	}
}

// decisive returns the detection whose end lets the repair go on. That is the last one of a cluster that is
// lost by now, since replicas that are evicted from one dead cluster can be sent to another.
func (w *wait) decisive() *wait {
	for w.later != nil && Lost(&w.history.run.Clusters[w.later.noticed], w.history.at) {
		w = w.later
	}
	return w
}

// noticedAtTheEnd returns the lost cluster whose notice ends a detection, or the wait's own if none does.
func (w *wait) noticedAtTheEnd() int32 {
	found, last := w.cluster, time.Duration(0)
	for _, cluster := range w.history.clusters {
		if at := firstAfter(w.history.run.Clusters[cluster].Ready, w.to-together, false); last < at && at <= w.to {
			found, last = cluster, at
		}
	}
	return found
}

// overtaken reports whether something else ends a detection, such as the cluster's return. Its flags then set no length.
func (w *wait) overtaken() bool {
	run, last := w.history.run, w.decisive()
	return w.phase == Detection && w.lost && last.to-w.from > together && last.to < run.Duration &&
		firstAfter(run.Clusters[last.noticed].Ready, w.from, false) > last.to
}

func (w *wait) awaitsNews(p *place) bool {
	return w.phase == Detection && w.lost && p.cluster == w.decisive().noticed
}

// probed reports whether a probe finds the loss that is being waited on, which none does in Pull mode.
func (w *wait) probed() bool {
	cluster, lostAt := w.decisive().noticed, time.Duration(0)
	for _, state := range w.history.run.Clusters[cluster].State {
		if state.At <= w.history.at {
			lostAt = state.At
		}
	}
	return slices.ContainsFunc(w.history.engine.Events(trace.None, min(lostAt, w.from), w.decisive().to), func(event *trace.Event) bool {
		return event.Reason == trace.ProbeFailed && event.Cluster == cluster
	})
}

// holdsIn lists the holds that may bear on a wait: timers first, and then by their ends, as the first to end lets the repair go on.
func (h *history) holdsIn(w *wait) (found []*trace.Hold) {
	holds := h.engine.holds()
	candidates := [][]*trace.Hold{holds[h.index], holds[trace.None]}
	if w.event != nil && w.event.Reason == trace.PodsWaiting {
		if lacked, err := h.run.FindWorkload(w.event.Detail); err == nil {
			candidates = append(candidates, holds[lacked])
		}
	}
	for _, some := range candidates {
		for _, hold := range some {
			if hold.From < w.to && w.from < hold.To {
				found = append(found, hold)
			}
		}
	}
	end := func(hold *trace.Hold) time.Duration {
		if hold.Sort == trace.Timed {
			return 0
		}
		return hold.To
	}
	slices.SortStableFunc(found, func(a, b *trace.Hold) int { return cmp.Compare(end(a), end(b)) })
	return found
}

// sortHolds sorts a run's holds as New does its events.
func (e *Engine) sortHolds() map[int][]*trace.Hold {
	holds := map[int][]*trace.Hold{}
	for i := range e.run.Holds {
		hold := &e.run.Holds[i]
		holds[int(hold.Workload)] = append(holds[int(hold.Workload)], hold)
	}
	type process struct {
		name    string
		cluster int32
	}
	stopped := map[process]*trace.Hold{}
	for _, event := range e.events[trace.None] {
		switch p := (process{event.Detail, event.Cluster}); {
		case event.Reason == trace.ProcessDown:
			stopped[p] = &trace.Hold{
				From: event.At, To: e.run.Duration, Workload: trace.None, Cluster: p.cluster, Sort: down, Component: p.name, Process: p.name,
			}
			holds[trace.None] = append(holds[trace.None], stopped[p])
		case event.Reason == trace.ProcessUp && stopped[p] != nil:
			stopped[p].To = event.At
		}
	}
	return holds
}
