package plane

import (
	"errors"
	"fmt"
	"maps"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// This file is the API server as users and their tools meet it. As with a Store,
// its calls take no time: the caller has spent that in a Request.

// ErrProtected refuses the deletion of an object that is labelled against it.
var ErrProtected = errors.New("it has the label " + protectionLabel + ": Always")

const protectionLabel = "resourcetemplate.karmada.io/deletion-protected"

// WriteLatency returns how long a user's write of such an object takes.
func (p *Plane) WriteLatency(o api.Object) *machinery.Latency {
	switch o.(type) {
	case *api.Template, nil:
		return &p.Latency.TemplateWrite
	case *api.Cluster:
		return &p.Latency.ClusterWrite
	case *api.ResourceBinding:
		return &p.Latency.BindingWrite
	}
	return &p.Latency.PolicyWrite
}

// Put creates an object or replaces it whole. It writes nothing if nothing differs.
// A template that states no count keeps the live one.
func (p *Plane) Put(o api.Object) error {
	if live := p.Live(o.Metadata().Ref); live != nil && !p.Settling {
		if err := p.World.Editor.Admit(live, o); err != nil {
			return err
		}
	}
	event := p.userEvent(trace.ObjectApplied, o.Metadata().Ref)
	switch o := o.(type) {
	case *api.Template:
		return p.putTemplate(o, event)
	case *api.PropagationPolicy:
		return put(p, p.Policies, &p.PolicyNames, o, event)
	case *api.OverridePolicy:
		return put(p, p.Overrides, &p.OtherNames, o, event)
	case *api.ClusterTaintPolicy:
		return put(p, p.TaintPolicies, &p.OtherNames, o, event)
	case *api.WorkloadRebalancer:
		return put(p, p.Rebalancers, &p.OtherNames, o, event)
	case *api.FederatedHPA:
		return put(p, p.Autoscalers, &p.OtherNames, o, event)
	case *api.CronFederatedHPA:
		return put(p, p.Crons, &p.OtherNames, o, event)
	case *api.Application:
		return put(p, p.Applications, &p.OtherNames, o, event)
	case *api.Cluster:
		return p.putCluster(o, event)
	case *api.ResourceBinding:
		return p.putBinding(o, event)
	}
	return fmt.Errorf("%s is of a kind that the model does not store", o.Metadata().Ref)
}

// Differs reports whether Put would change anything.
func (p *Plane) Differs(o api.Object) bool {
	live := p.Live(o.Metadata().Ref)
	if live == nil || !SameText(live.Metadata(), o.Metadata()) {
		return true
	}
	wanted, isTemplate := o.(*api.Template)
	stored, _ := live.(*api.Template)
	return isTemplate && stored != nil && wanted.ReplicasStated && wanted.Replicas != stored.Replicas
}

// Live returns an object as the server has it now, in the form that an Editor takes; nil if there is none.
func (p *Plane) Live(ref api.Ref) api.Object {
	if id, ok := p.TemplateNames.Find(ref); ok {
		t := p.Templates.Get(id)
		switch {
		case t == nil:
			return nil
		case t.Replicas == t.Spec.Replicas:
			return t.Spec
		}
		scaled := *t.Spec
		scaled.Replicas = t.Replicas
		return &scaled
	}
	if id, ok := p.PolicyNames.Find(ref); ok {
		return specOf(p.Policies, id)
	}
	if id, ok := p.ClusterNames.Find(ref); ok && p.Clusters.Get(id) != nil {
		return &p.Clusters.Get(id).Cluster
	}
	if id, ok := p.OtherNames.Find(ref); ok {
		for _, o := range [...]api.Object{
			specOf(p.Overrides, id), specOf(p.TaintPolicies, id), specOf(p.Rebalancers, id),
			specOf(p.Autoscalers, id), specOf(p.Crons, id), specOf(p.Applications, id),
		} {
			if o != nil {
				return o
			}
		}
	}
	if b := p.bindingNamed(ref); b != nil {
		return p.describeBinding(ref, b)
	}
	return nil
}

// Remove deletes an object.
func (p *Plane) Remove(ref api.Ref) error {
	live := p.Live(ref)
	if live == nil {
		return machinery.ErrNotFound
	}
	if live.Metadata().Labels[protectionLabel] == "Always" {
		return ErrProtected
	}
	event := p.userEvent(trace.ObjectDeleted, ref)
	other, _ := p.OtherNames.Find(ref)
	switch live.(type) {
	case *api.Template:
		return p.Templates.Delete(p.TemplateNames.ID(ref), event)
	case *api.PropagationPolicy:
		return p.Policies.Delete(p.PolicyNames.ID(ref), event)
	case *api.Cluster:
		return p.Clusters.Delete(p.ClusterNames.ID(ref), event)
	case *api.ResourceBinding:
		return p.Bindings.Delete(p.bindingNamed(ref).ID, event)
	case *api.OverridePolicy:
		return p.Overrides.Delete(other, event)
	case *api.ClusterTaintPolicy:
		return p.TaintPolicies.Delete(other, event)
	case *api.WorkloadRebalancer:
		return p.Rebalancers.Delete(other, event)
	case *api.FederatedHPA:
		return p.Autoscalers.Delete(other, event)
	case *api.CronFederatedHPA:
		return p.Crons.Delete(other, event)
	}
	return p.Applications.Delete(other, event)
}

// Scale writes a template's scale subresource.
func (p *Plane) Scale(id object.ID, replicas int32, event trace.Event) error {
	t := p.Templates.Get(id)
	if t == nil {
		return machinery.ErrNotFound
	}
	if t.Replicas == replicas {
		return nil
	}
	event.From, event.To = t.Replicas, replicas
	t = machinery.Revise(t)
	t.Replicas = replicas
	return p.Templates.Update(t, event)
}

func (p *Plane) userEvent(reason trace.Reason, ref api.Ref) trace.Event {
	if !p.Tracing {
		return trace.Event{}
	}
	event := object.WorkloadEvent(reason, trace.None, ref.String())
	if id, ok := p.TemplateNames.Find(ref); ok {
		event.Workload = id
	} else if id, ok := p.ClusterNames.Find(ref); ok {
		event.Cluster = id
	}
	if p.Settling {
		event.Component = "timeline"
	}
	return event
}

func (p *Plane) putTemplate(spec *api.Template, event trace.Event) error {
	id := p.TemplateNames.ID(spec.Ref)
	live := p.Templates.Get(id)
	if live == nil {
		t := &object.Template{Header: machinery.Header{ID: id}, Spec: spec, Replicas: spec.Replicas, UID: spec.UID}
		if t.UID == "" {
			t.UID = p.drawUID(id)
		}
		return p.Templates.Create(t, event)
	}
	t := live.Clone()
	if spec.ReplicasStated || !spec.Revised {
		t.Replicas = spec.Replicas
	}
	if !SameText(&live.Spec.Meta, &spec.Meta) {
		t.Spec = spec
	} else if t.Replicas == live.Replicas {
		return nil
	}
	if t.Replicas != live.Replicas || object.RaisesGeneration(live.Spec, t.Spec) {
		t.Generation++
	}
	return p.Templates.Update(t, event)
}

// drawUID makes a UID. Only its hash matters, which breaks the scheduler's ties.
func (p *Plane) drawUID(id object.ID) string {
	const digits = "0123456789abcdef"
	uid := []byte("00000000-0000-4000-8000-000000000000")
	bits := p.Random.Named("uid").Keyed(p.TemplateNames.Key(id)).Bits(uint32(p.Now().Milliseconds()))
	for i := 24; i < len(uid); i++ {
		uid[i], bits = digits[bits&15], bits>>4
	}
	return string(uid)
}

// SameText reports whether two objects are equal in content, labels and annotations.
func SameText(a, b *api.Meta) bool {
	return a == b || a.Content == b.Content && maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations)
}

type storable interface {
	comparable
	api.Object
}

func specOf[S storable](store *machinery.Store[*object.Stored[S]], id object.ID) api.Object {
	if stored := store.Get(id); stored != nil {
		return stored.Spec
	}
	return nil
}

func put[S storable](p *Plane, store *machinery.Store[*object.Stored[S]], names *object.Names, spec S, event trace.Event) error {
	id := names.ID(spec.Metadata().Ref)
	live := store.Get(id)
	if live == nil {
		header := machinery.Header{ID: id, Finalizer: names == &p.PolicyNames}
		return store.Create(&object.Stored[S]{Header: header, Spec: spec, Created: p.Stamp()}, event)
	}
	if SameText(live.Spec.Metadata(), spec.Metadata()) {
		return nil
	}
	updated := live.Clone()
	updated.Spec = spec
	if live.Spec.Metadata().Content != spec.Metadata().Content {
		updated.Generation++
	}
	return store.Update(updated, event)
}
