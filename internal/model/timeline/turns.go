package timeline

import "github.com/karmasim/karmasim/internal/sim"

// line holds the steps of one moment that make requests. They go out in the written
// order, each after the answer to the one before, or a later one could overtake it.
type line struct {
	moment  sim.Time
	busy    bool
	waiting []turn
}

// turn is one step's requests. It calls done when the last has been answered.
type turn struct {
	send  func(done func())
	cause int32
}

func (t *Timeline) inTurn(send func(done func())) {
	if now := t.plane.Now(); t.line == nil || t.line.moment != now {
		t.line = &line{moment: now}
	}
	t.line.waiting = append(t.line.waiting, turn{send, t.plane.Cause()})
	if !t.line.busy {
		t.nextTurn(t.line)
	}
}

func (t *Timeline) nextTurn(l *line) {
	l.busy = len(l.waiting) > 0
	if l.busy {
		next := l.waiting[0]
		l.waiting = l.waiting[1:]
		t.plane.SetCause(next.cause)
		next.send(func() { t.nextTurn(l) })
	}
}
