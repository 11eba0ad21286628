package api

import (
	"fmt"
	"slices"
	"strconv"
)

// Matches reports whether a label or field, which may be absent, meets the requirement.
func (r *Requirement) Matches(value string, present bool) bool {
	switch r.Operator {
	case "In":
		return present && slices.Contains(r.Values, value)
	case "NotIn":
		return !present || !slices.Contains(r.Values, value)
	case "Exists":
		return present
	case "DoesNotExist":
		return !present
	case "Gt", "Lt":
		if !present || len(r.Values) != 1 {
			return false
		}
		have, badValue := strconv.ParseInt(value, 10, 64)
		bound, badBound := strconv.ParseInt(r.Values[0], 10, 64)
		return badValue == nil && badBound == nil && have != bound && (have > bound) == (r.Operator == "Gt")
	}
	return false
}

// Matches reports whether the selector selects these labels. A nil selector selects everything.
func (s *LabelSelector) Matches(labels map[string]string) bool {
	if s == nil {
		return true
	}
	for key, want := range s.MatchLabels {
		if have, ok := labels[key]; !ok || have != want {
			return false
		}
	}
	for i := range s.MatchExpressions {
		value, ok := labels[s.MatchExpressions[i].Key]
		if !s.MatchExpressions[i].Matches(value, ok) {
			return false
		}
	}
	return true
}

// Matches reports whether the affinity selects the cluster. A nil affinity selects every cluster.
func (a *ClusterAffinity) Matches(c *Cluster, release *Behaviours) bool {
	if a == nil {
		return true
	}
	if slices.Contains(a.Exclude, c.Name) || len(a.ClusterNames) > 0 && !slices.Contains(a.ClusterNames, c.Name) {
		return false
	}
	if a.FieldSelector != nil {
		for i := range a.FieldSelector.MatchExpressions {
			if !fieldMatches(&a.FieldSelector.MatchExpressions[i], &c.Spec, release) {
				return false
			}
		}
	}
	return a.LabelSelector.Matches(c.Labels)
}

func fieldMatches(r *Requirement, spec *ClusterSpec, release *Behaviours) bool {
	switch r.Key {
	case "provider":
		return r.Matches(spec.Provider, spec.Provider != "")
	case "region":
		return r.Matches(spec.Region, spec.Region != "")
	}
	listed := 0
	for _, zone := range spec.Zones {
		if slices.Contains(r.Values, zone) {
			listed++
		}
	}
	if r.Operator == "NotIn" {
		return listed == 0
	}
	return listed > 0 && (release.AnyZoneMatches || listed == len(spec.Zones))
}

// Specificity ranks how closely selectors single out an object.
type Specificity int

// From no match to the closest.
const (
	NoMatch Specificity = iota
	MatchesKind
	matchesLabels
	matchesName
)

// Selects returns the specificity of the best of the selectors that matches the object.
func Selects(selectors []ResourceSelector, object *Meta) Specificity {
	best := NoMatch
	for i := range selectors {
		s := &selectors[i]
		switch {
		case s.Kind != object.Kind || s.APIVersion != object.APIVersion || s.Namespace != "" && s.Namespace != object.Namespace:
		case s.Name != "":
			if s.Name == object.Name && !object.Generated {
				return matchesName
			}
		case s.LabelSelector == nil:
			best = max(best, MatchesKind)
		case s.LabelSelector.Matches(object.Labels):
			best = matchesLabels
		}
	}
	return best
}

// FirstUntolerated returns the first of the taints that bars newcomers and that no toleration covers, or nil.
func FirstUntolerated(tolerations []Toleration, taints []Taint) *Taint {
	for i := range taints {
		taint := &taints[i]
		bars := taint.Effect == NoSchedule || taint.Effect == NoExecute
		if bars && FirstToleration(tolerations, taint) == nil {
			return taint
		}
	}
	return nil
}

// FirstToleration returns the first of the tolerations that covers the taint, or nil.
func FirstToleration(tolerations []Toleration, taint *Taint) *Toleration {
	for i := range tolerations {
		t := &tolerations[i]
		if (t.Effect == "" || t.Effect == taint.Effect) && (t.Key == "" || t.Key == taint.Key) &&
			(t.Operator == "Exists" || t.Value == taint.Value) {
			return t
		}
	}
	return nil
}

// PolicyRank is how strong a policy's bid for a template is. The zero rank is no bid.
type PolicyRank struct {
	policy      *PropagationPolicy
	specificity Specificity
}

// Rank returns the policy's bid for an unclaimed template.
func (p *PropagationPolicy) Rank(template *Meta) PolicyRank {
	specificity := Selects(p.Spec.ResourceSelectors, template)
	if specificity == NoMatch || p.Namespace != "" && p.Namespace != template.Namespace {
		return PolicyRank{}
	}
	return PolicyRank{p, specificity}
}

// Beats orders bids: a namespaced policy first, then by priority, specificity and name.
func (r PolicyRank) Beats(other PolicyRank) bool {
	a, b := r.policy, other.policy
	switch {
	case a == nil || b == nil:
		return a != nil
	case a.Namespace != b.Namespace:
		return a.Namespace != ""
	case a.Spec.Priority != b.Spec.Priority:
		return a.Spec.Priority > b.Spec.Priority
	case r.specificity != other.specificity:
		return r.specificity > other.specificity
	}
	return a.Name < b.Name
}

// Edge says by what a bid beats another, in words that follow the policy's name.
func (r PolicyRank) Edge(other PolicyRank) string {
	switch a, b := r.policy, other.policy; {
	case a.Namespace != b.Namespace:
		return "is namespaced, and so goes before any ClusterPropagationPolicy"
	case a.Spec.Priority != b.Spec.Priority:
		return fmt.Sprintf("has the higher priority, %d to %d", a.Spec.Priority, b.Spec.Priority)
	case r.specificity != other.specificity:
		return "has the same priority and selects it more closely: a name beats labels, and labels beat a kind"
	}
	return "has the same priority and comes first by name"
}
