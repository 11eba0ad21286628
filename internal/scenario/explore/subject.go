package explore

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Delay lengthens one watch event, request or pass.
type Delay struct {
	Site   trace.Site
	Length time.Duration
}

// lengths never returns nil, since the model notes stale reads only in a run that has a table of delays.
func lengths(delays []Delay) map[trace.Site]time.Duration {
	table := make(map[trace.Site]time.Duration, len(delays))
	for _, delay := range delays {
		table[delay.Site] = delay.Length
	}
	return table
}

// Subject is the scenario under test.
type Subject struct {
	World *api.World
	Run   func(*api.World, model.Options) (*trace.Trace, error)
	// Expectations are those that every run must meet. Without any, a run
	// must settle and be no worse than the undisturbed one.
	Expectations []outcome.Claim
	// Only picks the workloads that must be no worse.
	Only outcome.Only
}

var settles = []outcome.Claim{{Text: "the model settles", Tests: []series.Test{{Name: "settled", Operator: "==", Number: 1}}}}

// play makes one run and judges it. Undisturbed is nil if this is that run.
func (s *Subject) play(options model.Options, undisturbed *outcome.Run) (*outcome.Run, error) {
	run, err := s.Run(s.World, options)
	if err != nil {
		return nil, err
	}
	result := outcome.Measure(run)
	if len(s.Expectations) > 0 {
		return result, result.Expect(s.Expectations)
	}
	if result, err = result.Narrow(s.Only, nil); err != nil {
		return nil, err
	}
	if undisturbed != nil {
		result.Expectations = outcome.NoWorse(result, undisturbed)
	}
	if unsettled, err := s.neverSettles(run, options); err != nil || !unsettled {
		return result, err
	}
	return result, result.Expect(settles)
}

// neverSettles does not take the end of a fixed duration for an answer, as a delay may have pushed some work past it.
func (s *Subject) neverSettles(run *trace.Trace, options model.Options) (bool, error) {
	if run.Settled || !s.testsSettling() {
		return false, nil
	}
	if s.World.Duration == 0 {
		return true, nil
	}
	open := *s.World
	open.Duration = 0
	longer, err := s.Run(&open, model.Options{Seed: options.Seed, Delays: options.Delays})
	return err == nil && !longer.Settled, err
}

// testsSettling is false for a world that is meant to go on changing.
func (s *Subject) testsSettling() bool {
	return len(s.World.Faults) == 0 && !followsCalendar(s.World.Objects) && !slices.ContainsFunc(s.World.Steps, func(step api.Step) bool {
		apply, _ := step.Action.(api.Apply)
		return followsCalendar(apply.Objects)
	})
}

func followsCalendar(objects []api.Object) bool {
	return slices.ContainsFunc(objects, func(object api.Object) bool {
		if t, ok := object.(*api.Template); ok {
			return t.Cron != nil || t.Job.TimeToLive != nil && *t.Job.TimeToLive > machinery.LongestAwaitedExpiry
		}
		_, cron := object.(*api.CronFederatedHPA)
		return cron
	})
}

func (s *Subject) tested() (texts []string) {
	for _, expectation := range s.Expectations {
		texts = append(texts, expectation.Text)
	}
	if texts != nil {
		return texts
	}
	if s.testsSettling() {
		texts = append(texts, settles[0].Text)
	}
	return append(texts, "no downtime or excess churn that the undisturbed run lacks")
}

// Repeat makes the run with some delays again, with its events and verdicts.
func (s *Subject) Repeat(seed uint64, delays []Delay) (*outcome.Run, error) {
	undisturbed, err := s.play(model.Options{Seed: seed}, nil)
	if err != nil {
		return nil, err
	}
	return s.play(model.Options{Seed: seed, Delays: lengths(delays), Events: true}, undisturbed)
}
