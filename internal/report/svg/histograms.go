package svg

import (
	"cmp"
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/words"
)

const (
	// The bars of a strip stand above its mean.
	barsHeight, stripHeight = 34, 44
	// narrowestBar and gutter, where runs off the axis stand, are in percent of the axis.
	narrowestBar, gutter = 2, 3
	// lowestBar keeps in sight the one bad run in a thousand.
	lowestBar = 3
)

// Histograms shows how one figure is spread over the runs: a strip for each variant, all on one axis.
// A strip is as wide as what holds it.
type Histograms struct {
	summary *study.ComparisonSummary
	figure  figure.Figure
	axis    scale
}

// NewHistograms finds the axis that suits all variants. One for bars runs from zero to the highest run, as their lengths must compare.
func NewHistograms(summary *study.ComparisonSummary, f figure.Figure, forBars bool) *Histograms {
	var runs []tally.Bucket
	for variant := range summary.Variants {
		runs = append(runs, summary.Runs(variant, f)...)
	}
	slices.SortFunc(runs, func(a, b tally.Bucket) int { return cmp.Compare(a.Highest, b.Highest) })
	var low, high float64
	if len(runs) > 0 && forBars {
		high = runs[len(runs)-1].Highest
	} else if len(runs) > 0 {
		low, high = bulk(runs)
	}
	leastStep := 0.0
	if f.Unit == figure.Replicas {
		leastStep = 1
	}
	return &Histograms{summary, f, newScale(f.Unit, low, high, leastStep)}
}

// bulk gives the range of some sorted runs, less the far ones if they would squeeze the rest into a corner.
func bulk(runs []tally.Bucket) (low, high float64) {
	const far, squeezed = 5, 5
	first, third := tally.Quantile(runs, 25), tally.Quantile(runs, 75)
	reach := far * (third - first)
	near := slices.DeleteFunc(slices.Clone(runs), func(run tally.Bucket) bool { return run.Highest < first-reach || run.Highest > third+reach })
	low, high = runs[0].Highest, runs[len(runs)-1].Highest
	if from, to := near[0].Highest, near[len(near)-1].Highest; reach > 0 && squeezed*(to-from) < high-low {
		return from, to
	}
	return low, high
}

// x is in the gutter for a value that is off the axis.
func (h *Histograms) x(value float64) float64 {
	const slack = 1e-6
	x := 100 * h.axis.share(value)
	if x < -slack || x > 100+slack {
		return 50 + math.Copysign(50+gutter, x)
	}
	return x
}

func (h *Histograms) off(value float64) bool { return math.Abs(h.x(value)-50) >= 50+gutter }

// bars joins the runs of a variant that would be drawn over each other.
func (h *Histograms) bars(variant int) (bars []study.Bin) {
	for _, run := range h.summary.Runs(variant, h.figure) {
		if len(bars) == 0 || h.x(run.Highest)-h.x(bars[len(bars)-1].From) >= narrowestBar {
			bars = append(bars, study.Bin{From: run.Highest})
		}
		bar := &bars[len(bars)-1]
		bar.To = run.Highest
		bar.Count += run.Count
	}
	return bars
}

func (h *Histograms) span(from, to float64) string {
	first, last := words.Figure(h.figure.Unit, from), words.Figure(h.figure.Unit, to)
	if first == last {
		return first
	}
	return first + " to " + last
}

// OffAxis words the runs of a variant that the axis does not reach, as they may be the finding. It is empty if there are none.
func (h *Histograms) OffAxis(variant int) string {
	var texts []string
	for _, bar := range h.bars(variant) {
		if h.off(bar.From) {
			texts = append(texts, words.Count(bar.Count, "run")+" at "+h.span(bar.From, bar.To))
		}
	}
	if texts == nil {
		return ""
	}
	return "off the axis: " + words.List(texts, len(texts))
}

// Strip draws the runs of a variant. Its tallest bar fills it, or one variant with no spread would flatten all others.
func (h *Histograms) Strip(m *document.Markup, variant int) {
	name, statistics := h.summary.Variants[variant].Name, h.summary.Variants[variant].Figures[h.figure.Name]
	c := canvas{m, "%"}
	c.Open("svg", "height", number(stripHeight), "role", "img", "aria-label", name+": "+h.span(float64(statistics.Min), float64(statistics.Max)))
	for _, tick := range h.axis.ticks {
		c.line("grid", h.x(tick), 0, h.x(tick), barsHeight)
	}
	c.line("grid", 0, barsHeight, 100, barsHeight)
	bars, tallest := h.bars(variant), 1
	for _, bar := range bars {
		tallest = max(tallest, bar.Count)
	}
	for _, bar := range bars {
		class, height := "runs", max(barsHeight*float64(bar.Count)/float64(tallest), lowestBar)
		if h.off(bar.From) {
			class = "off-axis"
		}
		c.withTooltip(words.Count(bar.Count, "run")+": "+h.span(bar.From, bar.To), func() {
			c.rect(class, (h.x(bar.From)+h.x(bar.To)-narrowestBar)/2, barsHeight-height, narrowestBar, height)
		})
	}
	const y = barsHeight + 5
	if interval := statistics.CI95; interval != nil {
		c.line("interval", h.x(interval[0]), y, h.x(interval[1]), y)
	}
	if mean := float64(statistics.Mean); !figure.Never(mean) {
		c.withTooltip("mean "+words.Figure(h.figure.Unit, mean), func() { c.text("mean", h.x(mean), y-1, "▲") })
	}
	c.Close("svg")
}

// Axis draws the labels that go under the strips.
func (h *Histograms) Axis(m *document.Markup) {
	c := canvas{m, "%"}
	c.Open("svg", "class", "labels", "height", "16", "aria-hidden", "true")
	for _, tick := range h.axis.ticks {
		c.text("tick", h.x(tick), 8, h.axis.label(tick))
	}
	c.Close("svg")
}
