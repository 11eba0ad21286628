package svg

import (
	"slices"
	"strconv"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/study"
)

const (
	// The frame of a plot of gain against price.
	plotWidth, plotLeft, plotRight, plotTop, plotBottom = 380.0, 56.0, 356.0, 34.0, 226.0
	// Names stand beside the dots only if they are as short and as few as this.
	longestName, mostNames = 18, 5
)

// Numbered reports whether TradeOff labels the variants with numbers from 1, as their names would not fit.
func Numbered(summary *study.ComparisonSummary) bool {
	return len(summary.Variants) > mostNames ||
		slices.ContainsFunc(summary.Variants, func(v study.VariantSummary) bool { return document.Width(v.Name) > longestName })
}

// estimate is a mean with its interval.
type estimate struct{ mean, from, to float64 }

// changesOf gives each variant's change of a figure, positive for the better or for the worse.
func changesOf(summary *study.ComparisonSummary, f figure.Figure, better bool) (changes []estimate, axis scale) {
	sign, low, high := 1.0, 0.0, 0.0
	if better != f.LowerIsWorse {
		sign = -1
	}
	for _, variant := range summary.Variants {
		var change estimate
		if d := variant.Figures[f.Name].Difference; d != nil {
			mean := sign * float64(d.Mean)
			change = estimate{mean, mean, mean}
			if d.CI95 != nil {
				change.from, change.to = sign*d.CI95[0], sign*d.CI95[1]
			}
		}
		changes = append(changes, change)
		low, high = min(low, change.from, change.to), max(high, change.from, change.to)
	}
	return changes, newScale(f.Unit, low, high, 0)
}

// TradeOff plots each variant's gain in one figure against its price in another.
func TradeOff(m *document.Markup, summary *study.ComparisonSummary, gain, price figure.Figure) {
	gains, up := changesOf(summary, gain, true)
	prices, across := changesOf(summary, price, false)
	x := func(value float64) float64 { return plotLeft + across.share(value)*(plotRight-plotLeft) }
	y := func(value float64) float64 { return plotBottom - up.share(value)*(plotBottom-plotTop) }
	c := canvas{Markup: m}
	c.Open("svg", "class", "trade-off", "viewBox", "0 0 "+number(plotWidth)+" 270", "role", "img", "aria-label", "Gain in "+gain.Name+" against price in "+price.Name)
	c.text("title start", 0, 10, "↑ gain in "+gain.Name)
	c.text("title end", plotRight, plotBottom+34, "price in "+price.Name+" →")
	for _, tick := range up.ticks {
		c.line("grid", plotLeft, y(tick), plotRight, y(tick))
		c.text("end", plotLeft-8, y(tick), up.label(tick))
	}
	for _, tick := range across.ticks {
		c.line("grid", x(tick), plotTop, x(tick), plotBottom)
		c.text("", x(tick), plotBottom+14, across.label(tick))
	}
	var dots []point
	var names []string
	for i, variant := range summary.Variants {
		dot := point{x(prices[i].mean), y(gains[i].mean)}
		c.line("interval", x(prices[i].from), dot.y, x(prices[i].to), dot.y)
		c.line("interval", dot.x, y(gains[i].from), dot.x, y(gains[i].to))
		dots, names = append(dots, dot), append(names, variant.Name)
		if Numbered(summary) {
			names[i] = strconv.Itoa(i + 1)
		}
	}
	c.labelDots(dots, names, Numbered(summary))
	for i, variant := range summary.Variants {
		change := func(f figure.Figure) string {
			return f.Label + " " + study.DifferenceInFull(variant.Figures[f.Name].Difference, f).Text
		}
		c.withTooltip(variant.Name+": "+change(gain)+", "+change(price), func() {
			c.Element("circle", "", "class", "variant-"+strconv.Itoa(i), "cx", number(dots[i].x), "cy", number(dots[i].y), "r", "5")
		})
	}
	c.Close("svg")
}
