package resultfile

import (
	"iter"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

func (w *writer) openSeries(name string) {
	w.raw(nextField + `"`)
	w.raw(name)
	w.raw(`": [`)
}

func (w *writer) openPoint(at time.Duration) {
	if at > 0 {
		w.raw(", ")
	}
	w.raw(`{"t": `)
	w.seconds(at)
	w.raw(`, "value": `)
}

func (w *writer) closePoint(cause trace.EventID) {
	w.eventID(`, "cause": `, cause)
	w.raw("}")
	w.flushIfFull()
}

func writePoints[V bool | int32 | string | []string](w *writer, name string, points iter.Seq[trace.Point[V]], value func(V)) {
	w.openSeries(name)
	for point := range points {
		w.openPoint(point.At)
		value(point.Value)
		w.closePoint(point.Cause)
	}
	w.raw("]")
}

func (w *writer) snapshots(name string, points iter.Seq[series.Snapshot], value func(series.Counts)) {
	w.openSeries(name)
	for point := range points {
		w.openPoint(point.At)
		value(point.Counts)
		w.closePoint(point.Cause)
	}
	w.raw("]")
}

func (w *writer) counts(counts series.Counts) {
	w.raw("{")
	for i, entry := range counts {
		w.comma(i)
		w.raw(w.keys[entry.Cluster])
		w.integer(int64(entry.Count))
	}
	w.raw("}")
}

func (w *writer) loads(workload *trace.Workload) {
	loads := series.Loads(workload)
	var demand, request, target [][]trace.Point[int64]
	for _, load := range loads {
		demand = append(demand, slices.Collect(series.Values(load.Demand)))
		request = append(request, slices.Collect(series.Values(load.Request)))
		target = append(target, slices.Collect(series.Values(load.Target)))
	}
	w.byMetric("demand", loads, demand, trace.None)
	w.byMetric("utilisation", loads, series.Utilisation(workload), trace.None)
	w.byMetric("podRequest", loads, request, 0)
	w.byMetric("podTarget", loads, target, 0)
}

// byMetric joins one series for each load into one whose values are keyed by metric.
func (w *writer) byMetric(name string, loads []trace.Load, all [][]trace.Point[int64], absent int64) {
	w.openSeries(name)
	for _, at := range series.Moments(all...) {
		w.openPoint(at)
		w.raw("{")
		written := 0
		for i, points := range all {
			if value := series.ValueAt(points, at); value != absent {
				w.comma(written)
				w.text(loads[i].Metric)
				w.raw(": ")
				w.buffer = appendFixed(w.buffer, value, 1e3)
				written++
			}
		}
		w.raw("}")
		w.closePoint(0)
	}
	w.raw("]")
}
