// Package outcome holds what every rendering of a run starts from.
package outcome

import (
	"errors"
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Run is a trace with its figures and the verdicts on its expectations.
type Run struct {
	*trace.Trace
	Figures      figure.Sheet
	Expectations []Expectation
	// File is the scenario's, unless the run was read back from JSON.
	File string
	// Recorded marks a recording of a real Karmada, which has no seed, steps, events or real cluster states.
	Recorded bool
	Evidence Evidence
	// Terse leaves out the words for an expectation that holds, which nobody reads of one run among thousands.
	Terse bool
	// Narrowed marks what Narrow has left of a run.
	Narrowed bool
	// GroupBy is the label, or "namespace", by which a report groups the workloads.
	GroupBy       string
	shownClusters []bool
	// spelt, if set, gives the workloads that answer to each name.
	spelt func() map[string][]int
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

// Measure works out the figures of a trace, which must not change afterwards.
func Measure(run *trace.Trace) *Run {
	return &Run{Trace: run, Figures: figure.Measure(run), spelt: indexOfNames(run.Workloads)}
}

// Unplayed is a run of which only the names and labels of its workloads are known, to pick among them.
func Unplayed(workloads []trace.Workload) *Run {
	return &Run{Trace: &trace.Trace{Workloads: workloads}, spelt: indexOfNames(workloads)}
}

// Expect adds a verdict on each claim. A broken one is no error,
// but one that the run cannot decide is: a glob that matches nothing, for instance.
func (r *Run) Expect(claims []Claim) error {
	var faults []error
	reader := &series.Reader{Run: r.Trace}
	r.Expectations = slices.Grow(r.Expectations, len(claims))
	for i := range claims {
		verdict, err := verdictOn(r, reader, &claims[i])
		if err == nil {
			r.Expectations = append(r.Expectations, verdict)
			continue
		}
		// The figures of one entry share their glob, and so its fault.
		err = fmt.Errorf("%s: %w", claims[i].Place, err)
		if len(faults) == 0 || faults[len(faults)-1].Error() != err.Error() {
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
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
