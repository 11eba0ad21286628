package series

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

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
	after := sort.Search(len(points), func(i int) bool { return points[i].At > at })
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
			since = trace.None
			if point.Value == value {
				since = point.At
			}
		}
		if since != trace.None {
			yield(Period{since, end})
		}
	}
}

// Seconds converts a time to the nearest float, so that 46.3 s prints as 46.3.
func Seconds(d time.Duration) float64 { return float64(d) / 1e9 }

// Duration undoes Seconds.
func Duration(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }

// Times lists the times of a series' points.
func Times[V bool | int32 | int64 | string | []string](points []trace.Point[V]) []time.Duration {
	times := make([]time.Duration, len(points))
	for i := range points {
		times[i] = points[i].At
	}
	return times
}

// Within lists the start of a window and, in order, those of some times that come after it, up to its end.
func Within(times []time.Duration, from, until time.Duration) []time.Duration {
	within := []time.Duration{from}
	for _, at := range times {
		if from < at && at <= until {
			within = append(within, at)
		}
	}
	slices.Sort(within)
	return slices.Compact(within)
}

// highestUtilisation keeps a huge demand on a tiny request within an int64.
const highestUtilisation = 1e18

// Loads lists a workload's loads in the order of their metrics.
func Loads(workload *trace.Workload) []trace.Load {
	return slices.SortedFunc(slices.Values(workload.Loads), func(a, b trace.Load) int { return cmp.Compare(a.Metric, b.Metric) })
}

// Utilisation works out, for each of a workload's Loads, what a serving pod uses of its request,
// in thousandths of a percent. The value is trace.None while no pod serves or nothing is requested.
func Utilisation(workload *trace.Workload) [][]trace.Point[int64] {
	if len(workload.Loads) == 0 {
		return nil
	}
	var serving []trace.Point[int64]
	for point := range Pods(workload.Serving) {
		serving = append(serving, trace.Point[int64]{At: point.At, Value: int64(point.Counts.Total())})
	}
	all := make([][]trace.Point[int64], len(workload.Loads))
	for i, load := range Loads(workload) {
		for _, at := range Moments(serving, load.Demand, load.Request) {
			share := int64(trace.None)
			if requested := float64(ValueAt(serving, at)) * float64(ValueAt(load.Request, at)); requested > 0 {
				share = int64(min(math.Round(float64(ValueAt(load.Demand, at))*100_000/requested), highestUtilisation))
			}
			all[i] = append(all[i], trace.Point[int64]{At: at, Value: share})
		}
		all[i] = slices.Collect(Values(all[i]))
	}
	return all
}

// Moments lists time zero and every later time at which one of the series has a point.
func Moments(all ...[]trace.Point[int64]) []time.Duration {
	var times []time.Duration
	for _, points := range all {
		times = append(times, Times(points)...)
	}
	return Within(times, 0, math.MaxInt64)
}
