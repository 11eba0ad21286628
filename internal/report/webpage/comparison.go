package webpage

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/svg"
	"github.com/karmasim/karmasim/internal/report/words"
)

// columnsNote explains the table of a figure.
const columnsNote = `Each variant is played under the same seeds. "non-zero" is the share of runs in which the figure is not 0. ` +
	`The true mean is in the 95% interval, with that confidence, and "no spread" means that all runs were alike. ` +
	`"p95" and "p5" leave out the worst twentieth of the runs, and "seed" repeats the worst. ` +
	`A change is from the baseline, seed by seed, with its own 95% interval in brackets; ~ marks one that may be chance.`

// WriteComparison writes the page of a comparison: gains beside prices, and then a chart and a table for each figure that varies.
func WriteComparison(out io.Writer, summary *study.ComparisonSummary) error {
	varying, constant := summary.Groups()
	p := newStudyPage("compare", summary.Title(), document.Text(document.Normal, summary.Title()), summary.Warnings)
	p.styles = append(p.styles, "comparison.css")
	if harm := summary.SharedHarm(constant); harm != nil {
		p.blocks(harm)
	}
	if len(summary.Variants) > 1 {
		p.Open("section", "id", "trade", "class", "card", "aria-label", "Gain against price")
		p.blocks(summary.GainsAndPrices(varying))
		p.tradeOffs(summary, varying)
		p.Close("section")
	}
	p.sections(summary.ExpectationBlocks()...)
	p.blocks(summary.Spread...)
	if len(varying) > 0 {
		p.blocks(document.Note(columnsNote))
	}
	for _, group := range varying {
		p.Open("section", "class", "card figure")
		p.Element("h2", group.Title())
		for _, f := range group {
			means := strings.ReplaceAll(f.Means, "`", "")
			if len(group) > 1 {
				means = f.Name + ": " + means
			}
			p.Element("p", means, "class", "note meaning")
		}
		p.histograms(summary, group[0])
		p.blocks(summary.Table(group[0]), document.Note("The worst run:"), document.Command(summary.WorstCommand(group[0])))
		p.Close("section")
	}
	p.blocks(summary.Notes(varying, constant)...)
	p.warnings(summary.Warnings, summary.File)
	return p.write(out)
}

func (p *page) histograms(summary *study.ComparisonSummary, f figure.Figure) {
	histograms := svg.NewHistograms(summary, f, false)
	p.Open("div", "class", "distribution")
	for i, variant := range summary.Variants {
		statistics := variant.Figures[f.Name]
		p.Open("span")
		p.Text(variant.Name)
		if len(summary.Variants) > 1 {
			change := study.DifferenceInFull(statistics.Difference, f)
			p.Element("small", change.Text, "class", change.Tone.Class())
		}
		if statistics.NeverShare > 0 {
			p.Element("small", "never in "+words.Percent(statistics.NeverShare), "class", "bad")
		}
		if off := histograms.OffAxis(i); off != "" {
			p.Element("small", off, "class", "caution")
		}
		p.Close("span")
		histograms.Strip(&p.Markup, i)
	}
	histograms.Axis(&p.Markup)
	p.Element("small", "■ runs, each row to its own height ▲ mean, on its 95% interval", "class", "faint")
	p.Close("div")
}

// tradeOffs plots the largest gains against the largest prices. There is none without both.
func (p *page) tradeOffs(summary *study.ComparisonSummary, varying []study.Group) {
	const most = 2
	var pairs [][2]figure.Figure
	for _, price := range moved(summary, varying, study.Worse) {
		for _, gain := range moved(summary, varying, study.Better) {
			if gain.Name != price.Name && len(pairs) < most {
				pairs = append(pairs, [2]figure.Figure{gain, price})
			}
		}
	}
	if pairs == nil {
		return
	}
	p.Open("div", "id", "plots")
	for _, pair := range pairs {
		svg.TradeOff(&p.Markup, summary, pair[0], pair[1])
	}
	if svg.Numbered(summary) {
		var key document.List
		for i, variant := range summary.Variants {
			key = append(key, document.Item{Label: strconv.Itoa(i + 1), Text: variant.Name})
		}
		p.list(key)
	}
	p.blocks(document.Note("Each dot is a variant's mean change from the baseline, which is the ring, and its lines the 95% intervals. Up and left is best."))
	p.Close("div")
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
