package study

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Loss is some clusters that are lost together, and for good.
type Loss struct {
	// Name reads "east-1", "zone east-a", "region east" or "east-1 + west-1".
	Name string `json:"name"`
	// Kind is cluster, zone, region or pair.
	Kind     string   `json:"kind"`
	Clusters []string `json:"clusters"`
	// Disconnected is true if only the links are cut.
	Disconnected bool `json:"disconnected"`
	// Command explains the loss, once it is given a --workload.
	Command string `json:"command"`
}

// The outcomes of a loss for a workload.
const (
	// Moved workloads change clusters with no pod missing.
	Moved = "moved"
	// Unplaced ones serve on, but are evicted with no place for some replicas, which go when the link is back.
	Unplaced = "unplaced"
	Recovers = "recovers"
	Never    = "never"
)

// Impact is what one loss does to one workload.
type Impact struct {
	Workload string `json:"workload"`
	Outcome  string `json:"outcome"`
	// RecoverySeconds runs from the loss until the workload last lacks pods that it had before; nil for never.
	RecoverySeconds *float64 `json:"recoverySeconds"`
	// DowntimeSeconds is nil if no pod serves at the end.
	DowntimeSeconds *float64 `json:"downtimeSeconds"`
	MinServing      int      `json:"minServing"`
	// Serving, Wanted, Scheduled and Stranded are as at the end. Stranded pods serve where the binding no longer wants them.
	Serving   int              `json:"serving"`
	Wanted    int              `json:"wanted"`
	Scheduled map[string]int32 `json:"scheduled"`
	Stranded  bool             `json:"stranded"`
	Why       []string         `json:"why,omitempty"`
}

// Trial is a loss with the workloads that it touches.
type Trial struct {
	Loss
	Done    bool     `json:"done,omitempty"`
	Impacts []Impact `json:"impacts"`
}

// Workload is one row of the matrix, as it is before any loss.
type Workload struct {
	Workload string `json:"workload"`
	// Name is the shortest that tells it from the others.
	Name    string `json:"name"`
	Serving int    `json:"serving"`
	Wanted  int    `json:"wanted"`
}

// Drill is what is known after some of the trials. Add is safe for concurrent use.
type Drill struct {
	Scenario  string         `json:"scenario"`
	Karmada   string         `json:"karmada"`
	Seed      uint64         `json:"seed"`
	Workloads []Workload     `json:"workloads"`
	Trials    []Trial        `json:"trials"`
	Warned    tally.Warnings `json:"warned"`

	mutex sync.Mutex
}

// NewDrill starts a drill in which no loss has been played.
func NewDrill(scenario, karmada string, seed uint64, losses []Loss) *Drill {
	drill := &Drill{Scenario: scenario, Karmada: karmada, Seed: seed}
	drill.Trials = make([]Trial, len(losses))
	for i, loss := range losses {
		drill.Trials[i].Loss = loss
	}
	return drill
}

// Add takes the run of a loss, which must be the run's last step.
func (s *Drill) Add(loss int, run *outcome.Run, settings explain.Settings) {
	at := run.Steps[len(run.Steps)-1].At
	engine, names := explain.New(run), run.ShortNames()
	workloads, impacts := []Workload{}, []Impact{}
	for i := range run.Workloads {
		w := &run.Workloads[i]
		if w.Plain {
			continue
		}
		segments := figure.Segments(run.Trace, withWants(w))
		after := slices.IndexFunc(segments, func(s figure.Segment) bool { return s.To >= at })
		before := segments[after]
		workloads = append(workloads, Workload{w.Name, names[i], before.Serving, before.Wanted})
		impact := measure(before, segments[after:], at)
		unchanged := impact.Outcome == "" && !changesFrom(w.Scheduled, at)
		if unchanged || impact.Outcome != Never && !exposed(w, run.Clusters, at) {
			continue
		}
		scheduled := series.At(w.Scheduled, run.Duration)
		impact.Workload, impact.Scheduled = w.Name, series.ByName(scheduled, run.Clusters)
		switch {
		case impact.Outcome != "":
		case len(scheduled) == 0 || scheduled.Total() < int(series.ValueAt(w.Replicas, run.Duration)):
			impact.Outcome = Unplaced
		default:
			impact.Outcome = Moved
		}
		if impact.Outcome == Never || impact.Outcome == Unplaced {
			impact.Why = engine.Obstacles(i, run.Duration, settings)
		}
		impacts = append(impacts, impact)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if loss == 0 {
		s.Workloads = workloads
	}
	s.Trials[loss].Done, s.Trials[loss].Impacts = true, impacts
	s.Warned.Add(run.Trace)
}

func changesFrom(changes []trace.Change, at time.Duration) bool {
	return len(changes) > 0 && changes[len(changes)-1].At >= at
}

// exposed tells the loss's doing from what a workload does anyway, as a Job does between its waves.
func exposed(w *trace.Workload, clusters []trace.Cluster, at time.Duration) bool {
	return changesFrom(w.Evicting, at) || changesFrom(w.Pending, at) ||
		slices.ContainsFunc(w.Scheduled, func(c trace.Change) bool { return explain.Lost(&clusters[c.Cluster], at) })
}

// withWants gives a workload that has pods but no replica count, such as a DaemonSet, one to be held to:
// the pods that it wants in each scheduled cluster, and at least one.
func withWants(w *trace.Workload) *trace.Workload {
	if len(w.Serving) == 0 || slices.ContainsFunc(w.Replicas, func(p trace.Point[int32]) bool { return p.Value > 0 }) {
		return w
	}
	counted := *w
	counted.Replicas, counted.Scheduled = []trace.Point[int32]{{Value: 1}}, nil
	changes := slices.Concat(w.Scheduled, w.Deployed)
	slices.SortStableFunc(changes, func(a, b trace.Change) int { return cmp.Compare(a.At, b.At) })
	var scheduled, deployed series.Cursor
	for _, change := range changes {
		change.Count = trace.None
		if scheduled.At(w.Scheduled, change.At).Has(change.Cluster) {
			change.Count = deployed.At(w.Deployed, change.At).In(change.Cluster)
		}
		counted.Scheduled = append(counted.Scheduled, change)
	}
	return &counted
}

// measure does not blame a loss for the pods that were missing before it, unless that is all of them.
func measure(before figure.Segment, segments []figure.Segment, at time.Duration) Impact {
	harmed := func(s figure.Segment) bool {
		return s.Down() || s.Degraded() && (!before.Degraded() || s.Serving < before.Serving)
	}
	last := segments[len(segments)-1]
	impact := Impact{MinServing: before.Serving, Serving: last.Serving, Wanted: last.Wanted, Stranded: last.Stranded}
	var recovery, down time.Duration
	for _, s := range segments {
		impact.MinServing = min(impact.MinServing, s.Serving)
		if harmed(s) {
			impact.Outcome, recovery = Recovers, s.To-at
			if s.Down() {
				down += s.To - s.From
			}
		}
	}
	if harmed(last) {
		impact.Outcome = Never
	} else {
		impact.RecoverySeconds = new(series.Seconds(recovery))
	}
	if !harmed(last) || !last.Down() {
		impact.DowntimeSeconds = new(series.Seconds(down))
	}
	return impact
}

// Merge takes the trials of another shard.
func (s *Drill) Merge(other *Drill) error {
	if len(other.Trials) != len(s.Trials) {
		return errors.New("it has other losses")
	}
	for i, trial := range other.Trials {
		if trial.Done {
			s.Trials[i] = trial
		}
	}
	s.Warned.Merge(other.Warned)
	return nil
}

// Warnings lists those of the runs, each once.
func (s *Drill) Warnings() []trace.Warning { return s.Warned.List(len(s.Trials)) }

// Matrix is a finished drill, as its JSON has it. A workload that a loss does not touch has no impact under it.
type Matrix struct {
	FormatVersion int             `json:"formatVersion"`
	Scenario      string          `json:"scenario"`
	Karmada       string          `json:"karmada"`
	Seed          uint64          `json:"seed"`
	OK            bool            `json:"ok"`
	Workloads     []Workload      `json:"workloads"`
	Losses        []Trial         `json:"losses"`
	Warnings      []trace.Warning `json:"warnings"`
}

// Summarise gives the matrix.
func (s *Drill) Summarise() *Matrix {
	m := &Matrix{1, s.Scenario, s.Karmada, s.Seed, true, s.Workloads, slices.Clone(s.Trials), append([]trace.Warning{}, s.Warnings()...)}
	for i := range m.Losses {
		m.Losses[i].Done = false
		m.OK = m.OK && m.Losses[i].fatal() == 0
	}
	return m
}

// fatal counts the workloads that never recover.
func (t *Trial) fatal() (count int) {
	for i := range t.Impacts {
		if t.Impacts[i].Outcome == Never {
			count++
		}
	}
	return count
}
