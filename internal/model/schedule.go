package model

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/snapshot"
	"github.com/karmasim/karmasim/model/trace"
)

// Schedule gives each binding one pass of the scheduler against the clusters. Nothing carries over
// from one binding to the next. The seed breaks the ties that the release breaks at random.
func Schedule(karmada *api.Karmada, clusters []*api.Cluster, bindings []*api.ResourceBinding,
	seed uint64) ([]trace.Scheduling, []trace.Warning) {
	return snapshot.Schedule(karmada, clusters, bindings, seed)
}
