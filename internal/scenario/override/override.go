// Package override carries out the edits of an OverridePolicy's rule on a manifest.
package override

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// The operators.
const (
	Add     = "add"
	Remove  = "remove"
	Replace = "replace"
)

// Overriders are the edits of one rule, in the order in which they are made.
type Overriders struct {
	Images      []Image     `json:"imageOverrider"`
	Commands    []Words     `json:"commandOverrider"`
	Args        []Words     `json:"argsOverrider"`
	Labels      []Entries   `json:"labelsOverrider"`
	Annotations []Entries   `json:"annotationsOverrider"`
	Fields      []Field     `json:"fieldOverrider"`
	Plaintext   []Plaintext `json:"plaintext"`
}

// Words edits a container's command or arguments.
type Words struct {
	ContainerName string   `json:"containerName"`
	Operator      string   `json:"operator"`
	Value         []string `json:"value"`
}

// Entries edits labels or annotations.
type Entries struct {
	Operator string            `json:"operator"`
	Value    map[string]string `json:"value"`
}

// Field edits the JSON or YAML inside a text field.
type Field struct {
	FieldPath string      `json:"fieldPath"`
	JSON      []FieldEdit `json:"json"`
	YAML      []FieldEdit `json:"yaml"`
}

// FieldEdit is one operation of a JSON patch inside a text field.
type FieldEdit struct {
	SubPath  string     `json:"subPath"`
	Operator string     `json:"operator"`
	Value    *yaml.Node `json:"value"`
}

// Plaintext is one operation of a JSON patch.
type Plaintext struct {
	Path     string     `json:"path"`
	Operator string     `json:"operator"`
	Value    *yaml.Node `json:"value"`
}

// Apply returns the edited manifest. Its errors name paths and never values, which may be a Secret's.
func (o *Overriders) Apply(manifest *yaml.Node) (*yaml.Node, error) {
	var err error
	for _, edit := range o.Images {
		if manifest, err = edit.apply(manifest); err != nil {
			return nil, fmt.Errorf("imageOverrider: %w", err)
		}
	}
	for _, edit := range o.Commands {
		manifest = edit.apply(manifest, "command")
	}
	for _, edit := range o.Args {
		manifest = edit.apply(manifest, "args")
	}
	for _, edit := range o.Labels {
		manifest = edit.apply(manifest, "labels")
	}
	for _, edit := range o.Annotations {
		manifest = edit.apply(manifest, "annotations")
	}
	for _, edit := range o.Fields {
		if manifest, err = edit.apply(manifest); err != nil {
			return nil, fmt.Errorf("fieldOverrider: %w", err)
		}
	}
	if manifest, err = patch(manifest, o.Plaintext...); err != nil {
		return nil, fmt.Errorf("plaintext: %w", err)
	}
	return manifest, nil
}

// containersPath goes by the kind's name alone, as Karmada does, and is nil for a kind whose containers it does not know.
func containersPath(manifest *yaml.Node) []string {
	switch source.Text(manifest, "kind") {
	case "Pod":
		return []string{"spec", "containers"}
	case "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job":
		return []string{"spec", "template", "spec", "containers"}
	}
	return nil
}

func withContainers(manifest *yaml.Node, change func(container *yaml.Node) *yaml.Node) *yaml.Node {
	path := containersPath(manifest)
	if path == nil {
		return manifest
	}
	changed := source.WithItems(source.Field(manifest, path...), func(_ int, container *yaml.Node) *yaml.Node { return change(container) })
	return source.With(manifest, changed, path...)
}

func (w Words) apply(manifest *yaml.Node, key string) *yaml.Node {
	return withContainers(manifest, func(container *yaml.Node) *yaml.Node {
		if source.Text(container, "name") != w.ContainerName {
			return container
		}
		words := slices.Clone(source.Items(container, key))
		if w.Operator == Remove {
			words = slices.DeleteFunc(words, func(word *yaml.Node) bool { return slices.Contains(w.Value, word.Value) })
		} else {
			for _, word := range w.Value {
				words = append(words, source.String(word))
			}
		}
		if len(words) == 0 {
			return source.With(container, nil, key)
		}
		return source.With(container, source.List(words...), key)
	})
}

func (e Entries) apply(manifest *yaml.Node, section string) *yaml.Node {
	for _, key := range slices.Sorted(maps.Keys(e.Value)) {
		switch {
		case e.Operator == Remove:
			manifest = source.With(manifest, nil, "metadata", section, key)
		case e.Operator == Add || source.Field(manifest, "metadata", section, key) != nil:
			manifest = source.With(manifest, source.String(e.Value[key]), "metadata", section, key)
		}
	}
	return manifest
}

func (f Field) apply(manifest *yaml.Node) (*yaml.Node, error) {
	text, err := textAt(manifest, f.FieldPath)
	if err != nil {
		return nil, err
	}
	inner, err := source.Parse(f.FieldPath, []byte(text))
	if err != nil || inner.Kind == yaml.ScalarNode {
		return nil, fmt.Errorf("%s does not hold a JSON or YAML document", f.FieldPath)
	}
	for _, edit := range slices.Concat(f.JSON, f.YAML) {
		if inner, err = patch(inner, Plaintext{edit.SubPath, edit.Operator, edit.Value}); err != nil {
			return nil, fmt.Errorf("in %s: %w", f.FieldPath, err)
		}
	}
	// JSON is YAML too, and the model only asks whether the text has changed.
	return patch(manifest, Plaintext{f.FieldPath, Replace, source.String(string(source.JSON(inner)))})
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")

func textAt(node *yaml.Node, pointer string) (string, error) {
	for key := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
		if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(source.Items(node)) {
			node = node.Content[index]
		} else {
			node = source.Field(node, unescapePointer.Replace(key))
		}
	}
	if _, isBool := source.Bool(node); source.IsNull(node) || node.Kind != yaml.ScalarNode || isBool || source.IsNumber(node) {
		return "", fmt.Errorf("the object has no text at %s", pointer)
	}
	return node.Value, nil
}

func patch(document *yaml.Node, edits ...Plaintext) (*yaml.Node, error) {
	if len(edits) == 0 {
		return document, nil
	}
	text := source.JSON(document)
	for _, edit := range edits {
		operation := fmt.Appendf(nil, `[{"op":%s,"path":%s,"value":%s}]`,
			source.JSON(source.String(edit.Operator)), source.JSON(source.String(edit.Path)), source.JSON(edit.Value))
		decoded, err := jsonpatch.DecodePatch(operation)
		if err == nil {
			text, err = applySafely(decoded, text)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot %s %s, as the object has no such path", edit.Operator, edit.Path)
		}
	}
	if document = source.FromJSON(text); document == nil {
		return nil, errors.New("the patch leaves no object")
	}
	return document, nil
}

// applySafely guards against the library's panics on null values.
func applySafely(operations jsonpatch.Patch, document []byte) (patched []byte, err error) {
	defer func() {
		if recover() != nil {
			err = jsonpatch.ErrInvalid
		}
	}()
	return operations.Apply(document)
}
