package advise

import (
	"math"
	"slices"
	"sort"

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
		if p, met := s.leastWith(same); met && p.size() <= earlier.size() {
			return p, true
		}
	}
	p := s.anyPlan()
	if !s.meets(p) {
		nearest := s.judge(p, false)
		return s.shrink(p, false, func(other plan) bool {
			v := s.judge(other, false)
			return !v.harms(nearest) && v.badness() <= nearest.badness()*(1+noise)
		}), false
	}
	return s.smallest(s.trim(p)), true
}

// anyPlan pulls what the misses point to, and looks again at what is missed then, until nothing is left to try.
func (s *search) anyPlan() (p plan) {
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

func countDials(levers []*lever.Lever) (count int) {
	for _, l := range levers {
		count += len(l.Dials)
	}
	return count
}

// pull pushes levers in turn until the objectives are met. It does so again if that has helped, or if one was held back,
// as those after it may have made room.
func (s *search) pull(p plan, levers []*lever.Lever) plan {
	const mostRounds = 4
	for range mostRounds {
		before, heldBack := p, false
		for i, l := range levers {
			if p = s.push(p, l); s.meets(p) {
				s.tooFew = append(s.tooFew, levers[:i])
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
	var options []plan
	if l.Choices {
		for rung := 1; rung <= l.Rungs && (rung == 1 || !s.meets(options[rung-2])); rung++ {
			options = append(options, p.with(l, rung))
		}
	} else {
		without := s.judge(p.with(l, 0), false)
		harms := func(rung int) bool { return s.judge(p.with(l, rung), false).harms(without) }
		furthest := l.Rungs
		delete(s.limits, l.Name)
		if harms(furthest) {
			furthest = sort.Search(l.Rungs-1, func(below int) bool { return harms(below + 1) })
			s.limits[l.Name] = p.with(l, furthest+1)
		}
		options = []plan{p.with(l, furthest), p.with(l, l.Rungs)}
	}
	options = append(options, p)
	best := options[0]
	for _, option := range options[1:] {
		if s.badness(option)*(1+noise) < s.badness(best) {
			best = option
		}
	}
	return best
}

// leastWith is the smallest plan that some levers give.
func (s *search) leastWith(levers []*lever.Lever) (_ plan, met bool) {
	p, settled := s.together(levers)
	if !settled {
		p = s.pull(nil, levers)
	}
	if !s.meets(p) {
		s.tooFew = append(s.tooFew, levers)
		return nil, false
	}
	return s.trim(p), true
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

// trim shrinks a plan that meets the objectives. Nodes may be best in a few clusters or in all, so it tries both.
func (s *search) trim(p plan) plan {
	least := s.shrink(p, false, s.meets)
	if slices.ContainsFunc(least, func(t turn) bool { return t.Nodes > 1 }) {
		if even := s.shrink(p, true, s.meets); even.smallerThan(least) {
			least = even
		}
	}
	for _, name := range least.levers() {
		if size := least.only(ofLever(name)).size(); s.weights[name] == 0 || size < s.weights[name] {
			s.weights[name] = size
		}
	}
	return least
}

// smallest tries the other sets of levers that could give a smaller plan, the lightest first.
func (s *search) smallest(best plan) plan {
	try := func(levers []*lever.Lever) {
		if p, met := s.leastWith(levers); met && p.smallerThan(best) {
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

// shrink returns a plan of which no change can be dropped, or taken one rung back, and still do.
// It drops changes while the others are at their furthest, which leaves the fewest. With even, it first takes back all nodes alike.
func (s *search) shrink(p plan, even bool, does func(plan) bool) plan {
	for before := ""; before != p.key(); {
		before = p.key()
		names := p.levers()
		for _, name := range slices.Backward(names) {
			own := p.only(ofLever(name))
			addsNodes := len(own) > 0 && own[0].Nodes > 0
			if even && addsNodes {
				p = lower(p, ofLever(name), does)
			}
			p = drop(p, own, does)
			if addsNodes {
				p = lowerEach(p, name, does)
			}
		}
		for _, name := range slices.Backward(names) {
			p = lowerEach(p, name, does)
		}
	}
	return p
}

// drop takes out those of some turns that a plan does without: all at once, or else by halves.
func drop(p, some plan, does func(plan) bool) plan {
	without := p.only(func(t turn) bool { return !slices.ContainsFunc(some, atPath(t.Path)) })
	switch {
	case len(without) == len(p) || does(without):
		return without
	case len(some) == 1:
		return p
	}
	return drop(drop(p, some[:len(some)/2], does), some[len(some)/2:], does)
}

func lowerEach(p plan, name string, does func(plan) bool) plan {
	p = lower(p, ofLever(name), does)
	for _, t := range p.only(ofLever(name)) {
		p = lower(p, atPath(t.Path), does)
	}
	return p
}

// lower takes some dials back together, as far as the plan still does.
func lower(p plan, which func(turn) bool, does func(plan) bool) plan {
	top, choices := 0, false
	for _, t := range p.only(which) {
		top, choices = max(top, t.rung), t.lever.Choices
	}
	at := func(rung int) bool { return does(p.capped(which, rung)) }
	for rung := 1; choices && rung < top; rung++ {
		if at(rung) {
			return p.capped(which, rung)
		}
	}
	if top == 0 || choices || !at(top-1) {
		return p
	}
	return p.capped(which, sort.Search(top-1, at))
}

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
func (v verdict) harms(other verdict) bool { return v.refusal != nil || v.harmed(other) != nil }

// harmed returns a miss of such an objective and trial, or nil.
func (v verdict) harmed(other verdict) *miss {
	type key struct {
		trial
		objective int
	}
	growth := map[key]float64{}
	for _, m := range v.misses {
		growth[key{m.trial, m.objective}] += m.badness
	}
	for _, m := range other.misses {
		growth[key{m.trial, m.objective}] -= m.badness * (1 + 3*noise)
	}
	for i, m := range v.misses {
		if growth[key{m.trial, m.objective}] > 0 {
			return &v.misses[i]
		}
	}
	return nil
}
