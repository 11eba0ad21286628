package script

import (
	"math"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// toLua leaves out nulls, which a table cannot hold.
func (s *session) toLua(node *yaml.Node, watched bool) lua.LValue {
	if source.IsNull(node) {
		return lua.LNil
	}
	watched = watched || slices.Contains(s.Watched, node)
	switch node.Kind {
	case yaml.SequenceNode:
		table := s.state.CreateTable(len(node.Content), 0)
		for _, item := range node.Content {
			table.Append(s.toLua(item, watched))
		}
		return table
	case yaml.MappingNode:
		table := s.state.CreateTable(0, len(node.Content)/2)
		for key, value := range source.Entries(node) {
			table.RawSetString(key.Value, s.toLua(value, watched))
		}
		if watched {
			table.Metatable = s.watcher()
		}
		return table
	default: // a scalar
	}
	if value, ok := source.Bool(node); ok {
		return lua.LBool(value)
	}
	if value, ok := source.Float(node); ok {
		return lua.LNumber(value)
	}
	return lua.LString(node.Value)
}

func (s *session) watcher() *lua.LTable {
	watcher := s.state.CreateTable(0, 1)
	watcher.RawSetString("__index", s.state.NewFunction(func(state *lua.LState) int {
		if key, ok := state.Get(2).(lua.LString); ok && s.result.Missed == "" && !s.Known[string(key)] {
			s.result.Missed = string(key)
		}
		return 0
	}))
	return watcher
}

// encoder turns a value into a document as Karmada does by way of JSON, and refuses what that refuses.
// Upstream: ConvertLuaResultInto
type encoder struct {
	*session
	seen map[*lua.LTable]bool
}

func (s *session) fromLua(value lua.LValue, shapes []*yaml.Node) *yaml.Node {
	s.values = 0
	e := encoder{session: s, seen: map[*lua.LTable]bool{}}
	node := e.encode(value, shapes, 0)
	if node == nil && value != lua.LNil {
		return source.Mapping()
	}
	return node
}

// encode takes as shapes what the documents have at the value's path, in any item of the lists on the way.
func (e encoder) encode(value lua.LValue, shapes []*yaml.Node, depth int) *yaml.Node {
	charge(e.state, 2*entrySize)
	if e.values++; e.values > maxValues {
		e.state.RaiseError("%v", errTooMany)
	}
	switch value := value.(type) {
	case *lua.LNilType:
		return nil
	case lua.LBool:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: value.String()}
	case lua.LString:
		charge(e.state, len(value))
		return source.String(string(value))
	case lua.LNumber:
		return e.number(float64(value))
	case *lua.LTable:
		if e.seen[value] {
			e.state.RaiseError("one table is in two places of a value, which Karmada cannot turn into JSON")
		} else if depth > source.MaxDepth {
			e.state.RaiseError("a value is nested over the limit of %d levels", source.MaxDepth)
		}
		e.seen[value] = true
		return e.table(value, shapes, depth+1)
	}
	e.state.RaiseError("a value holds a %s, which Karmada cannot turn into JSON", value.Type())
	return nil
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

func (e encoder) number(value float64) *yaml.Node {
	switch {
	case !isFinite(value):
		e.state.RaiseError("a value holds %v, which Karmada cannot turn into JSON", value)
	case value == math.Trunc(value) && math.Abs(value) < 1<<62:
		return source.Number(int64(value))
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!float", Value: strconv.FormatFloat(value, 'g', -1, 64)}
}

func (e encoder) table(table *lua.LTable, shapes []*yaml.Node, depth int) *yaml.Node {
	key, value := table.Next(lua.LNil)
	if key == lua.LNil {
		return emptyLike(shapes)
	}
	node, isList := source.Mapping(), key.Type() == lua.LTNumber
	var items []*yaml.Node
	if isList {
		node = source.List()
		for _, shape := range shapes {
			items = append(items, source.Items(shape)...)
		}
	}
	for index := 1; key != lua.LNil; index++ {
		switch name, isName := key.(lua.LString); {
		case isList && key == lua.LNumber(index):
			if item := e.encode(value, items, depth); item != nil {
				node.Content = append(node.Content, item)
			}
		case !isList && isName:
			if field := e.encode(value, fieldsOf(shapes, string(name), value), depth); field != nil {
				node.Content = append(node.Content, e.encode(name, nil, depth), field)
			}
		default:
			e.state.RaiseError("a table is neither a list without gaps nor a mapping of names, so Karmada cannot turn it into JSON")
		}
		key, value = table.Next(key)
	}
	return node
}

// fieldsOf spares any value but a table the search, which would be quadratic in a large mapping.
func fieldsOf(shapes []*yaml.Node, name string, value lua.LValue) (fields []*yaml.Node) {
	if value.Type() != lua.LTTable {
		return nil
	}
	for _, shape := range shapes {
		if field := source.Field(shape, name); field != nil {
			fields = append(fields, field)
		}
	}
	return fields
}

// emptyLike gives an empty table the form of an empty one at its place. With none there, it is dropped.
// Upstream: convertEmptySliceToEmptyStructPartly
func emptyLike(shapes []*yaml.Node) *yaml.Node {
	for _, kind := range []yaml.Kind{yaml.MappingNode, yaml.SequenceNode} {
		if slices.ContainsFunc(shapes, func(shape *yaml.Node) bool { return shape.Kind == kind && len(shape.Content) == 0 }) {
			return &yaml.Node{Kind: kind}
		}
	}
	return nil
}
