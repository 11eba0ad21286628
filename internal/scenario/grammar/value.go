package grammar

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Tree is a document and its shape. It never changes: Set returns a new one that shares nodes with it.
type Tree struct {
	file  string
	shape *Shape
	root  *yaml.Node
	// origins holds the places of the nodes that Set has put in, which have no line in the file.
	origins map[*yaml.Node]api.Position
}

// NewTree takes a node whose aliases and merge keys are resolved.
func NewTree(file string, root *yaml.Node, shape *Shape) *Tree {
	return &Tree{file: file, shape: shape, root: root}
}

// Root returns the whole document.
func (t *Tree) Root() Value {
	return Value{tree: t, position: api.Position{File: t.file}}.child(t.root, t.shape)
}

// Without returns the tree without one of its top keys.
func (t Tree) Without(key string) *Tree {
	t.root = source.With(t.root, nil, key)
	return &t
}

// Value is a place in a tree, which may be empty. Short forms read as their long forms.
// A number or duration that does not pass Check reads as absent.
type Value struct {
	tree     *Tree
	node     *yaml.Node
	shape    *Shape
	position api.Position
}

func (v Value) child(node *yaml.Node, shape *Shape) Value {
	if source.IsNull(node) {
		// The shape stays, so that a wrong key is caught whether or not a file has this value.
		return Value{shape: shape.chosen(yaml.MappingNode), position: v.position}
	}
	if chosen := shape.chosen(node.Kind); chosen != nil {
		shape = chosen
	}
	return Value{tree: v.tree, node: node, shape: shape, position: v.placeOf(node)}
}

func (v Value) placeOf(node *yaml.Node) api.Position {
	if origin, ok := v.tree.origins[node]; ok {
		return origin
	}
	if node.Line == 0 {
		return v.position
	}
	return api.Position{File: v.tree.file, Line: node.Line}
}

// Present reports whether there is a value.
func (v Value) Present() bool { return v.node != nil }

// IsMapping reports whether the value is written as a mapping.
func (v Value) IsMapping() bool { return v.Present() && v.node.Kind == yaml.MappingNode }

// IsList reports whether the value is written as a list.
func (v Value) IsList() bool { return v.Present() && v.node.Kind == yaml.SequenceNode }

// Added reports whether Set made this value, which the file does not have.
func (v Value) Added() bool { return v.Present() && v.node.Line == 0 }

// Appended reports whether a path made this item of an Addable list, by naming it.
func (v Value) Appended() bool { return v.Present() && v.node.Tag == appendedTag }

// Node returns the value as written, or nil. It must not be changed.
func (v Value) Node() *yaml.Node { return v.node }

// Position is where the value is written or, if it is absent, where its parent is.
func (v Value) Position() api.Position { return v.position }

func (v Value) shapeOf(key string) *Shape {
	switch {
	case v.Declares(key):
		return v.shape.field(key).Shape
	case v.shape != nil && v.shape.form == dictionaryForm:
		return v.shape.item
	}
	return free
}

// Declares reports whether the value's shape is an object with this key.
func (v Value) Declares(key string) bool { return v.shape != nil && v.shape.field(key) != nil }

// Get returns the value under a key. To ask an object for a key that it does not declare is a bug, and panics.
func (v Value) Get(key string) Value {
	if v.shape != nil && v.shape.form == objectForm && !v.Declares(key) {
		panic(fmt.Sprintf("the key %q is read, but its shape has only %v", key, v.shape.Keys()))
	}
	node := source.Field(v.node, key)
	if v.Present() && !v.IsMapping() && v.shape.shortKey == key {
		node = v.node
	}
	return v.child(node, v.shapeOf(key))
}

// Entries yields the keys of a mapping that have a value, in the order written.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for key, node := range source.Entries(v.node) {
			if value := v.child(node, v.shapeOf(key.Value)); value.Present() && !yield(key.Value, value) {
				return
			}
		}
	}
}

// Items returns the items of a list that have a value. Anything else is a list of one.
func (v Value) Items() []Value {
	if !v.Present() {
		return nil
	}
	shape := v.shape
	if shape.form == listForm {
		shape = shape.item
	}
	if !v.IsList() {
		return []Value{v.child(v.node, shape)}
	}
	items := make([]Value, 0, len(v.node.Content))
	for _, node := range v.node.Content {
		if !source.IsNull(node) {
			items = append(items, v.child(node, shape))
		}
	}
	return items
}

// Text returns a scalar as written.
func (v Value) Text() string { return v.TextOr("") }

// TextOr is Text with a default.
func (v Value) TextOr(absent string) string {
	if !v.Present() {
		return absent
	}
	return v.node.Value
}

// Texts returns the scalars of a list.
func (v Value) Texts() []string {
	var texts []string
	for _, item := range v.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Bool reports whether a switch is on.
func (v Value) Bool() bool { return v.BoolOr(false) }

// BoolOr is Bool with a default.
func (v Value) BoolOr(absent bool) bool {
	if value, ok := parseBool(v.Text()); ok {
		return value
	}
	return absent
}

// IntOr returns a whole number, with a default.
func (v Value) IntOr(absent int64) int64 {
	if n, err := parseInteger(v.Text()); err == nil && v.Valid() {
		return n
	}
	return absent
}

// DurationOr returns a length of time, with a default.
func (v Value) DurationOr(absent time.Duration) time.Duration {
	if length, err := ParseDuration(v.Text()); err == nil {
		return length
	}
	return absent
}

// Thousandths returns a quantity in thousandths of its unit.
func (v Value) Thousandths() int64 {
	amount, _ := ParseQuantity(v.Text())
	return amount
}

// Keyed gives a free mapping the shape that its keys call for, if there is one.
func (v Value) Keyed() (Value, bool) {
	if v.IsMapping() && source.Field(v.node, v.shape.unless) == nil {
		for _, object := range v.shape.keyed {
			if source.Field(v.node, object.fields[0].Key) != nil {
				return v.As(object), true
			}
		}
	}
	return v, false
}

// As gives a free value a shape.
func (v Value) As(shape *Shape) Value {
	v.shape = shape
	return v
}

// Cleared returns a mapping without the keys, at any depth, that are null in another.
func (v Value) Cleared(by Value) Value {
	v.node = cleared(v.node, by.node)
	return v
}

func cleared(node, by *yaml.Node) *yaml.Node {
	for key, value := range source.Entries(by) {
		if source.IsNull(value) {
			node = source.With(node, nil, key.Value)
		} else {
			node = source.With(node, cleared(source.Field(node, key.Value), value), key.Value)
		}
	}
	return node
}

// Replaced returns the value with some text replaced in all its scalars. It keeps every node that lacks the text.
func (v Value) Replaced(old, text string) Value {
	v.node = replaced(v.node, old, text)
	return v
}

func replaced(node *yaml.Node, old, text string) *yaml.Node {
	changed := *node
	changed.Value, changed.Content = strings.ReplaceAll(node.Value, old, text), make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		changed.Content[i] = replaced(child, old, text)
	}
	if changed.Value == node.Value && slices.Equal(changed.Content, node.Content) {
		return node
	}
	return &changed
}
