package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
)

// helmEvents are the events that a hook may name. With any other Helm drops the object.
var helmEvents = strings.Fields(`pre-install post-install pre-upgrade post-upgrade pre-delete post-delete
	pre-rollback post-rollback test test-success`)

var (
	errHookExists = errors.New("it exists already; give it the delete policy before-hook-creation")
	errHookFailed = errors.New("it has failed, which fails the release")
)

func runsOn(o api.Object, event string) bool {
	events := o.Metadata().Listed(helmHookAnnotation)
	unknown := slices.ContainsFunc(events, func(name string) bool { return !containsFold(helmEvents, name) })
	return !unknown && (containsFold(events, event) || event == "test" && containsFold(events, "test-success"))
}

// execHooks runs the hooks of one event, each to its end, by weight and name. The chart is in Helm's order, which breaks ties.
// Upstream: execHook
func (s *session) execHooks(pass *machinery.Pass, chart []api.Object, event string) bool {
	hooks := slices.DeleteFunc(slices.Clone(chart), func(o api.Object) bool { return !runsOn(o, event) })
	hooks = sorted(hooks, func(a, b *api.Meta) int {
		return cmp.Or(cmp.Compare(hookWeight(a), hookWeight(b)), cmp.Compare(a.Name, b.Name))
	})
	for i, hook := range hooks {
		if !s.deleteHook(pass, hook, beforeHookCreation) || !s.createHook(pass, hook) {
			return false
		}
		if !s.watchUntilReady(pass, hook) {
			s.deleteHook(pass, hook, hookFailed)
			for _, earlier := range hooks[:i] {
				s.deleteHook(pass, earlier, hookSucceeded)
			}
			return false
		}
	}
	for _, hook := range slices.Backward(hooks) {
		if !s.deleteHook(pass, hook, hookSucceeded) {
			return false
		}
	}
	return true
}

// Upstream: deleteHookByPolicy
func (s *session) deleteHook(pass *machinery.Pass, hook api.Object, policy deletePolicy) bool {
	m := hook.Metadata()
	if m.Kind == "CustomResourceDefinition" || !helmDeletes(m, policy) {
		return true
	}
	if m.Generated {
		return s.check(pass, hook, "deleted", errGeneratedName)
	}
	s.pause(pass)
	return s.remove(pass, hook) && s.inTime(pass, hook, s.awaitGone(pass, hook), "it was still there")
}

// createHook is a creation and no apply, so a hook that is left from an earlier run fails it.
func (s *session) createHook(pass *machinery.Pass, hook api.Object) bool {
	s.pause(pass)
	if !s.isGone(hook) {
		if !isGenerated(hook) {
			return s.check(pass, hook, "created", errHookExists)
		}
		s.noteNextGenerated(hook)
		s.remove(pass, hook)
	}
	return s.write(pass, hook)
}

// watchUntilReady waits for a Job or Pod to end, as its status on the control plane shows, or to be deleted.
// Upstream: watchUntilReady
func (s *session) watchUntilReady(pass *machinery.Pass, hook api.Object) bool {
	ref := hook.Metadata().Ref
	if ref.Kind != "Job" && ref.Kind != "Pod" {
		return true
	}
	verdict := func() health {
		if template := s.templateOf(ref); template != nil {
			return endHealth(template)
		}
		return missing
	}
	if !s.waitFor(pass, wait{ref: ref, state: end, timeout: s.Timeout}, func() bool { return verdict() != progressing }) {
		return s.inTime(pass, hook, false, s.diagnose(helm, ref))
	}
	return verdict() != degraded || s.check(pass, hook, "run", errHookFailed)
}

func (s *session) inTime(pass *machinery.Pass, hook api.Object, met bool, why string) bool {
	return met || s.check(pass, hook, "run", fmt.Errorf("the timeout of %v ran out: %s", s.Timeout, why))
}
