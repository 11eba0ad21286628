package manifest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/override"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

var _ api.Editor = (*Reader)(nil)

// editKey identifies a call by value, since each run makes its own copies of the objects that it changes.
type editKey struct {
	object   api.Ref
	document *document
	// state covers what the model may have changed since the document was read, and edit the patch or overriders.
	state, edit uint64
	replicas    int32
	isOverride  bool
}

type editResult struct {
	object api.Object
	err    error
}

func (r *Reader) memoise(key editKey, work func() (api.Object, error)) (api.Object, error) {
	known, ok := r.edits.Load(key)
	if !ok {
		object, err := work()
		known, _ = r.edits.LoadOrStore(key, editResult{object, err})
	}
	return known.(editResult).object, known.(editResult).err
}

func keyOf(live api.Object) editKey {
	m := live.Metadata()
	key := editKey{object: m.Ref}
	key.document, _ = m.Document.(*document)
	for i, entries := range []map[string]string{m.Labels, m.Annotations} {
		for name, value := range entries {
			key.state += (xxhash.Sum64String(name) | 1) * (xxhash.Sum64String(value) + uint64(i))
		}
	}
	switch live := live.(type) {
	case *api.Template:
		key.replicas = live.Replicas
		key.state += uint64(live.Job.Completions)
	case *api.Cluster:
		key.state += hash(&live.Spec)
	case *api.FederatedHPA:
		key.state += hash(&live.Spec)
	case *api.ResourceBinding:
		key.state += hash(controlsOf(&live.Spec))
	}
	return key
}

// Merge implements api.Editor. Its error is source.Problems without positions, for the caller to place at the patch.
func (r *Reader) Merge(live api.Object, patch []byte) (api.Object, error) {
	key := keyOf(live)
	key.edit = xxhash.Sum64(patch)
	merged, err := r.memoise(key, func() (api.Object, error) {
		result := r.merge(live, patch)
		return result.object, result.problems.Err()
	})
	if err != nil {
		return nil, err
	}
	return withUntouched(merged, live), nil
}

// TryPatch is Merge for checking a patch before a run: it also gives the warnings that the patch brings on.
func (r *Reader) TryPatch(at api.Position, live api.Object, patch []byte) Batch {
	result, before := r.merge(live, patch), map[string]bool{}
	for _, n := range r.merge(live, []byte("{}")).notes {
		before[n.text] = true
	}
	placed := outcome{object: result.object}
	placed.problems.Include(at, result.problems.Err())
	for _, n := range result.notes {
		if !before[n.text] {
			n.at = at
			placed.notes = append(placed.notes, n)
		}
	}
	return collect(placed)
}

var identity = [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}}

func (r *Reader) merge(live api.Object, patch []byte) outcome {
	m := live.Metadata()
	if node := source.FromJSON(patch); node == nil || node.Kind != yaml.MappingNode {
		return refused(m, "a merge patch must be a mapping", "write it like {spec: {replicas: 3}}")
	}
	before := r.liveDocument(live)
	text, err := jsonpatch.MergePatch(source.JSON(before), patch)
	root := source.FromJSON(text)
	if err != nil || root == nil {
		return refused(m, "the merge patch cannot be applied", "check that it has the shape of the object")
	}
	for _, path := range identity {
		if source.Text(root, path...) != source.Text(before, path...) {
			return refused(m, "apiVersion, kind, name and namespace cannot be changed", "apply a new object instead")
		}
	}
	var result outcome
	if binding, ok := live.(*api.ResourceBinding); ok {
		result = r.patchedBinding(binding, root)
	} else {
		result = r.reread(m, root)
	}
	if result.object != nil {
		result.problems.Include(api.Position{}, r.Admit(live, result.object))
		if result.problems != nil {
			result.object = nil
		}
	}
	return result
}

func refused(m *api.Meta, cause, cure string) outcome {
	return outcome{problems: source.Problems{{Cause: m.String() + ": " + cause, Cure: cure}}}
}

// reread admits an edited document in place of the object that it came from.
func (r *Reader) reread(old *api.Meta, root *yaml.Node) outcome {
	doc := documentOf(old)
	read := func(root *yaml.Node, exported bool) outcome {
		reader := r.newObjectReader("", root)
		reader.update, reader.secretHash, reader.exported = true, doc.secretHash, exported
		return reader.readObject()
	}
	result := read(root, false)
	// What was admitted once, perhaps by a newer release or under other flags, must not make every edit fail.
	if result.problems != nil && doc.exported && allAmong(result.problems, read(source.FromJSON(doc.text), false).problems) {
		result = read(root, true)
	}
	for i := range result.problems {
		result.problems[i].Position = api.Position{}
	}
	if result.object == nil && result.problems == nil {
		return refused(old, "the edit leaves no object", "apply a new object instead")
	}
	if result.object != nil {
		m := result.object.Metadata()
		m.UID, m.Created, m.Position = old.UID, old.Created, old.Position
		m.Generated = old.Generated
	}
	if policy, ok := result.object.(*api.OverridePolicy); ok {
		for _, rule := range policy.Rules {
			rule.Overriders.Position = old.Position
		}
	}
	return result
}

func allAmong(problems, known source.Problems) bool {
	return !slices.ContainsFunc(problems, func(p source.Problem) bool { return !slices.Contains(known, p) })
}

func (r *Reader) patchedBinding(live *api.ResourceBinding, root *yaml.Node) outcome {
	reader := r.newObjectReader("", root)
	reader.meta = api.Meta{Ref: live.Ref, APIVersion: bindingAPI}
	reader.readMetadata()
	var controls bindingControls
	reader.decodeSpec(&controls)
	if controls.Suspension.Suspension != (api.Suspension{}) {
		reader.fail("spec.suspension", "the detector copies the suspension of dispatch from the policy", "patch the policy instead")
	}
	patched := *live
	patched.Labels, patched.Annotations = reader.meta.Labels, reader.meta.Annotations
	reader.setControls(&patched.Spec, &controls)
	if reader.Problems == nil {
		return outcome{object: &patched}
	}
	var result outcome
	for _, p := range reader.Problems {
		if strings.HasPrefix(p.Cause, "spec: unknown field") {
			p.Cure = "a patch of a binding can set suspension.scheduling, gracefulEvictionTasks, clusters and rescheduleTriggeredAt"
		}
		result.problems = append(result.problems, refused(&live.Meta, p.Cause, p.Cure).problems...)
	}
	return result
}

// withUntouched returns the remembered result of an edit, with the parts that no document holds as live has them now.
func withUntouched(edited, live api.Object) api.Object {
	switch edited := edited.(type) {
	case *api.Cluster:
		live := live.(*api.Cluster)
		if edited.Terminating != live.Terminating || !reflect.DeepEqual(&edited.Status, &live.Status) {
			fresh := *edited
			fresh.Status, fresh.Terminating = live.Status, live.Terminating
			return &fresh
		}
	case *api.ResourceBinding:
		fresh := *live.(*api.ResourceBinding)
		fresh.Labels, fresh.Annotations = edited.Labels, edited.Annotations
		fresh.Spec.Clusters, fresh.Spec.EvictionTasks = edited.Spec.Clusters, edited.Spec.EvictionTasks
		fresh.Spec.RescheduleTriggeredAt, fresh.Spec.SchedulingSuspended = edited.Spec.RescheduleTriggeredAt, edited.Spec.SchedulingSuspended
		if !reflect.DeepEqual(&fresh, edited) {
			return &fresh
		}
	}
	return edited
}

// Admit implements api.Editor.
func (r *Reader) Admit(old, updated api.Object) error {
	refuse := func(field, cure string) error {
		return refused(old.Metadata(), field+" cannot be changed", cure).problems
	}
	const recreate = "delete the object and apply it again"
	switch old := old.(type) {
	case *api.PropagationPolicy:
		if updated, ok := updated.(*api.PropagationPolicy); ok && updated.Spec.SchedulerName != old.Spec.SchedulerName {
			return refuse("spec.schedulerName", recreate)
		}
	case *api.Template:
		updated, ok := updated.(*api.Template)
		if !ok || updated.APIVersion != old.APIVersion {
			return nil
		}
		switch before, after := documentOf(&old.Meta).selector, documentOf(&updated.Meta).selector; {
		case before != 0 && after != 0 && before != after:
			return refuse("spec.selector", recreate)
		case old.Priority != updated.Priority:
			return refuse("value", recreate)
		case old.APIVersion == "apps/v1" && old.Rollout.Parallel != updated.Rollout.Parallel:
			return refuse("spec.podManagementPolicy", recreate)
		case old.APIVersion == "batch/v1" && old.Pod != nil && updated.Pod != nil && !old.Job.Suspended && old.Pod.Revision != updated.Pod.Revision:
			return refuse("a Job's spec.template", recreate)
		case old.APIVersion == "batch/v1" && old.Job.Completions != updated.Job.Completions &&
			(!updated.Job.Indexed || updated.Job.Completions != updated.Replicas):
			return refuse("a Job's spec.completions", recreate)
		}
	}
	return nil
}

// documentOf is empty for an object that was not read from a manifest.
func documentOf(m *api.Meta) document {
	if doc, ok := m.Document.(*document); ok {
		return *doc
	}
	return document{}
}

// Override implements api.Editor. Its error is a source.Problem at the overriders that failed.
func (r *Reader) Override(template *api.Template, replicas int32, overriders []*api.Overriders) (*api.Template, error) {
	in := r.interpreterOf(&template.Meta)
	if in == nil || in.replicas == nil && in.resize == nil {
		replicas = template.Replicas
	}
	key := keyOf(template)
	key.replicas, key.isOverride = replicas, true
	for _, o := range overriders {
		key.edit = key.edit*31 + xxhash.Sum64(o.JSON) + xxhash.Sum64String(o.Position.File) + uint64(o.Position.Line)
	}
	result, err := r.memoise(key, func() (api.Object, error) {
		sized := *template
		sized.Replicas = replicas
		if len(overriders) == 0 && template.Class != api.Operated {
			return &sized, nil
		}
		return r.override(&sized, in, overriders)
	})
	if err != nil {
		return nil, err
	}
	return result.(*api.Template), nil
}

func (r *Reader) override(template *api.Template, in *interpreter, overriders []*api.Overriders) (api.Object, error) {
	before := r.liveDocument(template)
	root, at := before, template.Position
	if in != nil {
		root = withDefaults(root, in.defaults)
		if in.replicas != nil {
			root = source.With(root, source.Number(int64(template.Replicas)), in.replicas...)
		}
	}
	const cure = "Karmada leaves the cluster's copy as it was; correct the override, or narrow its resourceSelectors"
	for _, o := range overriders {
		var edits override.Overriders
		decoder := source.Decoder{Lenient: true}
		decoder.Decode(source.FromJSON(o.JSON), &edits)
		var err error
		at = o.Position
		if root, err = edits.Apply(root); err != nil {
			return nil, source.Problem{Position: at, Cause: fmt.Sprintf("%s: %v", template.Ref, err), Cure: cure}
		}
	}
	// The model follows a copy by its template's name, and to rename it changes nothing else.
	for _, path := range identity {
		root = source.With(root, source.Field(before, path...), path...)
	}
	result := r.reread(&template.Meta, root)
	if result.object == nil {
		return nil, source.Problem{Position: at, Cause: "a member would refuse the overridden " + result.problems[0].Cause, Cure: "correct the override"}
	}
	return result.object, nil
}
