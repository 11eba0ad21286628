package scenarios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/reports"
)

// objectiveSeeds is how many seeds objectives are judged under, unless the file or the options say.
const objectiveSeeds = 10

// DrillOptions say which losses Drill plays.
type DrillOptions struct {
	// Lose names the only losses to play, each as cluster, zone, region, provider or pair for each in turn,
	// or with a name or glob, as in region=us-east. An objective is then judged under those that it names too.
	Lose []string
	// Pairs adds every two clusters.
	Pairs bool
	// Disconnect cuts the clusters' links to the control plane, and leaves their pods serving.
	Disconnect bool
	// Mode is refuse or drop. It overrules that of the objectives.
	Mode string
	// For ends each loss after a time.
	For time.Duration
	// Seeds is the number of runs of each loss. 0 stands for 1 or, with objectives, for the file's or 10.
	Seeds int
	// Cures also plays the changes that may help against the worst losses, and reports those that do. It cannot be sharded.
	Cures bool
	Batch
}

// Drill plays the losses that the scenario's objectives name, and judges those. Without objectives it loses each
// cluster, zone and region in turn, for good. The scenario's own timeline and faults are left out.
func (s *Scenario) Drill(ctx context.Context, options DrillOptions) (*reports.Drill, error) {
	if options.Cures && options.Shard.Count > 0 {
		return nil, errors.New("cures are played for the worst losses of the whole drill, which no shard knows; leave out --cures or --shard")
	}
	plan, err := s.planDrill(options)
	if err != nil {
		return nil, err
	}
	if len(plan.objectives) == 0 {
		options.Seeds = cmp.Or(options.Seeds, 1)
	}
	seeds, err := s.seeds(options.Seeds, objectiveSeeds)
	if err != nil {
		return nil, err
	}
	drill, err := s.drill(ctx, plan, seeds, options.Batch)
	if err != nil {
		return nil, err
	}
	if options.Cures {
		if drill.Remedies, err = s.remedies(ctx, drill.Summarise(), options.Batch); err != nil {
			return nil, err
		}
	}
	shard := s.shardOf(options.Batch, func() []string {
		return []string{s.Name(), s.extended(s.loaded.Digest()), fmt.Sprint(s.Seed(), seeds, plan.losses)}
	})
	return sealed.AsShard(sealed.New[reports.Drill](drill), shard), nil
}

func (s *Scenario) drill(ctx context.Context, plan *drillPlan, seeds int, work Batch) (*study.Drill, error) {
	driller, err := s.newDriller(ctx, plan.losses)
	if err != nil {
		return nil, err
	}
	drilled := driller.scenario.loaded
	drilled.Warnings = drilled.Analysis.WithoutCures(drilled.Warnings)
	drill := study.NewDrill(s.Name(), s.loaded.World.Karmada.Version, s.Seed(), plan.losses)
	drill.File = s.loaded.File
	if drill.Picks = plan.picks; seeds > 1 {
		drill.Seeds = seeds
	}
	for _, objective := range plan.objectives {
		drill.Aim(objective.Objective, objective.losses)
	}
	err = batch.Each(ctx, work, seeds*len(plan.losses), func(piece int) error {
		n, loss := piece/len(plan.losses), piece%len(plan.losses)
		var before, after []api.ResourceSummary
		judged := slices.ContainsFunc(plan.objectives, func(o plannedObjective) bool { return slices.Contains(o.losses, loss) })
		run, err := driller.playForReport(ctx, drillSeed{s.Seed() + uint64(n), n == 0}, &plan.losses[loss], judged, func(play *model.Play) {
			play.Resources = func(now []api.ResourceSummary) { before, after = after, now }
		})
		if err != nil {
			return err
		}
		run.Warnings = append(run.Warnings, s.loaded.Unsilenced(slices.Clone(plan.skipped))...)
		drill.Add(loss, run, drilled.Analysis)
		drill.AddRoom(loss, run.Seed, capacities(s.loaded.World.Members, before, after))
		for i, objective := range plan.objectives {
			if !slices.Contains(objective.losses, loss) {
				continue
			}
			standings, err := run.Standings(objective.Objective)
			if err != nil {
				return err
			}
			standings = slices.DeleteFunc(standings, func(one outcome.Standing) bool { return !plan.picks(run.Workloads[one.Workload].Name) })
			drill.Judge(i, loss, run, standings)
			drill.AddBottleneck(i, loss, run, standings)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	replays := drill.Unexplained()
	return drill, batch.Each(ctx, Batch{Parallel: work.Parallel}, len(replays), func(i int) error {
		run, err := driller.play(ctx, drillSeed{replays[i].Seed, true}, &plan.losses[replays[i].Loss])
		if err == nil {
			drill.AddReasons(replays[i].Loss, run, drilled.Analysis)
		}
		return err
	})
}

// remedies plays the cures for the worst of what a drill has found.
func (s *Scenario) remedies(ctx context.Context, matrix *study.Matrix, work Batch) ([]study.Remedy, error) {
	remedies := matrix.Ailments()
	for i := range remedies {
		remedy := &remedies[i]
		losses := []study.Loss{matrix.Losses[remedy.Trial].Loss}
		driller, err := s.newDriller(ctx, losses)
		if err != nil {
			return nil, err
		}
		p := patient{remedy.Workloads, func(ctx context.Context, changed *Scenario, events bool) (*outcome.Run, error) {
			return driller.on(changed).play(ctx, drillSeed{remedy.Seed, events}, &losses[0])
		}}
		run, err := p.play(ctx, driller.scenario, true)
		if err != nil {
			return nil, err
		}
		if remedy.Cures, err = driller.scenario.cure(ctx, run, p, work); err != nil {
			return nil, err
		}
	}
	return remedies, nil
}

func capacities(members []api.Member, before, after []api.ResourceSummary) (all []study.ClusterCapacity) {
	sum := func(parts ...api.Resources) (total study.Use) {
		for _, part := range parts {
			total.CPU += float64(part.MilliCPU)
			total.Memory += float64(part.Memory)
			total.Pods += float64(part.Pods)
		}
		return total
	}
	of := func(s *api.ResourceSummary) study.Capacity {
		return study.Capacity{Requested: sum(s.Allocated, s.Allocating), Allocatable: sum(s.Allocatable)}
	}
	for i, member := range members {
		if !member.Unjoined {
			all = append(all, study.ClusterCapacity{Name: member.Cluster.Name, Region: member.Cluster.Spec.Region, Before: of(&before[i]), After: of(&after[i])})
		}
	}
	return all
}
