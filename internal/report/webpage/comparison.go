package webpage

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/svg"
	"github.com/karmasim/karmasim/internal/report/words"
)

// WriteComparison writes the page of a comparison: its document, with a chart beside each table.
func WriteComparison(out io.Writer, summary *study.ComparisonSummary) error {
	p := newPage("compare", summary.Title())
	p.styles = append(p.styles, "comparison.css")
	varying, _ := summary.Groups()
	// The document has its title, the spread, a table of gains and prices if there are rivals, and a heading and a table for each group.
	blocks := summary.Document().Blocks
	p.blocks(blocks[:1+len(summary.Spread)]...)
	blocks = blocks[1+len(summary.Spread):]
	if len(summary.Variants) > 1 {
		p.Open("section", "id", "trade", "class", "card", "aria-label", "Gain against price")
		p.blocks(blocks[0])
		p.tradeOffs(summary, varying)
		p.Close("section")
		blocks = blocks[1:]
	}
	for i, group := range varying {
		p.Open("section", "class", "card figure")
		p.blocks(blocks[2*i])
		p.histograms(summary, group[0])
		p.blocks(blocks[2*i+1], document.Note("The worst run:"), document.Command(summary.WorstCommand(group[0])))
		p.Close("section")
	}
	p.blocks(blocks[2*len(varying):]...)
	p.warnings(summary.Warnings)
	return p.write(out)
}

func (p *page) histograms(summary *study.ComparisonSummary, f figure.Figure) {
	histograms := svg.NewHistograms(summary, f, math.Inf(1))
	p.Open("div", "class", "distribution")
	for i, variant := range summary.Variants {
		p.Open("span")
		p.Text(variant.Name)
		if never := variant.Figures[f.Name].NeverShare; never > 0 {
			p.Element("small", " never in "+words.Percent(never), "class", "bad")
		}
		p.Close("span")
		histograms.Strip(&p.Markup, i)
	}
	histograms.Axis(&p.Markup)
	p.Element("small", "■ runs ▲ mean, on its 95% interval", "class", "faint")
	p.Close("div")
}

// tradeOffs plots the largest gains against the largest prices. There is none without both.
func (p *page) tradeOffs(summary *study.ComparisonSummary, varying []study.Group) {
	const most = 2
	plots := 0
	for _, price := range moved(summary, varying, study.Worse) {
		for _, gain := range moved(summary, varying, study.Better) {
			if gain.Name != price.Name && plots < most {
				plots++
				svg.TradeOff(&p.Markup, summary, gain, price)
			}
		}
	}
	if plots == 0 {
		return
	}
	p.blocks(document.Note("Each dot is a variant's mean change from the baseline, and its lines the 95% intervals. Up and left is best."))
	if svg.Numbered(summary) {
		var key document.List
		for i, variant := range summary.Variants {
			key = append(key, document.Item{Label: strconv.Itoa(i + 1), Text: variant.Name})
		}
		p.list(key)
	}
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
