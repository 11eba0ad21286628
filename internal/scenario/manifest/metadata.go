package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const (
	policyClaim        = "propagationpolicy.karmada.io/"
	clusterPolicyClaim = "clusterpropagationpolicy.karmada.io/"
	appliedPlacement   = "policy.karmada.io/applied-placement"
	lastAppliedKey     = "kubectl.kubernetes.io/last-applied-configuration"
)

// bookkeeping lists the labels and annotations that Karmada and kubectl write for themselves.
var bookkeeping = []string{
	policyClaim + "permanent-id", policyClaim + "namespace", policyClaim + "name",
	clusterPolicyClaim + "permanent-id", clusterPolicyClaim + "name",
	"resourcebinding.karmada.io/permanent-id", "clusterresourcebinding.karmada.io/permanent-id",
	appliedPlacement, lastAppliedKey, "deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation",
}

func (r *objectReader) readMetadata() {
	var given struct {
		Name         string            `json:"name"`
		GenerateName string            `json:"generateName"`
		Namespace    string            `json:"namespace"`
		UID          string            `json:"uid"`
		Created      time.Time         `json:"creationTimestamp"`
		Labels       map[string]string `json:"labels"`
		Annotations  map[string]string `json:"annotations"`
	}
	r.decodePart("metadata", source.Field(r.root, "metadata"), &given)
	m := &r.meta
	m.Name = cmp.Or(given.Name, strings.TrimRight(given.GenerateName, "-."))
	m.Generated = given.Name == ""
	m.Namespace = namespaceOf(m.APIVersion, m.Kind, given.Namespace)
	m.Labels, m.Annotations = given.Labels, given.Annotations
	if r.exported {
		m.UID, m.Created = given.UID, given.Created
	}
	r.claim = claimOf(m)
	if m.APIVersion == "v1" && m.Kind == "Secret" {
		// Several tools keep a copy of the whole object in an annotation.
		maps.DeleteFunc(m.Annotations, func(_, value string) bool { return strings.Contains(value, "{") })
	}
	m.Labels, m.Annotations = withoutBookkeeping(m.Labels), withoutBookkeeping(m.Annotations)
	if m.Name == "" {
		r.fail("metadata.name", "is required", "add it")
	} else if !r.exported {
		r.checkNames()
	}
}

// claimOf names no policy, but still a kind, when only the label with the policy's ID is there.
func claimOf(m *api.Meta) api.Ref {
	switch {
	case m.Labels[policyClaim+"permanent-id"] != "" || m.Annotations[policyClaim+"name"] != "":
		return api.Ref{Kind: "PropagationPolicy", Namespace: cmp.Or(m.Annotations[policyClaim+"namespace"], m.Namespace), Name: m.Annotations[policyClaim+"name"]}
	case m.Labels[clusterPolicyClaim+"permanent-id"] != "" || m.Annotations[clusterPolicyClaim+"name"] != "":
		return api.Ref{Kind: "ClusterPropagationPolicy", Name: m.Annotations[clusterPolicyClaim+"name"]}
	}
	return api.Ref{}
}

func withoutBookkeeping(entries map[string]string) map[string]string {
	maps.DeleteFunc(entries, func(key, _ string) bool { return slices.Contains(bookkeeping, key) })
	if len(entries) == 0 {
		return nil
	}
	return entries
}

func (r *objectReader) checkNames() {
	m := &r.meta
	// Roles and a few other kinds of Kubernetes' own take nearly any name.
	free := strings.HasSuffix(m.Group(), ".k8s.io") && !strings.ContainsAny(m.Name, "/%")
	if !free && len(validation.IsDNS1123Subdomain(m.Name)) > 0 {
		r.refuseText("metadata.name", m.Name, "name", "use at most 253 lower-case letters, digits, - and ., with a letter or digit at each end")
	}
	if m.Namespace != "" && m.Namespace != "default" && len(validation.IsDNS1123Label(m.Namespace)) > 0 {
		r.refuseText("metadata.namespace", m.Namespace, "namespace", "use at most 63 lower-case letters, digits and -, with a letter or digit at each end")
	}
	r.checkLabels("metadata.labels", m.Labels)
	r.checkAnnotations("metadata.annotations", m.Annotations)
}

func (r *objectReader) refuseText(path, text, sort, cure string) {
	if strings.Contains(text, "{{") || strings.Contains(text, "${") {
		cure = source.RenderFirst
	}
	r.refuse(path, fmt.Sprintf("%s is not a valid %s", source.Quote(text), sort), cure)
}

const labelCharacters = "at most 63 letters, digits, -, _ and ., with a letter or digit at each end"

func (r *objectReader) checkLabelKey(path, key string) {
	if r.require(path, key != "") && !r.Full() && len(validation.IsQualifiedName(key)) > 0 {
		r.refuseText(path, key, "label key", "use "+labelCharacters+", after an optional prefix such as example.com/")
	}
}

func (r *objectReader) checkLabelValue(path, value string) {
	if !r.Full() && len(validation.IsValidLabelValue(value)) > 0 {
		r.refuseText(path, value, "label value", "use "+labelCharacters)
	}
}

func (r *objectReader) checkLabels(path string, labels map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		r.checkLabelKey(path, key)
		r.checkLabelValue(path+"."+key, labels[key])
	}
}

func (r *objectReader) checkAnnotations(path string, annotations map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		r.checkLabelKey(path, strings.ToLower(key))
	}
}

func metadataNode(m *api.Meta) *yaml.Node {
	node := source.Mapping()
	add := func(to *yaml.Node, key string, value *yaml.Node) {
		to.Content = append(to.Content, source.String(key), value)
	}
	add(node, "name", source.String(m.Name))
	if m.Namespace != "" {
		add(node, "namespace", source.String(m.Namespace))
	}
	for i, entries := range [...]map[string]string{m.Labels, m.Annotations} {
		if len(entries) > 0 {
			mapping := source.Mapping()
			for key, value := range entries {
				add(mapping, key, source.String(value))
			}
			add(node, metadataSections[i], mapping)
		}
	}
	return node
}
