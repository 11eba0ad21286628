package gitops

import (
	"errors"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// This file has the requests about one object, which all the tools share.

var (
	errGeneratedName  = errors.New("it has a generateName and no name, which only a hook of Argo CD can do without; give it a name")
	errReplacedPolicy = errors.New("Karmada's webhook refuses a replacement, which drops the policy's permanent-id label; apply it instead") //nolint:staticcheck // a name
	errReplacedJob    = errors.New("a replacement drops the selector that the server gave the Job; use Force=true with Replace=true, or a hook")
)

func (s *session) read(pass *machinery.Pass, o api.Object) bool {
	return s.check(pass, o, "read", pass.Request(&s.plane.Latency.TemplateRead))
}

// write applies an object in one request. A forced one that the server refuses is deleted and created again.
// Upstream: applyOneObject, Patch
func (s *session) write(pass *machinery.Pass, o api.Object) bool {
	if !s.check(pass, o, "applied", pass.Request(s.plane.WriteLatency(o))) {
		return false
	}
	err := s.store(o)
	if err != nil && s.mendsByForce(o) {
		return s.recreate(pass, o, err.Error())
	}
	return s.check(pass, o, "applied", err)
}

// store is the server's part of a write.
func (s *session) store(o api.Object) error {
	p, put := s.plane, s.plane.Put
	if s.replaces(o) && !s.isGone(o) {
		if err := refusalToReplace(o); err != nil {
			return err
		}
		put = p.Replace
	}
	merged, err := s.merged(o)
	if err != nil {
		return err
	}
	defer p.SetCause(p.Cause())
	if s.healing && p.Tracing && p.Differs(merged) {
		p.Note(p.RefEvent(trace.DriftReverted, o.Metadata().Ref, o.Metadata().String()))
	}
	s.warnOfDroppedCount(o, merged)
	if err = put(merged); err == nil {
		s.applied[o.Metadata().Ref] = o
		if s.writer(o).UndoesKubectl {
			delete(s.patchedCounts, o.Metadata().Ref)
		}
	}
	return err
}

// refusalToReplace is for the kinds to which the server has added something that it does not let go of.
func refusalToReplace(o api.Object) error {
	if _, isPolicy := o.(*api.PropagationPolicy); isPolicy {
		return errReplacedPolicy
	}
	if job, ok := o.(*api.Template); ok && job.Kind == "Job" && job.APIVersion == "batch/v1" && !job.Job.ManualSelector {
		return errReplacedJob
	}
	return nil
}

// patch applies an object that has just been read, and sends nothing if nothing differs.
func (s *session) patch(pass *machinery.Pass, o api.Object) bool {
	if s.differs(o) {
		return s.write(pass, o)
	}
	s.applied[o.Metadata().Ref] = o
	return true
}

func (s *session) differs(o api.Object) bool {
	merged, err := s.merged(o)
	return err != nil || s.plane.Differs(merged)
}

func (s *session) hasDrifted(o api.Object) bool {
	comparison := *s
	comparison.comparing = true
	return comparison.differs(o)
}

func (s *session) replaces(o api.Object) bool { return s.writer(o).Replace }

func (s *session) forces(o api.Object) bool { return forces(s.Apply, s.live(o), o) }

// mendsByForce is asked after a refusal. Force takes effect if an object is Invalid, and a denial by Karmada's webhook is not that.
// Upstream: IsImmutableError
func (s *session) mendsByForce(o api.Object) bool {
	_, isTemplate := o.(*api.Template)
	return isTemplate && s.forces(o) && !s.isGone(o)
}

// Upstream: deleteAndCreate, forceReplace
func (s *session) recreate(pass *machinery.Pass, o api.Object, why string) bool {
	return s.clear(pass, o, why) && s.write(pass, o)
}

// clear deletes an object so that it can be created again.
func (s *session) clear(pass *machinery.Pass, o api.Object, why string) bool {
	p := s.plane
	why, _, _ = strings.Cut(strings.TrimPrefix(why, o.Metadata().String()+": "), ";")
	p.Note(p.RefEvent(trace.ObjectRecreated, o.Metadata().Ref, o.Metadata().String()+": "+why))
	return s.remove(pass, o) && s.awaitGone(pass, o)
}

func isGenerated(o api.Object) bool { return o.Metadata().Generated }

// noteNextGenerated comes before an object with a generateName makes way for its successor, as the two have one name here.
func (s *session) noteNextGenerated(o api.Object) {
	p, ref := s.plane, o.Metadata().Ref
	p.Aside(p.RefEvent(trace.ObjectRecreated, ref, ref.String()+": one name stands here for all that its generateName gives"))
	if earlier := s.templateOf(ref); earlier == nil || !earlier.Status.Phase.Ended() {
		p.Warn(warn.NotModelled, "several objects of one generateName are not modelled, so the earlier "+ref.String()+
			" is deleted where it would stay beside the new one; give it a name, or a delete policy")
	}
}

func (s *session) remove(pass *machinery.Pass, o api.Object) bool {
	err := pass.Request(s.plane.WriteLatency(o))
	if err == nil {
		err = s.plane.Remove(o.Metadata().Ref)
	}
	return errors.Is(err, machinery.ErrNotFound) || s.check(pass, o, "deleted", err)
}

// removeAll deletes objects all at once.
func (s *session) removeAll(pass *machinery.Pass, objects []api.Object) {
	if len(objects) > 0 {
		s.pause(pass)
		s.together(pass, objects, widest, false, func(pass *machinery.Pass, o api.Object) { s.remove(pass, o) })
	}
}

// keeps reports whether a mark on the live object saves it from pruning, and tells of that.
func (s *session) keeps(live api.Object) bool {
	mark := keptBy(s.Apply, live)
	if mark != "" {
		s.skip(live, "pruned", mark)
	}
	return mark != ""
}

// skip tells that the tool leaves an object alone. A pass that only looks for drift says nothing.
func (s *session) skip(o api.Object, verb, because string) {
	if p, m := s.plane, o.Metadata(); !s.healing {
		p.Aside(p.RefEvent(trace.ObjectSkipped, m.Ref, m.String()+": it is not "+verb+", because of "+because))
	}
}
