package grammar

import (
	"slices"
	"strings"
)

// forms lists the ways in which a value may be written: it resolves choices, and the item that may stand for a list of one.
func (s *Shape) forms() []*Shape {
	switch {
	case s == nil:
		return nil
	case s.single:
		return append(s.item.forms(), s)
	}
	return slices.Concat([]*Shape{s}, s.scalar.forms(), s.mapping.forms(), s.sequence.forms())
}

// under returns the shape under a key, or nil. Any key may name an item of a list or dictionary.
func (s *Shape) under(key string) *Shape {
	if field := s.field(key); field != nil {
		return field.Shape
	}
	return s.item
}

func (s *Shape) formsAt(path []string) (forms []*Shape) {
	if len(path) == 0 {
		return s.forms()
	}
	for _, form := range s.forms() {
		forms = append(forms, form.under(path[0]).formsAt(path[1:])...)
	}
	return forms
}

// nests reports whether a path usually goes on into the value: it is a mapping or a list of them, and has no other form.
func (s *Shape) nests() bool {
	return s.form == objectForm || s.form == dictionaryForm || s.form == listForm && !s.single && s.item.nests()
}

// KeysAfter lists the keys that can continue a path, each with the "." or "=" that comes after it.
func (s *Shape) KeysAfter(path []string) (keys []string) {
	for _, form := range s.formsAt(path) {
		for _, key := range slices.Concat(form.Keys(), form.knownKeys) {
			switch {
			case strings.HasPrefix(key, "$"):
			case form.under(key).nests():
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
	for _, form := range s.formsAt(path) {
		words = append(words, form.words...)
	}
	return words
}
