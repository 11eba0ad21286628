package gitops

import (
	"cmp"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// wait is a tool's wait for an object to reach a state.
type wait struct {
	tool  string
	ref   api.Ref
	state string
	// cure is empty if the state is one that the object's status shows.
	cure string
	// timeout is 0 for none.
	timeout time.Duration
}

// The states that a tool waits for.
const (
	beHealthy   = "be healthy"
	end         = "end"
	beGone      = "be gone"
	beConfirmed = "have its pruning confirmed"
)

func (w *wait) String() string { return w.ref.String() + " to " + w.state }

// waitFor reports whether the condition came to hold in time.
func (s *session) waitFor(pass *machinery.Pass, w wait, reached func() bool) bool {
	if reached() {
		return true
	}
	p := s.plane
	s.watch()
	if w.state == beHealthy {
		p.Aside(p.RefEvent(trace.SyncWaiting, w.ref, w.ref.String()))
	} else {
		p.Aside(p.RefEvent(trace.SyncHeld, w.ref, w.String()))
	}
	w.tool = s.tool
	s.waits = append(s.waits, &w)
	if w.timeout == 0 {
		s.await(pass, &s.changed, reached)
	}
	for deadline := p.Now() + w.timeout; p.Now() < deadline && !reached() && !pass.Aborted(); {
		pass.Wait(&s.changed, deadline-p.Now(), sim.Essential)
	}
	if !pass.Aborted() {
		s.waits = slices.DeleteFunc(s.waits, func(other *wait) bool { return other == &w })
	}
	return reached()
}

// awaitGone waits out a deletion. Argo CD deletes in the foreground, so its wait takes in the template's binding.
func (s *session) awaitGone(pass *machinery.Pass, o api.Object) bool {
	ref := o.Metadata().Ref
	w := wait{ref: ref, state: beGone, cure: "Karmada has not finished deleting it", timeout: s.Timeout}
	return s.waitFor(pass, w, func() bool { return s.isGone(o) && (s.tool != argoCD || s.bindingOf(ref) == nil) })
}

// End warns of the tools that are still waiting when the run ends.
func (t *Tools) End() {
	for _, w := range t.waits {
		t.plane.Warn(warn.SyncStuck, "when the run ended "+Names[w.tool]+" was still waiting for "+w.String()+
			", which holds up all that it would write next; "+cmp.Or(w.cure, t.diagnose(w.tool, w.ref)))
	}
}

// diagnose says why the status of a template is not what a tool waits for, as far as the control plane shows.
func (t *Tools) diagnose(tool string, ref api.Ref) string {
	template, binding := t.templateOf(ref), t.bindingOf(ref)
	if template == nil {
		return "it needs a report from each of its clusters"
	}
	spec := template.Spec
	check, _ := t.checkOf(template)
	switch {
	case tool == argoCD && check.blind != "":
		return check.blind + ", so Argo CD never calls it Healthy; put it in the last wave, with no hook after it, " +
			"or if you have replaced that health check list " + ref.Kind + " under assumeHealthy"
	case binding == nil && spec.Generated:
		return "no policy has placed it, and none can by name, as it has a generateName; select it by a label"
	case binding == nil:
		return "no policy has placed it; apply its policy, or the workload that takes it along, no later than it"
	case spec.Class == api.Job && hasFailedCopy(binding):
		return "it has failed in a member, and the control plane refuses the status that says so, as Kubernetes does from 1.32 on"
	case spec.Rollout.Paused:
		return "it is paused"
	case (spec.Class == api.Job || spec.Class == api.Pod) && spec.Pod != nil && spec.Pod.RunTime == 0:
		return "its pods run for ever; give it a runTime under workloads"
	}
	return "Karmada reports that only once it is placed, its pods have got that far, and it has heard so from each of its clusters"
}

func hasFailedCopy(b *object.Binding) bool {
	return slices.ContainsFunc(b.AggregatedStatus, func(item object.AggregatedStatusItem) bool {
		return item.Phase == object.PhaseFailed
	})
}

// await waits for a condition with no end of its own, so that a wait that cannot end lets the run settle.
func (s *session) await(pass *machinery.Pass, signal *machinery.Signal, met func() bool) {
	const forEver = 1 << 61
	for !met() && !pass.Aborted() {
		pass.Wait(signal, forEver, sim.Background)
	}
}
