package advise

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/internal/scenario/lever"
)

// trial is a loss under one seed or, if an objective lets some seeds miss, under as many as a drill has.
type trial struct {
	loss  int
	seed  uint64
	seeds int
}

// miss is a workload that misses an objective in a trial. The rest is of the worst seed.
type miss struct {
	trial            trial
	objective        int
	workload, policy string
	seed             uint64
	claim            *outcome.Claim
	actual           string
	// forGood is set if the figure has no end.
	forGood bool
	// badness is 1, and more the further off it is.
	badness float64
}

// referee plays plans, and remembers how they did.
type referee struct {
	*Question
	ctx     context.Context
	results map[string]*results
	runs    int
	// player is that of the plan that was played last, whose times zero it keeps.
	player    *Player
	playerKey string
	// err ends all play.
	err error
}

type results struct {
	refusal error
	misses  map[trial][]miss
}

var errStopped = errors.New("stopped")

// tried leaves out today's settings.
func (r *referee) tried() int { return len(r.results) - 1 }

// trialsOf lists those of some losses under some seeds, in order of their seeds.
func (r *referee) trialsOf(first uint64, seeds int, wanted func(loss int) bool) (trials []trial) {
	for n := range seeds {
		for loss := range r.Losses {
			excuses := func(o Objective) bool { return o.share() < 1 && slices.Contains(o.Losses, loss) }
			switch {
			case !wanted(loss):
			case !slices.ContainsFunc(r.Objectives, excuses):
				trials = append(trials, trial{loss, first + uint64(n), 1})
			case n == 0:
				trials = append(trials, trial{loss, first, seeds})
			}
		}
	}
	return trials
}

func (o Objective) share() float64 { return cmp.Or(o.Claims[0].Share, 1) }

// play judges a plan in some trials. With firstOnly it stops at the first that has a miss.
func (r *referee) play(p plan, trials []trial, firstOnly bool) verdict {
	known := r.resultsOf(p)
	var v verdict
	var unplayed []trial
	for _, t := range trials {
		if misses, played := known.misses[t]; !played {
			unplayed = append(unplayed, t)
		} else if firstOnly && len(misses) > 0 {
			return verdict{misses: misses}
		}
	}
	if len(unplayed) > 0 {
		r.playNew(p, unplayed, firstOnly)
	}
	for _, t := range trials {
		v.misses = append(v.misses, known.misses[t]...)
	}
	v.refusal = cmp.Or(known.refusal, r.err)
	return v
}

func (r *referee) resultsOf(p plan) *results {
	key := p.key()
	if r.results[key] == nil {
		r.results[key] = &results{misses: map[trial][]miss{}}
		if r.Batch.Progress != nil {
			r.Batch.Progress(r.tried(), r.Budget)
		}
	}
	return r.results[key]
}

// playerOf is nil if the plan makes no valid scenario.
func (r *referee) playerOf(p plan) *Player {
	if known := r.resultsOf(p); r.err != nil || known.refusal != nil {
		return nil
	} else if r.player == nil || r.playerKey != p.key() {
		r.player, known.refusal = r.Vary(lever.Settings(p.changes()))
		r.playerKey, r.err = p.key(), r.ctx.Err()
	}
	return r.player
}

func (r *referee) playNew(p plan, trials []trial, firstOnly bool) {
	player, found := r.playerOf(p), make([][]miss, len(trials))
	if player == nil {
		return
	}
	r.each(len(trials), func(i int) (err error) {
		if found[i], err = r.playTrial(player, trials[i]); err == nil && firstOnly && len(found[i]) > 0 {
			return errStopped
		}
		return err
	})
	// Which trials after the first miss were played depends on the cores, so none of them counts.
	for i, t := range trials {
		r.resultsOf(p).misses[t] = found[i]
		if r.runs += t.seeds; firstOnly && len(found[i]) > 0 {
			return
		}
	}
}

func (r *referee) each(count int, do func(int) error) {
	if err := batch.Each(r.ctx, batch.Options{Parallel: r.Batch.Parallel}, count, do); !errors.Is(err, errStopped) {
		r.err = cmp.Or(r.err, err)
	}
}

func (r *referee) playTrial(player *Player, t trial) ([]miss, error) {
	type subject struct{ objective, workload int }
	worst, runs := map[subject]miss{}, map[subject]int{}
	for n := range t.seeds {
		run, err := player.Run(Play{Loss: &r.Losses[t.loss], Seed: t.seed + uint64(n)})
		for i := 0; i < len(r.Objectives) && err == nil; i++ {
			var standings []outcome.Standing
			if slices.Contains(r.Objectives[i].Losses, t.loss) {
				standings, err = run.Standings(r.Objectives[i].Objective)
			}
			for _, s := range slices.DeleteFunc(standings, func(s outcome.Standing) bool { return s.OK }) {
				of := subject{i, s.Workload}
				if runs[of]++; badnessOf(s) > worst[of].badness {
					name := run.Workloads[s.Workload].Name
					worst[of] = miss{t, i, name, player.Analysis.Policy(name), run.Seed, s.Claim, s.Actual, figure.Never(s.Harm), badnessOf(s)}
				}
			}
		}
		if err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(worst, func(of subject, _ miss) bool {
		return float64(t.seeds-runs[of])/float64(t.seeds) >= r.Objectives[of.objective].share()
	})
	return slices.SortedFunc(maps.Values(worst), func(a, b miss) int { return cmp.Or(a.objective-b.objective, worstFirst(a, b)) }), nil
}

func worstFirst(a, b miss) int {
	return cmp.Or(cmp.Compare(b.badness, a.badness), cmp.Compare(a.workload, b.workload))
}

// badnessOf grows ever more slowly, so that one workload far off does not outweigh many that are near.
func badnessOf(s outcome.Standing) float64 {
	const never = 10
	if s.Claim.When != "" {
		return 1
	}
	limit := s.Claim.Tests[0].Number
	excess := math.Abs(math.Abs(s.Harm)-limit) / max(limit, 1)
	if math.IsNaN(excess) {
		return 1
	}
	return 1 + min(math.Log1p(excess), never)
}
