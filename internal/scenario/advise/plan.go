package advise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// plan is some changes, in the order in which their levers were pulled. It is never changed in place.
type plan []turn

// turn is one dial of a lever, at a rung.
type turn struct {
	*lever.Change
	lever *lever.Lever
	dial  lever.Dial
	rung  int
}

func (p plan) changes() []*lever.Change {
	changes := make([]*lever.Change, len(p))
	for i := range p {
		changes[i] = p[i].Change
	}
	return changes
}

// key is equal for plans that make the same scenario.
func (p plan) key() string { return fmt.Sprintf("%q", lever.Settings(p.changes())) }

// size counts the settings, and each node as one.
func (p plan) size() (size int) {
	for _, t := range p {
		size += max(t.Nodes, 1)
	}
	return size
}

func (p plan) compare(other plan) int { return cmp.Or(p.size()-other.size(), len(p)-len(other)) }

// levers names those that it pulls.
func (p plan) levers() (names []string) {
	for _, t := range p {
		names = append(names, t.lever.Name)
	}
	return source.Distinct(names)
}

func (p plan) only(keeps func(turn) bool) plan {
	return slices.DeleteFunc(slices.Clone(p), func(t turn) bool { return !keeps(t) })
}

func ofLever(name string) func(turn) bool { return func(t turn) bool { return t.lever.Name == name } }

func atPath(path string) func(turn) bool { return func(t turn) bool { return t.Path == path } }

// with pulls a lever to a rung, in place of whatever else set the same values. Rung 0 lets go of it.
func (p plan) with(l *lever.Lever, rung int) plan {
	var pulled plan
	paths := map[string]bool{}
	for i := 0; i < len(l.Dials) && rung > 0; i++ {
		if change := l.Dials[i](rung); change != nil {
			pulled = append(pulled, turn{change, l, l.Dials[i], rung})
			paths[change.Path] = true
		}
	}
	return append(p.only(func(t turn) bool { return t.lever.Name != l.Name && !paths[t.Path] }), pulled...)
}

// capped turns some dials back to a rung. At 0 it drops them.
func (p plan) capped(which func(turn) bool, rung int) (capped plan) {
	for _, t := range p {
		if which(t) && t.rung > rung {
			t.rung, t.Change = rung, nil
			if rung > 0 {
				t.Change = t.dial(rung)
			}
		}
		if t.Change != nil {
			capped = append(capped, t)
		}
	}
	return capped
}

func titleOf(l *lever.Lever) string { return cmp.Or(l.Title, l.Name) }

// titled drops the objectives from the levers' names, since a lever that was made for one may be needed by another.
func (p plan) titled() plan {
	p = slices.Clone(p)
	for i := range p {
		renamed := *p[i].lever
		renamed.Name, p[i].lever = titleOf(&renamed), &renamed
	}
	return p
}
