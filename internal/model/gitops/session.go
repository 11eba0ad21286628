package gitops

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// session is one attempt of a tool to apply a set of objects.
type session struct {
	*Tools
	*api.Apply
	tool, name string
	// healing is set when the session undoes drift, and comparing when it only looks for it.
	healing, comparing bool
	// released is what the app no longer holds, though it was not pruned.
	released []api.Object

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

func (s *session) check(pass *machinery.Pass, o api.Object, verb string, err error) bool {
	if err == nil {
		return true
	}
	s.failed = true
	if !pass.Aborted() {
		s.refuse(s.tool, o.Metadata().Ref, fmt.Sprintf("%s could not be %s by %s: %v", o.Metadata().Ref, verb, s.tool, err))
	}
	return false
}

func (t *Tools) refuse(tool string, ref api.Ref, message string) {
	event := t.plane.RefEvent(trace.ObjectRefused, ref, message)
	event.Component = tool
	t.plane.Aside(event)
	t.plane.Warn(warn.ApplyFailed, message)
}

// together works on the objects in order, up to width at a time, and returns when all have been answered.
// Each of the parallel lanes takes the next object when it has its answer or, if gapped, a Gap after that.
func (s *session) together(pass *machinery.Pass, objects []api.Object, width int, gapped bool, work func(*machinery.Pass, api.Object)) {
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

// without returns a new list of the objects whose names are not among the others.
func without(objects, others []api.Object) []api.Object {
	named := namesOf(others)
	return slices.DeleteFunc(slices.Clone(objects), func(o api.Object) bool { return named[o.Metadata().Ref] })
}

func namesOf(objects []api.Object) map[api.Ref]bool {
	named := make(map[api.Ref]bool, len(objects))
	for _, o := range objects {
		named[o.Metadata().Ref] = true
	}
	return named
}
