package series

import (
	"time"

	"github.com/karmasim/karmasim/model/trace"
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

// Awaited returns, once Holds has failed, the workload whose counts by cluster must change before it can hold.
// It is trace.None if some other series must.
func (c *Conjunction) Awaited() int {
	if p := c.Predicates[c.failed]; p != nil && p.kind.changes != nil {
		return p.workload
	}
	return trace.None
}
