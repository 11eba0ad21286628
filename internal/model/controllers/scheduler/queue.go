package scheduler

import (
	"errors"
	"slices"
	"time"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

// The priority queue's fixed times. The rate-limiter flags do not reach it.
const (
	firstBackOff   = time.Second
	longestBackOff = 10 * time.Second
	backOffSweep   = time.Second
	parkedFor      = 5 * time.Minute
	parkedSweep    = 30 * time.Second
	// sweepLength is about how long one sweep takes to release all that is due.
	sweepLength = 20 * time.Microsecond
)

// The results that are retried.
var (
	errUnschedulable = errors.New("the clusters have too little room")
	errScheduler     = errors.New("the scheduler failed")
)

// waiting is a binding's standing in the priority queue.
type waiting struct {
	// entered is when it last joined the ready queue, or when a sweep is going to put it there.
	entered sim.Time
	// failedFrom is what entered was for the attempt that failed, and due the end of its back-off.
	failedFrom, due sim.Time
	priority        int32
	attempts        uint8
	ready           bool
}

func (s *scheduler) queue(b *object.Binding, trigger extension.Trigger) {
	delay, event := s.delay(b, trigger)
	if w := &s.state(b.ID).waiting; !w.ready {
		*w = waiting{entered: s.Now() + delay, priority: b.Priority, ready: delay == 0}
	}
	s.worker.Debounce(b.ID, b.Priority, delay, event)
}

// Upstream: scheduleNext, handleErr, legacyHandleErr, calculateBackoffDuration
func (s *scheduler) reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	w := &s.state(id).waiting
	// A pass can come before a delay is over.
	w.ready, w.entered = false, min(w.entered, s.Now())
	err := s.doScheduleBinding(pass, id)
	w = &s.state(id).waiting
	switch {
	case err == nil || !s.Karmada.Gates.PriorityBasedScheduling:
		return machinery.Outcome(err)
	case w.ready:
		return machinery.Result{}
	case errors.Is(err, errUnschedulable):
		return s.sweptAfter(pass, w, w.entered+parkedFor, parkedSweep)
	}
	w.attempts = min(w.attempts+1, 8)
	w.failedFrom, w.due = w.entered, w.entered+min(firstBackOff<<(w.attempts-1), longestBackOff)
	if !s.Release.BackoffEndsInTimeOrder {
		s.waitForThoseAhead(id, w)
	}
	return s.sweptAfter(pass, w, w.due, backOffSweep)
}

// sweptAfter has the binding released by the first sweep after a time.
// Upstream: flushBackoffQCompleted, flushUnschedulableBindingsLeftover
func (s *scheduler) sweptAfter(pass *machinery.Pass, w *waiting, due sim.Time, period time.Duration) machinery.Result {
	phase := s.random().Named("sweep").Within(0, period)
	w.entered = machinery.NextTick(phase, period, max(due, s.Now())+1)
	if !s.Release.SweepInPriorityOrder {
		// The worker takes whichever the sweep releases first, whatever its priority.
		w.entered += pass.Within(sweepLength)
	}
	return machinery.Recheck(w.entered - s.Now())
}

// waitForThoseAhead lengthens a back-off as older releases do.
// Their sweep goes by priority and age, and stops at the first binding that is not due.
func (s *scheduler) waitForThoseAhead(id object.ID, w *waiting) {
	over := func(other object.ID) bool { return other == id || s.states[other].waiting.due <= s.Now() }
	s.backingOff = slices.DeleteFunc(s.backingOff, over)
	for _, other := range s.backingOff {
		ahead := &s.states[other].waiting
		if ahead.priority > w.priority || ahead.priority == w.priority && ahead.failedFrom < w.failedFrom {
			w.due = max(w.due, ahead.due)
		}
	}
	s.backingOff = append(s.backingOff, id)
}
