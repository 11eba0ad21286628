package study

import (
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// ComparisonSummary is a finished comparison, in the shape of its JSON.
type ComparisonSummary struct {
	FormatVersion int              `json:"formatVersion"`
	Scenario      string           `json:"scenario"`
	FirstSeed     uint64           `json:"firstSeed"`
	Warnings      []trace.Warning  `json:"warnings"`
	Variants      []VariantSummary `json:"variants"`
	Spread        []document.Block `json:"-"`

	state *Comparison
	// File is the scenario's, unless this was read back from JSON.
	File string `json:"-"`
}

// Runs gives the finite values that a figure had in a variant, from the lowest up. They are finer than its histogram.
func (s *ComparisonSummary) Runs(variant int, f figure.Figure) []tally.Bucket {
	samples := s.state.Variants[variant].Figures
	return samples[slices.IndexFunc(samples, func(one *sample) bool { return one.Name == f.Name })].Histogram.Sorted()
}

// VariantSummary sums up the runs of one variant.
type VariantSummary struct {
	Variant
	Runs int `json:"runs"`
	// Figures is keyed by the figures' names. They are taken over each run's totals.
	Figures      map[string]Statistics `json:"figures"`
	Expectations []tally.Expectation   `json:"expectations,omitempty"`
	Workloads    []MeanDowntime        `json:"workloads,omitempty"`
}

// Value is a figure's value: +Inf for a recovery that did not happen, which JSON has as null.
type Value float64

// MarshalJSON writes null for +Inf.
func (v Value) MarshalJSON() ([]byte, error) {
	if figure.Never(float64(v)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(v))
}

// Statistics describes one figure over the runs of one variant.
type Statistics struct {
	Mean Value `json:"mean"`
	// CI95 is nil for a single run, and if the mean is +Inf.
	CI95 *tally.Interval `json:"ci95"`
	Min  Value           `json:"min"`
	P5   Value           `json:"p5"`
	P50  Value           `json:"p50"`
	P95  Value           `json:"p95"`
	Max  Value           `json:"max"`
	// Worst is Max, or Min for a figure of which less is worse.
	Worst            Value          `json:"worst"`
	WorstSeed        uint64         `json:"worstSeed"`
	NonZeroShare     float64        `json:"nonZeroShare"`
	NonZeroShareCI95 tally.Interval `json:"nonZeroShareCi95"`
	NeverShare       float64        `json:"neverShare,omitempty"`
	// Difference is nil for the baseline.
	Difference *Difference `json:"difference,omitempty"`
	Histogram  []Bin       `json:"histogram"`
}

// Difference is that from the baseline, seed by seed.
type Difference struct {
	// Mean and CI95 are over the seeds under which both sides recovered. They are +Inf and nil
	// if there is none, or if the verdict rests on MoreNever.
	Mean Value           `json:"mean"`
	CI95 *tally.Interval `json:"ci95"`
	// Worse and Better count seeds.
	Worse  int `json:"worse"`
	Better int `json:"better"`
	// MoreNever is how many more runs than the baseline's never recovered.
	MoreNever int    `json:"moreNever,omitempty"`
	Verdict   string `json:"verdict"`
}

// The verdicts on a difference.
const (
	Better      = "better"
	Worse       = "worse"
	Same        = "same"
	Unsupported = "unsupported"
)

// Bin counts the runs with a value from From to To.
type Bin struct {
	From  float64 `json:"from"`
	To    float64 `json:"to"`
	Count int     `json:"count"`
}

// Summarise works out the statistics.
func (s *Comparison) Summarise() *ComparisonSummary {
	summary := &ComparisonSummary{FormatVersion: 1, Scenario: s.Scenario, File: s.File, FirstSeed: s.FirstSeed, Warnings: s.Warnings(), state: s}
	for _, v := range s.Variants {
		variant := VariantSummary{Variant: v.Variant, Runs: v.Runs, Figures: map[string]Statistics{}, Expectations: v.Expectations, Workloads: v.means(v.Runs)}
		summary.Variants = append(summary.Variants, variant)
	}
	for j := 0; len(s.Variants) > 0 && j < len(s.Variants[0].Figures); j++ {
		if slices.ContainsFunc(s.Variants, func(v *samples) bool { return v.Runs == 0 || v.Figures[j].runs() < v.Runs }) {
			continue // the figure does not apply to every variant
		}
		lowest, highest := s.extremes(j)
		for i, v := range s.Variants {
			sample := v.Figures[j]
			statistics := sample.statistics(lowest, highest)
			if i > 0 {
				statistics.Difference = sample.difference()
			}
			summary.Variants[i].Figures[sample.Name] = statistics
		}
	}
	return summary
}

func (s *Comparison) extremes(figure int) (lowest, highest float64) {
	lowest = math.Inf(1)
	for _, v := range s.Variants {
		if values := &v.Figures[figure].Values; values.Count > 0 {
			lowest, highest = min(lowest, values.Min), max(highest, values.Max)
		}
	}
	return lowest, highest
}

// Warnings gives each warning once, with the variants that had it unless all did.
func (s *Comparison) Warnings() []trace.Warning {
	warnings, variants := []trace.Warning{}, map[trace.Warning][]string{}
	for _, v := range s.Variants {
		for _, warning := range v.Warnings.List(v.Runs) {
			if variants[warning] == nil {
				warnings = append(warnings, warning)
			}
			variants[warning] = append(variants[warning], v.Name)
		}
	}
	for i, warning := range warnings {
		if names := variants[warning]; len(names) < len(s.Variants) {
			warnings[i].Message = strings.Join(names, "; ") + ": " + warning.Message
		}
	}
	return warnings
}

// statistics takes the lowest and highest values that any variant had.
func (s *sample) statistics(lowest, highest float64) Statistics {
	runs, hits, buckets := s.runs(), s.Values.NonZero+s.Never, s.Histogram.Sorted()
	never := Value(math.Inf(1))
	all := append(slices.Clip(buckets), tally.Bucket{Highest: float64(never), Count: s.Never})
	st := Statistics{
		Mean: never, Min: never, Max: never, Worst: Value(s.worst(s.figure())), WorstSeed: s.WorstSeed,
		P5: Value(tally.Quantile(all, 5)), P50: Value(tally.Quantile(all, 50)), P95: Value(tally.Quantile(all, 95)),
		NonZeroShare: tidy(float64(hits) / float64(runs)), NonZeroShareCI95: *tidied(tally.ShareInterval(hits, runs)),
		NeverShare: tidy(float64(s.Never) / float64(runs)), Histogram: bins(buckets),
	}
	if s.Values.Count > 0 {
		st.Min = Value(s.Values.Min)
	}
	if s.Never > 0 {
		return st
	}
	st.Mean, st.Max = Value(tidy(s.Values.Mean())), Value(s.Values.Max)
	if runs > 1 {
		interval := s.Values.MeanInterval()
		if hits == 0 {
			// What was never seen here may still happen, and be as bad as in another variant.
			interval[1] = st.NonZeroShareCI95[1] * highest
		}
		if s.figure().LowerIsWorse && s.Values.Min == s.Values.Max {
			interval[0] -= tally.ShareInterval(0, runs)[1] * (s.Values.Min - lowest)
		}
		if s.figure().Unit == figure.Share {
			interval[1] = min(interval[1], 1)
		}
		st.CI95 = tidied(tally.Interval{max(interval[0], 0), interval[1]})
	}
	return st
}

func (s *sample) difference() *Difference {
	d := &Difference{Mean: Value(math.Inf(1)), Worse: s.Worse, Better: s.Better, MoreNever: s.Lost - s.Regained, Verdict: Unsupported}
	supported, worse := tally.Lopsided(s.Lost, s.Regained), d.MoreNever > 0
	if !supported && s.Differences.Count > 0 {
		mean, interval := s.Differences.Mean(), s.Differences.DifferenceInterval()
		worse = s.figure().Worse(mean, 0)
		// A quicker recovery is no gain if it fails more often.
		supported = !interval.Contains(0) && (worse || d.MoreNever <= 0)
		d.Mean = Value(tidy(mean))
		if s.Differences.Count > 1 {
			d.CI95 = tidied(interval)
		}
	}
	switch {
	case s.Worse+s.Better == 0:
		d.Verdict = Same
	case supported && worse:
		d.Verdict = Worse
	case supported:
		d.Verdict = Better
	}
	return d
}

// bins gives each value a bin of its own if there are few, and otherwise cuts their range evenly.
func bins(buckets []tally.Bucket) []Bin {
	const most = 20
	var all []Bin
	if len(buckets) <= most {
		for _, bucket := range buckets {
			all = append(all, Bin{bucket.Highest, bucket.Highest, bucket.Count})
		}
		return append([]Bin{}, all...)
	}
	lowest := buckets[0].Highest
	width := (buckets[len(buckets)-1].Highest - lowest) / most
	for i := range most {
		all = append(all, Bin{From: tidy(lowest + width*float64(i)), To: tidy(lowest + width*float64(i+1))})
	}
	for _, bucket := range buckets {
		all[min(int((bucket.Highest-lowest)/width), most-1)].Count += bucket.Count
	}
	return slices.DeleteFunc(all, func(bin Bin) bool { return bin.Count == 0 })
}

// tidy keeps the nine decimals that a figure has. Adding zero turns -0 into 0.
func tidy(value float64) float64 { return math.Round(value*1e9)/1e9 + 0 }

func tidied(interval tally.Interval) *tally.Interval {
	return &tally.Interval{tidy(interval[0]), tidy(interval[1])}
}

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
