package dependencies

import (
	"cmp"
	"errors"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

var errClusterScoped = errors.New("a dependency has no namespace for its binding")

// handleDependentResource has one dependency follow its parent. One that is missing costs a live read, and is skipped.
func (c *controller) handleDependentResource(pass *machinery.Pass, parent *object.Binding, ref api.Ref) error {
	id, known := c.TemplateNames.Find(ref)
	if !known {
		return pass.Request(&c.Latency.TemplateRead)
	}
	template, err := c.templates.Fetch(pass, &c.Latency.TemplateRead, id)
	if template == nil {
		return err
	}
	if ref.Namespace == "" {
		c.Warn(warn.InterpreterFails, "a script lists "+ref.String()+" as a dependency, but Karmada cannot attach a cluster-scoped object; give it a policy")
		return errClusterScoped
	}
	if !slices.Contains(c.attached[parent.ID], id) {
		c.attached[parent.ID] = append(c.attached[parent.ID], id)
	}
	if !c.Release.DependencyUpdateRetries {
		return c.createOrUpdateAttachedBinding(pass, parent, template)
	}
	return pass.QuickRetry(func() error { return c.createOrUpdateAttachedBinding(pass, parent, template) })
}

func (c *controller) createOrUpdateAttachedBinding(pass *machinery.Pass, parent *object.Binding,
	template *object.Template) error {
	old, b := c.bindings.Get(template.ID), object.NewBinding(template)
	if old != nil {
		if old.Owner != template.Incarnation || old.Terminating {
			return machinery.ErrAlreadyExists
		}
		b = machinery.Revise(old)
	}
	i := slices.IndexFunc(b.RequiredBy, func(r object.BindingSnapshot) bool { return r.Binding == parent.ID })
	moved := i < 0 || !slices.Equal(b.RequiredBy[i].Clusters, parent.Clusters)
	if i < 0 {
		b.RequiredBy = append(slices.Clip(b.RequiredBy), object.BindingSnapshot{Binding: parent.ID, Clusters: parent.Clusters})
	} else if moved {
		b.RequiredBy = slices.Clone(b.RequiredBy)
		b.RequiredBy[i].Clusters = parent.Clusters
	}
	b.SetResource(template)
	c.inherit(b, parent)
	changed := moved || b.TemplateVersion != old.TemplateVersion || b.Overwrite != old.Overwrite || b.Preserve != old.Preserve
	if !changed && c.Release.DependencyUpdateRetries {
		return nil
	}
	bindings, err := c.bindings.Request(pass, &c.Latency.BindingWrite)
	if err != nil {
		return err
	}
	if !changed {
		if live := bindings.Get(b.ID); live == nil || live.Version != old.Version {
			return machinery.ErrConflict
		}
		return nil
	}
	var event trace.Event
	if c.Tracing {
		event = object.WorkloadEvent(trace.DependencyBound, b.ID, c.TemplateNames.Name(parent.ID))
	}
	return bindings.Save(b, event)
}

// inherit gives a dependency the settings of its parents. Older releases take those of
// the parent at hand, and let its preservation overrule even the dependency's own policy.
func (c *controller) inherit(b, parent *object.Binding) {
	switch {
	case c.Release.SharedDependencyMerges:
		c.merge(b)
	case b.Policy == nil:
		b.Overwrite, b.Preserve = parent.Overwrite, parent.Preserve
	default:
		b.Preserve = parent.Preserve
	}
}

// merge gives a dependency without a policy of its own each setting that any of its parents has.
// Upstream: detectAndResolveConflictResolution, detectAndResolvePreserveOnDeletion
func (c *controller) merge(b *object.Binding) {
	if b.Policy != nil {
		return
	}
	b.Overwrite, b.Preserve = false, false
	for _, requirer := range b.RequiredBy {
		if parent := c.bindings.Get(requirer.Binding); parent != nil {
			b.Overwrite, b.Preserve = b.Overwrite || parent.Overwrite, b.Preserve || parent.Preserve
		}
	}
}

// removeOrphanAttachedBindings lets go of what the parent no longer lists. A failure does not stop the later ones.
func (c *controller) removeOrphanAttachedBindings(pass *machinery.Pass, parent object.ID) (failure error) {
	for _, id := range c.attached[parent] {
		if !slices.Contains(c.recorded[parent], c.TemplateNames.Ref(id)) {
			failure = cmp.Or(failure, c.detach(pass, parent, id))
		}
	}
	return failure
}

// Upstream: removeScheduleResultFromAttachedBindings
func (c *controller) detach(pass *machinery.Pass, parent, id object.ID) error {
	isParent := func(r object.BindingSnapshot) bool { return r.Binding == parent }
	read := c.bindings.Get(id)
	if read == nil || !slices.ContainsFunc(read.RequiredBy, isParent) {
		return nil
	}
	b := machinery.Revise(read)
	b.RequiredBy = slices.DeleteFunc(slices.Clone(b.RequiredBy), isParent)
	if c.Release.SharedDependencyMerges {
		c.merge(b)
	}
	return c.bindings.Write(pass, &c.Latency.BindingWrite, b, trace.Event{})
}
