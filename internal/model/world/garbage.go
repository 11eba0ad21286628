package world

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/model/trace"
)

// collectGarbage plays Kubernetes' garbage collector, which deletes a binding after its template.
func collectGarbage(p *plane.Plane) {
	var queue *machinery.Worker
	collect := func(pass *machinery.Pass, id object.ID) machinery.Result {
		if err := pass.Request(&p.Latency.BindingWrite); err != nil {
			return machinery.Outcome(err)
		}
		b, owner := p.Bindings.Get(id), p.Templates.Get(id)
		if b == nil || owner != nil && owner.Incarnation == b.Owner {
			return machinery.Result{}
		}
		return machinery.Outcome(p.Bindings.Delete(id, trace.Event{}))
	}
	orphaned := func(id object.ID) {
		if queue == nil {
			process := p.NewComponent("kube-controller-manager", api.RateLimit{QPS: 20, Burst: 30})
			process.Client.Link = &p.Link
			queue = process.NewWorker(machinery.Config{
				Name: "garbage-collector", Space: &p.TemplateNames, Workers: 20, Retry: machinery.DefaultRetry, Reconcile: collect,
			})
		}
		queue.Add(id)
	}
	p.Templates.Observe(func(old, updated *object.Template) {
		if updated == nil {
			orphaned(old.ID)
		}
	})
	p.Bindings.Observe(func(old, created *object.Binding) {
		if old == nil {
			if owner := p.Templates.Get(created.ID); owner == nil || owner.Incarnation != created.Owner {
				orphaned(created.ID)
			}
		}
	})
}
