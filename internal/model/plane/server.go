package plane

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// This file is the API server as users and their tools meet it. As with a Store,
// its calls take no time: the caller has spent that in a Request.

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
	if live := p.Live(o.Metadata().Ref); live != nil {
		if err := p.Editor.Admit(live, o); err != nil {
			return err
		}
	}
	return p.put(o, p.userEvent(trace.ObjectApplied, o.Metadata().Ref))
}

// Replace is Put as an HTTP PUT does it. A template loses its claim, which lies in labels and annotations that no manifest has.
func (p *Plane) Replace(o api.Object) error {
	spec, isTemplate := o.(*api.Template)
	if !isTemplate {
		return p.Put(o)
	}
	if err := p.Editor.Admit(p.Live(spec.Ref), spec); err != nil {
		return err
	}
	return p.putTemplate(spec, true, p.userEvent(trace.ObjectApplied, spec.Ref))
}

// Install is Put for one of the world's own manifests.
func (p *Plane) Install(o api.Object) error {
	event := p.userEvent(trace.ObjectApplied, o.Metadata().Ref)
	event.Component = "timeline"
	return p.put(o, event)
}

func (p *Plane) put(o api.Object, event trace.Event) error {
	switch o := o.(type) {
	case *api.Template:
		return p.putTemplate(o, false, event)
	case *api.Cluster:
		return p.putCluster(o, event)
	case *api.ResourceBinding:
		return p.putBinding(o, event)
	}
	for _, kind := range p.kinds {
		if ok, err := kind.put(o, event); ok {
			return err
		}
	}
	return fmt.Errorf("%s is of a kind that the model does not store", o.Metadata().Ref)
}

// Differs reports whether Put would change anything.
func (p *Plane) Differs(o api.Object) bool {
	live := p.Live(o.Metadata().Ref)
	return live == nil || !api.Same(live, o)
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
	if id, ok := p.ClusterNames.Find(ref); ok && p.Clusters.Get(id) != nil {
		return &p.Clusters.Get(id).Cluster
	}
	for _, kind := range p.kinds {
		if o := kind.live(ref); o != nil {
			return o
		}
	}
	if b := p.BindingNamed(ref); b != nil {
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
	if live.Metadata().Labels[control.ProtectionLabel] == "Always" {
		return control.ErrProtected
	}
	event := p.userEvent(trace.ObjectDeleted, ref)
	switch live.(type) {
	case *api.Template:
		return p.Templates.Delete(p.TemplateNames.ID(ref), event)
	case *api.Cluster:
		return p.Clusters.Delete(p.ClusterNames.ID(ref), event)
	case *api.ResourceBinding:
		return p.Bindings.Delete(p.BindingNamed(ref).ID, event)
	}
	i := slices.IndexFunc(p.kinds, func(k kind) bool { return k.live(ref) != nil })
	return p.kinds[i].remove(ref, event)
}

func (p *Plane) userEvent(reason trace.Reason, ref api.Ref) trace.Event {
	if !p.Tracing {
		return trace.Event{}
	}
	if id, ok := p.ClusterNames.Find(ref); ok {
		return object.ClusterEvent(reason, id, ref.String())
	}
	return p.RefEvent(reason, ref, ref.String())
}

func (p *Plane) putTemplate(spec *api.Template, dropsClaim bool, event trace.Event) error {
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
	if dropsClaim {
		t.Claim = object.Claim{}
	}
	if !api.SameText(&live.Spec.Meta, &spec.Meta) {
		t.Spec = spec
	} else if t.Replicas == live.Replicas && t.Claim == live.Claim {
		return nil
	}
	if t.Replicas != live.Replicas || t.Claim != live.Claim && spec.Kind == "Deployment" || object.RaisesGeneration(live.Spec, t.Spec) {
		t.Generation++
	}
	return p.Templates.Update(t, event)
}

// drawUID makes a UID. Only its hash matters, which breaks the scheduler's ties.
func (p *Plane) drawUID(id object.ID) string {
	const digits = "0123456789abcdef"
	uid := []byte("00000000-0000-4000-8000-000000000000")
	bits := p.Random().Named("uid").Keyed(p.TemplateNames.Key(id)).Bits(uint32(p.Now().Milliseconds()))
	for i := 24; i < len(uid); i++ {
		uid[i], bits = digits[bits&15], bits>>4
	}
	return string(uid)
}
