package reports

import (
	"io"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/svg"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/webpage"
	"github.com/karmasim/karmasim/model/trace"
)

type (
	// Variant is one of the things that a Comparison compares: its Name, what it has Set,
	// and the Command that plays it.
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
type Comparison struct {
	part  Part
	state *study.Comparison
}

// NewComparison starts one whose baseline is the first of at least one variant.
func NewComparison(part Part, scenario string, firstSeed uint64, variants []Variant) *Comparison {
	return &Comparison{part, study.NewComparison(scenario, firstSeed, variants)}
}

// Add takes the runs of all variants under one seed.
// It is safe for concurrent use, and the order of the calls does not matter.
func (c *Comparison) Add(results []*Result) {
	for i, result := range results {
		c.state.Add(i, &result.run, &results[0].run.Figures.Totals)
	}
}

// Variants returns the statistics, the baseline's first.
func (c *Comparison) Variants() []VariantSummary { return c.state.Summarise().Variants }

// OK is always true: a comparison counts broken expectations, as some variants are meant to be bad.
func (*Comparison) OK() bool { return true }

// Warnings returns those of the runs, each once.
func (c *Comparison) Warnings() []trace.Warning { return c.state.Warnings() }

var comparisonRenderings = renderings[*Comparison]{
	fromDocument(Table, (*Comparison).document),
	{JSON, func(c *Comparison, out io.Writer, _ View) error { return writeJSON(out, c.state.Summarise()) }},
	{CSV, func(c *Comparison, out io.Writer, _ View) error { return c.state.Summarise().WriteCSV(out) }},
	fromDocument(Markdown, (*Comparison).document),
	{SVG, func(c *Comparison, out io.Writer, _ View) error {
		return svg.WriteComparison(out, c.state.Summarise())
	}},
	{HTML, func(c *Comparison, out io.Writer, _ View) error {
		return webpage.WriteComparison(out, c.state.Summarise())
	}},
}

func (c *Comparison) document(View) (*document.Document, error) {
	return c.state.Summarise().Document(), nil
}

// Formats lists the formats in which a comparison can be written.
func (*Comparison) Formats() []Format { return comparisonRenderings.formats() }

// Write writes the comparison in a format.
func (c *Comparison) Write(out io.Writer, format Format, view View) error {
	return writeStudy(comparisonRenderings, c, c.part, "compare", c.state, out, format, view)
}

func mergeComparisons(files []*tally.ShardFile) (Study, error) {
	state, err := tally.FoldShards(files, (*study.Comparison).Merge)
	if err != nil {
		return nil, err
	}
	return &Comparison{state: state}, nil
}
