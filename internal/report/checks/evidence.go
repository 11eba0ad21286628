package checks

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// evidence is a recording. It decides how any run is looked at: for as long as it lasts, and only where it saw something.
type evidence struct {
	*trace.Trace
	outcome.Evidence
}

func evidenceOf(recording *outcome.Run) evidence {
	return evidence{recording.Trace, recording.Evidence}
}

func (e evidence) isTotal(subject, name string) bool {
	return e.Totals[outcome.SeriesOf{Subject: subject, Series: name}]
}

// gapsIn walks the gaps that bear on a series.
func (e evidence) gapsIn(subject, name string) iter.Seq[outcome.Gap] {
	return func(yield func(outcome.Gap) bool) {
		for _, gap := range slices.Concat(e.Gaps[""], e.Gaps[subject]) {
			bears := gap.Series == name || gap.Series == "" && (gap.Cluster == "" || slices.Contains(outcome.MemberSeries, name))
			gap.To = min(gap.To, e.Duration)
			if bears && gap.From < gap.To && !yield(gap) {
				return
			}
		}
	}
}

// unseen lists in order the times at which a series is unknown: its entry for a cluster or, with no cluster, all of it.
func (e evidence) unseen(subject, name, cluster string) (periods []series.Period) {
	for gap := range e.gapsIn(subject, name) {
		if gap.Cluster == "" || gap.Cluster == cluster || e.isTotal(subject, name) {
			periods = append(periods, gap.Period)
		}
	}
	return merged(periods)
}

// merged sorts periods, and joins those that meet.
func merged(periods []series.Period) (joined []series.Period) {
	for _, p := range slices.SortedFunc(slices.Values(periods), func(a, b series.Period) int { return cmp.Compare(a.From, b.From) }) {
		if last := len(joined) - 1; last >= 0 && p.From <= joined[last].To {
			joined[last].To = max(joined[last].To, p.To)
		} else {
			joined = append(joined, p)
		}
	}
	return joined
}

// recorded lists the series of a subject of which anything is known.
func (e evidence) recorded(of subject) []string {
	names := outcome.WorkloadSeries
	if of.cluster {
		names = outcome.ClusterSeries
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.Equal(e.unseen(of.name, name, ""), []series.Period{{To: e.Duration}})
	})
}

// hasAll reports whether a series is known in full.
func (e evidence) hasAll(subject, name string) bool {
	for range e.gapsIn(subject, name) {
		return false
	}
	return !e.isTotal(subject, name)
}

// notCompared says in words what the recording lacks.
func (e evidence) notCompared() (lacks []string) {
	for _, gap := range e.Gaps[""] {
		what := cmp.Or(gap.Series, "all series")
		if gap.Cluster != "" {
			what = cmp.Or(gap.Series, "deployed and serving") + " in " + gap.Cluster
		}
		lacks = append(lacks, fmt.Sprintf("%s from %s to %s", what, words.Duration(gap.From), words.Duration(min(gap.To, e.Duration))))
	}
	for _, name := range slices.Concat(outcome.WorkloadSeries, outcome.ClusterSeries) {
		noun := "workload"
		if slices.Contains(outcome.ClusterSeries, name) {
			noun = "cluster"
		}
		subjects := map[string]int{}
		for subject, gaps := range e.Gaps {
			switch i := slices.IndexFunc(gaps, func(gap outcome.Gap) bool { return gap.Series == name }); {
			case subject == "" || i < 0:
			case gaps[i].From == 0 && gaps[i].To >= e.Duration:
				subjects[name]++
			default:
				subjects["parts of "+name]++
			}
		}
		for _, what := range slices.Sorted(maps.Keys(subjects)) {
			lacks = append(lacks, what+" for "+words.Count(subjects[what], noun))
		}
	}
	return lacks
}

// state is the value of a series of counts from a time on, in the order of the clusters' names.
type state struct {
	at      time.Duration
	entries []entry
}

type entry struct {
	cluster string
	count   int32
}

// states walks one of a workload's series by cluster, as totals if the recording has only those.
func (e evidence) states(run *trace.Trace, w *trace.Workload, name string) (states []state) {
	var snapshots iter.Seq[series.Snapshot]
	switch name {
	case "scheduled":
		snapshots = series.Listed(w.Scheduled)
	case "deployed":
		snapshots = series.Listed(w.Deployed)
	case "serving":
		snapshots = series.Pods(w.Serving)
	default:
		snapshots = series.Listed(w.Evicting)
	}
	total := e.isTotal(w.Name, name)
	for snapshot := range snapshots {
		entries := make([]entry, len(snapshot.Counts))
		for i, one := range snapshot.Counts {
			entries[i] = entry{run.Clusters[one.Cluster].Name, one.Count}
		}
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.cluster, b.cluster) })
		if total {
			entries = []entry{{outcome.AllClusters, int32(snapshot.Counts.Total())}}
		}
		states = append(states, state{snapshot.At, entries})
	}
	return states
}

// visible takes out of the states each member's entry for as long as that member was not seen.
func (e evidence) visible(states []state, subject, name string) (seen []state) {
	var hidden []outcome.Gap
	var times []time.Duration
	for gap := range e.gapsIn(subject, name) {
		if gap.Cluster != "" {
			hidden, times = append(hidden, gap), append(times, gap.From, gap.To)
		}
	}
	if hidden == nil {
		return states
	}
	for _, s := range states {
		times = append(times, s.at)
	}
	for _, at := range series.Within(times, 0, e.Duration-1) {
		for len(states) > 1 && states[1].at <= at {
			states = states[1:]
		}
		seen = append(seen, state{at, slices.DeleteFunc(slices.Clone(states[0].entries), func(one entry) bool {
			return slices.ContainsFunc(hidden, func(gap outcome.Gap) bool { return gap.Cluster == one.cluster && gap.From <= at && at < gap.To })
		})})
	}
	return seen
}

// lane is a series of plain numbers: one cluster's entry in a series by cluster, or a series that has no such entries.
type lane struct{ series, cluster string }

func compareLanes(a, b lane) int {
	return cmp.Or(cmp.Compare(a.series, b.series), cmp.Compare(a.cluster, b.cluster))
}

// curve is 0 until its first point.
type curve = []trace.Point[int64]

func extended(c curve, at time.Duration, value int64) curve {
	if series.ValueAt(c, at) == value {
		return c
	}
	return append(c, trace.Point[int64]{At: at, Value: value})
}

// curves gives the recorded series of a subject as numbers. A lane that is 0 throughout is left out.
func (e evidence) curves(run *trace.Trace, of subject, index int) map[lane]curve {
	curves := map[lane]curve{}
	set := func(l lane, at time.Duration, value int) {
		if c := extended(curves[l], at, int64(value)); c != nil && at < e.Duration {
			curves[l] = c
		}
	}
	for _, name := range e.recorded(of) {
		switch name {
		case "ready":
			for p := range series.Values(run.Clusters[index].Ready) {
				set(lane{series: name}, p.At, int(series.OneIf(p.Value)))
			}
		case "taints":
			for p := range series.Lists(run.Clusters[index].Taints) {
				set(lane{series: name}, p.At, len(p.Value))
			}
		case "replicas":
			for p := range series.Values(run.Workloads[index].Replicas) {
				set(lane{series: name}, p.At, int(p.Value))
			}
		default:
			var before []entry
			for _, s := range e.states(run, &run.Workloads[index], name) {
				for _, old := range before {
					if !slices.ContainsFunc(s.entries, func(now entry) bool { return now.cluster == old.cluster }) {
						set(lane{name, old.cluster}, s.at, 0)
					}
				}
				for _, now := range s.entries {
					if name == "evicting" {
						now.count = 1
					}
					set(lane{name, now.cluster}, s.at, int(now.count))
				}
				before = s.entries
			}
		}
	}
	return curves
}

// lanesIn lists in order the lanes that either of two maps has.
func lanesIn[A, B any](a map[lane]A, b map[lane]B) []lane {
	lanes := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.SortFunc(lanes, compareLanes)
	return slices.Compact(lanes)
}
