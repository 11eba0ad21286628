package study

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Change says what is applied, and how.
type Change struct {
	Scenario string `json:"scenario"`
	Karmada  string `json:"karmada"`
	Tool     string `json:"tool"`
	// Added, Changed and Pruned name control-plane objects. Unchanged counts those that are applied as they are.
	Added     []string `json:"added"`
	Changed   []string `json:"changed"`
	Pruned    []string `json:"pruned"`
	Unchanged int      `json:"unchanged"`
	// Command plays the change once it is given a --seed; empty if no one command does.
	Command string `json:"command,omitempty"`
}

// Preview gathers runs, with the same result in any order. Add is safe for concurrent use.
type Preview struct {
	change Change
	// restless holds the workloads whose replicas change with no step.
	restless map[string]bool

	mutex    sync.Mutex
	runs     int
	settling float64
	effects  map[int]*Effect
	warned   tally.Warnings
}

// NewPreview starts from the run without the change.
func NewPreview(change Change, undisturbed *trace.Trace) *Preview {
	s := &Preview{change: change, restless: map[string]bool{}, effects: map[int]*Effect{}}
	for i := range undisturbed.Workloads {
		if w := &undisturbed.Workloads[i]; len(w.Deployed) > 0 && w.Deployed[len(w.Deployed)-1].At > 0 {
			s.restless[w.Name] = true
		}
	}
	return s
}

// Add takes a run whose first step after time zero begins the change.
func (s *Preview) Add(run *outcome.Run, settings explain.Settings) {
	at := run.Steps[slices.IndexFunc(run.Steps, func(step trace.Step) bool { return step.At > 0 })].At
	engine, names, end := explain.New(run), run.ShortNames(), at
	effects := map[int]*Effect{}
	for i := range run.Workloads {
		effect := observe(run, engine, settings, i, at)
		if effect == nil {
			continue
		}
		effects[i], effect.Name, effect.Anyway = effect, names[i], s.restless[effect.Workload]
		for _, changes := range [...][]trace.Change{run.Workloads[i].Deployed, run.Workloads[i].Serving} {
			if len(changes) > 0 {
				end = max(end, changes[len(changes)-1].At)
			}
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.runs, s.settling = s.runs+1, max(s.settling, series.Seconds(end-at))
	s.warned.Add(run.Trace)
	for i, effect := range effects {
		if known := s.effects[i]; known != nil {
			known.add(effect)
		} else {
			s.effects[i] = effect
		}
	}
}

// Warnings lists those of the runs, each once.
func (s *Preview) Warnings() []trace.Warning { return s.warned.List(s.runs) }

// PreviewSummary is a finished preview, as its JSON has it.
type PreviewSummary struct {
	FormatVersion int `json:"formatVersion"`
	Change
	Runs int `json:"runs"`
	// SettleSeconds is the longest time from the first request to the last change of any pods.
	SettleSeconds float64 `json:"settleSeconds"`
	// Effects lists the objects that the change touches in some run.
	Effects  []*Effect       `json:"effects"`
	Warnings []trace.Warning `json:"warnings"`
}

// Summarise gives the preview.
func (s *Preview) Summarise() *PreviewSummary {
	summary := &PreviewSummary{1, s.change, s.runs, s.settling, []*Effect{}, append([]trace.Warning{}, s.Warnings()...)}
	for _, i := range slices.Sorted(maps.Keys(s.effects)) {
		effect := *s.effects[i]
		effect.Endings = slices.SortedFunc(slices.Values(effect.Endings), func(a, b Ending) int { return cmp.Or(b.Runs-a.Runs, cmp.Compare(a.Seed, b.Seed)) })
		summary.Effects = append(summary.Effects, &effect)
	}
	return summary
}
