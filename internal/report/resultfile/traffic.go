package resultfile

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// traffic is saved with a workload, so that its failed requests can be counted afresh.
type traffic struct {
	RPS []struct {
		T     seconds     `json:"t"`
		Value thousandths `json:"value"`
	} `json:"rps"`
	PerPod              thousandths `json:"perPod"`
	RerouteSeconds      seconds     `json:"rerouteSeconds"`
	UntilSeconds        seconds     `json:"untilSeconds"`
	MultiClusterService string      `json:"multiClusterService"`
	Providers           []string    `json:"providers"`
}

func (w *writer) traffic(t *trace.Traffic) {
	if t == nil {
		return
	}
	w.raw(nextField + `"traffic": {"rps": [`)
	for point := range series.Values(t.Rate) {
		w.openPoint(point.At)
		w.fixed(point.Value, 1e3)
		w.closePoint(0)
	}
	w.raw(`], "perPod": `).fixed(t.PerPod, 1e3)
	w.raw(`, "rerouteSeconds": `).seconds(t.Reroute)
	w.raw(`, "untilSeconds": `).seconds(t.Until)
	w.optionalText(`, "multiClusterService": `, t.MultiClusterService)
	if len(t.Providers) > 0 {
		w.raw(`, "providers": `).texts(t.Providers)
	}
	w.raw("}")
}

func (r *rebuilder) traffic(saved *traffic) *trace.Traffic {
	if saved == nil {
		return nil
	}
	t := &trace.Traffic{
		PerPod: int64(saved.PerPod), Reroute: time.Duration(saved.RerouteSeconds), Until: time.Duration(saved.UntilSeconds),
		MultiClusterService: saved.MultiClusterService, Providers: saved.Providers,
	}
	for i, p := range saved.RPS {
		if i == 0 && p.T != 0 || i > 0 && p.T <= saved.RPS[i-1].T {
			r.fail("has a series rps that does not start at t 0, or is not in order of time")
		}
		t.Rate = append(t.Rate, trace.Point[int64]{At: time.Duration(p.T), Value: int64(p.Value)})
	}
	if t.PerPod < 0 || t.Reroute < 0 || t.Until < 0 || slices.ContainsFunc(t.Rate, func(p trace.Point[int64]) bool { return p.Value < 0 }) {
		r.fail("has a negative number in traffic")
	}
	return t
}
