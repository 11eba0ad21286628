// Package bindingstatus gathers the Works' reports into their binding, and sums them into the template.
//
// A change of the binding's clusters does not wake it, nor does a Work that starts
// terminating. That is why an entry can outlive the schedule that it was made for.
//
// Upstream: pkg/controllers/status/{rb_status_controller,common}.go
// Upstream: pkg/{util/helper/workstatus,resourceinterpreter/default/native/aggregatestatus}.go
package bindingstatus

import (
	"errors"
	"slices"

	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

type controller struct {
	*control.Context
	bindings  control.Client[*object.Binding]
	works     *machinery.Cache[*object.Work]
	templates machinery.Remote[*object.Template]

	interpreter *interpreter.Interpreter

	// wanted is scratch space, by cluster.
	wanted []bool
	// refused holds, by template, the incarnation whose refused status has had its event.
	refused []uint32
}

// Start runs the controller.
func Start(p *control.Process) control.Controller {
	if p.Karmada.Manager.Disabled["bindingStatus"] {
		return nil
	}
	c := &controller{
		Context:   p.Context,
		bindings:  control.ClientOf[*object.Binding](p),
		works:     control.CacheOf[*object.Work](p),
		templates: control.RemoteOf[*object.Template](p),
		wanted:    make([]bool, len(p.Members)),

		interpreter: interpreter.New(p),
	}
	queue := p.NewController(machinery.Config{
		Name: "binding-status-controller", Space: &p.TemplateNames, Workers: p.Karmada.Manager.BindingSyncs, WorkersFlag: "concurrent-resourcebinding-syncs",
		Restores: true, Reconcile: c.syncBindingStatus,
	})
	c.works.On(func(old, updated *object.Work) {
		if old != nil && (updated == nil || old.WorkStatus != updated.WorkStatus) {
			queue.Add(p.CopyNames.Pair(old.ID).Template)
		}
	})
	c.bindings.On(func(old, updated *object.Binding) {
		if updated != nil && updated.LastScheduledTime != object.Unset && c.wakes(old, updated) {
			queue.Add(updated.ID)
		}
	})
	return c
}

func (c *controller) wakes(old, updated *object.Binding) bool {
	for _, regather := range c.Hooks.RegatherStatus {
		if old != nil && regather(old, updated) {
			return true
		}
	}
	return old == nil || old.TemplateVersion != updated.TemplateVersion
}

func (c *controller) syncBindingStatus(pass *machinery.Pass, id object.ID) machinery.Result {
	b := c.bindings.Get(id)
	if b == nil || b.Terminating {
		return machinery.Result{}
	}
	entries := c.assembleWorkStatus(b)
	var mark string
	if c.Hooks.MarkStatus != nil {
		mark = c.Hooks.MarkStatus(b)
	}
	if err := pass.QuickRetry(func() error { return c.writeAggregatedStatus(pass, id, entries, mark) }); err != nil {
		pass.Post("AggregateStatusFailed", "binding")
		return machinery.Outcome(err)
	}
	if !c.interpreter.Aggregates(b.Source) {
		return machinery.Result{}
	}
	return machinery.Outcome(pass.QuickRetry(func() error { return c.updateResourceStatus(pass, id, entries) }))
}

var noStatus object.ManifestStatus

func (c *controller) assembleWorkStatus(b *object.Binding) []object.AggregatedStatusItem {
	copies := c.CopyNames.Of(b.ID)
	entries := make([]object.AggregatedStatusItem, 0, len(copies))
	last := &noStatus
	for _, at := range copies {
		work := c.works.Get(at.Copy)
		if work == nil || work.Terminating || work.Binding != b.Incarnation {
			continue
		}
		entry := object.AggregatedStatusItem{Cluster: at.Cluster, ManifestStatus: &noStatus}
		if work.Applied == object.ConditionTrue {
			// Most Works say what they did before, or what their neighbour does.
			if before := b.StatusItem(at.Cluster); before != nil && *before.ManifestStatus == work.ManifestStatus {
				last = before.ManifestStatus
			} else if *last != work.ManifestStatus {
				last = new(work.ManifestStatus)
			}
			entry.Applied, entry.ManifestStatus = true, last
		}
		entries = append(entries, entry)
	}
	return entries
}

// Upstream: AggregateResourceBindingWorkStatus
func (c *controller) writeAggregatedStatus(pass *machinery.Pass, id object.ID,
	entries []object.AggregatedStatusItem, mark string) error {
	read := c.bindings.Get(id)
	if read == nil {
		return machinery.ErrNotFound
	}
	applied := c.worksFullyApplied(read, entries)
	if applied == read.FullyApplied && slices.EqualFunc(entries, read.AggregatedStatus, object.AggregatedStatusItem.Equal) && mark == read.StatusMark {
		return nil
	}
	b := read.Clone()
	b.AggregatedStatus, b.FullyApplied = entries, applied
	b.StatusMark = mark
	if err := c.bindings.Write(pass, &c.Latency.BindingStatusWrite, b, c.healthEvent(read, entries)); err != nil {
		return err
	}
	pass.Post("AggregateStatusSucceed", "binding")
	return nil
}

func (c *controller) worksFullyApplied(b *object.Binding, entries []object.AggregatedStatusItem) bool {
	clear(c.wanted)
	wanted := 0
	b.EachWantedCluster(func(cluster object.ID) {
		if !c.wanted[cluster] {
			c.wanted[cluster] = true
			wanted++
		}
	})
	return wanted > 0 && wanted == len(entries) &&
		!slices.ContainsFunc(entries, func(e object.AggregatedStatusItem) bool { return !e.Applied || !c.wanted[e.Cluster] })
}

// healthEvent is about the first entry whose health has changed.
func (c *controller) healthEvent(old *object.Binding, entries []object.AggregatedStatusItem) trace.Event {
	if !c.Records(old.ID) {
		return trace.Event{}
	}
	for _, entry := range entries {
		before := old.StatusItem(entry.Cluster)
		if before == nil && entry.Health != object.Unknown || before != nil && before.Health != entry.Health {
			return trace.Event{Reason: trace.HealthGathered, Workload: old.ID, Cluster: entry.Cluster, Fact: entry.Health.Fact()}
		}
	}
	return trace.Event{}
}

// Upstream: updateResourceStatus, aggregateDeploymentStatus
func (c *controller) updateResourceStatus(pass *machinery.Pass, id object.ID, entries []object.AggregatedStatusItem) error {
	live, err := c.templates.Read(pass, &c.Latency.TemplateRead, id)
	if live == nil {
		return err
	}
	status, err := c.interpreter.AggregateStatus(pass, live, entries, aggregateStatus(live, entries))
	if err != nil {
		return err
	}
	if status == live.Status {
		return nil
	}
	if why := c.validateJobStatus(live, status); why != nil {
		return c.refuse(pass, live, why)
	}
	updated := live.Clone()
	updated.Status = status
	if err := c.templates.Write(pass, &c.Latency.TemplateWrite, updated, trace.Event{}); err != nil {
		return err
	}
	pass.Post("AggregateStatusSucceed", "template")
	return nil
}

var errNoFailureTarget = errors.New("Karmada sends the condition Failed without FailureTarget") //nolint:staticcheck // a name

// validateJobStatus is the API server's check of a Job's status, which the one installed from v1.16 on makes.
func (c *controller) validateJobStatus(job *object.Template, status object.TemplateStatus) error {
	switch started := job.Status.StartTime; {
	case !c.Release.FailedJobStatusRefused || !isJob(job.Spec):
		return nil
	case started != 0 && started != status.StartTime && !job.Spec.Job.Suspended:
		const fault = "the Job's start time would change, so its status stays as it is and it never ends on the control plane"
		return errors.New(c.Bug(&c.Release.JobStartTimeKept, c.TemplateNames.Name(job.ID), fault))
	case status.Phase == object.PhaseFailed:
		return errNoFailureTarget
	}
	return nil
}

// refuse is the API server's answer to a status that it does not take. Karmada retries for ever.
func (c *controller) refuse(pass *machinery.Pass, job *object.Template, why error) error {
	if _, err := c.templates.Request(pass, &c.Latency.TemplateWrite); err != nil {
		return err
	}
	if told := machinery.Slot(&c.refused, job.ID); *told != job.Incarnation {
		*told = job.Incarnation
		c.Aside(object.WorkloadEvent(trace.StatusRefused, job.ID, why.Error()))
	}
	pass.Post("AggregateStatusFailed", "template")
	return why
}
