package study

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/model/trace"
)

// Loss is some clusters that are lost together.
type Loss struct {
	// Name reads "east-1", "zone east-a", "region east" or "east-1 + west-1".
	Name string `json:"name"`
	// Kind is cluster, zone, region, provider or pair.
	Kind     string   `json:"kind"`
	Clusters []string `json:"clusters"`
	// Disconnected is true if only the links are cut.
	Disconnected bool `json:"disconnected"`
	// Mode is "drop" if packets are dropped, and ForSeconds is 0 if the clusters never come back.
	Mode       string  `json:"mode,omitempty"`
	ForSeconds float64 `json:"forSeconds,omitempty"`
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
	Serving   int      `json:"serving"`
	Wanted    int      `json:"wanted"`
	Scheduled Shares   `json:"scheduled"`
	Stranded  bool     `json:"stranded"`
	Why       []string `json:"why,omitempty"`
	// Among several seeds, Seed is that of the worst run, which this is, and NeverRuns counts those with no recovery.
	Seed      *uint64 `json:"seed,omitempty"`
	NeverRuns int     `json:"neverRuns,omitempty"`
}

// Trial is a loss with the workloads that it touches.
type Trial struct {
	Loss
	Done    bool     `json:"done,omitempty"`
	Impacts []Impact `json:"impacts"`
	// Missing bears on no verdict.
	Missing []Absence `json:"missing,omitempty"`
}

// Workload is one row of the matrix, as it is before any loss.
type Workload struct {
	Workload string `json:"workload"`
	// Name is the shortest that tells it from the others.
	Name    string            `json:"name"`
	Labels  map[string]string `json:"labels,omitempty"`
	Serving int               `json:"serving"`
	Wanted  int               `json:"wanted"`
}

// Drill is what is known after some of the trials. Add is safe for concurrent use.
type Drill struct {
	Scenario  string         `json:"scenario"`
	Karmada   string         `json:"karmada"`
	Seed      uint64         `json:"seed"`
	Workloads []Workload     `json:"workloads"`
	Trials    []Trial        `json:"trials"`
	Warned    tally.Warnings `json:"warned"`
	// Seeds counts them from Seed on; 0 stands for 1.
	Seeds      int       `json:"seeds,omitempty"`
	Objectives []*Judged `json:"objectives,omitempty"`
	// Room is keyed by a place's kind and name.
	Room map[string]Room `json:"room,omitempty"`

	// Remedies is set once all is played, and so is in no shard.
	Remedies []Remedy `json:"-"`
	// Picks, if set, says which workloads are reported on.
	Picks func(workload string) bool `json:"-"`

	mutex sync.Mutex
	// File is the scenario's, unless this was read back from JSON.
	File string `json:"-"`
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

// Add takes the run of a loss, which must be the run's last step but for its end. Only a run with events gives reasons.
func (s *Drill) Add(loss int, run *outcome.Run, settings explain.Settings) {
	var workloads []Workload
	impacts, missing := Impacts(&s.Trials[loss].Loss, run, settings), absences(&s.Trials[loss].Loss, run, settings)
	if loss == 0 && (s.Seeds <= 1 || run.Seed == s.Seed) {
		workloads = workloadsBefore(&s.Trials[loss].Loss, run)
	}
	if s.Picks != nil {
		workloads = slices.DeleteFunc(workloads, func(w Workload) bool { return !s.Picks(w.Workload) })
		impacts = slices.DeleteFunc(impacts, func(i Impact) bool { return !s.Picks(i.Workload) })
		missing = slices.DeleteFunc(missing, func(a Absence) bool { return !s.Picks(a.Object) })
	}
	for i := 0; s.Seeds > 1 && i < len(impacts); i++ {
		impacts[i].Seed = new(run.Seed)
		if impacts[i].Outcome == Never {
			impacts[i].NeverRuns = 1
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if workloads != nil {
		s.Workloads = workloads
	}
	s.Trials[loss].absorb(impacts)
	s.Trials[loss].absorbAbsences(missing)
	s.Warned.Add(run.Trace)
}

// absorb keeps the worst impact on each workload, and of equals that of the lowest seed.
func (t *Trial) absorb(impacts []Impact) {
	if !t.Done {
		t.Done, t.Impacts = true, impacts
		return
	}
	places := make(map[string]int, len(t.Impacts))
	for i := range t.Impacts {
		places[t.Impacts[i].Workload] = i
	}
	for _, impact := range impacts {
		place, known := places[impact.Workload]
		if !known {
			t.Impacts = append(t.Impacts, impact)
			continue
		}
		kept := &t.Impacts[place]
		never := kept.NeverRuns + impact.NeverRuns
		if cmp.Or(impact.gravity().compare(kept.gravity()), cmp.Compare(kept.seed(), impact.seed())) > 0 {
			*kept = impact
		}
		kept.NeverRuns = never
	}
}

func (i *Impact) seed() uint64 { return *cmp.Or(i.Seed, new(uint64)) }

// Merge takes the trials of another shard.
func (s *Drill) Merge(other *Drill) error {
	if len(other.Trials) != len(s.Trials) || len(other.Objectives) != len(s.Objectives) {
		return errors.New("it has other losses or objectives")
	}
	for i, trial := range other.Trials {
		if trial.Done {
			s.Trials[i].absorb(trial.Impacts)
			s.Trials[i].absorbAbsences(trial.Missing)
		}
	}
	for i, more := range other.Objectives {
		s.Objectives[i].merge(more)
	}
	for _, room := range other.Room {
		s.keepFullest(room)
	}
	s.Warned.Merge(other.Warned)
	return nil
}

// Warnings lists those of the runs, each once.
func (s *Drill) Warnings() []trace.Warning { return s.Warned.List(len(s.Trials) * max(s.Seeds, 1)) }

// Matrix is a finished drill, as its JSON has it. A workload that a loss does not touch has no impact under it.
type Matrix struct {
	FormatVersion int              `json:"formatVersion"`
	Scenario      string           `json:"scenario"`
	Karmada       string           `json:"karmada"`
	Seed          uint64           `json:"seed"`
	Seeds         int              `json:"seeds,omitempty"`
	OK            bool             `json:"ok"`
	Objectives    []Objective      `json:"objectives,omitempty"`
	Workloads     []Workload       `json:"workloads"`
	Losses        []Trial          `json:"losses"`
	Remedies      []Remedy         `json:"remedies,omitempty"`
	Room          []Room           `json:"room,omitempty"`
	Warnings      []trace.Warning  `json:"warnings"`
	Spread        []document.Block `json:"-"`
	// File is the scenario's, unless this was read back from JSON.
	File string `json:"-"`
}

// Summarise gives the matrix. With objectives, they alone say whether it is OK.
func (s *Drill) Summarise() *Matrix {
	m := &Matrix{
		FormatVersion: 1, Scenario: s.Scenario, File: s.File, Karmada: s.Karmada, Seed: s.Seed, Seeds: s.Seeds,
		Workloads: s.Workloads, Losses: slices.Clone(s.Trials), Warnings: append([]trace.Warning{}, s.Warnings()...),
	}
	m.Room, m.Remedies = s.rooms(), s.Remedies
	rows := m.rows()
	for i := range m.Losses {
		trial := &m.Losses[i]
		trial.Done, trial.Impacts = false, slices.Clone(trial.Impacts)
		slices.SortFunc(trial.Impacts, func(a, b Impact) int { return rows[a.Workload] - rows[b.Workload] })
	}
	for _, judged := range s.Objectives {
		m.Objectives = append(m.Objectives, judged.summarise(s))
	}
	m.OK = !slices.ContainsFunc(m.Objectives, func(o Objective) bool { return !o.OK })
	if m.Objectives == nil {
		m.OK = !slices.ContainsFunc(m.Losses, func(t Trial) bool { return t.fatal() > 0 })
	}
	return m
}

func (m *Matrix) rows() map[string]int {
	rows := make(map[string]int, len(m.Workloads))
	for i := range m.Workloads {
		rows[m.Workloads[i].Workload] = i
	}
	return rows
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
