package machinery

import (
	"math"

	"github.com/karmasim/karmasim/internal/sim"
)

// LowPriority is that of start-up listings and of template keys that a policy caused.
const LowPriority = -100

// queue is client-go's plain work queue or, with prioritised, controller-runtime's priority queue.
// A key that has moved up in the line leaves a stale entry behind.
type queue struct {
	env         *Env
	worker      *Worker
	keys        *Keys
	prioritised bool
	line        sim.Queue
	arrivals    uint32
	expire      func(int)
	rank        func(ID) int32
}

func (q *queue) state(key ID) *keyState { return q.keys.state(key) }

// Upstream: Add, lockedAddWithOpts
func (q *queue) add(key ID, priority int32) {
	s := q.state(key)
	dirty := s.arrival != 0
	if !q.prioritised {
		priority = 0
	} else if q.env.Pending(s.timer) {
		q.env.Cancel(s.timer)
		priority = max(priority, s.priority)
	}
	if dirty {
		s.cause = max(s.cause, q.env.clock.Cause)
		if priority <= s.priority {
			return
		}
	} else {
		s.cause = q.env.clock.Cause
	}
	q.arrivals++
	s.arrival, s.priority = q.arrivals, priority
	if !s.processing {
		q.join(key, s)
	}
}

// addAt keeps one timer for a key, at the earliest time asked for.
// Upstream: AddAfter, lockedAddWithOpts
func (q *queue) addAt(key ID, due sim.Time, urgency sim.Urgency) {
	s := q.state(key)
	if q.prioritised && s.arrival != 0 {
		return
	}
	if q.env.Pending(s.timer) {
		set := sim.When(&q.env.clock, s.timer)
		if set <= due && urgency != sim.Essential {
			return
		}
		q.env.Cancel(s.timer)
		due = min(due, set)
	}
	s.timer = q.env.At(due, urgency, q.expire, int(key))
}

func (q *queue) get() (ID, bool) {
	for q.line.Len() > 0 {
		first := q.line.Pop()
		if s := q.state(first.Item); uint64(s.arrival) == first.Order {
			s.arrival, s.processing = 0, true
			return first.Item, true
		}
	}
	return 0, false
}

func (q *queue) done(key ID) {
	s := q.state(key)
	s.processing = false
	if s.arrival == 0 {
		if q.env.cutsShort() && s.failures == 0 && !q.env.Pending(s.timer) {
			q.keys.shelve(key)
		}
		return
	}
	if !q.prioritised {
		q.arrivals++
		s.arrival = q.arrivals
	}
	q.join(key, s)
}

// join puts a dirty key into the line. What its rank notes becomes the cause of its pass.
func (q *queue) join(key ID, s *keyState) {
	// The rank goes into the upper half.
	priority := int64(s.priority) - math.MinInt32
	if q.rank != nil {
		outer := q.env.Cause()
		q.env.SetCause(s.cause)
		priority += int64(q.rank(key)) << 32
		s.cause = q.env.Cause()
		q.env.SetCause(outer)
	}
	q.worker.ledger().joined(key)
	q.line.Push(sim.Entry{Key: ^priority, Order: uint64(s.arrival), Item: key})
}
