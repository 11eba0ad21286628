// Package explore looks for delays under which a scenario breaks.
//
// A search is a numbered list of tries, each decided by its number alone. Its outcome is the failure
// with the lowest number, so it is the same on any number of cores and shards.
package explore

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// Failure is a try that broke something.
type Failure struct {
	// Try counts from 1. It is 0 for a run that is broken with no delay.
	Try    int
	Seed   uint64
	Delays []Delay
	// broken is the text of the first broken expectation.
	broken string
}

func (f *Failure) Error() string { return f.broken }

// Search fills in what was covered, and returns the first failure, shrunk, or nil.
func Search(ctx context.Context, subject *Subject, search *study.Search, work batch.Options) (*Failure, error) {
	s := searcher{subject: subject, Search: search, seeds: make([]seedPlan, search.Seeds)}
	search.Tested = subject.tested()
	// Every shard makes the same plan.
	err := batch.Each(ctx, batch.Options{Parallel: work.Parallel}, search.Seeds, s.planSeed)
	if err == nil {
		s.planSingles()
		err = batch.Each(ctx, work, search.Tries, s.try)
	}
	failure, found := errors.AsType[*Failure](err)
	if !found {
		return nil, err
	}
	return failure, s.shrink(ctx, failure)
}

type searcher struct {
	*study.Search
	subject *Subject
	seeds   []seedPlan
	// singles are the first tries, which each hold up one point for as long as is allowed.
	singles []single
}

type seedPlan struct {
	undisturbed *outcome.Run
	// points is a sample of those that the undisturbed run passed, and passed counts them all.
	points []trace.DelayPoint
	passed int
}

type single struct {
	seed  int
	point trace.DelayPoint
}

func (s *searcher) seed(index int) uint64 { return s.FirstSeed + uint64(index) }

func (s *searcher) planSeed(index int) error {
	seed := s.seed(index)
	result, err := s.subject.play(model.Options{Seed: seed, DelayPoints: true}, nil)
	if err != nil {
		return err
	}
	points := s.allowed(result.DelayPoints)
	result.DelayPoints = nil
	s.seeds[index] = seedPlan{result, spread(points, s.Tries/s.Seeds+1, sim.Seed(seed).Named("explore order")), len(points)}
	if index == 0 {
		s.Warnings = result.Warnings
	}
	return failureOf(result, 0, nil)
}

func (s *searcher) allowed(points []trace.DelayPoint) []trace.DelayPoint {
	return slices.DeleteFunc(points, func(p trace.DelayPoint) bool { return !slices.Contains(s.Sorts, p.Sort) })
}

// spread picks points at random, from each component in turn, so that busy polls do not crowd out the rest.
func spread(points []trace.DelayPoint, most int, stream sim.Stream) []trace.DelayPoint {
	var groups [][]trace.DelayPoint
	indexes := map[[2]string]int{}
	for _, point := range points {
		key := [2]string{point.Sort, point.Component}
		if _, known := indexes[key]; !known {
			indexes[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], point)
	}
	var picked []trace.DelayPoint
	for turn := stream.Below(0, len(groups)); len(picked) < min(most, len(points)); turn++ {
		if group := &groups[turn%len(groups)]; len(*group) > 0 {
			i, last := stream.Below(uint32(len(picked)+1), len(*group)), len(*group)-1
			picked = append(picked, (*group)[i])
			(*group)[i] = (*group)[last]
			*group = (*group)[:last]
		}
	}
	return picked
}

// planSingles leaves at least half the tries to combinations, if any are allowed.
func (s *searcher) planSingles() {
	most := s.Tries
	if s.Delays > 1 {
		most = (s.Tries + 1) / 2
	}
	for rank := range s.Tries/s.Seeds + 1 {
		for index, plan := range s.seeds {
			if rank < len(plan.points) && len(s.singles) < most {
				s.singles = append(s.singles, single{index, plan.points[rank]})
			}
		}
	}
	for _, plan := range s.seeds {
		s.Points += plan.passed
	}
	s.PointsAlone = len(s.singles)
}

func (s *searcher) try(number int) error {
	if number >= len(s.singles) {
		return s.tryChain(number)
	}
	one := s.singles[number]
	delays := []Delay{{one.point.Site, s.MaxDelay}}
	result, err := s.disturb(one.seed, delays, machinery.Window{})
	if err != nil {
		return err
	}
	return failureOf(result, number+1, delays)
}

// tryChain adds delays one by one. Each is picked from the run that the others gave,
// so it can hit a retry or a second pass that the undisturbed run does not have.
func (s *searcher) tryChain(number int) error {
	index := number % s.Seeds
	candidates := s.seeds[index].points
	var delays []Delay
	for len(delays) < s.Delays && len(candidates) > 0 {
		stream := sim.Seed(s.FirstSeed).Named("explore try").Keyed(uint64(number)).Keyed(uint64(len(delays)))
		point := candidates[stream.Below(0, len(candidates))]
		delay := Delay{point.Site, s.drawLength(stream)}
		delays = append(delays, delay)
		var next machinery.Window
		if len(delays) < s.Delays {
			// Only what happens during a delay, or in its wake, can race with it.
			const wake = time.Second
			next = machinery.Window{From: point.At, To: point.At + delay.Length + wake}
		}
		result, err := s.disturb(index, delays, next)
		if err != nil {
			return err
		}
		if err := failureOf(result, number+1, delays); err != nil {
			return err
		}
		candidates = slices.DeleteFunc(s.allowed(result.DelayPoints), func(p trace.DelayPoint) bool {
			return slices.ContainsFunc(delays, func(d Delay) bool { return d.Site == p.Site })
		})
	}
	return nil
}

// drawLength gives the longest delay half the time, and otherwise one of any order of magnitude.
func (s *searcher) drawLength(stream sim.Stream) time.Duration {
	const halvings = 10
	if stream.Below(1, 2) == 0 {
		return s.MaxDelay
	}
	half := s.MaxDelay >> (1 + stream.Below(2, halvings))
	return max(half+stream.Within(3, half), resolution).Truncate(resolution)
}

// disturb lists the points that the run passes within a window, if it is given one.
func (s *searcher) disturb(index int, delays []Delay, listed machinery.Window) (*outcome.Run, error) {
	options := model.Options{Seed: s.seed(index), Delays: lengths(delays), DelayPoints: listed.To > 0, PointsWithin: listed}
	return s.subject.play(options, s.seeds[index].undisturbed)
}

// failureOf returns a *Failure, which as an error stops the batch, or nil.
func failureOf(result *outcome.Run, try int, delays []Delay) error {
	for _, verdict := range result.Expectations {
		if !verdict.OK {
			return &Failure{Try: try, Seed: result.Seed, Delays: delays, broken: verdict.Expect}
		}
	}
	return nil
}
