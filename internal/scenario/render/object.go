package render

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
	jsonyaml "sigs.k8s.io/yaml"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/input"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Object is one rendered object. Its nodes have their lines in File, as near as is known.
type Object struct {
	File string
	Node *yaml.Node
	// layers are the patches and values that have had a say in it, the last word last.
	layers []source.File
	// app is set if Argo CD or Flux renders it. Its definition is one more layer.
	app *App
}

// Kind is the object's kind.
func (o Object) Kind() string { return source.Text(o.Node, "kind") }

// Name is the object's name.
func (o Object) Name() string { return source.Text(o.Node, "metadata", "name") }

// Group is the object's API group, or its version if it is of the core group.
func (o Object) Group() string {
	group, _, _ := strings.Cut(source.Text(o.Node, "apiVersion"), "/")
	return group
}

// Ref has the namespace as it is written.
func (o Object) Ref() api.Ref {
	return api.Ref{Kind: o.Kind(), Namespace: source.Text(o.Node, "metadata", "namespace"), Name: o.Name()}
}

// Position is where the object starts.
func (o Object) Position() api.Position {
	if o.Node == nil {
		return api.Position{}
	}
	return api.Position{File: o.File, Line: o.Node.Line}
}

// IsKarmadas reports whether only a Karmada control plane takes the object.
func (o Object) IsKarmadas() bool {
	return strings.HasSuffix(o.Group(), ".karmada.io") && o.Group() != "operator.karmada.io"
}

// IsEncrypted reports whether SOPS has hidden the object's values.
func (o Object) IsEncrypted() bool { return source.Field(o.Node, "sops", "mac") != nil }

// IsWorkload reports whether the object has pods.
func (o Object) IsWorkload() bool {
	return source.Field(o.Node, "spec", "template", "spec", "containers") != nil
}

// SelectedKinds lists the kinds that a propagation policy selects.
func (o Object) SelectedKinds() (kinds []string) {
	if o.IsKarmadas() && strings.HasSuffix(o.Kind(), "PropagationPolicy") {
		for _, selector := range source.Items(o.Node, "spec", "resourceSelectors") {
			kinds = append(kinds, source.Text(selector, "kind"))
		}
	}
	return kinds
}

func (o Object) annotation(key string) string {
	return source.Text(o.Node, "metadata", "annotations", key)
}

// objectsIn parses a file as it stands.
func (j *job) objectsIn(file source.File) (objects []Object, err error) {
	roots, err := file.Documents(j.ctx)
	for _, node := range source.Objects(source.List(roots...)) {
		objects = append(objects, Object{File: file.Name, Node: node})
	}
	return objects, err
}

// parseRendered reads one document as the tools read their own output, where a repeated key is no fault. Its nodes have no lines.
func parseRendered(text []byte) ([]*yaml.Node, error) {
	converted, err := jsonyaml.YAMLToJSON(text)
	if err != nil {
		return nil, err
	}
	return source.Objects(source.FromJSON(converted)), nil
}

// inNamespace gives a namespace to the objects that need one and have none.
func inNamespace(objects []Object, namespace string) []Object {
	for i, o := range objects {
		if namespace != "" && o.Ref().Namespace == "" && o.Name() != "" && manifest.Namespaced(source.Text(o.Node, "apiVersion"), o.Kind()) {
			objects[i].Node = source.With(o.Node, source.String(namespace), "metadata", "namespace")
		}
	}
	return objects
}

var deployingHook = regexp.MustCompile(`(^|[ ,])((pre|post)-(install|upgrade)|crd-install|(Pre|Post)?Sync)($|[ ,])`)

// withoutIdleHooks drops the hooks that no deployment runs: tests, and those for deleting and rolling back.
func withoutIdleHooks(objects []Object) []Object {
	return slices.DeleteFunc(objects, func(o Object) bool {
		hook := o.annotation("argocd.argoproj.io/hook")
		if hook == "" {
			hook = o.annotation("helm.sh/hook")
		}
		return hook != "" && !deployingHook.MatchString(hook)
	})
}

// changed is the column of a rendered node that its original lacks, or has with another value.
const changed = -1

// graft gives a rendered tree the lines of the tree that it came from. What is new gets its parent's line.
func graft(node, original *yaml.Node, line int) *yaml.Node {
	node.Line = line
	if original != nil {
		node.Line = original.Line
	}
	if original == nil || original.Value != node.Value {
		node.Column = changed
	}
	for key, value := range source.Entries(node) {
		key.Line = node.Line
		key.Column = changed
		var counterpart *yaml.Node
		for other, otherValue := range source.Entries(original) {
			if other.Value == key.Value {
				key.Line, key.Column, counterpart = other.Line, other.Column, otherValue
			}
		}
		graft(value, counterpart, key.Line)
	}
	for i, item := range source.Items(node) {
		graft(item, counterpartOf(item, i, source.Items(original)), node.Line)
	}
	return node
}

func counterpartOf(item *yaml.Node, index int, originals []*yaml.Node) *yaml.Node {
	name := source.Text(item, "name")
	if i := slices.IndexFunc(originals, func(other *yaml.Node) bool { return source.Text(other, "name") == name }); name != "" && i >= 0 {
		return originals[i]
	}
	if index < len(originals) {
		return originals[index]
	}
	return nil
}

// originalOf picks the object of the same kind whose name is most of the rendered one's, which may have a prefix or suffix.
func originalOf(node *yaml.Node, candidates []Object) (best Object) {
	rendered := Object{Node: node}
	kind, name, longest := rendered.Kind(), rendered.Name(), -2
	for _, candidate := range candidates {
		length := len(candidate.Name())
		if !strings.Contains(name, candidate.Name()) {
			length = -1
		}
		if candidate.Kind() == kind && length > longest {
			best, longest = candidate, length
		}
	}
	return best
}

// Blame finds the problems of an object with check, and puts each in the patch or values file that brought it, if one did.
func (o Object) Blame(check func(*yaml.Node) source.Problems) source.Problems {
	// In the copy that is checked, a node's line is its index here.
	type entry struct{ key, value *yaml.Node }
	entries := []entry{{o.Node, o.Node}}
	var numbered func(node *yaml.Node, in entry) *yaml.Node
	numbered = func(node *yaml.Node, in entry) *yaml.Node {
		copied := *node
		copied.Line = len(entries)
		copied.Content = nil
		entries = append(entries, in)
		for key, value := range source.Entries(node) {
			copied.Content = append(copied.Content, numbered(key, entry{key, value}), numbered(value, entry{key, value}))
		}
		for _, item := range source.Items(node) {
			copied.Content = append(copied.Content, numbered(item, entry{item, item}))
		}
		return &copied
	}
	problems := check(numbered(o.Node, entries[0]))
	for i, problem := range problems {
		if problem.Position.File == o.File && problem.Position.Line < len(entries) {
			at := entries[problem.Position.Line]
			problems[i].Position = o.author(at.key, at.value)
		}
	}
	return problems
}

// Origin returns where the field at a path, or as much of the path as the object has, is written.
// If a patch or some values seem to have had the last word on it, setter is their place.
func (o Object) Origin(path []string) (written, setter api.Position) {
	key, value := o.Node, o.Node
	for _, step := range path {
		holder := value
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(source.Items(holder)) {
			key, value = holder.Content[i], holder.Content[i]
		}
		for k, v := range source.Entries(holder) {
			if k.Value == step {
				key, value = k, v
			}
		}
		if value == holder {
			return api.Position{File: o.File, Line: key.Line}, setter
		}
	}
	written = api.Position{File: o.File, Line: key.Line}
	if author := o.author(key, value); author != written {
		setter = author
	}
	return written, setter
}

func (o Object) author(key, value *yaml.Node) api.Position {
	keyText, valueText := `\b`+regexp.QuoteMeta(key.Value)+`"?`, `"?`+regexp.QuoteMeta(value.Value)+`"?\s*([,}\]#]|$)`
	var patterns []string
	if value.Kind == yaml.ScalarNode && value.Column == changed {
		patterns = append(patterns, keyText+`: *`+valueText)
	}
	if key != value && key.Column == changed {
		patterns = append(patterns, keyText+`\s*([:,}]|$)`)
	}
	if value.Kind == yaml.ScalarNode && value.Column == changed {
		patterns = append(patterns, `[:-] +`+valueText)
	}
	layers := o.layers
	if o.app != nil && patterns != nil {
		layers = append(slices.Clip(layers), o.app.ownLines())
	}
	for _, pattern := range patterns {
		search, err := regexp.Compile(`(?m)` + pattern)
		for _, layer := range slices.Backward(layers) {
			if err != nil {
				break
			}
			if found := search.FindIndex(layer.Text()); found != nil {
				return api.Position{File: layer.Name, Line: lineAt(layer.Text(), found[0])}
			}
		}
	}
	return api.Position{File: o.File, Line: key.Line}
}

// ownLines is the file that defines an app, with the lines before its definition emptied and the documents after it left out.
func (a *App) ownLines() source.File {
	var text []byte
	number, first := 0, a.definition.Node.Line
	for line := range bytes.Lines(input.Text(a.parent.inputs[a.definition.File].Text())) {
		if number++; number < first {
			line = []byte("\n")
		} else if number > first && bytes.HasPrefix(line, []byte("---")) {
			break
		}
		text = append(text, line...)
	}
	return source.Raw(a.definition.File, text)
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// mentionOf is where a file first has some text, or the file alone.
func mentionOf(file source.File, text string) api.Position {
	at := api.Position{File: file.Name}
	if offset := bytes.Index(file.Text(), []byte(text)); offset >= 0 {
		at.Line = lineAt(file.Text(), offset)
	}
	return at
}
