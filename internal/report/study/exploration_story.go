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

// Break finds the event with which the run broke: the last in its story about the broken workload, up to the moment
// that the expectation names. It is 0 if there is none. The failure must have its run.
func (f *Failure) Break() trace.EventID {
	broken := append(f.Run.Broken(), outcome.Expectation{})[0]
	for i := len(f.Run.Events) - 1; i >= 0 && broken.Seconds != nil; i-- {
		event := &f.Run.Events[i]
		// An expectation's time is rounded.
		timely := event.At < series.Duration(*broken.Seconds)+time.Microsecond
		if timely && event.Workload != trace.None && f.Run.Workloads[event.Workload].Name == broken.Subject &&
			event.Reason != trace.StaleRead && slices.Contains(plot, event.Reason) {
			return trace.EventID(i + 1)
		}
	}
	return 0
}

// withoutAsides drops updates that change no count, and reports of health where no eviction waits for them.
func withoutAsides(events []*trace.Event) []*trace.Event {
	evicts := slices.ContainsFunc(events, func(e *trace.Event) bool { return e.Reason == trace.Evicted })
	return slices.DeleteFunc(events, func(e *trace.Event) bool {
		return e.Reason == trace.CopyUpdated && e.From == e.To || e.Reason == trace.HealthGathered && !evicts
	})
}

func span(run *outcome.Run, broken outcome.Expectation) (from, to time.Duration) {
	trouble := run.Duration
	if broken.Seconds != nil {
		trouble = series.Duration(*broken.Seconds)
	}
	to = trouble + aftermath
	for i := range run.Events {
		if event := &run.Events[i]; event.Reason == trace.Delayed {
			trouble = min(trouble, event.At)
			// Downtime that is too long begins before the delay that makes it so.
			if event.At > to {
				to = run.Duration
			}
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
