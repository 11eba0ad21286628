package scheduler

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/plane"
)

// estimators run beside the control plane and answer from caches, so one answers even when its member is cut off.
type estimators struct{ *plane.Plane }

func (e estimators) Ask(clusters []int32) bool {
	flags := &e.Karmada.Scheduler
	unconnected := func(id int32) bool { return flags.NoEstimatorInPullMode && e.Members[id].Cluster.Spec.Pull }
	return flags.EstimatorTimeout > 0 && !slices.ContainsFunc(clusters, unconnected)
}

func (e estimators) Fit(cluster int32, components, reserved []api.Component) int64 {
	return e.Members[cluster].Inside.Fit(components, reserved)
}
