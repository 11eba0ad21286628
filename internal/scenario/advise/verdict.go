package advise

import (
	"cmp"
	"math"
	"slices"
)

// verdict is how a plan did in some trials.
type verdict struct {
	misses []miss
	// refusal is why the plan was not played.
	refusal error
}

func (v verdict) met() bool { return v.refusal == nil && len(v.misses) == 0 }

func (v verdict) badness() (sum float64) {
	if v.refusal != nil {
		return math.Inf(1)
	}
	for _, m := range v.misses {
		sum += m.badness
	}
	return sum
}

// harms reports whether some objective is further from being met in some trial than in another verdict.
func (v verdict) harms(other verdict) bool {
	return v.refusal != nil || v.harmed(other, 3*noise) != nil
}

// harmed returns the worst miss of the objective and trial that have grown most, or nil if none has by more than a share.
func (v verdict) harmed(other verdict, share float64) (worst *miss) {
	type key struct {
		trial
		objective int
	}
	growth, before := map[key]float64{}, map[key]float64{}
	for _, m := range v.misses {
		growth[key{m.trial, m.objective}] += m.badness
	}
	for _, m := range other.misses {
		before[key{m.trial, m.objective}] += m.badness
	}
	most := 0.0
	for i, m := range v.misses {
		if grown := growth[key{m.trial, m.objective}] - before[key{m.trial, m.objective}]*(1+share); grown > most {
			worst, most = &v.misses[i], grown
		}
	}
	return worst
}

// of returns the misses of one objective, the worst first.
func (v verdict) of(objective int) []miss {
	misses := slices.DeleteFunc(slices.Clone(v.misses), func(m miss) bool { return m.objective != objective })
	slices.SortStableFunc(misses, worstFirst)
	return misses
}

// in keeps the misses of one trial.
func (v verdict) in(t trial) verdict {
	return verdict{misses: slices.DeleteFunc(slices.Clone(v.misses), func(m miss) bool { return m.trial != t })}
}

// worstTrials lists those in which an objective is missed, the worst first.
func (v verdict) worstTrials(objective int) (trials []trial) {
	sums := map[trial]float64{}
	for _, m := range v.of(objective) {
		if sums[m.trial] == 0 {
			trials = append(trials, m.trial)
		}
		sums[m.trial] += m.badness
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(sums[b], sums[a]) })
	return trials
}
