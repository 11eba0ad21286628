// Package grammar describes the form of a YAML file once, and from that one description checks
// a file, prints its JSON Schema and follows the paths of --set.
package grammar

import (
	"slices"

	"gopkg.in/yaml.v3"
)

type form uint8

const (
	scalarForm form = iota
	objectForm
	listForm
	dictionaryForm
	choiceForm
	freeForm
)

// Shape is what a value may look like. A null value counts as absent everywhere.
type Shape struct {
	form form
	// noun completes "must be ...".
	noun string
	// definition names the shape in the schema, where it is then written only once.
	definition string

	check    func(text string) error
	keywords keywords
	// words are all that an Enum or a Switch can be.
	words []string

	fields []Field
	// shortKey is the field that a scalar or list stands for when written in the object's place.
	shortKey string

	item *Shape
	// knownKeys are offered for a dictionary by editors and shells. Someone else checks them.
	knownKeys []string
	// single lets one item stand for a list of one.
	single bool
	// nameKey is the field by which a path can pick an item. With addable, an unknown name adds one.
	nameKey string
	addable bool

	scalar, mapping, sequence *Shape

	// keyed are the objects that a free mapping is one of if it has their first key, and not the key unless.
	keyed  []*Shape
	unless string
}

// Field is one key of an object.
type Field struct {
	Key, Doc string
	Shape    *Shape
	Required bool
}

// Optional is a field that may be left out.
func Optional(key string, shape *Shape, doc string) Field {
	return Field{Key: key, Shape: shape, Doc: doc}
}

// Required is a field that must have a value.
func Required(key string, shape *Shape, doc string) Field {
	return Field{Key: key, Shape: shape, Doc: doc, Required: true}
}

// Object is a mapping with these keys, and any that start with "x-", which can hold anchors.
func Object(fields ...Field) *Shape {
	return &Shape{form: objectForm, noun: "a mapping", fields: fields}
}

// List is a sequence of items.
func List(item *Shape) *Shape {
	return &Shape{form: listForm, noun: "a list", item: item}
}

// OneOrMore is a sequence of items, or one item on its own.
func OneOrMore(item *Shape) *Shape {
	return &Shape{form: listForm, noun: item.noun + " or a list of them", item: item, single: true}
}

// Dictionary is a mapping with keys of the user's choice, for which it may have suggestions.
func Dictionary(item *Shape, knownKeys ...string) *Shape {
	return &Shape{form: dictionaryForm, noun: "a mapping", item: item, knownKeys: knownKeys}
}

// Choice picks a shape by the kind of the node. A nil shape rules that kind out.
func Choice(noun string, scalar, mapping, sequence *Shape) *Shape {
	return &Shape{form: choiceForm, noun: noun, scalar: scalar, mapping: mapping, sequence: sequence}
}

// Free is a value that someone else checks.
func Free() *Shape { return free }

var free = &Shape{form: freeForm, noun: "a value"}

// FreeUnlessKeyed is a free mapping, but one that has the first key of one of the objects, and not the given key, is that object.
func FreeUnlessKeyed(key string, objects ...*Shape) *Shape {
	return &Shape{form: freeForm, noun: "a value", keyed: objects, unless: key}
}

// Short lets a scalar or list stand for an object that has only this key.
func (s *Shape) Short(key string) *Shape {
	s.shortKey = key
	return s
}

// NamedBy lets a path pick an item of a list by the value of this key.
func (s *Shape) NamedBy(key string) *Shape {
	s.nameKey = key
	return s
}

// Addable lets a path add an item to a list by naming one that is not there.
func (s *Shape) Addable() *Shape {
	s.addable = true
	return s
}

// Defined names a shape that is used in many places.
func (s *Shape) Defined(name string) *Shape {
	s.definition = name
	return s
}

// Keys lists the keys of an object.
func (s *Shape) Keys() []string {
	keys := make([]string, len(s.fields))
	for i, field := range s.fields {
		keys[i] = field.Key
	}
	return keys
}

// Noun says in a few words what a value may be.
func (s *Shape) Noun() string {
	switch {
	case s.definition != "":
		return s.definition
	case s.shortKey != "":
		return s.noun + ", or just its " + s.shortKey
	case s.single:
		return s.item.Noun() + ", or a list"
	}
	return s.noun
}

// Fields lists the fields of the objects that a value may be, or be a list of.
func (s *Shape) Fields() []Field {
	if s == nil {
		return nil
	}
	fields := slices.Concat(s.fields, s.item.Fields(), s.mapping.Fields())
	for _, object := range s.keyed {
		for _, field := range object.fields {
			fields = append(fields, Optional(field.Key, field.Shape, field.Doc))
		}
	}
	return fields
}

func (s *Shape) field(key string) *Field {
	for i := range s.fields {
		if s.fields[i].Key == key {
			return &s.fields[i]
		}
	}
	return nil
}

// chosen resolves a choice for a kind of node. It is nil if no option takes that kind.
func (s *Shape) chosen(kind yaml.Kind) *Shape {
	switch {
	case s.form != choiceForm:
		return s
	case kind == yaml.MappingNode:
		return s.mapping
	case kind == yaml.SequenceNode:
		return s.sequence
	}
	return s.scalar
}
