package source

import "gopkg.in/yaml.v3"

// Merged lays one tree over another as a JSON merge patch does: mappings are merged, null removes, and all else replaces.
func Merged(base, patch *yaml.Node) *yaml.Node {
	switch {
	case patch == nil:
		return base
	case IsNull(patch):
		return nil
	case base == nil || base.Kind != yaml.MappingNode || patch.Kind != yaml.MappingNode:
		return patch
	}
	for key, value := range Entries(patch) {
		base = With(base, Merged(Field(base, key.Value), value), key.Value)
	}
	return base
}
