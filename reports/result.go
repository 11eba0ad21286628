// Package reports turns the trace of a run into figures, verdicts and their renderings.
//
// Most programs get a Result or another Report from package scenarios, and only read or write it.
// The constructors, and the methods that add to a report, are how package scenarios fills one.
package reports

import (
	"bytes"
	"fmt"
	"io"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/resultfile"
	"github.com/karmasim/karmasim/model/trace"
)

// Figures holds the figures of a workload, or their totals. Its fields are named as in a result's JSON:
// DowntimeSeconds, DegradedSeconds, RecoverySeconds, StrandedSeconds, ApartSeconds, Availability,
// Churn (Created, Deleted, Excess), MinServing, MaxDeployed, PeakReplicas, SurplusReplicaSeconds
// and SecondsAboveTarget. RecoverySeconds is +Inf where the JSON has null.
type Figures = figure.Set

// Result is one run, simulated or recorded, with its figures.
type Result struct{ run outcome.Run }

// New works out the figures of a trace, which must not change afterwards.
func New(run *trace.Trace) *Result {
	return &Result{run: outcome.Run{Trace: run, Figures: figure.Measure(run)}}
}

// Read opens a saved result or a recording of a real Karmada. The name is used in messages.
func Read(name string, in io.Reader) (*Result, error) {
	data, err := io.ReadAll(in)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	run, err := resultfile.Read(name, data)
	if err != nil {
		return nil, err
	}
	return &Result{run: *run}, nil
}

// Trace returns the series, events and warnings of the run. They must not be changed.
func (r *Result) Trace() *trace.Trace { return r.run.Trace }

// Totals returns the figures over all workloads.
func (r *Result) Totals() Figures { return r.run.Figures.Totals }

// Workload returns the figures of a workload, named as Kind/namespace/name,
// or by as much of that as tells it from the others.
func (r *Result) Workload(name string) (Figures, error) {
	index, err := r.run.FindWorkload(name)
	if err != nil {
		return Figures{}, err
	}
	return r.run.Figures.Workloads[index], nil
}

// OK reports whether every expectation held, but for those that have to only in a share of runs.
func (r *Result) OK() bool { return len(r.run.Broken()) == 0 }

// MarshalJSON returns what Write writes in the JSON format.
func (r *Result) MarshalJSON() ([]byte, error) {
	var encoded bytes.Buffer
	err := resultfile.WriteJSON(&encoded, &r.run)
	return encoded.Bytes(), err
}
