package advise

import (
	"slices"
	"sort"
)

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
