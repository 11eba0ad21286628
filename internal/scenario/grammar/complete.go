package grammar

import (
	"slices"
	"strings"
)

// forms are the ways in which one value may be written.
type forms []*Shape

// forms resolves choices, and the item that may stand for a list of one.
func (s *Shape) forms() forms {
	switch {
	case s == nil:
		return nil
	case s.single:
		return append(s.item.forms(), s)
	}
	return slices.Concat(forms{s}, s.scalar.forms(), s.mapping.forms(), s.sequence.forms())
}

// follow returns the forms of the value at a path. Any key may name an item of a list.
func (f forms) follow(path ...string) forms {
	for _, key := range path {
		var next forms
		for _, form := range f {
			next = append(next, form.item.forms()...)
			if field := form.field(key); field != nil {
				next = append(next, field.Shape.forms()...)
			}
		}
		f = next
	}
	return f
}

// nests reports whether a path usually goes on into the value: it is a mapping or a list of objects, and has no other form.
func (f forms) nests() bool {
	return len(f) == 1 && (f[0].form == objectForm || f[0].form == dictionaryForm || f[0].form == listForm && f[0].item.form == objectForm)
}

// KeysAfter lists the keys that can continue a path, each with the "." or "=" that comes after it.
func (s *Shape) KeysAfter(path []string) (keys []string) {
	here := s.forms().follow(path...)
	for _, form := range here {
		for _, key := range slices.Concat(form.Keys(), form.knownKeys) {
			switch {
			case strings.HasPrefix(key, "$"):
			case here.follow(key).nests():
				keys = append(keys, key+".")
			default:
				keys = append(keys, key+"=")
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// WordsAt lists the values that a path can have, if they are a few words.
func (s *Shape) WordsAt(path []string) (words []string) {
	for _, form := range s.forms().follow(path...) {
		words = append(words, form.words...)
	}
	return words
}
