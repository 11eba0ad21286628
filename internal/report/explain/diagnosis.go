package explain

import (
	"cmp"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Settings knows what no event shows: the conditions of a move that were never reached because an earlier one failed.
// Each method but Policy gives a sentence, with its cure, for every condition that is missing.
type Settings interface {
	OnLoss(workload, cluster string) []string
	OnTaint(workload, cluster string) []string
	OnUnhealthy(workload, cluster string) []string
	OnBackup(workload, cluster string) []string
	OnReturn(workload, cluster string) []string
	// Policy names the policy that claims a workload at time zero.
	Policy(workload string) string
}

// Examiner answers questions about one run, which must have its events.
type Examiner struct {
	run      *outcome.Run
	settings Settings
	// events is indexed by workload.
	events [][]*trace.Event
}

// NewExaminer sorts a run's events by workload.
func NewExaminer(run *outcome.Run, settings Settings) *Examiner {
	e := &Examiner{run: run, settings: settings, events: make([][]*trace.Event, len(run.Workloads))}
	for i := range run.Events {
		if event := &run.Events[i]; event.Workload != trace.None {
			e.events[event.Workload] = append(e.events[event.Workload], event)
		}
	}
	return e
}

// EventsUpTo returns a workload's events up to and including a time.
func (e *Examiner) EventsUpTo(workload int, at time.Duration) []*trace.Event {
	end, _ := slices.BinarySearchFunc(e.events[workload], at+1, func(event *trace.Event, at time.Duration) int { return cmp.Compare(event.At, at) })
	return e.events[workload][:end]
}

// Chain returns an event and those that led to it, the earliest first.
func (e *Examiner) Chain(event *trace.Event) (chain []*trace.Event) {
	for limit := trace.EventID(len(e.run.Events) + 1); event != nil; event = e.run.Event(limit) {
		if chain = append(chain, event); event.Cause >= limit {
			break
		}
		limit = event.Cause
	}
	slices.Reverse(chain)
	return chain
}

// State is a workload's series at one time.
type State struct{ Scheduled, Deployed, Serving, Pending, Evicting series.Counts }

// StateAt reads a workload's series.
func StateAt(w *trace.Workload, at time.Duration) State {
	listed := func(changes []trace.Change) series.Counts { return series.At(series.Listed(changes), at) }
	return State{listed(w.Scheduled), listed(w.Deployed), series.At(series.Pods(w.Serving), at), series.At(series.Pods(w.Pending), at), listed(w.Evicting)}
}

// Lost reports whether a cluster is dead or cut off.
func Lost(cluster *trace.Cluster, at time.Duration) bool {
	state := series.ValueAt(cluster.State, at)
	return state == trace.Failed || state == trace.Disconnected
}

func count(counts series.Counts, cluster int32) int32 {
	n, _ := counts.Of(cluster)
	return n
}

func lists(counts series.Counts, cluster int32) bool {
	_, listed := counts.Of(cluster)
	return listed
}
