package scenarios

import (
	"context"
	"errors"
	"fmt"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/model/extend"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/reports"
)

// CompareOptions say what Compare plays.
type CompareOptions struct {
	// Vary holds the axes of a grid, each as PATH=A,B,C.
	Vary []string
	// Variants lists them one by one, in place of a grid. Without either, the scenario's own variants are played.
	Variants []Variant
	// Seeds is the number of runs of each variant, from the scenario's seed up. 0 stands for the file's, or 100.
	Seeds int
	Batch
}

// Variant is the scenario with some changes. One with nothing but a name is the scenario as it is.
type Variant struct {
	Name     string
	Settings []Setting
	// Extensions come after the scenario's own.
	Extensions []extension.Extension
}

// Compare plays each variant under the same seeds. The first is the baseline.
func (s *Scenario) Compare(ctx context.Context, options CompareOptions) (*reports.Comparison, error) {
	seeds, err := s.seeds(options.Seeds, 100)
	if err != nil {
		return nil, err
	}
	varied, variants, err := s.variants(ctx, &options)
	if err != nil {
		return nil, err
	}
	shard := s.shardOf(options.Batch, func() []string {
		inputs := []string{s.Name(), fmt.Sprint(s.Seed(), seeds)}
		for i, scenario := range varied {
			inputs = append(inputs, variants[i].Name, scenario.extended(scenario.loaded.Digest()))
		}
		return inputs
	})
	comparison := study.NewComparison(s.Name(), s.Seed(), variants)
	comparison.File = s.loaded.File
	players := make([]func(context.Context, uint64) (*outcome.Run, error), len(varied))
	for i, scenario := range varied {
		players[i] = scenario.underSeeds(len(varied) * len(scenario.loaded.World.Objects))
	}
	// A seed is the unit of work, since its runs are paired. With few seeds, its variants take the idle cores.
	spare := batch.Options{Parallel: max(batch.Workers(options.Batch)*max(options.Shard.Count, 1)/seeds, 1)}
	err = batch.Each(ctx, options.Batch, seeds, func(n int) error {
		results := make([]*outcome.Run, len(varied))
		err := batch.Each(ctx, spare, len(varied), func(i int) (err error) {
			seed := s.Seed() + uint64(n)
			if results[i], err = players[i](ctx, seed); err == nil {
				results[i], err = results[i].Narrow(s.only, nil)
			}
			if err != nil {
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

func (s *Scenario) variants(ctx context.Context, options *CompareOptions) (varied []*Scenario, variants []reports.Variant, err error) {
	wanted, err := s.wantedVariants(options)
	if err != nil {
		return nil, nil, err
	}
	for i, variant := range wanted {
		if err := variant.CheckPaths(); err != nil {
			return nil, nil, err
		}
		scenario, err := s.with(ctx, variant)
		if len(options.Variants) > 0 {
			if err == nil {
				scenario, err = scenario.WithExtensions(options.Variants[i].Extensions...)
			}
			if err != nil {
				err = fmt.Errorf("%w\n(in the variant %q)", err, variant.Name)
			}
		}
		if err != nil {
			return nil, nil, err
		}
		if len(varied) > 0 && scenario.loaded.HasTraffic() != varied[0].loaded.HasTraffic() {
			return nil, nil, fmt.Errorf("%s: only one of the variants %q and %q has traffic, so their failed requests cannot be compared; give it to both",
				s.loaded.File, variants[0].Name, variant.Name)
		}
		sets := map[string]string{}
		for _, set := range variant.Settings {
			sets[load.FullPath(set.Path)] = scenario.loaded.Shown(set)
		}
		varied = append(varied, scenario)
		variants = append(variants, reports.Variant{
			Name: variant.Name, Set: sets, Extensions: extend.Names(scenario.extensions), Command: scenario.command(),
		})
	}
	return varied, variants, nil
}

func (s *Scenario) wantedVariants(options *CompareOptions) (wanted []load.Variant, err error) {
	switch {
	case len(options.Vary) > 0 && len(options.Variants) > 0:
		return nil, errors.New("both Vary and Variants say what to compare; give only one of them")
	case len(options.Vary) > 0:
		return s.loaded.Grid(options.Vary)
	case len(options.Variants) == 0 && len(s.loaded.Variants) > 0:
		return s.loaded.Variants, nil
	case len(options.Variants) == 0:
		return []load.Variant{{Name: s.Name()}}, nil
	}
	seen := map[string]bool{}
	for i, variant := range options.Variants {
		if variant.Name == "" {
			return nil, fmt.Errorf("the variant at index %d has no name; set its Name", i)
		}
		if seen[variant.Name] {
			return nil, fmt.Errorf("two variants are named %q; rename one", variant.Name)
		}
		seen[variant.Name] = true
		wanted = append(wanted, load.Variant{Name: variant.Name, Settings: variant.Settings})
	}
	return wanted, nil
}
