package figure

import (
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// field is a figure's place in a Set.
type field struct {
	get func(*Set) float64
	set func(*Set, float64)
}

func fieldAt[N int | float64](place func(*Set) *N) field {
	return field{func(s *Set) float64 { return float64(*place(s)) }, func(s *Set, value float64) { *place(s) = N(value) }}
}

func sum(_ *Sheet, values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return nineDecimals(total)
}

// nineDecimals drops the noise of floating-point addition: 0.1 s and 0.2 s must equal an expected 0.3.
func nineDecimals(value float64) float64 {
	if value == math.Trunc(value) {
		return value
	}
	return math.Round(value*1e9) / 1e9
}

func highest(_ *Sheet, values []float64) float64 { return slices.Max(append(values, 0)) }

func lowest(_ *Sheet, values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Min(values)
}

func overallAvailability(sheet *Sheet, _ []float64) float64 {
	return availability(sheet.Totals.DowntimeSeconds, sum(sheet, sheet.wantedSeconds))
}

// Need is something without which a workload cannot have a figure.
type Need struct {
	// Text completes "a workload with".
	Text string
	Met  func(run *trace.Trace, sheet *Sheet, workload int) bool
	// OfEach is true if every workload that a test picks by name or labels must meet it, and not just one.
	OfEach bool
}

var (
	replicaCount = Need{Text: "a number of pods that it wants; for any other test minServing", Met: func(_ *trace.Trace, sheet *Sheet, i int) bool {
		return !Uncounted(&sheet.Workloads[i])
	}}
	group = Need{Text: "a group; add an Application that names the workload", Met: func(run *trace.Trace, _ *Sheet, i int) bool {
		return slices.ContainsFunc(run.Groups, func(g trace.Group) bool { return slices.Contains(g.Workloads, int32(i)) })
	}}
	load = Need{Text: "an autoscaler and a `load` step", Met: func(run *trace.Trace, _ *Sheet, i int) bool {
		return len(run.Workloads[i].Loads) > 0
	}}
)

func underLoad(run *trace.Trace, _ *Sheet) bool {
	return slices.ContainsFunc(run.Workloads, func(w trace.Workload) bool { return len(w.Loads) > 0 })
}

func ifAny(test func(Set) bool) func(*trace.Trace, *Sheet) bool {
	return func(_ *trace.Trace, sheet *Sheet) bool { return slices.ContainsFunc(sheet.Workloads, test) }
}

type onset = func(*trace.Trace, *trace.Workload, float64) time.Duration

func firstSegment(test func(Segment) bool) onset {
	return func(run *trace.Trace, workload *trace.Workload, _ float64) time.Duration {
		segments := Segments(run, workload)
		if i := slices.IndexFunc(segments, test); i >= 0 {
			return segments[i].From
		}
		return trace.None
	}
}

func lastSegment(test func(Segment) bool) func(*trace.Trace, *trace.Workload) bool {
	return func(run *trace.Trace, workload *trace.Workload) bool {
		segments := Segments(run, workload)
		return len(segments) > 0 && test(segments[len(segments)-1])
	}
}

func isStranded(s Segment) bool { return s.Stranded }

// firstWith finds when a count first had the figure's value.
func firstWith(count func(Segment) int) onset {
	return func(run *trace.Trace, workload *trace.Workload, value float64) time.Duration {
		return firstSegment(func(s Segment) bool { return float64(count(s)) == value })(run, workload, value)
	}
}

func firstDeployed(_ *trace.Trace, workload *trace.Workload, value float64) time.Duration {
	for point := range series.Listed(workload.Deployed) {
		if float64(point.Counts.Total()) == value {
			return point.At
		}
	}
	return trace.None
}

// firstMove finds when a member's count first rose, or with a direction of -1 fell.
func firstMove(direction int32) onset {
	return func(_ *trace.Trace, workload *trace.Workload, _ float64) time.Duration {
		for at, change := range series.Differences(series.Listed(workload.Deployed)) {
			if at > 0 && direction*change.Rise() > 0 {
				return at
			}
		}
		return trace.None
	}
}

// firstExcess finds the change that undoes an earlier one. Excess never falls as a run goes on, so it can be bisected.
func firstExcess(run *trace.Trace, workload *trace.Workload, _ float64) time.Duration {
	meter := newChurnMeter(run)
	i, found := slices.BinarySearchFunc(workload.Deployed, 1, func(change trace.Change, one int) int {
		return min(meter.measure(upTo(workload.Deployed, change.At)).Excess, one) - one
	})
	if !found {
		return trace.None
	}
	return workload.Deployed[i].At
}
