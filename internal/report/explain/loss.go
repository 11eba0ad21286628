package explain

import (
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/series"
)

// Loss is how badly some workloads fared in one run. Each time is that of the worst among them.
type Loss struct {
	DownSeconds     float64 `json:"downtimeSeconds"`
	DegradedSeconds float64 `json:"degradedSeconds"`
}

// LossOf measures a run up to a time.
func LossOf(run *outcome.Run, workloads []int, until time.Duration) (loss Loss) {
	for _, workload := range workloads {
		var down, degraded time.Duration
		for _, s := range figure.Segments(run.Trace, &run.Workloads[workload]) {
			length := min(s.To, until) - min(s.From, until)
			if s.Down() {
				down += length
			}
			if s.Degraded() {
				degraded += length
			}
		}
		loss.DownSeconds = max(loss.DownSeconds, series.Seconds(down))
		loss.DegradedSeconds = max(loss.DegradedSeconds, series.Seconds(degraded))
	}
	return loss
}
