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

// cordonTaint may be removed from a cluster that lacks it, as uncordon does not mind that.
const cordonTaint = "cluster.karmada.io/unschedulable"

var errNoSuchTaint = errors.New("none of its clusters has that taint")

// perform does what a step says. What is not a request to the control plane happens at once.
func (t *Timeline) perform(step *api.Step, occasion string) {
	p := t.plane
	switch a := step.Action.(type) {
	case api.Lose:
		t.eachMember(a.Clusters, func(m *control.Member) { t.stepOutage(m, a.Outage, true) })
	case api.Recover:
		t.eachMember(a.Clusters, func(m *control.Member) { t.stepOutage(m, api.Dead, false) })
	case api.Reconnect:
		t.eachMember(a.Clusters, func(m *control.Member) { t.stepOutage(m, api.Refusing, false) })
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
		t.controllers.Autoscalers.MetricsOutage(a)
	case api.Restart:
		t.restart(a, occasion)
	case api.Apply:
		t.inTurn(func(done func()) { t.tools.Apply(a, occasion, done) })
	default:
		if t.user == nil {
			t.user = p.NewProcess("user", api.RateLimit{}).Process
			t.user.Client.Link = &p.Link
		}
		t.inTurn(func(done func()) {
			t.user.Go(component, occasion, func(pass *machinery.Pass) {
				t.request(pass, step, occasion)
				done()
			})
		})
	}
}

// request makes a step's requests to the control plane, one after another.
func (t *Timeline) request(pass *machinery.Pass, step *api.Step, occasion string) {
	p := t.plane
	send := func(latency *machinery.Latency, write func() error) {
		err := pass.Request(latency)
		if err == nil {
			err = write()
		}
		t.report(step, err)
	}
	toClusters := func(names []string, write func(*object.Cluster) error) {
		t.eachMember(names, func(m *control.Member) {
			send(&p.Latency.ClusterWrite, func() error {
				if cluster := p.Clusters.Get(m.ID); cluster != nil {
					return write(cluster)
				}
				return fmt.Errorf("%s is not registered", m.Name)
			})
		})
	}
	switch a := step.Action.(type) {
	case api.AddTaint:
		toClusters(a.Clusters, func(c *object.Cluster) error {
			others := control.WithoutTaint(c.Spec.Taints, a.Taint.Key, a.Taint.Effect)
			return p.SetTaints(p.Clusters, c, control.WithTaint(others, a.Taint, p.Stamp()))
		})
	case api.RemoveTaint:
		reached, found := false, a.Key == cordonTaint
		toClusters(a.Clusters, func(c *object.Cluster) error {
			left := control.WithoutTaint(c.Spec.Taints, a.Key, a.Effect)
			reached, found = true, found || len(left) < len(c.Spec.Taints)
			return p.SetTaints(p.Clusters, c, left)
		})
		if reached && !found {
			t.report(step, errNoSuchTaint)
		}
	case api.SetCondition:
		toClusters(a.Clusters, func(c *object.Cluster) error {
			c = c.Clone()
			c.SetCondition(a.Condition)
			return p.Clusters.Update(c, trace.Event{})
		})
	case api.Join:
		t.eachMember(a.Clusters, func(m *control.Member) { send(&p.Latency.ClusterWrite, func() error { return t.join(m) }) })
	case api.Patch:
		send(p.WriteLatency(p.Live(a.Object)), func() error { return t.patch(a) })
	case api.Delete:
		for _, ref := range a.Objects {
			send(p.WriteLatency(p.Live(ref)), func() error { return about(ref, p.Remove(ref)) })
		}
	case api.Scale:
		for _, ref := range a.Workloads {
			send(&p.Latency.TemplateWrite, func() error { return about(ref, t.scale(ref, a.Replicas)) })
		}
	case api.Rebalance:
		name := api.Ref{Kind: "WorkloadRebalancer", Name: "rebalance-" + occasion[len("step "):]}
		rebalancer := &api.WorkloadRebalancer{Meta: api.Meta{Ref: name}, Workloads: a.Workloads}
		send(&p.Latency.PolicyWrite, func() error { return p.Put(rebalancer) })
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

func (t *Timeline) setOutage(m *control.Member, outage api.Outage, on bool) {
	switch {
	case outage == api.Dead:
		t.plane.SetDead(m, on)
	case !on:
		t.plane.Cut(m, machinery.Up)
	case outage == api.Dropping:
		t.plane.Cut(m, machinery.Dropping)
	default:
		t.plane.Cut(m, machinery.Refusing)
	}
}

func (t *Timeline) join(m *control.Member) error {
	if t.plane.Clusters.Get(m.ID) != nil {
		return about(m.Cluster.Ref, machinery.ErrAlreadyExists)
	}
	return t.plane.Put(m.Cluster)
}

func (t *Timeline) patch(a api.Patch) error {
	live := t.plane.Live(a.Object)
	if live == nil {
		return about(a.Object, machinery.ErrNotFound)
	}
	patched, err := t.plane.Editor.Merge(live, a.Merge)
	if err != nil {
		return err
	}
	return t.plane.Put(patched)
}

func (t *Timeline) scale(ref api.Ref, replicas int32) error {
	id, ok := t.plane.TemplateNames.Find(ref)
	if !ok {
		return machinery.ErrNotFound
	}
	return control.Scale(t.plane.Templates, id, replicas, object.WorkloadEvent(trace.ObjectApplied, id, ref.String()))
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
		created := &object.Copy{Header: machinery.Header{ID: id}, Manifest: manifest}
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
	if !object.SameText(&before.Meta, &after.Meta) {
		manifest.Spec = after
	}
	return p.Copies.Update(live.With(manifest, live.Managed), event(trace.CopyUpdated, live.Replicas, manifest.Replicas))
}
