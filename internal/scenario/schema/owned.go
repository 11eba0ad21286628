package schema

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Owned returns the part of a stored value that some managers own and no other does, to stand for their last apply.
// Each manager is given by the fieldsV1 of its entry in managedFields.
func (m *Merge) Owned(stored *yaml.Node, own, others []*yaml.Node) *yaml.Node {
	m.fromOwners, m.unshared = true, map[*yaml.Node]bool{}
	return m.owned(stored, own, others)
}

func (m *Merge) owned(stored *yaml.Node, own, others []*yaml.Node) *yaml.Node {
	if stored == nil || len(own) == 0 {
		return nil
	}
	ownBelow, othersBelow := below(own), below(others)
	if len(ownBelow) == 0 {
		if len(others) > 0 {
			return nil
		}
		return stored
	}
	if stored.Kind == yaml.SequenceNode {
		return m.ownedItems(stored, ownBelow, othersBelow)
	}
	part := source.Mapping()
	m.unshared[part] = len(others) == 0
	for key, value := range source.Entries(stored) {
		if owned := m.owned(value, ownBelow["f:"+key.Value], othersBelow["f:"+key.Value]); owned != nil {
			part.Content = append(part.Content, key, owned)
		}
	}
	return part
}

// below gathers what the sets have under each of their keys.
func below(sets []*yaml.Node) map[string][]*yaml.Node {
	children := map[string][]*yaml.Node{}
	for _, set := range sets {
		for key, child := range source.Entries(set) {
			if key.Value != "." {
				children[key.Value] = append(children[key.Value], child)
			}
		}
	}
	return children
}

// ownedItems goes by names such as k:{"name":"app"} for an item with keys, and v:"text" for a scalar.
func (m *Merge) ownedItems(stored *yaml.Node, own, others map[string][]*yaml.Node) *yaml.Node {
	var identity *yaml.Node
	for name := range own {
		if keys, ok := strings.CutPrefix(name, "k:"); ok {
			identity = orElseAll(identity, source.FromJSON([]byte(keys)))
		}
	}
	part := source.List()
	for _, item := range stored.Content {
		keys, name := source.Mapping(), "v:"+string(source.JSON(item))
		for key := range source.Entries(identity) {
			keys = source.With(keys, source.Field(item, key.Value), key.Value)
			name = "k:" + string(source.JSON(keys))
		}
		if owned := m.owned(item, own[name], others[name]); owned != nil {
			part.Content = append(part.Content, orElseAll(owned, keys))
		}
	}
	return part
}
