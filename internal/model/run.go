package model

import (
	"context"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/fork"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/world"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// Run plays a world once. It does not change the world, so many runs may share one at the same time.
func Run(ctx context.Context, spec *api.World, options Options) (*trace.Trace, error) {
	w := assemble(spec, options)
	defer w.Close()
	return settleAndPlay(ctx, w, options)
}

// UnderSeeds returns Run for one seed after another, or several at once. It puts the world together
// only once for each that runs at a time, which is a good part of a small one's cost.
func UnderSeeds(spec *api.World, options Options) func(ctx context.Context, seed uint64) (*trace.Trace, error) {
	blank := assemble(spec, options)
	all := &twins{spec: spec, options: options, source: fork.From(blank)}
	return func(ctx context.Context, seed uint64) (*trace.Trace, error) {
		seeded := options
		seeded.Seed = seed
		if !blank.FitsAnySeed() {
			return Run(ctx, spec, seeded)
		}
		return all.onTwin(func(w *world.World) (*trace.Trace, error) {
			w.Reseed(sim.Seed(seed))
			return settleAndPlay(ctx, w, seeded)
		})
	}
}

func settleAndPlay(ctx context.Context, w *world.World, options Options) (*trace.Trace, error) {
	if err := w.Settle(ctx); err != nil {
		return nil, err
	}
	return play(ctx, w, options)
}

func assemble(spec *api.World, options Options) *world.World {
	env := &machinery.Env{
		Seed: sim.Seed(options.Seed), EveryPoll: options.EveryPoll, PlainSettling: options.PlainSettling,
		Tracing: options.Events, NoHolds: options.NoHolds,
	}
	w := world.Assemble(spec, env, options.Extensions, options.Explain)
	if options.Inspect != nil {
		options.Inspect(w.Plane)
	}
	return w
}

func play(ctx context.Context, w *world.World, options Options) (*trace.Trace, error) {
	w.Steer(options.Delays, options.DelayPoints, options.PointsWithin)
	w.Requested = options.Requested
	showResources(w, options)
	t, err := w.Play(ctx)
	if err != nil {
		return nil, err
	}
	showResources(w, options)
	t.Seed = options.Seed
	return t, nil
}

func showResources(w *world.World, options Options) {
	if options.Resources == nil {
		return
	}
	all := make([]api.ResourceSummary, len(w.Members))
	for i := range all {
		all[i] = w.Members[i].Inside.Resources()
	}
	options.Resources(all)
}
