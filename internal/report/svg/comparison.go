package svg

import (
	"io"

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

// The columns of a comparison: the variant's name, its strip, its mean, and the verdict.
const stripLeft, stripRight, meanLeft, verdictLeft = 270, 700, 724, 800

// WriteComparison draws, for each figure that varies, each variant's histogram over a bar as long as its mean.
func WriteComparison(out io.Writer, summary *study.ComparisonSummary) error {
	varying, _ := summary.Groups()
	key := "A bar is the mean, the line under it its 95% interval, and the dark columns the runs. ~ marks a difference that the sample cannot support."
	if len(varying) == 0 {
		key = "Every figure is the same in every run of every variant."
	}
	p := newPicture(summary.Title(), key)
	for _, group := range varying {
		f, histograms := group[0], NewHistograms(summary, group[0], 0)
		p.paragraph("heading", headingSize, group.Title())
		for i, variant := range summary.Variants {
			statistics := variant.Figures[f.Name]
			verdict := study.DifferenceCell(statistics.Difference, f)
			y := p.stripRow(stripHeight+2, func() {
				if statistics.NeverShare == 0 {
					canvas{p.Markup, "%"}.rect("mean-bar "+verdict.Tone.Class(), 0, barsHeight-20, histograms.x(float64(statistics.Mean)), 20)
				}
				histograms.Strip(p.Markup, i)
			})
			p.text("start", margin, y, fit(variant.Name, stripLeft-2*margin))
			p.text("start", meanLeft, y, words.Figure(f.Unit, float64(statistics.Mean)))
			p.text("start "+verdict.Tone.Class(), verdictLeft, y, fit(verdict.Text, pictureWidth-verdictLeft-10))
			if statistics.NeverShare > 0 {
				p.text("start bad", meanLeft, y+14, "in "+words.Percent(statistics.NeverShare)+" of runs")
			}
		}
		p.stripRow(1.5*rowHeight, func() { histograms.Axis(p.Markup) })
	}
	return p.write(out)
}

// stripRow is row, with a frame for something that takes the width of what holds it.
func (p *picture) stripRow(height float64, draw func()) float64 {
	p.Open("svg", "x", number(stripLeft), "y", number(p.height), "width", number(stripRight-stripLeft), "height", number(height))
	draw()
	p.Close("svg")
	return p.row(height)
}
