package timeline

import (
	"errors"
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// perform does what a step says. What is not a request to the control plane happens at once.
func (t *Timeline) perform(step *api.Step, occasion string) {
	p := t.plane
	switch a := step.Action.(type) {
	case api.Lose:
		t.stepOutage(a.Clusters, outage{kind: a.Outage}, true)
	case api.Recover:
		t.stepOutage(a.Clusters, outage{kind: api.Dead}, false)
	case api.Reconnect:
		t.stepOutage(a.Clusters, outage{kind: api.Refusing}, false)
	case api.Impair:
		t.stepOutage(a.Clusters, outage{kind: a.Outage, apis: a.APIs}, !a.Over)
	case api.Resize:
		t.eachMember(a.Clusters, func(m *control.Member) { m.Inside.Resize(a.Pool, a.Count) })
	case api.Crash:
		t.eachMember(a.Clusters, func(m *control.Member) {
			for _, ref := range a.Workloads {
				if id, ok := p.TemplateNames.Find(ref); ok {
					m.Inside.SetCrashed(id, !a.Heal)
				}
			}
		})
	case api.EditInMember:
		t.eachMember(a.Clusters, func(m *control.Member) { t.report(step, t.editInMember(m, &a)) })
	case api.Load:
		t.controllers.Autoscalers.Load(a)
	case api.MetricsOutage:
		t.stepOutage(a.Clusters, outage{kind: api.NoMetrics, delay: a.Delay}, !a.Over)
	case api.Restart:
		t.restart(a, occasion)
	case api.Apply:
		t.inTurn(func(done func()) { t.tools.Apply(a, occasion, done) })
	case api.AddTaint:
		t.request(step, occasion, func(r requests) { r.addTaint(a) })
	case api.RemoveTaint:
		t.request(step, occasion, func(r requests) { r.removeTaint(a) })
	case api.SetCondition:
		t.request(step, occasion, func(r requests) { r.setCondition(a) })
	case api.Join:
		t.request(step, occasion, func(r requests) { r.join(a) })
	case api.Patch:
		t.request(step, occasion, func(r requests) { r.patch(a) })
	case api.Delete:
		t.request(step, occasion, func(r requests) { r.delete(a) })
	case api.Scale:
		t.request(step, occasion, func(r requests) { r.scale(a) })
	case api.Rebalance:
		t.request(step, occasion, func(r requests) { r.rebalance(a, occasion) })
	}
}

func (t *Timeline) eachMember(names []string, act func(*control.Member)) {
	cause := t.plane.Cause()
	for _, name := range names {
		if id, ok := t.plane.ClusterID(name); ok {
			t.plane.SetCause(cause)
			act(&t.plane.Members[id])
		}
	}
}

func (t *Timeline) report(step *api.Step, err error) {
	if err == nil || errors.Is(err, machinery.ErrStopped) {
		return
	}
	event := object.WorkloadEvent(trace.ObjectRefused, trace.None, err.Error())
	event.Component = component
	t.plane.Aside(event)
	t.plane.Warn(warn.StepFailed, fmt.Sprintf("%s: the step %q failed, as it would on a real Karmada: %v",
		step.Position, step.Text, err))
}

func about(ref api.Ref, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", ref, err)
	}
	return nil
}

func (t *Timeline) editInMember(m *control.Member, a *api.EditInMember) error {
	p, ref := t.plane, a.Object
	if a.Create != nil {
		ref = a.Create.Ref
	}
	template, known := p.TemplateNames.Find(ref)
	if m.Dead {
		return fmt.Errorf("%s has failed, and nothing in it answers", m.Name)
	} else if !known {
		return about(ref, machinery.ErrNotFound)
	}
	id := p.CopyNames.ID(template, m.ID)
	live := p.Copies.Get(id)
	event := func(reason trace.Reason, from, to int32) trace.Event {
		return trace.Event{Reason: reason, Component: component, Workload: template, Cluster: m.ID, From: from, To: to}
	}
	switch {
	case a.Create != nil:
		manifest := object.Manifest{Spec: a.Create, Replicas: a.Create.Replicas, Completions: a.Create.Job.Completions}
		created := &object.Copy{Header: machinery.Header{ID: id}, Manifest: manifest, Expires: true}
		return about(ref, p.Copies.Create(created, event(trace.CopyCreated, 0, manifest.Replicas)))
	case live == nil:
		return fmt.Errorf("%s does not exist in %s", ref, m.Name)
	case a.Delete:
		return p.Copies.Delete(id, event(trace.CopyDeleted, live.Replicas, 0))
	}
	before := *live.Spec
	before.Replicas = live.Replicas
	merged, err := p.Editor.Merge(&before, a.Merge)
	after, ok := merged.(*api.Template)
	if err != nil || !ok {
		return err
	}
	manifest := live.Manifest
	manifest.Replicas = after.Replicas
	if !api.SameText(&before.Meta, &after.Meta) {
		manifest.Spec = after
	}
	edited := live.With(manifest, live.Managed)
	edited.Expires = live.Expires || !object.SameValue(before.Job.TimeToLive, after.Job.TimeToLive)
	return p.Copies.Update(edited, event(trace.CopyUpdated, live.Replicas, manifest.Replicas))
}
