package manifest

import (
	"fmt"

	"github.com/cespare/xxhash/v2"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/override"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Override implements api.Editor. Its error is a source.Problem at the overriders that failed.
func (r *Reader) Override(template *api.Template, replicas int32, overriders []*api.Overriders) (*api.Template, error) {
	in := r.interpreterOf(&template.Meta)
	if in == nil || in.replicas == nil && in.resize == nil {
		replicas = template.Replicas
	}
	key := keyOf(template)
	key.replicas, key.operation = replicas, overriding
	key.edit = xxhash.Sum64String(template.ClaimedBy.Kind + template.ClaimedBy.Name)
	for _, o := range overriders {
		key.edit = key.edit*31 + xxhash.Sum64(o.JSON) + xxhash.Sum64String(o.Position.File) + uint64(o.Position.Line)
	}
	result := remember(&r.edits, key, func() editResult {
		sized := *template
		sized.Replicas = replicas
		if len(overriders) == 0 && template.Class != api.Operated {
			return editResult{object: &sized}
		}
		return r.override(&sized, overriders)
	})
	if result.err != nil {
		return nil, result.err
	}
	return result.object.(*api.Template), nil
}

// Differences implements api.Differ.
func (r *Reader) Differences(before, after *api.Template) []string {
	return source.Differences(source.FromJSON(documentOf(&before.Meta).text), source.FromJSON(documentOf(&after.Meta).text), false)
}

func (r *Reader) override(template *api.Template, overriders []*api.Overriders) editResult {
	before := r.asKarmadaReadsIt(template)
	root, at := before, template.Position
	fails := func(cause string) editResult {
		const cure = "Karmada leaves the cluster's copy as it was; correct the override, or narrow its resourceSelectors"
		return editResult{err: source.Problem{Position: at, Cause: cause, Cure: cure}}
	}
	for _, o := range overriders {
		var edits override.Overriders
		decoder := source.Decoder{Lenient: true}
		decoder.Decode(source.FromJSON(o.JSON), &edits)
		var err error
		at = o.Position
		if root, err = edits.Apply(root); err != nil {
			return fails(fmt.Sprintf("%s: %v", template.Ref, err))
		}
	}
	verdict := api.Verdict{Position: at, Renamed: !sameIdentity(root, before)}
	root = asInAWork(root, before)
	var reader *objectReader
	result := r.rereadAs(&template.Meta, root, func(o *objectReader) {
		reader, o.inMember, o.excused = o, true, []api.Object{template}
	})
	overridden, _ := result.object.(*api.Template)
	switch {
	case overridden != nil:
		if verdict.Dropped = reader.dropping; verdict.Dropped != "" || verdict.Renamed {
			overridden.Verdict = &verdict
		}
		return editResult{object: overridden}
	// Of all kinds, Karmada decodes only a Job before it writes the Work.
	case reader.undecodable && template.Kind == "Job":
		return fails(result.problems[0].Cause)
	}
	refused := *template
	refused.Labels, refused.Content, refused.Verdict = reader.meta.Labels, hashNode(root), &verdict
	verdict.Refusal = result.problems[0].Cause
	return editResult{object: &refused}
}

// serverMetadata has values that stand for those which every stored object has.
var serverMetadata = source.FromJSON([]byte(`{"uid": "uid", "resourceVersion": "1", "generation": 1, "creationTimestamp": "2026-01-01T00:00:00Z"}`))

// asKarmadaReadsIt adds all that a path of an override may lead through or to, and the model keeps elsewhere or not at all.
func (r *Reader) asKarmadaReadsIt(template *api.Template) *yaml.Node {
	root := r.liveDocument(template)
	if path := r.countPath(template); path != nil {
		root = source.With(root, source.Number(int64(template.Replicas)), path...)
	}
	for key, value := range source.Entries(serverMetadata) {
		root = source.With(root, value, "metadata", key.Value)
	}
	if policy := template.ClaimedBy; policy.Name != "" {
		prefix := clusterPolicyClaim
		if policy.Namespace != "" {
			prefix = policyClaim
			root = source.With(root, source.String(policy.Namespace), "metadata", "annotations", prefix+"namespace")
		}
		root = source.With(root, source.String(policy.Name), "metadata", "annotations", prefix+"name")
		root = source.With(root, source.String("id"), "metadata", "labels", prefix+"permanent-id")
	}
	if documentOf(&template.Meta).lastApplied != nil {
		root = source.With(root, source.String("{}"), "metadata", "annotations", lastAppliedKey)
	}
	if source.Field(root, "spec") != nil && schemaOf(&template.Meta).BuiltIn() {
		root = source.With(root, source.Mapping(), "status")
	}
	if template.APIVersion == "v1" && template.Kind == "Service" {
		root = withAllocations(root, unallocated(root))
	}
	return root
}

// unallocated gives a Service's address and node ports the empty values, which vanish again when it is stored.
func unallocated(service *yaml.Node) *yaml.Node {
	ports := source.WithItems(source.Field(service, "spec", "ports"), func(_ int, port *yaml.Node) *yaml.Node {
		return source.With(port, source.Number(0), "nodePort")
	})
	return source.With(source.FromJSON([]byte(`{"spec": {"clusterIP": "", "clusterIPs": []}}`)), ports, "spec", "ports")
}

// asInAWork is what Karmada sends of an overridden document.
func asInAWork(root, before *yaml.Node) *yaml.Node {
	// The model follows a copy by its template's name, and to rename it changes nothing else.
	for _, path := range identity {
		root = source.With(root, source.Field(before, path...), path...)
	}
	for key := range source.Entries(serverMetadata) {
		root = source.With(root, nil, "metadata", key.Value)
	}
	// Karmada adds entries of its own, and starts afresh where it cannot read all the others as text.
	for _, section := range []string{"labels", "annotations"} {
		if !new(source.Decoder{StrictText: true}).Decode(source.Field(root, "metadata", section), new(map[string]string)) {
			root = source.With(root, nil, "metadata", section)
		}
	}
	return source.With(root, nil, "status")
}
