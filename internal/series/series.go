// Package series reads a trace's series as a result states them: a first point at time zero,
// then one point for each moment at which the value really changed. It also tests them, for `when` and `expect`.
package series

import (
	"cmp"
	"iter"
	"math"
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
	return slices.BinarySearchFunc(c, cluster, func(e Entry, cluster int32) int { return cmp.Compare(e.Cluster, cluster) })
}

func (c Counts) with(cluster, count int32) Counts {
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
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Cluster < after[0].Cluster:
			changes, before = append(changes, Difference{before[0].Cluster, before[0].Count, trace.None}), before[1:]
		case len(before) == 0 || after[0].Cluster < before[0].Cluster:
			changes, after = append(changes, Difference{after[0].Cluster, trace.None, after[0].Count}), after[1:]
		default:
			if before[0].Count != after[0].Count {
				changes = append(changes, Difference{after[0].Cluster, before[0].Count, after[0].Count})
			}
			before, after = before[1:], after[1:]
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

// At returns the value that a walk has at a time.
func At(walk iter.Seq[Snapshot], at time.Duration) Counts {
	var counts Counts
	for point := range walk {
		if point.At > at {
			return point.Before
		}
		counts = point.Counts
	}
	return counts
}

// Values walks a series of single values. One without points has the zero value throughout.
func Values[V bool | int32 | int64 | string](points []trace.Point[V]) iter.Seq[trace.Point[V]] {
	return distinct(points, func(a, b V) bool { return a == b })
}

// Lists walks a series of lists.
func Lists(points []trace.Point[[]string]) iter.Seq[trace.Point[[]string]] {
	return distinct(points, slices.Equal[[]string])
}

// States walks a cluster's real state. A recording does not have it, and yields "" throughout.
func States(cluster *trace.Cluster) iter.Seq[trace.Point[string]] { return Values(cluster.State) }

func distinct[V bool | int32 | int64 | string | []string](points []trace.Point[V], equal func(a, b V) bool) iter.Seq[trace.Point[V]] {
	return func(yield func(trace.Point[V]) bool) {
		var now trace.Point[V]
		for next := 0; ; now.At = points[next].At {
			before := now.Value
			for ; next < len(points) && points[next].At <= now.At; next++ {
				now.Value, now.Cause = points[next].Value, points[next].Cause
			}
			if now.At == 0 {
				now.Cause = 0
			}
			if (now.At == 0 || !equal(before, now.Value)) && !yield(now) || next == len(points) {
				return
			}
		}
	}
}

// ValueAt returns the value that a series of single values has at a time.
func ValueAt[V bool | int32 | int64 | string | []string](points []trace.Point[V], at time.Duration) V {
	after, _ := slices.BinarySearchFunc(points, at+1, func(p trace.Point[V], at time.Duration) int { return cmp.Compare(p.At, at) })
	if after == 0 {
		var zero V
		return zero
	}
	return points[after-1].Value
}

// Highest returns the greatest value of a series, and at least 0.
func Highest(points []trace.Point[int64]) (highest int64) {
	for _, point := range points {
		highest = max(highest, point.Value)
	}
	return highest
}

// Period is a span of time.
type Period struct{ From, To time.Duration }

// Periods walks the times, up to an end, for which a series has one value.
func Periods[V bool | string](points []trace.Point[V], value V, end time.Duration) iter.Seq[Period] {
	return func(yield func(Period) bool) {
		since := time.Duration(trace.None)
		for point := range Values(points) {
			if point.At > end {
				break
			}
			if since != trace.None && !yield(Period{since, point.At}) {
				return
			}
			if since = trace.None; point.Value == value {
				since = point.At
			}
		}
		if since != trace.None {
			yield(Period{since, end})
		}
	}
}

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

// Seconds converts a time to the nearest float, so that 46.3 s prints as 46.3.
func Seconds(d time.Duration) float64 { return float64(d) / 1e9 }

// Duration undoes Seconds.
func Duration(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }
