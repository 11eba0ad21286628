// Package workstatus is the work status controller: it copies each member object's status and health to its Work.
//
// Nothing that it reports ever expires. An unreachable cluster keeps its last health.
//
// Simplified in the status of Works and bindings: a status has no times or messages. A claim that waits for its first pod is
// Bound like any other. After a restart there is no second in which a Work is not Applied because its member has not yet been
// probed. Nor does the wait for the cache of a member that loses packets then hold up dispatch to all others, as it really can until
// the link is back. A drain ends on a new PodDisruptionBudget's empty status in about half the runs, and did in 2 of 9 on real Karmada.
//
// Upstream: pkg/controllers/status/work_status_controller.go
package workstatus

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/host"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter"
	"github.com/karmasim/karmasim/internal/model/controllers/objectwatcher"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

type controller struct {
	*control.Context
	hosts       *host.Hosts
	objects     *objectwatcher.Watcher
	interpreter *interpreter.Interpreter
	// informers is the queue of Works whose watch must be begun again, and held marks the clusters of which that was told.
	informers host.Workers
	held      []bool
}

// Start runs the controller in every host.
func Start(p *control.Process, hosts *host.Hosts, objects *objectwatcher.Watcher) control.Controller {
	c := &controller{Context: p.Context, hosts: hosts, objects: objects, interpreter: interpreter.New(p)}
	queues := hosts.NewWorkers("workStatus", hosts.OfCopy, func(h *host.Host) machinery.Config {
		return p.AsyncWorker(machinery.Config{
			Name: "work-status-controller", Space: &p.CopyNames, Workers: h.Flags.WorkSyncs, WorkersFlag: "concurrent-work-syncs",
			Retry:    machinery.DefaultRetry,
			Restores: true, Reconcile: c.syncWorkStatus,
		})
	})
	c.startInformers(p)
	objects.Cache.On(func(old, updated *object.Copy) {
		if updated != nil && updated.Managed || updated == nil && old.Managed {
			queues.Add(machinery.IDOf(old, updated))
		}
	})
	return c
}

// Upstream: syncWorkStatus, handleDeleteEvent, updateResource, reflectStatus, interpretHealth
func (c *controller) syncWorkStatus(pass *machinery.Pass, id object.ID) machinery.Result {
	h := c.hosts.OfCopy(id)
	work, seen := h.Works.Get(id), c.objects.Cache.Get(id)
	if work == nil || work.Terminating || seen != nil && !seen.Managed {
		return machinery.Result{}
	}
	repairs := !c.Release.ExecutionRepairsDrift
	if seen == nil {
		if !repairs || work.Suspended && c.Release.SuspensionStopsRecreate {
			return machinery.Result{}
		}
		if work.Suspended {
			c.Bug(&c.Release.SuspensionStopsRecreate, c.CopyNames.Name(id), "it is made again, though dispatching is suspended")
		}
		return machinery.Outcome(c.recreateResourceIfNeeded(pass, h, work))
	}
	if repairs && !work.Suspended && c.objects.NeedsUpdate(work, seen) {
		if err := c.objects.Update(pass, work, seen); err != nil {
			return machinery.Outcome(err)
		}
	}
	report, err := c.interpreter.ReflectStatus(pass, seen)
	if err != nil {
		return machinery.Outcome(err)
	}
	if seen.Spec.Class != api.Plain {
		reflectKind(&report, seen)
	}
	report.Health, report.Mark = c.interpreter.InterpretHealth(pass, seen), seen.Mark
	var event trace.Event
	if report.Health != work.ManifestStatus.Health {
		event = c.CopyNames.Event(trace.HealthReported, id, "")
		event.Fact = report.Health.Fact()
	}
	return machinery.Outcome(h.SetWorkStatus(pass, id, event, func(s object.WorkStatus) object.WorkStatus {
		s.ManifestStatus = report
		return s
	}))
}

func (c *controller) recreateResourceIfNeeded(pass *machinery.Pass, h *host.Host, work *object.Work) error {
	failure := c.objects.Create(pass, work)
	pass.Post("SyncSucceed", "template")
	// Upstream only logs a failure of this write.
	_ = h.UpdateAppliedCondition(pass, work.ID, failure == nil)
	return failure
}
