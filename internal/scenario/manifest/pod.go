package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/schema"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

type podSpec struct {
	Containers     []container         `json:"containers"`
	InitContainers []container         `json:"initContainers"`
	Overhead       map[string]quantity `json:"overhead"`
	NodeSelector   map[string]string   `json:"nodeSelector"`
	Tolerations    []api.Toleration    `json:"tolerations"`
	RestartPolicy  string              `json:"restartPolicy"`
	Affinity       struct {
		Node struct {
			Required *nodeSelector `json:"requiredDuringSchedulingIgnoredDuringExecution"`
		} `json:"nodeAffinity"`
	} `json:"affinity"`
}

type container struct {
	Name          string `json:"name"`
	Image         string `json:"image"`
	RestartPolicy string `json:"restartPolicy"`
	Resources     struct {
		Requests map[string]quantity `json:"requests"`
		Limits   map[string]quantity `json:"limits"`
	} `json:"resources"`
}

type nodeSelector struct {
	Terms []struct {
		Expressions []api.Requirement `json:"matchExpressions"`
		Fields      []api.Requirement `json:"matchFields"`
	} `json:"nodeSelectorTerms"`
}

func (s *nodeSelector) terms() [][]api.Requirement {
	if s == nil {
		return nil
	}
	var terms [][]api.Requirement
	for _, term := range s.Terms {
		terms = append(terms, term.Expressions)
	}
	return terms
}

// requests lets a limit stand in for a missing request.
func (c *container) requests() amounts {
	sum := make(amounts, 2)
	for _, given := range []map[string]quantity{c.Resources.Limits, c.Resources.Requests} {
		for name, q := range given {
			sum[name] = q.of(name)
		}
	}
	return sum
}

// pod reads the template at the given path, which is empty for a Pod. A builtIn one has been through the server.
// It returns the pod as a member runs it, and what Karmada takes it to ask for, which may be nil.
func (r *objectReader) pod(at string, node *yaml.Node, builtIn bool) (*api.PodTemplate, *api.Requirements) {
	var spec podSpec
	specPath := strings.TrimPrefix(at+".spec", ".")
	if at == "" {
		node = source.With(nil, source.Field(node, "spec"), "spec")
	}
	if r.decodePart(specPath, source.Field(node, "spec"), &spec) && builtIn {
		r.checkContainers(specPath+".containers", source.Items(node, "spec", "containers"), spec.Containers)
		r.checkContainers(specPath+".initContainers", source.Items(node, "spec", "initContainers"), spec.InitContainers)
	}
	r.warnOfUnmodelledPodFields(source.Field(node, "spec"))

	if !builtIn {
		// An operator's pods get the defaults, so two spellings of its template make the same pods.
		node = schema.Named("core.PodTemplateSpec").Stored("", node, nil)
	}
	pod := &api.PodTemplate{Revision: hashNode(node), RestartPolicy: spec.RestartPolicy}
	pod.Namespace, pod.Labels = r.meta.Namespace, r.podLabels(node, pod.Revision)
	r.readReferences(pod, source.Field(node, "spec"))
	r.readPlacement(pod, specPath, source.Field(node, "spec"))
	running := amounts{}
	for i := range spec.Containers {
		c := &spec.Containers[i]
		requests := c.requests()
		for name, amount := range requests {
			running.add(name, amount)
		}
		pod.Containers = append(pod.Containers, api.Container{Name: c.Name, Image: c.Image, MilliCPU: requests["cpu"], Memory: requests["memory"]})
	}
	for i := range spec.InitContainers {
		if c := &spec.InitContainers[i]; c.RestartPolicy == "Always" {
			requests := c.requests()
			pod.Sidecars = append(pod.Sidecars, api.Container{Name: c.Name, Image: c.Image, MilliCPU: requests["cpu"], Memory: requests["memory"]})
		}
	}
	pod.Needs = api.Requirements{NodeSelector: spec.NodeSelector, NodeAffinity: spec.Affinity.Node.Required.terms(), Tolerations: spec.Tolerations}
	seen := pod.Needs
	pod.Needs.Request, seen.Request = spec.total(running, true), spec.total(running, false)
	pod.Resources = podResources(&spec, source.Field(node, "spec"))
	if r.karmada.Gates.ResourceQuotaEstimate {
		seen.PriorityClassName = pod.Resources.PriorityClassName
	}
	r.applyPodSettings(pod)
	return pod, orNothing(seen)
}

// total adds init containers and overhead. A node runs sidecars beside the rest, but Karmada counts them as it does any init container.
func (s *podSpec) total(running amounts, sidecarsStay bool) api.Resources {
	if s.InitContainers == nil && s.Overhead == nil {
		return running.request()
	}
	sum, sidecars := amounts{}, amounts{}
	for i := range s.InitContainers {
		for name, amount := range s.InitContainers[i].requests() {
			if sidecarsStay && s.InitContainers[i].RestartPolicy == "Always" {
				sidecars.add(name, amount)
			} else {
				sum[name] = max(sum[name], amount, amount+sidecars[name])
			}
		}
	}
	for name, amount := range running {
		sidecars.add(name, amount)
	}
	for name, amount := range sidecars {
		sum[name] = max(sum[name], amount)
	}
	for name, q := range s.Overhead {
		sum.add(name, q.of(name))
	}
	return sum.request()
}

func orNothing(q api.Requirements) *api.Requirements {
	if q.Request.MilliCPU == 0 && q.Request.Memory == 0 && q.Request.Extended == nil && q.NodeSelector == nil && q.NodeAffinity == nil && q.Tolerations == nil {
		return nil
	}
	return &q
}

func (r *objectReader) checkContainers(at string, nodes []*yaml.Node, containers []container) {
	for i, node := range nodes {
		at, given := item(at, i), containers[i].Resources
		for _, section := range []string{"requests", "limits"} {
			for key := range source.Entries(source.Field(node, "resources", section)) {
				name := key.Value
				if limit, limited := given.Limits[name]; limited && section == "requests" && given.Requests[name].of(name) > limit.of(name) {
					r.refuse(at+".resources.requests."+name, "is above its limit", "lower it, or raise the limit")
				}
				if standard := []string{"cpu", "memory", "ephemeral-storage"}; !strings.Contains(name, "/") && !strings.HasPrefix(name, "hugepages-") {
					r.oneOf(at+".resources."+section+"."+name, name, standard...)
				}
			}
		}
	}
}

func (r *objectReader) applyPodSettings(pod *api.PodTemplate) {
	for i := range r.pods {
		s := &r.pods[i]
		if !s.Selects(&r.meta) || s.Image != "" && !slices.ContainsFunc(pod.Containers, func(c api.Container) bool { return MatchesImage(s.Image, c.Image) }) {
			continue
		}
		pod.Startup, pod.RunTime = cmp.Or(s.Startup, pod.Startup), cmp.Or(s.RunTime, pod.RunTime)
		pod.NeverReady = pod.NeverReady || s.NeverReady
	}
}

// MatchesImage lets a star cross slashes, so that "*:broken" finds a tag in any registry.
func MatchesImage(glob, image string) bool {
	matched, _ := path.Match(strings.ReplaceAll(glob, "/", "|"), strings.ReplaceAll(image, "/", "|"))
	return matched
}
