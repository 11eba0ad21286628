package gitops

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// session is one go of a tool at a set of objects.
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
func (s *session) write(pass *machinery.Pass, o api.Object) bool {
	p := s.plane
	if !s.check(pass, o, "applied", pass.Request(p.WriteLatency(o))) {
		return false
	}
	merged, err := s.merged(o)
	if err == nil {
		cause := p.Cause()
		if s.healing && p.Tracing && p.Differs(merged) {
			p.Note(s.event(trace.DriftReverted, o, o.Metadata().String()))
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
		s.plane.Aside(s.event(trace.ObjectRefused, o, message))
		s.plane.Warn(warn.ApplyFailed, message)
	}
	return false
}

func (s *session) event(reason trace.Reason, o api.Object, detail string) trace.Event {
	event := object.WorkloadEvent(reason, trace.None, detail)
	if id, ok := s.plane.TemplateNames.Find(o.Metadata().Ref); ok {
		event.Workload = id
	}
	return event
}

// together works on the objects in order, up to width at a time, and returns when all have been answered.
// A lane that has had one answer keeps the gap, if asked to, before it takes the next object.
func (s *session) together(pass *machinery.Pass, objects []api.Object, width int, gapped bool, work func(*machinery.Pass, api.Object)) {
	next, running := 0, min(width, len(objects))
	var done machinery.Signal
	lane := func(pass *machinery.Pass) {
		for first := true; next < len(objects) && !pass.Aborted(); first = false {
			o := objects[next]
			if next++; gapped && !first {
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
func (s *session) pruneOwned(pass *machinery.Pass) {
	wanted := make(map[api.Ref]bool, len(s.Objects))
	for _, o := range s.Objects {
		wanted[o.Metadata().Ref] = true
	}
	for _, o := range s.Owns {
		if ref := o.Metadata().Ref; !wanted[ref] && s.plane.Live(ref) != nil {
			s.pause(pass)
			s.remove(pass, o)
		}
	}
}
