package advise

import (
	"cmp"
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/scenario/lever"
)

// noise is the share by which luck alone changes a badness.
const noise = 0.03

// search looks for the smallest plan that meets the objectives in some trials. It knows of plans only what its judge says.
type search struct {
	// judge gives the misses in the trials, or only those of the first trial that has any.
	judge func(p plan, firstOnly bool) verdict
	// suggest lists the levers that bear on all that has been missed so far, in these plans too, the likeliest first.
	suggest func(plans ...plan) []*lever.Lever

	levers []*lever.Lever
	// limits has, for each lever, the nearest plan in which it went too far.
	limits map[string]plan
	// tooFew holds sets of levers that were not enough, and weights the least size that each lever was needed at.
	tooFew  [][]*lever.Lever
	weights map[string]int
}

func (s *search) meets(p plan) bool { return s.judge(p, true).met() }

func (s *search) badness(p plan) float64 { return s.judge(p, false).badness() }

// find returns the smallest plan that it finds, or else the one that comes nearest.
// If the trials have only grown since an earlier answer, no plan can be smaller than that.
func (s *search) find(earlier plan) (_ plan, met bool) {
	s.limits, s.tooFew, s.weights = map[string]plan{}, nil, map[string]int{}
	s.levers = s.suggest(earlier)
	same := slices.DeleteFunc(slices.Clone(s.levers), func(l *lever.Lever) bool { return !slices.Contains(earlier.levers(), l.Name) })
	if len(same) > 0 {
		if p, met := s.leastWith(same, earlier.size()); met && p.size() <= earlier.size() {
			return p, true
		}
	}
	p := s.anyPlan(earlier)
	if !s.meets(p) {
		p = s.withOneDelay(p)
	}
	if !s.meets(p) {
		nearest := s.judge(p, false)
		return shrinker{func(other plan) bool {
			v := s.judge(other, false)
			return !v.harms(nearest) && v.badness() <= nearest.badness()*(1+noise)
		}, math.MaxInt, true}.shrink(p, false), false
	}
	return s.smallest(s.trim(p, math.MaxInt)), true
}

// anyPlan pulls what the misses point to, and looks again at what is missed then, until nothing is left to try.
func (s *search) anyPlan(p plan) plan {
	for {
		before, dials := s.badness(p), countDials(s.levers)
		if p = s.pull(p, s.levers); s.meets(p) {
			return p
		}
		telling := []plan{p}
		for _, l := range s.levers {
			if tooFar := s.limits[l.Name]; tooFar != nil {
				telling = append(telling, tooFar)
			}
		}
		s.levers = s.suggest(telling...)
		if countDials(s.levers) == dials && s.badness(p) >= before*(1-noise) {
			return p
		}
	}
}

// withOneDelay starts afresh with each lever that delays as the only such, and keeps the nearest plan unless one meets the objectives.
// Delays stand in for each other, so the first to be pulled hides what a later one could do more cheaply.
func (s *search) withOneDelay(nearest plan) plan {
	limits := s.limits
	defer func() { s.limits = limits }()
	for _, delay := range s.levers {
		levers := slices.DeleteFunc(slices.Clone(s.levers), func(l *lever.Lever) bool { return l.Delays && l != delay })
		if !delay.Delays || len(levers) == len(s.levers) {
			continue
		}
		s.limits = map[string]plan{}
		if p := s.pull(nil, levers); s.meets(p) {
			return p
		}
	}
	return nearest
}

func countDials(levers []*lever.Lever) (count int) {
	for _, l := range levers {
		count += len(l.Dials)
	}
	return count
}

// needsTooMany reports whether some levers leave so many policies to be changed one by one that no plan of a size can do it.
// The margin is for a change of one policy that makes room for others.
func (s *search) needsTooMany(levers []*lever.Lever, size int) bool {
	const margin = 3
	shared := slices.DeleteFunc(slices.Clone(levers), func(l *lever.Lever) bool { return l.Family != lever.Flags && l.Family != lever.Nodes })
	if len(shared) == len(levers) {
		return false
	}
	p, settled := s.together(shared)
	policies := map[string]bool{}
	for _, m := range s.judge(p, false).misses {
		policies[m.policy] = true
	}
	return settled && len(policies) > margin*size
}

// leastWith is the smallest plan that some levers give. If that is past the largest size of interest, it is not cut back in full.
func (s *search) leastWith(levers []*lever.Lever, largest int) (_ plan, met bool) {
	p, settled := s.together(levers)
	if !settled {
		p = s.pull(nil, levers)
	}
	// A choice may gain only beside a lever that does harm without it, so that neither is taken first.
	if i := slices.IndexFunc(levers, func(l *lever.Lever) bool { return l.Choices }); i >= 0 && len(levers) > 1 && !s.meets(p) {
		p = s.pull(plan{}.with(levers[i], levers[i].Rungs), slices.Delete(slices.Clone(levers), i, i+1))
	}
	if !s.meets(p) {
		s.tooFew = append(s.tooFew, levers)
		return nil, false
	}
	return s.trim(p, largest), true
}

// trim shrinks a plan that meets the objectives. Nodes may be best in a few clusters or in all, so it tries both.
func (s *search) trim(p plan, largest int) plan {
	least := shrinker{does: s.meets, largest: largest}.shrink(p, false)
	if slices.ContainsFunc(least, func(t turn) bool { return t.Nodes > 1 }) {
		if even := (shrinker{does: s.meets, largest: largest}).shrink(p, true); even.compare(least) < 0 {
			least = even
		}
	}
	for _, name := range least.levers() {
		if size := least.only(ofLever(name)).size(); least.size() <= largest && (s.weights[name] == 0 || size < s.weights[name]) {
			s.weights[name] = size
		}
	}
	return least
}

// smallest tries the other sets of levers that could give a smaller plan, the lightest first.
func (s *search) smallest(best plan) plan {
	try := func(levers []*lever.Lever) {
		if s.needsTooMany(levers, best.size()) {
			s.tooFew = append(s.tooFew, levers)
		} else if p, met := s.leastWith(levers, best.size()); met && cmp.Or(p.compare(best), s.rank(p)-s.rank(best)) < 0 {
			best = p
		}
	}
	for i := 0; i < len(s.levers) && best.size() > 1; i++ {
		try(s.levers[i : i+1])
	}
	// A lever that all the others cannot replace rules out every set without it.
	for _, name := range best.levers() {
		if best.size() > 2 {
			try(slices.DeleteFunc(slices.Clone(s.levers), func(l *lever.Lever) bool { return l.Name == name }))
		}
	}
	for weight := 2; weight < best.size(); weight++ {
		s.eachSet(nil, s.levers, weight, func(set []*lever.Lever) {
			if weight < best.size() && len(set) > 1 {
				try(set)
			}
		})
	}
	return best
}

// rank is the place of a plan's least likely lever.
func (s *search) rank(p plan) (last int) {
	for i, l := range s.levers {
		if slices.Contains(p.levers(), l.Name) {
			last = i
		}
	}
	return last
}

// eachSet adds to some levers each choice of others that weighs just so much, and that is not known to be too few.
func (s *search) eachSet(chosen, others []*lever.Lever, weight int, visit func([]*lever.Lever)) {
	within := slices.Concat(chosen, others)
	if weight == 0 {
		within = chosen
	}
	covers := func(few []*lever.Lever) bool {
		return !slices.ContainsFunc(within, func(l *lever.Lever) bool { return !slices.Contains(few, l) })
	}
	switch {
	case weight < 0 || weight > 0 && len(others) == 0 || slices.ContainsFunc(s.tooFew, covers):
	case weight == 0:
		visit(chosen)
	default:
		s.eachSet(append(slices.Clip(chosen), others[0]), others[1:], weight-max(s.weights[others[0].Name], 1), visit)
		s.eachSet(chosen, others[1:], weight, visit)
	}
}
