package scenarios

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/explore"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// ExploreOptions bound the search. A zero field stands for what the scenario says, or else the default.
type ExploreOptions struct {
	// MaxDelay is the longest delay, and Delays the most in one run: 5s and 3 by default.
	MaxDelay time.Duration
	Delays   int
	// Tries counts the sets of delays to try, which Seeds share: 2000 and 5 by default.
	Tries, Seeds int
	// Sorts lists what may be delayed: "watch", "request" and "worker" by default.
	Sorts []string
	Batch
}

// Explore searches for delays under which an expectation breaks, and shrinks the first that it finds.
// Without expectations, a run must settle and have no downtime or excess churn that the undisturbed one lacks.
func (s *Scenario) Explore(ctx context.Context, options ExploreOptions) (*reports.Exploration, error) {
	search, err := s.search(options)
	if err != nil {
		return nil, err
	}
	shard := s.shardOf(options.Batch, func() []string {
		return []string{s.Name(), s.extended(s.loaded.Digest()), fmt.Sprint(search.FirstSeed, search.Seeds, search.Tries, search.Delays, search.MaxDelay, search.Sorts)}
	})
	subject, skipped := s.subject(ctx)
	failure, err := explore.Search(ctx, subject, &search, options.Batch)
	if err != nil {
		return nil, err
	}
	search.Warnings = append(search.Warnings, s.loaded.Unsilenced(skipped)...)
	exploration := study.NewExploration(search)
	exploration.File = s.loaded.File
	report := sealed.AsShard(sealed.New[reports.Exploration](exploration), shard)
	report.ReplayPath = study.ReplayPath(search.Scenario)
	if failure == nil {
		return report, nil
	}
	result, err := subject.Repeat(failure.Seed, failure.Delays)
	if err != nil {
		return nil, err
	}
	replay := explore.Replay{Scenario: s.Name(), Digest: s.extended(s.loaded.WorldDigest())}
	for _, setting := range s.loaded.Settings {
		replay.Set = append(replay.Set, Setting{Path: setting.Path, Value: s.loaded.Shown(setting)})
	}
	exploration.Fail(failure.Try, result, replay.Encode(failure))
	return report, nil
}

func (s *Scenario) search(options ExploreOptions) (study.Search, error) {
	seeds, err := s.seeds(options.Seeds, 5)
	if err != nil {
		return study.Search{}, err
	}
	own := s.loaded.Explore
	search := study.Search{
		Scenario: s.Name(), Command: s.command(), FirstSeed: s.Seed(), Seeds: seeds, Sorts: options.Sorts,
		MaxDelay: cmp.Or(options.MaxDelay, own.MaxDelay), Delays: cmp.Or(options.Delays, own.Delays), Tries: cmp.Or(options.Tries, own.Tries),
	}
	if len(search.Sorts) == 0 {
		search.Sorts = own.Sorts
	}
	err = explore.Complete(&search)
	return search, err
}

// subject leaves out the expectations that allow some runs to break them, with a warning for each.
func (s *Scenario) subject(ctx context.Context) (subject *explore.Subject, skipped []trace.Warning) {
	subject = &explore.Subject{World: s.loaded.World, Only: s.only, Run: s.forking(ctx)}
	for _, e := range s.expectations {
		if e.Share == 0 || e.Share == 1 {
			subject.Expectations = append(subject.Expectations, e)
			continue
		}
		skipped = append(skipped, warn.ShareNotExplored.With(fmt.Sprintf("%s: %q need hold only in a share of runs, so one ordering cannot break it; `sim check` tests it", e.Place, e.Text)))
	}
	return subject, skipped
}

// forking plays the scenario's world, with any duration, from one time zero for each of the first few seeds.
// Tries take the seeds in turn, so there is no use in keeping later ones in place of those.
func (s *Scenario) forking(ctx context.Context) func(*api.World, model.Options) (*trace.Trace, error) {
	// A kept world has at most a copy of each object in each cluster, and takes under 1 KiB for one.
	const mostSeeds, mostCopies = 32, 1 << 20
	own := s.loaded.World
	settled := make([]func() (*model.Settled, error), min(mostCopies/(len(own.Objects)*len(own.Members)+1)+1, mostSeeds))
	for i := range settled {
		settled[i] = sync.OnceValues(func() (*model.Settled, error) {
			return model.Settle(ctx, own, model.Options{Seed: s.Seed() + uint64(i), Extensions: s.extensions})
		})
	}
	return func(world *api.World, options model.Options) (*trace.Trace, error) {
		i := options.Seed - s.Seed()
		if options.Events || i >= uint64(len(settled)) {
			return s.playWorld(ctx, world, options)
		}
		start, err := settled[i]()
		if err != nil {
			return nil, err
		}
		play := model.PlayOf(world)
		play.Delays, play.DelayPoints, play.PointsWithin = options.Delays, options.DelayPoints, options.PointsWithin
		return s.warned(start.Play(ctx, play))
	}
}

// Replay repeats the failure that Explore saved at a path, with its events. A scenario that has no
// settings of its own takes those that were explored. It is an error if the two then play differently.
func (s *Scenario) Replay(path string) (*reports.Result, error) {
	file, err := source.Host.Read(s.ctx, path)
	if err != nil {
		return nil, err
	}
	replay, delays, err := explore.ReadReplay(file.Name, file.Text())
	if err != nil {
		return nil, err
	}
	if s.seed != nil && *s.seed != replay.Seed {
		return nil, fmt.Errorf("%s: its delays are for seed %d, not %d; leave out --seed", file.Name, replay.Seed, *s.seed)
	}
	played := s
	if len(s.loaded.Settings) == 0 {
		played, err = s.with(s.ctx, load.Variant{Settings: replay.Set})
	}
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	if err != nil || s.extended(played.loaded.WorldDigest()) != replay.Digest {
		return nil, fmt.Errorf("%s: it is a replay of another scenario: %s has other clusters, manifests, steps, settings or extensions than %q had; "+
			"give the same file and --set, or run `sim explore` again", file.Name, s.loaded.File, replay.Scenario)
	}
	subject, _ := played.subject(s.ctx)
	result, err := subject.Repeat(replay.Seed, delays)
	if err != nil {
		return nil, err
	}
	if !explore.AllHappened(result.Trace, delays) {
		return nil, fmt.Errorf("%s: the run never comes to one of its delays, so the file was edited or the model has changed; run `sim explore` again", file.Name)
	}
	return sealed.New[reports.Result](result), nil
}
