package advise

import (
	"slices"
	"sort"

	"github.com/karmasim/karmasim/internal/scenario/lever"
)

// pull pushes levers in turn until the objectives are met. It does so again if that has helped, or if one was held back,
// as those after it may have made room.
func (s *search) pull(p plan, levers []*lever.Lever) plan {
	const mostRounds = 4
	for range mostRounds {
		before, heldBack := p, false
		for _, l := range levers {
			if p = s.push(p, l); s.meets(p) {
				return p
			}
			heldBack = heldBack || s.limits[l.Name] != nil
		}
		if len(levers) == 1 || p.key() == before.key() || !heldBack && s.badness(p) >= s.badness(before)*(1-noise) {
			break
		}
	}
	return p
}

// push takes a lever as far as does no harm. It does so even if that gains nothing, as many help only together.
// It goes further only if the harm is less than the gain, for other levers to mend.
func (s *search) push(p plan, l *lever.Lever) plan {
	delete(s.limits, l.Name)
	var options []plan
	if l.Choices {
		for rung := 1; rung <= l.Rungs && (rung == 1 || !s.meets(options[rung-2])); rung++ {
			options = append(options, p.with(l, rung))
		}
		options = append(options, s.bestForEach(options[0], l))
		// It takes the place of another lever only for a gain.
		if len(options[0].with(l, 0)) < len(p.with(l, 0)) {
			s.limits[l.Name] = options[0]
			options = slices.Insert(options, 0, p)
		}
	} else {
		options = []plan{p.with(l, s.harmlessRung(p, l)), p.with(l, l.Rungs)}
	}
	best := options[0]
	for _, option := range append(options[1:], p) {
		if s.badness(option)*(1+noise) < s.badness(best) {
			best = option
		}
	}
	return best
}

// bestForEach starts from a lever's first choice, and tries each later one on the policies whose workloads still miss.
func (s *search) bestForEach(best plan, l *lever.Lever) plan {
	for rung := 2; rung <= l.Rungs; rung++ {
		mixed, misses := slices.Clone(best), s.judge(best, false).misses
		for i := range mixed {
			if t := &mixed[i]; t.lever == l && slices.ContainsFunc(misses, func(m miss) bool { return m.policy == t.Object.String() }) {
				t.rung, t.Change = rung, t.dial(rung)
			}
		}
		if s.badness(mixed)*(1+noise) < s.badness(best) {
			best = mixed
		}
	}
	return best
}

func (s *search) harmlessRung(p plan, l *lever.Lever) int {
	without := s.judge(p.with(l, 0), false)
	harms := func(rung int) bool { return s.judge(p.with(l, rung), false).harms(without) }
	furthest := l.Rungs
	if harms(furthest) {
		furthest = sort.Search(l.Rungs-1, func(below int) bool { return harms(below + 1) })
		s.limits[l.Name] = p.with(l, furthest+1)
	}
	if !l.Delays {
		return furthest
	}
	// A delay beyond need would hide what the other levers can do.
	least := s.badness(p.with(l, furthest))
	return sort.Search(furthest, func(rung int) bool { return s.badness(p.with(l, rung)) <= least*(1+noise) })
}

// together pulls levers all at once: all the way, and then half way, since a rate that is too high can crowd out other work.
// That settles what they can do, unless they do harm or have choices.
func (s *search) together(levers []*lever.Lever) (p plan, settled bool) {
	if slices.ContainsFunc(levers, func(l *lever.Lever) bool { return l.Choices }) {
		return nil, false
	}
	for _, part := range []int{1, 2} {
		p = nil
		for _, l := range levers {
			p = p.with(l, (l.Rungs+part-1)/part)
		}
		if s.meets(p) {
			return p, true
		} else if s.judge(p, false).harms(s.judge(nil, false)) {
			return nil, false
		}
	}
	return p, true
}
