package live

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// object is one version of an object, as its server gave it.
type object struct {
	kind     kind
	ref      api.Ref
	json     []byte
	deleting bool
}

func newObject(k kind, item runtime.Object) *object {
	if partial, ok := item.(*metav1.PartialObjectMetadata); ok {
		partial.TypeMeta = metav1.TypeMeta{APIVersion: k.apiVersion(), Kind: k.name}
		if k.isSecret() {
			// kubectl and other tools keep a copy of the data in an annotation.
			maps.DeleteFunc(partial.Annotations, func(key, _ string) bool { return !strings.Contains(key, "karmada.io/") })
			partial.ManagedFields = nil
		}
	}
	meta := item.(metav1.Object)
	return &object{k, api.Ref{Kind: k.name, Namespace: meta.GetNamespace(), Name: meta.GetName()}, encode(item), meta.GetDeletionTimestamp() != nil}
}

// decode takes what it can. In a custom kind, a field of a familiar name may have any type.
func decode[T any](text []byte) (value T) {
	_ = json.Unmarshal(text, &value)
	return value
}

// encode is for values that came from JSON or are plain data, and so cannot fail.
func encode[T any](value T) []byte {
	text, _ := json.Marshal(value)
	return text
}

// isKarmadasOwn is true of what lies in the namespaces that Karmada keeps for itself, and of those namespaces.
func (o *object) isKarmadasOwn() bool {
	namespace := o.ref.Namespace
	if o.kind.String() == "Namespace" {
		namespace = o.ref.Name
	}
	return namespace == "karmada-system" || namespace == "karmada-cluster" || strings.HasPrefix(namespace, "karmada-es-")
}

// intent is an object less all that servers and controllers write: what a person, or a tool of theirs, asked for.
type intent struct {
	kind      kind
	uid, json string
}

// claimPrefixes begin the labels and annotations that controllers write.
var claimPrefixes = []string{
	"propagationpolicy.karmada.io/", "clusterpropagationpolicy.karmada.io/", "multiclusterservice.karmada.io/",
	"deployment.kubernetes.io/", lastApplied,
}

func intentOf(o *object) *intent {
	if o == nil || o.deleting {
		return nil
	}
	root := source.FromJSON(o.json)
	var meta *yaml.Node
	for _, key := range []string{"name", "namespace", "uid"} {
		meta = source.With(meta, source.Field(root, "metadata", key), key)
	}
	for _, section := range []string{"annotations", "labels"} {
		for key, value := range source.Entries(source.Field(root, "metadata", section)) {
			if !slices.ContainsFunc(claimPrefixes, func(prefix string) bool { return strings.HasPrefix(key.Value, prefix) }) {
				meta = source.With(meta, value, section, key.Value)
			}
		}
	}
	root = source.With(source.With(root, meta, "metadata"), nil, "status")
	if o.kind.isCluster() {
		root = source.With(root, nil, "spec", "taints")
	}
	return &intent{o.kind, source.Text(meta, "uid"), string(source.JSON(root))}
}

// replicasOf is nil for an object that states no count.
func replicasOf(k kind, text []byte) *int32 {
	o := decode[struct {
		Spec struct{ Replicas, Parallelism, Completions *int32 }
	}](text)
	switch spec := o.Spec; {
	case k == podKind:
		return new(int32(1))
	case k.String() != "Job.batch":
		return spec.Replicas
	case spec.Parallelism != nil && spec.Completions != nil:
		return new(min(*spec.Parallelism, *spec.Completions))
	}
	return o.Spec.Parallelism
}
