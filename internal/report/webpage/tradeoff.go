package webpage

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/study"
)

// The frame of a plot of gain against price, in the units of its viewBox.
const (
	plotBox                                  = "0 0 380 270"
	plotLeft, plotRight, plotTop, plotBottom = 56.0, 356.0, 34.0, 226.0
	letterWidth, labelHeight                 = 7.0, 13.0
	// longestName is that of a variant that can stand beside its dot. Longer ones get numbers.
	longestName = 18
)

// tradeOffs plots the largest gains against the largest prices. There is none without both.
func (m *markup) tradeOffs(summary *study.ComparisonSummary, varying []study.Group) {
	const most = 2
	plots := 0
	for _, price := range moved(summary, varying, study.Worse) {
		for _, gain := range moved(summary, varying, study.Better) {
			if gain.Name != price.Name && plots < most {
				plots++
				m.tradeOff(summary, gain, price)
			}
		}
	}
	if plots == 0 {
		return
	}
	m.blocks(document.Note("Each dot is a variant's mean change from the baseline, and its lines the 95% intervals. Up and left is best."))
	if numbered(summary) {
		var key document.List
		for i, variant := range summary.Variants {
			key = append(key, document.Item{Label: strconv.Itoa(i + 1), Text: variant.Name})
		}
		m.list(key)
	}
}

func numbered(summary *study.ComparisonSummary) bool {
	return slices.ContainsFunc(summary.Variants, func(v study.VariantSummary) bool { return utf8.RuneCountInString(v.Name) > longestName })
}

// moved lists the figures on which some variant has a verdict, the largest change for its size first.
// It leaves out a figure without a mean, as that has no place on an axis.
func moved(summary *study.ComparisonSummary, varying []study.Group, verdict string) (figures []figure.Figure) {
	// Figures of one unit are held against one size, so that 40ms of 80ms does not outrank 5s of 11s.
	change, size := map[string]float64{}, map[figure.Unit]float64{}
	for _, group := range varying {
		for _, variant := range summary.Variants {
			if mean := float64(variant.Figures[group[0].Name].Mean); !figure.Never(mean) {
				size[group[0].Unit] = max(size[group[0].Unit], mean)
			}
		}
	}
	for _, group := range varying {
		name, finite := group[0].Name, true
		for _, variant := range summary.Variants[1:] {
			own := variant.Figures[name]
			finite = finite && !figure.Never(float64(own.Difference.Mean))
			if finite && own.Difference.Verdict == verdict {
				change[name] = max(change[name], math.Abs(float64(own.Difference.Mean))/size[group[0].Unit])
			}
		}
		if finite && change[name] > 0 {
			figures = append(figures, group[0])
		}
	}
	slices.SortStableFunc(figures, func(a, b figure.Figure) int { return cmp.Compare(change[b.Name], change[a.Name]) })
	return figures
}

// estimate is a mean with its interval.
type estimate struct{ mean, low, high float64 }

// changesOf gives each variant's change of a figure, positive for the better or for the worse.
func changesOf(summary *study.ComparisonSummary, f figure.Figure, better bool) (changes []estimate, axis scale) {
	sign, low, high := 1.0, 0.0, 0.0
	if better != f.LowerIsWorse {
		sign = -1
	}
	for _, variant := range summary.Variants {
		var e estimate
		if d := variant.Figures[f.Name].Difference; d != nil {
			mean := sign * float64(d.Mean)
			if e = (estimate{mean, mean, mean}); d.CI95 != nil {
				e.low, e.high = min(sign*d.CI95[0], sign*d.CI95[1]), max(sign*d.CI95[0], sign*d.CI95[1])
			}
		}
		changes, low, high = append(changes, e), min(low, e.low), max(high, e.high)
	}
	return changes, newScale(f.Unit, low, high, 0)
}

func (m *markup) tradeOff(summary *study.ComparisonSummary, gain, price figure.Figure) {
	gains, up := changesOf(summary, gain, true)
	prices, across := changesOf(summary, price, false)
	x := func(value float64) float64 { return plotLeft + across.share(value)*(plotRight-plotLeft) }
	y := func(value float64) float64 { return plotBottom - up.share(value)*(plotBottom-plotTop) }
	line := func(class string, x1, y1, x2, y2 float64) {
		m.element("line", "", "class", class, "x1", coordinate(x1), "y1", coordinate(y1), "x2", coordinate(x2), "y2", coordinate(y2))
	}
	write := func(class, text string, x, y float64) {
		m.element("text", text, "class", class, "x", coordinate(x), "y", coordinate(y))
	}
	m.open("svg", "class", "trade-off", "viewBox", plotBox, "role", "img", "aria-label", "Gain in "+gain.Name+" against price in "+price.Name)
	write("title start", "↑ gain in "+gain.Name, 0, 14)
	write("title end", "price in "+price.Name+" →", plotRight, plotBottom+38)
	for _, tick := range up.ticks {
		line("grid", plotLeft, y(tick), plotRight, y(tick))
		write("end", up.label(tick), plotLeft-8, y(tick)+4)
	}
	for _, tick := range across.ticks {
		line("grid", x(tick), plotTop, x(tick), plotBottom)
		write("", across.label(tick), x(tick), plotBottom+18)
	}
	var labels []label
	for i, variant := range summary.Variants {
		g, p, name := gains[i], prices[i], variant.Name
		line("interval", x(p.low), y(g.mean), x(p.high), y(g.mean))
		line("interval", x(p.mean), y(g.low), x(p.mean), y(g.high))
		class := ""
		if i == 0 {
			class = "baseline"
		}
		m.open("circle", "class", class, "cx", coordinate(x(p.mean)), "cy", coordinate(y(g.mean)), "r", "5")
		m.element("title", name+": "+gain.Label+" "+study.DifferenceCell(variant.Figures[gain.Name].Difference, gain).Text+", "+price.Label+" "+study.DifferenceCell(variant.Figures[price.Name].Difference, price).Text)
		m.close("circle")
		if numbered(summary) {
			name = strconv.Itoa(i + 1)
		}
		labels = append(labels, placeLabel(labels, name, x(p.mean), y(g.mean)))
	}
	for _, l := range labels {
		write("name start", l.text, l.left, l.base)
	}
	m.close("svg")
}

type label struct {
	text              string
	left, right, base float64
}

// placeLabel puts a name beside its dot, and moves it towards the middle until it is clear of those before.
func placeLabel(placed []label, text string, x, y float64) label {
	const gap = 8
	width := letterWidth * float64(utf8.RuneCountInString(text))
	l := label{text, x + gap, x + gap + width, y - 5}
	if l.right > plotRight {
		l.left, l.right = x-gap-width, x-gap
	}
	shift := math.Copysign(labelHeight, (plotTop+plotBottom)/2-y)
	for slices.ContainsFunc(placed, func(o label) bool {
		return o.left < l.right && l.left < o.right && math.Abs(o.base-l.base) < labelHeight-1
	}) {
		l.base += shift
	}
	return l
}
