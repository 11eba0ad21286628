package checks

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// subject is a workload or a cluster. Two traces number theirs differently, so they are matched by name.
type subject struct {
	name    string
	cluster bool
}

type subjects struct {
	run     *trace.Trace
	order   []subject
	indexes map[subject]int
}

func subjectsOf(run *trace.Trace) subjects {
	all := subjects{run: run, indexes: map[subject]int{}}
	add := func(s subject, index int) { all.order, all.indexes[s] = append(all.order, s), index }
	for i := range run.Workloads {
		add(subject{name: run.Workloads[i].Name}, i)
	}
	for i := range run.Clusters {
		add(subject{name: run.Clusters[i].Name, cluster: true}, i)
	}
	return all
}

// track is a series turned inside out: for each value, in words, the periods in which it was held.
type track struct {
	name    string
	values  []string
	periods map[string][]period
}

type period struct{ from, to time.Duration }

// tracks returns those series of a subject that a recording has, or nil if the run lacks the subject.
func (s subjects) tracks(of subject, end time.Duration) []track {
	index, known := s.indexes[of]
	if !known {
		return nil
	}
	if of.cluster {
		cluster := &s.run.Clusters[index]
		return []track{
			newTrack("ready", plain(series.Values(cluster.Ready)), end),
			newTrack("taints", plain(series.Lists(cluster.Taints)), end),
		}
	}
	workload := &s.run.Workloads[index]
	return []track{
		newTrack("replicas", plain(series.Values(workload.Replicas)), end),
		newTrack("scheduled", s.byCluster(series.Listed(workload.Scheduled), true), end),
		newTrack("deployed", s.byCluster(series.Listed(workload.Deployed), true), end),
		newTrack("serving", s.byCluster(series.Pods(workload.Serving), true), end),
		newTrack("evicting", s.byCluster(series.Listed(workload.Evicting), false), end),
	}
}

func plain[V bool | int32 | []string](points iter.Seq[trace.Point[V]]) iter.Seq2[time.Duration, string] {
	return func(yield func(time.Duration, string) bool) {
		for point := range points {
			if !yield(point.At, fmt.Sprint(point.Value)) {
				return
			}
		}
	}
}

func (s subjects) byCluster(points iter.Seq[series.Snapshot], counted bool) iter.Seq2[time.Duration, string] {
	return func(yield func(time.Duration, string) bool) {
		for point := range points {
			entries := make([]string, len(point.Counts))
			for i, entry := range point.Counts {
				if entries[i] = s.run.Clusters[entry.Cluster].Name; counted {
					entries[i] += fmt.Sprint(": ", entry.Count)
				}
			}
			slices.Sort(entries)
			if !yield(point.At, "{"+strings.Join(entries, ", ")+"}") {
				return
			}
		}
	}
}

func newTrack(name string, points iter.Seq2[time.Duration, string], end time.Duration) track {
	t := track{name: name, periods: map[string][]period{}}
	var open *period
	for at, value := range points {
		if at > end {
			break
		}
		if open != nil {
			open.to = at
		}
		if t.periods[value] == nil {
			t.values = append(t.values, value)
		}
		t.periods[value] = append(t.periods[value], period{at, end})
		open = &t.periods[value][len(t.periods[value])-1]
	}
	return t
}

// parting is a moment at which one side has a lasting value that the other has not, even give or take the slack.
type parting struct {
	at                  time.Duration
	series, value, side string
}

func firstParting(recorded, simulated []track, end time.Duration) (first parting, parted bool) {
	look := func(side string, held, other track) {
		for _, value := range held.values {
			for _, p := range held.periods[value] {
				// Near the end, the other side's match may have been cut off.
				at := matchedUntil(p.from, other.periods[value])
				if p.to-p.from >= lasting && at < min(p.to, end-slack) && (!parted || at < first.at) {
					first, parted = parting{at, held.name, value, side}, true
				}
			}
		}
	}
	for i := range recorded {
		look("recording", recorded[i], simulated[i])
		look("simulation", simulated[i], recorded[i])
	}
	return first, parted
}

// matchedUntil returns the first time from a start on that is not within the slack of any of the periods.
func matchedUntil(start time.Duration, periods []period) time.Duration {
	for _, p := range periods {
		if p.from-slack > start {
			break
		}
		start = max(start, p.to+slack)
	}
	return start
}
