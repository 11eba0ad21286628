package live

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/karmasim/karmasim/internal/api"
)

// kind is a kind of object as a server serves it.
type kind struct {
	schema.GroupVersionResource
	name string
}

func (k kind) apiVersion() string { return k.GroupVersion().String() }
func (k kind) groupKind() schema.GroupKind {
	return schema.GroupKind{Group: k.Group, Kind: k.name}
}
func (k kind) String() string   { return k.groupKind().String() }
func (k kind) isKarmadas() bool { return strings.HasSuffix(k.Group, ".karmada.io") }
func (k kind) isBinding() bool  { return k.Group == "work.karmada.io" }
func (k kind) isCluster() bool  { return k.Group == "cluster.karmada.io" }
func (k kind) isSecret() bool   { return k.Group == "" && k.name == "Secret" }

// hasPods is true of Kubernetes' own workloads.
func (k kind) hasPods() bool {
	return slices.Contains([]string{"Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "ReplicaSet.apps", "Job.batch", "Pod"}, k.String())
}

func coreKind(name, resource string) kind {
	return kind{schema.GroupVersionResource{Version: "v1", Resource: resource}, name}
}

var (
	nodeKind       = coreKind("Node", "nodes")
	podKind        = coreKind("Pod", "pods")
	secretKind     = coreKind("Secret", "secrets")
	quotaKinds     = []kind{coreKind("ResourceQuota", "resourcequotas"), coreKind("LimitRange", "limitranges")}
	deploymentKind = kind{schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}, "Deployment"}
)

// usualKinds are taken unasked: Karmada acts on the first two with no policy, and a first policy for the others may come at any time.
var usualKinds = []api.API{
	{APIVersion: "v1", Kind: "Namespace"}, {APIVersion: "scheduling.k8s.io/v1", Kind: "PriorityClass"},
	{APIVersion: "apps/v1", Kind: "Deployment"}, {APIVersion: "apps/v1", Kind: "StatefulSet"},
	{APIVersion: "apps/v1", Kind: "DaemonSet"}, {APIVersion: "batch/v1", Kind: "Job"},
}

// dependedKinds are those that a pod can name. Other dependencies show in their bindings.
var dependedKinds = []api.API{
	{APIVersion: "v1", Kind: "ConfigMap"}, {APIVersion: "v1", Kind: "Secret"},
	{APIVersion: "v1", Kind: "ServiceAccount"}, {APIVersion: "v1", Kind: "PersistentVolumeClaim"},
}

// kindsNamedBy lists the kinds that one of Karmada's objects selects, binds, scales or brings along.
func kindsNamedBy(o *object) []api.API {
	spec := decode[struct {
		Spec struct {
			ResourceSelectors        []api.API
			Resource, ScaleTargetRef api.API
			PropagateDeps            bool
		}
	}](o.json).Spec
	named := append(spec.ResourceSelectors, spec.Resource, spec.ScaleTargetRef)
	if spec.PropagateDeps {
		named = append(named, dependedKinds...)
	}
	return slices.DeleteFunc(named, func(a api.API) bool { return a.Kind == "" || a.APIVersion == "" })
}

func groupKindOf(a api.API) schema.GroupKind {
	return schema.FromAPIVersionAndKind(a.APIVersion, a.Kind).GroupKind()
}

// karmadaVersions lists the versions of Karmada's API groups, each group's preferred one first.
func (s *server) karmadaVersions(ctx context.Context) (versions []string, err error) {
	body, err := s.get(ctx, "/apis")
	if err != nil {
		return nil, fmt.Errorf("cannot read from %s: %w; check the address and credentials, as with `kubectl get clusters`", s.config.Host, err)
	}
	for _, group := range decode[metav1.APIGroupList](body).Groups {
		for _, version := range append([]metav1.GroupVersionForDiscovery{group.PreferredVersion}, group.Versions...) {
			if strings.HasSuffix(group.Name, ".karmada.io") && !slices.Contains(versions, version.GroupVersion) {
				versions = append(versions, version.GroupVersion)
			}
		}
	}
	if !slices.Contains(versions, strings.TrimPrefix(clusterAPI, "/apis/")) {
		return nil, fmt.Errorf("%s is no Karmada control plane, as it serves no Clusters; pick Karmada's own API server with --context or --kubeconfig", s.config.Host)
	}
	return versions, nil
}

// kindsOf lists what can be listed in a version of a group. It leaves out Works, which hold the data of Secrets.
func (s *server) kindsOf(ctx context.Context, apiVersion string) (kinds []kind, err error) {
	version, err := schema.ParseGroupVersion(apiVersion)
	if err != nil {
		return nil, err
	}
	path := "/apis/" + apiVersion
	if version.Group == "" {
		path = "/api/" + apiVersion
	}
	body, err := s.get(ctx, path)
	for _, resource := range decode[metav1.APIResourceList](body).APIResources {
		k := kind{version.WithResource(resource.Name), resource.Kind}
		if slices.Contains(resource.Verbs, "list") && !strings.Contains(resource.Name, "/") && k.String() != "Work.work.karmada.io" {
			kinds = append(kinds, k)
		}
	}
	return kinds, err
}
