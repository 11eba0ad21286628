package manifest

import (
	_ "embed"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Documents are kept without the server's defaults, so that a manifest from Git and its export have
// the same hashes. The defaults are put back for overrides, which may replace or remove them.

//go:embed defaults.yaml
var defaultsText []byte

var defaultsTable = func() *yaml.Node {
	table, err := source.Parse("defaults.yaml", defaultsText)
	if err != nil {
		panic(err)
	}
	return table
}()

func serverDefaults(kind string) *yaml.Node {
	return source.With(nil, source.Field(defaultsTable, kind), "spec")
}

// defaultFor returns the default of a scalar field of holder, or nil.
func defaultFor(holder, rule *yaml.Node) *yaml.Node {
	switch rule.Value {
	case "<generated>", "<quantities>":
		return nil
	case "<by account>":
		return source.Field(holder, "serviceAccountName")
	case "<by image>":
		image := source.Text(holder, "image")
		if strings.HasSuffix(image, ":latest") || !strings.Contains(image[strings.LastIndex(image, "/")+1:], ":") {
			return source.String("Always")
		}
		return source.String("IfNotPresent")
	}
	return rule
}

// withoutDefaults also drops nulls, and mappings and lists that the server would not tell from absent ones.
func withoutDefaults(node, rules *yaml.Node) *yaml.Node {
	if node == nil || rules == nil || node.Kind != rules.Kind {
		return node
	}
	if node.Kind == yaml.SequenceNode {
		return source.WithItems(node, func(_ int, item *yaml.Node) *yaml.Node { return withoutDefaults(item, rules.Content[0]) })
	}
	kept, changed := make([]*yaml.Node, 0, 32), false
	for key, value := range source.Entries(node) {
		stripped := strip(node, key.Value, value, rules)
		changed = changed || stripped != value
		if stripped != nil {
			kept = append(kept, key, stripped)
		}
	}
	if !changed {
		return node
	}
	return &yaml.Node{Kind: yaml.MappingNode, Line: node.Line, Content: append([]*yaml.Node(nil), kept...)}
}

func strip(holder *yaml.Node, key string, value, rules *yaml.Node) *yaml.Node {
	if source.IsNull(value) || value.Kind == yaml.SequenceNode && len(value.Content) == 0 {
		return nil
	}
	for name, rule := range source.Entries(rules) {
		switch plain, optional := strings.CutSuffix(name.Value, "?"); {
		case plain != key:
			continue
		case rule.Value == "<generated>":
			return nil
		case rule.Value == "<quantities>":
			value = respell(value)
		case rule.Kind == yaml.ScalarNode:
			if standard := defaultFor(holder, rule); standard != nil && value.Kind == yaml.ScalarNode && value.Value == standard.Value {
				return nil
			}
		case optional:
			return withoutDefaults(value, rule)
		default:
			value = withoutDefaults(value, rule)
		}
		if value.Kind == yaml.MappingNode && len(value.Content) == 0 {
			return nil
		}
	}
	return value
}

// respell writes quantities as the server prints them: 0.5 as 500m, 1024Mi as 1Gi.
func respell(quantities *yaml.Node) *yaml.Node {
	if quantities.Kind != yaml.MappingNode {
		return quantities
	}
	result := &yaml.Node{Kind: yaml.MappingNode, Line: quantities.Line}
	for name, value := range source.Entries(quantities) {
		if parsed, ok := parseQuantity(value); ok {
			respelled := source.String(parsed.String())
			respelled.Line = value.Line
			value = respelled
		}
		result.Content = append(result.Content, name, value)
	}
	return result
}

func withDefaults(node, rules *yaml.Node) *yaml.Node {
	if rules == nil || node != nil && node.Kind != rules.Kind {
		return node
	}
	if rules.Kind == yaml.SequenceNode {
		return source.WithItems(node, func(_ int, item *yaml.Node) *yaml.Node { return withDefaults(item, rules.Content[0]) })
	}
	if node == nil {
		node = source.Mapping()
	}
	for name, rule := range source.Entries(rules) {
		key, optional := strings.CutSuffix(name.Value, "?")
		switch value := source.Field(node, key); {
		case rule.Kind == yaml.ScalarNode && value == nil:
			node = source.With(node, defaultFor(node, rule), key)
		case rule.Kind != yaml.ScalarNode && (value != nil || !optional):
			node = source.With(node, withDefaults(value, rule), key)
		}
	}
	return node
}
