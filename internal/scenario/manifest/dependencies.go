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
	path []string
}

var podReferences = func() []reference {
	var all []reference
	add := func(kind string, paths ...string) {
		for _, path := range paths {
			all = append(all, reference{kind, strings.Split(path, ".")})
		}
	}
	for _, list := range []string{"containers", "initContainers", "ephemeralContainers"} {
		add("ConfigMap", list+".envFrom.configMapRef.name", list+".env.valueFrom.configMapKeyRef.name")
		add("Secret", list+".envFrom.secretRef.name", list+".env.valueFrom.secretKeyRef.name")
	}
	add("ConfigMap", "volumes.configMap.name", "volumes.projected.sources.configMap.name")
	add("Secret", "imagePullSecrets.name", "volumes.secret.secretName", "volumes.projected.sources.secret.name",
		"volumes.azureFile.secretName", "volumes.csi.nodePublishSecretRef.name")
	for _, driver := range strings.Fields("cephfs cinder flexVolume iscsi rbd scaleIO storageos") {
		add("Secret", "volumes."+driver+".secretRef.name")
	}
	add("PersistentVolumeClaim", "volumes.persistentVolumeClaim.claimName")
	return all
}()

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

func (r *objectReader) references(podSpec *yaml.Node) []api.Ref {
	var refs []api.Ref
	for _, place := range podReferences {
		visit(podSpec, place.path, func(name *yaml.Node) { refs = r.refer(refs, place.kind, source.Text(name)) })
	}
	if account := cmp.Or(source.Text(podSpec, "serviceAccountName"), source.Text(podSpec, "serviceAccount")); account != "default" {
		refs = r.refer(refs, "ServiceAccount", account)
	}
	return refs
}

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
	t.Dependencies = slices.DeleteFunc(t.Dependencies, func(ref api.Ref) bool { return ref.Kind == "PersistentVolumeClaim" && own[ref.Name] })
}
