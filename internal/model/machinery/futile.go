package machinery

import (
	"maps"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/sim"
)

// This file stands for nothing upstream. It has two short cuts for retries that cannot succeed, such as those
// of the Works for a dead cluster. Env.EveryPoll leaves both out, and tests hold the two ways equal.

// futileRounds notes the futile retries whose back-off has stopped growing.
type futileRounds struct {
	// passes counts them since the last try at skipping some, and period is the back-off of the latest.
	passes int
	period time.Duration
}

// failsAgain does for a futile retry all that its pass would, without a coroutine. It reports whether it was one.
func (w *Worker) failsAgain(key ID, state *keyState) bool {
	env := w.process.env
	if w.config.Futile == nil || env.EveryPoll || env.settling || env.steersPass(w.config.Name, state.passes) {
		return false
	}
	err := w.config.Futile(key)
	if err == nil {
		return false
	}
	state.passes++
	state.deadline = false
	w.ledger().ended(key, err)
	steady := w.ownDelay(state) == w.config.Retry.MaxDelay
	wait, urgency := w.backOff(key, state, err)+timerLateness, sim.Retry
	// A search for rare orderings tells passes apart by their number, so none may be skipped.
	if steady && env.steering == nil {
		env.futile, urgency = futileRounds{env.futile.passes + 1, wait}, sim.Futile
	}
	w.queue.addAt(key, env.Now()+wait, urgency)
	w.queue.done(key)
	w.kick()
	return true
}

// skipRounds plays one round of futile retries, if nothing else is due for a long time. If that leaves every timer
// and bucket just one period on, so would all further rounds, and it skips to the last before anything else happens.
func (d Driver) skipRounds(limit sim.Time) {
	defer func() { d.futile.passes = 0 }()
	start, period := d.Now(), d.futile.period
	before, other := sim.Survey(&d.clock, start)
	rounds := (min(limit, other-1)-start)/period - 2
	if rounds < 1 {
		return
	}
	full := map[*Bucket]sim.Time{}
	d.eachWorker(func(w *Worker) { full[&w.retries] = w.retries.full })
	for d.clock.Step(start + period) {
	}
	maps.DeleteFunc(full, func(bucket *Bucket, was sim.Time) bool { return bucket.full == was })
	for bucket, was := range full {
		if bucket.full != was+period {
			return
		}
	}
	if after, still := sim.Survey(&d.clock, start+period); still == other && slices.Equal(before, after) {
		sim.Postpone(&d.clock, rounds*period)
		for bucket := range full {
			bucket.full += rounds * period
		}
	}
}
