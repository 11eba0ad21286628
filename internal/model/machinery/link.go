package machinery

import (
	"time"

	"github.com/karmasim/karmasim/internal/sim"
)

// LinkState says what a link does with a connection.
type LinkState uint8

// The states of a link.
const (
	Up LinkState = iota
	Refusing
	Dropping
)

const (
	dialTimeout = 30 * time.Second
	// silentConnection is how long an open HTTP/2 connection may stay silent before it is given up.
	silentConnection = 45 * time.Second
	// These bound how long a waiting call takes to notice that packets flow again. TCP's pauses grow with the wait so far.
	firstRetransmit, longestRetransmit = time.Second, 10 * time.Second
)

// Link is the network path to an API server.
type Link struct {
	// Cause is the event behind its last change.
	Cause int32

	state     LinkState
	since     sim.Time
	changed   Signal
	observers []linkObserver
}

type linkObserver interface{ linkChanged() }

type linkFunc func()

func (f linkFunc) linkChanged() { f() }

// State returns what the link does now.
func (l *Link) State() LinkState { return l.state }

// Observe calls a function after each change of state.
func (l *Link) Observe(observer func()) { l.observers = append(l.observers, linkFunc(observer)) }

// Set changes the state.
func (l *Link) Set(env *Env, state LinkState) {
	if state == l.state {
		return
	}
	l.state, l.since = state, env.Now()
	l.Cause = env.clock.Cause
	env.Touch()
	for _, observer := range l.observers {
		observer.linkChanged()
	}
	l.changed.Fire()
}

// Reach gets a call across the link. It takes no time and draws nothing unless packets are being lost.
// A timeout of 0 is none.
func (p *Pass) Reach(link *Link, timeout time.Duration) error {
	if link != nil && link.state == Dropping {
		env := p.process.env
		began, lost := env.Now(), link.since+silentConnection
		deadline, failure := max(began, lost)+dialTimeout, ErrTimeout
		switch {
		case p.Unrepeatable && began < lost:
			deadline, failure = lost, ErrConnectionLost
		case p.Unrepeatable:
			failure = ErrDialTimeout
		}
		if timeout > 0 && began+timeout < deadline {
			deadline, failure = began+timeout, ErrTimeout
		}
		urgency := sim.Essential
		if p.ExpectsFailure || p.worker != nil && p.worker.Failures(p.key) > 0 {
			urgency = sim.Retry
		}
		for link.state == Dropping && env.Now() < deadline && !p.aborted {
			p.waitBehind(byLink, &link.changed, deadline-env.Now(), urgency)
			if link.state != Dropping {
				pause := min(max(env.Now()-began, firstRetransmit), longestRetransmit)
				p.waitBehind(byLink, nil, min(p.Within(pause), deadline-env.Now()), sim.Essential)
			}
		}
		if env.Now() >= deadline {
			return failure
		}
	}
	switch {
	case p.aborted:
		return ErrStopped
	case link != nil && link.state == Refusing:
		return ErrRefused
	}
	return nil
}
