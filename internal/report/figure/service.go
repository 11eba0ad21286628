package figure

import (
	"math"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// measureService fills in the figures that say how well a workload served.
// It returns the seconds for which replicas were wanted.
func measureService(workload *trace.Workload, segments []Segment, set *Set) float64 {
	var down, degraded, stranded, wanted, lastDegraded time.Duration
	firstDegraded := time.Duration(trace.None)
	scaling := scalingMeter{needed: Needed(workload.Loads)}
	set.MinServing = math.MaxInt
	for _, segment := range segments {
		length := segment.To - segment.From
		set.MinServing = min(set.MinServing, segment.Serving)
		set.PeakReplicas = max(set.PeakReplicas, segment.Replicas)
		if segment.Replicas > 0 && segment.Wanted > 0 {
			wanted += length
		}
		if segment.Down() {
			down += length
		}
		if segment.Degraded() {
			degraded += length
			lastDegraded = segment.To
			if firstDegraded == trace.None {
				firstDegraded = segment.From
			}
		}
		if segment.Stranded {
			stranded += length
		}
		scaling.add(segment)
	}
	switch {
	case segments[len(segments)-1].Degraded():
		set.RecoverySeconds = math.Inf(1)
	case firstDegraded != trace.None:
		set.RecoverySeconds = series.Seconds(lastDegraded - firstDegraded)
	}
	set.DowntimeSeconds = series.Seconds(down)
	set.DegradedSeconds = series.Seconds(degraded)
	set.StrandedSeconds = series.Seconds(stranded)
	set.Availability = availability(set.DowntimeSeconds, series.Seconds(wanted))
	set.SurplusReplicaSeconds, set.SecondsAboveTarget = nineDecimals(scaling.surplus), series.Seconds(scaling.above)
	return series.Seconds(wanted)
}

// scalingMeter holds a workload's pods against the number that its demand calls for.
type scalingMeter struct {
	// needed starts with the point in force. A value of trace.None means that there is no target.
	needed  []trace.Point[int64]
	surplus float64
	above   time.Duration
}

// Needed gives the fewest pods that would keep every metric at or below its autoscaler's target,
// and trace.None while there is no target.
func Needed(loads []trace.Load) []trace.Point[int64] {
	if len(loads) == 0 {
		return nil
	}
	var inputs [][]trace.Point[int64]
	for _, load := range loads {
		inputs = append(inputs, load.Demand, load.Target)
	}
	var needed []trace.Point[int64]
	for _, at := range series.Moments(inputs...) {
		pods := int64(trace.None)
		for _, load := range loads {
			if target := series.ValueAt(load.Target, at); target > 0 {
				pods = max(pods, (series.ValueAt(load.Demand, at)+target-1)/target)
			}
		}
		needed = append(needed, trace.Point[int64]{At: at, Value: pods})
	}
	return needed
}

func (m *scalingMeter) add(segment Segment) {
	for from := segment.From; from < segment.To && len(m.needed) > 0; {
		needed, to := m.needed[0].Value, segment.To
		if len(m.needed) > 1 && m.needed[1].At <= to {
			to, m.needed = m.needed[1].At, m.needed[1:]
		}
		if needed != trace.None {
			spare := max(int64(max(segment.Wanted, segment.Serving))-needed, 0)
			// The conversion forbids a fused multiply-add, which only some processors would use.
			m.surplus += float64(float64(spare) * series.Seconds(to-from))
			if int64(segment.Serving) < needed {
				m.above += to - from
			}
		}
		from = to
	}
}
