package detector

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// Skips reports whether the skipped-propagating flags hide a template from the detector.
func Skips(k *api.Karmada, template *api.Template) bool {
	return k.Manager.Skips != nil && k.Manager.Skips(&template.Meta)
}

// whySkipped is for a template that Skips picks.
func whySkipped(k *api.Karmada, template *api.Template) string {
	const claimedBy = "resourcetemplate.karmada.io/claimed-by"
	switch {
	case template.Labels[claimedBy] != "":
		return "the label " + claimedBy + " hides it from every policy"
	case k.Manager.Skips(&api.Meta{Ref: api.Ref{Namespace: template.Namespace}}) && template.Namespace != "":
		return "nothing in the namespace " + template.Namespace + " is propagated, as it is Karmada's own or under skipped-propagating-namespaces"
	}
	return "its kind is never propagated, or is under skipped-propagating-apis"
}

// Outranks reports whether a policy selects an unclaimed template, and gets it before a rival, which may be nil.
// Upstream: getHighestPriorityPropagationPolicy, getHighestPriorityClusterPropagationPolicy
func Outranks(policy, rival *api.PropagationPolicy, template *api.Template) bool {
	var toBeat api.PolicyRank
	if rival != nil {
		toBeat = rival.Rank(&template.Meta)
	}
	return policy.Rank(&template.Meta).Beats(toBeat)
}

// Preempts reports whether a policy takes a template from the one that holds it.
// The detector looks the template up by the selector, so that must give its name and namespace.
// Upstream: preemptPropagationPolicy, preemptClusterPropagationPolicy, preemptClusterPropagationPolicyDirectly
func Preempts(k *api.Karmada, policy, holder *api.PropagationPolicy, template *api.Template) bool {
	switch {
	case !mayPreempt(k, policy) || !names(policy, template):
		return false
	case policy.Kind != holder.Kind:
		return policy.Namespace != ""
	}
	return policy.Spec.Priority > holder.Spec.Priority
}

func names(policy *api.PropagationPolicy, template *api.Template) bool {
	return slices.ContainsFunc(policy.Spec.ResourceSelectors, func(s api.ResourceSelector) bool {
		return s.APIVersion == template.APIVersion && template.Ref == api.Ref{Kind: s.Kind, Namespace: s.Namespace, Name: s.Name}
	})
}

func mayPreempt(k *api.Karmada, policy *api.PropagationPolicy) bool {
	return k.Gates.PropagationPolicyPreemption && policy.Spec.Preemption == "Always"
}
