package source

import (
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
)

// extent is the size of a tree once its aliases are expanded.
type extent struct{ values, bytes, height int }

// flattener removes aliases and merge keys in one pass. An alias becomes a pointer to
// its anchor's tree, so the pass costs what was written and can refuse what it would expand to.
type flattener struct {
	piece
	anchors map[*yaml.Node]extent
	// mergedKeys counts the keys copied by merges, which nesting could otherwise multiply.
	mergedKeys int
	problems   Problems
	stopped    bool
	// lines is the piece, cut up once a folded script needs it.
	lines []string
}

func flatten(root *yaml.Node, from piece) (*yaml.Node, Problems) {
	f := flattener{piece: from}
	root, _ = f.visit(root, 1)
	return root, f.problems
}

func (f *flattener) place(node *yaml.Node) api.Position {
	return api.Position{File: f.file, Line: node.Line}
}

func (f *flattener) stop(p Problem) {
	if !f.stopped {
		f.problems = append(f.problems, p)
		f.stopped = true
	}
}

func (f *flattener) visit(node *yaml.Node, depth int) (*yaml.Node, extent) {
	node.Line += f.line - 1
	if node.Kind == yaml.AliasNode {
		size, complete := f.anchors[node.Alias]
		if !complete {
			f.stop(Problem{f.place(node), "this alias is inside the anchor that it names", "move it out"})
		} else if depth+size.height > MaxDepth {
			f.stop(tooDeep(f.place(node)))
		}
		return node.Alias, size
	}
	if depth > MaxDepth {
		f.stop(tooDeep(f.place(node)))
	}
	size := extent{values: 1, bytes: len(node.Value) + 1}
	for i := 0; i < len(node.Content) && !f.stopped; i++ {
		var child extent
		node.Content[i], child = f.visit(node.Content[i], depth+1)
		size = extent{size.values + child.values, size.bytes + child.bytes, max(size.height, child.height+1)}
		if f.anchors != nil && (size.values > MaxValues || size.bytes > min(2*MaxDocumentBytes, MaxExpansion*len(f.text))) {
			cause := fmt.Sprintf("aliases expand the document past the limit of %d times its size or %d keys and values", MaxExpansion, MaxValues)
			f.stop(Problem{f.place(node), cause, "use fewer aliases of aliases"})
		}
	}
	if node.Kind == yaml.MappingNode && !f.stopped {
		f.settleKeys(node)
	}
	if node.Anchor != "" {
		if f.anchors == nil {
			f.anchors = map[*yaml.Node]extent{}
		}
		f.anchors[node], node.Anchor = size, ""
	}
	return node, size
}

func (f *flattener) settleKeys(mapping *yaml.Node) {
	var merged []*yaml.Node
	pairs, keys := mapping.Content[:0], map[string]*yaml.Node{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		switch {
		case key.Kind == yaml.MappingNode && key.Style == yaml.FlowStyle:
			f.stop(unrendered(f.place(key)))
		case key.Kind != yaml.ScalarNode:
			f.problems.Add(f.place(key), "a key must be a plain name", "quote it")
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case keys[key.Value] != nil:
			f.repeated(key, keys[key.Value])
		default:
			keys[key.Value] = key
			pairs = append(pairs, key, value)
			if key.Value == "luaScript" && value.Style&yaml.FoldedStyle != 0 {
				f.keepUnfolded(value)
			}
		}
	}
	for _, from := range merged {
		if from.Kind != yaml.MappingNode {
			f.problems.Add(f.place(mapping), "<< can merge only mappings", "give it an alias of a mapping, or a list of them")
			break
		}
		f.mergedKeys += len(from.Content) / 2
		if f.mergedKeys > MaxValues {
			f.stop(tooManyValues(f.place(mapping)))
			break
		}
		for key, value := range Entries(from) {
			if keys[key.Value] == nil {
				keys[key.Value] = key
				pairs = append(pairs, key, value)
			}
		}
	}
	mapping.Content = pairs
}

func (f *flattener) repeated(key, first *yaml.Node) {
	cure := "keep one of the two"
	if key.Value == "apiVersion" || key.Value == "kind" {
		cure = "if a new object starts here, put a line with --- before it"
	}
	f.problems.Add(f.place(key), fmt.Sprintf("the key %s is already given on line %d", Quote(key.Value), first.Line), cure)
}
