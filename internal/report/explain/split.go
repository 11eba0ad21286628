package explain

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Phase is what a workload that lacks pods is waiting for. A repair goes through the phases in order.
type Phase int

// The phases. In Blocked no repair is under way. Scheduling lasts until a copy is in its cluster.
const (
	Detection Phase = iota
	Blocked
	Toleration
	Queueing
	Scheduling
	Startup
	Phases
)

// Split is the time spent in each phase.
type Split [Phases]time.Duration

// Total adds up the phases.
func (s Split) Total() (total time.Duration) {
	for _, part := range s {
		total += part
	}
	return total
}

// handover is the longest time between two controllers' actions that still counts as one leading to the other.
const handover = time.Second

// Split divides the time, up to a moment, for which something held of a workload, such as figure.Segment.Down.
func (e *Examiner) Split(workload int, holds func(figure.Segment) bool, until time.Duration) (split Split) {
	w := &e.run.Workloads[workload]
	shortages := figure.Shortages(figure.Segments(e.run.Trace, w), holds)
	if len(shortages) == 0 {
		return split
	}
	turns := e.turns(workload)
	for _, shortage := range shortages {
		marks := e.marks(w, shortage, turns)
		for i, m := range marks {
			to := shortage.To
			if i+1 < len(marks) {
				to = marks[i+1].at
			}
			split[m.phase] += min(to, until) - min(m.at, until)
		}
	}
	return split
}

// mark is the beginning of a phase.
type mark struct {
	at    time.Duration
	phase Phase
}

// turns lists the workload's events along with the changes of its clusters' Ready conditions.
func (e *Examiner) turns(workload int) []*trace.Event {
	turns := slices.Clone(e.events[workload])
	for i := range e.run.Events {
		if event := &e.run.Events[i]; event.Reason == trace.ClusterNotReady &&
			lists(series.At(series.Listed(e.run.Workloads[workload].Scheduled), event.At-1), event.Cluster) {
			turns = append(turns, event)
		}
	}
	slices.SortStableFunc(turns, func(a, b *trace.Event) int { return cmp.Compare(a.At, b.At) })
	return turns
}

func (e *Examiner) marks(w *trace.Workload, shortage figure.Shortage, turns []*trace.Event) []mark {
	first, _ := slices.BinarySearchFunc(turns, shortage.From, func(event *trace.Event, at time.Duration) int { return cmp.Compare(event.At, at) })
	marks := []mark{{shortage.From, e.opening(w, shortage.From, turns[first:])}}
	starting := int32(trace.None)
	var ending *trace.Event
	// waiting holds how far the repair has come for each cluster that is still to be left.
	waiting := map[int32]Phase{}
	for _, event := range turns[first:] {
		if event.At > shortage.To {
			break
		}
		last := &marks[len(marks)-1]
		phase, turns := e.phaseAfter(event)
		switch {
		case event.Reason == trace.Evicted || event.Reason == trace.PodsReady:
			delete(waiting, event.Cluster)
		case turns && phase <= Queueing && event.Reason != trace.UnhealthyNoted:
			waiting[event.Cluster] = phase
		}
		if event.Reason == trace.PodsReady {
			if ending = event; last.phase == Startup && event.Cluster == starting {
				marks, starting = append(marks, mark{event.At, afterSomePods(w, event, waiting)}), trace.None
				if marks[len(marks)-1].phase == Startup {
					starting = event.Cluster
				}
			}
			continue
		}
		// Only trouble in the cluster that was starting the pods sets a repair back, while a new loss may start one.
		setback := event.Cluster == starting && starting != trace.None && phase != Toleration || last.phase == Blocked
		if !turns || phase < last.phase && !setback {
			continue
		}
		if starting = trace.None; phase == Startup {
			starting = event.Cluster
		}
		if last.phase == Blocked && event.At-last.at < handover && len(marks) > 1 {
			last.phase = marks[len(marks)-2].phase
		}
		marks = append(marks, mark{event.At, phase})
	}
	return e.withRestart(marks, ending, shortage)
}

// afterSomePods gives what is left to wait for once some pods are Ready.
func afterSomePods(w *trace.Workload, ready *trace.Event, waiting map[int32]Phase) Phase {
	state := StateAt(w, ready.At)
	switch pending := count(state.Pending, ready.Cluster); {
	case ready.To+pending < count(state.Deployed, ready.Cluster):
		return Startup
	case len(waiting) > 0:
		return slices.Max(slices.Collect(maps.Values(waiting)))
	case pending > 0:
		return Blocked
	}
	return Startup
}

// withRestart adds the start-up of pods that came back where they were, after a step recovered or healed them.
func (e *Examiner) withRestart(marks []mark, ending *trace.Event, shortage figure.Shortage) []mark {
	if shortage.Open || ending == nil || ending.At != shortage.To {
		return marks
	}
	for _, cause := range slices.Backward(e.Chain(ending)) {
		if cause.At <= shortage.From || cause.Reason == trace.CopyCreated || cause.Reason == trace.CopyUpdated {
			break
		}
		if cause.Reason == trace.StepPlayed {
			return append(slices.DeleteFunc(marks, func(m mark) bool { return m.at >= cause.At }), mark{cause.At, Startup})
		}
	}
	return marks
}

// opening tells from the way in which a shortage began what it first waits for.
func (e *Examiner) opening(w *trace.Workload, from time.Duration, turns []*trace.Event) Phase {
	now, before := StateAt(w, from), StateAt(w, max(from-1, 0))
	switch {
	case from == 0 && !slices.ContainsFunc(turns, func(event *trace.Event) bool { return event.At == 0 && event.Reason == trace.PodsLost }):
		return Blocked
	case from > 0 && now.Serving.Total() >= before.Serving.Total(), now.Deployed.Total() < before.Deployed.Total():
		return Scheduling
	}
	for _, event := range turns {
		if event.At > from {
			break
		}
		if event.Reason == trace.PodsLost && slices.ContainsFunc(e.Chain(event), func(cause *trace.Event) bool {
			return cause.Reason == trace.RolloutStarted || cause.Reason == trace.CopyUpdated || cause.Reason == trace.CopyDeleted
		}) {
			if lists(now.Scheduled, event.Cluster) && count(now.Deployed, event.Cluster) > 0 {
				return Startup
			}
			return Scheduling
		}
	}
	return Detection
}

func (e *Examiner) phaseAfter(event *trace.Event) (phase Phase, turns bool) {
	switch event.Reason {
	case trace.PodsLost:
		return Detection, Lost(&e.run.Clusters[event.Cluster], event.At)
	case trace.ClusterNotReady:
		return Blocked, true
	case trace.HealthGathered:
		return Blocked, event.Fact == trace.Unhealthy && e.followsLostPods(event)
	case trace.TaintTolerated:
		return Toleration, event.To != trace.None
	case trace.UnhealthyNoted:
		return Toleration, true
	case trace.EvictionQueued:
		return Queueing, true
	case trace.Evicted, trace.Descheduled, trace.Scheduled:
		return Scheduling, true
	case trace.CopyCreated, trace.CopyUpdated:
		return Startup, event.To > event.From
	case trace.PodsPending:
		if event.To > event.From {
			deployed := count(StateAt(&e.run.Workloads[event.Workload], event.At).Deployed, event.Cluster)
			return Blocked, event.To >= deployed
		}
		return Startup, lists(StateAt(&e.run.Workloads[event.Workload], event.At).Scheduled, event.Cluster) && !Lost(&e.run.Clusters[event.Cluster], event.At)
	}
	return 0, false
}

// followsLostPods tells a report of crashed pods from one of pods that are starting.
func (e *Examiner) followsLostPods(report *trace.Event) bool {
	for _, event := range slices.Backward(e.EventsUpTo(int(report.Workload), report.At)) {
		if event.Cluster == report.Cluster && (event.Reason == trace.PodsLost || event.Reason == trace.CopyCreated || event.Reason == trace.CopyUpdated) {
			return event.Reason == trace.PodsLost
		}
	}
	return false
}
