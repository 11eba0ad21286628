// Package study sums up many runs: a comparison, a drill, a preview or an exploration.
// Each has a state that takes runs in any order, a summary in the shape of its JSON, and a document.
package study

import (
	"errors"
	"math"
	"sync"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/tally"
)

// Variant is one of the things compared.
type Variant struct {
	Name string `json:"name"`
	// Set maps paths to values, in YAML.
	Set map[string]string `json:"set"`
	// Extensions names those that were on.
	Extensions []string `json:"extensions,omitempty"`
	// Command repeats one of its runs once --seed is added. With extensions it is only a comment, as sim has none.
	Command string `json:"command"`
}

// Comparison is all that is kept of the runs. It is what a shard holds.
type Comparison struct {
	Scenario  string     `json:"scenario"`
	FirstSeed uint64     `json:"firstSeed"`
	Variants  []*samples `json:"variants"`
	// File is the scenario's, unless this was read back from JSON.
	File string `json:"-"`
}

type samples struct {
	Variant
	Runs         int                `json:"runs"`
	Figures      []*sample          `json:"figures"`
	Expectations tally.Expectations `json:"expectations"`
	Warnings     tally.Warnings     `json:"warnings"`
	downtimes

	mutex sync.Mutex
}

// sample holds one figure of one variant.
type sample struct {
	Name      string          `json:"name"`
	Values    tally.Moments   `json:"values"`
	Histogram tally.Histogram `json:"histogram"`
	// Never counts the runs in which the figure is null, which Values and Histogram leave out.
	Never int `json:"never"`
	// WorstSeed is the lowest among equals.
	WorstSeed uint64 `json:"worstSeed"`
	// Differences, Worse and Better are against the baseline under the same seed.
	Differences tally.Moments `json:"differences"`
	Worse       int           `json:"worse"`
	Better      int           `json:"better"`
	// Lost counts the seeds under which only the baseline recovered, and Regained the reverse. Differences leaves them out.
	Lost     int `json:"lost"`
	Regained int `json:"regained"`
}

// NewComparison starts a comparison whose baseline is the first variant.
func NewComparison(scenario string, firstSeed uint64, variants []Variant) *Comparison {
	state := &Comparison{Scenario: scenario, FirstSeed: firstSeed}
	for _, variant := range variants {
		added := &samples{Variant: variant}
		for _, f := range figure.All {
			added.Figures = append(added.Figures, &sample{Name: f.Name})
		}
		state.Variants = append(state.Variants, added)
	}
	return state
}

// Add takes a run of a variant, with the baseline's totals under the same seed. It is safe for concurrent use.
func (s *Comparison) Add(variant int, run *outcome.Run, baseline *figure.Set) {
	v := s.Variants[variant]
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.Runs++
	v.Expectations.Add(run)
	v.Warnings.Add(run.Trace)
	v.add(run, run.Seed == s.FirstSeed)
	for i := range figure.All {
		f := &figure.All[i]
		if !f.AppliesTo(run.Workloads) {
			continue
		}
		value := f.Of(&run.Figures.Totals)
		v.Figures[i].add(f, value, run.Seed)
		if variant > 0 {
			v.Figures[i].pair(f, value, f.Of(baseline))
		}
	}
}

func (s *sample) runs() int { return s.Values.Count + s.Never }

func (s *sample) worst(f *figure.Figure) float64 {
	switch {
	case s.Never > 0:
		return math.Inf(1)
	case f.LowerIsWorse:
		return s.Values.Min
	}
	return s.Values.Max
}

// rival must be called before the value is counted.
func (s *sample) rival(f *figure.Figure, value float64, seed uint64) {
	if worst := s.worst(f); s.runs() == 0 || f.Worse(value, worst) || value == worst && seed < s.WorstSeed {
		s.WorstSeed = seed
	}
}

func (s *sample) add(f *figure.Figure, value float64, seed uint64) {
	s.rival(f, value, seed)
	if figure.Never(value) {
		s.Never++
		return
	}
	s.Values.Add(value)
	s.Histogram.Add(value)
}

func (s *sample) pair(f *figure.Figure, value, baseline float64) {
	if f.Worse(value, baseline) {
		s.Worse++
	} else if f.Worse(baseline, value) {
		s.Better++
	}
	switch is, was := figure.Never(value), figure.Never(baseline); {
	case is && !was:
		s.Lost++
	case was && !is:
		s.Regained++
	case !is:
		s.Differences.Add(value - baseline)
	}
}

// Merge takes the runs of another shard.
func (s *Comparison) Merge(other *Comparison) error {
	if len(other.Variants) != len(s.Variants) {
		return errors.New("it has other variants")
	}
	for i, more := range other.Variants {
		v := s.Variants[i]
		if len(more.Figures) != len(v.Figures) {
			return errors.New("it has other figures")
		}
		v.Runs += more.Runs
		v.Warnings.Merge(more.Warnings)
		v.merge(&more.downtimes)
		if err := v.Expectations.Merge(more.Expectations); err != nil {
			return err
		}
		for j := range more.Figures {
			v.Figures[j].merge(more.Figures[j])
		}
	}
	return nil
}

func (s *sample) merge(other *sample) {
	if other.runs() == 0 {
		return
	}
	s.rival(s.figure(), other.worst(s.figure()), other.WorstSeed)
	s.Values.Merge(&other.Values)
	s.Histogram.Merge(&other.Histogram)
	s.Differences.Merge(&other.Differences)
	s.Never += other.Never
	s.Worse += other.Worse
	s.Better += other.Better
	s.Lost += other.Lost
	s.Regained += other.Regained
}

func (s *sample) figure() *figure.Figure {
	f, known := figure.Named(s.Name)
	if !known {
		f = figure.Figure{Name: s.Name, Label: s.Name}
	}
	return &f
}
