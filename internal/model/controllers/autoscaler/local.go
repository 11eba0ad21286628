package autoscaler

import (
	"fmt"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

// kubernetesDefaults are the flags of a member's own controller manager.
var kubernetesDefaults = api.AutoscalerFlags{
	SyncPeriod: 15 * time.Second, DownscaleStabilization: 5 * time.Minute,
	CPUInitializationPeriod: 5 * time.Minute, InitialReadinessDelay: 30 * time.Second, Tolerance: 0.1,
}

// local runs the HorizontalPodAutoscalers of all members, by the IDs of their copies. Each sees only its own
// member and needs no link. Its passes take no time, and an error is tried again at the usual period.
type local struct {
	*control.Context
	autoscalers *Autoscalers
	members     []control.Member
	copies      *machinery.Store[*object.Copy]
	worker      *machinery.Worker
	loops       []*loop
	seen        observation
}

func startLocal(a *Autoscalers) control.Controller {
	const name, workers = "horizontal-pod-autoscaler", 5
	p := a.manager
	c := &local{Context: p.Context, autoscalers: a, members: p.Members, copies: control.RemoteOf[*object.Copy](p).Truth()}
	c.worker = p.NewProcess(name, api.RateLimit{}).NewWorker(machinery.Config{
		Name: name, Space: &p.CopyNames, Workers: workers, Restores: true, Reconcile: c.reconcile,
	})
	c.copies.Observe(c.copyChanged)
	return c
}

func (c *local) copyChanged(old, updated *object.Copy) {
	id := machinery.IDOf(old, updated)
	l := machinery.At(c.loops, id)
	var spec *api.AutoscalerSpec
	if updated != nil {
		spec = updated.Spec.Autoscaler
	}
	if l == nil && spec == nil || l != nil && l.spec == spec {
		return
	}
	if l == nil {
		m := &c.members[c.CopyNames.Pair(id).Cluster]
		l = &loop{autoscalers: c.autoscalers, worker: c.worker, key: id, cluster: m.ID, flags: &kubernetesDefaults, owner: c}
		*machinery.Slot(&c.loops, id) = l
	}
	fresh := l.spec == nil
	l.setSpec(spec)
	if spec != nil {
		l.warnOfNoLoad()
	}
	// Kubernetes queues a new autoscaler behind its rate limiter, and a change waits for the next pass.
	if fresh {
		c.worker.AddAfter(id, l.period())
	}
}

func (c *local) woken(l *loop) {
	if c.members[l.cluster].Dead {
		l.forget()
	}
}

func (c *local) reconcile(_ *machinery.Pass, id object.ID) machinery.Result {
	l, s := c.loops[id], &c.seen
	if l.spec == nil {
		return machinery.Result{}
	}
	l.beginPass()
	s.begin(l.template, nil)
	d, target := c.observe(l)
	l.remember(s, &d)
	if d.moves(s) {
		c.warnOfRevert(l, target)
		scaled := machinery.Revise(target)
		scaled.Replicas = d.verdict.replicas
		if err := c.copies.Update(scaled, l.moveEvent(s, &d)); err != nil {
			d = decision{err: err}
		} else {
			l.moved(s, &d)
		}
	}
	l.complain(s, &d)
	return l.rest(&d)
}

func (c *local) observe(l *loop) (decision, *object.Copy) {
	m, s := &c.members[l.cluster], &c.seen
	var target *object.Copy
	if l.template != none {
		if id, ok := c.CopyNames.Find(l.template, m.ID); ok {
			target = c.copies.Get(id)
		}
	}
	switch {
	case m.Dead:
		return decision{lasting: true}, nil
	case target == nil:
		return failure(errNoTarget), nil
	case !namesGroup(l.spec.TargetAPIVersion, &target.Spec.Meta):
		return failure(errWrongAPIVersion), nil
	case !scalable(target.Spec):
		return failure(errNotScalable), nil
	case target.Replicas == 0:
		// Scaling to zero switches an autoscaler off.
		return decision{lasting: true}, nil
	}
	s.spec, s.current = target.Spec, target.Replicas
	s.list(m, target)
	if !c.autoscalers.servers[m.ID].down {
		s.sources = append(s.sources, object.Located{Cluster: m.ID, Copy: target.ID})
	}
	return l.decide(s, func(*api.Metric) {}), target
}

func (c *local) warnOfRevert(l *loop, target *object.Copy) {
	if target.Managed && !interpreter.RetainsReplicas(target.Spec) {
		c.Warn(warn.ReplicasNotRetained, fmt.Sprintf("a HorizontalPodAutoscaler scales %s inside the members, "+
			"and Karmada puts the scheduled count back; only a Deployment with the label %s: \"true\" keeps a member's own count",
			l.spec.Target, retainLabel))
	}
}
