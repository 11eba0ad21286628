package explain

import (
	"cmp"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// obstacles are the reasons for which something did not happen, the most telling first.
var obstacles = []trace.Reason{
	trace.NoPolicy, trace.ScheduleFailed, trace.WorkHeld, trace.EvictionOff, trace.EvictionFailed, trace.TaintTolerated,
	trace.PodsPending, trace.UnhealthyNoted, trace.BindingHeld, trace.DispatchHeld, trace.AutoscalerError,
	trace.AutoscalerHeld, trace.NoCommonTarget, trace.SyncWaiting, trace.ObjectRefused,
}

// turns are the actions that no series shows as well.
var turns = []trace.Reason{
	trace.Evicted, trace.Descheduled, trace.Autoscaled, trace.RebalanceAsked, trace.PolicyPreempted, trace.PolicyReleased,
	trace.CopyAbandoned, trace.RolloutStarted, trace.JobFinished, trace.DriftReverted, trace.ClusterRemoved,
	trace.ProcessDown, trace.ProcessUp, trace.Delayed,
}

// between returns a workload's events from one time to another, both included.
func (t *Engine) between(workload int32, from, to time.Duration) []*trace.Event {
	index := func(at time.Duration) int {
		i, _ := slices.BinarySearchFunc(t.events[workload], at, func(e *trace.Event, at time.Duration) int { return cmp.Compare(e.At, at) })
		return i
	}
	return t.events[workload][index(from):max(index(from), index(to+1))]
}

// draftReasons adds the events that say why something moved, or why it did not.
func (t *Engine) draftReasons(workload int32) {
	wording := words.NewWording(t.run.Trace)
	for _, event := range t.between(workload, 0, t.run.Duration) {
		d := draft{at: event.At, order: ofEvent, subjects: []string{""}, after: wording.Event(event), weight: normal}
		if workload != trace.None {
			d.subjects, d.after = []string{t.names[workload]}, ": "+d.after
		}
		switch {
		case event.Reason == trace.Evicted:
			d.weight = essential
		case slices.Contains(turns, event.Reason):
		case event.Reason == trace.EvictionEnded && t.endMatters(event):
		case event.Reason == trace.ScheduleKept && t.wasAskedToMove(event):
			d.tone, d.weight = document.Caution, essential
		case !t.obstructs(event):
			continue
		case event.Reason == trace.AutoscalerHeld:
			// Its numbers differ from pass to pass.
			d.retry, d.weight = string(event.Reason), detail
		default:
			d.retry, d.tone = d.after, document.Caution
		}
		t.drafts = append(t.drafts, d)
	}
}

// obstructs tells a real obstacle from one that was gone at once, or in nobody's way.
func (t *Engine) obstructs(event *trace.Event) bool {
	if event.Workload == trace.None || !slices.Contains(obstacles, event.Reason) {
		return slices.Contains(obstacles, event.Reason)
	}
	workload := int(event.Workload)
	soon := func(reasons ...trace.Reason) bool {
		return t.happened(workload, event.At, event.At+together, reasons...)
	}
	switch event.Reason {
	case trace.PodsPending, trace.TaintTolerated:
		return event.To != 0
	case trace.ScheduleFailed:
		return !soon(trace.Scheduled)
	case trace.NoPolicy, trace.BindingHeld:
		return !soon(trace.BindingUpdated, trace.PolicyClaimed)
	case trace.WorkHeld:
		return !soon(trace.WorkCreated, trace.WorkUpdated)
	case trace.DispatchHeld:
		_, wanted := t.scheduledAt(workload, event.At).Of(event.Cluster)
		return wanted && !soon(trace.CopyCreated)
	case trace.UnhealthyNoted:
		starting := t.happened(workload, event.At-promptly, event.At, trace.CopyCreated, trace.CopyUpdated)
		return !starting || t.happened(workload, event.At, event.At+time.Duration(event.To)*time.Second+inOneGo, trace.Evicted)
	}
	return true
}

// endMatters is false of the usual end of an eviction, which comes when all the new pods serve.
func (t *Engine) endMatters(event *trace.Event) bool {
	if event.Fact != trace.TaskReplaced || event.Workload == trace.None {
		return true
	}
	serving := t.servingAt(int(event.Workload), event.At)
	return slices.ContainsFunc(t.scheduledAt(int(event.Workload), event.At), func(target series.Entry) bool {
		count, _ := serving.Of(target.Cluster)
		return count < target.Count
	})
}

// wasAskedToMove tells a pass of the scheduler from which the user expected a move from one that was routine.
func (t *Engine) wasAskedToMove(event *trace.Event) bool {
	const nearCauses = 3
	cause := t.run.Event(event.Cause)
	for range nearCauses {
		if cause == nil || cause.Reason == trace.Scheduled || cause.Reason == trace.ScheduleKept {
			return false
		}
		if cause.Reason == trace.RebalanceAsked {
			return true
		}
		cause = t.run.Event(cause.Cause)
	}
	return false
}

// rootStep follows a chain of causes back to the step that started it.
func (t *Engine) rootStep(id trace.EventID) *trace.Event {
	for event := t.run.Event(id); event != nil; event = t.run.Event(id) {
		if event.Reason == trace.StepPlayed {
			return event
		}
		if event.Cause >= id {
			break
		}
		id = event.Cause
	}
	return nil
}
