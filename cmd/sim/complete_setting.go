package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/scenarios"
)

// completeSetting completes PATH=VALUE one key at a time, by the scenario's JSON Schema.
func completeSetting(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var root schemaNode
	if err := json.Unmarshal(scenarios.Schema(), &root); err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var words []string
	directive := cobra.ShellCompDirectiveNoFileComp
	path, _, hasValue := strings.Cut(typed, "=")
	keys := strings.Split(path, ".")
	switch {
	case path == "karmada.version" && hasValue:
		words, _ = completeVersion(cmd, args, typed)
	case hasValue:
		words = root.follow(keys).values()
	default:
		directive |= cobra.ShellCompDirectiveNoSpace
		if words = root.keysAfter(keys[:len(keys)-1]); len(keys) == 1 {
			words = append(words, "debounce=")
		}
	}
	// A comma parts the values of --vary.
	separators := "."
	if hasValue {
		separators = "=,"
	}
	stem := typed[:strings.LastIndexAny(typed, separators)+1]
	var offers []cobra.Completion
	for _, word := range words {
		if strings.HasPrefix(stem+word, typed) {
			offers = append(offers, stem+word)
		}
	}
	return offers, directive
}

// schemaNode is as much of a JSON Schema as completion needs.
type schemaNode struct {
	Ref                     string `json:"$ref"`
	Definitions, Properties map[string]*schemaNode
	AnyOf                   []*schemaNode
	Then, Items             *schemaNode
	AdditionalProperties    optionalSchema
	PropertyNames           struct{ Examples []string }
	Enum                    []json.RawMessage
}

// optionalSchema is a schema, or false for none.
type optionalSchema struct{ node *schemaNode }

func (s *optionalSchema) UnmarshalJSON(data []byte) error {
	if string(data) == "false" {
		return nil
	}
	return json.Unmarshal(data, &s.node)
}

// forms are the ways in which one value may be written.
type forms []*schemaNode

// formsOf resolves the references and choices of a node of this schema.
func (s *schemaNode) formsOf(node *schemaNode) forms {
	if node == nil {
		return nil
	}
	all := slices.Concat(forms{node}, s.formsOf(node.Then), s.formsOf(s.Definitions[strings.TrimPrefix(node.Ref, "#/definitions/")]))
	for _, option := range node.AnyOf {
		all = append(all, s.formsOf(option)...)
	}
	return all
}

// follow returns the forms of the value at a path. Any key may name an item of a list.
func (s *schemaNode) follow(keys []string) forms {
	here := forms{s}
	for _, key := range keys {
		var next forms
		for _, form := range here {
			next = slices.Concat(next, s.formsOf(form.Properties[key]), s.formsOf(form.Items), s.formsOf(form.AdditionalProperties.node))
		}
		here = next
	}
	return here
}

// keysAfter lists the keys that can continue a path, each with the "." or "=" that comes after it.
func (s *schemaNode) keysAfter(path []string) (keys []string) {
	for _, key := range s.follow(path).keys() {
		inside := s.follow(append(slices.Clone(path), key))
		switch {
		case strings.HasPrefix(key, "$"):
		case inside.nest(s):
			keys = append(keys, key+".")
		default:
			keys = append(keys, key+"=")
		}
	}
	return keys
}

func (f forms) keys() (keys []string) {
	for _, form := range f {
		keys = append(slices.AppendSeq(keys, maps.Keys(form.Properties)), form.PropertyNames.Examples...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// nest reports whether a path usually goes on into the value: it is a mapping or a list of them, and has no other form.
func (f forms) nest(root *schemaNode) bool {
	isChoice := slices.ContainsFunc(f, func(form *schemaNode) bool { return form.AnyOf != nil })
	return !isChoice && slices.ContainsFunc(f, func(form *schemaNode) bool {
		return form.Properties != nil || form.AdditionalProperties.node != nil || root.formsOf(form.Items).keys() != nil
	})
}

func (f forms) values() (values []string) {
	for _, form := range f {
		for _, value := range form.Enum {
			if string(value) != "null" {
				values = append(values, strings.Trim(string(value), `"`))
			}
		}
	}
	return values
}
