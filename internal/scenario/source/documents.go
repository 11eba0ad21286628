package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
)

// Documents returns the root of each document that is not empty. With Problems for an error,
// it still returns the documents that could be read.
func (f File) Documents(ctx context.Context) ([]*yaml.Node, error) {
	pieces, err := f.whole().split(0)
	var problems Problems
	problems.Include(api.Position{File: f.Name}, err)
	var roots []*yaml.Node
	values := 0
	for _, p := range pieces {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// These trees are all alive at once, so they share one limit.
		values += mostValues(p.text)
		if values > 2*MaxValues {
			problems = append(problems, tooManyValues(p.position()))
			break
		}
		nodes, found := p.parse()
		roots = append(roots, nodes...)
		problems = append(problems, found...)
	}
	return roots, problems.Err()
}

// Parse reads text that holds one YAML or JSON value. Empty text is null.
func Parse(name string, data []byte) (*yaml.Node, error) {
	file, err := FromBytes(name, data)
	if err != nil {
		return nil, err
	}
	switch roots, err := file.Documents(context.Background()); {
	case err != nil:
		return nil, err
	case len(roots) == 0:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag, Line: 1}, nil
	case len(roots) > 1:
		return nil, Problems{{api.Position{File: name, Line: roots[1].Line}, "a second document starts here", "keep only one"}}
	default:
		return roots[0], nil
	}
}

// piece is a stretch of a file that can be parsed by itself.
type piece struct {
	file string
	text []byte
	// line is the number of the piece's first line in its file.
	line int
}

func (p piece) position() api.Position { return api.Position{File: p.file, Line: p.line} }

func (f File) whole() piece { return piece{file: f.Name, text: f.text, line: 1} }

// split cuts at "---" lines, as kubectl does, so that a fault in one document does not hide those of the next.
// A piece that is shorter than least takes in the next document too.
func (p piece) split(least int) ([]piece, error) {
	var pieces []piece
	// start is where the last piece begins. It is open from a line with content until a marker.
	start, open, documents := 0, false, 0
	offset, number := 0, p.line
	for line := range bytes.Lines(p.text) {
		ends, hasContent := classify(line)
		open = open && !ends
		if !open && hasContent {
			open = true
			if documents++; documents > MaxDocuments {
				return nil, tooManyDocuments(api.Position{File: p.file, Line: number})
			}
			if pieces == nil || len(pieces[len(pieces)-1].text) >= least {
				start = offset
				pieces = append(pieces, piece{file: p.file, line: number})
			}
		}
		offset += len(line)
		number++
		if open {
			pieces[len(pieces)-1].text = p.text[start:offset]
		}
	}
	return pieces, nil
}

// classify reports whether a line ends the document before it, and whether it holds a part of one.
func classify(line []byte) (ends, hasContent bool) {
	if opens := isMarker(line, "---"); opens || isMarker(line, "...") {
		return true, opens && isContent(line[3:])
	}
	return false, isContent(line) && !bytes.HasPrefix(line, []byte("%YAML"))
}

// IsEmpty reports whether the file has nothing but comments and separators.
func (f File) IsEmpty() bool {
	for line := range bytes.Lines(f.text) {
		if _, hasContent := classify(line); hasContent {
			return false
		}
	}
	return true
}

func isMarker(line []byte, marker string) bool {
	return len(line) >= 3 && string(line[:3]) == marker && (len(line) == 3 || line[3] <= ' ')
}

func isContent(line []byte) bool {
	for _, c := range line {
		if c != ' ' && c != '\t' && c != '\n' {
			return c != '#'
		}
	}
	return false
}

func (p piece) parse() ([]*yaml.Node, Problems) {
	if len(p.text) > MaxDocumentBytes {
		return nil, Problems{{p.position(), fmt.Sprintf("the document is over the limit of %d MiB", MaxDocumentBytes>>20), "split it, with --- between objects"}}
	}
	if len(p.text) > MaxValues/2 && mostValues(p.text) > MaxValues {
		return nil, Problems{tooManyValues(p.position())}
	}
	roots, isJSON := parseJSON(p.text, 1)
	if !isJSON {
		var err error
		if roots, err = parseYAML(p.text); err != nil {
			return nil, Problems{p.explain(err)}
		}
	}
	var problems Problems
	sound := roots[:0]
	for _, root := range roots {
		root, found := flatten(root, p)
		problems = append(problems, found...)
		if len(found) == 0 && !IsNull(root) {
			sound = append(sound, root)
		}
	}
	return sound, problems
}

func parseYAML(text []byte) (roots []*yaml.Node, err error) {
	defer func() {
		// The library panics on a few malformed inputs.
		if failure := recover(); failure != nil {
			roots, err = nil, fmt.Errorf("%v", failure)
		}
	}()
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

// mostValues bounds the nodes that text can give without parsing it, as a tree takes a hundred times the room of its text.
func mostValues(text []byte) int {
	count, entryCounted := 0, false
	for i, c := range text {
		switch c {
		case '[', '{':
			count, entryCounted = count+1, false
		case ',':
			// In braces, a bare word is a key and a null.
			if !entryCounted {
				count += 2
			}
			entryCounted = false
		case ':', '?':
			if i+1 == len(text) || text[i+1] <= ' ' || i > 0 && !isWordEnd(text[i-1]) || c == '?' {
				count, entryCounted = count+2, true
			}
		case '-':
			if i+1 == len(text) || text[i+1] <= ' ' {
				count++
			}
		}
	}
	return count
}

func isWordEnd(c byte) bool { return c > ' ' && !strings.ContainsRune(`"']}`, rune(c)) }

func tooManyValues(at api.Position) Problem {
	return Problem{at, fmt.Sprintf("the document is over the limit of %d keys and values", MaxValues), "move its objects into manifest files, one document each"}
}

func tooManyDocuments(at api.Position) Problem {
	return Problem{at, fmt.Sprintf("the file is over the limit of %d documents", MaxDocuments), "split it"}
}

func tooDeep(at api.Position) Problem {
	return Problem{at, fmt.Sprintf("nesting is over the limit of %d levels", MaxDepth), "check for brackets that are never closed"}
}
