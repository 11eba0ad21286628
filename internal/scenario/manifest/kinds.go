package manifest

import (
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

const (
	policyAPI      = "policy.karmada.io/v1alpha1"
	clusterAPI     = "cluster.karmada.io/v1alpha1"
	bindingAPI     = "work.karmada.io/v1alpha2"
	appsAPI        = "apps.karmada.io/v1alpha1"
	autoscalingAPI = "autoscaling.karmada.io/v1alpha1"
	configAPI      = "config.karmada.io/v1alpha1"
	networkingAPI  = "networking.karmada.io/v1alpha1"
)

const namespaced, clusterScoped = false, true

// knownKind is all that is known of a kind. Any other kind is a plain template, unless the scenario describes it.
type knownKind struct {
	api.API
	clusterScoped bool
	// own marks Karmada's kinds, which are no templates. One with no read function is never part of the model.
	own  bool
	read func(*objectReader) api.Object
	// interpreter is nil for a template that is a plain object.
	interpreter *interpreter
}

func ownKind(apiVersion, kind string, scope bool, read func(*objectReader) api.Object) knownKind {
	return knownKind{API: api.API{APIVersion: apiVersion, Kind: kind}, clusterScoped: scope, own: true, read: read}
}

func templateKind(apiVersion, kind string, scope bool, in *interpreter) knownKind {
	return knownKind{API: api.API{APIVersion: apiVersion, Kind: kind}, clusterScoped: scope, interpreter: in}
}

// knownKinds is the one table of kinds. It is filled in init, as its own functions consult it.
var (
	knownKinds         []knownKind
	kindsByAPI         = map[api.API]knownKind{}
	clusterScopedKinds = map[string]bool{}
)

func init() {
	knownKinds = slices.Concat(karmadaKinds, nativeKinds, thirdPartyKinds)
	for _, kind := range strings.Fields(plainClusterScopedKinds) {
		knownKinds = append(knownKinds, templateKind("", kind, clusterScoped, nil))
	}
	for _, known := range knownKinds {
		kindsByAPI[known.API] = known
		clusterScopedKinds[known.Kind] = clusterScopedKinds[known.Kind] || known.clusterScoped
	}
}

var karmadaKinds = []knownKind{
	ownKind(policyAPI, "PropagationPolicy", namespaced, (*objectReader).propagationPolicy),
	ownKind(policyAPI, "ClusterPropagationPolicy", clusterScoped, (*objectReader).propagationPolicy),
	ownKind(policyAPI, "OverridePolicy", namespaced, (*objectReader).overridePolicy),
	ownKind(policyAPI, "ClusterOverridePolicy", clusterScoped, (*objectReader).overridePolicy),
	ownKind(policyAPI, "ClusterTaintPolicy", clusterScoped, (*objectReader).taintPolicy),
	ownKind(clusterAPI, "Cluster", clusterScoped, (*objectReader).cluster),
	ownKind(bindingAPI, "ResourceBinding", namespaced, (*objectReader).binding),
	ownKind(bindingAPI, "ClusterResourceBinding", clusterScoped, (*objectReader).binding),
	ownKind(appsAPI, "WorkloadRebalancer", clusterScoped, (*objectReader).rebalancer),
	ownKind(appsAPI, "Application", namespaced, (*objectReader).application),
	ownKind(autoscalingAPI, "FederatedHPA", namespaced, (*objectReader).federatedHPA),
	ownKind(autoscalingAPI, "CronFederatedHPA", namespaced, (*objectReader).cronFederatedHPA),
	ownKind(policyAPI, "FederatedResourceQuota", namespaced, (*objectReader).federatedQuota),
	ownKind(configAPI, "ResourceInterpreterCustomization", clusterScoped, (*objectReader).customization),
	ownKind(configAPI, "ResourceInterpreterWebhookConfiguration", clusterScoped, nil),
	ownKind(networkingAPI, "MultiClusterService", namespaced, nil),
	ownKind(networkingAPI, "MultiClusterIngress", namespaced, nil),
	ownKind("remedy.karmada.io/v1alpha1", "Remedy", clusterScoped, nil),
	ownKind("search.karmada.io/v1alpha1", "ResourceRegistry", clusterScoped, nil),
	ownKind("work.karmada.io/v1alpha1", "Work", namespaced, nil),
	ownKind("operator.karmada.io/v1alpha1", "Karmada", namespaced, nil),
}

// plainClusterScopedKinds are known for nothing but their scope, in any group and version.
const plainClusterScopedKinds = `Namespace Node PersistentVolume StorageClass CSIDriver CSINode VolumeAttachment
	VolumeSnapshotClass CustomResourceDefinition APIService RuntimeClass IngressClass GatewayClass DeviceClass
	MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding
	CertificateSigningRequest FlowSchema PriorityLevelConfiguration PodSecurityPolicy Queue ClusterRole ClusterRoleBinding`

// ClusterScoped reports whether a kind is known to have no namespace.
func ClusterScoped(kind string) bool { return clusterScopedKinds[kind] }

// Namespaced reports whether an object that names no namespace is put into one.
func Namespaced(apiVersion, kind string) bool { return namespaceOf(apiVersion, kind, "") != "" }

// KarmadaAPIs lists Karmada's API versions and kinds, as a chart asks for them.
func KarmadaAPIs() (names []string) {
	for _, kind := range karmadaKinds {
		names = append(names, kind.APIVersion, kind.APIVersion+"/"+kind.Kind)
	}
	return source.Distinct(names)
}

// namespaceOf guesses the scope of a custom kind from its name, as its definition is seldom at hand.
func namespaceOf(apiVersion, kind, given string) string {
	switch foreignCluster := kind == "Cluster" && apiVersion != clusterAPI; {
	case ClusterScoped(kind) && !foreignCluster:
		return ""
	case given != "":
		return given
	case strings.HasPrefix(kind, "Cluster") && !foreignCluster:
		return ""
	}
	return "default"
}

func (r *objectReader) object() api.Object {
	if !r.identify() {
		return nil
	}
	known, isKnown := kindsByAPI[r.meta.API()]
	if !isKnown && !r.mayBeServed() {
		return nil
	}
	r.store()
	r.readMetadata()
	if r.Full() {
		return nil
	}
	r.warnOfUnmodelledKind()
	if r.meta.Group() == "argoproj.io" && strings.HasPrefix(r.meta.Kind, "Application") {
		r.warn(warn.SourceNotFollowed, "", "it is a plain object here, and nothing that it deploys is read; to follow it, write {argocd: PATH} in place of its path")
	}
	if !known.own {
		return r.template()
	}
	if known.read == nil {
		return nil
	}
	r.meta.Document = r.document()
	return known.read(r)
}

// identify reads apiVersion and kind, and reports whether this is an object at all.
func (r *objectReader) identify() bool {
	apiVersion, kind := source.Text(r.root, "apiVersion"), source.Text(r.root, "kind")
	r.meta.APIVersion, r.meta.Kind, r.meta.Position = apiVersion, kind, r.Position(r.root)
	file := strings.TrimSuffix(strings.ToLower(filepath.Base(r.File)), filepath.Ext(r.File))
	switch {
	case api.GroupOf(apiVersion) == "kustomize.config.k8s.io", file == "kustomization" && apiVersion == "" && source.Field(r.root, "metadata") == nil:
		r.warn(warn.Kustomization, "", "a kustomization is not applied, so its patches, names and generated objects are missing; "+
			"name its folder, or write {kustomize: FOLDER}, to have it built as by `kubectl kustomize`")
	case r.root.Kind != yaml.MappingNode:
		r.Fail(r.root, "this is not a Kubernetes object", "a manifest is a mapping with apiVersion, kind and metadata")
	case source.Items(r.root, "items") != nil && source.Text(r.root, "metadata", "name") == "":
		r.fail("kind", source.Quote(kind)+" has items but is not a List", "write kind: List")
	case kind == "" && (file == "chart" || strings.HasPrefix(file, "values")):
		r.Fail(r.root, "this is part of a Helm chart", source.RenderFirst)
	case kind == "" && apiVersion == "":
		r.Fail(r.root, "this is not a Kubernetes object, as it has no apiVersion and kind", "add them, or leave the file out of the manifests")
	default:
		r.require("apiVersion", apiVersion != "")
		r.require("kind", kind != "")
		return len(r.Problems) == 0
	}
	return false
}

var removedAPIs = strings.Fields(`extensions/v1beta1 apps/v1beta1 apps/v1beta2 batch/v1beta1 policy/v1beta1 autoscaling/v2beta1
	autoscaling/v2beta2 networking.k8s.io/v1beta1 rbac.authorization.k8s.io/v1beta1 apiextensions.k8s.io/v1beta1`)

// mayBeServed reports whether a control plane could hold an object whose kind is not in the table.
func (r *objectReader) mayBeServed() bool {
	apiVersion, kind, group := r.meta.APIVersion, r.meta.Kind, r.meta.Group()
	if slices.Contains(removedAPIs, apiVersion) {
		r.warn(warn.IgnoredObject, "apiVersion", "Kubernetes no longer serves "+apiVersion+", so this "+kind+" is left out; move it to the current version")
		return false
	}
	var siblings []string
	for _, known := range knownKinds {
		// The table has all of Karmada's kinds, and all of two groups in which a slip would turn a workload into a plain object.
		builtIn := known.APIVersion == "apps/v1" || known.APIVersion == "batch/v1"
		sameGroup := known.own && api.GroupOf(known.APIVersion) == group
		switch {
		case known.Kind != kind:
			if sameGroup || builtIn && known.APIVersion == apiVersion {
				siblings = append(siblings, known.Kind)
			}
		case sameGroup, known.own && source.Nearest(apiVersion, []string{known.APIVersion}) != "" && !strings.HasSuffix(group, "k8s.io"):
			r.fail("apiVersion", "Karmada does not serve "+kind+" at "+source.Quote(apiVersion), "use "+known.APIVersion)
			return false
		case builtIn && !strings.Contains(apiVersion, "."):
			r.fail("apiVersion", "Kubernetes does not serve "+kind+" at "+source.Quote(apiVersion), "use "+known.APIVersion)
			return false
		}
	}
	switch {
	case siblings != nil:
		r.fail("kind", apiVersion+" has no kind "+source.Quote(kind), source.Suggest(kind, siblings))
	case source.Field(r.root, "metadata") == nil && strings.Contains(group, ".") && !r.described():
		r.warn(warn.IgnoredObject, "", "this "+kind+" of "+apiVersion+" has no metadata, so it is taken for a tool's settings and left out; remove it from the manifests")
	default:
		return true
	}
	return false
}

// Modelled is false of those kinds of Karmada's that are read and then left out, so that no step can name them.
func Modelled(apiVersion, kind string) bool {
	known := kindsByAPI[api.API{APIVersion: apiVersion, Kind: kind}]
	return !known.own || known.read != nil
}
