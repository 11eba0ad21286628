package study

import (
	"cmp"
	"maps"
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
	// Picks, if set, says which objects are reported on.
	Picks func(workload string) bool
	// File is the scenario's.
	File string

	change Change
	// restless holds the workloads whose replicas change with no step.
	restless map[string]bool
	pruned   map[string]bool

	mutex    sync.Mutex
	runs     int
	settling float64
	effects  map[int]*Effect
	warned   tally.Warnings
	expected tally.Expectations
}

// NewPreview starts from the run without the change.
func NewPreview(change Change, undisturbed *trace.Trace) *Preview {
	s := &Preview{change: change, restless: map[string]bool{}, pruned: map[string]bool{}, effects: map[int]*Effect{}}
	for _, name := range change.Pruned {
		s.pruned[name] = true
	}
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
		if effect == nil || s.Picks != nil && !s.Picks(effect.Workload) {
			continue
		}
		effect.Name, effect.Anyway = names[i], s.restless[effect.Workload]
		if s.pruned[effect.Workload] && effect.does(Delete) {
			// What stood in the way of an object is of no account once it is gone.
			effect.Endings[0].Why = nil
		}
		effects[i] = effect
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
	s.expected.Add(run)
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
	// Expectations are there only if they were asked for.
	Expectations []tally.Expectation `json:"expectations,omitempty"`
	// File is the scenario's, unless this was read back from JSON.
	File string `json:"-"`
}

// Broken lists the expectations that held in too few runs.
func (s *PreviewSummary) Broken() []tally.Expectation {
	return slices.DeleteFunc(slices.Clone(s.Expectations), func(e tally.Expectation) bool { return e.OK })
}

// Summarise gives the preview.
func (s *Preview) Summarise() *PreviewSummary {
	summary := &PreviewSummary{1, s.change, s.runs, s.settling, []*Effect{}, append([]trace.Warning{}, s.Warnings()...), s.expected, s.File}
	for _, i := range slices.Sorted(maps.Keys(s.effects)) {
		effect := *s.effects[i]
		effect.Endings = slices.SortedFunc(slices.Values(effect.Endings), func(a, b Ending) int { return cmp.Or(b.Runs-a.Runs, cmp.Compare(a.Seed, b.Seed)) })
		summary.Effects = append(summary.Effects, &effect)
	}
	return summary
}

// What a change can do to an object.
const (
	Create = "create"
	// Move takes replicas from one cluster and gives some to another, or changes the clusters that have a copy.
	Move  = "move"
	Scale = "scale"
	// Restart replaces pods where they are.
	Restart = "restart"
	// Update changes a copy and leaves its pods alone.
	Update = "update"
	Delete = "delete"
	// Hold is a change that the control plane takes, and that does not reach the members.
	Hold = "hold"
)

// actions has them in the order in which they are told.
var actions = []string{Delete, Create, Move, Scale, Restart, Update, Hold}

// Ending is one way in which the change can leave an object.
type Ending struct {
	Actions []string `json:"actions"`
	// Before and After are the deployed replicas by cluster.
	Before map[string]int32 `json:"before"`
	After  map[string]int32 `json:"after"`
	// Serving and Wanted count pods at the end. Short is true if more are missing than before the change.
	Serving int  `json:"serving"`
	Wanted  int  `json:"wanted"`
	Short   bool `json:"short"`
	// Why says what holds the object back.
	Why  []string `json:"why,omitempty"`
	Runs int      `json:"runs"`
	// Seed is the lowest that ends so.
	Seed uint64 `json:"seed"`
}

func (e *Ending) same(other *Ending) bool {
	return slices.Equal(e.Actions, other.Actions) && maps.Equal(e.Before, other.Before) && maps.Equal(e.After, other.After) &&
		e.Serving == other.Serving && e.Wanted == other.Wanted
}

// Swing is something that happens on the way, in some of the runs.
type Swing struct {
	Runs int `json:"runs"`
	// Worst is its furthest value, and WorstSeed the lowest seed that has it.
	Worst     float64 `json:"worst"`
	WorstSeed uint64  `json:"worstSeed"`
}

// add takes the swing of one run, which may be nil. The sign is 1 if more is worse, and otherwise -1.
func (s *Swing) add(one *Swing, sign float64) *Swing {
	if s == nil || one == nil {
		return cmp.Or(s, one)
	}
	s.Runs += one.Runs
	if sign*one.Worst > sign*s.Worst || one.Worst == s.Worst && one.WorstSeed < s.WorstSeed {
		s.Worst, s.WorstSeed = one.Worst, one.WorstSeed
	}
	return s
}

// Effect is what the change does to one object.
type Effect struct {
	Workload string `json:"workload"`
	// Name is the shortest that tells it from the others.
	Name string `json:"name"`
	// Plain objects have no pods.
	Plain bool `json:"plain,omitempty"`
	// Anyway is true if its replicas change even without the change.
	Anyway bool `json:"anyway,omitempty"`
	// Endings lists the commonest first, and leaves out the runs in which the object is untouched.
	Endings []Ending `json:"endings"`
	// Dip has the fewest serving pods, where that is below both the start and the end.
	Dip *Swing `json:"dip,omitempty"`
	// Surge has the most deployed replicas, where that is above both the start and the end.
	Surge *Swing `json:"surge,omitempty"`
	// Downtime has the seconds for which a workload that served before and after had no serving pod.
	Downtime *Swing `json:"downtimeSeconds,omitempty"`
	// Excess has the replicas that were created or deleted for nothing.
	Excess *Swing `json:"excessChurn,omitempty"`
}

func (e *Effect) add(one *Effect) {
	e.Dip, e.Surge = e.Dip.add(one.Dip, -1), e.Surge.add(one.Surge, 1)
	e.Downtime, e.Excess = e.Downtime.add(one.Downtime, 1), e.Excess.add(one.Excess, 1)
	ending := one.Endings[0]
	i := slices.IndexFunc(e.Endings, func(known Ending) bool { return known.same(&ending) })
	if i < 0 {
		e.Endings = append(e.Endings, ending)
		return
	}
	runs := e.Endings[i].Runs + 1
	if ending.Seed < e.Endings[i].Seed {
		e.Endings[i] = ending
	}
	e.Endings[i].Runs = runs
}

// observe returns what one run did to an object from a time on, or nil if nothing.
func observe(run *outcome.Run, engine *explain.Engine, settings explain.Settings, index int, at time.Duration) *Effect {
	w := &run.Workloads[index]
	happened := map[trace.Reason]bool{}
	for _, event := range engine.Events(index, at, run.Duration) {
		resized := event.Reason == trace.CopyUpdated && event.From != event.To
		happened[event.Reason] = happened[event.Reason] || !resized
	}
	if len(happened) == 0 {
		return nil
	}
	before, after := series.At(w.Deployed, at-1), series.At(w.Deployed, run.Duration)
	ending := Ending{
		Actions: actionsOf(before, after, happened), Runs: 1, Seed: run.Seed,
		Before: series.ByName(before, run.Clusters), After: series.ByName(after, run.Clusters),
	}
	effect := &Effect{Workload: w.Name, Plain: w.Plain}
	if segments := figure.Segments(run.Trace, w); len(segments) > 0 {
		segments = segments[slices.IndexFunc(segments, func(s figure.Segment) bool { return s.To >= at }):]
		first, last := segments[0], segments[len(segments)-1]
		ending.Serving, ending.Wanted = last.Serving, last.Wanted
		ending.Short = last.Degraded() && (last.Wanted-last.Serving > first.Wanted-first.Serving || last.Serving < first.Serving)
		effect.swings(run, index, segments, max(before.Total(), after.Total()))
	}
	held := happened[trace.ScheduleFailed] || happened[trace.BindingHeld] || happened[trace.DispatchHeld] || happened[trace.WorkHeld] ||
		happened[trace.NoPolicy] || happened[trace.PolicyReleased]
	if ending.Short || held {
		ending.Why = engine.Obstacles(index, run.Duration, settings)
	}
	if len(ending.Actions) == 0 && held && len(ending.Why) > 0 {
		ending.Actions = []string{Hold}
	}
	if len(ending.Actions) == 0 && effect.Dip == nil && effect.Surge == nil && effect.Excess == nil && !ending.Short {
		return nil
	}
	effect.Endings = []Ending{ending}
	return effect
}

func (e *Effect) swings(run *outcome.Run, index int, segments []figure.Segment, ceiling int) {
	swing := func(happens bool, value float64) *Swing {
		if !happens {
			return nil
		}
		return &Swing{1, value, run.Seed}
	}
	floor := min(segments[0].Serving, segments[len(segments)-1].Serving)
	fewest, down := floor, time.Duration(0)
	for _, s := range segments {
		fewest = min(fewest, s.Serving)
		if s.Serving == 0 {
			down += s.To - s.From
		}
	}
	figures := &run.Figures.Workloads[index]
	e.Dip, e.Downtime = swing(fewest < floor, float64(fewest)), swing(floor > 0 && down > 0, series.Seconds(down))
	e.Surge = swing(figures.MaxDeployed > ceiling, float64(figures.MaxDeployed))
	e.Excess = swing(figures.Churn.Excess > 0, float64(figures.Churn.Excess))
}

func actionsOf(before, after series.Counts, happened map[trace.Reason]bool) []string {
	switch {
	case len(before) == 0 && len(after) > 0:
		return []string{Create}
	case len(before) > 0 && len(after) == 0:
		return []string{Delete}
	}
	var gains, losses, otherClusters bool
	for _, change := range (series.Snapshot{Before: before, Counts: after}).Changes() {
		gains, losses = gains || change.After > change.Before, losses || change.After < change.Before
		otherClusters = otherClusters || change.Before == trace.None || change.After == trace.None
	}
	all := []string{}
	if gains && losses || otherClusters {
		all = append(all, Move)
	}
	if before.Total() != after.Total() {
		all = append(all, Scale)
	}
	switch {
	case happened[trace.RolloutStarted], !otherClusters && len(after) > 0 && happened[trace.CopyDeleted] && happened[trace.CopyCreated]:
		all = append(all, Restart)
	case len(all) == 0 && happened[trace.CopyUpdated]:
		all = append(all, Update)
	}
	return all
}
