package scenarios

import (
	"context"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

const (
	// eventsUpTo is the most objects for which Run keeps events unasked.
	eventsUpTo = 400
	// holdsUpTo is the most for which it also names the flag behind each wait, which doubles the memory of a run.
	holdsUpTo = 5000
)

// WithEvents says whether Run keeps what each controller did, and why, which changes no figure.
// By default it does so for a scenario of up to 400 objects.
func (s *Scenario) WithEvents(keep bool) *Scenario {
	changed := *s
	changed.events = &keep
	return &changed
}

// Run plays the scenario once, and judges its expectations: see the result's OK.
// One seed gives one result, on every machine.
func (s *Scenario) Run() (*reports.Result, error) {
	events := len(s.loaded.World.Objects) <= eventsUpTo
	if s.events != nil {
		events = *s.events
	}
	run, err := s.playAndCheck(s.ctx, model.Options{Seed: s.Seed(), Events: events, NoHolds: len(s.loaded.World.Objects) > holdsUpTo})
	if err != nil {
		return nil, err
	}
	return sealed.New[reports.Result](run), nil
}

func (s *Scenario) playAndCheck(ctx context.Context, options model.Options) (*outcome.Run, error) {
	run, err := s.play(ctx, options)
	if err != nil {
		return nil, err
	}
	result := outcome.Measure(run)
	result.File = s.loaded.File
	return result, result.Expect(s.expectations)
}

// underSeeds is playAndCheck for many seeds, in a study whose worlds have so many objects in all.
// If those are few it keeps the world put together, which for more would save little and take much memory.
func (s *Scenario) underSeeds(objects int) func(context.Context, uint64) (*outcome.Run, error) {
	const few = 200
	world := s.loaded.World
	play := func(ctx context.Context, seed uint64) (*trace.Trace, error) {
		return model.Run(ctx, world, model.Options{Seed: seed, Extensions: s.extensions})
	}
	if objects <= few {
		play = model.UnderSeeds(world, model.Options{Extensions: s.extensions})
	}
	return func(ctx context.Context, seed uint64) (*outcome.Run, error) {
		run, err := s.warned(play(ctx, seed))
		if err != nil {
			return nil, err
		}
		result := outcome.Measure(run)
		result.Terse = true
		return result, result.Expect(s.expectations)
	}
}

func (s *Scenario) play(ctx context.Context, options model.Options) (*trace.Trace, error) {
	return s.playWorld(ctx, s.loaded.World, options)
}

func (s *Scenario) playWorld(ctx context.Context, world *api.World, options model.Options) (*trace.Trace, error) {
	options.Extensions = s.extensions
	return s.warned(model.Run(ctx, world, options))
}

// warned puts the warnings of loading before a run's own, and gives it the scenario's traffic.
func (s *Scenario) warned(run *trace.Trace, err error) (*trace.Trace, error) {
	if err != nil {
		return nil, err
	}
	run.Warnings = s.loaded.Unsilenced(slices.Concat(s.loaded.Warnings, run.Warnings))
	s.loaded.SendTraffic(run)
	s.loaded.Analysis.LinkServices(run)
	return run, nil
}
