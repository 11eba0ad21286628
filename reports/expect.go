package reports

import (
	"errors"
	"fmt"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/series"
)

type (
	// Expectation is one thing that must hold in a run, as package scenarios reads it from `expect`.
	Expectation = outcome.Claim
	// Test is the part of an Expectation that holds one figure or series against a value.
	Test = series.Test
	// Verdict is an entry of a result's `expectations`: Expect, Actual and OK,
	// and for a broken one the Subject and the time in Seconds.
	Verdict = outcome.Expectation
)

// FigureNames lists the figures by their names in results, expectations and comparisons.
func FigureNames() []string { return figure.Names() }

// Verdicts returns one for each expectation, in the scenario's order.
func (r *Result) Verdicts() []Verdict { return r.run.Expectations }

// Expect adds a verdict on each expectation. A broken one is no error,
// but one that the run cannot decide is: a glob that matches nothing, for instance.
func (r *Result) Expect(expectations []Expectation) error {
	var faults []error
	for i := range expectations {
		verdict, err := outcome.Judge(&r.run, &expectations[i])
		if err == nil {
			r.run.Expectations = append(r.run.Expectations, verdict)
			continue
		}
		// The figures of one entry share their glob, and so its fault.
		err = fmt.Errorf("%s: %w", expectations[i].Place, err)
		if len(faults) == 0 || faults[len(faults)-1].Error() != err.Error() {
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
}

// ExpectNoWorseThan adds a broken verdict for each workload that has downtime where the other run
// has none, or more excess churn.
func (r *Result) ExpectNoWorseThan(undisturbed *Result) {
	r.run.Expectations = append(r.run.Expectations, outcome.NoWorse(&r.run, &undisturbed.run)...)
}
