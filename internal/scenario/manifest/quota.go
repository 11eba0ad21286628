package manifest

import (
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// quantities is a list of resources as a manifest writes it.
type quantities map[string]quantity

func (given quantities) list() api.ResourceList {
	var list api.ResourceList
	for name, q := range given {
		resource, _ := api.QuotaResource(name)
		list = append(list, api.Quantity{Name: name, Value: min(q.of(resource), api.MostAmount)})
	}
	slices.SortFunc(list, func(a, b api.Quantity) int { return strings.Compare(a.Name, b.Name) })
	return list
}

// Upstream: validateFederatedResourceQuota
func (r *objectReader) federatedQuota() api.Object {
	var spec struct {
		Overall           quantities `json:"overall"`
		StaticAssignments []struct {
			ClusterName string     `json:"clusterName"`
			Hard        quantities `json:"hard"`
		} `json:"staticAssignments"`
	}
	if !r.decodeSpec(&spec) {
		return nil
	}
	const longestName = 63
	if len(r.meta.Name) > longestName {
		r.refuse("metadata.name", "is longer than 63 characters", "shorten it")
	}
	r.meta.Content = hashNode(source.With(nil, source.Field(r.root, "spec"), "spec"))
	q := &api.FederatedResourceQuota{Meta: r.meta, Overall: spec.Overall.list()}
	r.require("spec.overall", spec.Overall != nil)
	r.checkQuotaNames("spec.overall", q.Overall)
	assigned := amounts{}
	for i, share := range spec.StaticAssignments {
		path := item("spec.staticAssignments", i)
		r.require(path+".clusterName", share.ClusterName != "")
		for _, hard := range share.Hard.list() {
			assigned.add(hard.Name, hard.Value)
			if _, listed := q.Overall.Find(hard.Name); !listed {
				r.refuse(path+".hard", hard.Name+" is not under overall", "add it there")
			}
		}
		if r.require(path+".hard", share.Hard != nil) && len(r.Problems) == 0 {
			quota := r.shareOf(source.Field(source.Items(r.root, "spec", "staticAssignments")[i], "hard"))
			q.StaticAssignments = append(q.StaticAssignments, api.StaticAssignment{Cluster: share.ClusterName, Quota: quota})
		}
	}
	for _, overall := range q.Overall {
		sum, isAssigned := assigned[overall.Name]
		if sum > overall.Value {
			r.refuse("spec.overall", overall.Name+" is less than the "+api.Spell(overall.Name, sum)+" of the static assignments",
				"raise it, or lower those")
		}
		if !isAssigned {
			r.warnOfIdleLimit(overall.Name)
		}
	}
	if r.exported {
		r.readQuotaStatus(q)
	}
	return q
}

// shareOf reads the ResourceQuota that Karmada makes of a static assignment.
func (r *objectReader) shareOf(hard *yaml.Node) *api.Template {
	root := source.With(nil, hard, "spec", "hard")
	root = source.With(root, source.String("v1"), "apiVersion")
	root = source.With(root, source.String("ResourceQuota"), "kind")
	root = source.With(root, source.String(r.meta.Namespace), "metadata", "namespace")
	root = source.With(root, source.String(r.meta.Name), "metadata", "name")
	root.Line = hard.Line
	read := r.read(r.File, root)
	r.Problems = append(r.Problems, read.problems...)
	for _, n := range read.notes {
		r.warn(warn.NotModelled, "spec.staticAssignments", n.text)
	}
	quota, _ := read.object.(*api.Template)
	return quota
}

// warnOfIdleLimit is for a resource under overall that no static assignment has.
func (r *objectReader) warnOfIdleLimit(name string) {
	resource, _ := api.QuotaResource(name)
	switch {
	case !r.karmada.Gates.FederatedQuotaEnforcement:
		r.warn(warn.QuotaNotEnforced, "spec.overall", "overall limits nothing while the feature gate FederatedQuotaEnforcement is off; "+
			"turn it on, or give the clusters staticAssignments")
	case resource != name || !isPodResource(name):
		r.warn(warn.QuotaNotEnforced, "spec.overall", "Karmada enforces overall only under the names that pods request, such as cpu and memory, so "+
			name+" limits nothing; use those, or give the clusters staticAssignments")
	}
}

func (r *objectReader) readQuotaStatus(q *api.FederatedResourceQuota) {
	var status struct {
		OverallUsed quantities `json:"overallUsed"`
		Clusters    []struct {
			ClusterName string     `json:"clusterName"`
			Used        quantities `json:"used"`
		} `json:"aggregatedStatus"`
	}
	r.decodePart("status", source.Field(r.root, "status"), &status)
	q.OverallUsed = status.OverallUsed.list()
	for _, shown := range status.Clusters {
		for i := range q.StaticAssignments {
			if share := &q.StaticAssignments[i]; share.Cluster == shown.ClusterName {
				share.Used = shown.Used.list()
			}
		}
	}
}

var (
	quotaNames = strings.Fields(`cpu memory ephemeral-storage requests.cpu requests.memory requests.storage requests.ephemeral-storage
		limits.cpu limits.memory limits.ephemeral-storage pods resourcequotas services services.nodeports services.loadbalancers
		replicationcontrollers secrets configmaps persistentvolumeclaims`)
	quotaScopes = strings.Fields(`Terminating NotTerminating BestEffort NotBestEffort PriorityClass CrossNamespacePodAffinity
		VolumeAttributesClass`)
	// uncounted are what a member's own controllers make, and what only a closer reading of an object would give.
	uncounted = strings.Fields(`requests.storage persistentvolumeclaims count/persistentvolumeclaims services.nodeports
		services.loadbalancers count/replicasets.apps count/controllerrevisions.apps count/endpoints count/serviceaccounts`)
)

func (r *objectReader) checkQuotaNames(path string, hard api.ResourceList) {
	for _, q := range hard {
		hugePages := strings.HasPrefix(strings.TrimPrefix(q.Name, "requests."), "hugepages-")
		if !hugePages && !strings.Contains(q.Name, "/") {
			r.oneOf(path, q.Name, quotaNames...)
		}
	}
}

func isPodResource(name string) bool {
	extended := strings.Contains(name, "/") && !strings.HasPrefix(name, "count/") && !isStorageClassResource(name)
	return extended || name == "cpu" || name == "memory" || name == "ephemeral-storage" || strings.HasPrefix(name, "hugepages-")
}

func isStorageClassResource(name string) bool {
	return strings.Contains(name, ".storageclass.storage.k8s.io/")
}

func (r *objectReader) resourceQuota(t *api.Template) {
	var spec struct {
		Hard     quantities `json:"hard"`
		Scopes   []string   `json:"scopes"`
		Selector struct {
			Expressions []struct {
				ScopeName string   `json:"scopeName"`
				Operator  string   `json:"operator"`
				Values    []string `json:"values"`
			} `json:"matchExpressions"`
		} `json:"scopeSelector"`
	}
	r.DecodeAs("spec", source.Field(r.root, "spec"), &spec)
	t.Quota = &api.ResourceQuota{Hard: spec.Hard.list()}
	r.checkQuotaNames("spec.hard", t.Quota.Hard)
	for i, scope := range spec.Scopes {
		r.requireOneOf(item("spec.scopes", i), scope, quotaScopes...)
		t.Quota.Scopes = append(t.Quota.Scopes, api.Requirement{Key: scope, Operator: "Exists"})
	}
	for i, e := range spec.Selector.Expressions {
		path := item("spec.scopeSelector.matchExpressions", i)
		r.requireOneOf(path+".scopeName", e.ScopeName, quotaScopes...)
		if e.ScopeName == "PriorityClass" || e.ScopeName == "VolumeAttributesClass" {
			r.requireOneOf(path+".operator", e.Operator, "In", "NotIn", "Exists", "DoesNotExist")
		} else {
			r.requireOneOf(path+".operator", e.Operator, "Exists")
		}
		if e.Operator == "In" || e.Operator == "NotIn" {
			r.require(path+".values", len(e.Values) > 0)
		}
		t.Quota.Scopes = append(t.Quota.Scopes, api.Requirement{Key: e.ScopeName, Operator: e.Operator, Values: e.Values})
	}
	t.Quota.Hard = slices.DeleteFunc(t.Quota.Hard, func(q api.Quantity) bool {
		left := slices.Contains(uncounted, q.Name) || isStorageClassResource(q.Name)
		if left {
			r.warn(warn.NotModelled, "spec.hard", "a quota on "+q.Name+" is not modelled, so it refuses nothing; "+ignoreOrCheck)
		}
		return left
	})
}

// Upstream: SetDefaults_LimitRangeItem, ValidateLimitRange
func (r *objectReader) limitRange(t *api.Template) {
	var spec struct {
		Limits []struct {
			Type           string     `json:"type"`
			Min            quantities `json:"min"`
			Max            quantities `json:"max"`
			Default        quantities `json:"default"`
			DefaultRequest quantities `json:"defaultRequest"`
			Ratio          quantities `json:"maxLimitRequestRatio"`
		} `json:"limits"`
	}
	r.DecodeAs("spec", source.Field(r.root, "spec"), &spec)
	t.LimitRange = &api.LimitRange{}
	for i, given := range spec.Limits {
		path := item("spec.limits", i)
		limit := api.LimitRangeItem{Min: given.Min.list(), Max: given.Max.list()}
		for _, name := range slices.Sorted(maps.Keys(given.Ratio)) {
			limit.MaxLimitRequestRatio = append(limit.MaxLimitRequestRatio, api.Quantity{Name: name, Value: given.Ratio[name].thousandths})
		}
		switch given.Type {
		case "Container":
			limit.Default = given.Default.list().WithDefaults(limit.Max)
			limit.DefaultRequest = given.DefaultRequest.list().WithDefaults(limit.Default).WithDefaults(limit.Min)
			t.LimitRange.Containers = append(t.LimitRange.Containers, limit)
		case "Pod":
			if len(given.Default)+len(given.DefaultRequest) > 0 {
				r.refuse(path, "a limit of the type Pod takes no defaults", "give them under the type Container")
			}
			t.LimitRange.Pods = append(t.LimitRange.Pods, limit)
		case "PersistentVolumeClaim":
			r.warn(warn.NotModelled, path, "a LimitRange on claims is not modelled, so it refuses none; "+ignoreOrCheck)
		default:
			r.requireOneOf(path+".type", given.Type, "Container", "Pod", "PersistentVolumeClaim")
		}
		r.checkRising(path, limit.Min, limit.DefaultRequest, limit.Default, limit.Max)
	}
}

func (r *objectReader) checkRising(path string, lists ...api.ResourceList) {
	highest := amounts{}
	for _, q := range slices.Concat(lists...) {
		if q.Value < highest[q.Name] {
			r.refuse(path, "the amounts of "+q.Name+" contradict each other", "let min, defaultRequest, default and max rise in that order")
			return
		}
		highest[q.Name] = q.Value
	}
}

// podResources takes a pod's spec both decoded and as written.
func podResources(spec *podSpec, node *yaml.Node) api.PodResources {
	pod := api.PodResources{
		Overhead:          quantities(spec.Overhead).list(),
		PriorityClassName: source.Text(node, "priorityClassName"),
		Terminating:       !source.IsNull(source.Field(node, "activeDeadlineSeconds")),
	}
	for i, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		limits := quantities(c.Resources.Limits).list()
		pod.Containers = append(pod.Containers, api.ContainerResources{
			Name: c.Name, Init: i < len(spec.InitContainers), Sidecar: c.RestartPolicy == "Always",
			Requests: quantities(c.Resources.Requests).list().WithDefaults(limits), Limits: limits,
		})
	}
	for _, sort := range [...]string{"podAffinity", "podAntiAffinity"} {
		for _, terms := range source.Entries(source.Field(node, "affinity", sort)) {
			pod.CrossNamespaceAffinity = pod.CrossNamespaceAffinity || slices.ContainsFunc(source.Items(terms), crossesNamespaces)
		}
	}
	return pod
}

func crossesNamespaces(term *yaml.Node) bool {
	if weighted := source.Field(term, "podAffinityTerm"); weighted != nil {
		term = weighted
	}
	return len(source.Items(term, "namespaces")) > 0 || !source.IsNull(source.Field(term, "namespaceSelector"))
}
