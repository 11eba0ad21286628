package grammar

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Report takes one fault of a document.
type Report func(at api.Position, message string)

// Valid reports whether a part of the tree has its shape.
func (v Value) Valid() bool {
	valid := true
	v.Check("", func(api.Position, string) { valid = false })
	return valid
}

// Check reports everything in the value that does not have its shape. Messages call the value by the name.
func (v Value) Check(name string, report Report) {
	v, _ = v.Keyed()
	switch {
	case !v.Present() || v.shape.form == freeForm:
	case v.shape.form == scalarForm && v.node.Kind == yaml.ScalarNode:
		if v.shape.check == nil {
			return
		}
		if err := v.shape.check(v.node.Value); err != nil {
			report(v.position, fmt.Sprintf("%s: %.80q %v", name, v.node.Value, err))
		}
	case v.shape.form == listForm && (v.IsList() || v.shape.single):
		for _, item := range v.Items() {
			item.Check(name, report)
		}
	case v.shape.form == dictionaryForm && v.IsMapping():
		for key, value := range v.Entries() {
			value.Check(key, report)
		}
	case v.shape.form == objectForm && v.IsMapping():
		v.checkKeys(name, report)
	case v.shape.form == objectForm && v.shape.shortKey != "":
		v.Get(v.shape.shortKey).Check(name, report)
	default:
		report(v.position, fmt.Sprintf("%s: expected %s, found %s", name, v.shape.noun, v.found()))
	}
}

func (v Value) checkKeys(name string, report Report) {
	misspelt := map[string]bool{}
	for key, value := range source.Entries(v.node) {
		if field := v.shape.field(key.Value); field != nil {
			v.child(value, field.Shape).Check(key.Value, report)
		} else if !strings.HasPrefix(key.Value, "x-") {
			report(v.placeOf(key), fmt.Sprintf("unknown key %.80q in %s; %s", key.Value, name, source.Suggest(key.Value, v.shape.Keys())))
			misspelt[source.Nearest(key.Value, v.shape.Keys())] = true
		}
	}
	for _, field := range v.shape.fields {
		if field.Required && !v.Get(field.Key).Present() && !misspelt[field.Key] {
			report(v.position, fmt.Sprintf("%s lacks the key %q; add it as %s", name, field.Key, field.Shape.noun))
		}
	}
}

func (v Value) found() string {
	switch {
	case v.IsMapping():
		return "a mapping"
	case v.IsList():
		return "a list"
	}
	return fmt.Sprintf("%.80q", v.node.Value)
}
