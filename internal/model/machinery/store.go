package machinery

import (
	"errors"

	"github.com/karmasim/karmasim/model/trace"
)

// What a request can fail with.
var (
	ErrConflict       = errors.New("the object was changed by someone else")
	ErrNotFound       = errors.New("the object does not exist")
	ErrAlreadyExists  = errors.New("the object exists already")
	ErrRefused        = errors.New("the connection was refused")
	ErrConnectionLost = errors.New("the connection was lost")
	ErrDialTimeout    = errors.New("no connection could be made in time")
	ErrTimeout        = errors.New("the request timed out")
	ErrStopped        = errors.New("the process has stopped")
)

// Header is the metadata that a store keeps for every object.
type Header struct {
	ID ID
	// Version counts the writes under this ID. Incarnation is the Version at creation, and stands for the UID.
	Version, Incarnation uint32
	Generation           int32
	// An object with a Finalizer turns Terminating when it is deleted, and goes once the Finalizer does.
	Finalizer, Terminating bool
}

// Head gives the machinery the Header of an object that embeds one.
func (h *Header) Head() *Header { return h }

// Object is a pointer to an immutable value. Stores and caches share it; a change is made on a Clone.
type Object[P comparable] interface {
	comparable
	Head() *Header
	Clone() P
}

// Revise clones an object for a change of its spec, which raises its generation.
func Revise[P Object[P]](object P) P {
	revised := object.Clone()
	revised.Head().Generation++
	return revised
}

// SpecChanged is the commonest trigger: an add, a delete or a new generation.
func SpecChanged[P Object[P]](old, updated P) bool {
	var none P
	return old == none || updated == none || old.Head().Generation != updated.Head().Generation
}

// IDOf returns the ID of a changed object, one side of which may be nil.
func IDOf[P Object[P]](old, updated P) ID {
	var none P
	if updated == none {
		return old.Head().ID
	}
	return updated.Head().ID
}

// Store is one kind of object in an API server. Its operations take no time: a pass
// spends that beforehand, in Request. Callers send nothing when nothing differs.
// Each takes the event to record if it succeeds, which becomes the cause of the watch events.
type Store[P Object[P]] struct {
	// Route gives the one further watch, if any, that sees an object, such as that on its own cluster.
	Route func(ID) *Watch[P]
	// Admit, if set, is the server's last word on a creation, with nil for old, or an update.
	Admit func(old, updated P) error
	// AdmitTime, if set, says how long Admit's own writes take for a Patch; nil if it makes none.
	AdmitTime func(old, updated P) *Latency
	// Assign and Interim allow short cuts to time zero. Assign copies an object's value, for Draft.
	// Interim picks the changes that wake nobody, since a later one is sure to follow.
	Assign  func(to, from P)
	Interim func(old, updated P) bool

	env       *Env
	kind      string
	space     Space
	items     []P
	versions  []uint32
	observers []func(old, updated P)
	watches   []*Watch[P]
	// amended is the object that Draft has let be changed in place, and former what it was.
	amended, former P
}

// NewStore makes an empty store.
func NewStore[P Object[P]](env *Env, kind string, space Space) *Store[P] {
	return &Store[P]{env: env, kind: kind, space: space}
}

// Kind names the store's objects, in the plural.
func (s *Store[P]) Kind() string { return s.kind }

// Get reads an object live; nil if there is none.
func (s *Store[P]) Get(id ID) P { return At(s.items, id) }

// All returns the objects by ID, with nil for those that do not exist.
func (s *Store[P]) All() []P { return s.items }

// Observe calls a function at the very moment of each write, with nil for the side that does not exist.
// It is for the truth, such as the recorder; controllers use a Cache.
func (s *Store[P]) Observe(observer func(old, updated P)) {
	s.observers = append(s.observers, observer)
}

// Create stores a new object.
func (s *Store[P]) Create(object P, event trace.Event) error {
	var none P
	if err := s.admit(none, object); err != nil {
		return err
	}
	head := object.Head()
	if s.Get(head.ID) != none {
		return ErrAlreadyExists
	}
	head.Incarnation, head.Generation = At(s.versions, head.ID)+1, 1
	s.commit(head.ID, none, object, &event)
	return nil
}

// Update replaces an object by a changed clone, unless it has been written since that was read.
// An unlocked patch is an Update of a clone of what Get returns at that moment.
func (s *Store[P]) Update(object P, event trace.Event) error {
	var none P
	head := object.Head()
	old := s.Get(head.ID)
	switch {
	case old == none:
		return ErrNotFound
	case old.Head().Version != head.Version:
		return ErrConflict
	case head.Terminating && !head.Finalizer:
		object = none
	case object == s.amended:
		s.commit(head.ID, s.former, object, &event)
		s.amended = none
		return nil
	default:
		if err := s.admit(old, object); err != nil {
			return err
		}
	}
	s.commit(head.ID, old, object, &event)
	return nil
}

// Patch is Update for a clone of what Get returns at this moment. If Admit takes time, another write can land meanwhile.
// That gives ErrConflict, on which the server starts over, and what Admit has done stays done.
// Upstream: GuaranteedUpdate
func (s *Store[P]) Patch(pass *Pass, object P, event trace.Event) error {
	id := object.Head().ID
	old := s.Get(id)
	var wait *Latency
	if s.AdmitTime != nil {
		wait = s.AdmitTime(old, object)
	}
	if wait == nil {
		return s.Update(object, event)
	}
	if err := s.admit(old, object); err != nil {
		return err
	}
	pass.Sleep(pass.Draw(wait))
	if s.Get(id) != old {
		return ErrConflict
	}
	s.commit(id, old, object, &event)
	return nil
}

// Save is Create for an object that has no version yet, and otherwise Update.
func (s *Store[P]) Save(object P, event trace.Event) error {
	if object.Head().Version == 0 {
		return s.Create(object, event)
	}
	return s.Update(object, event)
}

// Delete removes an object, or marks it as terminating if it has a finalizer.
func (s *Store[P]) Delete(id ID, event trace.Event) error {
	var none P
	old := s.Get(id)
	switch {
	case old == none:
		return ErrNotFound
	case !old.Head().Finalizer:
		s.commit(id, old, none, &event)
	case !old.Head().Terminating:
		marked := Revise(old)
		marked.Head().Terminating = true
		s.commit(id, old, marked, &event)
	}
	return nil
}

func (s *Store[P]) admit(old, updated P) error {
	if s.Admit == nil {
		return nil
	}
	return s.Admit(old, updated)
}

func (s *Store[P]) commit(id ID, old, updated P, event *trace.Event) {
	var none P
	counter := Slot(&s.versions, id)
	*counter++
	version := *counter
	if updated != none {
		updated.Head().Version = version
	}
	*Slot(&s.items, id) = updated
	cause := s.env.clock.Cause
	if s.env.Tracing && event.Reason != "" {
		s.env.record(event)
	}
	s.env.Touch()
	for _, watch := range s.watches {
		watch.send(id, version, old, updated)
	}
	if s.Route != nil {
		if watch := s.Route(id); watch != nil {
			watch.send(id, version, old, updated)
		}
	}
	for _, observer := range s.observers {
		observer(old, updated)
	}
	s.env.clock.Cause = cause
}
