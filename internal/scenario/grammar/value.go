package grammar

import (
	"iter"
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
		return Value{position: v.position}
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
	if field := v.shape.field(key); field != nil {
		return field.Shape
	}
	if v.shape.form == dictionaryForm {
		return v.shape.item
	}
	return Free()
}

// Get returns the value under a key.
func (v Value) Get(key string) Value {
	if v.IsMapping() {
		if i := indexOfKey(v.node, key); i >= 0 {
			return v.child(v.node.Content[i+1], v.shapeOf(key))
		}
	} else if v.Present() && v.shape.shortKey == key {
		return v.child(v.node, v.shapeOf(key))
	}
	return Value{position: v.position}
}

func indexOfKey(mapping *yaml.Node, key string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// Entries yields the keys of a mapping that have a value, in the order written.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i := 0; v.IsMapping() && i+1 < len(v.node.Content); i += 2 {
			key := v.node.Content[i].Value
			if value := v.child(v.node.Content[i+1], v.shapeOf(key)); value.Present() && !yield(key, value) {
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

// TextMap returns a dictionary of scalars; nil if it is empty.
func (v Value) TextMap() map[string]string {
	var texts map[string]string
	for key, value := range v.Entries() {
		if texts == nil {
			texts = map[string]string{}
		}
		texts[key] = value.Text()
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

// As gives a free value a shape.
func (v Value) As(shape *Shape) Value {
	v.shape = shape
	return v
}
