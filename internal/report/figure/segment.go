package figure

import (
	"math"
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
}

// Down reports whether no pod serves although some should.
func (s Segment) Down() bool { return s.Serving == 0 && s.Replicas > 0 && s.Wanted > 0 }

// Degraded reports whether fewer pods serve than are wanted.
func (s Segment) Degraded() bool { return s.Serving < s.Wanted }

// Segments lists a workload's segments in order. A plain object has none.
func Segments(run *trace.Trace, workload *trace.Workload) []Segment {
	if workload.Plain {
		return nil
	}
	var all []Segment
	for walk := newWalk(workload, run.Duration, make([]cell, len(run.Clusters))); walk.next(); {
		all = append(all, walk.Segment)
	}
	return all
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

// walk merges a workload's series. Its slices hold what is still to come.
type walk struct {
	Segment
	workload                                    *trace.Workload
	replicas                                    []trace.Point[int32]
	scheduled, serving, finished                []trace.Change
	cells                                       []cell
	scheduledTotal, finishedTotal, strandedHere int
	end                                         time.Duration
	done                                        bool
}

// newWalk needs zeroed cells, and leaves them zeroed once it has been walked to its end.
func newWalk(workload *trace.Workload, end time.Duration, cells []cell) walk {
	return walk{
		workload: workload, replicas: workload.Replicas, scheduled: workload.Scheduled,
		serving: workload.Serving, finished: workload.Finished, cells: cells, end: end,
	}
}

func (w *walk) next() bool {
	if w.done {
		w.clearCells()
		return false
	}
	w.From = w.To
	w.catchUp()
	w.Wanted = max(max(w.Replicas, w.scheduledTotal)-w.finishedTotal, 0)
	w.Stranded = w.strandedHere > 0
	w.To = min(firstTime(w.scheduled), firstTime(w.serving), firstTime(w.finished))
	if len(w.replicas) > 0 {
		w.To = min(w.To, w.replicas[0].At)
	}
	if w.To > w.end {
		w.To, w.done = w.end, true
	}
	return true
}

func (w *walk) catchUp() {
	for ; len(w.replicas) > 0 && w.replicas[0].At <= w.From; w.replicas = w.replicas[1:] {
		w.Replicas = int(w.replicas[0].Value)
	}
	for ; firstTime(w.scheduled) <= w.From; w.scheduled = w.scheduled[1:] {
		change := &w.scheduled[0]
		cell := &w.cells[change.Cluster]
		w.strandedHere -= cell.stranded()
		w.scheduledTotal += replace(&cell.scheduled, change.Count)
		cell.listed = change.Count != trace.None
		w.strandedHere += cell.stranded()
	}
	for ; firstTime(w.serving) <= w.From; w.serving = w.serving[1:] {
		cell := &w.cells[w.serving[0].Cluster]
		w.strandedHere -= cell.stranded()
		w.Serving += replace(&cell.serving, w.serving[0].Count)
		w.strandedHere += cell.stranded()
	}
	for ; firstTime(w.finished) <= w.From; w.finished = w.finished[1:] {
		w.finishedTotal += replace(&w.cells[w.finished[0].Cluster].finished, w.finished[0].Count)
	}
}

// clearCells visits only the cells that were used, so that idle clusters cost nothing.
func (w *walk) clearCells() {
	for _, changes := range [...][]trace.Change{w.workload.Scheduled, w.workload.Serving, w.workload.Finished} {
		for i := range changes {
			w.cells[changes[i].Cluster] = cell{}
		}
	}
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
