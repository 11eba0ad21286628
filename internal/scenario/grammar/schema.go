package grammar

import (
	"bytes"
	"encoding/json"
	"maps"
)

// keywords is one JSON Schema.
type keywords map[string]any

// Schema returns the shape as a JSON Schema of draft 7, which editors support best.
func (s *Shape) Schema(title string) []byte {
	definitions := keywords{}
	schema := s.schema(definitions)
	maps.Copy(schema, keywords{"$schema": "http://json-schema.org/draft-07/schema#", "title": title, "definitions": definitions})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(schema) // only strings, numbers and collections of them
	return text.Bytes()
}

func (s *Shape) schema(definitions keywords) keywords {
	if s.definition == "" {
		return s.spelledOut(definitions)
	}
	if definitions[s.definition] == nil {
		definitions[s.definition] = s.spelledOut(definitions)
	}
	return keywords{"$ref": "#/definitions/" + s.definition}
}

func (s *Shape) spelledOut(definitions keywords) keywords {
	switch s.form {
	case scalarForm:
		return maps.Clone(s.keywords)
	case objectForm:
		object := s.objectSchema(definitions)
		if s.shortKey == "" {
			return object
		}
		return keywords{"if": keywords{"type": "object"}, "then": object, "else": s.field(s.shortKey).Shape.schema(definitions)}
	case listForm:
		list := keywords{"type": []string{"array", "null"}, "items": s.item.schema(definitions)}
		if !s.single {
			return list
		}
		return keywords{"anyOf": []keywords{s.item.schema(definitions), list}}
	case dictionaryForm:
		dictionary := keywords{"type": []string{"object", "null"}, "additionalProperties": s.item.schema(definitions)}
		if s.knownKeys != nil {
			dictionary["propertyNames"] = keywords{"examples": s.knownKeys}
		}
		return dictionary
	case choiceForm:
		var options []keywords
		for _, option := range []*Shape{s.scalar, s.mapping, s.sequence} {
			if option == s.mapping && option != nil && option.form == freeForm {
				options = append(options, option.freeMappingSchema(definitions))
			} else if option != nil {
				options = append(options, option.schema(definitions))
			}
		}
		return keywords{"anyOf": options}
	default:
		return keywords{}
	}
}

func (s *Shape) freeMappingSchema(definitions keywords) keywords {
	mapping := keywords{"type": "object"}
	var cases []keywords
	for _, object := range s.keyed {
		keys := keywords{"required": []string{object.fields[0].Key}, "not": keywords{"required": []string{s.unless}}}
		cases = append(cases, keywords{"if": keys, "then": object.schema(definitions)})
	}
	if cases != nil {
		mapping["allOf"] = cases
	}
	return mapping
}

func (s *Shape) objectSchema(definitions keywords) keywords {
	properties := keywords{}
	var required []string
	for _, field := range s.fields {
		property := field.Shape.schema(definitions)
		property["description"] = field.Doc
		properties[field.Key] = property
		if field.Required {
			required = append(required, field.Key)
		}
	}
	object := keywords{
		"type": []string{"object", "null"}, "properties": properties,
		"patternProperties": keywords{"^x-": true}, "additionalProperties": false,
	}
	if required != nil {
		object["required"] = required
	}
	return object
}
