package manifest

import (
	"cmp"
	"maps"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/schema"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// store makes root the object as an API server would hold it, and keeps what the user wrote in written.
func (r *objectReader) store() {
	r.exported = r.exported || source.Text(r.root, "metadata", "uid") != "" || source.Text(r.root, "metadata", "resourceVersion") != ""
	r.Lenient = r.exported
	if r.meta.APIVersion == "autoscaling/v1" && r.meta.Kind == "HorizontalPodAutoscaler" {
		r.checkOldAutoscaler()
	}
	r.written = r.inPreferredForm(r.root)
	r.meta.APIVersion = source.Text(r.written, "apiVersion")
	r.schema = schemaOf(&r.meta)
	r.root = r.schema.Stored("", r.written, r.judge)
}

func schemaOf(m *api.Meta) *schema.Type { return schema.Of(m.APIVersion, m.Kind) }

// inPreferredForm rewrites the kinds that a server gives back in another form than it was given.
func (r *objectReader) inPreferredForm(root *yaml.Node) *yaml.Node {
	switch source.Text(root, "apiVersion") + " " + source.Text(root, "kind") {
	case "v1 Secret":
		return r.withoutSecrets(root)
	case "autoscaling/v1 HorizontalPodAutoscaler":
		return asAutoscalingV2(root)
	}
	return root
}

// judge says whether an unknown key or value stays. An export may come from a Kubernetes that is newer than the schema.
func (r *objectReader) judge(fault schema.Fault) (keep bool) {
	if fault.Flaw != schema.WrongType {
		if _, seen := r.novelties.Load(fault.Novelty); seen || r.exported {
			r.newer = append(r.newer, fault)
			return true
		}
	}
	if fault.Flaw == schema.UnknownKey && r.inMember {
		r.dropping = cmp.Or(r.dropping, fault.Cause)
		return false
	}
	r.undecodable = r.undecodable || fault.Flaw == schema.WrongType
	if !r.Full() {
		r.Problems.Add(api.Position{File: r.File, Line: fault.Position.Line}, fault.Cause, fault.Cure)
	}
	return false
}

// warnOfNewerFields is for workloads, where a field that the model does not know may bear on the pods.
func (r *objectReader) warnOfNewerFields() {
	for _, fault := range r.newer {
		r.warn(warn.NotModelled, "spec", "Kubernetes "+schema.Kubernetes+" has no "+fault.Novelty+
			", so it is only compared and has no effect on pods; silence this warning if it bears on neither their number nor their place")
	}
}

// Learn lets later manifests have the keys and values that these exported objects have beyond the schema.
func (r *Reader) Learn(objects []api.Object) {
	for _, o := range objects {
		for _, fault := range documentOf(o.Metadata()).newer {
			r.novelties.Store(fault.Novelty, true)
		}
	}
}

// checkAs holds a part of one of Karmada's kinds against the type of Kubernetes' that it copies.
func (r *objectReader) checkAs(typeName, path string, node *yaml.Node) {
	if !r.exported {
		schema.Named(typeName).Stored(path, node, r.judge)
	}
}

func (r *objectReader) checkOldAutoscaler() {
	r.knownKeys("spec", source.Field(r.root, "spec"), []string{"scaleTargetRef", "minReplicas", "maxReplicas", oldCPUTarget})
}

const oldCPUTarget = "targetCPUUtilizationPercentage"

// asAutoscalingV2 gives an autoscaler the version in which it is exported, and in which Karmada watches it.
func asAutoscalingV2(root *yaml.Node) *yaml.Node {
	spec := source.Mapping()
	for _, key := range []string{"scaleTargetRef", "minReplicas", "maxReplicas"} {
		spec = source.With(spec, source.Field(root, "spec", key), key)
	}
	if percent := source.Field(root, "spec", oldCPUTarget); !source.IsNull(percent) {
		metric := source.FromJSON([]byte(`{"type": "Resource", "resource": {"name": "cpu", "target": {"type": "Utilization"}}}`))
		spec = source.With(spec, source.List(source.With(metric, percent, "resource", "target", "averageUtilization")), "metrics")
	}
	return source.With(source.With(root, spec, "spec"), source.String("autoscaling/v2"), "apiVersion")
}

// withoutNulls is all that is known to happen to a custom kind on the server.
func withoutNulls(node *yaml.Node) *yaml.Node {
	node = source.WithItems(node, func(_ int, item *yaml.Node) *yaml.Node { return withoutNulls(item) })
	var kept []*yaml.Node
	for key, value := range source.Entries(node) {
		if !source.IsNull(value) {
			kept = append(kept, key, withoutNulls(value))
		}
	}
	if node.Kind != yaml.MappingNode || slices.Equal(kept, node.Content) {
		return node
	}
	return &yaml.Node{Kind: yaml.MappingNode, Line: node.Line, Content: kept}
}

// firstDifference returns the path of a place where two documents differ; empty if there is none below the top.
func firstDifference(a, b *yaml.Node) string {
	if a == nil || b == nil || a.Kind != b.Kind {
		return ""
	}
	if a.Kind == yaml.SequenceNode && len(a.Content) == len(b.Content) {
		for i := range a.Content {
			if !schema.Equal(a.Content[i], b.Content[i]) {
				return item("", i) + firstDifference(a.Content[i], b.Content[i])
			}
		}
	}
	values := map[string][2]*yaml.Node{}
	for side, node := range []*yaml.Node{a, b} {
		for key, value := range source.Entries(node) {
			pair := values[key.Value]
			pair[side] = value
			values[key.Value] = pair
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if pair := values[key]; !schema.Equal(pair[0], pair[1]) {
			return "." + key + firstDifference(pair[0], pair[1])
		}
	}
	return ""
}
