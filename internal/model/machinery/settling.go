package machinery

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// A run has two parts. While it settles, the controllers bring the manifests to time zero: requests,
// watches and waits take no time and draw nothing, and exported objects are left alone. Then it plays.
// No controller knows which part it is in. Where the machinery does more than skip a wait, that is here.

// Settle starts the first part.
func (d Driver) Settle() {
	d.settling = true
	sim.MakeRoom(&d.clock)
}

// Begin makes the present moment time zero. Idle polls draw their phases, and held keys are taken up.
func (d Driver) Begin() {
	d.settling, d.Origin = false, d.Now()
	d.SetCause(0)
	if w := d.inTurns; w != nil {
		d.inTurns = nil
		w.kick()
	}
	d.eachWorker((*Worker).drawPhases)
	for _, begin := range d.atTimeZero {
		begin()
	}
	d.eachWorker((*Worker).resumeHeld)
}

func (d Driver) eachWorker(visit func(*Worker)) {
	for _, process := range d.processes {
		for _, worker := range process.workers {
			visit(worker)
		}
	}
}

// AtTimeZero calls a function when the play begins. It is for what follows the scenario's own clock, or draws a phase.
func (e *Env) AtTimeZero(begin func()) { e.atTimeZero = append(e.atTimeZero, begin) }

// Holds reports whether a pass for the key would be put off until time zero, so as not to move an exported object.
func (w *Worker) Holds(key ID) bool {
	return w.process.env.settling && !w.config.Restores && w.config.Space.Exported(key)
}

// Grows reports whether the fleet is being built up one workload at a time. That takes no time on the clock:
// pods start at once, the clusters are surveyed whenever their room changes, and the next placement waits for both.
func (e *Env) Grows() bool { return e.settling && e.OneByOne }

// stepInTurns gives the worker that places its next pass only when nothing else is left to do at this moment.
func (d Driver) stepInTurns() {
	if !d.clock.Step(d.Now()) {
		d.inTurns.startPasses()
	}
}

// keepsEarly reports whether an event from before time zero is recorded.
func (e *Env) keepsEarly(event *trace.Event) bool {
	switch event.Reason {
	case trace.ScheduleFailed, trace.BindingHeld, trace.WorkHeld, trace.DispatchHeld, trace.CopyRetained:
		*Slot(&e.troubled, event.Workload) = true
		return true
	// These end by an event of their own sort. Every workload that comes before its policy has a NoPolicy.
	case trace.NoPolicy, trace.PodsRefused, trace.ShareOverruled, trace.BugStruck, trace.PiledUp:
		return true
	default:
		return e.Records(event.Workload)
	}
}

// Drop is the Resume of a controller whose own polls find the key again.
func Drop(ID) {}

func (w *Worker) resumeHeld() {
	slices.Sort(w.held)
	for _, key := range slices.Compact(w.held) {
		if w.config.Resume == nil {
			w.Add(key)
		} else {
			w.config.Resume(key)
		}
	}
	w.held = nil
}

func (w *Worker) drawPhases() {
	for i := range w.dormant {
		poll := &w.dormant[i]
		poll.due = w.randomPhase(poll.key, poll.period)
		w.process.env.Cancel(w.queue.state(poll.key).timer)
		w.keepPolling(poll.key, poll.due)
	}
}

// cutsShort reports whether the short cuts to time zero apply. They must not change the state that is reached.
func (e *Env) cutsShort() bool { return e.settling && !e.PlainSettling }

// Draft returns a clone for a change of status, which must be given to Update before anything else is done.
// As a short cut, when every cache holds what the store does, it returns the stored object itself and keeps
// the former value aside for the observers of the change. That spares most of a large fleet's garbage.
func (s *Store[P]) Draft(read P) P {
	var none P
	if !s.env.cutsShort() || s.Assign == nil || s.amended != none || s.Get(read.Head().ID) != read {
		return read.Clone()
	}
	if s.former == none {
		s.former = read.Clone()
	}
	s.Assign(s.former, read)
	s.amended = read
	return read
}

// sendAtOnce is a watch before time zero.
func (w *Watch[P]) sendAtOnce(id ID, old, updated P) {
	var none P
	if store := w.cache.store; store.Interim != nil && updated != none && store.env.cutsShort() && store.Interim(old, updated) {
		*Slot(&w.cache.items, id) = updated
		return
	}
	w.cache.put(id, old, updated)
}

// shelve frees the state of a key that is at rest. Most keys of a large fleet are never seen again.
func (k *Keys) shelve(key ID) {
	slot := k.slots[key]
	k.slots[key] = -int32(k.states[slot-1].eventsFull / time.Second)
	k.spare = append(k.spare, slot)
}
