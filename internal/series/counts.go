// Package series reads a trace's series as a result states them: a first point at time zero,
// then one point for each moment at which the value really changed. It also tests them, for `when` and `expect`.
package series

import (
	"iter"
	"slices"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// Entry is one cluster's count.
type Entry struct{ Cluster, Count int32 }

// Counts is the value of a series of counts by cluster, in the order of the clusters.
type Counts []Entry

// Total adds up the counts.
func (c Counts) Total() int {
	total := 0
	for _, entry := range c {
		total += int(entry.Count)
	}
	return total
}

// Of returns a cluster's count, and whether it is listed.
func (c Counts) Of(cluster int32) (int32, bool) {
	if i, ok := c.find(cluster); ok {
		return c[i].Count, true
	}
	return 0, false
}

// In returns a cluster's count, which is 0 if it is not listed.
func (c Counts) In(cluster int32) int32 {
	count, _ := c.Of(cluster)
	return count
}

// Has reports whether a cluster is listed.
func (c Counts) Has(cluster int32) bool {
	_, listed := c.find(cluster)
	return listed
}

func (c Counts) find(cluster int32) (int, bool) {
	if len(c) == 0 {
		return 0, false
	}
	// Indexes rise by 1 at least, so among the counts of most clusters few places are left to search.
	last := len(c) - 1
	low, high := min(max(last-int(c[last].Cluster-cluster), 0), len(c)), min(int(cluster), len(c))
	for low < high {
		if middle := (low + high) / 2; c[middle].Cluster < cluster {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(c) && c[low].Cluster == cluster
}

func (c Counts) with(cluster, count int32) Counts {
	// A series starts with its clusters in order.
	if count != trace.None && (len(c) == 0 || c[len(c)-1].Cluster < cluster) {
		return append(c, Entry{cluster, count})
	}
	i, listed := c.find(cluster)
	switch {
	case count == trace.None && listed:
		return slices.Delete(c, i, i+1)
	case count == trace.None:
		return c
	case listed:
		c[i].Count = count
		return c
	}
	return slices.Insert(c, i, Entry{cluster, count})
}

// Snapshot is a point of a series of counts by cluster.
// Its slices are reused, and hold only until the next point.
type Snapshot struct {
	At             time.Duration
	Before, Counts Counts
	Cause          trace.EventID
}

// Difference is a change to one cluster's entry. A count is trace.None where there is no entry.
type Difference struct{ Cluster, Before, After int32 }

// Rise is by how much the count went up, where no entry counts as 0.
func (d Difference) Rise() int32 { return max(d.After, 0) - max(d.Before, 0) }

// Changes lists the entries in which a point differs from the one before, in the order of the clusters.
func (s Snapshot) Changes() []Difference {
	var changes []Difference
	for before, after := s.Before, s.Counts; len(before)+len(after) > 0; {
		change := Difference{Before: trace.None, After: trace.None}
		inBefore := len(after) == 0 || len(before) > 0 && before[0].Cluster <= after[0].Cluster
		inAfter := len(before) == 0 || len(after) > 0 && after[0].Cluster <= before[0].Cluster
		if inBefore {
			change.Cluster, change.Before = before[0].Cluster, before[0].Count
			before = before[1:]
		}
		if inAfter {
			change.Cluster, change.After = after[0].Cluster, after[0].Count
			after = after[1:]
		}
		if change.Before != change.After {
			changes = append(changes, change)
		}
	}
	return changes
}

// Differences walks every change to any entry, with its time.
func Differences(walk iter.Seq[Snapshot]) iter.Seq2[time.Duration, Difference] {
	return func(yield func(time.Duration, Difference) bool) {
		for point := range walk {
			for _, change := range point.Changes() {
				if !yield(point.At, change) {
					return
				}
			}
		}
	}
}

// LastChange returns the time of a walk's last point, which is 0 if it never changes.
func LastChange(walk iter.Seq[Snapshot]) (at time.Duration) {
	for point := range walk {
		at = point.At
	}
	return at
}

// Sum turns a series of counts by cluster into the total of some of the clusters.
// It is trace.None while none of them has an entry.
func Sum(walk iter.Seq[Snapshot], includes func(cluster int32) bool) []trace.Point[int64] {
	var points []trace.Point[int64]
	for point := range walk {
		sum := int64(trace.None)
		for _, entry := range point.Counts {
			if includes(entry.Cluster) {
				sum = max(sum, 0) + int64(entry.Count)
			}
		}
		if len(points) == 0 || points[len(points)-1].Value != sum {
			points = append(points, trace.Point[int64]{At: point.At, Value: sum})
		}
	}
	return points
}

// Listed walks a series in which a cluster can be there with 0: scheduled, deployed, evicting, finished.
func Listed(changes []trace.Change) iter.Seq[Snapshot] { return snapshots(changes, false) }

// Pods walks a series in which a cluster without pods has no entry: serving and pending.
func Pods(changes []trace.Change) iter.Seq[Snapshot] { return snapshots(changes, true) }

func snapshots(changes []trace.Change, dropZeros bool) iter.Seq[Snapshot] {
	return func(yield func(Snapshot) bool) {
		var now Snapshot
		for next := 0; ; now.At = changes[next].At {
			now.Before = append(now.Before[:0], now.Counts...)
			for ; next < len(changes) && changes[next].At <= now.At; next++ {
				change := changes[next]
				if dropZeros && change.Count == 0 {
					change.Count = trace.None
				}
				now.Counts = now.Counts.with(change.Cluster, change.Count)
				now.Cause = change.Cause
			}
			if now.At == 0 {
				now.Cause = 0
			}
			if (now.At == 0 || !slices.Equal(now.Before, now.Counts)) && !yield(now) || next == len(changes) {
				return
			}
		}
	}
}

// At returns the value that a series has at a time.
func At(changes []trace.Change, at time.Duration) Counts { return new(Cursor).At(changes, at) }

// Names lists the clusters of a value, sorted.
func Names(counts Counts, clusters []trace.Cluster) []string {
	names := make([]string, len(counts))
	for i, entry := range counts {
		names[i] = clusters[entry.Cluster].Name
	}
	slices.Sort(names)
	return names
}

// ByName gives the counts of a value under the names of their clusters.
func ByName(counts Counts, clusters []trace.Cluster) map[string]int32 {
	named := make(map[string]int32, len(counts))
	for _, entry := range counts {
		named[clusters[entry.Cluster].Name] = entry.Count
	}
	return named
}

// Cursor looks up one series at many times. Times that rise cost one walk in all, where At would start anew for each.
type Cursor struct {
	next   int
	counts Counts
}

// Reset readies it for another series.
func (c *Cursor) Reset() { c.next, c.counts = 0, c.counts[:0] }

// At returns the value at a time. It holds only until the next call. The series may have grown since the last.
func (c *Cursor) At(changes []trace.Change, at time.Duration) Counts {
	if c.next > 0 && changes[c.next-1].At > at {
		*c = Cursor{}
	}
	for ; c.next < len(changes) && changes[c.next].At <= at; c.next++ {
		c.counts = c.counts.with(changes[c.next].Cluster, changes[c.next].Count)
	}
	return c.counts
}

// Net walks each cluster's last change of each moment, with the cause that a Snapshot of the moment has.
// Unlike a walk of snapshots it takes no longer for a workload that is in many clusters.
func Net(changes []trace.Change) iter.Seq[trace.Change] {
	return func(yield func(trace.Change) bool) {
		var lastOf []int
		for first, end := 0, 0; first < len(changes); first = end {
			at := max(changes[first].At, 0)
			for ; end < len(changes) && changes[end].At <= at; end++ {
				cluster := int(changes[end].Cluster)
				lastOf = append(lastOf, make([]int, max(cluster+1-len(lastOf), 0))...)
				lastOf[cluster] = end
			}
			for i := first; i < end; i++ {
				change := changes[i]
				change.At, change.Cause = at, changes[end-1].Cause
				if at == 0 {
					change.Cause = 0
				}
				if lastOf[change.Cluster] == i && !yield(change) {
					return
				}
			}
		}
	}
}
