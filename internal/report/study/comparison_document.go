package study

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/words"
)

// Group is a figure that varies, with the others that have the very same values.
type Group []figure.Figure

// Title names the figures of a group.
func (g Group) Title() string {
	names := make([]string, len(g))
	for i, f := range g {
		names[i] = f.Name
	}
	return strings.Join(names, " = ")
}

// implied reports whether a figure varies along with another, which gives each variant the same verdict.
func (s *ComparisonSummary) implied(name string) bool {
	f, _ := figure.Named(name)
	return f.Follows != "" && !s.constant(name) && !s.constant(f.Follows) && s.all(func(v *VariantSummary) bool {
		own := v.Figures[name].Difference
		return own == nil || own.Verdict == v.Figures[f.Follows].Difference.Verdict
	})
}

func (s *ComparisonSummary) constant(name string) bool {
	first := s.Variants[0].Figures[name].Min
	return s.all(func(v *VariantSummary) bool { return v.Figures[name].Min == first && v.Figures[name].Max == first })
}

// Groups sorts the figures into those that vary and those that have one value in all runs of all variants.
// It leaves out those that are implied.
func (s *ComparisonSummary) Groups() (varying []Group, constant []figure.Figure) {
	for _, f := range figure.All {
		_, measured := s.Variants[0].Figures[f.Name]
		switch twin := slices.IndexFunc(varying, func(g Group) bool { return s.alike(g[0], f) }); {
		case !measured || s.implied(f.Name):
		case s.constant(f.Name):
			constant = append(constant, f)
		case twin >= 0:
			varying[twin] = append(varying[twin], f)
		default:
			varying = append(varying, Group{f})
		}
	}
	return varying, constant
}

func (s *ComparisonSummary) all(test func(*VariantSummary) bool) bool {
	return !slices.ContainsFunc(s.Variants, func(v VariantSummary) bool { return !test(&v) })
}

func (s *ComparisonSummary) alike(a, b figure.Figure) bool {
	return a.Unit == b.Unit && a.LowerIsWorse == b.LowerIsWorse && s.all(func(v *VariantSummary) bool {
		x, y := v.Figures[a.Name], v.Figures[b.Name]
		return x.Mean == y.Mean && x.WorstSeed == y.WorstSeed && slices.Equal(x.Histogram, y.Histogram)
	})
}

// Title says what was compared.
func (s *ComparisonSummary) Title() string {
	runs := s.Variants[0].Runs
	seeds := fmt.Sprintf("seeds %d to %d", s.FirstSeed, s.FirstSeed+uint64(runs)-1)
	if runs == 1 {
		seeds = fmt.Sprintf("seed %d", s.FirstSeed)
	}
	return fmt.Sprintf("%s: %s, %s", s.Scenario, words.Count(len(s.Variants), "variant"), seeds)
}

// Document lays out the comparison: gains beside prices, then a table for each figure that varies.
func (s *ComparisonSummary) Document() *document.Document {
	d := &document.Document{}
	d.Add(document.Heading{Level: 1, Text: s.Title()})
	varying, constant := s.Groups()
	if harm := s.SharedHarm(constant); harm != nil {
		d.Add(harm)
	}
	d.Add(s.Spread...)
	if len(s.Variants) > 1 {
		d.Add(s.GainsAndPrices(varying))
	}
	for _, group := range varying {
		d.Add(document.Heading{Level: 2, Text: group.Title()}, s.Table(group[0]))
	}
	d.Add(s.ExpectationBlocks()...)
	d.Add(s.Notes(varying, constant)...)
	s.addCommand(d, varying)
	return d
}

// Table gives each variant's statistics of a figure.
func (s *ComparisonSummary) Table(f figure.Figure) *document.Table {
	tail := "p95"
	if f.LowerIsWorse {
		tail = "p5"
	}
	table := &document.Table{Columns: []document.Column{{Title: "variant", Key: true}}}
	for _, title := range []string{"non-zero", "mean", "95% interval", tail, "worst", "seed"} {
		table.Columns = append(table.Columns, document.Column{Title: title, Numeric: true})
	}
	if len(s.Variants) > 1 {
		table.Columns = append(table.Columns, document.Column{Title: "change"})
	}
	show := func(value Value) string { return words.Figure(f.Unit, float64(value)) }
	for _, v := range s.Variants {
		st := v.Figures[f.Name]
		often, interval, far := words.Percent(st.NonZeroShare), "-", st.P95
		if st.NonZeroShare == 0 {
			often += " (<" + words.Percent(st.NonZeroShareCI95[1]) + ")"
		}
		if st.CI95 != nil {
			interval = words.Interval(f.Unit, st.CI95[0], st.CI95[1])
		} else if st.NeverShare > 0 {
			interval = "never in " + words.Percent(st.NeverShare)
		}
		if f.LowerIsWorse {
			far = st.P5
		}
		table.TextRow(v.Name, often, show(st.Mean), interval, show(far), show(st.Worst), strconv.FormatUint(st.WorstSeed, 10))
		if row := &table.Rows[len(table.Rows)-1]; len(s.Variants) > 1 {
			*row = append(*row, differenceCell(st.Difference, f))
		}
	}
	return table
}

// ExpectationBlocks lists the expectations that some runs break.
func (s *ComparisonSummary) ExpectationBlocks() []document.Block {
	table := &document.Table{Columns: []document.Column{
		{Title: "variant", Key: true}, {Title: "expect"}, {Title: "held in", Numeric: true}, {Title: "first seed", Numeric: true},
	}}
	for _, v := range s.Variants {
		for _, e := range v.Expectations {
			if e.FirstBreak != nil {
				table.TextRow(v.Name, e.Expect, tally.Score(e), strconv.FormatUint(e.FirstBreak.Seed, 10))
			}
		}
	}
	switch {
	case len(table.Rows) > 0:
		return []document.Block{document.Heading{Level: 2, Text: "Expectations that some runs break"}, table}
	case len(s.Variants[0].Expectations) > 0:
		return []document.Block{document.Text(document.Good, "Every expectation holds in every run.")}
	}
	return nil
}

// Notes explain the marks, and account for the figures that have no table and do no harm.
func (s *ComparisonSummary) Notes(varying []Group, constant []figure.Figure) []document.Block {
	d, runs := &document.Document{}, s.Variants[0].Runs
	unsupported := slices.ContainsFunc(varying, func(g Group) bool {
		return slices.ContainsFunc(s.Variants[1:], func(v VariantSummary) bool { return v.Figures[g[0].Name].Difference.Verdict == Unsupported })
	})
	if unsupported {
		d.Add(document.Note(fmt.Sprintf("~ marks a difference that %s cannot tell from chance; at least %d must differ, and more --seeds may decide it.",
			words.Count(runs, "seed"), tally.FewestDiffering)))
	}
	var zero, fixed []string
	for _, f := range slices.DeleteFunc(slices.Clone(constant), s.harms) {
		if value := s.Variants[0].Figures[f.Name].Min; value == 0 {
			zero = append(zero, f.Name)
		} else {
			fixed = append(fixed, f.Name+" "+words.Figure(f.Unit, float64(value)))
		}
	}
	if left := slices.DeleteFunc(figure.Names(), func(name string) bool { return !s.implied(name) }); len(left) > 0 {
		d.Add(document.Note("Moving with the figures above, and given by -o json and -o csv: " + strings.Join(left, ", ") + "."))
	}
	if len(fixed) > 0 {
		d.Add(document.Note("The same in every run: " + strings.Join(fixed, ", ") + "."))
	}
	if len(zero) > 0 {
		d.Add(document.Note(fmt.Sprintf("Zero in every run, which leaves room for a true share of up to %s: %s.",
			words.Percent(tally.ShareInterval(0, runs)[1]), strings.Join(zero, ", "))))
	}
	return d.Blocks
}

// addCommand offers the worst run by the first figure that varies.
func (s *ComparisonSummary) addCommand(d *document.Document, varying []Group) {
	if len(varying) == 0 {
		return
	}
	f := varying[0][0]
	d.Add(document.Text(document.Normal, "To see the worst run by "+f.Name+":"), document.Command(s.WorstCommand(f)))
}

// WorstCommand repeats the run that was worst by a figure.
func (s *ComparisonSummary) WorstCommand(f figure.Figure) string {
	worst := slices.MaxFunc(s.Variants, func(a, b VariantSummary) int {
		if f.LowerIsWorse {
			a, b = b, a
		}
		return cmp.Compare(a.Figures[f.Name].Worst, b.Figures[f.Name].Worst)
	})
	return fmt.Sprintf("%s --seed %d", worst.Command, worst.Figures[f.Name].WorstSeed)
}
