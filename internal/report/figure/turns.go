package figure

import (
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Turn is what happened from the first step of a runbook for one cluster until that for the next, or the end.
type Turn struct {
	Cluster      string  `json:"cluster"`
	StartSeconds float64 `json:"t"`
	Seconds      float64 `json:"seconds"`
	// Down and Degraded count workloads. Worst was down for longest, or else short of pods for longest.
	Down            int     `json:"down"`
	Degraded        int     `json:"degraded"`
	Worst           string  `json:"worst,omitempty"`
	DowntimeSeconds float64 `json:"downtimeSeconds"`
	DegradedSeconds float64 `json:"degradedSeconds"`
}

// Turns is empty for a run without a runbook.
func Turns(run *trace.Trace) (turns []Turn) {
	var bounds []time.Duration
	for _, step := range run.Steps {
		if step.Turn != "" {
			turns, bounds = append(turns, Turn{Cluster: step.Turn, StartSeconds: series.Seconds(step.At)}), append(bounds, step.At)
		}
	}
	bounds = append(bounds, run.Duration)
	for i := range turns {
		turns[i].Seconds = series.Seconds(bounds[i+1] - bounds[i])
	}
	for w := 0; w < len(run.Workloads) && len(turns) > 0; w++ {
		segments := Segments(run, &run.Workloads[w])
		for i := range turns {
			for len(segments) > 0 && segments[0].To <= bounds[i] {
				segments = segments[1:]
			}
			turns[i].add(run.Workloads[w].Name, segments, bounds[i], bounds[i+1])
		}
	}
	return turns
}

func (t *Turn) add(workload string, segments []Segment, from, to time.Duration) {
	var down, degraded float64
	for _, segment := range segments {
		if segment.From >= to {
			break
		}
		within := series.Seconds(min(segment.To, to) - max(segment.From, from))
		down += within * series.OneIf(segment.Down())
		degraded += within * series.OneIf(segment.Degraded())
	}
	t.Down += int(series.OneIf(down > 0))
	t.Degraded += int(series.OneIf(degraded > 0))
	if down > t.DowntimeSeconds || down == t.DowntimeSeconds && degraded > t.DegradedSeconds {
		t.Worst, t.DowntimeSeconds, t.DegradedSeconds = workload, down, degraded
	}
}
