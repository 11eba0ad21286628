// Package advise finds the least change with which a fleet meets its objectives, and proves it.
//
// The search plays only the few trials that have ever been missed. Its answer then faces the whole drill and seeds that
// nothing has seen. What it misses there joins those trials, and the search goes on.
package advise

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/trap"
)

// closeSeeds is how many unseen seeds confirm an answer under the losses that were ever missed. Each change is
// cut back until luck all but breaks it, so the few seeds of a drill would prove little.
// One time in eight, 100 let through a miss that comes once in 50 runs, so a fleet whose runs are cheap gets more.
func (a *adviser) closeSeeds() int {
	if len(a.Fleet.World.Objects) <= fewObjects {
		return 300
	}
	return 100
}

// fewObjects is the size up to which a run costs next to nothing.
const fewObjects = 60

func (q *Question) usualBudget() int {
	if len(q.Fleet.World.Objects) <= fewObjects {
		return 5000
	}
	return 1000
}

// Question is a fleet with its objectives, and the bounds of the search.
type Question struct {
	Fleet      lever.Fleet
	Objectives []Objective
	Losses     []study.Loss
	// A drill plays Seeds seeds from Seed on.
	Seed  uint64
	Seeds int
	// Vary gives the fleet with some settings made.
	Vary     func([]load.Setting) (*Player, error)
	Families []lever.Family
	// Budget bounds the plans that are tried. 0 leaves that to the size of the fleet.
	Budget int
	Batch  batch.Options
}

// Objective is one with the indexes of its losses.
type Objective struct {
	*outcome.Objective
	Losses []int
}

// Player is one variant of the fleet. Run is safe for concurrent use.
type Player struct {
	Analysis *trap.Analysis
	Run      func(Play) (*outcome.Run, error)
}

// Play is one run of a loss.
type Play struct {
	Loss   *study.Loss
	Seed   uint64
	Events bool
	// Requested, if set, is told of each request to the control plane's API server.
	Requested func(at time.Duration)
}

// Answer gives the same advice at any parallelism.
func Answer(ctx context.Context, q Question) (*study.Advice, []load.Setting, error) {
	q.Budget = cmp.Or(q.Budget, q.usualBudget())
	a := newAdviser(ctx, q)
	today := a.play(nil, a.drill(), false)
	answer, proof := a.answer(today)
	advice := a.report(today, answer.titled(), proof)
	return advice, lever.Settings(answer.changes()), cmp.Or(ctx.Err(), a.err)
}

type adviser struct {
	referee
	search   search
	findings findings
	// trials are those that the search plays, the latest first.
	trials []trial
	// unseen is the first seed that has not been played.
	unseen uint64
	spent  bool
}

func newAdviser(ctx context.Context, q Question) *adviser {
	a := &adviser{referee: referee{Question: &q, ctx: ctx, results: map[string]*results{}}, unseen: q.Seed + uint64(q.Seeds)}
	a.search = search{judge: a.judgeInSearch, suggest: a.suggest}
	return a
}

// answer has no proof unless it meets the objectives.
func (a *adviser) answer(today verdict) (answer plan, proof *study.Confirmation) {
	for missed, met := today, true; ; {
		if missed.met() {
			if missed, proof = a.confirm(answer); missed.met() {
				return answer, proof
			}
		}
		if a.err != nil || a.spent || !a.learn(missed, met) {
			// What comes nearer in a few trials may do harm in the others.
			if !met && missed.badness() >= today.badness() {
				return nil, nil
			}
			return answer, nil
		}
		answer, met = a.search.find(answer)
		if met {
			missed = a.firstMisses(answer, a.drill())
		} else {
			missed = a.play(answer, a.drill(), false)
		}
		if missed.met() && !met {
			return answer, nil
		}
	}
}

// learn adds the worst trials of each objective to those of the search, and reports whether any is new.
// An answer that is only the nearest misses many, so it adds only one that is far worse than those that the search has.
func (a *adviser) learn(missed verdict, met bool) bool {
	known := slices.Clone(a.trials)
	for i := range a.Objectives {
		own, most, seen := verdict{misses: missed.of(i)}, 2, 0.0
		if !met {
			most = 1
			for _, t := range known {
				seen = max(seen, own.in(t).badness()*(1+3*noise))
			}
		}
		var losses []int
		for _, t := range missed.worstTrials(i) {
			if len(losses) < most && !slices.Contains(losses, t.loss) && own.in(t).badness() > seen {
				if losses = append(losses, t.loss); !slices.Contains(a.trials, t) {
					a.trials = slices.Insert(a.trials, 0, t)
				}
			}
		}
	}
	return len(a.trials) > len(known)
}

func (a *adviser) judgeInSearch(p plan, firstOnly bool) verdict {
	if a.results[p.key()] == nil && a.tried() >= a.Budget {
		a.spent = true
		return verdict{refusal: errStopped}
	}
	return a.play(p, a.trials, firstOnly)
}

func (a *adviser) drill() []trial { return a.trialsOf(a.Seed, a.Seeds, func(int) bool { return true }) }

// confirm plays a drill under unseen seeds, and then more of them under the losses that were ever missed.
func (a *adviser) confirm(p plan) (verdict, *study.Confirmation) {
	proof := &study.Confirmation{FirstSeed: a.unseen, Seeds: a.Seeds, Losses: len(a.Losses), CloseLosses: []string{}}
	trials := a.trialsOf(a.unseen, a.Seeds, func(int) bool { return true })
	isClose := func(loss int) bool {
		return slices.ContainsFunc(a.trials, func(t trial) bool { return t.loss == loss })
	}
	for proof.CloseSeeds = a.Seeds; proof.CloseSeeds < a.closeSeeds() && len(a.trials) > 0; proof.CloseSeeds += a.Seeds {
		trials = append(trials, a.trialsOf(a.unseen+uint64(proof.CloseSeeds), a.Seeds, isClose)...)
	}
	for i, loss := range a.Losses {
		if isClose(i) {
			proof.CloseLosses = append(proof.CloseLosses, study.Heading(loss))
		}
	}
	a.unseen += uint64(proof.CloseSeeds)
	return a.firstMisses(p, trials), proof
}

// firstMisses gives all the misses of the first seed that has any.
func (a *adviser) firstMisses(p plan, trials []trial) verdict {
	first := a.play(p, trials, true)
	if len(first.misses) == 0 {
		return first
	}
	return a.play(p, slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.seed != first.misses[0].trial.seed }), false)
}
