package study

import (
	"cmp"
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

// Impacts lists the workloads with pods as they were before a loss, and what it did to those that it touched.
func Impacts(loss *Loss, run *outcome.Run, settings explain.Settings) (workloads []Workload, impacts []Impact) {
	at := run.Steps[len(run.Steps)-1].At - series.Duration(loss.ForSeconds)
	engine := sync.OnceValue(func() *explain.Engine { return explain.New(run) })
	names := run.ShortNames()
	workloads, impacts = []Workload{}, []Impact{}
	for i := range run.Workloads {
		w := &run.Workloads[i]
		if w.Plain {
			continue
		}
		held := withWants(w)
		if strings.HasPrefix(w.Name, "CronJob/") {
			held = onCall(w, run.Clusters)
		}
		segments := figure.Segments(run.Trace, held)
		after := slices.IndexFunc(segments, func(s figure.Segment) bool { return s.To >= at })
		before := segments[after]
		workloads = append(workloads, Workload{w.Name, names[i], w.Labels, before.Serving, before.Wanted})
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
		if (impact.Outcome == Never || impact.Outcome == Unplaced) && len(run.Events) > 0 {
			impact.Why = engine().Obstacles(i, run.Duration, settings)
		}
		impacts = append(impacts, impact)
	}
	return workloads, impacts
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
