package sim

import (
	"math"
	"slices"
)

// These are no methods, as those of Clock are part of the first release's API.

// WorthASurvey reports whether the present moment is over, and so many events have run that Survey costs little beside them.
func WorthASurvey(c *Clock, events int) bool { return events > len(c.slots) && c.atOnce.size == 0 }

func (c *Clock) isFutile(s *slot) bool {
	return s.sequence != 0 && s.urgency == Futile && s.epoch == c.epoch
}

// Due is an event's argument, and how long after some moment it runs.
type Due struct {
	In       Time
	Argument int
}

// Survey lists the events that are futile still, in the order in which they will run, and gives the time of the first other.
func Survey(c *Clock, from Time) (futile []Due, other Time) {
	var order Queue
	other = math.MaxInt64
	for i := range c.slots {
		if s := &c.slots[i]; c.isFutile(s) {
			order.Push(Entry{int64(s.at), s.sequence, int32(i)})
		} else if s.sequence != 0 {
			other = min(other, s.at)
		}
	}
	futile = slices.Grow(futile, order.Len())
	for order.Len() > 0 {
		s := &c.slots[order.Pop().Item]
		futile = append(futile, Due{s.at - from, s.argument})
	}
	return futile, other
}

// Postpone moves the events that are futile still. They keep their order and their timers.
func Postpone(c *Clock, by Time) {
	for i := range c.slots {
		if s := &c.slots[i]; c.isFutile(s) {
			s.at += by
			c.later.Push(Entry{int64(s.at), s.sequence, int32(i)})
		}
	}
}

// When returns the time of a pending event.
func When(c *Clock, t Timer) Time { return c.slots[t.slot].at }
