package source

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// parseSimple reads the YAML that most manifests are written in, several times as fast as the library: a mapping
// in ASCII, with every scalar, list in brackets and mapping in braces on one line, and no anchor, tag or escape.
// It gives the library's tree without the comments, and nil for all else, whether that is sound or not.
func parseSimple(text []byte) *yaml.Node {
	if slices.ContainsFunc(text, func(c byte) bool { return c != '\n' && (c < ' ' || c > '~') }) {
		return nil
	}
	// With an end to the last line, every byte has a next one.
	s := simpleScanner{text: string(text) + "\n", line: 1}
	s.skipToContent()
	if s.indent != 0 {
		return nil
	}
	root := s.block(0)
	if s.failed || s.indent >= 0 || root.Kind != yaml.MappingNode {
		return nil
	}
	return root
}

// simpleScanner goes on after it has failed, but only as far as the next loop.
type simpleScanner struct {
	text                    string
	offset, line, lineStart int
	// indent is that of the line at whose content it stands, and -1 at the end of the text.
	indent int
	failed bool
	// nodes is a stock of unused ones, and open holds the items of all lists and mappings that are being read.
	nodes []yaml.Node
	open  []*yaml.Node
}

const deepestSimple = 32

func (s *simpleScanner) next() byte { return s.text[s.offset] }

func (s *simpleScanner) column() int { return s.offset - s.lineStart }

func (s *simpleScanner) require(holds bool) { s.failed = s.failed || !holds }

// atMark reports whether the next byte is this one, and stands apart from what follows.
func (s *simpleScanner) atMark(mark byte) bool { return s.next() == mark && s.text[s.offset+1] <= ' ' }

func (s *simpleScanner) skipSpaces() {
	for s.next() == ' ' {
		s.offset++
	}
}

func (s *simpleScanner) atLineEnd() bool {
	s.skipSpaces()
	return s.next() == '\n' || s.next() == '#' && (s.offset == 0 || s.text[s.offset-1] <= ' ')
}

func (s *simpleScanner) skipToContent() {
	for s.atLineEnd() {
		s.offset += strings.IndexByte(s.text[s.offset:], '\n')
		if s.offset == len(s.text)-1 {
			s.indent = -1
			return
		}
		s.offset++
		s.line, s.lineStart = s.line+1, s.offset
	}
	s.indent = s.column()
}

func (s *simpleScanner) endLine() {
	s.require(s.atLineEnd())
	s.skipToContent()
}

func (s *simpleScanner) node(kind yaml.Kind, tag string) *yaml.Node {
	if len(s.nodes) == 0 {
		s.nodes = make([]yaml.Node, 16)
	}
	node := &s.nodes[0]
	s.nodes = s.nodes[1:]
	node.Kind, node.Tag = kind, tag
	node.Line, node.Column = s.line, s.column()+1
	return node
}

func (s *simpleScanner) add(item *yaml.Node) { s.open = append(s.open, item) }

// closed gives a list or mapping the items that were added since there were so many.
func (s *simpleScanner) closed(node *yaml.Node, from int) *yaml.Node {
	node.Content, s.open = append([]*yaml.Node(nil), s.open[from:]...), s.open[:from]
	return node
}

// block reads what begins here and goes on for as long as lines are indented as far.
func (s *simpleScanner) block(depth int) *yaml.Node {
	indent, from := s.column(), len(s.open)
	s.require(depth < deepestSimple)
	if s.atMark('-') {
		list := s.node(yaml.SequenceNode, "!!seq")
		for s.indent = indent; !s.failed && s.indent == indent && s.atMark('-'); {
			s.offset++
			s.require(!s.atLineEnd())
			s.add(s.block(depth + 1))
		}
		return s.closed(list, from)
	}
	key := s.inline(depth, false)
	if !s.atMark(':') {
		s.endLine()
		return key
	}
	mapping := s.node(yaml.MappingNode, "!!map")
	mapping.Column = key.Column
	for s.addKey(key); !s.failed; s.addKey(s.inline(depth, false)) {
		s.add(s.blockValue(indent, depth+1))
		if s.indent != indent {
			break
		}
	}
	return s.closed(mapping, from)
}

// addKey also passes the colon.
func (s *simpleScanner) addKey(key *yaml.Node) {
	const longestKey = 500
	s.require(key.Kind == yaml.ScalarNode && s.atMark(':') && s.column()-key.Column < longestKey)
	if !s.failed {
		s.offset++
		s.add(key)
	}
}

func (s *simpleScanner) blockValue(indent, depth int) *yaml.Node {
	line, column := s.line, s.column()+1
	if !s.atLineEnd() {
		value := s.inline(depth, false)
		s.endLine()
		return value
	}
	if s.skipToContent(); s.indent > indent || s.indent == indent && s.atMark('-') {
		return s.block(depth)
	}
	null := s.node(yaml.ScalarNode, nullTag)
	null.Line, null.Column = line, column
	return null
}

// inline reads a value that ends on its line.
func (s *simpleScanner) inline(depth int, inFlow bool) *yaml.Node {
	switch s.next() {
	case '[':
		return s.flow(s.node(yaml.SequenceNode, "!!seq"), ']', depth+1)
	case '{':
		return s.flow(s.node(yaml.MappingNode, "!!map"), '}', depth+1)
	case '"':
		return s.quoted(yaml.DoubleQuotedStyle)
	case '\'':
		return s.quoted(yaml.SingleQuotedStyle)
	}
	return s.plain(inFlow)
}

func (s *simpleScanner) flow(node *yaml.Node, end byte, depth int) *yaml.Node {
	node.Style = yaml.FlowStyle
	from := len(s.open)
	s.offset++
	s.require(depth < deepestSimple)
	for s.skipSpaces(); !s.failed && s.next() != end; s.skipSpaces() {
		if node.Kind == yaml.MappingNode {
			s.addKey(s.inline(depth, true))
			s.skipSpaces()
		}
		s.add(s.inline(depth, true))
		if s.skipSpaces(); s.next() != ',' {
			break
		}
		s.offset++
	}
	if s.require(s.next() == end); !s.failed {
		s.offset++
	}
	return s.closed(node, from)
}

func (s *simpleScanner) quoted(style yaml.Style) *yaml.Node {
	node, rest := s.node(yaml.ScalarNode, stringTag), s.text[s.offset+1:]
	length := strings.IndexAny(rest, "\"'\\\n")
	if s.require(rest[length] == s.next()); !s.failed {
		node.Style, node.Value = style, rest[:length]
		s.offset += length + 2
	}
	return node
}

func (s *simpleScanner) plain(inFlow bool) *yaml.Node {
	node, start := s.node(yaml.ScalarNode, ""), s.offset
	c := s.next()
	s.require(c >= '/' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '-' && s.column() > 0 && s.text[start+1] >= '-')
	end := start
	for ; c != '\n' && !s.atMark(':') && !(c == '#' && s.offset > end); c = s.next() {
		if inFlow && (c == ',' || c == '?' || c|0x20 == '{' || c|0x20 == '}') {
			break
		}
		if s.offset++; c != ' ' {
			end = s.offset
		}
	}
	node.Value = s.text[start:end]
	s.require(end > start && s.text[end-1] != ':' && node.Value != "-")
	// A word is text unless it looks like true, false or null. The library says what those and all others are.
	node.Tag = stringTag
	if first := s.text[start] | 0x20; first < 'a' || len(node.Value) <= len("false") && (first == 't' || first == 'f' || first == 'n') {
		node.Tag = ""
		node.Tag = node.ShortTag()
	}
	return node
}
