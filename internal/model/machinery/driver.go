package machinery

import (
	"slices"

	"github.com/karmasim/karmasim/internal/sim"
)

// Driver is an Env as the one who runs it holds it.
type Driver struct{ *Env }

// Step runs the next event if it is due by the limit, and reports whether there was one.
func (d Driver) Step(limit sim.Time) bool {
	if d.inTurns != nil && d.inTurns.queue.line.Len() > 0 {
		d.stepInTurns()
		return true
	}
	if sim.WorthASurvey(&d.clock, d.futile.passes) {
		d.skipRounds(limit)
	}
	return d.clock.Step(limit)
}

// RunUntil runs every event that is due by the limit, and then sets the clock to it.
func (d Driver) RunUntil(limit sim.Time) { d.clock.RunUntil(limit) }

// Settled reports whether nothing can change any more. Keys that wait for a worker count too.
func (d Driver) Settled() bool {
	if !d.clock.Settled() {
		return false
	}
	for _, process := range d.processes {
		if slices.ContainsFunc(process.workers, (*Worker).hasNews) {
			return false
		}
	}
	return true
}

// Foresees reports whether something is still due by the calendar, for which no run waits.
func (d Driver) Foresees() bool { return d.clock.Foresees() }

// Close ends every pass that is still under way, and gives up the coroutines.
func (d Driver) Close() {
	tracing := d.Tracing
	d.Tracing = false
	for _, process := range d.processes {
		process.abortPasses()
	}
	releaseFibers(d.fibers)
	d.fibers, d.Tracing = nil, tracing
}

// Failure returns what Fail was given.
func (d Driver) Failure() error { return d.failure }
