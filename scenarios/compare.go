package scenarios

import (
	"context"
	"fmt"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/reports"
)

// CompareOptions say what Compare plays.
type CompareOptions struct {
	// Vary holds the axes of a grid, each as PATH=A,B,C. Without any, the scenario's own variants are played.
	Vary []string
	// Seeds is the number of runs of each variant, from the scenario's seed up. 0 stands for the file's, or 100.
	Seeds int
	Batch
}

// Compare plays each variant under the same seeds. The first is the baseline.
func (s *Scenario) Compare(ctx context.Context, options CompareOptions) (*reports.Comparison, error) {
	seeds, err := s.seeds(options.Seeds, 100)
	if err != nil {
		return nil, err
	}
	varied, variants, err := s.variants(ctx, options.Vary)
	if err != nil {
		return nil, err
	}
	shard := shardOf(options.Batch, func() []string {
		inputs := []string{s.Name(), fmt.Sprint(s.Seed(), seeds)}
		for i, scenario := range varied {
			inputs = append(inputs, variants[i].Name, scenario.loaded.Digest())
		}
		return inputs
	})
	comparison := study.NewComparison(s.Name(), s.Seed(), variants)
	// A seed is the unit of work, since its runs are paired. With few seeds, its variants take the idle cores.
	spare := batch.Options{Parallel: max(batch.Workers(options.Batch)*max(options.Shard.Count, 1)/seeds, 1)}
	err = batch.Each(ctx, options.Batch, seeds, func(n int) error {
		results := make([]*outcome.Run, len(varied))
		err := batch.Each(ctx, spare, len(varied), func(i int) (err error) {
			seed := s.Seed() + uint64(n)
			if results[i], err = varied[i].playAndCheck(ctx, model.Options{Seed: seed}); err != nil {
				return fmt.Errorf("%w\n(in the variant %q, with seed %d)", err, variants[i].Name, seed)
			}
			return nil
		})
		if err != nil {
			return err
		}
		for i, result := range results {
			comparison.Add(i, result, &results[0].Figures.Totals)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return sealed.AsShard(sealed.New[reports.Comparison](comparison), shard), nil
}

func (s *Scenario) variants(ctx context.Context, axes []string) (varied []*Scenario, variants []reports.Variant, err error) {
	wanted := s.loaded.Variants
	if len(axes) > 0 {
		if wanted, err = load.Grid(axes); err != nil {
			return nil, nil, err
		}
	} else if len(wanted) == 0 {
		wanted = []load.Variant{{Name: s.Name()}}
	}
	for _, variant := range wanted {
		if err := variant.CheckPaths(); err != nil {
			return nil, nil, err
		}
		scenario, err := s.with(ctx, variant)
		if err != nil {
			return nil, nil, err
		}
		sets := map[string]string{}
		for _, set := range variant.Settings {
			sets[load.FullPath(set.Path)] = set.Value
		}
		varied = append(varied, scenario)
		variants = append(variants, reports.Variant{Name: variant.Name, Set: sets, Command: scenario.command()})
	}
	return varied, variants, nil
}
