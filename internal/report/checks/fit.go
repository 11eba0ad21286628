package checks

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	// searchSeeds are those of the sample whose polls fall most like the recording's. Only they are played in the search.
	searchSeeds = 3
	// A change is proposed only if it takes this share off the error, and so many seconds.
	leastGain, leastGainSeconds = 0.1, 0.2
	mostClustersFitted          = 5
)

// Fit is the timing that brings a scenario nearest to a recording.
type Fit struct {
	Changes []Change `json:"changes"`
	// Command repeats the check with the changes made.
	Command string `json:"command,omitempty"`
	// Fitted are every other one of the workloads to which something happened, and HeldOut the rest.
	Fitted  Errors `json:"fitted"`
	HeldOut Errors `json:"heldOut"`
}

// Change is a value for --set.
type Change struct {
	Path  string `json:"path"`
	Value string `json:"value"`
}

// Errors are the seconds by which a change of one replica comes too early or too late, on average over some workloads.
// Each workload goes by the seed of the sample that suits it best.
type Errors struct {
	Workloads     []string `json:"workloads"`
	BeforeSeconds float64  `json:"beforeSeconds"`
	AfterSeconds  float64  `json:"afterSeconds"`
}

// Player plays one version of a scenario.
type Player func(seed uint64) (*trace.Trace, error)

// knob is a time that may be fitted, and the range in which it is sought.
type knob struct {
	path      string
	low, high time.Duration
}

// target is a recorded workload. Movement is the sum of its rises and falls.
type target struct {
	subject  subject
	curves   map[lane]curve
	movement float64
}

type fitter struct {
	evidence
	vary func([]Change) (Player, error)
}

// FitTiming tries one latency after another on half of the workloads, and then measures the outcome on the other half.
func FitTiming(recording *outcome.Run, vary func([]Change) (Player, error)) (*Fit, error) {
	f := fitter{evidenceOf(recording), vary}
	var halves [2][]target
	for i, t := range f.targets() {
		halves[i%2] = append(halves[i%2], t)
	}
	if len(halves[1]) == 0 {
		return nil, errors.New("--fit needs two workloads whose series change, one to fit to and one to test on; record more")
	}
	fitted, all := halves[0], slices.Concat(halves[0], halves[1])
	var sample []uint64
	for seed := range uint64(sampleSeeds) {
		sample = append(sample, seed+1)
	}
	before, err := f.errors(nil, sample, all)
	if err != nil {
		return nil, err
	}
	seeds := slices.SortedStableFunc(slices.Values(sample), func(a, b uint64) int {
		return cmp.Compare(meanOfBest(before[a-1:a], 0, len(fitted)), meanOfBest(before[b-1:b], 0, len(fitted)))
	})[:searchSeeds]
	fit, after := &Fit{Changes: []Change{}}, before
	for _, k := range knobsFor(fitted) {
		changes, err := f.turn(k, fit.Changes, seeds, fitted)
		if err != nil {
			return nil, err
		}
		// Any change deals a few seeds other luck, so it must prove itself on the whole sample.
		turned, err := f.errors(changes, sample, all)
		if err != nil {
			return nil, err
		}
		if old := meanOfBest(after, 0, len(fitted)); old-meanOfBest(turned, 0, len(fitted)) >= max(leastGain*old, leastGainSeconds) {
			fit.Changes, after = changes, turned
		}
	}
	between := func(from, to int) (e Errors) {
		for _, t := range all[from:to] {
			e.Workloads = append(e.Workloads, t.subject.name)
		}
		e.BeforeSeconds = math.Round(meanOfBest(before, from, to)*1000) / 1000
		e.AfterSeconds = math.Round(meanOfBest(after, from, to)*1000) / 1000
		return e
	}
	fit.Fitted, fit.HeldOut = between(0, len(fitted)), between(len(fitted), len(all))
	return fit, nil
}

// targets lists by name the workloads that were seen to change.
func (f fitter) targets() (targets []target) {
	for i := range f.Workloads {
		t := target{subject: subject{name: f.Workloads[i].Name}}
		t.curves = f.curves(f.Trace, t.subject, i)
		for l, c := range t.curves {
			unseen, before := f.unseen(t.subject.name, l.series, l.cluster), int64(0)
			for _, p := range c {
				if p.At > 0 && !slices.ContainsFunc(unseen, func(u series.Period) bool { return u.From <= p.At && p.At <= u.To }) {
					t.movement += math.Abs(float64(p.Value - before))
				}
				before = p.Value
			}
		}
		if t.movement > 0 {
			targets = append(targets, t)
		}
	}
	slices.SortFunc(targets, func(a, b target) int { return cmp.Compare(a.subject.name, b.subject.name) })
	return targets
}

// knobsFor has the latencies that can show in seconds, and the start-up time of the clusters in which most pods started.
func knobsFor(targets []target) []knob {
	const soonest, latest = 500 * time.Millisecond, 15 * time.Minute
	changes := map[string]int{}
	for _, t := range targets {
		for l, c := range t.curves {
			if l.series == "serving" && l.cluster != outcome.AllClusters && moves(c) {
				changes[l.cluster] += len(c)
			}
		}
	}
	// The second serves where the clusters state their own.
	knobs := []knob{{"timing.podStartup", soonest, latest}, {"clusters.*.podStartup", soonest, latest}}
	clusters := slices.SortedFunc(maps.Keys(changes), func(a, b string) int { return cmp.Or(changes[b]-changes[a], cmp.Compare(a, b)) })
	for _, name := range clusters[:min(len(clusters), mostClustersFitted)] {
		knobs = append(knobs, knob{"clusters." + name + ".podStartup", soonest, latest})
	}
	for _, key := range []string{"memberRequest", "memberController", "client", "watch"} {
		knobs = append(knobs, knob{"timing." + key, 16 * time.Millisecond, 5 * time.Second})
	}
	return knobs
}

// turn doubles a knob through its range, closes in on the best value, and returns the changes with that added.
func (f fitter) turn(k knob, changes []Change, seeds []uint64, targets []target) ([]Change, error) {
	const halvings = 5
	var table [][]float64
	var err error
	with := func(value time.Duration) []Change {
		return append(slices.Clip(changes), Change{k.path, value.String()})
	}
	best, least := k.low, math.Inf(1)
	try := func(value time.Duration) {
		if err == nil {
			table, err = f.errors(with(value), seeds, targets)
		}
		if found := meanOfBest(table, 0, len(targets)); found < least {
			best, least = value, found
		}
	}
	for value := k.low; value <= k.high; value *= 2 {
		try(value)
	}
	for i, ratio := 0, math.Sqrt2; i < halvings; i, ratio = i+1, math.Sqrt(ratio) {
		around := float64(best)
		try(twoDigits(around / ratio))
		try(twoDigits(around * ratio))
	}
	return with(best), err
}

func twoDigits(nanoseconds float64) time.Duration {
	return time.Duration(nanoseconds).Round(time.Duration(math.Pow10(int(math.Log10(nanoseconds)) - 1)))
}

// errors has a row for each seed, and in it the error of each target.
func (f fitter) errors(changes []Change, seeds []uint64, targets []target) (table [][]float64, err error) {
	play, err := f.vary(changes)
	if err != nil {
		return nil, err
	}
	for _, seed := range seeds {
		run, err := play(seed)
		if err != nil {
			return nil, err
		}
		_, indexes := subjectsOf(run)
		row := make([]float64, len(targets))
		for i, t := range targets {
			var simulated map[lane]curve
			if index, known := indexes[t.subject]; known {
				simulated = f.curves(run, t.subject, index)
			}
			for _, l := range lanesIn(t.curves, simulated) {
				row[i] += areaBetween(t.curves[l], simulated[l], f.unseen(t.subject.name, l.series, l.cluster), f.Duration) / t.movement
			}
		}
		table = append(table, row)
	}
	return table, nil
}

// meanOfBest averages some columns' lowest values.
func meanOfBest(table [][]float64, from, to int) (mean float64) {
	for column := from; column < to; column++ {
		least := math.Inf(1)
		for _, row := range table {
			least = min(least, row[column])
		}
		mean += least / float64(to-from)
	}
	return mean
}

// areaBetween is in replicas times seconds, and leaves out the times that were not seen.
func areaBetween(a, b curve, unseen []series.Period, end time.Duration) (area float64) {
	moments := append(series.Moments(a, b), end)
	for i, from := range moments[:len(moments)-1] {
		seen := moments[i+1] - from
		for _, u := range unseen {
			seen -= max(min(u.To, moments[i+1])-max(u.From, from), 0)
		}
		// The conversion keeps a processor from fusing the two operations, so that all machines agree.
		area += float64(math.Abs(float64(series.ValueAt(a, from)-series.ValueAt(b, from))) * seen.Seconds())
	}
	return area
}

func (f *Fit) blocks() []document.Block {
	table := &document.Table{Name: "fit", Columns: []document.Column{
		{Title: "error on", Key: true}, {Title: "workloads", Numeric: true}, {Title: "before", Numeric: true}, {Title: "after", Numeric: true},
	}}
	row := func(name string, e Errors) {
		cell := func(seconds float64) document.Cell {
			return document.Cell{Text: fmt.Sprintf("%.2fs", seconds), Exact: words.Number(seconds)}
		}
		table.Row(document.Cell{Text: name}, document.Cell{Text: fmt.Sprint(len(e.Workloads))}, cell(e.BeforeSeconds), cell(e.AfterSeconds))
	}
	row("those fitted to", f.Fitted)
	row("those held out", f.HeldOut)
	meaning := document.Note("The error is the time by which a change of one replica comes too early or too late, on average.")
	if len(f.Changes) == 0 {
		return []document.Block{document.Text(document.Normal, "No change of timing brings the model clearly nearer to the recording."), table, meaning}
	}
	verdict := document.Text(document.Good, "This timing brings the model nearer to the recording, also for the workloads that it was not fitted to:")
	if f.HeldOut.AfterSeconds >= f.HeldOut.BeforeSeconds {
		verdict = document.Text(document.Caution, "This timing helps only the workloads that it was fitted to, so do not rely on it:")
	}
	var changes document.List
	for _, change := range f.Changes {
		changes = append(changes, document.Item{Text: change.Path + ": " + change.Value})
	}
	return []document.Block{verdict, changes, table, meaning, document.Command(f.Command)}
}
