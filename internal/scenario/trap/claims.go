package trap

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/warn"
)

// shelf names the templates that share a kind, a namespace ("" for any) and perhaps a name or a label.
type shelf struct{ kind, namespace, key, value string }

// shelves spares trying every policy on every template.
type shelves map[shelf][]*template

// nameKey is no valid label key.
const nameKey = "."

func (s *Survey) shelve() shelves {
	// Only what some selector asks for is worth a shelf.
	all := make(shelves, len(s.policies))
	for _, p := range s.policies {
		p.eachSelector(func(selector *api.ResourceSelector) {
			for _, wanted := range shelvesFor(p, selector) {
				all[wanted] = nil
			}
		})
	}
	for _, t := range s.templates {
		if s.skipped(t) {
			continue
		}
		put := func(key, value string) {
			for _, namespace := range [...]string{"", t.Namespace} {
				at := shelf{t.Kind, namespace, key, value}
				if held, wanted := all[at]; wanted && (len(held) == 0 || held[len(held)-1] != t) {
					all[at] = append(held, t)
				}
			}
		}
		put("", "")
		put(nameKey, t.Name)
		for _, version := range append([]*api.Template{t.Template}, t.later...) {
			for key, value := range version.Labels {
				put(key, value)
			}
		}
	}
	return all
}

func (s *Survey) skipped(t *template) bool {
	return s.karmada.Manager.Skips != nil && s.karmada.Manager.Skips(&t.Meta)
}

func (p *policy) eachSelector(visit func(*api.ResourceSelector)) {
	for _, version := range append([]*api.PropagationPolicy{p.PropagationPolicy}, p.later...) {
		for i := range version.Spec.ResourceSelectors {
			visit(&version.Spec.ResourceSelectors[i])
		}
	}
}

// shelvesFor lists shelves of which each holds all that the selector matches.
func shelvesFor(p *policy, selector *api.ResourceSelector) (all []shelf) {
	namespace := cmp.Or(p.Namespace, selector.Namespace)
	if selector.Name != "" {
		return []shelf{{selector.Kind, namespace, nameKey, selector.Name}}
	}
	if labels := selector.LabelSelector; labels != nil {
		for key, value := range labels.MatchLabels {
			all = append(all, shelf{selector.Kind, namespace, key, value})
		}
		for _, test := range labels.MatchExpressions {
			if test.Operator == "In" && len(test.Values) == 1 {
				all = append(all, shelf{selector.Kind, namespace, test.Key, test.Values[0]})
			}
		}
	}
	if all == nil {
		return []shelf{{kind: selector.Kind, namespace: namespace}}
	}
	return all
}

// each visits the templates that some version of the policy selects, perhaps more than once.
func (all shelves) each(p *policy, visit func(*template)) {
	p.eachSelector(func(selector *api.ResourceSelector) {
		shortest := slices.MinFunc(shelvesFor(p, selector), func(a, b shelf) int { return len(all[a]) - len(all[b]) })
		for _, t := range all[shortest] {
			matches := func(version *api.Template) bool {
				return api.Selects([]api.ResourceSelector{*selector}, &version.Meta) != api.NoMatch
			}
			if matches(t.Template) || slices.ContainsFunc(t.later, matches) {
				visit(t)
			}
		}
	})
}

// settleClaims finds each template's holder as the detector would, with the objects applied in their order.
func (s *Survey) settleClaims(byRef map[api.Ref]*policy) {
	all := s.shelve()
	for _, t := range s.templates {
		t.holder = byRef[t.claim]
	}
	contested := false
	for _, p := range s.policies {
		all.each(p, func(t *template) {
			before := t.holder
			if p.selected++; s.takes(p, t) {
				t.holder = p
			}
			contested = contested || t.holder != p || before != nil && before != p
		})
	}
	for _, p := range s.policies {
		if !contested {
			p.held = p.selected
			continue
		}
		all.each(p, func(t *template) {
			switch {
			case t.holder == p:
				p.held++
			case t.holder != nil && (p.passedOver == nil || !p.outbids(p.passedOver) && p.outbids(t)):
				p.passedOver = t
			}
		})
	}
}

func (s *Survey) takes(p *policy, t *template) bool {
	switch {
	case t.holder == nil:
		return t.claim.Name == "" || !t.placed
	case t.claim.Name == "" && (p.order < t.order || s.exported && p.order < s.initial):
		return p.outbids(t)
	}
	outranks := p.Spec.Priority > t.holder.Spec.Priority
	if p.Kind != t.holder.Kind {
		outranks = p.Namespace != ""
	}
	return outranks && p.Spec.Preemption == "Always" && s.karmada.Gates.PropagationPolicyPreemption
}

func (p *policy) outbids(t *template) bool { return p.Rank(&t.Meta).Beats(t.holder.Rank(&t.Meta)) }

func (s *Survey) warnOfClaims(list *warnings) {
	if s.timeline.reselects {
		return
	}
	for _, p := range s.policies {
		switch t := p.passedOver; {
		case p.selected == 0:
			list.add(warn.PolicySelectsNothing, &p.Meta, func() string {
				return "it selects none of the manifests; add its workload, or check the apiVersion, kind, namespace, name and labels in resourceSelectors"
			})
		case t == nil || !s.steady(p) || !s.steady(t.holder) || len(t.later) > 0 && p.held > 0 || s.timeline.prunes:
		case p.outbids(t) && (p.held == 0 || p.Spec.Priority > t.holder.Spec.Priority):
			list.add(warn.PolicyShadowed, &p.Meta, func() string {
				return fmt.Sprintf("%s stays with %s, which claimed it first, though this policy ranks higher; apply this one before the workload, "+
					"or give it a higher priority and preemption: Always, with the gate PropagationPolicyPreemption", t.Ref, t.holder.Ref)
			})
		case p.held == 0:
			list.add(warn.PolicyShadowed, &p.Meta, func() string {
				return fmt.Sprintf("it claims nothing, as %s goes to %s, which ranks higher; remove one of the two, or raise this one's priority", t.Ref, t.holder.Ref)
			})
		}
	}
	for _, t := range s.templates {
		if t.holder == nil && (t.Class != api.Plain || t.Autoscaler != nil) && !t.placed && !s.skipped(t) {
			list.add(warn.NoPolicy, &t.Meta, func() string {
				return "no propagation policy among the manifests selects it, so it runs nowhere; add one, or check the namespace and resourceSelectors of the one that should"
			})
		}
	}
}
