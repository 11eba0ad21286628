package schema

import (
	"maps"
	"math"
	"slices"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Flaw is a sort of Fault.
type Flaw uint8

// The flaws.
const (
	// UnknownKey is refused by kubectl, and dropped for other clients.
	UnknownKey Flaw = iota
	// WrongType cannot be decoded.
	WrongType
	// UnknownValue is none of an enumeration's.
	UnknownValue
	// Invalid and Missing come from Validate.
	Invalid
	Missing
)

// Fault is something in a document that a server does not take. Its position has only the line.
type Fault struct {
	source.Problem
	Flaw Flaw
	// Novelty names an unknown key or value whatever its place, as in core.PodSpec.hostUsers.
	Novelty string
}

// Stored returns a value as a server would give it back: with its defaults, without the empty values that are not
// told from absent ones, and with one spelling of each quantity. It shares the parts that stay the same.
//
// Values of the wrong type are left out. So are unknown keys and values, unless judge is nil or returns true for them.
func (t *Type) Stored(path string, node *yaml.Node, judge func(Fault) (keep bool)) *yaml.Node {
	w := walk{judge: judge, steps: make(source.Path, 0, 16)}
	if path != "" {
		w.steps = append(w.steps, source.Step{Key: path})
	}
	return w.value(t, node)
}

type walk struct {
	judge func(Fault) bool
	steps source.Path
	// unknownKeys counts those met so far.
	unknownKeys int
}

func (w *walk) enter(s source.Step) { w.steps = append(w.steps, s) }
func (w *walk) leave()              { w.steps = w.steps[:len(w.steps)-1] }

// keeps reports a fault of the value in hand, and returns the verdict.
func (w *walk) keeps(node *yaml.Node, fault Fault) bool {
	if w.judge == nil {
		return true
	}
	fault.Cause = w.steps.Lead(fault.Cause)
	fault.Position.Line = node.Line
	return w.judge(fault)
}

// mismatch reports a value of the wrong type, in the decoder's words for a Go value of the right one.
func (w *walk) mismatch(node *yaml.Node, example any) *yaml.Node {
	decoder := source.Decoder{StrictText: true}
	decoder.Decode(node, example)
	for _, problem := range decoder.Problems {
		w.keeps(node, Fault{Problem: problem, Flaw: WrongType})
	}
	return nil
}

// value returns nil for null and for what is left out.
func (w *walk) value(t *Type, node *yaml.Node) *yaml.Node {
	if source.IsNull(node) {
		return nil
	}
	switch t.form {
	case text:
		return w.text(t, node)
	case boolean:
		if _, ok := source.Bool(node); !ok {
			return w.mismatch(node, new(bool))
		}
	case integer32:
		return w.integer32(node)
	case integer64:
		if _, ok := source.Int(node); !ok {
			return w.mismatch(node, new(int64))
		}
	case timestamp:
		if _, err := time.Parse(time.RFC3339, node.Value); err != nil {
			return w.mismatch(node, new(time.Time))
		}
	case quantity:
		return w.quantity(node, false)
	case intOrString:
		if source.IsNumber(node) {
			return w.integer32(node)
		}
		return w.text(t, node)
	case list:
		return w.list(t, node)
	case dictionary, structure:
		return w.mapping(t, node)
	case anything:
	}
	return node
}

func (w *walk) text(t *Type, node *yaml.Node) *yaml.Node {
	if node.Kind != yaml.ScalarNode {
		return w.mismatch(node, new(string))
	}
	if _, isBool := source.Bool(node); isBool || source.IsNumber(node) {
		w.mismatch(node, new(string))
		// As text it draws no second fault from whoever misses it.
		return textAt(node, node.Value)
	}
	if t.values != nil && node.Value != "" && !slices.Contains(t.values, node.Value) {
		problem := source.Problem{Cause: source.Quote(node.Value) + " is not allowed", Cure: source.Suggest(node.Value, t.values)}
		if !w.keeps(node, Fault{problem, UnknownValue, t.name + "=" + node.Value}) {
			return nil
		}
	}
	return node
}

func textAt(place *yaml.Node, value string) *yaml.Node {
	node := source.String(value)
	node.Line = place.Line
	return node
}

func (w *walk) integer32(node *yaml.Node) *yaml.Node {
	if value, ok := source.Int(node); !ok || value < math.MinInt32 || value > math.MaxInt32 {
		return w.mismatch(node, new(int32))
	}
	return node
}

func (w *walk) quantity(node *yaml.Node, inResourceList bool) *yaml.Node {
	parsed, ok := ParseQuantity(node)
	if !ok {
		w.keeps(node, Fault{Problem: NotAQuantity(node), Flaw: WrongType})
		return nil
	}
	if spelt := spell(parsed, inResourceList); spelt != node.Value || source.IsNumber(node) {
		return textAt(node, spelt)
	}
	return node
}

func (w *walk) list(t *Type, node *yaml.Node) *yaml.Node {
	if node.Kind != yaml.SequenceNode {
		return w.mismatch(node, new([]string))
	}
	return source.WithItems(node, func(i int, item *yaml.Node) *yaml.Node {
		w.enter(source.Step{Index: i})
		defer w.leave()
		if stored := w.value(t.element, item); stored != nil {
			return stored
		}
		return t.element.zero()
	})
}

func (w *walk) mapping(t *Type, node *yaml.Node) *yaml.Node {
	if node.Kind != yaml.MappingNode {
		return w.mismatch(node, new(struct{}))
	}
	var room [48]*yaml.Node
	kept := room[:0]
	for key, value := range source.Entries(node) {
		if stored := w.entry(t, key, value); stored != nil {
			kept = append(kept, key, stored)
		}
	}
	given := yaml.Node{Kind: yaml.MappingNode, Content: kept}
	for _, f := range t.filled {
		if source.Field(&given, f.key.Value) == nil {
			kept = append(kept, f.key, f.whenAbsent)
		}
	}
	if !slices.Equal(kept, node.Content) {
		node = &yaml.Node{Kind: yaml.MappingNode, Line: node.Line, Content: slices.Concat(kept)}
	}
	if t.finish != nil {
		return t.finish(node)
	}
	return node
}

func (w *walk) entry(t *Type, key, value *yaml.Node) *yaml.Node {
	f := t.fields[key.Value]
	if f == nil && t.form == structure {
		if t.open || w.keepsUnknown(t, key) {
			return value
		}
		return nil
	}
	w.enter(source.Step{Key: key.Value})
	defer w.leave()
	switch {
	case f != nil:
		if stored := w.value(f.Type, value); stored != nil && (f.pointer || !f.isEmpty(stored)) {
			return stored
		}
		return nil
	case source.IsNull(value):
		return t.element.zero()
	case t.element.form == quantity:
		return w.quantity(value, true)
	}
	return w.value(t.element, value)
}

func (w *walk) keepsUnknown(t *Type, key *yaml.Node) bool {
	if w.judge == nil {
		return true
	}
	// A suggestion is costly, and nobody sees more than so many.
	cure := "remove it"
	w.unknownKeys++
	if w.unknownKeys <= source.MaxProblems {
		cure = source.Suggest(key.Value, slices.Collect(maps.Keys(t.fields)))
	}
	return w.keeps(key, Fault{source.Problem{Cause: "unknown field " + source.Quote(key.Value), Cure: cure}, UnknownKey, t.name + "." + key.Value})
}

// isEmpty reports whether a value is Go's zero value, which a server cannot tell from an absent one.
func (t *Type) isEmpty(node *yaml.Node) bool {
	switch t.form {
	case text:
		return node.Value == ""
	case boolean:
		value, _ := source.Bool(node)
		return !value
	case integer32, integer64, intOrString:
		value, isNumber := source.Int(node)
		return isNumber && value == 0 || node.Value == ""
	case list, dictionary:
		return len(node.Content) == 0
	default:
		return false
	}
}

// zero returns what a server makes of null where it cannot leave the value out.
func (t *Type) zero() *yaml.Node {
	switch t.form {
	case boolean:
		return literal("false")
	case integer32, integer64, intOrString:
		return source.Number(0)
	case quantity:
		return source.String("0")
	case list:
		return source.List()
	case dictionary, structure:
		return t.Stored("", source.Mapping(), nil)
	default:
		return source.String("")
	}
}
