package scheduler

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
)

// estimators run beside the control plane and answer from caches, so one answers even when its member is cut off.
type estimators struct {
	flags   *api.SchedulerFlags
	members []control.Member
}

func (e estimators) Ask(clusters []int32) bool {
	unconnected := func(id int32) bool { return e.flags.NoEstimatorInPullMode && e.members[id].Cluster.Spec.Pull }
	return e.flags.EstimatorTimeout > 0 && !slices.ContainsFunc(clusters, unconnected)
}

func (e estimators) Fit(cluster int32, components, reserved []api.Component) int64 {
	return e.members[cluster].Inside.Fit(components, reserved)
}
