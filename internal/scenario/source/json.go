package source

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// JSON writes a node as compact JSON with sorted keys, so that equal values give equal bytes.
func JSON(node *yaml.Node) []byte { return AppendJSON(nil, node) }

// AppendJSON is JSON into a buffer.
func AppendJSON(out []byte, node *yaml.Node) []byte {
	if IsNull(node) {
		return append(out, "null"...)
	}
	switch node.Kind {
	case yaml.MappingNode:
		order := make([]int, 0, 16)
		for i := 0; i+1 < len(node.Content); i += 2 {
			order = append(order, i)
		}
		slices.SortFunc(order, func(a, b int) int { return strings.Compare(node.Content[a].Value, node.Content[b].Value) })
		out = append(out, '{')
		for n, i := range order {
			if n > 0 {
				out = append(out, ',')
			}
			out = append(appendString(out, node.Content[i].Value), ':')
			out = AppendJSON(out, node.Content[i+1])
		}
		return append(out, '}')
	case yaml.SequenceNode:
		out = append(out, '[')
		for i, item := range node.Content {
			if i > 0 {
				out = append(out, ',')
			}
			out = AppendJSON(out, item)
		}
		return append(out, ']')
	default: // a scalar
	}
	if value, ok := Bool(node); ok {
		return strconv.AppendBool(out, value)
	}
	if value, ok := Int(node); ok {
		return strconv.AppendInt(out, value, 10)
	}
	if value, ok := Float(node); ok {
		return strconv.AppendFloat(out, value, 'g', -1, 64)
	}
	return appendString(out, node.Value)
}

func appendString(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"', c == '\\':
			out = append(out, '\\', c)
		case c == '\n':
			out = append(out, '\\', 'n')
		case c < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// parseJSON reads one or more JSON objects or lists in a row. The YAML library refuses some
// valid JSON (the escape \/, surrogate pairs, long keys), and encoding/json gives no lines.
func parseJSON(text []byte, firstLine int) ([]*yaml.Node, bool) {
	var roots []*yaml.Node
	scanner := jsonScanner{text: text, line: firstLine}
	for scanner.skipSpace(); scanner.offset < len(text); scanner.skipSpace() {
		rest := text[scanner.offset:]
		if rest[0] != '{' && rest[0] != '[' || !json.Valid(rest[:jsonValueEnd(rest)]) {
			return nil, false
		}
		roots = append(roots, scanner.value())
	}
	return roots, true
}

// jsonValueEnd returns the length of the object or list with which text begins, going by brackets alone.
func jsonValueEnd(text []byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i += jsonStringEnd(text[i:]) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func jsonStringEnd(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// jsonScanner builds nodes from text that is known to be valid.
type jsonScanner struct {
	text         []byte
	offset, line int
}

func (s *jsonScanner) skipSpace() { s.skip(" \t\n") }

func (s *jsonScanner) skip(characters string) {
	for ; s.offset < len(s.text) && strings.IndexByte(characters, s.text[s.offset]) >= 0; s.offset++ {
		if s.text[s.offset] == '\n' {
			s.line++
		}
	}
}

func (s *jsonScanner) value() *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: s.line}
	rest := s.text[s.offset:]
	switch rest[0] {
	case '{', '[':
		node.Kind, node.Tag = yaml.SequenceNode, "!!seq"
		if rest[0] == '{' {
			node.Kind, node.Tag = yaml.MappingNode, "!!map"
		}
		s.offset++
		for s.skipSpace(); s.text[s.offset] != '}' && s.text[s.offset] != ']'; s.skip(" \t\n,:") {
			node.Content = append(node.Content, s.value())
		}
		s.offset++
	case '"':
		quoted := rest[:jsonStringEnd(rest)]
		s.offset += len(quoted)
		node.Tag, node.Style = stringTag, yaml.DoubleQuotedStyle
		if bytes.IndexByte(quoted, '\\') < 0 || json.Unmarshal(quoted, &node.Value) != nil {
			node.Value = string(quoted[1 : len(quoted)-1])
		}
	default:
		node.Value = string(rest[:bytes.IndexAny(rest, " \t\n,]}")])
		s.offset += len(node.Value)
		switch {
		case node.Value == "null":
			node.Tag = nullTag
		case node.Value == "true", node.Value == "false":
			node.Tag = boolTag
		case strings.ContainsAny(node.Value, ".eE"):
			node.Tag = floatTag
		default:
			node.Tag = intTag
		}
	}
	return node
}
