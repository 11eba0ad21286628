// Package script runs the Lua of a ResourceInterpreterCustomization in the sandbox that Karmada gives it.
//
// Each call starts from fresh globals and is limited by counting, so equal calls give equal results on any machine.
//
// Upstream: pkg/resourceinterpreter/customized/declarative/luavm, pkg/util/lifted/lua
package script

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
	"gopkg.in/yaml.v3"
)

// MaxBytes bounds a script's text. An API server stores little more in a whole object.
const MaxBytes = 1 << 20

const chunkName = "script"

// Program is a compiled script. It is safe for concurrent calls.
type Program struct{ proto *lua.FunctionProto }

// Error is why a script does not compile, or why a call failed.
type Error struct {
	// Line counts from the script's first.
	Line    int
	Message string
	// Stopped is set if the call ran into a limit.
	Stopped bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Compile gives the verdict of Karmada's webhook on a script.
// Upstream: checkCustomizationsRule
func Compile(text string) (program *Program, failure *Error) {
	if len(text) > MaxBytes {
		return nil, &Error{Line: 1, Message: fmt.Sprintf("it is over the limit of %d MiB", MaxBytes>>20)}
	}
	defer func() {
		// The compiler panics on what it has no message for.
		if cause := recover(); cause != nil {
			program, failure = nil, &Error{Line: 1, Message: fmt.Sprint(cause)}
		}
	}()
	var proto *lua.FunctionProto
	chunk, err := parse.Parse(strings.NewReader(text), chunkName)
	if err == nil {
		proto, err = lua.Compile(metered(chunk), chunkName)
	}
	if syntax, ok := errors.AsType[*parse.Error](err); ok && syntax.Pos.Line == parse.EOF {
		return nil, &Error{Line: strings.Count(strings.TrimSpace(text), "\n") + 1, Message: syntax.Message + " at its end"}
	} else if ok {
		return nil, &Error{Line: syntax.Pos.Line, Message: fmt.Sprintf("%s near %.40q", syntax.Message, syntax.Token)}
	}
	if compile, ok := errors.AsType[*lua.CompileError](err); ok {
		return nil, &Error{Line: compile.Line, Message: compile.Message}
	} else if err != nil {
		return nil, &Error{Line: 1, Message: err.Error()}
	}
	return &Program{proto}, nil
}

// Type lists the Lua types that a result may have.
type Type []lua.LValueType

// The types that Karmada asks for.
var (
	Number        = Type{lua.LTNumber}
	Boolean       = Type{lua.LTBool}
	Table         = Type{lua.LTTable}
	OptionalTable = Type{lua.LTTable, lua.LTNil}
)

// Call is one call of a script's function.
type Call struct {
	Function string
	Args     []*yaml.Node
	Returns  []Type
	// Shapes are the documents that tell whether an empty table in a result is a mapping or a list.
	Shapes []*yaml.Node
	// Now is what os.time gives.
	Now  time.Time
	Pods Pods
	// Watched are parts of Args in which the script's search for a key that is neither there nor Known is reported.
	Watched []*yaml.Node
	Known   map[string]bool
}

// Result is what a call gave.
type Result struct {
	// Values has nil for Lua's, and an empty mapping for an empty table.
	Values []*yaml.Node
	// Line is where the function begins, for a complaint about its values.
	Line int
	// Missed is the first key that was looked for in vain in a watched part.
	Missed  string
	Failure *Error
}

// session is the state of one call. It is also the Lua state's context, by which the library finds it.
type session struct {
	meter
	Call
	state  *lua.LState
	random *rand.Rand
	result Result
}

func sessionOf(state *lua.LState) *session { return state.Context().(*session) }

// Run loads the script and calls one of its functions.
// Upstream: RunScript
func (p *Program) Run(call Call) Result {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	// A pattern match cannot be interrupted, so one that never ends must be left behind.
	done := make(chan Result, 1)
	go func() {
		s := &session{meter: meter{Context: ctx}, Call: call}
		s.run(p)
		done <- s.result
	}()
	select {
	case result := <-done:
		return result
	case <-ctx.Done():
		return Result{Failure: &Error{Line: 1, Message: tooSlow, Stopped: true}}
	}
}

func (s *session) run(p *Program) {
	s.state = lua.NewState(lua.Options{
		SkipOpenLibs: true, MinimizeStackMemory: true, RegistrySize: 128, RegistryGrowStep: 512, RegistryMaxSize: lua.RegistrySize,
	})
	defer s.state.Close()
	s.state.SetContext(s)
	s.openSandbox()
	s.result.Line = 1
	err := s.state.GPCall(func(state *lua.LState) int {
		state.Push(state.NewFunctionFromProto(p.proto))
		state.Call(0, 0)
		s.callFunction()
		return 0
	}, lua.LNil)
	if failure, ok := errors.AsType[*lua.ApiError](err); ok {
		s.result.Failure = s.explain(failure)
	}
}

func (s *session) callFunction() {
	function, ok := s.state.GetGlobal(s.Function).(*lua.LFunction)
	if !ok {
		s.state.RaiseError("it defines no global function %s", s.Function)
	}
	if !function.IsG {
		s.result.Line = function.Proto.LineDefined
	}
	s.state.Push(function)
	for _, argument := range s.Args {
		s.state.Push(s.toLua(argument, false))
	}
	s.state.Call(len(s.Args), len(s.Returns))
	for i, wanted := range s.Returns {
		value := s.state.Get(i - len(s.Returns))
		if !slices.Contains(wanted, value.Type()) {
			s.state.RaiseError("%s returns %s where Karmada needs a %s", s.Function, value.Type(), wanted[0])
		}
		if number, ok := value.(lua.LNumber); ok && !isFinite(float64(number)) {
			s.state.RaiseError("%s returns %v, as a division by 0 does, which is no count", s.Function, number)
		}
		s.result.Values = append(s.result.Values, s.fromLua(value, s.Shapes))
	}
}

var (
	scriptLine = regexp.MustCompile(chunkName + `:(\d+):`)
	leadingAt  = regexp.MustCompile(`^\s*(?:(?:` + chunkName + `:\d+|\[G\]):)?\s*`)
	address    = regexp.MustCompile(`\b(table|function|userdata): 0x[0-9a-f]+`)
)

// withoutAddresses keeps where a value lies in memory out of any text.
func withoutAddresses(text string) string { return address.ReplaceAllString(text, "$1: 0x0") }

func (s *session) explain(failure *lua.ApiError) *Error {
	text := failure.Object.String()
	e := &Error{Line: s.result.Line, Message: fmt.Sprintf("%.300s", withoutAddresses(leadingAt.ReplaceAllString(text, "")))}
	if found := scriptLine.FindStringSubmatch(text + failure.StackTrace); found != nil {
		e.Line, _ = strconv.Atoi(found[1])
	}
	if err := s.Err(); err != nil {
		e.Message, e.Stopped = err.Error(), true
	}
	return e
}
