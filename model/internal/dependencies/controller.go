// Package dependencies sends what a workload's pods refer to wherever the workload is scheduled.
//
// It follows spec.clusters only, so an evicted copy loses its ConfigMaps and Secrets at once.
package dependencies

import (
	"slices"

	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/model/internal/machinery"
	"github.com/karmasim/karmasim/model/internal/object"
	"github.com/karmasim/karmasim/model/internal/plane"
	"github.com/karmasim/karmasim/model/trace"
)

// parentUpdates is the number of metadata updates that a parent gets at first: a finalizer, then an annotation.
const parentUpdates = 2

type controller struct {
	*plane.Plane
	// attached lists, by parent, the bindings that may name it; parents lists, by dependency, who may need it.
	attached, parents map[object.ID][]object.ID
}

// Start runs the controller, if the gate PropagateDeps is on.
func Start(p *plane.Plane) {
	if !p.Karmada.Gates.PropagateDeps {
		return
	}
	c := &controller{Plane: p}
	queue := p.Controller("dependencies-distributor", &p.TemplateNames, p.Karmada.Manager.BindingSyncs, c.sync)
	p.Manager.Bindings.On(func(old, updated *object.Binding) {
		if (propagates(old) || propagates(updated)) && machinery.SpecChanged(old, updated) && (old != nil || len(updated.Clusters) > 0) {
			queue.Add(machinery.IDOf(old, updated))
		}
	})
	p.Manager.Templates.On(func(old, updated *object.Template) {
		if old == nil || updated != nil && (old.Spec != updated.Spec || old.Claim != updated.Claim) {
			for _, parent := range c.parents[updated.ID] {
				queue.Add(parent)
			}
		}
	})
}

func propagates(b *object.Binding) bool {
	return b != nil && b.Policy != nil && b.Policy.PropagateDeps && b.Source.Namespace != ""
}

func (c *controller) sync(pass *machinery.Pass, id object.ID) machinery.Result {
	if c.attached == nil {
		c.attached, c.parents = map[object.ID][]object.ID{}, map[object.ID][]object.ID{}
	}
	parent := c.Manager.Bindings.Get(id)
	var needed []object.ID
	if propagates(parent) && !parent.Terminating {
		template, err := c.FetchTemplate(pass, id)
		if template == nil {
			return machinery.Outcome(err)
		}
		if template.Spec.Class == api.Plain && len(template.Spec.Dependencies) == 0 && len(c.attached[id]) == 0 {
			return machinery.Result{}
		}
		pass.Post(1, 1)
		if parent, err = c.markParent(pass, parent); err != nil {
			return machinery.Outcome(err)
		}
		needed = c.known(id, template.Spec.Dependencies)
	}
	for _, dependency := range c.attached[id] {
		if !slices.Contains(needed, dependency) {
			if err := pass.QuickRetry(func() error { return c.detach(pass, id, dependency) }); err != nil {
				return machinery.Outcome(err)
			}
		}
	}
	c.attached[id] = needed
	for _, dependency := range needed {
		if err := pass.QuickRetry(func() error { return c.attach(pass, parent, dependency) }); err != nil {
			return machinery.Outcome(err)
		}
	}
	return machinery.Result{}
}

func (c *controller) markParent(pass *machinery.Pass, parent *object.Binding) (*object.Binding, error) {
	for parent.Depends < parentUpdates {
		parent = parent.Clone()
		parent.Depends++
		if err := c.Bindings.Write(pass, &c.Latency.BindingWrite, parent, trace.Event{}); err != nil {
			return nil, err
		}
	}
	return parent, nil
}

// known returns the dependencies that the scenario has at any time, and remembers who needs them.
func (c *controller) known(parent object.ID, refs []api.Ref) (ids []object.ID) {
	for _, ref := range refs {
		if id, ok := c.TemplateNames.Find(ref); ok {
			ids = append(ids, id)
			if !slices.Contains(c.attached[parent], id) {
				c.parents[id] = append(c.parents[id], parent)
			}
		}
	}
	return ids
}

func (c *controller) attach(pass *machinery.Pass, parent *object.Binding, id object.ID) error {
	template := c.Manager.Templates.Get(id)
	if template == nil {
		return nil
	}
	old, b := c.Manager.Bindings.Get(id), object.NewBinding(template)
	if old != nil {
		if old.Owner != template.Incarnation || old.Terminating {
			return machinery.ErrAlreadyExists
		}
		b = machinery.Revise(old)
	}
	i := slices.IndexFunc(b.RequiredBy, func(r object.Requirer) bool { return r.Binding == parent.ID })
	moved := i < 0 || !slices.Equal(b.RequiredBy[i].Clusters, parent.Clusters)
	if i < 0 {
		b.RequiredBy = append(slices.Clip(b.RequiredBy), object.Requirer{Binding: parent.ID, Clusters: parent.Clusters})
	} else if moved {
		b.RequiredBy = slices.Clone(b.RequiredBy)
		b.RequiredBy[i].Clusters = parent.Clusters
	}
	b.Source, b.TemplateVersion, b.TemplateUID = template.Spec, template.Version, template.UID
	c.inherit(b, parent)
	if !moved && b.TemplateVersion == old.TemplateVersion && b.Overwrite == old.Overwrite && b.Preserve == old.Preserve {
		return nil
	}
	if err := pass.Request(&c.Latency.BindingWrite); err != nil {
		return err
	}
	pass.Post(1, 1)
	var event trace.Event
	if c.Tracing {
		event = object.WorkloadEvent(trace.DependencyBound, id, c.TemplateNames.Name(parent.ID))
	}
	if old == nil {
		return c.Bindings.Create(b, event)
	}
	return c.Bindings.Update(b, event)
}

// inherit gives a dependency without a policy of its own the settings of its parents.
func (c *controller) inherit(b, parent *object.Binding) {
	if b.Policy != nil {
		return
	}
	b.Overwrite, b.Preserve = parent.Overwrite, parent.Preserve
	if !c.Release.SharedDependencyMerges {
		return
	}
	for _, requirer := range b.RequiredBy {
		if other := c.Manager.Bindings.Get(requirer.Binding); other != nil {
			b.Overwrite, b.Preserve = b.Overwrite || other.Overwrite, b.Preserve || other.Preserve
		}
	}
}

func (c *controller) detach(pass *machinery.Pass, parent, id object.ID) error {
	isParent := func(r object.Requirer) bool { return r.Binding == parent }
	read := c.Manager.Bindings.Get(id)
	if read == nil || !slices.ContainsFunc(read.RequiredBy, isParent) {
		return nil
	}
	b := machinery.Revise(read)
	b.RequiredBy = slices.DeleteFunc(slices.Clone(b.RequiredBy), isParent)
	return c.Bindings.Write(pass, &c.Latency.BindingWrite, b, trace.Event{})
}
