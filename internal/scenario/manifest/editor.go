package manifest

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/schema"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

var _ api.Editor = (*Reader)(nil)

// editKey identifies a call by value, since each run makes its own copies of the objects that it changes.
type editKey struct {
	operation operation
	object    api.Ref
	// other is the document that is applied or admitted in its place, and last the one applied before.
	document, other, last *document
	// state covers what the model may have changed since the document was read, and edit the patch or overriders.
	state, edit uint64
	replicas    int32
	writer      api.Writer
}

type operation uint8

const (
	patching operation = iota
	applying
	overriding
	admitting
	admittingCopy
)

type editResult struct {
	object api.Object
	// unowned is as in api.Applied.
	unowned string
	err     error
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
	merged := remember(&r.edits, key, func() editResult {
		result := r.merge(live, patch)
		return editResult{object: result.object, err: result.problems.Err()}
	})
	if merged.err != nil {
		return nil, merged.err
	}
	return withUntouched(merged.object, live), nil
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

func sameIdentity(a, b *yaml.Node) bool {
	return !slices.ContainsFunc(identity, func(path []string) bool { return source.Text(a, path...) != source.Text(b, path...) })
}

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
	if !sameIdentity(root, before) {
		return refused(m, "apiVersion, kind, name and namespace cannot be changed", "apply a new object instead")
	}
	var result outcome
	if binding, ok := live.(*api.ResourceBinding); ok {
		result = r.patchedBinding(binding, root)
	} else {
		result = r.rereadAs(m, root, func(reader *objectReader) {
			reader.excused, reader.unpatched = []api.Object{live}, cmp.Or(documentOf(m).unpatched, live)
		})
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
	return r.rereadAs(old, root, func(*objectReader) {})
}

// onControlPlane has an edit validated, but for the faults that these objects have too.
func onControlPlane(excused ...api.Object) func(*objectReader) {
	return func(reader *objectReader) { reader.excused = excused }
}

func (r *Reader) rereadAs(old *api.Meta, root *yaml.Node, prepare func(*objectReader)) outcome {
	doc := documentOf(old)
	read := func(root *yaml.Node, exported bool) outcome {
		reader := r.newObjectReader("", root)
		reader.update, reader.exported = true, exported
		prepare(reader)
		return reader.readObject()
	}
	result := read(root, false)
	// What was admitted once, perhaps by a newer release or under other flags, must not make every edit fail.
	if result.problems != nil && doc.exported && allAmong(result.problems, r.faultsOf(doc)) {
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
		documentOf(m).exported = doc.exported
	}
	if policy, ok := result.object.(*api.OverridePolicy); ok {
		for _, rule := range policy.Rules {
			rule.Overriders.Position = old.Position
		}
	}
	return result
}

// faultsOf lists what would be refused in an exported document if it were new.
func (r *Reader) faultsOf(doc *document) source.Problems {
	return r.newObjectReader("", source.FromJSON(doc.text)).readObject().problems
}

// validateEdit refuses the invalid values that an edit has brought. A manifest itself may be a sketch that lacks much, and so may a patch.
func (r *objectReader) validateEdit() {
	faults := r.schema.Validate(r.root)
	for _, o := range r.excused {
		if len(faults) > 0 {
			known := r.schema.Validate(r.liveDocument(o))
			faults = slices.DeleteFunc(faults, func(f schema.Fault) bool { return slices.Contains(known, f) })
		}
	}
	for _, fault := range faults {
		if fault.Flaw != schema.Missing || r.inMember {
			r.Problems.Add(api.Position{}, fault.Cause, fault.Cure)
		}
	}
}

func allAmong(problems, known source.Problems) bool {
	return !slices.ContainsFunc(problems, func(p source.Problem) bool { return !slices.Contains(known, p) })
}

func (r *Reader) patchedBinding(live *api.ResourceBinding, root *yaml.Node) outcome {
	reader := r.newObjectReader("", root)
	reader.meta = api.Meta{Ref: live.Ref, APIVersion: bindingAPI}
	reader.store()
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
