package source

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
)

// Decoder fills Go values from nodes by their JSON tags, and collects every problem on the way.
//
// Beside structs, pointers, slices, maps with string keys, strings, booleans and signed integers, it knows
// time.Time, *yaml.Node (kept as it is, even if null) and Unmarshaler. An embedded struct's fields
// are its holder's. Null and absent keys leave their field alone, and empty lists and maps are nil.
type Decoder struct {
	File     string
	Problems Problems
	// Lenient passes over unknown keys.
	Lenient bool
	// Wary refuses among those a slip for a known one.
	Wary bool
	// StrictText refuses a bare number or boolean where text belongs, as an API server does.
	StrictText bool

	path Path
}

// Path leads to a value in a document.
type Path []Step

// Step is a key or, if that is empty, an index.
type Step struct {
	Key   string
	Index int
}

// Lead puts the path, as in spec.rules[1].name, before the cause of a problem.
func (p Path) Lead(cause string) string {
	if len(p) == 0 {
		return cause
	}
	var path strings.Builder
	for _, step := range p {
		if step.Key == "" {
			fmt.Fprintf(&path, "[%d]", step.Index)
		} else {
			path.WriteString("." + step.Key)
		}
	}
	return strings.TrimPrefix(path.String(), ".") + ": " + cause
}

// Unmarshaler is a type that reads itself from a node that is not null, and reports to the decoder.
type Unmarshaler interface {
	UnmarshalNode(d *Decoder, node *yaml.Node)
}

// Decode fills what target points to, and reports whether it found no new problem.
func (d *Decoder) Decode(node *yaml.Node, target any) bool {
	before := len(d.Problems)
	d.decode(node, reflect.ValueOf(target).Elem())
	return len(d.Problems) == before && !d.Full()
}

// DecodeAs is Decode for a node that messages are to call by the given name, such as "spec".
func (d *Decoder) DecodeAs(name string, node *yaml.Node, target any) bool {
	d.path = append(d.path, Step{Key: name})
	defer func() { d.path = d.path[:len(d.path)-1] }()
	return d.Decode(node, target)
}

// Position returns where a node was written.
func (d *Decoder) Position(node *yaml.Node) api.Position {
	if node == nil {
		return api.Position{File: d.File}
	}
	return api.Position{File: d.File, Line: node.Line}
}

// Full reports whether the decoder has all the problems that it will take.
func (d *Decoder) Full() bool { return len(d.Problems) >= MaxProblems }

// Fail records a problem at a node. During Decode, the cause is led by the path of the value in hand.
func (d *Decoder) Fail(node *yaml.Node, cause, cure string) {
	if !d.Full() {
		d.Problems.Add(d.Position(node), d.path.Lead(cause), cure)
	}
}

func (d *Decoder) mismatch(node *yaml.Node, wanted, cure string) {
	if node.Kind == yaml.ScalarNode && (strings.Contains(node.Value, "{{") || strings.Contains(node.Value, "${")) {
		cure = RenderFirst
	}
	d.Fail(node, "expected "+wanted+", found "+Describe(node), cure)
}

func (d *Decoder) decode(node *yaml.Node, value reflect.Value) {
	target := value.Addr().Interface()
	if raw, ok := target.(**yaml.Node); ok && node != nil {
		*raw = node
		return
	}
	if IsNull(node) {
		return
	}
	switch target := target.(type) {
	case Unmarshaler:
		target.UnmarshalNode(d, node)
		return
	case *time.Time:
		parsed, err := time.Parse(time.RFC3339, node.Value)
		*target = parsed.UTC()
		if err != nil {
			d.mismatch(node, "a time", "write it like 2026-01-31T09:00:00Z")
		}
		return
	}
	switch value.Kind() {
	case reflect.Pointer:
		// A copy, so that a default which the pointer shares with others is not overwritten.
		fresh := reflect.New(value.Type().Elem())
		if !value.IsNil() {
			fresh.Elem().Set(value.Elem())
		}
		value.Set(fresh)
		d.decode(node, fresh.Elem())
	case reflect.Slice:
		d.decodeList(node, value)
	case reflect.Struct, reflect.Map:
		if node.Kind != yaml.MappingNode {
			d.mismatch(node, "a mapping", "write it as key: value pairs, and check the indentation")
		} else if value.Kind() == reflect.Map {
			d.decodeMap(node, value)
		} else {
			d.decodeStruct(node, value)
		}
	default:
		d.decodeScalar(node, value)
	}
}

func (d *Decoder) decodeInside(step Step, node *yaml.Node, value reflect.Value) {
	d.path = append(d.path, step)
	d.decode(node, value)
	d.path = d.path[:len(d.path)-1]
}

func (d *Decoder) decodeList(node *yaml.Node, list reflect.Value) {
	if node.Kind != yaml.SequenceNode {
		d.mismatch(node, "a list", `start each item with "- ", or write [a, b]`)
		return
	}
	list.SetZero()
	list.Grow(len(node.Content))
	list.SetLen(len(node.Content))
	for i, item := range node.Content {
		d.decodeInside(Step{Index: i}, item, list.Index(i))
	}
}

func (d *Decoder) decodeMap(node *yaml.Node, target reflect.Value) {
	target.SetZero()
	if len(node.Content) == 0 {
		return
	}
	target.Set(reflect.MakeMapWithSize(target.Type(), len(node.Content)/2))
	key, value := reflect.New(target.Type().Key()).Elem(), reflect.New(target.Type().Elem()).Elem()
	for name, content := range Entries(node) {
		key.SetString(name.Value)
		value.SetZero()
		d.decodeInside(Step{Key: name.Value}, content, value)
		target.SetMapIndex(key, value)
	}
}

func (d *Decoder) decodeStruct(node *yaml.Node, target reflect.Value) {
	fields := fieldsOf(target.Type())
	for key, content := range Entries(node) {
		if index, known := fields[key.Value]; known {
			d.decodeInside(Step{Key: key.Value}, content, target.FieldByIndex(index))
		} else if (!d.Lenient || d.Wary && SlipFor(key.Value, slices.Collect(maps.Keys(fields))) != "") && !d.Full() {
			d.Fail(key, "unknown field "+Quote(key.Value), Suggest(key.Value, slices.Collect(maps.Keys(fields))))
		}
	}
}

func (d *Decoder) decodeScalar(node *yaml.Node, target reflect.Value) {
	switch {
	case target.Kind() == reflect.String:
		if node.Kind != yaml.ScalarNode {
			d.mismatch(node, "text", "write a single value")
		} else if _, isBool := Bool(node); d.StrictText && (isBool || IsNumber(node)) {
			d.Fail(node, "expected text, but YAML reads "+node.Value+" as a number or boolean", "put it in quotes")
		}
		target.SetString(node.Value)
	case target.Kind() == reflect.Bool:
		value, ok := Bool(node)
		target.SetBool(value)
		if !ok {
			d.mismatch(node, "true or false", "write one of the two, without quotes")
		}
	case target.CanInt():
		switch value, ok := Int(node); {
		case !ok:
			d.mismatch(node, "a whole number", "write a number, without quotes or a unit")
		case target.OverflowInt(value):
			d.Fail(node, node.Value+" is out of range", "use a value that fits "+target.Kind().String())
		default:
			target.SetInt(value)
		}
	default:
		d.Fail(node, "cannot be read into "+target.Type().String(), "report this as a bug")
	}
}

var fieldIndexes sync.Map

// fieldsOf maps the JSON names of a struct's fields to their indexes. Fields with no tag have no name.
func fieldsOf(structure reflect.Type) map[string][]int {
	if known, ok := fieldIndexes.Load(structure); ok {
		return known.(map[string][]int)
	}
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(structure) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field.Index
		}
	}
	fieldIndexes.Store(structure, fields)
	return fields
}
