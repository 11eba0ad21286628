// Package garbagecollector is Kubernetes' garbage collector on the control plane. It deletes a binding after its template.
//
// Upstream: kubernetes/kubernetes pkg/controller/garbagecollector/garbagecollector.go
package garbagecollector

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

type collector struct {
	*control.Context
	templates machinery.Remote[*object.Template]
	bindings  machinery.Remote[*object.Binding]
}

// Start runs it in a process of its own. Its caches are taken to be never late.
func Start(installation *control.Installation) control.Controller {
	p := installation.NewProcess("kube-controller-manager", api.RateLimit{QPS: 20, Burst: 30})
	p.Client.Link = &p.Link
	c := &collector{p.Context, control.RemoteOf[*object.Template](p), control.RemoteOf[*object.Binding](p)}
	queue := p.NewWorker(machinery.Config{
		Name: "garbage-collector", Space: &p.TemplateNames, Workers: 20, Retry: machinery.DefaultRetry,
		Reconcile: c.attemptToDeleteItem,
	})
	c.templates.Truth().Observe(func(old, updated *object.Template) {
		if updated == nil {
			queue.Add(old.ID)
		}
	})
	c.bindings.Truth().Observe(func(old, created *object.Binding) {
		if old == nil && c.isDangling(created) {
			queue.Add(created.ID)
		}
	})
	return c
}

func (c *collector) isDangling(b *object.Binding) bool {
	owner := c.templates.Truth().Get(b.ID)
	return owner == nil || owner.Incarnation != b.Owner
}

func (c *collector) attemptToDeleteItem(pass *machinery.Pass, id object.ID) machinery.Result {
	bindings, err := c.bindings.Request(pass, &c.Latency.BindingWrite)
	if err != nil {
		return machinery.Outcome(err)
	}
	if b := bindings.Get(id); b == nil || !c.isDangling(b) {
		return machinery.Result{}
	}
	return machinery.Outcome(bindings.Delete(id, trace.Event{}))
}
