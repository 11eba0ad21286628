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

// karmadaKind is a kind of Karmada's own. One with no read function is never part of the model.
type karmadaKind struct {
	apiVersion, kind string
	read             func(*reading) api.Object
}

var karmadaKinds = []karmadaKind{
	{policyAPI, "PropagationPolicy", (*reading).propagationPolicy},
	{policyAPI, "ClusterPropagationPolicy", (*reading).propagationPolicy},
	{policyAPI, "OverridePolicy", (*reading).overridePolicy},
	{policyAPI, "ClusterOverridePolicy", (*reading).overridePolicy},
	{policyAPI, "ClusterTaintPolicy", (*reading).taintPolicy},
	{clusterAPI, "Cluster", (*reading).cluster},
	{bindingAPI, "ResourceBinding", (*reading).binding},
	{bindingAPI, "ClusterResourceBinding", (*reading).binding},
	{appsAPI, "WorkloadRebalancer", (*reading).rebalancer},
	{appsAPI, "Application", (*reading).application},
	{autoscalingAPI, "FederatedHPA", (*reading).federatedHPA},
	{autoscalingAPI, "CronFederatedHPA", (*reading).cronFederatedHPA},
	{policyAPI, "FederatedResourceQuota", nil},
	{configAPI, "ResourceInterpreterCustomization", nil},
	{configAPI, "ResourceInterpreterWebhookConfiguration", nil},
	{networkingAPI, "MultiClusterService", nil},
	{networkingAPI, "MultiClusterIngress", nil},
	{"remedy.karmada.io/v1alpha1", "Remedy", nil},
	{"search.karmada.io/v1alpha1", "ResourceRegistry", nil},
	{"work.karmada.io/v1alpha1", "Work", nil},
	{"operator.karmada.io/v1alpha1", "Karmada", nil},
}

var clusterScopedKinds = strings.Fields(`Namespace Node PersistentVolume StorageClass CSIDriver CSINode VolumeAttachment
	VolumeSnapshotClass CustomResourceDefinition APIService PriorityClass RuntimeClass IngressClass GatewayClass DeviceClass
	MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding
	CertificateSigningRequest FlowSchema PriorityLevelConfiguration PodSecurityPolicy SidecarSet Queue
	Cluster ClusterRole ClusterRoleBinding ClusterPropagationPolicy ClusterOverridePolicy ClusterTaintPolicy
	ClusterResourceBinding WorkloadRebalancer Remedy ResourceRegistry
	ResourceInterpreterCustomization ResourceInterpreterWebhookConfiguration`)

// ClusterScoped reports whether a kind is known to have no namespace.
func ClusterScoped(kind string) bool { return slices.Contains(clusterScopedKinds, kind) }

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

func groupOf(apiVersion string) string {
	group, _, found := strings.Cut(apiVersion, "/")
	if !found {
		return ""
	}
	return group
}

func (r *reading) object() api.Object {
	if !r.identify() {
		return nil
	}
	own, isKarmadas := r.findKarmadaKind()
	if len(r.Problems) > 0 || !isKarmadas && !r.isServed() {
		return nil
	}
	if r.readMetadata(); r.Full() {
		return nil
	}
	r.warnOfUnmodelledKind()
	if !isKarmadas {
		return r.template()
	}
	if own.read == nil {
		return nil
	}
	r.meta.Document = r.document(r.root)
	return own.read(r)
}

// identify reads apiVersion and kind, and reports whether this is an object at all.
func (r *reading) identify() bool {
	apiVersion, kind := source.Text(r.root, "apiVersion"), source.Text(r.root, "kind")
	r.meta.APIVersion, r.meta.Kind, r.meta.Position = apiVersion, kind, r.Position(r.root)
	file := strings.TrimSuffix(strings.ToLower(filepath.Base(r.File)), filepath.Ext(r.File))
	switch {
	case groupOf(apiVersion) == "kustomize.config.k8s.io", file == "kustomization" && apiVersion == "" && source.Field(r.root, "metadata") == nil:
		r.warn(warn.Kustomization, "", "a kustomization is not applied, so its patches, names and generated objects are missing; "+
			"render it first, as in `kubectl kustomize DIR | sim validate -`")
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

func (r *reading) findKarmadaKind() (karmadaKind, bool) {
	apiVersion, kind := r.meta.APIVersion, r.meta.Kind
	var siblings []string
	for _, own := range karmadaKinds {
		sameGroup := groupOf(own.apiVersion) == groupOf(apiVersion)
		switch {
		case own.kind == kind && own.apiVersion == apiVersion:
			return own, true
		case own.kind == kind && (sameGroup || source.Nearest(apiVersion, []string{own.apiVersion}) != "" && !strings.HasSuffix(groupOf(apiVersion), "k8s.io")):
			r.fail("apiVersion", "Karmada does not serve "+kind+" at "+source.Quote(apiVersion), "use "+own.apiVersion)
			return own, true
		case sameGroup:
			siblings = append(siblings, own.kind)
		}
	}
	if siblings != nil {
		r.fail("kind", apiVersion+" has no kind "+source.Quote(kind), source.Suggest(kind, siblings))
	}
	return karmadaKind{}, siblings != nil
}

// builtInGroups lists the kinds of the two groups in which a slip would turn a workload into a plain object.
var builtInGroups = map[string][]string{
	"apps/v1":  {"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "ControllerRevision"},
	"batch/v1": {"Job", "CronJob"},
}

var removedAPIs = strings.Fields(`extensions/v1beta1 apps/v1beta1 apps/v1beta2 batch/v1beta1 policy/v1beta1 autoscaling/v2beta1
	autoscaling/v2beta2 networking.k8s.io/v1beta1 rbac.authorization.k8s.io/v1beta1 apiextensions.k8s.io/v1beta1`)

// isServed reports whether a control plane could hold the object.
func (r *reading) isServed() bool {
	apiVersion, kind := r.meta.APIVersion, r.meta.Kind
	if slices.Contains(removedAPIs, apiVersion) {
		r.warn(warn.IgnoredObject, "apiVersion", "Kubernetes no longer serves "+apiVersion+", so this "+kind+" is left out; move it to the current version")
		return false
	}
	for version, kinds := range builtInGroups {
		switch listed := slices.Contains(kinds, kind); {
		case version == apiVersion && !listed:
			r.fail("kind", apiVersion+" has no kind "+source.Quote(kind), source.Suggest(kind, kinds))
			return false
		case version != apiVersion && listed && !strings.Contains(apiVersion, "."):
			r.fail("apiVersion", "Kubernetes does not serve "+kind+" at "+source.Quote(apiVersion), "use "+version)
			return false
		}
	}
	if source.Field(r.root, "metadata") == nil && strings.Contains(groupOf(apiVersion), ".") && r.interpreter() == nil {
		r.warn(warn.IgnoredObject, "", "this "+kind+" of "+apiVersion+" has no metadata, so it is taken for a tool's settings and left out; remove it from the manifests")
		return false
	}
	return true
}
