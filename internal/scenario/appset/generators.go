package appset

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// parameters fill one Application. They nest for a Go template, and otherwise are flat text under dotted names.
type parameters = map[string]any

func kindOf(generator *yaml.Node) (kind string, settings *yaml.Node) {
	for key, value := range source.Entries(generator) {
		if key.Value != "selector" {
			return key.Value, value
		}
	}
	return "empty", generator
}

func (e *expansion) generate(generator *yaml.Node) (sets []parameters, err error) {
	switch kind, settings := kindOf(generator); kind {
	case "list":
		sets, err = e.list(settings)
	case "git":
		sets, err = e.git(settings)
	case "matrix":
		sets, err = e.matrix(settings)
	case "merge":
		sets, err = e.merge(settings)
	default:
		err = NotFollowed{e.problem(generator, "the generator "+source.Quote(kind)+" is not followed, so its Applications are left out",
			"use list, git, matrix or merge, or name the Applications that `argocd appset generate` prints")}
	}
	if err != nil {
		return nil, err
	}
	if err := e.spend(len(sets) * nodeWeight); err != nil || len(sets) > MaxApplications {
		return nil, e.tooMany(generator)
	}
	return e.selected(sets, source.Field(generator, "selector"))
}

func (e *expansion) selected(sets []parameters, node *yaml.Node) ([]parameters, error) {
	if source.IsNull(node) {
		return sets, nil
	}
	var selector api.LabelSelector
	decoder := source.Decoder{File: e.file}
	if !decoder.DecodeAs("selector", node, &selector) {
		return nil, decoder.Problems
	}
	return slices.DeleteFunc(sets, func(params parameters) bool { return !selector.Matches(flat(params)) }), nil
}

func (e *expansion) list(settings *yaml.Node) ([]parameters, error) {
	elements := source.Items(settings, "elements")
	if text := source.Field(settings, "elementsYaml"); text != nil {
		more, err := source.Parse("elementsYaml", []byte(text.Value))
		if err != nil {
			return nil, e.fault(text, err)
		}
		elements = slices.Concat(elements, source.Items(source.OnLine(more, text.Line)))
	}
	sets := make([]parameters, len(elements))
	for i, element := range elements {
		if json.Unmarshal(source.JSON(element), &sets[i]) != nil {
			return nil, e.problem(element, "an element of the list is "+source.Describe(element), "write it as key: value pairs")
		}
		sets[i] = e.inStyle(sets[i])
	}
	return sets, nil
}

// matrix lets the second generator use the parameters of the first, which also win where both have one.
func (e *expansion) matrix(settings *yaml.Node) (sets []parameters, err error) {
	pair := source.Items(settings, "generators")
	if len(pair) != 2 {
		return nil, e.problem(settings, fmt.Sprintf("a matrix takes 2 generators, and this has %d", len(pair)), "nest one matrix in another for more")
	}
	firsts, err := e.generate(pair[0])
	if err != nil {
		return nil, err
	}
	for _, first := range firsts {
		generator, err := e.filledGenerator(pair[1], first)
		if err != nil {
			return nil, err
		}
		seconds, err := e.generate(generator)
		if err != nil {
			return nil, err
		}
		if len(sets)+len(seconds) > MaxApplications {
			return nil, e.tooMany(settings)
		}
		for _, second := range seconds {
			sets = append(sets, overlaid(second, first))
		}
	}
	return sets, nil
}

// filledGenerator spares a Git generator's values, which refer to its own parameters too, and are filled with both.
func (e *expansion) filledGenerator(generator *yaml.Node, params parameters) (*yaml.Node, error) {
	values := source.Field(generator, "git", "values")
	if values == nil {
		return e.filled(generator, params)
	}
	filled, err := e.filled(source.With(generator, nil, "git", "values"), params)
	e.outer = params
	return source.With(filled, values, "git", "values"), err
}

func (e *expansion) merge(settings *yaml.Node) (sets []parameters, err error) {
	generators, mergeKeys := source.Items(settings, "generators"), source.Items(settings, "mergeKeys")
	if len(generators) < 2 || len(mergeKeys) == 0 {
		return nil, e.problem(settings, "a merge takes mergeKeys and at least 2 generators", "add them")
	}
	keyOf := func(params parameters) (key string) {
		values := flat(params)
		for _, name := range mergeKeys {
			key += strconv.Quote(values[name.Value])
		}
		return key
	}
	if sets, err = e.generate(generators[0]); err != nil {
		return nil, err
	}
	index := map[string]int{}
	for i, params := range sets {
		index[keyOf(params)] = i
	}
	for _, generator := range generators[1:] {
		overrides, err := e.generate(generator)
		if err != nil {
			return nil, err
		}
		for _, override := range overrides {
			if i, found := index[keyOf(override)]; found {
				sets[i] = overlaid(sets[i], override)
			}
		}
	}
	return sets, nil
}

func overlaid(under, over parameters) parameters {
	result := parameters{}
	maps.Copy(result, under)
	for key, value := range over {
		lower, _ := result[key].(parameters)
		if upper, nested := value.(parameters); nested {
			value = overlaid(lower, upper)
		}
		result[key] = value
	}
	return result
}

// inStyle flattens parameters unless they are for a Go template.
func (e *expansion) inStyle(params parameters) parameters {
	if e.goTemplate {
		return params
	}
	flattened := parameters{}
	for name, text := range flat(params) {
		flattened[name] = text
	}
	return flattened
}

func flat(params parameters) map[string]string {
	texts := map[string]string{}
	var add func(name string, value any)
	add = func(name string, value any) {
		switch value := value.(type) {
		case parameters:
			for key, inner := range value {
				add(name+"."+key, inner)
			}
		case []any:
			for i, inner := range value {
				add(name+"."+strconv.Itoa(i), inner)
			}
		default:
			texts[name[1:]] = fmt.Sprint(value)
		}
	}
	add("", params)
	return texts
}
