package figure

import (
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// Segment is a span of time in which none of the series that decide a workload's health changes.
// The last one ends with the run, and may have no length.
type Segment struct {
	From, To time.Duration
	Replicas int
	// Wanted is the larger of Replicas and the scheduled total, less what has run to its end.
	Wanted  int
	Serving int
	// Stranded is true if pods serve in a cluster that the binding does not list.
	Stranded bool
	// Starting is true until the first pod of a new workload serves, if one ever does.
	Starting bool
}

// Down reports whether no pod serves although some should. A new workload has nobody to let down before its first start.
func (s Segment) Down() bool { return s.Serving == 0 && s.Replicas > 0 && s.Wanted > 0 && !s.Starting }

// Degraded reports whether fewer pods serve than are wanted.
func (s Segment) Degraded() bool { return s.Serving < s.Wanted }

// Segments lists a workload's segments in order. A plain object has none.
func Segments(run *trace.Trace, workload *trace.Workload) []Segment {
	if workload.Plain {
		return nil
	}
	return appendSegments(nil, workload, run.Duration, make([]cell, len(run.Clusters)))
}

// Segmenter returns Segments for one workload with pods after another. Each list holds only until the next call.
func Segmenter(run *trace.Trace) func(*trace.Workload) []Segment {
	segments, cells := make([]Segment, 0, 8), make([]cell, len(run.Clusters))
	return func(workload *trace.Workload) []Segment {
		segments = appendSegments(segments[:0], workload, run.Duration, cells)
		return segments
	}
}

// cell is one workload's state in one cluster.
type cell struct {
	scheduled, serving, finished int32
	listed                       bool
}

func (c *cell) stranded() int {
	if c.serving > 0 && !c.listed {
		return 1
	}
	return 0
}

// appendSegments merges a workload's series. It needs zeroed cells, and leaves them zeroed.
func appendSegments(all []Segment, w *trace.Workload, end time.Duration, cells []cell) []Segment {
	replicas, scheduled, serving, finished := replicasOf(w), w.Scheduled, w.Serving, w.Finished
	var now Segment
	var scheduledTotal, finishedTotal, strandedIn int
	for done := false; !done; now.From = now.To {
		for ; len(replicas) > 0 && replicas[0].At <= now.From; replicas = replicas[1:] {
			now.Replicas = int(replicas[0].Value)
		}
		for ; firstTime(scheduled) <= now.From; scheduled = scheduled[1:] {
			cell := &cells[scheduled[0].Cluster]
			strandedIn -= cell.stranded()
			scheduledTotal += replace(&cell.scheduled, scheduled[0].Count)
			cell.listed = scheduled[0].Count != trace.None
			strandedIn += cell.stranded()
		}
		for ; firstTime(serving) <= now.From; serving = serving[1:] {
			cell := &cells[serving[0].Cluster]
			strandedIn -= cell.stranded()
			now.Serving += replace(&cell.serving, serving[0].Count)
			strandedIn += cell.stranded()
		}
		for ; firstTime(finished) <= now.From; finished = finished[1:] {
			finishedTotal += replace(&cells[finished[0].Cluster].finished, finished[0].Count)
		}
		now.Wanted = max(max(now.Replicas, scheduledTotal)-finishedTotal, 0)
		if finishedTotal > 0 && finishedTotal >= scheduledTotal {
			// A Job's parallelism may be above the completions that were scheduled.
			now.Wanted = 0
		}
		now.Stranded = strandedIn > 0
		now.To = min(firstTime(scheduled), firstTime(serving), firstTime(finished))
		if len(replicas) > 0 {
			now.To = min(now.To, replicas[0].At)
		}
		done = now.To > end
		now.To = min(now.To, end)
		all = append(all, now)
	}
	if all[0].Replicas == 0 && firstTime(w.Scheduled) > 0 && firstTime(w.Deployed) > 0 {
		for i := range slices.IndexFunc(all, func(s Segment) bool { return s.Serving > 0 }) {
			all[i].Starting = true
		}
	}
	// In a large fleet only the cells that were used are visited, so that idle clusters cost nothing.
	if len(w.Scheduled) > len(cells)/4 {
		clear(cells)
		return all
	}
	for _, changes := range [...][]trace.Change{w.Scheduled, w.Serving, w.Finished} {
		for i := range changes {
			cells[changes[i].Cluster] = cell{}
		}
	}
	return all
}

func firstTime(changes []trace.Change) time.Duration {
	if len(changes) == 0 {
		return math.MaxInt64
	}
	return changes[0].At
}

// replace stores a change's count and returns by how much the total rose.
func replace(stored *int32, count int32) int {
	count = max(count, 0)
	rise := int(count) - int(*stored)
	*stored = count
	return rise
}

// Shortage is an unbroken time for which a workload was down, or degraded.
type Shortage struct {
	From, To time.Duration
	// Open is true if it still lasted when the run ended.
	Open bool
	// Fewest is the lowest number of serving pods in it, and Wanted the number that was wanted then.
	Fewest, Wanted int
}

// Length is how long the shortage lasted.
func (s Shortage) Length() time.Duration { return s.To - s.From }

// Shortages joins the segments of which something holds, such as Segment.Down.
func Shortages(segments []Segment, holds func(Segment) bool) []Shortage {
	var shortages []Shortage
	for i, segment := range segments {
		if !holds(segment) {
			continue
		}
		if i == 0 || !holds(segments[i-1]) {
			shortages = append(shortages, Shortage{From: segment.From, Fewest: segment.Serving, Wanted: segment.Wanted})
		}
		shortage := &shortages[len(shortages)-1]
		shortage.To, shortage.Open = segment.To, i == len(segments)-1
		if segment.Serving < shortage.Fewest {
			shortage.Fewest, shortage.Wanted = segment.Serving, segment.Wanted
		}
	}
	return shortages
}

// FirstStart returns the time from a new workload's coming until all its pods served. It is false if there is none.
func FirstStart(segments []Segment) (Shortage, bool) {
	first := slices.IndexFunc(segments, Segment.Degraded)
	if first < 0 || !segments[first].Starting {
		return Shortage{}, false
	}
	start := Shortages(segments, Segment.Degraded)[0]
	return start, !start.Open
}
