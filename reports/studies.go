package reports

import (
	"bytes"
	"io"
	"path/filepath"

	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/svg"
	"github.com/karmasim/karmasim/internal/report/webpage"
	"github.com/karmasim/karmasim/model/trace"
)

// Study is a report over many runs, which can be made in shards and merged.
type Study interface {
	Report
	// OK reports whether nothing was found broken.
	OK() bool
	Warnings() []trace.Warning
}

type (
	// Variant is one of the things that a Comparison compares: its Name, what it has Set,
	// its Extensions, and the Command that plays it.
	Variant = study.Variant
	// VariantSummary is an entry of a comparison's `variants`: a Variant, its Runs, its Expectations,
	// and Figures, which maps each of FigureNames to Statistics.
	VariantSummary = study.VariantSummary
	// Statistics describes one figure over the runs of a variant, with fields named as in the JSON: Mean, CI95,
	// Min, P5, P50, P95, Max, Worst, WorstSeed, NonZeroShare, NonZeroShareCI95, NeverShare, Histogram, and
	// Difference, which is nil for the baseline. A value converts to float64, and is +Inf where the JSON has null.
	Statistics = study.Statistics
)

// Comparison sums up the runs of some variants under the same seeds. Its size hardly grows with their number.
type Comparison struct{ box[study.Comparison] }

var comparisonFormats = formatsOf((*study.ComparisonSummary).Document, writers[study.ComparisonSummary]{
	CSV: ownCSV[*study.ComparisonSummary], SVG: svg.WriteComparison, HTML: webpage.WriteComparison,
})

// Variants returns the statistics, the baseline's first.
func (c *Comparison) Variants() []VariantSummary { return sealed.State(c).Summarise().Variants }

// OK is always true: a comparison counts broken expectations, as some variants are meant to be bad.
func (*Comparison) OK() bool { return true }

// Warnings returns those of the runs, each once.
func (c *Comparison) Warnings() []trace.Warning { return sealed.State(c).Warnings() }

// Formats lists the formats in which a comparison can be written.
func (*Comparison) Formats() []Format { return comparisonFormats.list() }

// Write writes the comparison in a format.
func (c *Comparison) Write(out io.Writer, format Format, view View) error {
	return writeStudy(out, &c.box, "compare", sealed.State(c).Summarise, comparisonFormats.groupedBy((*study.ComparisonSummary).GroupBy), format, view)
}

// Drill says how each workload comes through each of some losses.
type Drill struct{ box[study.Drill] }

var drillFormats = formatsOf((*study.Matrix).Document, writers[study.Matrix]{
	CSV: ownCSV[*study.Matrix], SVG: svg.WriteDrill, HTML: webpage.WriteDrill,
	JUnit: func(out io.Writer, m *study.Matrix) error { return m.WriteJUnit(out) },
})

// Room is an entry of a drill's `room`, with fields named as in the JSON: the Name and Kind of a cluster or region,
// its use of CPU, Memory and Pods Before any loss and After its worst, and that Loss.
type Room = study.Room

// Room lists the regions and then the clusters, the fullest first.
func (d *Drill) Room() []Room { return sealed.State(d).Summarise().Room }

// Objective is an entry of a drill's `objectives`, with fields named as in the JSON: its Name, whether it is OK,
// and its Misses, each with a Workload, a Loss and the number of Runs.
type Objective = study.Objective

// Objectives returns the verdicts, in the scenario's order.
func (d *Drill) Objectives() []Objective { return sealed.State(d).Summarise().Objectives }

// OK reports whether every objective is met or, without any, whether every workload recovers from every loss.
func (d *Drill) OK() bool { return sealed.State(d).Summarise().OK }

// Warnings returns those of the runs, each once.
func (d *Drill) Warnings() []trace.Warning { return sealed.State(d).Warnings() }

// Formats lists the formats in which a drill can be written.
func (*Drill) Formats() []Format { return drillFormats.list() }

// Write writes the drill in a format.
func (d *Drill) Write(out io.Writer, format Format, view View) error {
	return writeStudy(out, &d.box, "drill", sealed.State(d).Summarise, drillFormats.groupedBy((*study.Matrix).GroupBy), format, view)
}

// Preview says what a change creates, moves, restarts and deletes, and the dips and surges on the way.
type Preview struct{ box[study.Preview] }

var previewFormats = formatsOf(func(s *study.PreviewSummary) *document.Document { return s.Document(false) }, writers[study.PreviewSummary]{
	Markdown: func(out io.Writer, s *study.PreviewSummary) error { return s.Document(true).WriteMarkdown(out) },
	CSV:      ownCSV[*study.PreviewSummary], HTML: webpage.WritePreview,
})

// OK is false only if expectations were asked for, and one is broken. All else is for the change's reviewer to judge.
func (p *Preview) OK() bool { return len(sealed.State(&p.box).Summarise().Broken()) == 0 }

// Warnings returns those of the runs, each once.
func (p *Preview) Warnings() []trace.Warning { return sealed.State(&p.box).Warnings() }

// Formats lists the formats in which a preview can be written.
func (*Preview) Formats() []Format { return previewFormats.list() }

// Write writes the preview in a format.
func (p *Preview) Write(out io.Writer, format Format, view View) error {
	return previewFormats.write(out, sealed.State(&p.box).Summarise(), format, view)
}

// Exploration is the outcome of a search for delays that break a scenario.
type Exploration struct {
	// ReplayPath is where the report says that Replay is saved. It starts as NAME.replay.json.
	ReplayPath string
	box[study.Exploration]
}

var explorationFormats = formatsOf((*Exploration).document, writers[Exploration]{
	JSON: func(out io.Writer, e *Exploration) error { return writeJSON(out, sealed.State(e)) },
	HTML: func(out io.Writer, e *Exploration) error {
		return webpage.WriteExploration(out, sealed.State(e), filepath.Base(e.ReplayPath))
	},
	// Markdown is read on other machines, which do not have the replay file.
	Markdown: func(out io.Writer, e *Exploration) error {
		state := sealed.State(e)
		return state.Document(state.CommandWithReplay(filepath.Base(e.ReplayPath))).WriteMarkdown(out)
	},
})

func (e *Exploration) document() *document.Document {
	return sealed.State(e).Document(sealed.State(e).Command + " " + ShellWords("--replay", e.ReplayPath))
}

// OK reports whether nothing broke.
func (e *Exploration) OK() bool { return sealed.State(e).Failure == nil }

// Replay returns the content of the file that repeats the failure, or nil if there is none.
func (e *Exploration) Replay() []byte {
	if e.OK() {
		return nil
	}
	var text bytes.Buffer
	_ = writeJSON(&text, &sealed.State(e).Failure.Replay) // it was JSON when it came in
	return text.Bytes()
}

// Warnings returns those of the first undisturbed run, and those of the search.
func (e *Exploration) Warnings() []trace.Warning { return sealed.State(e).Warnings }

// Formats lists the formats in which an exploration can be written.
func (*Exploration) Formats() []Format { return explorationFormats.list() }

// Write writes the exploration in a format.
func (e *Exploration) Write(out io.Writer, format Format, view View) error {
	return writeStudy(out, &e.box, "explore", func() *Exploration { return e }, explorationFormats, format, view)
}

// Checks holds the verdicts on some scenarios' expectations, saved traces and recordings.
type Checks struct{ box[checks.State] }

var checksFormats = formatsOf((*checks.Summary).Document, writers[checks.Summary]{
	CSV: tablesAsCSV((*checks.Summary).Document), JUnit: checks.WriteJUnit, SVG: svg.WriteBands, HTML: webpage.WriteChecks,
})

// OK reports whether every scenario passed.
func (c *Checks) OK() bool { return sealed.State(c).Summarise().OK }

// Err returns what kept scenarios from being checked, or nil.
func (c *Checks) Err() error { return sealed.State(c).Err() }

// Warnings returns those of the runs, each once.
func (c *Checks) Warnings() []trace.Warning { return sealed.State(c).Warnings() }

// Formats lists the formats in which checks can be written.
func (*Checks) Formats() []Format { return checksFormats.list() }

// Write writes the verdicts in a format.
func (c *Checks) Write(out io.Writer, format Format, view View) error {
	return writeStudy(out, &c.box, "check", sealed.State(c).Summarise, checksFormats, format, view)
}
