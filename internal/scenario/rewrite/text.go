package rewrite

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// text finds nodes in the bytes that they were parsed from. The parser gives only their starts.
type text struct {
	bytes []byte
	// lines has the offset of each.
	lines []int
}

func newText(data []byte) text {
	t, offset := text{bytes: data}, 0
	for line := range bytes.Lines(data) {
		t.lines = append(t.lines, offset)
		offset += len(line)
	}
	t.lines = append(t.lines, offset)
	return t
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func (t text) start(node *yaml.Node) int {
	offset := t.lines[min(node.Line, len(t.lines))-1]
	for range node.Column - 1 {
		_, size := utf8.DecodeRune(t.bytes[offset:])
		offset += size
	}
	return offset
}

var (
	properties = regexp.MustCompile(`^([&!]\S*\s+)*`)
	quoted     = regexp.MustCompile(`^("(\\.|[^"\\])*"|'(''|[^'])*')`)
	closing    = regexp.MustCompile(`^([\s,\[{]|#.*)*[\]}]`)
)

func (t text) past(offset int, pattern *regexp.Regexp) int {
	return offset + len(pattern.Find(t.bytes[offset:]))
}

func (t text) end(node *yaml.Node) int {
	from := t.past(t.start(node), properties)
	if len(node.Content) > 0 {
		from = t.end(node.Content[len(node.Content)-1])
	}
	switch {
	case isFlow(node):
		return t.past(from, closing)
	case node.Kind == yaml.AliasNode:
		return from + len("*"+node.Value)
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return t.past(from, quoted)
	}
	// A scalar may go over several lines, whose words are its own in order.
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		from = t.lineEnd(from)
	}
	for word := range strings.FieldsSeq(node.Value) {
		if at := bytes.Index(t.bytes[from:], []byte(word)); at >= 0 {
			from += at + len(word)
		}
	}
	return from
}

func (t text) lineEnd(offset int) int {
	line, _, _ := bytes.Cut(t.bytes[offset:], []byte("\n"))
	return offset + len(line)
}

// after is the end of a collection's child, with the comment on its line if the collection is a block.
func (t text) after(collection *yaml.Node, child int) int {
	if isFlow(collection) {
		return t.end(collection.Content[child])
	}
	return t.lineEnd(t.end(collection.Content[child]))
}

// newLine leads to the column of a collection's keys, dashes or items.
func (t text) newLine(block *yaml.Node) string {
	column := block.Column
	if block.Kind == yaml.MappingNode || isFlow(block) {
		column = block.Content[0].Column
	}
	return "\n" + strings.Repeat(" ", column-1)
}
