// Package ttlafterfinished is Kubernetes' controller of that name on the control plane, where each of Karmada's installers
// switches it on. It deletes a Job's template some time after the members' reports have ended it.
//
// Upstream: kubernetes/kubernetes pkg/controller/ttlafterfinished/ttlafterfinished_controller.go
// Upstream: pkg/resourceinterpreter/default/native/prune/prune.go
package ttlafterfinished

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

type controller struct {
	*control.Context
	templates machinery.Remote[*object.Template]
	// finishedAt stands for the time in each finished Job's condition.
	finishedAt map[object.ID]sim.Time
	queue      *machinery.Worker
}

// Start runs it in a process of its own, if the world has a Job. Its cache is taken to be never late.
func Start(installation *control.Installation) control.Controller {
	if !installation.Mentions(isJob) {
		return nil
	}
	p := installation.NewProcess("ttl-after-finished", api.RateLimit{QPS: 20, Burst: 30})
	p.Client.Link = &p.Link
	c := &controller{Context: p.Context, templates: control.RemoteOf[*object.Template](p), finishedAt: map[object.ID]sim.Time{}}
	c.queue = p.NewWorker(machinery.Config{
		Name: "ttl-after-finished", Space: &p.TemplateNames, Workers: 5, Retry: machinery.DefaultRetry,
		Resume: c.resume, Reconcile: c.processJob,
	})
	c.templates.Truth().Observe(func(old, updated *object.Template) {
		if updated != nil && updated.Status.Phase.Ended() && (old == nil || !old.Status.Phase.Ended()) {
			c.finishedAt[updated.ID] = c.Stamp()
		}
		if expires(old) || expires(updated) {
			c.queue.Add(machinery.IDOf(old, updated))
		}
	})
	return c
}

// resume takes an exported Job to have finished just now.
func (c *controller) resume(id object.ID) {
	c.finishedAt[id] = c.Stamp()
	c.queue.Add(id)
}

func isJob(o api.Object) bool {
	t, ok := o.(*api.Template)
	return ok && t.Class == api.Job
}

func expires(t *object.Template) bool {
	return t != nil && t.Spec.Job.TimeToLive != nil && t.Status.Phase.Ended()
}

// Upstream: processJob, processTTL
func (c *controller) processJob(pass *machinery.Pass, id object.ID) machinery.Result {
	job, err := c.templates.Read(pass, &c.Latency.TemplateRead, id)
	if !expires(job) {
		return machinery.Outcome(err)
	}
	ttl := *job.Spec.Job.TimeToLive
	if left := c.finishedAt[id] + ttl - c.Now(); left > 0 {
		return machinery.AtExpiry(left)
	}
	if job.Spec.Labels[control.ProtectionLabel] == "Always" {
		c.Aside(object.WorkloadEvent(trace.ObjectRefused, id, control.ErrProtected.Error()))
		return machinery.Result{}
	}
	return machinery.Outcome(c.templates.Delete(pass, &c.Latency.TemplateWrite, id, object.WorkloadEvent(trace.JobExpired, id, "")))
}
