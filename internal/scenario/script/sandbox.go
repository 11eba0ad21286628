package script

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// module is a library's members, by name. Calls share the functions, and each gets a table of its own.
type module map[string]lua.LValue

const globals = "_G"

// openSandbox hands out each global when it is first asked for, as a script uses few.
func (s *session) openSandbox() {
	state := s.state
	// A script may use a global such as error or type for its own, and set it to nil.
	touched, lazy := map[lua.LValue]bool{}, state.CreateTable(0, 2)
	lazy.RawSetString("__newindex", state.NewFunction(func(state *lua.LState) int {
		touched[state.Get(2)] = true
		state.RawSet(state.G.Global, state.Get(2), state.Get(3))
		return 0
	}))
	lazy.RawSetString("__index", state.NewFunction(func(state *lua.LState) int {
		name := lua.LVAsString(state.Get(2))
		value, found := library()[globals][name]
		switch members := library()[name]; {
		case touched[state.Get(2)]:
			return 0
		case name == globals:
			value = state.G.Global
		case members != nil && name != kubeLibrary:
			value = tableOf(state, members)
		case !found:
			return 0
		}
		touched[state.Get(2)] = true
		state.G.Global.RawSetString(name, value)
		state.Push(value)
		return 1
	}))
	state.G.Global.Metatable = lazy
	methods := state.CreateTable(0, 1)
	methods.RawSetString("__index", state.NewFunction(func(state *lua.LState) int {
		state.Push(state.GetTable(state.GetGlobal(lua.StringLibName), state.Get(2)))
		return 1
	}))
	state.SetMetatable(lua.LString(""), methods)
}

func tableOf(state *lua.LState, members module) *lua.LTable {
	table := state.CreateTable(0, len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		table.RawSetString(name, members[name])
	}
	return table
}

var library func() map[string]module

// It is set here because require consults it.
func init() { library = sync.OnceValue(buildLibrary) }

// buildLibrary takes gopher-lua's libraries, less what Karmada bars, and makes them pay for memory and repeat their answers.
// Upstream: setLib, OpenSafeString, OpenSafeOs, OpenPackage
func buildLibrary() map[string]module {
	state := lua.NewState()
	all := map[string]module{kubeLibrary: {}, lua.OsLibName: {}}
	for _, name := range []string{globals, lua.TabLibName, lua.StringLibName, lua.MathLibName} {
		all[name] = module{}
		state.GetGlobal(name).(*lua.LTable).ForEach(func(key, value lua.LValue) {
			if value.Type() != lua.LTTable {
				all[name][key.String()] = value
			}
		})
	}
	base, tables, texts, maths, clock := all[globals], all[lua.TabLibName], all[lua.StringLibName], all[lua.MathLibName], all[lua.OsLibName]
	clock["date"] = state.GetField(state.GetGlobal(lua.OsLibName), "date")

	base.bar("collectgarbage dofile getfenv getmetatable load loadfile loadstring module newproxy rawequal rawget rawset setfenv setmetatable")
	texts.bar("dump gsub rep")
	for _, name := range []string{"print", "_printregs"} {
		base.set(name, func(*lua.LState) int { return 0 })
	}
	base.set("require", requireModule)
	for name, function := range hooks {
		base.set(name, function)
	}
	for name, function := range kubeFunctions {
		all[kubeLibrary].set(name, function)
	}
	maths.set("random", random)
	maths.set("randomseed", func(*lua.LState) int { return 0 })
	clock.set("time", osTime)
	clock.before("date", dateInUTC)

	tables.before("insert", chargeInsert)
	tables.before("concat", chargeJoin)
	texts.before("format", chargeFormat)
	texts.before("char", func(state *lua.LState) { charge(state, state.GetTop()) })
	texts.before("lower reverse upper", func(state *lua.LState) { charge(state, len(state.CheckString(1))) })
	texts.before("gfind gmatch", func(state *lua.LState) { charge(state, entrySize*len(state.CheckString(1))) })
	texts.before("byte find format gfind gmatch lower match reverse sub upper", limitLength)
	base.before("tostring", func(state *lua.LState) { hideAddresses(state, 1) })
	texts.before("format", func(state *lua.LState) { hideAddresses(state, 2) })
	return all
}

func (m module) set(name string, function lua.LGFunction) {
	m[name] = &lua.LFunction{IsG: true, GFunction: function}
}

func (m module) bar(names string) {
	for name := range strings.FieldsSeq(names) {
		m.set(name, func(state *lua.LState) int {
			state.RaiseError("Karmada does not let scripts call %s", name)
			return 0
		})
	}
}

// before puts a step ahead of each of the named functions.
func (m module) before(names string, step func(*lua.LState)) {
	for name := range strings.FieldsSeq(names) {
		wrapped := *m[name].(*lua.LFunction)
		inner := wrapped.GFunction
		wrapped.GFunction = func(state *lua.LState) int {
			step(state)
			return inner(state)
		}
		m[name] = &wrapped
	}
}

func requireModule(state *lua.LState) int {
	switch name := state.CheckString(1); {
	case name == kubeLibrary:
		charge(state, tableSize)
		state.Push(tableOf(state, library()[name]))
	case library()[name] != nil:
		state.Push(state.GetGlobal(name))
	default:
		state.RaiseError("module %s not found: Karmada has only kube, math, os, string and table", name)
	}
	return 1
}

func limitLength(state *lua.LState) {
	const longest = 1_000_000
	if length := len(state.CheckString(1)); length > longest {
		state.RaiseError("a string of %d bytes is over the %d that Karmada's string library takes", length, longest)
	}
}

func hideAddresses(state *lua.LState, from int) {
	for i := from; i <= state.GetTop(); i++ {
		if value := state.Get(i); value.Type() == lua.LTTable || value.Type() == lua.LTFunction || value.Type() == lua.LTUserData {
			state.Replace(i, lua.LString(withoutAddresses(value.String())))
		}
	}
}

func chargeInsert(state *lua.LState) {
	table := state.CheckTable(1)
	charge(state, slotSize)
	if state.GetTop() > 2 {
		chargeKey(state, table, state.Get(2))
	}
}

func chargeJoin(state *lua.LState) {
	table, separator := state.CheckTable(1), state.OptString(2, "")
	for i := range table.Len() {
		charge(state, len(lua.LVAsString(table.RawGetInt(i+1)))+len(separator))
	}
}

var formatVerb = regexp.MustCompile(`%[^a-zA-Z%]*`)

// chargeFormat takes each verb to be as wide as the longest argument, and one with a large or computed width to be the widest.
func chargeFormat(state *lua.LState) {
	const widest, plainVerb = 2_000_000, len("%-999.99")
	format, longest := state.CheckString(1), len(strconv.Itoa(1<<62))
	for i := 2; i <= state.GetTop(); i++ {
		longest = max(longest, len(lua.LVAsString(state.Get(i))))
	}
	charge(state, len(format))
	for _, verb := range formatVerb.FindAllString(format, -1) {
		width, _ := strconv.ParseFloat(verb[1:], 64)
		if len(verb) > plainVerb {
			width = widest
		}
		charge(state, longest+int(max(width, -width)))
	}
}

// random gives each call the same draws.
func random(state *lua.LState) int {
	s := sessionOf(state)
	if s.random == nil {
		s.random = rand.New(rand.NewPCG(1, 1))
	}
	switch state.GetTop() {
	case 0:
		state.Push(lua.LNumber(s.random.Float64()))
	case 1:
		state.Push(lua.LNumber(1 + s.random.IntN(state.CheckInt(1))))
	default:
		state.Push(lua.LNumber(state.CheckInt(1) + s.random.IntN(state.CheckInt(2)-state.CheckInt(1)+1)))
	}
	return 1
}

// osTime and dateInUTC give the time of the run, in the zone of Karmada's images.
func osTime(state *lua.LState) int {
	moment := sessionOf(state).Now
	if state.GetTop() > 0 {
		part := func(name string, otherwise int) int {
			if number, ok := state.CheckTable(1).RawGetString(name).(lua.LNumber); ok {
				return int(number)
			}
			return otherwise
		}
		moment = time.Date(part("year", -1), time.Month(part("month", -1)), part("day", -1), part("hour", 12), part("min", 0), part("sec", 0), 0, time.UTC)
	}
	state.Push(lua.LNumber(moment.Unix()))
	return 1
}

func dateInUTC(state *lua.LState) {
	format, moment := state.OptString(1, "%c"), state.OptInt64(2, sessionOf(state).Now.Unix())
	charge(state, tableSize+10*len(format))
	state.SetTop(0)
	state.Push(lua.LString("!" + strings.TrimLeft(format, "!")))
	state.Push(lua.LNumber(moment))
}
