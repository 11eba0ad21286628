package source

import (
	"cmp"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"
)

// Differences words what differs between two documents, a field at a time. With values it gives short ones too.
func Differences(before, after *yaml.Node, values bool) []string {
	d := differ{values: values}
	d.compare("", before, after)
	return d.found
}

type differ struct {
	values bool
	found  []string
}

func (d *differ) compare(path string, before, after *yaml.Node) {
	both := func(kind yaml.Kind) bool {
		return before != nil && after != nil && before.Kind == kind && after.Kind == kind
	}
	switch {
	case IsNull(before) && IsNull(after):
	case both(yaml.MappingNode):
		for _, key := range KeysOf(before, after) {
			d.compare(strings.TrimPrefix(path+"."+key, "."), Field(before, key), Field(after, key))
		}
	case both(yaml.SequenceNode) && len(before.Content) == len(after.Content):
		for i := range before.Content {
			d.compare(fmt.Sprintf("%s[%d]", path, i), before.Content[i], after.Content[i])
		}
	case both(yaml.SequenceNode):
		d.compareItems(path, " loses ", before, after)
		d.compareItems(path, " gains ", after, before)
	case both(yaml.ScalarNode) && before.Value == after.Value:
	case IsNull(after):
		d.say(path, " is removed", "")
	case IsNull(before):
		d.say(path, " is set", " to "+brief(after))
	default:
		d.say(path, " changes", " from "+brief(before)+" to "+brief(after))
	}
}

func (d *differ) compareItems(path, verb string, list, other *yaml.Node) {
	kept := map[string]bool{}
	for _, item := range other.Content {
		kept[string(JSON(item))] = true
	}
	for _, item := range list.Content {
		switch {
		case kept[string(JSON(item))]:
		case d.values:
			d.say(path, verb, brief(item))
		default:
			d.say(path, verb+"an item", "")
		}
	}
}

func (d *differ) say(path, what, value string) {
	if !d.values {
		value = ""
	}
	d.found = append(d.found, strings.TrimSpace(path+what+value))
}

// brief names a value in a few characters, and an item of a list by its name if it has one.
func brief(node *yaml.Node) string {
	const most = 40
	text := []rune(cmp.Or(Text(node), Text(node, "name"), Text(node, "affinityName"), Text(node, "key"), string(JSON(node))))
	if len(text) > most {
		return string(text[:most-1]) + "…"
	}
	return string(text)
}

// KeysOf returns each key that any of the mappings has, in the order written.
func KeysOf(mappings ...*yaml.Node) (keys []string) {
	for _, mapping := range mappings {
		for key := range Entries(mapping) {
			keys = append(keys, key.Value)
		}
	}
	return Distinct(keys)
}
