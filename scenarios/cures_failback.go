package scenarios

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/series"
)

// rebalanceTakes is how long after a rebalancer its result is read.
const rebalanceTakes = time.Minute

// cureFailback plays a WorkloadRebalancer for a workload that stays away from where it could be,
// and again in a later release if that does nothing. It helps if the workload gets a cluster that it lacked.
func (s *Scenario) cureFailback(run *outcome.Run, workload string, at time.Duration, cures *explain.Cures) error {
	at = at.Truncate(time.Second) + time.Second
	rebalance := &lever.Change{
		Setting: load.Setting{Path: "timeline.-", Value: fmt.Sprintf(`{"at":%q,"rebalance":%q}`, at.String(), workload)},
		Subject: "a WorkloadRebalancer", To: "at " + words.Duration(at),
	}
	treatments := []treatment{{rebalance}}
	if upgrade := fully(lever.Fleet{Scenario: s.loaded}.Release("RebalanceRestartsAffinities")); len(upgrade) > 0 {
		treatments = append(treatments, append(upgrade, rebalance))
	}
	p := patient{workloads: []string{workload}, play: func(ctx context.Context, changed *Scenario, _ bool) (*outcome.Run, error) {
		world := *changed.loaded.World
		if world.Duration > 0 {
			world.Duration = max(world.Duration, at+rebalanceTakes)
		}
		return measured(changed.playWorld(ctx, &world, model.Options{Seed: s.Seed()}))
	}}
	placed := func(run *outcome.Run, at time.Duration) series.Counts {
		return series.At(run.Workloads[indexesOf(run, p.workloads)[0]].Scheduled, at)
	}
	// What it does by itself in that time is no cure's doing.
	without := placed(run, at+rebalanceTakes)
	for _, t := range treatments {
		result, err := (&treated{scenario: s}).with(s.ctx, t, p, true)
		if result == nil {
			return err
		}
		cures.Played++
		before, after := placed(result.run, at-1), placed(result.run, at+rebalanceTakes)
		if slices.ContainsFunc(after, func(share series.Entry) bool { return !before.Has(share.Cluster) && !without.Has(share.Cluster) }) {
			result.cure.Result = "it moves to " + words.Placement(after, run.Clusters)
			cures.Helpful = append(cures.Helpful, result.cure)
			break
		}
	}
	return nil
}
