package source

import (
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"
)

// Mapping makes an empty mapping.
func Mapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

// List makes a list.
func List(items ...*yaml.Node) *yaml.Node { return &yaml.Node{Kind: yaml.SequenceNode, Content: items} }

// String makes a scalar that stays text, whatever it spells.
func String(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: stringTag, Style: yaml.DoubleQuotedStyle, Value: text}
}

// Number makes a whole number.
func Number(value int64) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: intTag, Value: strconv.FormatInt(value, 10)}
}

// With returns a tree in which the keys lead to value, or to nothing if value is nil. It copies only
// the mappings on the way, makes those that are missing, and returns node itself if nothing changes.
func With(node, value *yaml.Node, keys ...string) *yaml.Node {
	if len(keys) == 0 {
		return value
	}
	old := Field(node, keys[0])
	value = With(old, value, keys[1:]...)
	if value == old {
		return node
	}
	changed := Mapping()
	if node != nil && node.Kind == yaml.MappingNode {
		*changed = *node
		changed.Content = slices.Clone(node.Content)
	}
	for i := 0; i < len(changed.Content); i += 2 {
		if changed.Content[i].Value == keys[0] {
			changed.Content[i+1] = value
			if value == nil {
				changed.Content = slices.Delete(changed.Content, i, i+2)
			}
			return changed
		}
	}
	changed.Content = append(changed.Content, String(keys[0]), value)
	return changed
}

// WithItems returns a list whose items have gone through change, or node itself if none changes or it is no list.
func WithItems(node *yaml.Node, change func(index int, item *yaml.Node) *yaml.Node) *yaml.Node {
	result := node
	for i, item := range Items(node) {
		if changed := change(i, item); changed != item {
			if result == node {
				result = List(slices.Clone(node.Content)...)
				result.Line = node.Line
			}
			result.Content[i] = changed
		}
	}
	return result
}

// FromJSON reads an object that this program wrote, so its nodes have no lines. Invalid JSON gives nil.
func FromJSON(text []byte) *yaml.Node {
	roots, ok := parseJSON(text, 0)
	if !ok || len(roots) != 1 {
		return nil
	}
	return roots[0]
}

// OnLine says that a tree is written on one line. It changes the tree, which nobody else may hold yet.
func OnLine(node *yaml.Node, line int) *yaml.Node {
	node.Line = line
	for _, child := range node.Content {
		OnLine(child, line)
	}
	return node
}
