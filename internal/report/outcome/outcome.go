// Package outcome holds what every rendering of a run starts from.
package outcome

import (
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/model/trace"
)

// Run is a trace with its figures and the verdicts on its expectations.
type Run struct {
	*trace.Trace
	Figures      figure.Sheet
	Expectations []Expectation
	// Recorded marks a recording of a real Karmada, which has no seed, steps, events or real cluster states.
	Recorded bool
	// Narrowed marks what Narrow has left of a run.
	Narrowed      bool
	shownClusters []bool
}

// Expectation is the verdict on one of a scenario's expectations.
type Expectation struct {
	Expect string `json:"expect"`
	Actual string `json:"actual"`
	OK     bool   `json:"ok"`
	// Subject is the first workload or cluster for which it is broken, and Seconds when, if that can be said.
	Subject string   `json:"subject,omitempty"`
	Seconds *float64 `json:"t,omitempty"`
	// Share is the share of many runs in which it has to hold; 0 stands for all.
	Share float64 `json:"share,omitempty"`
	// Place is the file and line that ask for it.
	Place string `json:"-"`
}

// Broken lists the expectations that have to hold in every run, and do not in this one.
func (r *Run) Broken() []Expectation { return r.unmet(false) }

// Excused lists those that do not hold either, but have to only in a share of runs.
func (r *Run) Excused() []Expectation { return r.unmet(true) }

func (r *Run) unmet(excused bool) (unmet []Expectation) {
	for _, expectation := range r.Expectations {
		if !expectation.OK && Excusable(expectation) == excused {
			unmet = append(unmet, expectation)
		}
	}
	return unmet
}

// Excusable reports whether some runs are allowed to miss the expectation.
func Excusable(e Expectation) bool { return e.Share > 0 && e.Share < 1 }

// Event returns the event with an ID, or nil if the trace does not have it.
func (r *Run) Event(id trace.EventID) *trace.Event {
	if id < 1 || int(id) > len(r.Events) {
		return nil
	}
	return &r.Events[id-1]
}
