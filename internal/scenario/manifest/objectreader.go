package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/schema"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

// objectReader reads, defaults and checks one object.
type objectReader struct {
	*Reader
	source.Decoder
	release *api.Behaviours
	// root is the object as the server stores it, and written as its manifest has it.
	root, written *yaml.Node
	schema        *schema.Type
	meta          api.Meta
	// exported objects were admitted once, perhaps by another release, and are not refused now.
	exported bool
	// claim is the policy that Karmada's own labels and annotations name.
	claim api.Ref
	// newer lists the keys and values that are taken though the schema lacks them.
	newer []schema.Fault
	// update is set for the result of a patch, which gets none of the defaults of creation.
	update bool
	edit
	// podDependencies are what the pod templates read so far refer to.
	podDependencies []api.Ref
	notes           []note
}

// edit is what bears on the reading of a document that a patch, an apply or an override has made.
type edit struct {
	// excused are the objects whose faults are not the edit's. Without any it is not validated.
	excused   []api.Object
	unpatched api.Object
	// inMember reads it as a member's server does from Karmada. That drops an unknown key, the first of which dropping tells of.
	inMember bool
	dropping string
	// undecodable is set once a value has been of the wrong type.
	undecodable bool
}

func (r *Reader) newObjectReader(file string, root *yaml.Node) *objectReader {
	return &objectReader{Reader: r, Decoder: source.Decoder{File: file, StrictText: true}, release: &r.karmada.Behaviours, root: root}
}

func (r *Reader) read(file string, root *yaml.Node) outcome {
	return r.newObjectReader(file, root).readObject()
}

func (r *objectReader) readObject() outcome {
	object := r.object()
	if len(r.Problems) == 0 {
		return outcome{object: object, notes: r.notes, routing: r.multiClusterService()}
	}
	slices.SortStableFunc(r.Problems, func(a, b source.Problem) int { return a.Position.Line - b.Position.Line })
	for i := range r.Problems {
		p := &r.Problems[i]
		if p.Position.Line == 0 {
			p.Position.Line = r.root.Line
		}
		if r.meta.Name != "" {
			p.Cause = r.meta.String() + ": " + p.Cause
		}
	}
	return outcome{problems: r.Problems}
}

// locate returns the position of a path such as spec.rules[1].name, or of as much of it as the object has.
func (r *objectReader) locate(path string) api.Position {
	node, line := r.root, r.root.Line
	for _, step := range strings.FieldsFunc(path, func(c rune) bool { return c == '.' || c == '[' || c == ']' }) {
		var next *yaml.Node
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(source.Items(node)) {
			next = node.Content[index]
			line = cmp.Or(next.Line, line)
		}
		for key, value := range source.Entries(node) {
			if key.Value == step {
				// A default has no line.
				next, line = value, cmp.Or(key.Line, line)
				break
			}
		}
		node = next
	}
	return api.Position{File: r.File, Line: line}
}

// fail records what the model cannot work with, even in an exported object.
func (r *objectReader) fail(path, cause, cure string) {
	if !r.Full() {
		r.Problems.Add(r.locate(path), path+": "+cause, cure)
	}
}

// refuse records what the control plane would refuse.
func (r *objectReader) refuse(path, cause, cure string) {
	if !r.exported {
		r.fail(path, cause, cure)
	}
}

func (r *objectReader) warn(code warn.Code, path, text string) {
	// The same fault in two fields counts as one object's.
	if len(r.notes) < source.MaxProblems && !slices.ContainsFunc(r.notes, func(n note) bool { return n.text == text }) {
		r.notes = append(r.notes, note{r.locate(path), r.meta.Ref, code, text})
	}
}

// dropped warns of a field that the release does not have.
func (r *objectReader) dropped(path, field string) {
	r.warn(warn.NotInRelease, path, fmt.Sprintf("Karmada %s has no %s, so it is dropped; choose a later karmada.version or remove it", r.karmada.Version, field))
}

func (r *objectReader) require(path string, present bool) bool {
	if !present {
		r.refuse(path, "is required", "add it")
	}
	return present
}

// oneOf checks a value that may be left out.
func (r *objectReader) oneOf(path, value string, valid ...string) {
	if value != "" && !slices.Contains(valid, value) {
		r.refuse(path, source.Quote(value)+" is not allowed", source.Suggest(value, valid))
	}
}

func (r *objectReader) requireOneOf(path, value string, valid ...string) {
	if value == "" {
		r.refuse(path, "is required", source.Suggest("", valid))
	}
	r.oneOf(path, value, valid...)
}

func (r *objectReader) within(path string, value, least, most int32) {
	if value < least || value > most {
		r.refuse(path, fmt.Sprintf("%d is out of range", value), fmt.Sprintf("use %d to %d", least, most))
	}
}

// knownKeys refuses the keys of a mapping that are not listed, as kubectl's strict validation does.
func (r *objectReader) knownKeys(path string, node *yaml.Node, valid []string) {
	for key := range source.Entries(node) {
		if !r.exported && !slices.Contains(valid, key.Value) && !r.Full() {
			cause := "unknown field " + source.Quote(key.Value)
			if path != "" {
				cause = path + ": " + cause
			}
			r.Problems.Add(r.Position(key), cause, source.Suggest(key.Value, valid))
		}
	}
}

var topLevelKeys = strings.Fields("apiVersion kind metadata spec status")

// decodeSpec decodes the spec of a kind whose whole schema target describes. It reports whether every
// value was of the right type, for only then is it worth checking what they say.
func (r *objectReader) decodeSpec(target any) bool {
	r.knownKeys("", r.root, topLevelKeys)
	spec := source.Field(r.root, "spec")
	if !r.require("spec", !source.IsNull(spec)) {
		return r.exported
	}
	before := len(r.Problems)
	if r.DecodeAs("spec", spec, target) || r.exported {
		return len(r.Problems) == before
	}
	quiet := source.Decoder{Lenient: true, StrictText: true}
	return quiet.Decode(spec, target)
}

// decodePart decodes the fields that the model needs from a larger schema.
func (r *objectReader) decodePart(path string, node *yaml.Node, target any) bool {
	lenient := r.Lenient
	r.Lenient = true
	defer func() { r.Lenient = lenient }()
	return r.DecodeAs(path, node, target)
}

func item(path string, index int) string { return path + "[" + strconv.Itoa(index) + "]" }

// encode is for this package's own plain types, which cannot fail to marshal.
func encode(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

func hash(value any) uint64 { return xxhash.Sum64(encode(value)) }

func hashNode(node *yaml.Node) uint64 {
	return xxhash.Sum64(source.AppendJSON(make([]byte, 0, 1024), node))
}

func valueOr[T any](pointer *T, otherwise T) T {
	if pointer == nil {
		return otherwise
	}
	return *pointer
}
