package autoscaler

import (
	"cmp"
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const cronController = "cronfederatedhpa-controller"

// cron is the CronFederatedHPA controller. Its timers never end, so no run waits for them.
type cron struct {
	*control.Context
	cache     *machinery.Cache[*object.CronFederatedHPA]
	templates machinery.Remote[*object.Template]

	manager *control.Process
	// timers holds one for each rule, by the ID of its object.
	timers [][]sim.Timer
}

func startCron(p *control.Process) control.Controller {
	c := &cron{
		Context:   p.Context,
		cache:     control.CacheOf[*object.CronFederatedHPA](p),
		templates: control.RemoteOf[*object.Template](p),
		manager:   p,
	}
	// The rules follow the scenario's calendar, which starts at time zero.
	p.AtTimeZero(func() {
		c.cache.On(func(old, updated *object.CronFederatedHPA) {
			if machinery.SpecChanged(old, updated) {
				c.arm(machinery.IDOf(old, updated))
			}
		})
		for id := range c.cache.All() {
			c.arm(object.ID(id))
		}
	})
	return c
}

// Upstream: Reconcile, processCronRule, CreateCronJobForExecutor
func (c *cron) arm(id object.ID) {
	for _, timer := range *machinery.Slot(&c.timers, id) {
		c.Cancel(timer)
	}
	stored := c.cache.Get(id)
	if stored == nil {
		return
	}
	c.timers[id] = make([]sim.Timer, len(stored.Spec.Rules))
	for i, rule := range stored.Spec.Rules {
		if !rule.Suspended {
			c.armRule(id, stored.Spec, i)
		}
	}
}

func (c *cron) armRule(id object.ID, spec *api.CronFederatedHPA, index int) {
	rule := &spec.Rules[index]
	next := rule.Schedule.Next(c.manager.World.Start.Add(c.Now() - c.Origin))
	if next.IsZero() {
		return
	}
	c.timers[id][index] = c.At(c.Origin+next.Sub(c.manager.World.Start), sim.Distant, func(int) {
		// A firing that falls in an outage is not made up. The restart arms the rule again.
		if c.cache.Get(id) == nil {
			return
		}
		c.armRule(id, spec, index)
		c.SetCause(0)
		occasion := fmt.Sprintf("%s rule %s at %s", spec.Ref, rule.Name, c.Now()-c.Origin)
		c.manager.Go(cronController, occasion, func(pass *machinery.Pass) { c.RunCronFederatedHPARule(pass, spec, rule) })
	}, 0)
}

func (c *cron) RunCronFederatedHPARule(pass *machinery.Pass, spec *api.CronFederatedHPA, rule *api.CronRule) {
	why := "rule " + rule.Name + " of " + spec.String()
	err := pass.QuickRetry(func() error {
		if spec.Target.Kind == "FederatedHPA" {
			return c.ScaleFHPA(pass, spec, rule)
		}
		return c.ScaleWorkloads(pass, spec, rule, why)
	})
	if err != nil && !pass.Aborted() {
		message := why + " failed: " + err.Error()
		c.Aside(c.RefEvent(trace.AutoscalerError, spec.Target, message))
		c.Warn(warn.CronRuleFailed, message)
	}
}

func (c *cron) ScaleWorkloads(pass *machinery.Pass, spec *api.CronFederatedHPA, rule *api.CronRule, why string) error {
	var templates *machinery.Store[*object.Template]
	for range requestsPerPass {
		var err error
		if templates, err = c.templates.Request(pass, &c.Latency.TemplateRead); err != nil {
			return err
		}
	}
	id, ok := c.TemplateNames.Find(spec.Target)
	if !ok || templates.Get(id) == nil {
		return errNoTarget
	}
	t := templates.Get(id)
	switch {
	// A custom kind may be served at several versions.
	case !namesGroup(spec.TargetAPIVersion, &t.Spec.Meta), !t.Spec.IsCustom() && !namesVersion(spec.TargetAPIVersion, &t.Spec.Meta):
		return errWrongAPIVersion
	case !scalable(t.Spec):
		return errNotScalable
	case rule.TargetReplicas == nil || *rule.TargetReplicas == t.Replicas:
		return nil
	case t.Replicas == 0 && !c.Release.CronScalesFromZero:
		why += " reports success, but in this release it cannot scale up from 0"
		event := object.WorkloadEvent(trace.AutoscalerHeld, id, why)
		event.To = *rule.TargetReplicas
		c.Aside(event)
		c.Warn(warn.CronFromZero, event.Detail+"; that is fixed in "+c.FixedIn(&c.Release.CronScalesFromZero)+", or keep one replica")
		return nil
	}
	event := object.WorkloadEvent(trace.Autoscaled, id, why+" is due")
	return writeScale(c.Context, c.templates, pass, t, *rule.TargetReplicas, event)
}

func (c *cron) ScaleFHPA(pass *machinery.Pass, spec *api.CronFederatedHPA, rule *api.CronRule) error {
	read, _ := c.manager.Server.Live(spec.Target).(*api.FederatedHPA)
	if read == nil {
		return errNoTarget
	}
	if !namesVersion(spec.TargetAPIVersion, &read.Meta) {
		return errWrongAPIVersion
	}
	least := *cmp.Or(rule.TargetMinReplicas, &read.Spec.MinReplicas)
	most := *cmp.Or(rule.TargetMaxReplicas, &read.Spec.MaxReplicas)
	if least == read.Spec.MinReplicas && most == read.Spec.MaxReplicas {
		return nil
	}
	if err := pass.Request(&c.Latency.PolicyWrite); err != nil {
		return err
	}
	if c.manager.Server.Live(spec.Target) != api.Object(read) {
		return machinery.ErrConflict
	}
	// The editor brings the webhook, which refuses bounds that cross.
	moved, err := c.Editor.Merge(read, fmt.Appendf(nil, `{"spec":{"minReplicas":%d,"maxReplicas":%d}}`, least, most))
	if err != nil {
		return err
	}
	return c.manager.Server.Put(moved)
}
