// Package explain says why a workload lacks pods or does not move, for run, explain, drill and preview alike.
//
// The rules in obstacles.go list all that can stand in a workload's way. At each moment one obstacle leads, and the
// time counts towards its phase. A Finding words those waits in a sentence, and an Account adds them up in a table.
// All of it works from the series, so a recording is explained too. Events, where there are any, add the reasons.
package explain

import (
	"iter"
	"math"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	// together is the time within which two things count as happening at once.
	together = time.Second
	// promptly is the time within which one controller's action counts as the plain sequel of another's.
	promptly = 3 * time.Second
	// inOneGo is the time within which a repeat, or the same thing happening to another subject, is no news.
	inOneGo = 5 * time.Second
)

// Settings knows what no event shows: the conditions of a move that were never reached because an earlier one failed.
// Each method but Policy gives a sentence for every condition that is missing.
type Settings interface {
	OnLoss(workload, cluster string) []string
	OnTaint(workload, cluster string) []string
	OnUnhealthy(workload, cluster string) []string
	OnBackup(workload, cluster string) []string
	OnReturn(workload, cluster string) []string
	// Policy names the policy that claims a workload at time zero.
	Policy(workload string) string
}

// onPending asks the settings that know why pods have no room. Settings itself is released, and so cannot grow.
func onPending(s Settings, workload, cluster string) []string {
	if knows, ok := s.(interface {
		OnPending(workload, cluster string) []string
	}); ok {
		return knows.OnPending(workload, cluster)
	}
	return nil
}

// Engine answers questions about one run.
type Engine struct {
	run *outcome.Run
	// events holds those of each workload, and under trace.None those of no workload.
	events map[int][]*trace.Event
	// general holds the events that raise an obstacle for every workload in a cluster.
	general []*trace.Event
	// holds is sorted as events is.
	holds      func() map[int][]*trace.Hold
	selectedBy func() map[string][]int
}

// New sorts a run's events by workload.
func New(run *outcome.Run) *Engine {
	e := &Engine{run: run, events: map[int][]*trace.Event{}}
	e.holds, e.selectedBy = sync.OnceValue(e.sortHolds), sync.OnceValue(func() map[string][]int { return SelectedByService(run) })
	for i := range run.Events {
		event := &run.Events[i]
		e.events[int(event.Workload)] = append(e.events[int(event.Workload)], event)
		if event.Workload == trace.None && event.Cluster != trace.None && raises(event) {
			e.general = append(e.general, event)
		}
	}
	return e
}

// Events returns a workload's events from one time to another, both included.
func (e *Engine) Events(workload int, from, to time.Duration) []*trace.Event {
	events := e.events[workload]
	events = events[sort.Search(len(events), func(i int) bool { return events[i].At >= from }):]
	return events[:sort.Search(len(events), func(i int) bool { return events[i].At > to })]
}

func (e *Engine) happened(workload int, from, to time.Duration, reasons ...trace.Reason) bool {
	return slices.ContainsFunc(e.Events(workload, from, to), func(event *trace.Event) bool { return slices.Contains(reasons, event.Reason) })
}

// chain walks back from an event, which may be nil, through all that led to it.
func (e *Engine) chain(event *trace.Event) iter.Seq[*trace.Event] {
	return func(yield func(*trace.Event) bool) {
		// A cause comes before its effect, so the walk ends even in a trace that is damaged.
		for link, limit := event, trace.EventID(math.MaxInt32); link != nil && yield(link) && link.Cause < limit; {
			limit = link.Cause
			link = e.run.Event(limit)
		}
	}
}

// nearestCause returns the latest event of a chain that has one of some reasons, or nil if none is later than a time.
func (e *Engine) nearestCause(event *trace.Event, after time.Duration, reasons ...trace.Reason) *trace.Event {
	for cause := range e.chain(event) {
		if cause.At <= after {
			break
		}
		if slices.Contains(reasons, cause.Reason) {
			return cause
		}
	}
	return nil
}

// ignoresRebalance reports whether an event is a pass of the scheduler that a rebalancer asked for, and that moved nothing.
func (e *Engine) ignoresRebalance(event *trace.Event) bool {
	if event.Reason != trace.ScheduleKept {
		return false
	}
	cause := e.nearestCause(e.run.Event(event.Cause), math.MinInt64, trace.RebalanceAsked, trace.Scheduled, trace.ScheduleKept)
	return cause != nil && cause.Reason == trace.RebalanceAsked
}

// Obstacles words all that keeps pods from a workload at a time, each with the settings behind it.
func (e *Engine) Obstacles(workload int, at time.Duration, settings Settings) []string {
	return e.historyOf(workload).sentences(at, onCount, settings)
}

// Lost reports whether a cluster is dead or cut off.
func Lost(cluster *trace.Cluster, at time.Duration) bool {
	state := series.ValueAt(cluster.State, at)
	return state == trace.Failed || state == trace.Disconnected
}
