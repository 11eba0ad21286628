package source

import (
	"iter"

	"gopkg.in/yaml.v3"
)

const (
	nullTag   = "!!null"
	boolTag   = "!!bool"
	intTag    = "!!int"
	floatTag  = "!!float"
	stringTag = "!!str"
)

// Field follows keys down from a node. It returns nil if one is missing, and takes a nil node.
func Field(node *yaml.Node, keys ...string) *yaml.Node {
next:
	for _, key := range keys {
		if node == nil || node.Kind != yaml.MappingNode {
			return nil
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				node = node.Content[i+1]
				continue next
			}
		}
		return nil
	}
	return node
}

// Text returns the scalar that the keys lead to, or "".
func Text(node *yaml.Node, keys ...string) string {
	if node = Field(node, keys...); IsNull(node) {
		return ""
	}
	return node.Value
}

// Items returns the items of the list that the keys lead to, or nil.
func Items(node *yaml.Node, keys ...string) []*yaml.Node {
	if node = Field(node, keys...); node == nil || node.Kind != yaml.SequenceNode {
		return nil
	}
	return node.Content
}

// Entries yields the keys and values of a mapping in their order, and nothing for any other node.
func Entries(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node == nil || node.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

// IsNull reports whether a node is missing or null.
func IsNull(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && tag(node) == nullTag
}

// Describe says what a node is, for a message about a value of the wrong sort.
func Describe(node *yaml.Node) string {
	switch {
	case IsNull(node):
		return "nothing"
	case node.Kind == yaml.MappingNode:
		return "a mapping"
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case tag(node) == stringTag:
		return "the text " + Quote(node.Value)
	}
	return Quote(node.Value)
}

func tag(node *yaml.Node) string {
	if node.Tag != "" && node.Tag != "!" {
		return node.Tag
	}
	return node.ShortTag()
}

// Bool reads a scalar as kubectl does, for which a bare yes, no, on or off is a boolean too.
func Bool(node *yaml.Node) (value, ok bool) {
	if node == nil || node.Kind != yaml.ScalarNode || node.Style != 0 && node.Tag != boolTag {
		return false, false
	}
	switch node.Value {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

// IsNumber reports whether a node is a number that is not in quotes.
func IsNumber(node *yaml.Node) bool {
	return node != nil && node.Kind == yaml.ScalarNode && (tag(node) == intTag || tag(node) == floatTag)
}
