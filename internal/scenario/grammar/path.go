package grammar

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// SplitPath cuts a path at its dots. A dot that belongs to a key is written `\.`.
func SplitPath(path string) ([]string, error) {
	const escapedDot, deepest = "\x00", 64
	parts := strings.Split(strings.ReplaceAll(path, `\.`, escapedDot), ".")
	if slices.Contains(parts, "") || len(parts) > deepest || !utf8.ValidString(path) {
		return nil, errors.New("a path is a few keys joined by dots, such as karmada.version")
	}
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, escapedDot, ".")
	}
	return parts, nil
}

// Set returns a tree that has the value at the path, whether or not this one has something there.
// Faults in the value will be reported at origin.
func (t *Tree) Set(path []string, value *yaml.Node, origin api.Position) (*Tree, error) {
	e := edit{value: withoutLines(value), origin: origin, origins: map[*yaml.Node]api.Position{}}
	maps.Copy(e.origins, t.origins)
	root, err := e.apply(t.root, t.shape, path, "the scenario")
	if err != nil {
		return nil, err
	}
	return &Tree{file: t.file, shape: t.shape, root: root, origins: e.origins}, nil
}

// SetFree is Set for a node of no known shape.
func SetFree(node *yaml.Node, path []string, value *yaml.Node) (*yaml.Node, error) {
	e := edit{value: withoutLines(value), origins: map[*yaml.Node]api.Position{}}
	return e.apply(node, Free(), path, "the object")
}

func withoutLines(node *yaml.Node) *yaml.Node {
	bare := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value}
	for _, child := range node.Content {
		bare.Content = append(bare.Content, withoutLines(child))
	}
	return bare
}

// NewItem is the part of a path that adds an item to a list, as in a JSON Patch.
const NewItem = "-"

const appendedTag = "!appended"

// edit copies the nodes along one path.
type edit struct {
	value   *yaml.Node
	origin  api.Position
	origins map[*yaml.Node]api.Position
}

func (e *edit) apply(node *yaml.Node, shape *Shape, path []string, name string) (*yaml.Node, error) {
	if len(path) == 0 {
		e.origins[e.value] = e.origin
		return e.value, nil
	}
	if source.IsNull(node) {
		node = nil
	}
	_, notIndex := strconv.Atoi(path[0])
	if path[0] == NewItem {
		notIndex = nil
	}
	isList := node != nil && node.Kind == yaml.SequenceNode
	if shape.form == choiceForm {
		switch otherForm := node != nil && node.Kind != yaml.MappingNode; {
		case shape.sequence != nil && notIndex == nil:
			shape = shape.sequence
		case shape.mapping == nil:
		case !otherForm:
			shape = shape.mapping
		case shape.mapping.form != freeForm:
			// The path asks for the long form, as podStartup.max does of a constant.
			shape, node, isList = shape.mapping, nil, false
		}
	}
	switch {
	case shape.form == objectForm:
		return e.inObject(node, shape, path, name)
	case shape.form == listForm && shape.single && !isList && notIndex != nil && shape.nameKey == "":
		return e.apply(node, shape.item, path, name)
	case shape.form == listForm:
		return e.inList(node, shape, path, name)
	case shape.form == freeForm && isList:
		return e.inList(node, List(shape).NamedBy("name"), path, name)
	case node != nil && node.Kind != yaml.MappingNode:
	case shape.form == dictionaryForm && shape.item.form == scalarForm:
		return e.underKey(node, strings.Join(path, "."), shape.item, nil)
	case shape.form == dictionaryForm && shape.item.form != freeForm:
		return e.underKey(node, path[0], shape.item, path[1:])
	case shape.form == dictionaryForm || shape.form == freeForm:
		return e.inFreeMapping(node, path, name)
	}
	return nil, fmt.Errorf("%s is a single value with no %q inside it", name, path[0])
}

func (e *edit) inObject(node *yaml.Node, shape *Shape, path []string, name string) (*yaml.Node, error) {
	field := shape.field(path[0])
	if field == nil {
		return nil, fmt.Errorf("%s has no key %q; %s", name, path[0], source.Suggest(path[0], shape.Keys()))
	}
	if node != nil && node.Kind != yaml.MappingNode {
		if shape.shortKey == "" {
			return nil, fmt.Errorf("%s is not a mapping", name)
		}
		node = &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Line: node.Line, Content: []*yaml.Node{source.String(shape.shortKey), node}}
	}
	return e.underKey(node, path[0], field.Shape, path[1:])
}

// inFreeMapping prefers a key that is there, dots and all, as in labels.app.kubernetes.io/name.
func (e *edit) inFreeMapping(node *yaml.Node, path []string, name string) (*yaml.Node, error) {
	if name == "labels" || name == "annotations" || name == "matchLabels" {
		return e.underKey(node, strings.Join(path, "."), Free(), nil)
	}
	for n := len(path); n > 1; n-- {
		if key := strings.Join(path[:n], "."); source.Field(node, key) != nil {
			return e.underKey(node, key, Free(), path[n:])
		}
	}
	if _, err := strconv.Atoi(path[0]); (err == nil || path[0] == NewItem) && node == nil {
		return nil, fmt.Errorf("%s has no item %s; set the whole list", name, path[0])
	}
	return e.underKey(node, path[0], Free(), path[1:])
}

func (e *edit) underKey(node *yaml.Node, key string, shape *Shape, rest []string) (*yaml.Node, error) {
	value, err := e.apply(source.Field(node, key), shape, rest, key)
	return e.inPlaceOf(node, source.With(node, value, key)), err
}

func (e *edit) inList(node *yaml.Node, shape *Shape, path []string, name string) (*yaml.Node, error) {
	list := source.List()
	switch {
	case node == nil:
		e.inPlaceOf(nil, list)
	case node.Kind == yaml.SequenceNode:
		e.inPlaceOf(node, list)
		list.Line, list.Content = node.Line, slices.Clone(node.Content)
	default:
		list.Line, list.Content = node.Line, []*yaml.Node{node}
	}
	i, err := e.pick(list, shape, path[0], name)
	if err != nil {
		return nil, err
	}
	if item := list.Content[i]; item != nil && item.Tag == appendedTag && len(path) == 1 && source.IsNull(e.value) {
		return nil, fmt.Errorf("%s has no item named %q to take away; give the name or index of one entry", name, path[0])
	}
	list.Content[i], err = e.apply(list.Content[i], shape.item, path[1:], name+"."+path[0])
	return list, err
}

// pick finds an item by its index or name, and may add it.
func (e *edit) pick(list *yaml.Node, shape *Shape, part, name string) (int, error) {
	if part == NewItem {
		list.Content = append(list.Content, nil)
		return len(list.Content) - 1, nil
	}
	if i, err := strconv.Atoi(part); err == nil {
		if i < 0 || i >= len(list.Content) {
			return 0, fmt.Errorf("%s has no item %d; it has %d, counted from 0", name, i, len(list.Content))
		}
		return i, nil
	}
	var names []string
	for i, item := range slices.Backward(list.Content) {
		if own := source.Field(item, shape.nameKey); own != nil {
			if own.Value == part {
				return i, nil
			}
			// A later change must come after an earlier one that a glob has made.
			if covers, _ := path.Match(own.Value, part); covers && shape.addable {
				break
			}
			names = append(names, own.Value)
		}
	}
	if shape.addable {
		item := e.inPlaceOf(nil, &yaml.Node{Kind: yaml.MappingNode, Tag: appendedTag})
		item.Content = []*yaml.Node{source.String(shape.nameKey), source.String(part)}
		list.Content = append(list.Content, item)
		return len(list.Content) - 1, nil
	}
	if names == nil {
		return 0, fmt.Errorf("%s is a list, so %q must be an index, counted from 0", name, part)
	}
	return 0, fmt.Errorf("%s has no item named %q; %s", name, part, source.Suggest(part, names))
}

// inPlaceOf gives a changed copy of a node that node's origin, or the edit's if there was no node.
func (e *edit) inPlaceOf(node, changed *yaml.Node) *yaml.Node {
	if node == nil {
		e.origins[changed] = e.origin
	} else if origin, ok := e.origins[node]; ok {
		e.origins[changed] = origin
	}
	return changed
}
