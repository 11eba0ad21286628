package detector

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// Skips reports whether the skipped-propagating flags hide a template from the detector.
func Skips(k *api.Karmada, template *api.Template) bool {
	return k.Manager.Skips != nil && k.Manager.Skips(&template.Meta)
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
	names := func(s api.ResourceSelector) bool {
		return s.APIVersion == template.APIVersion && template.Ref == api.Ref{Kind: s.Kind, Namespace: s.Namespace, Name: s.Name}
	}
	switch {
	case !mayPreempt(k, policy) || !slices.ContainsFunc(policy.Spec.ResourceSelectors, names):
		return false
	case policy.Kind != holder.Kind:
		return policy.Namespace != ""
	}
	return policy.Spec.Priority > holder.Spec.Priority
}

func mayPreempt(k *api.Karmada, policy *api.PropagationPolicy) bool {
	return k.Gates.PropagationPolicyPreemption && policy.Spec.Preemption == "Always"
}
