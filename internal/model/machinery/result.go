package machinery

import (
	"time"

	"github.com/karmasim/karmasim/internal/sim"
)

// Result is how a pass ends. The zero Result is success with nothing more to do.
type Result struct {
	err      error
	after    time.Duration
	urgency  sim.Urgency
	idle     bool
	deadline bool
}

// Outcome is success if the error is nil, and otherwise a retry with back-off.
func Outcome(err error) Result { return Result{err: err} }

// Again asks for another pass after a time, if that is above 0.
func Again(after time.Duration) Result { return Result{after: after} }

// Deadline is Again for a time limit. A later pass that ends without one withdraws it,
// which stands for the real timer firing on an object that needs nothing.
func Deadline(after time.Duration) Result { return Result{after: after, deadline: true} }

// Eventually is Again for a pass that can change no series, and that a run need not wait for.
func Eventually(after time.Duration) Result { return Result{after: after, urgency: sim.Background} }

// AtExpiry is Again for a pass at the end of a time to live.
func AtExpiry(after time.Duration) Result {
	return Result{after: after, urgency: UrgencyOfExpiry(after)}
}

// LongestAwaitedExpiry is the longest time to live that a run without a duration waits for.
const LongestAwaitedExpiry = time.Hour

// UrgencyOfExpiry is that of the timer for a time to live.
func UrgencyOfExpiry(after time.Duration) sim.Urgency {
	if after > LongestAwaitedExpiry {
		return sim.Distant
	}
	return sim.Essential
}

// Recheck is Again for a pass that can end differently only if something else changes first.
func Recheck(after time.Duration) Result { return Result{after: after, urgency: sim.Retry} }

// Idle ends a poll whose next passes would take no time, draw nothing and change nothing.
// The poll is then dormant: its passes are skipped until Rouse or Add is called for the key.
func Idle(period time.Duration) Result {
	return Result{after: period, urgency: sim.Background, idle: true}
}
