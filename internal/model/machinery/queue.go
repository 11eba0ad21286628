package machinery

import (
	"math"

	"github.com/karmasim/karmasim/internal/sim"
)

// LowPriority is that of start-up listings and of template keys that a policy caused.
const LowPriority = -100

type place struct {
	// priority has the key's rank in its upper half.
	priority int64
	arrival  uint32
	key      ID
}

func (p place) before(other place) bool {
	return p.priority > other.priority || p.priority == other.priority && p.arrival < other.arrival
}

// queue is client-go's plain work queue or, with prioritised, controller-runtime's priority queue.
// The line is a heap, in which a key that has moved up leaves a stale place behind.
type queue struct {
	env         *Env
	worker      *Worker
	keys        *Keys
	prioritised bool
	line        []place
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
		if s.due <= due && urgency != sim.Essential {
			return
		}
		q.env.Cancel(s.timer)
		due = min(due, s.due)
	}
	s.due, s.timer = due, q.env.At(due, urgency, q.expire, int(key))
}

func (q *queue) get() (ID, bool) {
	for len(q.line) > 0 {
		first := q.pop()
		if s := q.state(first.key); s.arrival == first.arrival {
			s.arrival, s.processing = 0, true
			return first.key, true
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
	p := place{int64(s.priority) - math.MinInt32, s.arrival, key}
	if q.rank != nil {
		outer := q.env.Cause()
		q.env.SetCause(s.cause)
		p.priority += int64(q.rank(key)) << 32
		s.cause = q.env.Cause()
		q.env.SetCause(outer)
	}
	q.worker.ledger().joined(key)
	q.push(p)
}

func (q *queue) push(p place) {
	q.line = append(q.line, p)
	i := len(q.line) - 1
	for ; i > 0 && p.before(q.line[(i-1)/2]); i = (i - 1) / 2 {
		q.line[i] = q.line[(i-1)/2]
	}
	q.line[i] = p
}

func (q *queue) pop() place {
	first, size := q.line[0], len(q.line)-1
	last := q.line[size]
	i := 0
	for child := 1; child < size; child = 2*i + 1 {
		if child+1 < size && q.line[child+1].before(q.line[child]) {
			child++
		}
		if !q.line[child].before(last) {
			break
		}
		q.line[i], i = q.line[child], child
	}
	q.line[i] = last
	q.line = q.line[:size]
	return first
}
