// Package schema is what Kubernetes' API server does with a document: the keys and types that it takes,
// the defaults that it fills in, the values that it refuses, and how it merges an apply into what it has.
package schema

import (
	_ "embed"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Kubernetes is the release that types.txt describes.
const Kubernetes = "1.36"

// typesText has a line for each struct and enumeration, and below a struct an indented line for each field:
//
//	NAME [kind=APIVERSION] [atomic] [values=A,B]
//		KEY TYPE [always] [key=KEY] [serverKey=KEY] [retainKeys] [atomic]
//
// A TYPE is a name or a scalar, after any of *, list: and map:. The flags are those of field.
//
//go:generate go run ./generate
//go:embed types.txt
var typesText string

// retiredFields are gone from k8s.io/api, but the servers of the modelled releases may still take them.
const retiredFields = `core.PodSpec
	workloadRef any
core.PodResourceClaim
	source any
`

type form uint8

const (
	anything form = iota
	text
	boolean
	integer32
	integer64
	timestamp
	quantity
	intOrString
	list
	dictionary
	structure
)

var scalarForms = map[string]form{
	"any": anything, "string": text, "bool": boolean, "int32": integer32, "int64": integer64,
	"time": timestamp, "quantity": quantity, "intOrString": intOrString,
}

// Type is the schema of a value.
type Type struct {
	name string
	form form
	// element is the type of a list's items or a dictionary's values, and values those of an enumeration.
	element *Type
	values  []string
	fields  map[string]*field
	// filled lists the fields that the server shows though a manifest has none.
	filled []*field
	// finish fills in the defaults that depend on other fields.
	finish func(*yaml.Node) *yaml.Node
	// atomic structs are replaced whole by a server-side apply.
	atomic bool
	// open structs take keys that they do not list.
	open bool
}

type field struct {
	*Type
	key *yaml.Node
	// A pointer keeps its zero value. Any other field is left out when empty, unless it is always written.
	pointer, always bool
	// mergeKey tells a list's items apart in any apply, and serverKey only in a server-side one.
	mergeKey, serverKey string
	// retainKeys has a client-side apply drop the keys that its manifest lacks, as they belong to another choice.
	retainKeys bool
	atomic     bool
	// whenAbsent is what the server shows in place of nothing; nil for nothing.
	whenAbsent *yaml.Node
}

var untyped = &field{Type: &Type{}}

// member returns the schema of what a mapping holds under a key.
func (t *Type) member(key string) *field {
	if known := t.fields[key]; known != nil {
		return known
	}
	if t.form == dictionary {
		return &field{Type: t.element}
	}
	return untyped
}

type catalogue struct {
	types map[string]*Type
	kinds map[[2]string]*Type
	// custom is any kind that is not Kubernetes' own. Only its metadata is known.
	custom *Type
}

var loaded = sync.OnceValue(func() *catalogue {
	c := &catalogue{types: map[string]*Type{}, kinds: map[[2]string]*Type{}}
	c.read(typesText + retiredFields)
	c.addDefaults()
	c.custom = &Type{form: structure, open: true, fields: map[string]*field{"metadata": c.types["core.Pod"].fields["metadata"]}}
	return c
})

// Of returns the schema of a kind.
func Of(apiVersion, kind string) *Type {
	if known := loaded().kinds[[2]string{apiVersion, kind}]; known != nil {
		return known
	}
	return loaded().custom
}

// Named returns a type by its name in types.txt, such as core.PodTemplateSpec.
func Named(name string) *Type { return loaded().types[name] }

// BuiltIn reports whether the whole of the type is known.
func (t *Type) BuiltIn() bool { return !t.open }

func (c *catalogue) read(table string) {
	var holder *Type
	for line := range strings.Lines(table) {
		name, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case name == "#":
		case line[0] == '\t':
			holder.fields[name] = c.readField(name, strings.Fields(rest))
		default:
			holder = c.readType(name, rest)
		}
	}
}

func (c *catalogue) readType(name, flags string) *Type {
	t := c.typeOf(name)
	if values, ok := strings.CutPrefix(flags, "values="); ok {
		t.form, t.values = text, strings.Split(values, ",")
		return t
	}
	for flag := range strings.FieldsSeq(flags) {
		if apiVersion, ok := strings.CutPrefix(flag, "kind="); ok {
			_, kind, _ := strings.Cut(name, ".")
			c.kinds[[2]string{apiVersion, kind}] = t
		}
		t.atomic = t.atomic || flag == "atomic"
	}
	return t
}

func (c *catalogue) readField(key string, words []string) *field {
	name, pointer := strings.CutPrefix(words[0], "*")
	f := &field{Type: c.typeOf(name), key: source.String(key), pointer: pointer}
	for _, word := range words[1:] {
		switch flag, value, _ := strings.Cut(word, "="); flag {
		case "always":
			f.always = true
		case "key":
			f.mergeKey = value
		case "serverKey":
			f.serverKey = value
		case "retainKeys":
			f.retainKeys = true
		case "atomic":
			f.atomic = true
		}
	}
	return f
}

// typeOf makes a type at its first mention, which may come before its own line.
func (c *catalogue) typeOf(name string) *Type {
	if known := c.types[name]; known != nil {
		return known
	}
	t := &Type{name: name}
	if element, ok := strings.CutPrefix(name, "list:"); ok {
		t.form, t.element = list, c.typeOf(element)
	} else if element, ok := strings.CutPrefix(name, "map:"); ok {
		t.form, t.element = dictionary, c.typeOf(element)
	} else if scalar, ok := scalarForms[name]; ok {
		t.form = scalar
	} else {
		t.form, t.fields = structure, map[string]*field{}
	}
	c.types[name] = t
	return t
}
