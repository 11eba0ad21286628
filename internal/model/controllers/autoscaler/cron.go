package autoscaler

import (
	"cmp"
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const cronController = "cronfederatedhpa-controller"

// cron is the CronFederatedHPA controller. Its timers never end, so they do not keep a run from settling.
type cron struct {
	*plane.Plane
	cache *machinery.Cache[*object.CronFederatedHPA]
	// timers holds one for each rule, by the ID of its object.
	timers [][]sim.Timer
}

func startCron(p *plane.Plane) {
	c := &cron{Plane: p, cache: p.Crons.Informer(p.Manager.Process, &p.Latency.Watch)}
	c.cache.On(func(old, updated *object.CronFederatedHPA) {
		if !p.Settling && machinery.SpecChanged(old, updated) {
			c.arm(machinery.IDOf(old, updated))
		}
	})
	p.AtTimeZero(func() {
		for id := range c.cache.All() {
			c.arm(object.ID(id))
		}
	})
}

func (c *cron) arm(id object.ID) {
	for int(id) >= len(c.timers) {
		c.timers = append(c.timers, nil)
	}
	for _, timer := range c.timers[id] {
		c.Cancel(timer)
	}
	stored := c.cache.Get(id)
	if stored == nil {
		return
	}
	c.timers[id] = make([]sim.Timer, len(stored.Spec.Rules))
	for i, rule := range stored.Spec.Rules {
		if rule.Suspended {
			continue
		}
		c.armRule(id, stored.Spec, i)
		if c.World.Duration == 0 {
			c.Recorder.Warn(warn.CronWithoutDuration, fmt.Sprintf(
				"%s fires for ever, and a run with no duration ends without waiting for it; set duration", stored.Spec.Ref))
		}
	}
}

func (c *cron) armRule(id object.ID, spec *api.CronFederatedHPA, index int) {
	rule := &spec.Rules[index]
	next := rule.Schedule.Next(c.World.Start.Add(c.Now() - c.Origin))
	if next.IsZero() {
		return
	}
	c.timers[id][index] = c.At(c.Origin+next.Sub(c.World.Start), sim.Background, func(int) {
		// A firing that falls in an outage is not made up. The restart arms the rule again.
		if c.cache.Get(id) == nil {
			return
		}
		c.armRule(id, spec, index)
		c.Cause = 0
		occasion := fmt.Sprintf("%s rule %s at %s", spec.Ref, rule.Name, c.Now()-c.Origin)
		c.Manager.Go(cronController, occasion, func(pass *machinery.Pass) { c.fire(pass, spec, rule) })
	}, 0)
}

func (c *cron) fire(pass *machinery.Pass, spec *api.CronFederatedHPA, rule *api.CronRule) {
	why := "rule " + rule.Name + " of " + spec.String()
	err := pass.QuickRetry(func() error {
		if spec.Target.Kind == "FederatedHPA" {
			return c.moveBounds(pass, spec.Target, rule)
		}
		return c.scale(pass, spec.Target, rule, why)
	})
	if err != nil && !pass.Aborted() {
		message := why + " failed: " + err.Error()
		event := object.WorkloadEvent(trace.AutoscalerError, trace.None, message)
		if id, ok := c.TemplateNames.Find(spec.Target); ok {
			event.Workload = id
		}
		c.Aside(event)
		c.Recorder.Warn(warn.CronRuleFailed, message)
	}
}

func (c *cron) scale(pass *machinery.Pass, target api.Ref, rule *api.CronRule, why string) error {
	for range requestsPerPass {
		if err := pass.Request(&c.Latency.TemplateRead); err != nil {
			return err
		}
	}
	id, ok := c.TemplateNames.Find(target)
	if !ok || c.Templates.Get(id) == nil {
		return errNoTarget
	}
	t := c.Templates.Get(id)
	switch {
	case !scalable(t.Spec):
		return errNotScalable
	case rule.TargetReplicas == nil || *rule.TargetReplicas == t.Replicas:
		return nil
	case t.Replicas == 0 && !c.Release.CronScalesFromZero:
		event := object.WorkloadEvent(trace.AutoscalerHeld, id, why+" reports success, but in this release it cannot scale up from 0")
		event.To = *rule.TargetReplicas
		c.Aside(event)
		c.Recorder.Warn(warn.CronFromZero, event.Detail+"; upgrade Karmada, or keep one replica")
		return nil
	}
	return writeScale(c.Plane, pass, t, *rule.TargetReplicas, object.WorkloadEvent(trace.Autoscaled, id, why+" is due"))
}

func (c *cron) moveBounds(pass *machinery.Pass, target api.Ref, rule *api.CronRule) error {
	read, _ := c.Live(target).(*api.FederatedHPA)
	if read == nil {
		return errNoTarget
	}
	least, most := *cmp.Or(rule.TargetMinReplicas, &read.Spec.MinReplicas), *cmp.Or(rule.TargetMaxReplicas, &read.Spec.MaxReplicas)
	if least == read.Spec.MinReplicas && most == read.Spec.MaxReplicas {
		return nil
	}
	if err := pass.Request(&c.Latency.PolicyWrite); err != nil {
		return err
	}
	if c.Live(target) != api.Object(read) {
		return machinery.ErrConflict
	}
	// The editor brings the webhook, which refuses bounds that cross.
	moved, err := c.World.Editor.Merge(read, fmt.Appendf(nil, `{"spec":{"minReplicas":%d,"maxReplicas":%d}}`, least, most))
	if err != nil {
		return err
	}
	return c.Put(moved)
}
