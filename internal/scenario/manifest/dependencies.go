package manifest

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// reference is a place in a pod's spec that names another object.
type reference struct {
	kind string
	// path leads to the mapping that has the name under key.
	path []string
	key  string
}

func referencesOf(kind string, paths ...string) (places []reference) {
	for _, path := range paths {
		keys := strings.Split(path, ".")
		places = append(places, reference{kind, keys[:len(keys)-1], keys[len(keys)-1]})
	}
	return places
}

var (
	containerReferences = slices.Concat(
		referencesOf("ConfigMap", "envFrom.configMapRef.name", "env.valueFrom.configMapKeyRef.name"),
		referencesOf("Secret", "envFrom.secretRef.name", "env.valueFrom.secretKeyRef.name"))
	volumeReferences = slices.Concat(
		referencesOf("ConfigMap", "configMap.name", "projected.sources.configMap.name"),
		referencesOf("Secret", "secret.secretName", "projected.sources.secret.name", "azureFile.secretName", "csi.nodePublishSecretRef.name",
			"cephfs.secretRef.name", "cinder.secretRef.name", "flexVolume.secretRef.name", "iscsi.secretRef.name",
			"rbd.secretRef.name", "scaleIO.secretRef.name", "storageos.secretRef.name"),
		referencesOf("PersistentVolumeClaim", "persistentVolumeClaim.claimName"))
)

// podLists are the lists of a pod's spec whose items name other objects, in the order in which Karmada reads them.
var podLists = []struct {
	key    string
	places []reference
}{
	{"imagePullSecrets", referencesOf("Secret", "name")},
	{"initContainers", containerReferences},
	{"containers", containerReferences},
	{"ephemeralContainers", containerReferences},
	{"volumes", volumeReferences},
}

// visit calls found for each node at the end of a path, going into every item of each list on the way.
func visit(node *yaml.Node, path []string, found func(*yaml.Node)) {
	switch {
	case node == nil:
	case len(path) == 0:
		found(node)
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			visit(item, path, found)
		}
	default:
		visit(source.Field(node, path[0]), path[1:], found)
	}
}

// readReferences notes all that a pod names as dependencies, and gives the pod those that it needs to run.
func (r *objectReader) readReferences(pod *api.PodTemplate, podSpec *yaml.Node) {
	needed := &pod.References
	read := func(list string, place reference, holder *yaml.Node) {
		name := source.Text(holder, place.key)
		r.podDependencies = r.refer(r.podDependencies, place.kind, name)
		switch optional, _ := source.Bool(source.Field(holder, "optional")); {
		case optional, place.kind == "ConfigMap" && name == rootCertificate:
		case place.kind == "PersistentVolumeClaim":
			needed.Claims = r.refer(needed.Claims, place.kind, name)
		case list == "imagePullSecrets":
			needed.PullSecrets = r.refer(needed.PullSecrets, place.kind, name)
		default:
			needed.Configuration = r.refer(needed.Configuration, place.kind, name)
		}
	}
	for _, list := range podLists {
		for _, item := range source.Items(podSpec, list.key) {
			for _, place := range list.places {
				visit(item, place.path, func(holder *yaml.Node) { read(list.key, place, holder) })
			}
		}
	}
	needed.Configuration = sortedRefs(needed.Configuration)
	account := cmp.Or(source.Text(podSpec, "serviceAccountName"), source.Text(podSpec, "serviceAccount"))
	if account != "" && account != "default" {
		needed.ServiceAccount = api.Ref{Kind: "ServiceAccount", Namespace: r.meta.Namespace, Name: account}
		r.podDependencies = append(r.podDependencies, needed.ServiceAccount)
	}
}

// rootCertificate is the ConfigMap that every cluster puts in every namespace.
const rootCertificate = "kube-root-ca.crt"

func (r *objectReader) refer(refs []api.Ref, kind, name string) []api.Ref {
	if name == "" {
		return refs
	}
	return append(refs, api.Ref{Kind: kind, Namespace: r.meta.Namespace, Name: name})
}

func sortedRefs(refs []api.Ref) []api.Ref {
	slices.SortFunc(refs, func(a, b api.Ref) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name))
	})
	return slices.Compact(refs)
}

// dropOwnClaims leaves out the claims that a StatefulSet makes for itself in each member.
func (r *objectReader) dropOwnClaims(t *api.Template) {
	own := map[string]bool{}
	for _, claim := range source.Items(r.root, "spec", "volumeClaimTemplates") {
		own[source.Text(claim, "metadata", "name")] = true
	}
	isOwn := func(ref api.Ref) bool { return ref.Kind == "PersistentVolumeClaim" && own[ref.Name] }
	t.Dependencies = slices.DeleteFunc(t.Dependencies, isOwn)
	t.Pod.References.Claims = slices.DeleteFunc(t.Pod.References.Claims, isOwn)
	t.ClaimTemplates = len(own) > 0
}
