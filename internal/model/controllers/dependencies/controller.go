// Package dependencies sends what a workload's pods refer to wherever the workload is scheduled.
//
// It follows spec.clusters only, so an evicted copy loses its ConfigMaps and Secrets at once.
//
// Simplified in dependencies: changes of the dependencies themselves have no queue, and their list is not updated when only its
// order changes.
//
// Upstream: pkg/dependenciesdistributor/{dependencies_distributor,policy_utils}.go
package dependencies

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// The marks that a parent gets, each by an update of its own, counted in Binding.Depends.
const (
	hasFinalizer = iota + 1
	hasAnnotation
)

// The controller's tables stand for labels and annotations, so a restart keeps them.
type controller struct {
	*control.Context
	templates control.Client[*object.Template]
	bindings  control.Client[*object.Binding]

	interpreter *interpreter.Interpreter

	// recorded holds, by parent, the dependencies that its annotation lists.
	recorded map[object.ID][]api.Ref
	// attached lists, by parent, the bindings that may name it; parents lists, by dependency, who needs it.
	attached, parents map[object.ID][]object.ID
	byLabel           byLabel
	// listings is empty in releases that watch every dependency.
	listings map[object.ID]listing
	missed   func(dependency int)
}

// Start runs the controller, if the gate PropagateDeps is on.
// Upstream: SetupWithManager, reconcileResourceTemplate
func Start(p *control.Process) control.Controller {
	if !p.Karmada.Gates.PropagateDeps {
		return nil
	}
	c := &controller{
		Context:   p.Context,
		templates: control.ClientOf[*object.Template](p),
		bindings:  control.ClientOf[*object.Binding](p),
		recorded:  map[object.ID][]api.Ref{},
		attached:  map[object.ID][]object.ID{},
		parents:   map[object.ID][]object.ID{},
		listings:  map[object.ID]listing{},

		interpreter: interpreter.New(p),
	}
	c.missed = c.tellIfBehind
	queue := p.NewController(machinery.Config{
		Name: "dependencies-distributor", Space: &p.TemplateNames, Workers: p.Karmada.Manager.BindingSyncs, WorkersFlag: "concurrent-resourcebinding-syncs",
		Restores: true, Reconcile: c.Reconcile,
	})
	c.bindings.On(func(old, updated *object.Binding) {
		awaitsSchedule := old == nil && len(updated.Clusters) == 0
		if (propagates(old) || propagates(updated)) && machinery.SpecChanged(old, updated) && !awaitsSchedule {
			queue.Add(machinery.IDOf(old, updated))
		}
	})
	c.templates.On(func(old, updated *object.Template) {
		if old == nil || updated != nil && (old.Spec != updated.Spec || old.Claim != updated.Claim) {
			for _, parent := range slices.Concat(c.parents[updated.ID], c.selecting(updated)) {
				if c.notices(parent, updated.Spec) {
					queue.Add(parent)
				} else {
					c.After(mendingTime, c.missed, int(updated.ID))
				}
			}
		}
	})
	return c
}

func propagates(b *object.Binding) bool {
	return b != nil && b.Policy != nil && b.Policy.PropagateDeps && b.Source.Namespace != ""
}

// Upstream: Reconcile, handleIndependentBindingDeletion, syncScheduleResultToAttachedBindings
func (c *controller) Reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	parent := c.bindings.Get(id)
	if !propagates(parent) || parent.Terminating {
		c.record(id, nil)
		delete(c.byLabel.selectors, id)
		return machinery.Outcome(c.removeOrphanAttachedBindings(pass, id))
	}
	template, err := c.templates.Fetch(pass, &c.Latency.TemplateRead, id)
	if template == nil {
		return machinery.Outcome(err)
	}
	if !c.interpreter.ListsDependencies(template.Spec) {
		return machinery.Result{}
	}
	refs, selectors, err := c.interpreter.GetDependencies(pass, template)
	if err != nil {
		return machinery.Outcome(err)
	}
	if !c.Release.EveryDependencyWatched {
		c.listings[id] = list(pass, template.Spec, refs, selectors)
	}
	refs = c.withSelected(refs, id, selectors)
	if template.Spec.Class == api.Plain && len(refs) == 0 && len(c.recorded[id]) == 0 && len(c.attached[id]) == 0 {
		return machinery.Result{}
	}
	pass.Post("GetDependenciesSucceed, SyncScheduleResultToDependenciesSucceed", "template", "binding")
	if err := c.markParent(pass, parent, refs); err != nil {
		return machinery.Outcome(err)
	}
	if err := c.removeOrphanAttachedBindings(pass, id); err != nil {
		return machinery.Outcome(err)
	}
	var failure error
	for _, ref := range refs {
		failure = cmp.Or(failure, c.handleDependentResource(pass, parent, ref))
	}
	return machinery.Outcome(failure)
}

// markParent adds the finalizer, and keeps the annotation that lists the dependencies up to date.
// Upstream: addFinalizer, recordDependencies
func (c *controller) markParent(pass *machinery.Pass, parent *object.Binding, refs []api.Ref) error {
	mark := func(read *object.Binding, marks uint8) error {
		parent = read.Clone()
		parent.Depends = marks
		return c.bindings.Write(pass, &c.Latency.BindingWrite, parent, trace.Event{})
	}
	if parent.Depends < hasFinalizer {
		if err := mark(parent, hasFinalizer); err != nil {
			return err
		}
	}
	if parent.Depends == hasAnnotation && slices.Equal(c.recorded[parent.ID], refs) {
		return nil
	}
	appliedAtFirst := parent.Applied
	err := pass.QuickRetry(func() error {
		undoes := !c.Release.DependencyListKeepsOthers && parent.Applied != appliedAtFirst
		if undoes {
			parent = parent.Clone()
			parent.Applied = appliedAtFirst
		}
		err := mark(parent, hasAnnotation)
		if undoes && err == nil {
			c.BugOf(&c.Release.DependencyListKeepsOthers, parent.ID,
				"recording its dependencies undid the scheduler's record of its placement, from which evictions take their tolerations")
		}
		if cached := c.bindings.Get(parent.ID); err != nil && cached != nil {
			parent = cached
		}
		return err
	})
	if err == nil {
		c.record(parent.ID, refs)
	}
	return err
}

// record notes a parent's dependencies. Those that the scenario never has need no watching.
func (c *controller) record(parent object.ID, refs []api.Ref) {
	for _, ref := range c.recorded[parent] {
		if id, ok := c.TemplateNames.Find(ref); ok && !slices.Contains(refs, ref) {
			c.parents[id] = slices.DeleteFunc(c.parents[id], func(other object.ID) bool { return other == parent })
		}
	}
	for _, ref := range refs {
		if id, ok := c.TemplateNames.Find(ref); ok && !slices.Contains(c.recorded[parent], ref) {
			c.parents[id] = append(c.parents[id], parent)
		}
	}
	c.recorded[parent] = refs
}
