package webpage

import (
	"math"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/words"
)

const (
	// stripHeight is in pixels, and narrowestBar a share of the axis.
	stripHeight  = 34
	narrowestBar = 0.016
	// lowestBar keeps in sight the one bad run in a thousand.
	lowestBar = 3
)

// distribution draws a histogram of a figure for each variant, all on one axis.
func (m *markup) distribution(summary *study.ComparisonSummary, f figure.Figure) {
	axis := axisOf(summary, f)
	bars, tallest := make([][]study.Bin, len(summary.Variants)), 1
	for i, variant := range summary.Variants {
		bars[i] = widened(variant.Figures[f.Name].Histogram, axis)
		for _, bar := range bars[i] {
			tallest = max(tallest, bar.Count)
		}
	}
	m.open("div", "class", "distribution")
	for i, variant := range summary.Variants {
		statistics := variant.Figures[f.Name]
		m.open("span")
		m.text(variant.Name)
		if statistics.NeverShare > 0 {
			m.element("small", " never in "+words.Percent(statistics.NeverShare), "class", "bad")
		}
		m.close("span")
		m.strip(axis, bars[i], tallest, variant.Name, &statistics)
	}
	m.raw(`<small class="faint">▮ runs ▲ mean</small><svg class="axis" height="16" aria-hidden="true">`)
	for _, tick := range axis.ticks {
		m.element("text", axis.label(tick), "x", percent(axis.share(tick)), "y", "12")
	}
	m.close("svg", "div")
}

func axisOf(summary *study.ComparisonSummary, f figure.Figure) scale {
	low, high := math.Inf(1), 0.0
	for _, variant := range summary.Variants {
		if statistics := variant.Figures[f.Name]; len(statistics.Histogram) > 0 {
			low, high = min(low, float64(statistics.Min)), max(high, statistics.Histogram[len(statistics.Histogram)-1].To)
		}
	}
	leastStep := 0.0
	if f.Unit == figure.Replicas {
		leastStep = 1
	}
	return newScale(f.Unit, min(low, high), high, leastStep)
}

// widened joins the bins that would be drawn over each other.
func widened(bins []study.Bin, axis scale) (bars []study.Bin) {
	for _, bin := range bins {
		if last := len(bars) - 1; last >= 0 && axis.share(bin.From)-axis.share(bars[last].From) < narrowestBar {
			bars[last].To, bars[last].Count = bin.To, bars[last].Count+bin.Count
		} else {
			bars = append(bars, bin)
		}
	}
	return bars
}

func (m *markup) strip(axis scale, bars []study.Bin, tallest int, name string, statistics *study.Statistics) {
	show := func(value float64) string { return words.Figure(axis.unit, value) }
	span := func(from, to float64) string {
		if show(from) == show(to) {
			return show(from)
		}
		return show(from) + " to " + show(to)
	}
	m.open("svg", "height", coordinate(stripHeight+8), "role", "img", "aria-label", name+": "+span(float64(statistics.Min), float64(statistics.Max)))
	for _, tick := range axis.ticks {
		x := percent(axis.share(tick))
		m.element("line", "", "class", "grid", "x1", x, "x2", x, "y2", coordinate(stripHeight))
	}
	m.element("line", "", "class", "grid", "x2", "100%", "y1", coordinate(stripHeight), "y2", coordinate(stripHeight))
	for _, bar := range bars {
		from, to := axis.share(bar.From), axis.share(bar.To)
		width, height := max(to-from, narrowestBar), max(stripHeight*float64(bar.Count)/float64(tallest), lowestBar)
		m.open("rect", "x", percent((from+to-width)/2), "width", percent(width), "y", coordinate(stripHeight-height), "height", coordinate(height))
		m.element("title", words.Count(bar.Count, "run")+": "+span(bar.From, bar.To))
		m.close("rect")
	}
	if mean := float64(statistics.Mean); !figure.Never(mean) {
		m.open("svg", "x", percent(axis.share(mean)), "y", coordinate(stripHeight+1))
		m.element("title", "mean "+show(mean))
		m.raw(`<path class="mean" d="M0 0l4.5 7h-9z"/></svg>`)
	}
	m.close("svg")
}
