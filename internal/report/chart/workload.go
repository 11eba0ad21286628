package chart

import (
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	mostClusterRows = 6
	longestPath     = 5
)

// workload draws a line for a workload's health, and under it one for each of its clusters.
func (p painter) workload(w *trace.Workload, name string) []row {
	rows := []row{p.health(w, name)}
	bundles := p.run.Bundles(w, mostClusterRows)
	serving := make([][]trace.Point[int64], len(bundles))
	greatest := int64(1)
	for i, bundle := range bundles {
		serving[i] = series.Sum(series.Pods(w.Serving), bundle.Includes)
		if len(bundle.Clusters) == 1 {
			greatest = max(greatest, series.Highest(serving[i]))
		}
	}
	detours := figure.Detours(p.run.Trace, w.Deployed)
	for i, bundle := range bundles {
		r := p.bundle(w, bundle, serving[i], max(greatest, series.Highest(serving[i])))
		for _, d := range detours {
			if bundle.Includes(d.Cluster) {
				r.marks[p.column(d.From)] = detour
			}
		}
		rows = append(rows, r)
	}
	return append(rows, p.loads(w)...)
}

func (p painter) health(w *trace.Workload, name string) row {
	r := row{label: document.Span{Text: name, Tone: document.Strong}, marks: slices.Repeat([]mark{fine}, p.columns)}
	segments := figure.Segments(p.run.Trace, w)
	outages := figure.Shortages(segments, figure.Segment.Down)
	for _, shortage := range figure.Shortages(segments, func(s figure.Segment) bool { return s.Degraded() && !s.Down() }) {
		// Pods come back one by one, which would put a fringe on every outage.
		if len(outages) == 0 || shortage.Length() >= time.Second {
			p.band(r.marks, shortage.From, shortage.To, degraded, "degraded "+words.Duration(shortage.Length()), words.Duration(shortage.Length()))
		}
	}
	for _, shortage := range outages {
		p.band(r.marks, shortage.From, shortage.To, down, "down "+words.Duration(shortage.Length()), words.Duration(shortage.Length()))
	}
	var replicas []int32
	for point := range series.Values(w.Replicas) {
		replicas = append(replicas, point.Value)
	}
	if !w.Plain && slices.Max(replicas) > 0 {
		r.remark = "wants " + words.Path(replicas, longestPath-1)
	}
	return r
}

func (p painter) bundle(w *trace.Workload, bundle outcome.Bundle, serving []trace.Point[int64], greatest int64) row {
	deployed := series.Sum(series.Listed(w.Deployed), bundle.Includes)
	r := row{label: document.Span{Text: "  " + bundle.Name}}
	r.marks = p.fill(func(at time.Duration) mark {
		pods, replicas := series.ValueAt(serving, at), series.ValueAt(deployed, at)
		switch {
		case pods > 0:
			return bar(pods, greatest)
		case replicas == trace.None:
			return absent
		case len(bundle.Clusters) == 1 && series.ValueAt(p.run.Clusters[bundle.Clusters[0]].State, at) == trace.Failed:
			return failed
		case w.Plain:
			return exists
		case replicas == 0:
			return absent
		}
		return idle
	})
	if !w.Plain {
		var path []int64
		for _, point := range deployed {
			path = append(path, max(point.Value, 0))
		}
		r.remark = words.Path(slices.Compact(path), longestPath)
	}
	return r
}

func (p painter) loads(w *trace.Workload) (rows []row) {
	use := series.Utilisation(w)
	for i, load := range series.Loads(w) {
		points, label := use[i], load.Metric+" use"
		remark := fmt.Sprintf("peak %d%%", (lastingPeak(points)+500)/1000)
		if series.Highest(points) <= 0 {
			points, label = slices.Collect(series.Values(load.Demand)), load.Metric+" demand"
			remark = "peak " + words.Number(float64(lastingPeak(points))/1000)
		}
		greatest := lastingPeak(points)
		rows = append(rows, row{label: document.Span{Text: "  " + label}, remark: remark, marks: p.fill(func(at time.Duration) mark {
			if value := series.ValueAt(points, at); value > 0 {
				return mark{bar(value, greatest).glyph, document.Normal}
			}
			return absent
		})})
	}
	return rows
}

// lastingPeak leaves out the instants in which pods come and go one by one, which would dwarf the rest.
func lastingPeak(points []trace.Point[int64]) (peak int64) {
	for i, point := range points {
		if i+1 == len(points) || points[i+1].At-point.At >= time.Second {
			peak = max(peak, point.Value)
		}
	}
	return peak
}
