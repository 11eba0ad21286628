package api

import (
	"iter"
	"slices"
)

// Hostname is the topology key under which each node is a domain of its own.
const Hostname = "kubernetes.io/hostname"

// PodRules is what a pod demands of the pods around it. Preferences are left out.
type PodRules struct {
	Affinity, AntiAffinity []PodAffinityTerm
	Spread                 []TopologySpreadConstraint
	HostPorts              []HostPort
}

// TopologyKeys walks those of all the terms and constraints.
func (r *PodRules) TopologyKeys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, terms := range [...][]PodAffinityTerm{r.Affinity, r.AntiAffinity} {
			for i := range terms {
				if !yield(terms[i].TopologyKey) {
					return
				}
			}
		}
		for i := range r.Spread {
			if !yield(r.Spread[i].TopologyKey) {
				return
			}
		}
	}
}

// PodSelector selects pods.
type PodSelector struct {
	// Labels is nil to select no pod.
	Labels *LabelSelector
	// A pod's namespace must be among Namespaces, or be selected by a NamespaceSelector that is not nil.
	Namespaces        []string
	NamespaceSelector *LabelSelector
}

// Selects reports whether the pod is selected, given the labels of its namespace.
func (s *PodSelector) Selects(pod *PodTemplate, namespaceLabels map[string]string) bool {
	inScope := slices.Contains(s.Namespaces, pod.Namespace) ||
		s.NamespaceSelector != nil && s.NamespaceSelector.Matches(namespaceLabels)
	return inScope && s.Labels != nil && s.Labels.Matches(pod.Labels)
}

// PodAffinityTerm stands for the selected pods on the nodes that have one value of a label.
type PodAffinityTerm struct {
	PodSelector
	TopologyKey string
}

// TopologySpreadConstraint is one with DoNotSchedule.
type TopologySpreadConstraint struct {
	PodAffinityTerm
	MaxSkew, MinDomains int32
	// These say whether only the nodes that the pod selects, and those that it tolerates, are counted.
	HonorsNodeAffinity, HonorsTaints bool
}

// HostPort is a port that a pod takes on its node. IP is empty for every address.
type HostPort struct {
	Port         int32
	Protocol, IP string
}

// Conflicts reports whether one node cannot give out both.
func (p HostPort) Conflicts(other HostPort) bool {
	return p.Port == other.Port && p.Protocol == other.Protocol && (p.IP == "" || other.IP == "" || p.IP == other.IP)
}

// PodReferences names the objects that a pod needs in its cluster. Optional ones are left out.
type PodReferences struct {
	// ServiceAccount is zero for the default one, which every namespace has.
	ServiceAccount Ref
	Claims         []Ref
	// Configuration holds the ConfigMaps and Secrets of its volumes and its environment.
	Configuration []Ref
	PullSecrets   []Ref
}

// DisruptionBudget is the spec of a PodDisruptionBudget. At most one of its limits is set.
type DisruptionBudget struct {
	PodSelector
	MinAvailable, MaxUnavailable *Portion
}

// PodTemplates walks the templates of all the object's pods.
func (t *Template) PodTemplates() iter.Seq[*PodTemplate] {
	return func(yield func(*PodTemplate) bool) {
		if t.Pod != nil && !yield(t.Pod) {
			return
		}
		for i := range t.Components {
			if pod := t.Components[i].Pod; pod != nil && !yield(pod) {
				return
			}
		}
	}
}
