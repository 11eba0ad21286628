// Package binding is the binding controller: it keeps one Work for each cluster that a binding needs.
//
// Upstream: pkg/controllers/{binding/binding_controller,binding/common,ctrlutil/work}.go
// Upstream: pkg/util/helper/binding.go
package binding

import (
	"errors"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter"
	"github.com/karmasim/karmasim/internal/model/controllers/overridemanager"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/controllers/selection"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	name         = "binding-controller"
	directlyPoll = 5 * time.Second
)

var errWorkTerminating = errors.New("an earlier Work for that cluster is still being deleted")

type controller struct {
	*control.Context
	templates control.Client[*object.Template]
	bindings  control.Client[*object.Binding]
	works     control.Client[*object.Work]
	overrides *overridemanager.Manager

	interpreter *interpreter.Interpreter

	queue *machinery.Worker

	bindingIndex selection.Index
	// wanted is scratch space, by cluster.
	wanted []bool
	// stalled holds, by binding, the cluster whose Work was last said to wait for a purge, plus one.
	stalled []object.ID
	// overruled holds, by copy, what was last said of a Work that does not have its share.
	overruled map[object.ID]overruling
}

// Start runs the controller.
func Start(p *control.Process) control.Controller {
	c := &controller{
		Context:   p.Context,
		templates: control.ClientOf[*object.Template](p),
		bindings:  control.ClientOf[*object.Binding](p),
		works:     control.ClientOf[*object.Work](p),
		overrides: overridemanager.New(p),
		overruled: map[object.ID]overruling{},
		wanted:    make([]bool, len(p.Members)),

		interpreter: interpreter.New(p),
	}
	if p.Karmada.Manager.Disabled["binding"] {
		return nil
	}
	c.queue = p.NewController(machinery.Config{
		Name: name, Space: &p.TemplateNames, Workers: p.Karmada.Manager.BindingSyncs, WorkersFlag: "concurrent-resourcebinding-syncs",
		Restores: true, Reconcile: c.syncBinding,
	})
	overridden := p.Mentions(control.Is[*api.OverridePolicy])
	c.bindings.On(func(old, updated *object.Binding) {
		if overridden && updated != nil && (old == nil || old.Source != updated.Source) {
			c.bindingIndex.AddObject(updated.ID, &updated.Source.Meta)
		}
		if machinery.SpecChanged(old, updated) {
			c.queue.Add(machinery.IDOf(old, updated))
		}
	})
	control.CacheOf[*object.OverridePolicy](p).On(c.overrideChanged)
	return c
}

// Upstream: newOverridePolicyFunc
func (c *controller) overrideChanged(old, updated *object.OverridePolicy) {
	if !machinery.SpecChanged(old, updated) {
		return
	}
	for _, policy := range [...]*object.OverridePolicy{old, updated} {
		if policy == nil {
			continue
		}
		for _, id := range c.bindingIndex.Objects(policy.Spec.ResourceSelectors) {
			if b := c.bindings.Get(id); b != nil && overridemanager.Applies(policy.Spec, &b.Source.Meta) {
				c.queue.Add(id)
			}
		}
	}
}

// syncBinding acts on every generation, whether or not the scheduler has seen it.
// Upstream: Reconcile, syncBinding, removeOrphanWorks, removeFinalizer
func (c *controller) syncBinding(pass *machinery.Pass, id object.ID) machinery.Result {
	b := c.bindings.Get(id)
	if b == nil {
		return machinery.Result{}
	}
	for _, orphan := range c.findOrphanWorks(b) {
		event := c.CopyNames.Event(trace.WorkDeleted, orphan, "")
		if err := c.works.Delete(pass, &c.Latency.WorkStatusWrite, orphan, event); err != nil {
			return machinery.Outcome(err)
		}
	}
	if b.Terminating {
		return machinery.Outcome(c.bindings.RemoveFinalizer(pass, &c.Latency.BindingWrite, b, trace.Event{}))
	}
	if c.checkDirectPurgeOrphanWorks(b) {
		return machinery.Recheck(directlyPoll)
	}
	template, err := c.templates.Fetch(pass, &c.Latency.TemplateRead, id)
	if template == nil {
		return machinery.Outcome(err)
	}
	err = c.ensureWork(pass, b, template)
	pass.Post("SyncWorkSucceed", "binding", "template")
	return machinery.Outcome(err)
}

// findOrphanWorks lists the binding's Works that no cluster of it, of a binding that requires it or of a kept eviction calls for.
func (c *controller) findOrphanWorks(b *object.Binding) (orphans []object.ID) {
	clear(c.wanted)
	if !b.Terminating {
		b.EachWantedCluster(func(cluster object.ID) { c.wanted[cluster] = true })
	}
	for _, at := range c.CopyNames.Of(b.ID) {
		if c.wanted[at.Cluster] {
			continue
		}
		work, live := c.works.Get(at.Copy), c.works.Truth().Get(at.Copy)
		if work != nil && work.Binding == b.Incarnation {
			orphans = append(orphans, at.Copy)
		} else if work == nil && live != nil && !live.Terminating && live.Binding == b.Incarnation {
			c.warnOfLostWrite(at.Copy)
		}
	}
	return orphans
}

func (c *controller) checkDirectPurgeOrphanWorks(b *object.Binding) bool {
	waits := c.Release.DirectlyWaits && slices.ContainsFunc(b.GracefulEvictionTasks, func(task object.GracefulEvictionTask) bool {
		id, known := c.CopyNames.Find(b.ID, task.FromCluster)
		return task.PurgeMode == api.Directly && known && c.works.Get(id) != nil
	})
	var stalled object.ID
	if waits && len(b.Clusters) > 0 {
		stalled = b.Clusters[0].Cluster + 1
	}
	if stalled != machinery.At(c.stalled, b.ID) {
		*machinery.Slot(&c.stalled, b.ID) = stalled
		if stalled > 0 {
			id := c.CopyNames.ID(b.ID, b.Clusters[0].Cluster)
			c.Note(c.CopyNames.Event(trace.WorkHeld, id, "purgeMode Directly waits until the old copy is gone"))
		}
	}
	return waits
}

// ensureWork writes one Work after another. A failure does not stop the later ones.
// Upstream: ensureWork, mergeTargetClusters
func (c *controller) ensureWork(pass *machinery.Pass, b *object.Binding, template *object.Template) (failure error) {
	targets := b.Clusters
	for _, requirer := range b.RequiredBy {
		for _, target := range requirer.Clusters {
			if !core.Lists(targets, target.Cluster) {
				targets = append(slices.Clip(targets), target)
			}
		}
	}
	shared := c.newWorkTemplate(b, template, targets)
	for i, target := range targets {
		id := c.CopyNames.ID(b.ID, target.Cluster)
		manifest, err := c.manifest(pass, &shared, i)
		if err == nil {
			err = pass.QuickRetry(func() error { return c.createOrUpdateWork(pass, &shared, id, &manifest) })
		}
		if err != nil {
			failure = err
			staleRead := errors.Is(err, machinery.ErrConflict) || errors.Is(err, machinery.ErrAlreadyExists)
			if !staleRead && c.queue.Failures(b.ID) == 0 {
				c.Aside(c.CopyNames.Event(trace.WorkHeld, id, err.Error()))
			}
		}
	}
	return failure
}

func (c *controller) createOrUpdateWork(pass *machinery.Pass, r *workTemplate, id object.ID, manifest *object.Manifest) error {
	b, cluster := r.binding, c.CopyNames.Pair(id).Cluster
	suspended := b.Suspension != nil && shouldSuspendDispatching(b.Suspension, c.ClusterName(cluster))
	old := c.works.Get(id)
	if old != nil {
		if old.Terminating {
			return errWorkTerminating
		}
		sameSettings := old.Suspended == suspended && old.Preserve == b.Preserve && old.Overwrite == overwrites(b, manifest)
		if sameSettings && old.Manifest == *manifest && old.Binding == b.Incarnation {
			live := c.works.Truth().Get(id)
			if live != old && (live == nil || live.Terminating || live.Manifest != *manifest || live.Suspended != suspended) {
				c.warnOfLostWrite(id)
			}
			return nil
		}
	}
	work := &object.Work{Header: machinery.Header{ID: id, Finalizer: true}}
	event := c.CopyNames.Change(trace.WorkCreated, id, 0, manifest.Replicas)
	if old != nil {
		*work, event.Reason, event.From = *old, trace.WorkUpdated, old.Replicas
		work.Generation++
	}
	work.Manifest, work.Binding = *manifest, b.Incarnation
	work.Suspended, work.Preserve = suspended, b.Preserve
	work.Overwrite = overwrites(b, manifest)
	return c.works.Write(pass, &c.Latency.WorkWrite, work, event)
}

// warnOfLostWrite changes nothing that the controller does. Works do not wake it, so a pass that
// trusts a cache which lacks the write of the pass before leaves the Work wrong until the binding changes again.
func (c *controller) warnOfLostWrite(id object.ID) {
	const why = "the controller's cache did not show its own last write yet, so it saw nothing to correct"
	c.Aside(c.CopyNames.Event(trace.WorkHeld, id, why))
	c.Warn(warn.StaleWorkCache, "in this run the binding controller missed a correction of "+c.CopyNames.Name(id)+
		", as its cache lagged behind its own write; that rare race is Karmada's own, "+
		"and any later change of the binding mends it")
}

func shouldSuspendDispatching(s *api.Suspension, cluster string) bool {
	return s.Dispatching || s.DispatchingOnClusters != nil && slices.Contains(s.DispatchingOnClusters.ClusterNames, cluster)
}
