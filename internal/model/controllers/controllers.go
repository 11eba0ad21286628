// Package controllers lists every controller. Each lives in a package below this one, and sees only package control.
//
// A line that begins with "Upstream:" is the trail to what is modelled. In a package's comment it names files, those
// of Karmada v1.18.2 unless a repository comes first. On a function it names the functions in them that it stands for.
// A function without one has upstream's name, or is the model's own. One name stands for its cluster-scoped twin too.
//
// Simplified in Karmada as a whole: the controllers of services, ingresses, remedies and certificates are left out. Their names
// in the flag controllers are accepted, and change nothing.
//
// Upstream: cmd/controller-manager/app/controllermanager.go
package controllers

import (
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/applicationfailover"
	"github.com/karmasim/karmasim/internal/model/controllers/autoscaler"
	"github.com/karmasim/karmasim/internal/model/controllers/binding"
	"github.com/karmasim/karmasim/internal/model/controllers/bindingstatus"
	"github.com/karmasim/karmasim/internal/model/controllers/cluster"
	"github.com/karmasim/karmasim/internal/model/controllers/clusterstatus"
	"github.com/karmasim/karmasim/internal/model/controllers/dependencies"
	"github.com/karmasim/karmasim/internal/model/controllers/descheduler"
	"github.com/karmasim/karmasim/internal/model/controllers/detector"
	"github.com/karmasim/karmasim/internal/model/controllers/execution"
	"github.com/karmasim/karmasim/internal/model/controllers/federatedresourcequota"
	"github.com/karmasim/karmasim/internal/model/controllers/garbagecollector"
	"github.com/karmasim/karmasim/internal/model/controllers/gracefuleviction"
	"github.com/karmasim/karmasim/internal/model/controllers/host"
	"github.com/karmasim/karmasim/internal/model/controllers/namespace"
	"github.com/karmasim/karmasim/internal/model/controllers/objectwatcher"
	"github.com/karmasim/karmasim/internal/model/controllers/rebalancer"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler"
	"github.com/karmasim/karmasim/internal/model/controllers/taintmanager"
	"github.com/karmasim/karmasim/internal/model/controllers/taintpolicy"
	"github.com/karmasim/karmasim/internal/model/controllers/ttlafterfinished"
	"github.com/karmasim/karmasim/internal/model/controllers/workstatus"
)

// Running is the controllers of one run. Steps act on the two that are named.
type Running struct {
	Hosts       *host.Hosts
	Autoscalers *autoscaler.Autoscalers

	all, changes []control.Controller
}

// Start runs them all. Their order is that in which they hear of a change.
// The changes are the proposals and extensions, which have filled the hooks already.
func Start(manager *control.Process, changes []control.Controller) *Running {
	r := &Running{Hosts: host.Start(manager), changes: changes}
	objects := objectwatcher.Start(manager, r.Hosts)
	r.all = []control.Controller{
		objects,
		binding.Start(manager),
		detector.Start(manager),
		garbagecollector.Start(manager.Installation),
		ttlafterfinished.Start(manager.Installation),
		namespace.Start(manager),
		federatedresourcequota.Start(manager),
		dependencies.Start(manager),
		execution.Start(manager, r.Hosts, objects),
		workstatus.Start(manager, r.Hosts, objects),
		bindingstatus.Start(manager),
		clusterstatus.Start(manager, r.Hosts),
		cluster.Start(manager, r.Hosts),
		taintpolicy.Start(manager),
		taintmanager.Start(manager),
		gracefuleviction.Start(manager),
		applicationfailover.Start(manager),
	}
	for _, start := range manager.Hooks.Controllers {
		r.all = append(r.all, start(manager))
	}
	r.all = append(r.all, rebalancer.Start(manager))
	r.Autoscalers = autoscaler.Start(manager)
	r.all = append(r.all, scheduler.Start(manager.Installation), descheduler.Start(manager.Installation))
	return r
}
