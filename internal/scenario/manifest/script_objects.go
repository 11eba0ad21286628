package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// storedDocument is a subject as an API server holds it, but for what dressed adds.
func (r *Reader) storedDocument(s api.Subject) *yaml.Node {
	t := *s.Template
	t.Replicas, t.Job.Completions = s.Replicas, s.Completions
	root := r.liveDocument(&t)
	if path := r.countPath(&t); path != nil && schemaOf(&t.Meta).BuiltIn() {
		root = source.With(root, source.Number(int64(t.Replicas)), path...)
	}
	return root
}

// karmadasMetadata lists the labels and annotations that Karmada puts on what it sends to a member.
func karmadasMetadata(s api.Subject) map[[2]string]string {
	added := map[[2]string]string{}
	if s.TemplateGeneration > 0 {
		added[[2]string{"labels", "karmada.io/managed"}] = "true"
		added[[2]string{"annotations", "resourcetemplate.karmada.io/generation"}] = fmt.Sprint(s.TemplateGeneration)
	}
	for label := range strings.SplitSeq(s.State, ",") {
		if key, value, ok := strings.Cut(label, "="); ok {
			added[[2]string{"labels", key}] = value
		}
	}
	return added
}

var metadataSections = []string{"labels", "annotations"}

// dressed adds the status, and the metadata that others than the user write. A claim leaves no object without labels and annotations.
func dressed(root *yaml.Node, s api.Subject, model *statusModel) *yaml.Node {
	for _, section := range metadataSections {
		root = source.With(root, cmp.Or(source.Field(root, "metadata", section), source.Mapping()), "metadata", section)
	}
	for place, value := range karmadasMetadata(s) {
		root = source.With(root, source.String(value), "metadata", place[0], place[1])
	}
	if s.Generation > 0 {
		root = source.With(root, source.Number(int64(s.Generation)), "metadata", "generation")
	}
	return source.With(source.With(root, sorted(source.Field(root, "metadata")), "metadata"), model.of(s), "status")
}

// sorted puts the keys of a mapping in one order, for a script to meet them in.
func sorted(mapping *yaml.Node) *yaml.Node { return source.FromJSON(source.JSON(mapping)) }

// withForeignMetadata keeps the labels and annotations that Karmada did not put on a copy.
// Upstream: RetainLabels, RetainAnnotations
func withForeignMetadata(desired *yaml.Node, observed, sent *api.Template) *yaml.Node {
	theirs, ours := sorted(metadataNode(&observed.Meta)), source.Mapping()
	if sent != nil {
		ours = metadataNode(&sent.Meta)
	}
	for _, section := range metadataSections {
		for key, value := range source.Entries(source.Field(theirs, section)) {
			if source.Field(ours, section, key.Value) == nil && source.Field(desired, "metadata", section, key.Value) == nil {
				desired = source.With(desired, value, "metadata", section, key.Value)
			}
		}
	}
	return desired
}

// takeEdited reads the object that a script gave back for the stored one.
func (r *Reader) takeEdited(answer *api.Answer, s api.Subject, stored, edited *yaml.Node) error {
	if source.Text(edited, "kind") == "" {
		return errors.New("it returns no object, as the table has no kind")
	}
	edited = source.With(source.With(edited, nil, "status"), nil, "metadata", "generation")
	for place := range karmadasMetadata(s) {
		edited = source.With(edited, source.Field(stored, "metadata", place[0], place[1]), "metadata", place[0], place[1])
	}
	for _, section := range metadataSections {
		if entries := source.Field(edited, "metadata", section); entries != nil && len(entries.Content) == 0 {
			edited = source.With(edited, nil, "metadata", section)
		}
	}
	for _, path := range identity {
		edited = source.With(edited, source.Field(stored, path...), path...)
	}
	edited = withNullsOf(edited, stored)

	unchanged, count := stored, int64(s.Replicas)
	if in := r.interpreterOf(&s.Template.Meta); in != nil && in.replicas != nil {
		if given, ok := source.Int(source.Field(edited, in.replicas...)); ok && given >= 0 && given <= MaxReplicas {
			unchanged, count = source.With(stored, source.Number(given), in.replicas...), given
		}
	}
	if hashNode(edited) == hashNode(unchanged) {
		answer.Template, answer.Replicas = s.Template, int32(count)
		return nil
	}
	result := r.reread(&s.Template.Meta, edited)
	if result.object == nil {
		return errors.New("a member would refuse the " + result.problems[0].Cause)
	}
	answer.Template = result.object.(*api.Template)
	answer.Replicas = answer.Template.Replicas
	return nil
}

// withNullsOf puts back the nulls that Lua has lost. A server drops them too, but here they count towards a revision.
func withNullsOf(edited, original *yaml.Node) *yaml.Node {
	if edited == nil || original == nil || edited.Kind != original.Kind {
		return edited
	}
	for key, value := range source.Entries(original) {
		if len(value.Content) > 0 {
			edited = source.With(edited, withNullsOf(source.Field(edited, key.Value), value), key.Value)
		} else if source.IsNull(value) && source.Field(edited, key.Value) == nil {
			edited = source.With(edited, value, key.Value)
		}
	}
	return source.WithItems(edited, func(i int, item *yaml.Node) *yaml.Node {
		if i >= len(original.Content) {
			return item
		}
		return withNullsOf(item, original.Content[i])
	})
}
