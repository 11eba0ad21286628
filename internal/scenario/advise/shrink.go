package advise

import (
	"slices"
	"sort"
)

// shrinker takes back what a plan does without. It gives up once more than largest changes have proved needed.
type shrinker struct {
	does    func(plan) bool
	largest int
	// coarse takes many dials of a lever back only together. Short of the objectives, what each does alone is lost in luck.
	coarse bool
}

func (s shrinker) keepsTogether(some plan) bool {
	const many = 5
	return s.coarse && len(some) >= many
}

// shrink returns a plan of which no change can be dropped, or taken one rung back, and still do.
// It drops changes while the others are at their furthest, which leaves the fewest. With even, it first takes back all nodes alike.
func (s shrinker) shrink(p plan, even bool) plan {
	for before := ""; before != p.key(); {
		before = p.key()
		names, spare := p.levers(), s.largest
		for _, name := range slices.Backward(names) {
			own := p.only(ofLever(name))
			addsNodes := len(own) > 0 && own[0].Nodes > 0
			if even && addsNodes {
				p = s.lower(p, ofLever(name))
			}
			if p = s.drop(p, own, &spare); spare < 0 {
				return p
			}
			if addsNodes {
				p = s.lowerEach(p, name)
			}
		}
		for _, name := range slices.Backward(names) {
			p = s.lowerEach(p, name)
		}
	}
	return p
}

// drop takes out those of some turns that a plan does without: all at once, or else by halves. Each that stays uses up a spare.
func (s shrinker) drop(p, some plan, spare *int) plan {
	without := p.only(func(t turn) bool { return !slices.ContainsFunc(some, atPath(t.Path)) })
	switch {
	case *spare < 0:
		return p
	case len(without) == len(p) || s.does(without):
		return without
	case len(some) == 1 || s.keepsTogether(some):
		*spare--
		return p
	}
	return s.drop(s.drop(p, some[:len(some)/2], spare), some[len(some)/2:], spare)
}

func (s shrinker) lowerEach(p plan, name string) plan {
	p = s.lower(p, ofLever(name))
	own := p.only(ofLever(name))
	for i := 0; i < len(own) && !s.keepsTogether(own); i++ {
		p = s.lower(p, atPath(own[i].Path))
	}
	return p
}

// lower takes some dials back together, as far as the plan still does.
func (s shrinker) lower(p plan, which func(turn) bool) plan {
	top, choices := 0, false
	for _, t := range p.only(which) {
		top, choices = max(top, t.rung), t.lever.Choices
	}
	at := func(rung int) bool { return s.does(p.capped(which, rung)) }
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
