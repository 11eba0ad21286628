// Package sim is a discrete-event kernel: a virtual clock, an event queue and named random streams.
// Nothing in it is safe for concurrent use; one run owns one Clock.
package sim

import "time"

// Time is the virtual time since a run began.
type Time = time.Duration

// Urgency says whether a pending event keeps a run from having settled.
type Urgency uint8

const (
	// Essential events always do.
	Essential Urgency = iota
	// Retry events repeat something that failed. They do only if Touch was called after they were set.
	Retry
	// Background events never do.
	Background
	// Distant events never do either, but a run that ends before one is known not to be over.
	Distant
	// Futile events are retries that, until Touch is called, do nothing but set themselves again.
	Futile
)

// Timer is the handle of a pending event. The zero Timer is not pending.
type Timer struct {
	slot     int32
	sequence uint64
}

type slot struct {
	fire     func(int)
	argument int
	at       Time
	sequence uint64 // 0 while the slot is free
	epoch    uint64
	cause    int32
	urgency  Urgency
}

// Clock runs events in order of time, and those of one time in the order in which they were set.
// The zero Clock is ready for use.
type Clock struct {
	// Cause is a label that events inherit: each runs with the value that Cause had when it was set.
	Cause int32

	now      Time
	sequence uint64
	// Most events are due at once or soon. They have queues of their own, so that they need not pass the many timeouts.
	atOnce, soon, later Queue
	slots               []slot
	free                []int32

	epoch                        uint64
	essential, retries, hopeless int
	distant                      int
}

// MakeRoom gives a new clock the room that a small run needs. To grow to that would be a good part of its cost.
func MakeRoom(c *Clock) {
	c.slots, c.free = make([]slot, 0, 24), make([]int32, 0, 24)
	const each = 8
	room := make([]Entry, 6*each)
	for i, q := range [...]*Queue{&c.atOnce, &c.soon, &c.later} {
		q.line, q.heap = room[2*i*each:][:0:each], room[(2*i+1)*each:][:0:each]
	}
}

// Now returns the time of the event being run.
func (c *Clock) Now() Time { return c.now }

// After sets an essential event. The argument spares callers a closure for each event.
func (c *Clock) After(delay time.Duration, fire func(int), argument int) Timer {
	return c.At(c.now+delay, Essential, fire, argument)
}

// At sets an event. A time in the past means now.
func (c *Clock) At(at Time, urgency Urgency, fire func(int), argument int) Timer {
	var index int32
	if last := len(c.free) - 1; last >= 0 {
		index, c.free = c.free[last], c.free[:last]
	} else {
		index, c.slots = int32(len(c.slots)), append(c.slots, slot{})
	}
	c.sequence++
	s := &c.slots[index]
	s.fire, s.argument = fire, argument
	s.at, s.sequence = max(at, c.now), c.sequence
	s.epoch, s.cause, s.urgency = c.epoch, c.Cause, urgency
	c.count(s, 1)
	queue := &c.later
	if at <= c.now {
		queue = &c.atOnce
	} else if at-c.now < time.Second {
		queue = &c.soon
	}
	queue.Push(Entry{int64(s.at), c.sequence, index})
	return Timer{index, c.sequence}
}

// Pending reports whether the event has neither run nor been cancelled.
func (c *Clock) Pending(t Timer) bool {
	return t.sequence != 0 && c.slots[t.slot].sequence == t.sequence
}

// Cancel drops the event if it is pending.
func (c *Clock) Cancel(t Timer) {
	if c.Pending(t) {
		c.release(t.slot)
	}
}

// Step runs the next event if it is due by the limit, and reports whether there was one.
func (c *Clock) Step(limit Time) bool {
	for {
		queue := earlier(earlier(&c.soon, &c.later), &c.atOnce)
		if queue.size == 0 || Time(queue.first.Key) > limit {
			return false
		}
		next := queue.Pop()
		s := &c.slots[next.Item]
		if s.sequence != next.Order || s.at != Time(next.Key) {
			continue
		}
		fire, argument := s.fire, s.argument
		c.now, c.Cause = s.at, s.cause
		c.release(next.Item)
		fire(argument)
		return true
	}
}

func earlier(a, b *Queue) *Queue {
	if b.size > 0 && (a.size == 0 || b.first.precedes(&a.first) == 1) {
		return b
	}
	return a
}

// RunUntil runs every event that is due by the limit, and then sets the clock to it.
func (c *Clock) RunUntil(limit Time) {
	for c.Step(limit) {
	}
	c.now = max(c.now, limit)
}

// Touch notes that the world has changed, so that pending retries may now succeed.
func (c *Clock) Touch() {
	c.epoch++
	c.hopeless = 0
}

// Epoch counts the calls of Touch.
func (c *Clock) Epoch() uint64 { return c.epoch }

// Settled reports whether no pending event can change anything.
func (c *Clock) Settled() bool { return c.essential == 0 && c.retries == c.hopeless }

// Foresees reports whether a Distant event is pending.
func (c *Clock) Foresees() bool { return c.distant > 0 }

func (c *Clock) release(index int32) {
	s := &c.slots[index]
	c.count(s, -1)
	s.sequence, s.fire = 0, nil
	c.free = append(c.free, index)
}

func (c *Clock) count(s *slot, change int) {
	switch s.urgency {
	case Essential:
		c.essential += change
	case Retry, Futile:
		c.retries += change
		if s.epoch == c.epoch {
			c.hopeless += change
		}
	case Distant:
		c.distant += change
	case Background:
	}
}
