package series

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"time"
)

// Conjunction is AllHold for predicates that are asked again and again.
type Conjunction struct {
	Predicates []*Predicate
	// failed is where the next search starts, so that predicates which come true one by one cost one pass in all.
	failed int
}

// Holds reports whether every predicate holds at a time.
func (c *Conjunction) Holds(at time.Duration) bool {
	for range c.Predicates {
		if !AllHold(c.Predicates[c.failed:c.failed+1], at) {
			return false
		}
		c.failed = (c.failed + 1) % len(c.Predicates)
	}
	return true
}

// Waitlist holds conjunctions that have failed, each under a number and behind the predicate that it failed on.
// To find those that may hold now costs a few tests for each series, however many wait for it.
type Waitlist struct {
	// byWorkload has those of a cluster's series under trace.None.
	byWorkload map[int][]*line
	byQuestion map[question]*line
}

// question is a predicate without the number that it compares with.
type question struct {
	source
	cluster         int
	operator, value string
}

// line has those that wait with one question, in the order of their numbers to compare with.
type line struct {
	question
	waiters []waiter
}

type waiter struct {
	*Predicate
	id int
}

// Add takes a conjunction whose Holds has just failed.
func (w *Waitlist) Add(c *Conjunction, id int) {
	p := c.Predicates[c.failed]
	if p == nil {
		return
	}
	if w.byQuestion == nil {
		w.byWorkload, w.byQuestion = map[int][]*line{}, map[question]*line{}
	}
	q := question{source: source{p.kind.Name, p.workload}, cluster: p.cluster, operator: p.test.Operator}
	if q.operator == "" {
		q.value = fmt.Sprint(p.test.Counts, p.test.Names)
	}
	l := w.byQuestion[q]
	if l == nil {
		l = &line{question: q}
		w.byQuestion[q], w.byWorkload[p.workload] = l, append(w.byWorkload[p.workload], l)
	}
	l.waiters = slices.Insert(l.waiters, l.above(p.test.Number), waiter{p, id})
}

// Awaits reports whether any waits for a series of a workload or, with trace.None, of a cluster.
func (w *Waitlist) Awaits(workload int) bool { return len(w.byWorkload[workload]) > 0 }

// Release takes out those that Awaits asks about, if their predicate holds by now.
func (w *Waitlist) Release(workload int, at time.Duration) (ids []int) {
	if !w.Awaits(workload) {
		return nil
	}
	w.byWorkload[workload] = slices.DeleteFunc(w.byWorkload[workload], func(l *line) bool {
		if ids = append(ids, l.release(at)...); len(l.waiters) == 0 {
			delete(w.byQuestion, l.question)
		}
		return len(l.waiters) == 0
	})
	return ids
}

func (l *line) above(number float64) int {
	return sort.Search(len(l.waiters), func(i int) bool { return l.waiters[i].test.Number > number })
}

// release tests one for all whose number is above the series' total, one for those at it, and one for those below.
func (l *line) release(at time.Duration) (ids []int) {
	total, _, _ := l.waiters[0].read(at)
	bounds := [...]int{len(l.waiters), l.above(total), l.above(math.Nextafter(total, -1)), 0}
	for i, from := range bounds[1:] {
		if part := l.waiters[from:bounds[i]]; len(part) > 0 && part[0].Holds(at) {
			for _, w := range part {
				ids = append(ids, w.id)
			}
			l.waiters = slices.Delete(l.waiters, from, bounds[i])
		}
	}
	return ids
}
