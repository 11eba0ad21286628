// Package descheduler is the process karmada-descheduler. It takes replicas that have long been
// unschedulable out of a cluster's share, and leaves placing them again to the scheduler.
package descheduler

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const name = "descheduler"

type descheduler struct {
	*plane.Plane
	flags    *api.DeschedulerFlags
	worker   *machinery.Worker
	bindings *machinery.Cache[*object.Binding]

	// pending holds, by copy, the pods without a node as that cluster's estimator last saw them.
	pending map[object.ID][]plane.Pods
	// Rounds fall at first plus a whole number of intervals, and are skipped while they could do nothing.
	first, roundAt sim.Time
	round          sim.Timer
}

// New starts the descheduler. It returns nil if none is installed.
func New(p *plane.Plane) *machinery.Process {
	if !p.Karmada.DeschedulerInstalled {
		return nil
	}
	d := &descheduler{Plane: p, flags: &p.Karmada.Descheduler, pending: map[object.ID][]plane.Pods{}}
	process := p.NewComponent(name, d.flags.KubeAPI)
	if !p.Karmada.EstimatorInstalled || d.flags.EstimatorTimeout == 0 {
		p.Recorder.Warn(warn.DeschedulerWithoutEstimator, "the descheduler moves nothing unless estimators answer it; "+
			"add scheduler-estimator to karmada.components, with a scheduler-estimator-timeout above 0")
		return process
	}
	d.worker = process.NewWorker(machinery.Config{
		Name: name, Space: &p.TemplateNames, Workers: 1, Reconcile: d.reconcile,
		Retry: api.RetryFlags{BaseDelay: 5 * time.Millisecond, MaxDelay: 1000 * time.Second, Bucket: api.RateLimit{QPS: 10, Burst: 100}},
	})
	d.bindings = p.Bindings.Informer(process, &p.Latency.Watch)
	d.bindings.On(func(_, updated *object.Binding) {
		if d.hasPending(updated) {
			d.expectWork()
		}
	})
	d.followPods()
	p.AtTimeZero(func() { d.startRounds(p.Now() + p.Random.Named("descheduling phase").Within(0, d.flags.Interval)) })
	process.OnStart(func() { d.startRounds(p.Now() + 1) })
	return process
}

// movable reports whether the descheduler looks at the binding.
func movable(b *object.Binding) bool {
	return b != nil && !b.Terminating && b.Applied != nil && core.FollowsCapacity(b.Applied) &&
		b.Source.APIVersion == "apps/v1" && b.Source.Kind == "Deployment"
}

func (d *descheduler) reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	b := d.bindings.Get(id)
	if !movable(b) || d.Settling && d.Imported(id) {
		return machinery.Result{}
	}
	clusters := slices.Clone(b.Clusters)
	var events []trace.Event
	for i, share := range clusters {
		var ready int32
		if entry := b.Entry(share.Cluster); entry != nil {
			ready = entry.Ready
		}
		if ready >= share.Replicas {
			continue
		}
		copyID, found := d.CopyNames.Find(id, share.Cluster)
		if !found || d.Copies.Get(copyID) == nil {
			// That estimator finds no Deployment, and one failed call drops all the answers.
			return machinery.Result{}
		}
		if stuck, _ := d.unschedulable(copyID); stuck > 0 && stuck <= share.Replicas {
			clusters[i].Replicas = max(share.Replicas-stuck, ready)
			event := d.CopyNames.Event(trace.Descheduled, copyID, "")
			event.From, event.To = share.Replicas, clusters[i].Replicas
			events = append(events, event)
		}
	}
	if len(events) == 0 {
		return machinery.Result{}
	}
	revised := machinery.Revise(b)
	revised.Clusters = clusters
	err := d.Bindings.Write(pass, &d.Latency.BindingWrite, revised, events[0])
	if err == nil {
		for _, event := range events[1:] {
			d.Aside(event)
		}
	}
	pass.Post(1, 2)
	return machinery.Outcome(err)
}
