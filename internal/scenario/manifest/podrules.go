package manifest

import (
	"cmp"
	"math"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const (
	requiredTerms        = "requiredDuringSchedulingIgnoredDuringExecution"
	preemptLowerPriority = "PreemptLowerPriority"
	preemptNever         = "Never"
)

// revisionLabels has, for each kind, the label in which its controller tells revisions apart.
var revisionLabels = map[string]string{
	"Deployment": "pod-template-hash", "Rollout": "rollouts-pod-template-hash",
	"StatefulSet": "controller-revision-hash", "DaemonSet": "controller-revision-hash", "CloneSet": "controller-revision-hash",
}

// podLabels returns the stated labels with those that the pods' controller adds.
func (r *objectReader) podLabels(template *yaml.Node, revision uint64) map[string]string {
	if r.meta.APIVersion == "v1" && r.meta.Kind == "Pod" {
		return r.meta.Labels
	}
	labels := map[string]string{}
	for key, value := range source.Entries(source.Field(template, "metadata", "labels")) {
		labels[key.Value] = source.Text(value)
	}
	if key := revisionLabels[r.meta.Kind]; key != "" {
		labels[key] = strconv.FormatUint(revision, 36)
	}
	if r.meta.APIVersion == "batch/v1" && r.meta.Kind == "Job" {
		labels["job-name"], labels["batch.kubernetes.io/job-name"] = r.meta.Name, r.meta.Name
	}
	return labels
}

// readPlacement reads what the kube-scheduler looks at beside requests and nodes. The pod has its labels already.
func (r *objectReader) readPlacement(pod *api.PodTemplate, path string, spec *yaml.Node) {
	r.DecodeAs(path+".priority", source.Field(spec, "priority"), &pod.Priority)
	pod.NeverPreempts = r.neverPreempts(path+".preemptionPolicy", spec)
	rules := api.PodRules{
		Affinity:     r.affinityTerms(pod, path, spec, "podAffinity"),
		AntiAffinity: r.affinityTerms(pod, path, spec, "podAntiAffinity"),
		Spread:       r.spreadConstraints(pod, path, spec),
		HostPorts:    r.hostPorts(path, spec),
	}
	if len(rules.Affinity)+len(rules.AntiAffinity)+len(rules.Spread)+len(rules.HostPorts) > 0 {
		pod.Rules = new(rules)
	}
}

func (r *objectReader) neverPreempts(path string, holder *yaml.Node) bool {
	policy := source.Text(holder, "preemptionPolicy")
	r.oneOf(path, policy, preemptLowerPriority, preemptNever)
	return policy == preemptNever
}

// podTerm is what a term of affinity and a spread constraint have in common.
type podTerm struct {
	LabelSelector  *api.LabelSelector `json:"labelSelector"`
	MatchLabelKeys []string           `json:"matchLabelKeys"`
	TopologyKey    string             `json:"topologyKey"`
}

// term selects in the pod's own namespace.
func (r *objectReader) term(pod *api.PodTemplate, path string, given *podTerm) api.PodAffinityTerm {
	r.require(path+".topologyKey", given.TopologyKey != "")
	r.checkPodSelector(path+".labelSelector", given.LabelSelector)
	narrowByOwnLabels(given.LabelSelector, pod, "In", given.MatchLabelKeys)
	selector := api.PodSelector{Labels: given.LabelSelector, Namespaces: []string{pod.Namespace}}
	return api.PodAffinityTerm{PodSelector: selector, TopologyKey: given.TopologyKey}
}

// narrowByOwnLabels passes over the keys that the pod has no label for.
func narrowByOwnLabels(selector *api.LabelSelector, pod *api.PodTemplate, operator string, keys []string) {
	for _, key := range keys {
		if value, labelled := pod.Labels[key]; labelled && selector != nil {
			requirement := api.Requirement{Key: key, Operator: operator, Values: []string{value}}
			selector.MatchExpressions = append(selector.MatchExpressions, requirement)
		}
	}
}

func (r *objectReader) checkPodSelector(path string, selector *api.LabelSelector) {
	if selector == nil {
		return
	}
	for i, e := range selector.MatchExpressions {
		path := item(path+".matchExpressions", i)
		r.require(path+".key", e.Key != "")
		r.requireOneOf(path+".operator", e.Operator, "In", "NotIn", "Exists", "DoesNotExist")
		if e.Operator == "In" || e.Operator == "NotIn" {
			r.require(path+".values", e.Values != nil)
		}
	}
}

func (r *objectReader) affinityTerms(pod *api.PodTemplate, path string, spec *yaml.Node, sort string) (terms []api.PodAffinityTerm) {
	node := source.Field(spec, "affinity", sort, requiredTerms)
	if node == nil {
		return nil
	}
	var all []struct {
		podTerm
		MismatchLabelKeys []string           `json:"mismatchLabelKeys"`
		Namespaces        []string           `json:"namespaces"`
		NamespaceSelector *api.LabelSelector `json:"namespaceSelector"`
	}
	path += ".affinity." + sort + "." + requiredTerms
	if !r.decodePart(path, node, &all) {
		return nil
	}
	for i, given := range all {
		term := r.term(pod, item(path, i), &given.podTerm)
		narrowByOwnLabels(term.Labels, pod, "NotIn", given.MismatchLabelKeys)
		r.checkPodSelector(item(path, i)+".namespaceSelector", given.NamespaceSelector)
		if given.Namespaces != nil || given.NamespaceSelector != nil {
			term.Namespaces, term.NamespaceSelector = given.Namespaces, given.NamespaceSelector
		}
		terms = append(terms, term)
	}
	return terms
}

func (r *objectReader) spreadConstraints(pod *api.PodTemplate, path string, spec *yaml.Node) (constraints []api.TopologySpreadConstraint) {
	node := source.Field(spec, "topologySpreadConstraints")
	if node == nil {
		return nil
	}
	var all []struct {
		podTerm
		WhenUnsatisfiable  string `json:"whenUnsatisfiable"`
		MaxSkew            int32  `json:"maxSkew"`
		MinDomains         *int32 `json:"minDomains"`
		NodeAffinityPolicy string `json:"nodeAffinityPolicy"`
		NodeTaintsPolicy   string `json:"nodeTaintsPolicy"`
	}
	path += ".topologySpreadConstraints"
	if !r.decodePart(path, node, &all) {
		return nil
	}
	for i, given := range all {
		path := item(path, i)
		r.requireOneOf(path+".whenUnsatisfiable", given.WhenUnsatisfiable, "DoNotSchedule", "ScheduleAnyway")
		if given.WhenUnsatisfiable != "DoNotSchedule" {
			continue
		}
		r.within(path+".maxSkew", given.MaxSkew, 1, math.MaxInt32)
		r.within(path+".minDomains", valueOr(given.MinDomains, 1), 1, math.MaxInt32)
		r.oneOf(path+".nodeAffinityPolicy", given.NodeAffinityPolicy, "Honor", "Ignore")
		r.oneOf(path+".nodeTaintsPolicy", given.NodeTaintsPolicy, "Honor", "Ignore")
		constraint := api.TopologySpreadConstraint{
			PodAffinityTerm: r.term(pod, path, &given.podTerm), MaxSkew: given.MaxSkew, MinDomains: valueOr(given.MinDomains, 1),
			HonorsNodeAffinity: given.NodeAffinityPolicy != "Ignore", HonorsTaints: given.NodeTaintsPolicy == "Honor",
		}
		// Unlike a term of affinity, a constraint with an empty selector counts no pod.
		if s := constraint.Labels; s != nil && len(s.MatchLabels)+len(s.MatchExpressions) == 0 {
			constraint.Labels = nil
		}
		constraints = append(constraints, constraint)
	}
	return constraints
}

// hostPorts has those of the containers and the sidecars. On the host's network, every port is one.
func (r *objectReader) hostPorts(path string, spec *yaml.Node) (ports []api.HostPort) {
	hostNetwork, _ := source.Bool(source.Field(spec, "hostNetwork"))
	for _, list := range [...]string{"containers", "initContainers"} {
		for i, container := range source.Items(spec, list) {
			if list == "initContainers" && source.Text(container, "restartPolicy") != "Always" {
				continue
			}
			for j, node := range source.Items(container, "ports") {
				if !hostNetwork && source.Field(node, "hostPort") == nil {
					continue
				}
				if port := r.hostPort(item(item(path+"."+list, i)+".ports", j), node, hostNetwork); port.Port > 0 {
					ports = append(ports, port)
				}
			}
		}
	}
	return ports
}

func (r *objectReader) hostPort(path string, node *yaml.Node, hostNetwork bool) api.HostPort {
	var given struct {
		HostPort      int32  `json:"hostPort"`
		ContainerPort int32  `json:"containerPort"`
		Protocol      string `json:"protocol"`
		HostIP        string `json:"hostIP"`
	}
	r.decodePart(path, node, &given)
	r.within(path+".hostPort", given.HostPort, 0, math.MaxUint16)
	r.oneOf(path+".protocol", given.Protocol, "TCP", "UDP", "SCTP")
	port := api.HostPort{Port: given.HostPort, Protocol: cmp.Or(given.Protocol, "TCP"), IP: given.HostIP}
	if hostNetwork {
		port.Port = given.ContainerPort
	}
	if port.IP == "0.0.0.0" {
		port.IP = ""
	}
	return port
}

func (r *objectReader) readPriorityClass(t *api.Template) {
	r.DecodeAs("value", source.Field(r.root, "value"), &t.Priority)
	r.DecodeAs("globalDefault", source.Field(r.root, "globalDefault"), &t.GlobalDefault)
	t.NeverPreempts = r.neverPreempts("preemptionPolicy", r.root)
}

func (r *objectReader) readDisruptionBudget(t *api.Template) {
	var spec struct {
		Selector       *api.LabelSelector `json:"selector"`
		MinAvailable   *portion           `json:"minAvailable"`
		MaxUnavailable *portion           `json:"maxUnavailable"`
	}
	r.decodePart("spec", source.Field(r.root, "spec"), &spec)
	r.checkPodSelector("spec.selector", spec.Selector)
	if spec.MinAvailable != nil && spec.MaxUnavailable != nil {
		r.refuse("spec", "minAvailable and maxUnavailable are both set", "keep one of the two")
	}
	t.Budget = &api.DisruptionBudget{
		PodSelector:  api.PodSelector{Labels: spec.Selector, Namespaces: []string{r.meta.Namespace}},
		MinAvailable: (*api.Portion)(spec.MinAvailable), MaxUnavailable: (*api.Portion)(spec.MaxUnavailable),
	}
}
