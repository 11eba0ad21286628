package series

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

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
