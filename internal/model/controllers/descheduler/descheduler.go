// Package descheduler is the process karmada-descheduler. It takes replicas that have long been
// unschedulable out of a cluster's share, and leaves placing them again to the scheduler.
//
// Simplified in the descheduler: it does not ask about a cluster with 0 replicas.
//
// Upstream: pkg/descheduler/{descheduler,core/filter,core/helper}.go
// Upstream: pkg/estimator/server/replica/replica.go
package descheduler

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/member"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const name = "descheduler"

type descheduler struct {
	*control.Context
	flags    *api.DeschedulerFlags
	worker   *machinery.Worker
	bindings control.Client[*object.Binding]
	// The estimators see the members and what is in them.
	members []control.Member
	copies  machinery.Remote[*object.Copy]

	// pending holds, by copy, the pods without a node as that cluster's estimator last saw them.
	pending map[object.ID][]member.Pods
	// Rounds fall at first plus a whole number of intervals, and are skipped while they could do nothing.
	first, roundAt sim.Time
	round          sim.Timer
	play           func(int)
}

// Start runs the descheduler, if one is installed.
func Start(p *control.Installation) control.Controller {
	if !p.Karmada.DeschedulerInstalled {
		return nil
	}
	d := &descheduler{Context: p.Context, flags: &p.Karmada.Descheduler, pending: map[object.ID][]member.Pods{}}
	process := p.NewComponent(name, d.flags.KubeAPI, &d.flags.LeaderFlags)
	if !p.Karmada.EstimatorInstalled || d.flags.EstimatorTimeout == 0 {
		p.Warn(warn.DeschedulerWithoutEstimator, "the descheduler moves nothing unless estimators answer it; "+
			"add scheduler-estimator to karmada.components, with a scheduler-estimator-timeout above 0")
		return nil
	}
	d.worker = process.NewWorker(machinery.Config{
		Name: name, Space: &p.TemplateNames, Workers: 1, Resume: machinery.Drop, Reconcile: d.reconcile,
		Retry: machinery.DefaultRetry,
	})
	d.play = d.descheduleOnce
	d.members, d.copies = p.Members, control.RemoteOf[*object.Copy](process)
	d.bindings = control.ClientOf[*object.Binding](process)
	d.bindings.On(func(_, updated *object.Binding) {
		if d.hasPending(updated) {
			d.expectWork()
		}
	})
	d.followPods(p.Fleet)
	p.AtTimeZero(func() { d.startRounds(p.Now() + p.Random().Named("descheduling phase").Within(0, d.flags.Interval)) })
	process.OnStart(func() { d.startRounds(p.Now() + 1) })
	return d
}

// movable reports whether the descheduler looks at the binding.
// Upstream: FilterBindings
func movable(b *object.Binding) bool {
	return b != nil && !b.Terminating && b.Applied != nil && core.FollowsCapacity(b.Applied) && MovesKind(b.Source)
}

// MovesKind reports whether the descheduler moves any object of the template's kind.
func MovesKind(t *api.Template) bool { return t.APIVersion == "apps/v1" && t.Kind == "Deployment" }

// Upstream: worker, GetUndesiredClusters, FillUnschedulableReplicas, updateScheduleResult
func (d *descheduler) reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	b := d.bindings.Get(id)
	if !movable(b) {
		return machinery.Result{}
	}
	clusters := slices.Clone(b.Clusters)
	var events []trace.Event
	for i, share := range clusters {
		var ready int32
		if entry := b.StatusItem(share.Cluster); entry != nil {
			ready = entry.Ready
		}
		if ready >= share.Replicas {
			continue
		}
		copyID, found := d.CopyNames.Find(id, share.Cluster)
		if !found || d.copies.Truth().Get(copyID) == nil {
			// That estimator finds no Deployment, and one failed call drops all the answers.
			return machinery.Result{}
		}
		if stuck, _ := d.unschedulable(copyID); stuck > 0 && stuck <= share.Replicas {
			clusters[i].Replicas = max(share.Replicas-stuck, ready)
			// The pods have waited for the whole threshold, and for up to an interval besides.
			counted := d.Now() - d.flags.UnschedulableThreshold
			pass.Timed("unschedulable-threshold", id, share.Cluster, counted, d.Now())
			pass.Timed("descheduling-interval", id, share.Cluster, counted-d.flags.Interval, counted)
			events = append(events, d.CopyNames.Change(trace.Descheduled, copyID, share.Replicas, clusters[i].Replicas))
		}
	}
	if len(events) == 0 {
		return machinery.Result{}
	}
	revised := machinery.Revise(b)
	revised.Clusters = clusters
	err := d.bindings.Write(pass, &d.Latency.BindingWrite, revised, events[0])
	if err == nil {
		for _, event := range events[1:] {
			d.Aside(event)
		}
	}
	if object.IsFreshRefusal(err) {
		d.Aside(object.WorkloadEvent(trace.ScheduleKept, b.ID, "the descheduler's cut is refused, as "+err.Error()))
	}
	pass.Post("DescheduleBindingSucceed", "binding", "template")
	return machinery.Outcome(err)
}
