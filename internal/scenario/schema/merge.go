package schema

import (
	"bytes"
	"cmp"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Merge is one apply of a manifest. A field in the manifest is written, one that has left it since the
// last apply is removed, and one that was never in it is left alone.
type Merge struct {
	// ServerSide merges by the server's rules, and removes nothing that another writer has changed since.
	ServerSide bool
	// ChangesOnly writes only what differs from the last apply.
	ChangesOnly bool
	// UnknownDefaults says that a server has filled in defaults that the schema lacks.
	UnknownDefaults bool
	// Guessed is set if something that the manifest lacks was left alone because it may be such a default.
	Guessed bool

	// fromOwners says that the last apply is known only by the fields that it owns, as Owned gives them.
	fromOwners bool
	// unshared holds the mappings of the last apply to which no other writer has added. They go with their defaults.
	unshared map[*yaml.Node]bool
}

// Apply returns the merged document, which has yet to be Stored. Last may be nil.
func (m *Merge) Apply(t *Type, live, last, wanted *yaml.Node) *yaml.Node {
	if m.ServerSide && !m.fromOwners {
		m.unshared = map[*yaml.Node]bool{}
		m.findUnshared(live, last, t.Stored("", last, nil))
	}
	return m.mapping(&field{Type: t}, live, last, wanted)
}

// findUnshared goes by the values: a mapping is unshared if it is still as the last apply stored it.
func (m *Merge) findUnshared(live, last, stored *yaml.Node) {
	inLive, inStored := index(live), index(stored)
	for key, value := range source.Entries(last) {
		if value.Kind == yaml.MappingNode {
			m.unshared[value] = Equal(inLive[key.Value], inStored[key.Value])
			m.findUnshared(inLive[key.Value], value, inStored[key.Value])
		}
	}
}

func (m *Merge) value(f *field, live, last, wanted *yaml.Node) *yaml.Node {
	switch {
	case m.ChangesOnly && last != nil && Equal(last, wanted):
		return live
	case source.IsNull(wanted) && m.ServerSide && f.form == text && live != nil && live.Value == "":
		// That is what the server made of the null before.
		return live
	case source.IsNull(wanted) && m.ServerSide:
		return m.without(f, live, last)
	case source.IsNull(wanted):
		return nil
	case live == nil || live.Kind != wanted.Kind || m.isAtomic(f):
		return wanted
	case wanted.Kind == yaml.MappingNode:
		return m.mapping(f, live, last, wanted)
	case m.keyOf(f) != "":
		return m.list(f, live, last, wanted)
	case wanted.Kind == yaml.SequenceNode && f.form == anything && m.onlyLacksDefaults(live, last, wanted):
		return live
	}
	return wanted
}

func (m *Merge) isAtomic(f *field) bool { return m.ServerSide && (f.atomic || f.Type.atomic) }

func (m *Merge) keyOf(f *field) string {
	if m.ServerSide {
		return cmp.Or(f.mergeKey, f.serverKey)
	}
	return f.mergeKey
}

func (m *Merge) mapping(f *field, live, last, wanted *yaml.Node) *yaml.Node {
	merged := source.Mapping()
	add := func(key, value *yaml.Node) {
		if value != nil {
			merged.Content = append(merged.Content, key, value)
		}
	}
	inLive, inLast, inWanted := index(live), index(last), index(wanted)
	for key, value := range source.Entries(wanted) {
		add(key, m.value(f.member(key.Value), inLive[key.Value], inLast[key.Value], value))
	}
	if f.retainKeys && !m.ServerSide && len(inWanted) > 0 {
		return merged
	}
	for key, value := range source.Entries(live) {
		if inWanted[key.Value] == nil {
			add(key, m.without(f.member(key.Value), value, inLast[key.Value]))
		}
	}
	return merged
}

// index keeps the cost linear in the size of a mapping, which for a ConfigMap may be large.
func index(mapping *yaml.Node) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	for key, value := range source.Entries(mapping) {
		values[key.Value] = value
	}
	return values
}

// without returns what stays of a value that the manifest lacks.
func (m *Merge) without(f *field, live, last *yaml.Node) *yaml.Node {
	var left *yaml.Node
	switch {
	case last == nil || live == nil:
		return live
	case !m.ServerSide && !m.fromOwners:
		return nil
	case !m.ServerSide && m.UnknownDefaults && f.form == anything:
		// A writer that does not apply on the server owns the defaults too.
		m.Guessed = true
		return live
	case m.unshared[last]:
		return nil
	case live.Kind == yaml.MappingNode && !m.isAtomic(f):
		left = m.mapping(f, live, last, source.Mapping())
	case m.keyOf(f) != "":
		left = m.list(f, live, last, source.List())
	case !m.fromOwners && !Equal(live, f.Stored("", last, nil)):
		return live
	}
	if left == nil || len(left.Content) == 0 || Equal(f.Stored("", left, nil), f.zero()) {
		return nil
	}
	return left
}

// itemKey also counts the earlier items with the same key, such as a port's number under another protocol.
type itemKey struct {
	value   string
	earlier int
}

func keysOf(list *yaml.Node, key string) (keys []itemKey, places map[itemKey]int) {
	seen, places := map[string]int{}, map[itemKey]int{}
	for i, item := range source.Items(list) {
		value := string(source.JSON(source.Field(item, key)))
		keys = append(keys, itemKey{value, seen[value]})
		places[keys[i]] = i
		seen[value]++
	}
	return keys, places
}

// list puts the manifest's items in its order, and keeps those of other writers between them.
func (m *Merge) list(f *field, live, last, wanted *yaml.Node) *yaml.Node {
	liveKeys, inLive := keysOf(live, m.keyOf(f))
	wantedKeys, inWanted := keysOf(wanted, m.keyOf(f))
	_, inLast := keysOf(last, m.keyOf(f))
	isWanted := func(place int) bool { return has(inWanted, liveKeys[place]) }
	merged, passed, vacancies := source.List(), 0, 0
	for place, key := range liveKeys {
		if !isWanted(place) && has(inLast, key) {
			vacancies++
		}
	}
	keepOthersWhile := func(goesOn func() bool) {
		for ; passed < len(liveKeys) && goesOn(); passed++ {
			if !isWanted(passed) && !has(inLast, liveKeys[passed]) {
				merged.Content = append(merged.Content, live.Content[passed])
			}
		}
	}
	element := &field{Type: f.element, retainKeys: f.retainKeys}
	for i, item := range wanted.Content {
		place, known := inLive[wantedKeys[i]]
		// A new item comes after those of others on the server, and with a patch only if it takes the room of a removed one.
		switch {
		case m.ServerSide:
			keepOthersWhile(func() bool { return !isWanted(passed) })
		case !known && vacancies > 0:
			vacancies--
			keepOthersWhile(func() bool { return true })
		}
		if known {
			keepOthersWhile(func() bool { return passed <= place })
			var before *yaml.Node
			if at, ok := inLast[wantedKeys[i]]; ok {
				before = last.Content[at]
			}
			item = cmp.Or(m.value(element, live.Content[place], before, item), item)
		}
		merged.Content = append(merged.Content, item)
	}
	keepOthersWhile(func() bool { return true })
	return merged
}

func has(places map[itemKey]int, key itemKey) bool {
	_, found := places[key]
	return found
}

// onlyLacksDefaults judges a list of a custom kind, which an apply replaces whole and the server then fills again.
func (m *Merge) onlyLacksDefaults(live, last, wanted *yaml.Node) bool {
	switch {
	case !m.UnknownDefaults || !covers(live, wanted):
		return false
	case last != nil && Equal(last, wanted) || Equal(live, wanted):
		return true
	case last != nil && !m.fromOwners:
		return false
	}
	m.Guessed = true
	return true
}

// covers reports whether a stored value says all that a manifest's does.
func covers(stored, written *yaml.Node) bool {
	switch {
	case source.IsNull(stored):
		return source.IsNull(written) || len(written.Content) == 0 && slices.Contains([]string{"", "0", "false"}, written.Value)
	case written.Kind != stored.Kind:
		return source.IsNull(written)
	case written.Kind == yaml.SequenceNode:
		return slices.EqualFunc(stored.Content, written.Content, covers)
	case written.Kind == yaml.MappingNode:
		inStored := index(stored)
		for key, value := range source.Entries(written) {
			if !covers(inStored[key.Value], value) {
				return false
			}
		}
		return true
	}
	amount, isQuantity := ParseQuantity(written)
	return Equal(stored, written) || isQuantity && amount.String() == stored.Value
}

// Equal compares two values as JSON.
func Equal(a, b *yaml.Node) bool { return a == b || bytes.Equal(source.JSON(a), source.JSON(b)) }
