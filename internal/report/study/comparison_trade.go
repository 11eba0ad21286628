package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/words"
)

// SharedHarm tells of the harm that every run of every variant has, which no difference can show. It may be empty.
func (s *ComparisonSummary) SharedHarm(constant []figure.Figure) document.Paragraph {
	var harms []string
	for _, f := range constant {
		if s.harms(f) && f.Name == "minServing" {
			harms = append(harms, "a workload is at some time without a serving pod (minServing is 0)")
		} else if s.harms(f) {
			harms = append(harms, f.Name+" is "+words.Figure(f.Unit, float64(s.Variants[0].Figures[f.Name].Min)))
		}
	}
	if harms == nil {
		return nil
	}
	return document.Text(document.Bad, "In every run of every variant, "+words.List(harms, len(harms))+".")
}

// harms reports whether the one value of a constant figure is bad news.
func (s *ComparisonSummary) harms(f figure.Figure) bool {
	value := float64(s.Variants[0].Figures[f.Name].Min)
	return f.LowerIsWorse && value == 0 || f.Tone == document.Bad && value > 0 || figure.Never(value)
}

// GainsAndPrices holds each variant against the baseline.
func (s *ComparisonSummary) GainsAndPrices(varying []Group) *document.Table {
	table := &document.Table{Columns: []document.Column{
		{Title: "against " + s.Variants[0].Name, Key: true}, {Title: "gain (95% interval)"}, {Title: "price (95% interval)"},
	}}
	for _, v := range s.Variants[1:] {
		gains, prices := s.trade(&v, varying)
		for row := range max(len(gains), len(prices), 1) {
			name := document.Cell{}
			if row == 0 {
				name.Text = v.Name
			}
			table.Row(name, nth(gains, row), nth(prices, row))
		}
	}
	return table
}

func (s *ComparisonSummary) trade(v *VariantSummary, varying []Group) (gains, prices []document.Cell) {
	baseline := &s.Variants[0]
	if met := brokenOnlyIn(baseline, v, true); met > 0 {
		gains = append(gains, document.Cell{Text: "mends " + words.Count(met, "expectation"), Tone: document.Good})
	}
	if broken := brokenOnlyIn(v, baseline, false); broken > 0 {
		prices = append(prices, document.Cell{Text: "breaks " + words.Count(broken, "expectation"), Tone: document.Bad})
	}
	for _, group := range varying {
		f := group[0]
		d := v.Figures[f.Name].Difference
		switch text := strings.TrimSpace(f.Label + " " + d.amount(f) + " " + d.interval(f)); {
		case d.Verdict == Better:
			gains = append(gains, document.Cell{Text: text, Tone: document.Good})
		case d.Verdict == Worse:
			prices = append(prices, document.Cell{Text: text, Tone: document.Bad})
		// One outage in fifty runs is a finding, though it may be luck.
		case d.MoreNever > 0:
			prices = append(prices, document.Cell{Text: fmt.Sprintf("~ %s never in %s", f.Label, words.Count(d.MoreNever, "more run")), Tone: document.Caution})
		case f.Tone == document.Bad && baseline.Figures[f.Name].Max == 0 && d.Worse > 0:
			prices = append(prices, document.Cell{Text: fmt.Sprintf("~ %s in %d of %s", f.Label, d.Worse, words.Count(v.Runs, "run")), Tone: document.Caution})
		}
	}
	return gains, prices
}

// brokenOnlyIn counts the expectations that one variant breaks, and another holds or, unless it must have them, lacks.
func brokenOnlyIn(v, other *VariantSummary, mustHave bool) (count int) {
	for _, e := range v.Expectations {
		twin := slices.IndexFunc(other.Expectations, func(o tally.Expectation) bool { return o.Expect == e.Expect })
		if !e.OK && (twin < 0 && !mustHave || twin >= 0 && other.Expectations[twin].OK) {
			count++
		}
	}
	return count
}

func nth(cells []document.Cell, row int) document.Cell {
	if len(cells) == 0 && row == 0 {
		return document.Cell{Text: "none shown", Tone: document.Faint}
	}
	return document.CellOf(cells, row)
}

func (d *Difference) amount(f figure.Figure) string {
	if figure.Never(float64(d.Mean)) {
		return fmt.Sprintf("(never: %+d runs)", d.MoreNever)
	}
	sign := "+"
	if d.Mean < 0 {
		sign = "-"
	}
	return sign + words.Figure(f.Unit, math.Abs(float64(d.Mean)))
}

// interval is in brackets, and empty if there is none.
func (d *Difference) interval(f figure.Figure) string {
	if d.CI95 == nil {
		return ""
	}
	return "(" + words.Interval(f.Unit, d.CI95[0], d.CI95[1]) + ")"
}

// differenceCell gives the verdict, with its amount or with the interval that leaves it open. It takes the baseline's nil too.
func differenceCell(d *Difference, f figure.Figure) document.Cell {
	switch {
	case d == nil:
		return document.Cell{Text: "baseline", Tone: document.Faint}
	case d.Verdict == Better:
		return document.Cell{Text: Better + " " + d.amount(f), Tone: document.Good}
	case d.Verdict == Worse:
		return document.Cell{Text: Worse + " " + d.amount(f), Tone: document.Bad}
	case d.Verdict == Same:
		return document.Cell{Text: Same, Tone: document.Faint}
	}
	return document.Cell{Text: strings.TrimSpace("~ " + d.interval(f)), Tone: document.Faint}
}

// DifferenceInFull is differenceCell with the interval of an amount too.
func DifferenceInFull(d *Difference, f figure.Figure) document.Cell {
	cell := differenceCell(d, f)
	if d != nil && (d.Verdict == Better || d.Verdict == Worse) {
		cell.Text = strings.TrimSpace(cell.Text + " " + d.interval(f))
	}
	return cell
}
