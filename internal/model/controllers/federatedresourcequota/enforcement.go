package federatedresourcequota

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// enforcementController counts a quota's use afresh: when its limits change, when a binding goes, and once a period.
// It wakes no binding that was refused. Each waits for its own next retry.
type enforcementController struct {
	*control.Context
	quotas   *machinery.Cache[*object.FederatedResourceQuota]
	statuses control.Client[*status]
	queue    *machinery.Worker
	// counted is the sum over the cached bindings of each namespace, kept as they change.
	counted map[string]usage

	resync func(int)
	ticker sim.Timer
	tickAt sim.Time
}

func startEnforcement(p *control.Process, w *webhook) *enforcementController {
	c := &enforcementController{
		Context:  p.Context,
		quotas:   control.CacheOf[*object.FederatedResourceQuota](p),
		statuses: control.Client[*status]{Cache: w.statuses.Informer(p.Process, &p.Latency.Watch), Remote: w.statuses.Remote()},
		counted:  map[string]usage{},
	}
	c.queue = p.NewController(machinery.Config{
		Name: "federated-resource-quota-enforcement-controller", Space: &p.OtherNames, Workers: 1, Reconcile: c.collectQuotaStatus,
	})
	c.quotas.On(func(old, updated *object.FederatedResourceQuota) {
		if old != nil && updated != nil && !slices.Equal(old.Spec.Overall, updated.Spec.Overall) {
			c.queue.Add(updated.ID)
		}
	})
	// A quota and its status are one object upstream. Here the status is the later of the two to be made.
	c.statuses.On(func(old, created *status) {
		if old == nil {
			c.queue.Add(created.ID)
		}
	})
	control.CacheOf[*object.Binding](p).On(func(old, updated *object.Binding) {
		if !c.Release.QuotaCountsScheduled && updated != nil && len(w.byNamespace[updated.Source.Namespace]) > 0 &&
			updated.ScheduledReason == string(core.SchedulerError) && wantedUsage(updated).exceeds(calculateResourceUsage(updated)) {
			c.BugOf(&c.Release.QuotaCountsScheduled, updated.ID, "a FederatedResourceQuota counts the replicas that it asks for, though they were not placed")
		}
		if !machinery.SpecChanged(old, updated) {
			return
		}
		namespace := c.TemplateNames.Ref(machinery.IDOf(old, updated)).Namespace
		c.count(namespace, old, updated)
		if updated == nil {
			for _, id := range w.byNamespace[namespace] {
				c.queue.Add(id)
			}
		}
	})
	c.resync, w.refused = c.enqueueAll, c.awaitTick
	period := p.Karmada.Manager.ResourceQuotaSyncPeriod
	p.AtTimeZero(func() {
		c.setTicker(c.Now()+c.Random().Named("quota recalculation").Within(0, period), sim.Background)
		c.warnOfLateQuotas()
	})
	p.OnStart(func() {
		clear(c.counted)
		c.setTicker(c.Now()+period, sim.Background)
	})
	return c
}

func (c *enforcementController) count(namespace string, old, updated *object.Binding) {
	usageOf := calculateResourceUsage
	if !c.Release.QuotaCountsScheduled {
		usageOf = wantedUsage
	}
	if c.counted[namespace] == nil {
		c.counted[namespace] = usage{}
	}
	c.counted[namespace].add(usageOf(old), -1)
	c.counted[namespace].add(usageOf(updated), 1)
}

// Upstream: Reconcile, collectQuotaStatus, calculateUsedWithResourceBinding
func (c *enforcementController) collectQuotaStatus(pass *machinery.Pass, id object.ID) machinery.Result {
	quota, read := c.quotas.Get(id), c.statuses.Get(id)
	if read == nil {
		return machinery.Result{}
	}
	if quota == nil {
		return machinery.Outcome(machinery.ErrNotFound)
	}
	pass.Post("CollectOverallStatusSucceed", "quota")
	counted, updated := c.counted[quota.Spec.Namespace], read.Clone()
	if read.exported {
		less := usage{}
		less.add(counted, -1)
		updated.exported, updated.others = false, less.within(quota.Spec.Overall, read.used)
	} else if updated.used = counted.within(quota.Spec.Overall, read.others); slices.Equal(updated.used, read.used) {
		return machinery.Result{}
	}
	return machinery.Outcome(c.statuses.Write(pass, &c.Latency.PolicyWrite, updated, trace.Event{}))
}

func (c *enforcementController) enqueueAll(int) {
	for _, quota := range c.quotas.All() {
		if quota != nil {
			c.queue.Add(quota.ID)
		}
	}
	c.setTicker(c.Now()+c.Karmada.Manager.ResourceQuotaSyncPeriod, sim.Background)
}

func (c *enforcementController) setTicker(at sim.Time, urgency sim.Urgency) {
	c.Cancel(c.ticker)
	if c.Karmada.Manager.ResourceQuotaSyncPeriod > 0 {
		c.tickAt, c.ticker = at, c.At(at, urgency, c.resync, 0)
	}
}

// awaitTick returns by how much the status on which a write was refused is too high. The run then goes on until the next count.
func (c *enforcementController) awaitTick(id object.ID, resource string) (surplus int64) {
	s, counted := c.statuses.Truth().Get(id), c.counted[c.OtherNames.Ref(id).Namespace]
	if s.exported {
		return 0
	}
	surplus = s.used.Amount(resource) - s.others.Amount(resource) - counted[resource]
	if surplus > 0 && c.Pending(c.ticker) {
		c.setTicker(c.tickAt, sim.Essential)
	}
	return surplus
}

// warnOfLateQuotas is for time zero. A quota takes back no replica, so one that is exceeded came after them.
func (c *enforcementController) warnOfLateQuotas() {
	for _, quota := range c.quotas.All() {
		if quota == nil || quota.Spec.UID != "" {
			continue
		}
		for _, limit := range quota.Spec.Overall {
			if used := c.statuses.Truth().Get(quota.ID).used.Amount(limit.Name); used > limit.Value {
				c.Warn(warn.QuotaExceededAtStart, fmt.Sprintf(
					"%s: %s allows %s %s, and %s is used at time zero, since it arrived after the workloads; "+
						"to have it hold them back, list it before them",
					quota.Spec.Position, quota.Spec.Ref, limit.Name, api.Spell(limit.Name, limit.Value), api.Spell(limit.Name, used)))
				break
			}
		}
	}
}
