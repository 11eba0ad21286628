package study

import (
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Line is one line of a failure's story.
type Line struct {
	At     float64      `json:"t"`
	Reason trace.Reason `json:"reason,omitempty"`
	Text   string       `json:"text"`
}

// plot lists the reasons that carry a story. The rest are the plumbing between them.
var plot = []trace.Reason{
	trace.StepPlayed, trace.ObjectApplied, trace.ObjectDeleted, trace.DriftReverted, trace.ProcessDown, trace.ProcessUp,
	trace.ClusterReady, trace.ClusterNotReady, trace.TaintAdded, trace.TaintRemoved,
	trace.PolicyReleased, trace.PolicyPreempted, trace.BindingUpdated, trace.RebalanceAsked,
	trace.Scheduled, trace.ScheduleFailed, trace.Descheduled, trace.Autoscaled, trace.Evicted, trace.EvictionEnded,
	trace.CopyCreated, trace.CopyUpdated, trace.CopyDeleted, trace.CopyAbandoned, trace.HealthGathered,
	trace.PodsReady, trace.PodsLost, trace.PodsPending, trace.StaleRead,
}

// aftermath is how long the story goes on past the break, to show what came too late.
const aftermath = 100 * time.Millisecond

// tell follows the broken workload from the step before the trouble to the break.
func tell(run *outcome.Run) []Line {
	// A run that broke nothing is told whole.
	broken := append(run.Broken(), outcome.Expectation{})[0]
	workload := int32(slices.IndexFunc(run.Workloads, func(w trace.Workload) bool { return w.Name == broken.Subject }))
	from, to := span(run, broken)
	var told []*trace.Event
	for i := range run.Events {
		event := &run.Events[i]
		concerned := workload == trace.None || event.Workload == trace.None || event.Workload == workload
		timely := from <= event.At && event.At <= to
		if event.Reason == trace.Delayed || concerned && timely && slices.Contains(plot, event.Reason) {
			told = append(told, event)
		}
	}
	return linesOf(run, abridge(withoutIdleReads(withoutAsides(told))))
}

// Break finds the event with which the run broke, or 0. That is the broken workload's last up to the moment that the
// expectation names or, if a delay only made that trouble last, its first after the delay. The failure must have its run.
func (f *Failure) Break() (found trace.EventID) {
	broken, resumed := append(f.Run.Broken(), outcome.Expectation{})[0], time.Duration(0)
	trouble := troubleAt(f.Run, broken)
	for i := range f.Run.Events {
		event := &f.Run.Events[i]
		if event.Reason == trace.Delayed && event.At > trouble {
			resumed = max(resumed, event.At+time.Duration(event.To)*time.Millisecond)
		}
	}
	for i := range f.Run.Events {
		event := &f.Run.Events[i]
		if event.Workload == trace.None || f.Run.Workloads[event.Workload].Name != broken.Subject ||
			event.Reason == trace.StaleRead || !slices.Contains(plot, event.Reason) {
			continue
		}
		if event.At <= trouble {
			found = trace.EventID(i + 1)
		} else if resumed > 0 && event.At >= resumed {
			return trace.EventID(i + 1)
		}
	}
	return found
}

func troubleAt(run *outcome.Run, broken outcome.Expectation) time.Duration {
	if broken.Seconds == nil {
		return run.Duration
	}
	return series.Duration(*broken.Seconds)
}

// withoutAsides drops updates that change no count, and reports of health where no eviction waits for them.
func withoutAsides(events []*trace.Event) []*trace.Event {
	evicts := slices.ContainsFunc(events, func(e *trace.Event) bool { return e.Reason == trace.Evicted })
	return slices.DeleteFunc(events, func(e *trace.Event) bool {
		return e.Reason == trace.CopyUpdated && e.From == e.To || e.Reason == trace.HealthGathered && !evicts
	})
}

func span(run *outcome.Run, broken outcome.Expectation) (from, to time.Duration) {
	trouble := troubleAt(run, broken)
	to = trouble + aftermath
	for i := range run.Events {
		if event := &run.Events[i]; event.Reason == trace.Delayed {
			// Downtime that is too long begins before the delay that makes it so.
			if event.At > troubleAt(run, broken) {
				to = run.Duration
			}
			trouble = min(trouble, event.At)
		}
	}
	// Steps in quick succession are one change.
	const oneChange = 10 * time.Second
	from = -1
	for _, step := range slices.Backward(run.Steps) {
		if step.At <= trouble && (from < 0 || from-step.At < oneChange) {
			from = step.At
		}
	}
	return max(from, 0), to
}

// withoutIdleReads drops the stale reads of passes that went on to do nothing of note.
func withoutIdleReads(events []*trace.Event) []*trace.Event {
	type pass struct {
		component string
		began     time.Duration
	}
	acted := map[pass]bool{}
	for _, event := range events {
		if event.Reason != trace.StaleRead && event.Reason != trace.Delayed {
			acted[pass{event.Component, event.Began}] = true
		}
	}
	return slices.DeleteFunc(events, func(e *trace.Event) bool { return e.Reason == trace.StaleRead && !acted[pass{e.Component, e.Began}] })
}

// abridge keeps the start, the end and the delays of a long story. Nil stands for what is left out.
func abridge(events []*trace.Event) []*trace.Event {
	const head, tail = 10, 30
	var kept []*trace.Event
	for i, event := range events {
		if i < head || i >= len(events)-tail || event.Reason == trace.Delayed {
			kept = append(kept, event)
		} else if kept[len(kept)-1] != nil {
			kept = append(kept, nil)
		}
	}
	return kept
}

func linesOf(run *outcome.Run, events []*trace.Event) []Line {
	names, wording := run.ShortNames(), words.NewWording(run.Trace)
	lines := []Line{}
	for _, event := range events {
		if event == nil {
			lines = append(lines, Line{At: lines[len(lines)-1].At, Text: "..."})
			continue
		}
		if event.Reason == trace.EvictionEnded && event.Fact == trace.TaskReplaced {
			lines = append(lines, staleHealth(run, event)...)
		}
		text := wording.Sentence(event, names)
		if slices.Contains([]trace.Reason{trace.Delayed, trace.StaleRead, trace.ObjectApplied, trace.ObjectDeleted}, event.Reason) {
			// These name their object themselves.
			text = wording.Event(event)
		}
		lines = append(lines, Line{series.Seconds(event.At), event.Reason, text})
	}
	return lines
}

// staleHealth names the targets whose Healthy is from before they were given more replicas.
// No cache is behind here: the stale thing is the binding's own status.
func staleHealth(run *outcome.Run, ended *trace.Event) (lines []Line) {
	workload := &run.Workloads[ended.Workload]
	serving := series.At(workload.Serving, ended.At)
	for _, target := range series.At(workload.Scheduled, ended.At) {
		if ready := serving.In(target.Cluster); ready < target.Count && !reportedSinceScheduled(run, ended, target.Cluster) {
			lines = append(lines, Line{series.Seconds(ended.At), trace.StaleRead, fmt.Sprintf(
				"%s acts on a stale Healthy for %s, from before the rescheduling; it serves %d of %d",
				ended.Component, run.Clusters[target.Cluster].Name, ready, target.Count)})
		}
	}
	return lines
}

func reportedSinceScheduled(run *outcome.Run, ended *trace.Event, cluster int32) bool {
	for i := len(run.Events) - 1; i >= 0; i-- {
		switch event := &run.Events[i]; {
		case event.At > ended.Began || event.Workload != ended.Workload:
		case event.Reason == trace.Scheduled:
			return false
		case event.Reason == trace.HealthGathered && event.Cluster == cluster && event.Fact == trace.Healthy:
			return true
		}
	}
	return false
}
