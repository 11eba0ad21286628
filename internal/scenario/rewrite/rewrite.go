// Package rewrite changes values in the text of a YAML file, and leaves every other byte as it is.
// A library that prints the tree anew would also indent and quote the whole file in its own way.
package rewrite

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// ErrEntangled says that an edit of the text would not give just the change that was asked for.
var ErrEntangled = errors.New("its text shares the value through an anchor, or spells it in a form that is not edited")

// File returns the text in which each document is what change makes of it. That must not change its argument.
func File(ctx context.Context, file source.File, change func(root *yaml.Node) *yaml.Node) ([]byte, error) {
	roots, err := file.Documents(ctx)
	if err != nil {
		return nil, err
	}
	e := &editor{text: newText(file.Text()), asJSON: strings.HasSuffix(file.Name, ".json")}
	// The loader's nodes have their aliases resolved, and no columns.
	asWritten := map[int]*yaml.Node{}
	for decoder := yaml.NewDecoder(bytes.NewReader(file.Text())); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			break
		}
		asWritten[document.Content[0].Line] = document.Content[0]
	}
	wanted := make([]*yaml.Node, len(roots))
	for i, root := range roots {
		if wanted[i] = change(root); wanted[i] != root && asWritten[root.Line] != nil {
			e.inside(asWritten[root.Line], root, wanted[i])
		}
	}
	text := e.result()
	if reread, err := source.Raw(file.Name, text).Documents(ctx); err != nil || !slices.EqualFunc(reread, wanted, same) {
		return nil, ErrEntangled
	}
	return text, nil
}

func same(a, b *yaml.Node) bool { return a == b || bytes.Equal(source.JSON(a), source.JSON(b)) }

type editor struct {
	text
	asJSON  bool
	splices []splice
}

type splice struct {
	from, to int
	text     string
}

func (e *editor) replace(from, to int, text string) {
	e.splices = append(e.splices, splice{from, to, text})
}

func (e *editor) result() (out []byte) {
	slices.SortStableFunc(e.splices, func(a, b splice) int { return a.from - b.from })
	done := 0
	for _, s := range e.splices {
		out = append(append(out, e.bytes[done:max(done, s.from)]...), s.text...)
		done = max(done, s.to)
	}
	return append(out, e.bytes[done:]...)
}

// inside changes a node's parts, and reports whether that can be done. Otherwise it must be written anew.
func (e *editor) inside(written, before, after *yaml.Node) bool {
	switch {
	case same(before, after):
	case after == nil || written.Kind != after.Kind:
		return false
	case written.Kind == yaml.ScalarNode && !source.IsNull(written):
		e.replace(e.start(written), e.end(written), e.inFlow(after))
	case len(written.Content) == 0:
		return false
	case written.Kind == yaml.MappingNode:
		e.inMapping(written, before, after)
	default:
		return e.inList(written, before.Content, after.Content)
	}
	return true
}

func (e *editor) inMapping(written, before, after *yaml.Node) {
	var added []*yaml.Node
	for key, value := range source.Entries(after) {
		if source.Field(written, key.Value) == nil && !same(source.Field(before, key.Value), value) {
			added = append(added, source.With(nil, value, key.Value))
		}
	}
	for i := 0; i < len(written.Content); i += 2 {
		key, value := written.Content[i], written.Content[i+1]
		wanted := source.Field(after, key.Value)
		switch {
		case key.Value == "<<" || e.inside(value, source.Field(before, key.Value), wanted):
		case wanted != nil:
			e.replacePair(written, i, source.With(nil, wanted, key.Value))
		case len(added) > 0:
			e.replacePair(written, i, added[0])
			added = added[1:]
		case i > 0:
			e.replace(e.after(written, i-1), e.after(written, i+1), "")
		case len(written.Content) > 2:
			e.replace(e.start(key), e.start(written.Content[2]), "")
		}
	}
	for _, pair := range added {
		e.append(written, pair)
	}
}

var comment = regexp.MustCompile(`(?m)(?:^|\s)(#.*)`)

// replacePair moves the comments that were inside the old pair above the new one.
func (e *editor) replacePair(mapping *yaml.Node, i int, pair *yaml.Node) {
	from, to, text := e.start(mapping.Content[i]), e.after(mapping, i+1), ""
	for _, found := range comment.FindAllSubmatch(e.bytes[from:to], -1) {
		text += string(found[1]) + e.newLine(mapping)
	}
	e.replace(from, to, text+e.part(mapping, pair))
}

// inList changes items, and adds some at the end or the start.
func (e *editor) inList(written *yaml.Node, before, after []*yaml.Node) bool {
	more := len(after) - len(before)
	if more < 0 || len(before) != len(written.Content) {
		return false
	}
	var first []*yaml.Node
	if more > 0 && !same(before[0], after[0]) && same(before[0], after[more]) {
		first, after = after[:more], after[more:]
	}
	for _, item := range first {
		at, gap := e.start(written), e.newLine(written)
		if isFlow(written) {
			at, gap = e.start(written.Content[0]), e.comma(written)
		}
		e.replace(at, at, e.part(written, source.List(item))+gap)
	}
	for i, item := range after {
		if i >= len(before) {
			e.append(written, source.List(item))
		} else if old := written.Content[i]; !e.inside(old, before[i], item) {
			e.replace(e.start(old), e.end(old), e.inFlow(item))
		}
	}
	return true
}

func (e *editor) append(collection, part *yaml.Node) {
	at, gap := e.after(collection, len(collection.Content)-1), e.newLine(collection)
	if isFlow(collection) {
		gap = e.comma(collection)
	}
	e.replace(at, at, gap+e.part(collection, part))
}

// part writes a pair or an item, which comes in a collection of its own, in the style of the one that it is to join.
func (e *editor) part(collection, part *yaml.Node) string {
	if e.isIndented(collection) {
		text := string(Indented(part))
		return strings.ReplaceAll(text[len("{\n  "):len(text)-len("\n}")], "\n  ", e.newLine(collection))
	}
	if isFlow(collection) {
		text := e.inFlow(part)
		return text[1 : len(text)-1]
	}
	return strings.ReplaceAll(strings.TrimSuffix(string(Block(part)), "\n"), "\n", e.newLine(collection))
}

// isIndented reports whether a collection is JSON whose parts start on lines of their own.
func (e *editor) isIndented(collection *yaml.Node) bool {
	return e.asJSON && isFlow(collection) && collection.Content[0].Line > collection.Line
}

func (e *editor) comma(collection *yaml.Node) string {
	if e.isIndented(collection) {
		return "," + e.newLine(collection)
	}
	return ", "
}

// Indented prints a tree as JSON, with a line for each value.
func Indented(node *yaml.Node) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, source.JSON(node), "", "  ") // source.JSON gives valid JSON
	return out.Bytes()
}

func (e *editor) inFlow(node *yaml.Node) string {
	if e.asJSON {
		return string(source.JSON(node))
	}
	// Inside a list, a scalar gets the quotes that it needs anywhere.
	text := strings.TrimSpace(string(printed(styled(source.List(node), true))))
	return text[1 : len(text)-1]
}

// Block prints a tree as a person would write it.
func Block(node *yaml.Node) []byte {
	tree := styled(node, false)
	tree.Style = 0
	return printed(tree)
}

func printed(node *yaml.Node) []byte {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(node) // File reads the result back
	return out.Bytes()
}

// styled leaves text without quotes where it needs none, and puts a few scalars on one line.
func styled(node *yaml.Node, flow bool) *yaml.Node {
	plain := &yaml.Node{Kind: node.Kind, Value: node.Value}
	if node.Kind == yaml.ScalarNode {
		if isText := source.JSON(node)[0] == '"'; isText {
			plain.Tag = "!!str"
			if source.JSON(&yaml.Node{Kind: yaml.ScalarNode, Value: node.Value})[0] != '"' || strings.Contains(node.Value, "\n") {
				plain.Style = yaml.DoubleQuotedStyle
			}
		}
		return plain
	}
	for _, child := range node.Content {
		plain.Content = append(plain.Content, styled(child, flow))
	}
	const shortLine = 80
	nested := slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return child.Kind != yaml.ScalarNode })
	if flow || !nested && len(source.JSON(node)) <= shortLine {
		plain.Style = yaml.FlowStyle
	}
	return plain
}
