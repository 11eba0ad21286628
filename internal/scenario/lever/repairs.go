package lever

import (
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// This file has the levers for troubles other than the loss of a cluster.

// ApplicationFailover has the policies of some workloads move them once they have been Unhealthy for some seconds.
// It leaves alone a policy that is that quick already.
func (f Fleet) ApplicationFailover(workloads []string, seconds int64) Lever {
	const field = "spec.failover.application.decisionConditions.tolerationSeconds"
	l := Lever{Family: Tolerations, Name: "fail over when unhealthy", Rungs: 1}
	for _, p := range f.policiesOf(workloads) {
		from := "none"
		if failover := p.Spec.Failover; failover != nil && failover.Application != nil {
			if failover.Application.Toleration().Seconds() <= float64(seconds) {
				continue
			}
			from = tolerationText(failover.Application.Toleration().Seconds())
		}
		change := inObject(&p.Meta, field, written(&p.Meta, field), source.Number(seconds),
			"the application failover", from, "after "+tolerationText(float64(seconds)))
		l.add(func(int) *Change { return change })
		l.propagateDeps(p)
	}
	return l
}

// PropagateDeps has the policies of some workloads send along what their pods need.
func (f Fleet) PropagateDeps(workloads []string) Lever {
	l := Lever{Family: Placement, Name: "propagate dependencies", Rungs: 1}
	for _, p := range f.policiesOf(workloads) {
		l.propagateDeps(p)
	}
	return l
}

func (l *Lever) propagateDeps(p *api.PropagationPolicy) {
	const field = "spec.propagateDeps"
	if !p.Spec.PropagateDeps {
		change := inObject(&p.Meta, field, written(&p.Meta, field), &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: "true"}, "propagateDeps", "false", "true")
		l.add(func(int) *Change { return change })
	}
}

// Descheduler installs it, with the estimators that it needs.
func (f Fleet) Descheduler() Lever {
	l := Lever{Family: Flags, Name: "install the descheduler", Rungs: 1}
	if k := &f.World.Karmada; !k.DeschedulerInstalled || !k.EstimatorInstalled {
		l.add(func(int) *Change {
			return &Change{
				Setting: load.Setting{Path: "karmada.components", Value: `["descheduler","scheduler-estimator"]`},
				Old:     string(source.JSON(source.Field(f.Written(), "karmada", "components"))),
				Subject: "the descheduler and the estimators", From: "not installed", To: "installed",
			}
		})
	}
	return l
}

// Release moves to the nearest release that has a behaviour, by its name in api.Behaviours.
func (f Fleet) Release(behaviour string) Lever {
	l, k := Lever{Family: Flags, Name: "upgrade", Rungs: 1}, &f.World.Karmada
	if fixed := k.FixedIn[behaviour]; fixed != "" {
		l.add(func(int) *Change {
			return &Change{
				Setting: load.Setting{Path: "karmada.version", Value: strconv.Quote(fixed)},
				Old:     strconv.Quote(k.Version), Subject: "Karmada", From: k.Version, To: fixed,
			}
		})
	}
	return l
}
