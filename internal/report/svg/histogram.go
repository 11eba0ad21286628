package svg

import (
	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/words"
)

const (
	// The bars of a strip stand above its mean.
	barsHeight, stripHeight = 34, 44
	// narrowestBar is in percent of the axis.
	narrowestBar = 1.6
	// lowestBar keeps in sight the one bad run in a thousand.
	lowestBar = 3
)

// Histograms shows how one figure is spread over the runs: a strip for each variant, all on one axis.
// A strip is as wide as what holds it.
type Histograms struct {
	summary *study.ComparisonSummary
	figure  figure.Figure
	axis    scale
	bars    [][]study.Bin
	tallest int
}

// NewHistograms finds the scales that suit all variants. The axis reaches down to low at least.
func NewHistograms(summary *study.ComparisonSummary, f figure.Figure, low float64) *Histograms {
	high := 0.0
	for _, variant := range summary.Variants {
		statistics := variant.Figures[f.Name]
		low = min(low, float64(statistics.Min))
		for _, bin := range statistics.Histogram {
			high = max(high, bin.To)
		}
		if interval := statistics.CI95; interval != nil {
			low, high = min(low, interval[0]), max(high, interval[1])
		}
	}
	leastStep := 0.0
	if f.Unit == figure.Replicas {
		leastStep = 1
	}
	h := &Histograms{summary: summary, figure: f, axis: newScale(f.Unit, min(low, high), high, leastStep), tallest: 1}
	for _, variant := range summary.Variants {
		h.addBars(variant.Figures[f.Name].Histogram)
	}
	return h
}

func (h *Histograms) x(value float64) float64 { return 100 * h.axis.share(value) }

// addBars joins the bins that would be drawn over each other.
func (h *Histograms) addBars(bins []study.Bin) {
	var bars []study.Bin
	for _, bin := range bins {
		if len(bars) == 0 || h.x(bin.From)-h.x(bars[len(bars)-1].From) >= narrowestBar {
			bars = append(bars, study.Bin{From: bin.From})
		}
		bar := &bars[len(bars)-1]
		bar.To = bin.To
		bar.Count += bin.Count
		h.tallest = max(h.tallest, bar.Count)
	}
	h.bars = append(h.bars, bars)
}

func (h *Histograms) span(from, to float64) string {
	first, last := words.Figure(h.figure.Unit, from), words.Figure(h.figure.Unit, to)
	if first == last {
		return first
	}
	return first + " to " + last
}

// Strip draws the runs of a variant.
func (h *Histograms) Strip(m *document.Markup, variant int) {
	name, statistics := h.summary.Variants[variant].Name, h.summary.Variants[variant].Figures[h.figure.Name]
	c := canvas{m, "%"}
	c.Open("svg", "height", number(stripHeight), "role", "img", "aria-label", name+": "+h.span(float64(statistics.Min), float64(statistics.Max)))
	for _, tick := range h.axis.ticks {
		c.line("grid", h.x(tick), 0, h.x(tick), barsHeight)
	}
	c.line("grid", 0, barsHeight, 100, barsHeight)
	for _, bar := range h.bars[variant] {
		from, to := h.x(bar.From), h.x(bar.To)
		width := max(to-from, narrowestBar)
		height := max(barsHeight*float64(bar.Count)/float64(h.tallest), lowestBar)
		c.withTooltip(words.Count(bar.Count, "run")+": "+h.span(bar.From, bar.To), func() {
			c.rect("runs", (from+to-width)/2, barsHeight-height, width, height)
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
