package gitops

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// session is one attempt of a tool to apply a set of objects.
type session struct {
	*Tools
	*api.Apply
	tool, name string
	// healing is set when the session undoes drift.
	healing bool

	begun, failed bool
	lanes         int
}

// pause keeps the gap between one object's answer and the next one's request.
func (s *session) pause(pass *machinery.Pass) {
	if s.begun {
		pass.Sleep(s.Gap)
	}
	s.begun = true
}

func (s *session) read(pass *machinery.Pass, o api.Object) bool {
	return s.check(pass, o, "read", pass.Request(&s.plane.Latency.TemplateRead))
}

// write applies an object in one request.
// Upstream: applyOneObject
func (s *session) write(pass *machinery.Pass, o api.Object) bool {
	p := s.plane
	if !s.check(pass, o, "applied", pass.Request(p.WriteLatency(o))) {
		return false
	}
	merged, err := s.merged(o)
	if err == nil {
		cause := p.Cause()
		if s.healing && p.Tracing && p.Differs(merged) {
			p.Note(p.RefEvent(trace.DriftReverted, o.Metadata().Ref, o.Metadata().String()))
		}
		s.warnOfDroppedCount(o, merged)
		err = p.Put(merged)
		p.SetCause(cause)
	}
	if err == nil {
		s.applied[o.Metadata().Ref] = o
	}
	return s.check(pass, o, "applied", err)
}

// patch applies an object that has just been read, and sends nothing if nothing differs.
func (s *session) patch(pass *machinery.Pass, o api.Object) {
	if s.differs(o) {
		s.write(pass, o)
	} else {
		s.applied[o.Metadata().Ref] = o
	}
}

func (s *session) differs(o api.Object) bool {
	merged, err := s.merged(o)
	return err != nil || s.plane.Differs(merged)
}

func (s *session) remove(pass *machinery.Pass, o api.Object) {
	err := pass.Request(s.plane.WriteLatency(o))
	if err == nil {
		err = s.plane.Remove(o.Metadata().Ref)
	}
	if !errors.Is(err, machinery.ErrNotFound) {
		s.check(pass, o, "deleted", err)
	}
}

func (s *session) check(pass *machinery.Pass, o api.Object, verb string, err error) bool {
	if err == nil {
		return true
	}
	s.failed = true
	if !pass.Aborted() {
		message := fmt.Sprintf("%s could not be %s by %s: %v", o.Metadata().Ref, verb, s.tool, err)
		s.plane.Aside(s.plane.RefEvent(trace.ObjectRefused, o.Metadata().Ref, message))
		s.plane.Warn(warn.ApplyFailed, message)
	}
	return false
}

// operation is what a tool does with one object.
type operation = func(*machinery.Pass, api.Object)

// together works on the objects in order, up to width at a time, and returns when all have been answered.
// Each of the parallel lanes takes the next object when it has its answer or, if gapped, a Gap after that.
func (s *session) together(pass *machinery.Pass, objects []api.Object, width int, gapped bool, work operation) {
	next, running := 0, min(width, len(objects))
	var done machinery.Signal
	lane := func(pass *machinery.Pass) {
		for first := true; next < len(objects) && !pass.Aborted(); first = false {
			o := objects[next]
			next++
			if gapped && !first {
				pass.Sleep(s.Gap)
			}
			work(pass, o)
		}
		running--
		done.Fire()
	}
	if running <= 1 {
		lane(pass)
		return
	}
	for range running {
		s.lanes++
		s.process(s.tool).Go(s.tool, s.name+", request "+strconv.Itoa(s.lanes), lane)
	}
	s.await(pass, &done, func() bool { return running == 0 })
}

// await waits for a condition with no end of its own, so that a wait that cannot end lets the run settle.
func (s *session) await(pass *machinery.Pass, signal *machinery.Signal, met func() bool) {
	const forEver = 1 << 61
	for !met() && !pass.Aborted() {
		pass.Wait(signal, forEver, sim.Background)
	}
}

// pruneOwned is kubectl's --prune, which remembers no earlier apply.
// Upstream: pruneAll
func (s *session) pruneOwned(pass *machinery.Pass) {
	for _, o := range without(s.Owns, s.Objects) {
		if !s.isGone(o) {
			s.pause(pass)
			s.remove(pass, o)
		}
	}
}

// without returns a new list of the objects whose names are not among the others.
func without(objects, others []api.Object) []api.Object {
	named := make(map[api.Ref]bool, len(others))
	for _, o := range others {
		named[o.Metadata().Ref] = true
	}
	return slices.DeleteFunc(slices.Clone(objects), func(o api.Object) bool { return named[o.Metadata().Ref] })
}
