package trap

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/detector"
	"github.com/karmasim/karmasim/internal/model/controllers/selection"
	"github.com/karmasim/karmasim/internal/model/object"
)

// findHolders offers each template to the policies that select it, in the order in which they are applied.
func (a *Analysis) findHolders() {
	var index selection.Index
	for id, p := range a.policies {
		for _, version := range p.versions {
			index.AddPolicy(object.ID(id), version.Spec.ResourceSelectors)
		}
	}
	// Beside exported clusters, the detector first looks when all the manifests are there.
	together := 0
	if slices.ContainsFunc(a.members, func(member *api.Member) bool { return member.Exported }) {
		together = a.initial
	}
	for _, t := range a.templates {
		var candidates []object.ID
		for _, version := range t.versions {
			candidates = append(candidates, index.Policies(&version.Meta)...)
		}
		slices.Sort(candidates)
		var selecting []*policy
		for _, id := range slices.Compact(candidates) {
			if p := a.policies[id]; p.matches(t) > 0 && !detector.Skips(a.karmada, t.Template) {
				selecting = append(selecting, p)
			}
		}
		a.claim(t, selecting, max(t.order, together))
	}
}

// claim gives the template to the best of the policies that come before a position, unless an export names its holder.
func (a *Analysis) claim(t *template, selecting []*policy, before int) {
	named := t.ClaimedBy
	if t.exported != nil && t.exported.Policy.Name != "" {
		named = t.exported.Policy
	}
	if p := a.policyByRef[named]; slices.Contains(selecting, p) {
		t.holder, before = p, 0
	}
	for _, p := range selecting {
		wins := t.holder == nil || p.order < before && p.outranksHolder(t)
		if wins || detector.Preempts(a.karmada, p.PropagationPolicy, t.holder.PropagationPolicy, t.Template) {
			t.holder = p
		}
	}
	for _, p := range selecting {
		p.selectsAny = true
		switch {
		case p == t.holder:
			p.holdsAny = true
			p.holdsPods = p.holdsPods || t.Class != api.Plain
		case !a.alwaysSelects(p, t) || !a.alwaysSelects(t.holder, t):
		case p.passedOver == nil || p.outranksHolder(t) && !p.outranksHolder(p.passedOver):
			p.passedOver = t
		}
	}
}

// matches counts the pairs of versions in which the policy selects the template.
func (p *policy) matches(t *template) (pairs int) {
	for _, policy := range p.versions {
		for _, template := range t.versions {
			if detector.Outranks(policy, nil, template) {
				pairs++
			}
		}
	}
	return pairs
}

func (a *Analysis) alwaysSelects(p *policy, t *template) bool {
	return a.steady(p) && p.matches(t) == len(t.versions)
}

func (p *policy) outranksHolder(t *template) bool {
	return detector.Outranks(p.PropagationPolicy, t.holder.PropagationPolicy, t.Template)
}

func (f *finder) policySelectsNothing() {
	for _, p := range f.policies {
		if !p.selectsAny {
			f.report(&p.Meta, "it selects none of the manifests; "+
				"add its workload, or check the apiVersion, kind, namespace, name and labels in resourceSelectors")
		}
	}
}

func (f *finder) policyShadowed() {
	for _, p := range f.policies {
		switch t := p.passedOver; {
		case t == nil || f.prunes:
		case p.outranksHolder(t) && (!p.holdsAny || p.Spec.Priority > t.holder.Spec.Priority):
			f.report(&p.Meta, "%s stays with %s, which claimed it first, though this policy ranks higher; apply this one before the workload, "+
				"or give it a higher priority and preemption: Always, with the gate PropagationPolicyPreemption", t.Ref, t.holder.Ref)
		case !p.holdsAny:
			f.report(&p.Meta, "it claims nothing, as %s goes to %s, which ranks higher; "+
				"remove one of the two, or raise this one's priority", t.Ref, t.holder.Ref)
		}
	}
}

func (f *finder) noPolicy() {
	for _, t := range f.templates {
		runs := t.Class != api.Plain || t.Autoscaler != nil
		if runs && t.holder == nil && t.exported == nil && !detector.Skips(f.karmada, t.Template) {
			f.report(&t.Meta, "no propagation policy among the manifests selects it, so it runs nowhere; "+
				"add one, or check the namespace and resourceSelectors of the one that should")
		}
	}
}
