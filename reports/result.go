// Package reports turns the trace of a run into figures, verdicts and their renderings.
//
// A program gets a Result or another Report from package scenarios, and reads or writes it.
package reports

import (
	"bytes"
	"fmt"
	"io"

	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/resultfile"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/spread"
	"github.com/karmasim/karmasim/internal/report/summary"
	"github.com/karmasim/karmasim/internal/report/svg"
	"github.com/karmasim/karmasim/internal/report/webpage"
	"github.com/karmasim/karmasim/model/trace"
)

// Figures holds the figures of a workload, or their totals. Its fields are named as in a result's JSON:
// DowntimeSeconds, DegradedSeconds, RecoverySeconds, StrandedSeconds, ApartSeconds, Availability,
// Churn (Created, Deleted, Excess), MinServing, MaxDeployed, PeakReplicas, SurplusReplicaSeconds,
// SecondsAboveTarget and FailedRequests. RecoverySeconds is +Inf where the JSON has null.
type Figures = figure.Set

// FigureNames lists the figures by their names in results, expectations and comparisons.
func FigureNames() []string { return figure.Names() }

// Verdict is an entry of a result's `expectations`: Expect, Actual and OK,
// and for a broken one the Subject and the time in Seconds.
type Verdict = outcome.Expectation

// Result is one run, simulated or recorded, with its figures.
type Result struct{ box[outcome.Run] }

// New works out the figures of a trace, which must not change afterwards.
func New(run *trace.Trace) *Result { return sealed.New[Result](outcome.Measure(run)) }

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
	return sealed.New[Result](run), nil
}

// Trace returns the series, events and warnings of the run. They must not be changed.
func (r *Result) Trace() *trace.Trace { return sealed.State(&r.box).Trace }

// Totals returns the figures over all workloads.
func (r *Result) Totals() Figures { return sealed.State(&r.box).Figures.Totals }

// Workload returns the figures of a workload, named as Kind/namespace/name,
// or by as much of that as tells it from the others.
func (r *Result) Workload(name string) (Figures, error) {
	index, err := sealed.State(&r.box).FindWorkload(name)
	if err != nil {
		return Figures{}, err
	}
	return sealed.State(&r.box).Figures.Workloads[index], nil
}

// Verdicts returns one for each expectation, in the scenario's order.
func (r *Result) Verdicts() []Verdict { return sealed.State(&r.box).Expectations }

// OK reports whether every expectation held, but for those that have to only in a share of runs.
func (r *Result) OK() bool { return len(sealed.State(&r.box).Broken()) == 0 }

// MarshalJSON returns what Write writes in the JSON format.
func (r *Result) MarshalJSON() ([]byte, error) {
	var encoded bytes.Buffer
	err := resultfile.WriteJSON(&encoded, sealed.State(&r.box))
	return encoded.Bytes(), err
}

// resultFormats takes the view, as a run's chart is laid out for the terminal, and its events are written on request.
func resultFormats(view View) formats[outcome.Run] {
	layOut := func(run *outcome.Run) *document.Document {
		return summary.Document(run, view.terminal().Columns(), view.Events)
	}
	return formatsOf(layOut, writers[outcome.Run]{
		CSV:  func(out io.Writer, run *outcome.Run) error { return resultfile.WriteCSV(out, run, view.Events) },
		JSON: resultfile.WriteJSON, SVG: svg.WriteRun, HTML: webpage.WriteRun, Perfetto: resultfile.WritePerfetto,
	})
}

// Formats lists the formats in which a run can be written.
func (*Result) Formats() []Format { return resultFormats(View{}).list() }

// Write writes the run in a format. If the view picks workloads or clusters, totals are over the workloads that are left.
func (r *Result) Write(out io.Writer, format Format, view View) error {
	part, err := sealed.State(&r.box).Narrow(outcome.Only{Workloads: view.Workloads, Selector: view.Selector}, view.Clusters)
	if err == nil && view.GroupBy != "" {
		part = new(*part)
		part.GroupBy, err = view.GroupBy, spread.Check(spread.Downtimes(part), view.GroupBy)
	}
	if err != nil {
		return err
	}
	return resultFormats(view).write(out, part, format, view)
}

// Agreement says how well the model matches a recording of a real Karmada: how many of its Subjects
// were Reproduced within how many Seeds, the Disagreements, and the DowntimeErrors in seconds.
type Agreement = checks.Agreement

// Against compares a recording with the runs that play gives for seeds from 1 up.
func Against(recording *Result, play func(seed uint64) (*Result, error)) (Agreement, error) {
	found, _, err := checks.Against(sealed.State(&recording.box), func(seed uint64) (*trace.Trace, error) {
		result, err := play(seed)
		if err != nil {
			return nil, err
		}
		return result.Trace(), nil
	})
	return found, err
}

// Explanation says why one workload is where it is, what holds it back, and where its downtime went.
type Explanation struct{ box[explain.Account] }

var explanationFormats = formatsOf((*explain.Account).Document, writers[explain.Account]{CSV: tablesAsCSV((*explain.Account).Records)})

// Warnings returns those of the run.
func (e *Explanation) Warnings() []trace.Warning { return sealed.State(&e.box).Warnings }

// Formats lists the formats in which an explanation can be written.
func (*Explanation) Formats() []Format { return explanationFormats.list() }

// Write writes the explanation in a format.
func (e *Explanation) Write(out io.Writer, format Format, view View) error {
	return explanationFormats.write(out, sealed.State(&e.box), format, view)
}
