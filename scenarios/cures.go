package scenarios

import (
	"context"
	"slices"

	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/scenario/load"
)

const (
	// mostTreatments bounds those that are played on one scenario, and mostRounds how often one is put on top of another.
	mostTreatments = 6
	mostRounds     = 3
	// mostFollowing bounds those of each round after the first.
	mostFollowing = 3
)

// patient is some workloads that came to harm, and the way to play that again on a changed scenario.
type patient struct {
	workloads []string
	play      func(ctx context.Context, changed *Scenario, events bool) (*outcome.Run, error)
}

// treated is a scenario with some treatments, and what came of them.
type treated struct {
	scenario *Scenario
	cure     explain.Cure
	// run is kept only of those on which a further round may build, and has events.
	run *outcome.Run
}

// cure plays the treatments that a run with events calls for, and returns those that help. As lifting one limit
// uncovers the next, it then plays on top of one of them what that run calls for in turn.
func (s *Scenario) cure(ctx context.Context, run *outcome.Run, p patient, work Batch) (*explain.Cures, error) {
	base := &treated{scenario: s, run: run, cure: explain.Cure{Harm: p.harm(run)}}
	cures := &explain.Cures{Without: base.cure.Harm, Helpful: []explain.Cure{}}
	most, best := mostTreatments, cures.Without
	for round := 1; round <= mostRounds && base != nil; round++ {
		treatments := treatmentsFor(base.scenario.loaded, base.run, p.workloads, round > 1)
		results := make([]*treated, min(len(treatments), most))
		err := batch.Each(ctx, Batch{Parallel: work.Parallel}, len(results), func(i int) (err error) {
			results[i], err = base.with(ctx, treatments[i], p, (i == 0 || round > 1) && round < mostRounds)
			return err
		})
		if err != nil {
			return nil, err
		}
		// A treatment on top of others has to beat those alone.
		toBeat, next := best, (*treated)(nil)
		for _, result := range results {
			if result == nil {
				continue
			}
			cures.Played++
			if result.cure.Compare(toBeat) < 0 && result.cure.Compare(cures.Without) < 0 {
				result.cure.Result = result.cure.Against(cures.Without)
				cures.Helpful = append(cures.Helpful, result.cure)
			}
			if result.run != nil && (next == nil || p.stuckAlike(next.run, base.run) && !p.stuckAlike(result.run, base.run)) {
				next = result
			}
		}
		if base, most = next, mostFollowing; next != nil && next.cure.Compare(best) < 0 {
			best = next.cure.Harm
		}
	}
	return cures, nil
}

func (p patient) harm(run *outcome.Run) explain.Harm {
	return explain.HarmOf(run, indexesOf(run, p.workloads), run.Duration)
}

// stuckAlike reports whether two runs have the same bottleneck.
func (p patient) stuckAlike(run, other *outcome.Run) bool {
	these, those := explain.New(run).Limits(indexesOf(run, p.workloads)), explain.New(other).Limits(indexesOf(other, p.workloads))
	return len(these) > 0 && len(those) > 0 && these[0].Same(&those[0])
}

// with plays one more treatment. It returns nil for one that cannot be made, as when Karmada would refuse the changed policy.
func (t *treated) with(ctx context.Context, more treatment, p patient, keepRun bool) (*treated, error) {
	settings := lever.Settings(more)
	changed, err := t.scenario.with(ctx, load.Variant{Settings: settings})
	if err != nil {
		return nil, ctx.Err()
	}
	run, err := p.play(ctx, changed, keepRun)
	if err != nil {
		return nil, ctx.Err()
	}
	result := &treated{scenario: changed, cure: explain.Cure{Change: more.String(), Set: slices.Clone(t.cure.Set), Harm: p.harm(run)}}
	if t.cure.Change != "" {
		result.cure.Change = t.cure.Change + ", plus " + result.cure.Change
	}
	for _, setting := range settings {
		result.cure.Set = append(result.cure.Set, setting.Path+"="+setting.Value)
	}
	if keepRun {
		result.run = run
	}
	return result, nil
}
