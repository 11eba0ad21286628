package study

import (
	"io"
	"strconv"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/words"
)

// WriteCSV writes one statistic of one figure of one variant to a record. Null is an empty value.
func (s *ComparisonSummary) WriteCSV(out io.Writer) error {
	file := document.NewCSV(out, "variant", "figure", "statistic", "value")
	for _, v := range s.Variants {
		for _, name := range figure.Names() {
			if st, measured := v.Figures[name]; measured {
				st.list(v.Runs, func(statistic, value string) { file.Record(v.Name, name, statistic, value) })
			}
		}
		for _, e := range v.Expectations {
			file.Record(v.Name, e.Expect, "held", strconv.Itoa(e.Held))
		}
	}
	return file.Close()
}

func (st *Statistics) list(runs int, text func(statistic, value string)) {
	number := func(statistic string, value Value) { text(statistic, words.Number(float64(value))) }
	interval := func(statistic string, bounds *tally.Interval) {
		if bounds != nil {
			number(statistic+".low", Value(bounds[0]))
			number(statistic+".high", Value(bounds[1]))
		}
	}
	number("runs", Value(runs))
	number("mean", st.Mean)
	interval("ci95", st.CI95)
	number("min", st.Min)
	number("p5", st.P5)
	number("p50", st.P50)
	number("p95", st.P95)
	number("max", st.Max)
	number("worst", st.Worst)
	text("worstSeed", strconv.FormatUint(st.WorstSeed, 10))
	number("nonZeroShare", Value(st.NonZeroShare))
	interval("nonZeroShareCi95", &st.NonZeroShareCI95)
	if st.NeverShare > 0 {
		number("neverShare", Value(st.NeverShare))
	}
	if d := st.Difference; d != nil {
		number("difference.mean", d.Mean)
		interval("difference.ci95", d.CI95)
		number("difference.worse", Value(d.Worse))
		number("difference.better", Value(d.Better))
		if d.MoreNever != 0 {
			number("difference.moreNever", Value(d.MoreNever))
		}
		text("difference.verdict", d.Verdict)
	}
}
