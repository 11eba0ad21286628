package trap

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func (f *finder) tolerationTooShort() {
	check := func(subject *api.Meta, p *policy, t *api.Template) {
		failover := p.Spec.Failover
		if failover == nil || failover.Application == nil {
			return
		}
		startup, origin := f.podStartup(p, t)
		startup += t.Rollout.MinReady
		if toleration := failover.Application.Toleration(); toleration < startup {
			f.report(subject, "pods take %s to start %s and count as Unhealthy meanwhile, but the application failover of %s tolerates only %s, "+
				"so each new copy is evicted in turn%s", startup, origin, p.Ref, toleration, f.cure("raise tolerationSeconds above the start-up time"))
		}
	}
	for _, t := range f.templates {
		if f.steady(t.holder) && t.Pod != nil && f.unhealthyWhileStarting(t.Template) {
			check(&t.Meta, t.holder, t.Template)
		}
	}
	for _, p := range f.policies {
		if f.bare && !p.selectsAny {
			check(&p.Meta, p, &api.Template{Pod: &api.PodTemplate{}})
		}
	}
}

// podStartup returns how long a template's pods may take to start under a policy, and where that figure comes from.
func (f *finder) podStartup(p *policy, t *api.Template) (time.Duration, string) {
	if t.Pod.Startup != nil {
		return slow(t.Pod.Startup), "by its own podStartup"
	}
	if slowest := first(f.outlookOf(p.PropagationPolicy).feasible, nil); slowest != nil {
		return slow(&slowest.Timing.PodStartup), "in " + slowest.Cluster.Name
	}
	if !f.bare {
		return 0, "by their minReadySeconds"
	}
	usual := api.MeasuredMemberTiming().PodStartup.Max
	if delay := probeDelay(t); delay > usual {
		return delay, "by their probes' initialDelaySeconds"
	}
	return usual, "by default"
}

// probeDelay is all that a manifest says of how long its pods take to start.
func probeDelay(t *api.Template) (longest time.Duration) {
	if t.Document == nil {
		return 0
	}
	for _, container := range source.Items(source.FromJSON(t.Document.JSON()), "spec", "template", "spec", "containers") {
		for _, probe := range []string{"readinessProbe", "startupProbe"} {
			delay, _ := source.ParseDuration(source.Text(container, probe, "initialDelaySeconds")) // 0 if there is none
			longest = max(longest, delay)
		}
	}
	return longest
}

// slow is a time that a draw often reaches.
func slow(d *api.Distribution) time.Duration { return max(d.Median, d.P90, d.Mean, d.Max) }

func (a *Analysis) hasHealthRule(t *api.Template) bool {
	scripted, customized := a.judgedByScript[t.API()]
	return scripted || t.Health != api.NoHealthRule && (!t.Described || !customized)
}

// unhealthyWhileStarting is false where only a run can tell, as for a script.
func (a *Analysis) unhealthyWhileStarting(t *api.Template) bool {
	return a.hasHealthRule(t) && !a.judgedByScript[t.API()] && t.Health != api.HealthyWhenStarted && t.Health != api.HealthyWhenPlaced
}

// alwaysHealthy passes over a Service or ConfigMap that only shares the policy of a workload.
func (f *finder) alwaysHealthy() {
	for _, t := range f.templates {
		if !f.steady(t.holder) || !failsOver(t.holder.PropagationPolicy) || t.Class == api.Plain && !t.IsCustom() && t.holder.holdsPods {
			continue
		}
		if !f.hasHealthRule(t.Template) || t.Health == api.HealthyAlways && !f.judgedByScript[t.API()] {
			f.report(&t.Meta, "Karmada holds every such %s Healthy, so the application failover of %s never moves it%s", t.Kind, t.holder.Ref,
				f.cure("add a ResourceInterpreterCustomization with healthInterpretation for the kind, or remove failover.application"))
		}
	}
}

func failsOver(p *api.PropagationPolicy) bool {
	return p.Spec.Failover != nil && p.Spec.Failover.Application != nil
}
