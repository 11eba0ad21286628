// Package autoscaler has the demand on workloads and everything that scales them by it.
package autoscaler

import (
	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/model/internal/plane"
)

// Autoscalers is all the autoscaling of one run.
type Autoscalers struct {
	plane *plane.Plane
}

// New starts the controllers that the world has work for.
func New(p *plane.Plane) *Autoscalers { return &Autoscalers{plane: p} }

// Load sets the demand on some workloads from now on.
func (a *Autoscalers) Load(api.Load) {
	a.plane.Recorder.Warn("not-modelled", "the load step is not modelled")
}

// MetricsOutage takes the metrics servers of some members down, or brings them back.
func (a *Autoscalers) MetricsOutage(api.MetricsOutage) {
	a.plane.Recorder.Warn("not-modelled", "the metricsOutage step is not modelled")
}
