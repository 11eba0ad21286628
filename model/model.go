// Package model plays a world that is already defaulted and checked.
//
// Deprecated: Play scenarios with package scenarios. These names keep working, and none is added.
package model

import (
	"context"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/snapshot"
	"github.com/karmasim/karmasim/model/trace"
)

// Options say how one run is made and what it records beside the series.
type Options struct {
	Seed uint64
	// Events records what each component did, and why.
	Events bool
	// Explain picks the workloads whose scheduling decisions are kept in full. It needs Events.
	Explain func(workload string) bool
	// DelayPoints records every occasion at which Delays could act.
	DelayPoints bool
	// Delays lengthens chosen watch events, requests and passes.
	Delays map[trace.Site]time.Duration
	// EveryPoll runs even the polls that can change nothing. The result is the same.
	EveryPoll bool
}

// Run plays a world once. Many runs may share a world at the same time.
func Run(spec *api.World, options Options) (*trace.Trace, error) {
	return model.Run(context.Background(), spec, model.Options{
		Seed: options.Seed, Events: options.Events, Explain: options.Explain,
		DelayPoints: options.DelayPoints, Delays: options.Delays, EveryPoll: options.EveryPoll,
	})
}

// Schedule gives each binding one pass of the scheduler against the clusters.
func Schedule(karmada *api.Karmada, clusters []*api.Cluster, bindings []*api.ResourceBinding, seed uint64) ([]trace.Scheduling, []trace.Warning) {
	return snapshot.Schedule(karmada, clusters, bindings, seed)
}
