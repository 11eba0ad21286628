package study

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Impacts lists what a loss did to the workloads that it touched.
func Impacts(loss *Loss, run *outcome.Run, settings explain.Settings) []Impact {
	engine := sync.OnceValue(func() *explain.Engine { return explain.New(run) })
	impacts := []Impact{}
	for i, impact := range eachImpact(loss, run) {
		if impact.hasReasons() && len(run.Events) > 0 {
			impact.Why = engine().Obstacles(i, run.Duration, settings)
		}
		impacts = append(impacts, impact)
	}
	return impacts
}

// Replay is a loss under one seed.
type Replay struct {
	Loss int
	Seed uint64
}

// Unexplained lists, in order of their seeds, the runs whose failures are reported and that were played without events.
func (s *Drill) Unexplained() (all []Replay) {
	for loss := range s.Trials {
		for _, impact := range s.Trials[loss].Impacts {
			if impact.hasReasons() && impact.seed() > s.Seed {
				all = append(all, Replay{loss, impact.seed()})
			}
		}
		for _, absence := range s.Trials[loss].Missing {
			if len(absence.Why) == 0 && absence.Seed > s.Seed {
				all = append(all, Replay{loss, absence.Seed})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Replay) int { return cmp.Compare(a.Seed, b.Seed) })
	return slices.Compact(all)
}

// AddReasons takes one of those runs, played again with events. It is safe for concurrent use.
func (s *Drill) AddReasons(loss int, run *outcome.Run, settings explain.Settings) {
	trial, reasons := &s.Trials[loss], map[string][]string{}
	for _, impact := range Impacts(&trial.Loss, run, settings) {
		reasons[impact.Workload] = impact.Why
	}
	for _, absence := range absences(&trial.Loss, run, settings) {
		reasons[absence.Object] = absence.Why
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i := range trial.Impacts {
		if impact := &trial.Impacts[i]; impact.seed() == run.Seed {
			impact.Why = reasons[impact.Workload]
		}
	}
	for i := range trial.Missing {
		if absence := &trial.Missing[i]; absence.Seed == run.Seed {
			absence.Why = reasons[absence.Object]
		}
	}
}

// NeedsEvents reports whether a drill would tell any reasons, if the run had its events.
func NeedsEvents(loss *Loss, run *outcome.Run) bool {
	for _, impact := range eachImpact(loss, run) {
		if impact.hasReasons() {
			return true
		}
	}
	for _, absence := range eachAbsence(loss, run) {
		if len(absence.ServedIn) == 0 {
			return true
		}
	}
	return false
}

func (i *Impact) hasReasons() bool { return i.Outcome == Never || i.Outcome == Unplaced }

func lostAt(loss *Loss, run *outcome.Run) time.Duration {
	return run.Steps[len(run.Steps)-1].At - series.Duration(loss.ForSeconds)
}

// segmentsFrom yields each workload with pods, and its segments from the one that a time ends or falls in.
func segmentsFrom(run *outcome.Run, at time.Duration) iter.Seq2[int, []figure.Segment] {
	return func(yield func(int, []figure.Segment) bool) {
		segmentsOf := figure.Segmenter(run.Trace)
		for i := range run.Workloads {
			w := &run.Workloads[i]
			if w.Plain {
				continue
			}
			held := withWants(w)
			if strings.HasPrefix(w.Name, "CronJob/") {
				held = onCall(w, run.Clusters)
			}
			segments := segmentsOf(held)
			if !yield(i, segments[slices.IndexFunc(segments, func(s figure.Segment) bool { return s.To >= at }):]) {
				return
			}
		}
	}
}

// workloadsBefore lists the workloads with pods as they were before a loss.
func workloadsBefore(loss *Loss, run *outcome.Run) []Workload {
	workloads, names := []Workload{}, run.ShortNames()
	for i, segments := range segmentsFrom(run, lostAt(loss, run)) {
		w := &run.Workloads[i]
		workloads = append(workloads, Workload{w.Name, names[i], w.Labels, segments[0].Serving, segments[0].Wanted})
	}
	return workloads
}

// eachImpact yields them without reasons.
func eachImpact(loss *Loss, run *outcome.Run) iter.Seq2[int, Impact] {
	return func(yield func(int, Impact) bool) {
		var cursor series.Cursor
		at, clusters := lostAt(loss, run), make([]string, len(run.Clusters))
		for i := range clusters {
			clusters[i] = run.Clusters[i].Name
		}
		for i, segments := range segmentsFrom(run, at) {
			w, impact := &run.Workloads[i], measure(segments[0], segments, at)
			unchanged := impact.Outcome == "" && !changesFrom(w.Scheduled, at)
			if unchanged || impact.Outcome != Never && !exposed(w, run.Clusters, at) {
				continue
			}
			cursor.Reset()
			scheduled := cursor.At(w.Scheduled, run.Duration)
			impact.Workload, impact.Scheduled = w.Name, sharesOf(scheduled, &clusters)
			switch {
			case impact.Outcome != "":
			case len(scheduled) == 0 || scheduled.Total() < int(series.ValueAt(w.Replicas, run.Duration)):
				impact.Outcome = Unplaced
			default:
				impact.Outcome = Moved
			}
			if !yield(i, impact) {
				return
			}
		}
	}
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

// onCall holds a CronJob to being able to start its Jobs. It wants one pod, and each live cluster that has it counts as one.
func onCall(w *trace.Workload, clusters []trace.Cluster) *trace.Workload {
	moments := slices.Clone(w.Deployed)
	for _, cluster := range outcome.ClustersOf(w) {
		for _, state := range clusters[cluster].State {
			moments = append(moments, trace.Change{At: state.At, Cluster: cluster})
		}
	}
	slices.SortStableFunc(moments, func(a, b trace.Change) int { return cmp.Compare(a.At, b.At) })
	counted := &trace.Workload{Replicas: []trace.Point[int32]{{Value: 1}}, Scheduled: w.Scheduled}
	var deployed series.Cursor
	for _, moment := range moments {
		moment.Count = trace.None
		if deployed.At(w.Deployed, moment.At).Has(moment.Cluster) && series.ValueAt(clusters[moment.Cluster].State, moment.At) != trace.Failed {
			moment.Count = 1
		}
		counted.Serving = append(counted.Serving, moment)
	}
	return counted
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
