package scenarios

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/reports"
)

// strikeAt is when a drill's loss or a preview's change comes.
const strikeAt = 10 * time.Second

// DrillOptions say which losses Drill plays.
type DrillOptions struct {
	// Pairs adds every two clusters.
	Pairs bool
	// Disconnect cuts the clusters' links to the control plane, and leaves their pods serving.
	Disconnect bool
	Batch
}

// Drill loses each cluster, zone and region in turn, for good, in place of the scenario's own timeline and faults.
func (s *Scenario) Drill(ctx context.Context, options DrillOptions) (*reports.Drill, error) {
	losses, err := listLosses(s.loaded.World.Members, options.Pairs)
	if err != nil {
		return nil, err
	}
	if len(losses) == 0 || !slices.ContainsFunc(s.loaded.World.Objects, load.HasPods) {
		return nil, fmt.Errorf("%s: at time zero there is no workload with pods, or no cluster, so there is nothing to drill; add them under manifests and clusters", s.loaded.File)
	}
	var all []string
	for i := range losses {
		lost := &losses[i]
		lost.Disconnected = options.Disconnect
		lost.Command = s.commandWith("explain", s.loaded.VariantWithSteps("", lossStep(lost.Clusters, options.Disconnect)).Settings, "--seed", fmt.Sprint(s.Seed()))
		if lost.Kind == "cluster" {
			all = append(all, lost.Name)
		}
	}
	// One load, in which every cluster is lost, has the warnings of all the losses.
	drilled, err := s.with(ctx, s.loaded.VariantWithSteps("the drill", lossStep(all, options.Disconnect)))
	if err != nil {
		return nil, err
	}
	shard := shardOf(options.Batch, func() []string {
		return []string{s.Name(), s.extended(s.loaded.Digest()), fmt.Sprint(s.Seed(), losses)}
	})
	drill := study.NewDrill(s.Name(), s.loaded.World.Karmada.Version, s.Seed(), losses)
	settled, err := model.Settle(ctx, drilled.loaded.World, model.Options{Seed: s.Seed(), Events: true, Extensions: s.extensions})
	if err != nil {
		return nil, err
	}
	err = batch.Each(ctx, options.Batch, len(losses), func(i int) error {
		play := model.PlayOf(drilled.loaded.World)
		play.Steps = slices.Clone(play.Steps)
		step := &play.Steps[len(play.Steps)-1]
		step.Action, step.Text = api.Lose{Clusters: losses[i].Clusters, Outage: step.Action.(api.Lose).Outage}, losses[i].Name+" is lost"
		run, err := drilled.warned(settled.Play(ctx, play))
		if err == nil {
			drill.Add(i, outcome.Measure(run), drilled.loaded.Analysis)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return sealed.AsShard(sealed.New[reports.Drill](drill), shard), nil
}

func lossStep(clusters []string, disconnect bool) *yaml.Node {
	if disconnect {
		return strike("disconnect", texts(clusters))
	}
	return strike("fail", texts(clusters))
}

func strike(action string, value *yaml.Node) *yaml.Node {
	return source.With(source.With(source.Mapping(), source.String(strikeAt.String()), "at"), value, action)
}

func texts(all []string) *yaml.Node {
	list := source.List()
	for _, text := range all {
		list.Content = append(list.Content, source.String(text))
	}
	return list
}
