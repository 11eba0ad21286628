// Package model plays a world: Karmada, its members and the tools that write to it, on a virtual clock.
package model

import (
	"time"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/model/trace"
)

// Options say how one run is made and what it records beside the series.
type Options struct {
	Seed uint64
	// Extensions have passed extend.Check.
	Extensions []extension.Extension
	// Events records what each component did, and why.
	Events bool
	// NoHolds leaves out the part of that on who waited for what.
	NoHolds bool
	// Explain picks the workloads, by name, whose scheduling decisions are kept in full,
	// those before time zero included. It needs Events.
	Explain func(workload string) bool
	// DelayPoints records every occasion at which Delays could act.
	DelayPoints bool
	// PointsWithin narrows those to a part of the run.
	PointsWithin machinery.Window
	// Delays lengthens chosen watch events, requests and passes.
	Delays map[trace.Site]time.Duration
	// EveryPoll runs even the polls and retries that can change nothing. The result is the same.
	EveryPoll bool
	// PlainSettling reaches time zero without the short cuts. The state there is the same, but later random draws are not.
	PlainSettling bool
	// Resources is given those of each member, first at time zero and then at the end.
	Resources func([]api.ResourceSummary)
	// Requested is told when each request of a controller goes to the control plane's API server, from time zero on.
	Requested func(at time.Duration)
	// Inspect is given the empty control plane, so that a test can watch every write.
	Inspect func(*plane.Plane)
}
