package script

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

const (
	// MaxSteps stands for Karmada's limit of one second, in which gopher-lua runs about this many instructions.
	MaxSteps = 20_000_000
	// MaxMemory bounds what one call allocates, garbage included. Karmada has no such limit.
	MaxMemory = 256 << 20
	// maxValues bounds the keys and values of a result. It is about what fits into the 1.5 MiB that etcd takes of an object.
	maxValues = 100_000
	// patience catches what does much work in few instructions.
	patience = 10 * time.Second

	tooSlow = "it runs into Karmada's time limit of 1s"
)

// About what gopher-lua allocates, in bytes. A table gets room for 32 keys with its first.
const (
	tableSize    = 2048
	entrySize    = 128
	slotSize     = 32
	functionSize = 256
)

var (
	errTooSlow  = errors.New(tooSlow)
	errTooLarge = fmt.Errorf("it allocates over %d MiB, which is the simulator's limit and may be the end of the controller manager", MaxMemory>>20)
	errTooMany  = fmt.Errorf("it gives a table of over %d keys and values, which is the simulator's limit and about all that an API server stores", maxValues)
	closed      = func() chan struct{} { c := make(chan struct{}); close(c); return c }()
)

// meter is a context that ends after so many instructions, as gopher-lua asks for Done before each.
type meter struct {
	context.Context
	steps, memory int
	// values counts those of the document that is being made of a table.
	values int
	// storing holds the tables of the assignments whose keys are being worked out.
	storing []*lua.LTable
}

func (m *meter) Done() <-chan struct{} {
	if m.steps++; m.steps > MaxSteps || m.memory > MaxMemory {
		return closed
	}
	return m.Context.Done()
}

func (m *meter) Err() error {
	switch {
	case m.memory > MaxMemory:
		return errTooLarge
	case m.values > maxValues:
		return errTooMany
	case m.steps > MaxSteps || m.Context.Err() != nil:
		return errTooSlow
	}
	return nil
}

// charge comes before an allocation, and ends the call instead if that is too much.
func charge(state *lua.LState, bytes int) {
	m := &sessionOf(state).meter
	if m.memory += bytes; m.memory > MaxMemory {
		state.RaiseError("%v", errTooLarge)
	}
}

// chargeKey pays for a new key. A table is filled up with nils as far as a whole number.
func chargeKey(state *lua.LState, table *lua.LTable, key lua.LValue) {
	if table.RawGet(key) != lua.LNil {
		return
	}
	if index, ok := key.(lua.LNumber); ok && index >= 1 && index < lua.LNumber(lua.MaxArrayIndex) {
		charge(state, slotSize*max(int(index)-table.Len(), 1))
	} else {
		charge(state, entrySize)
	}
}

// hooks are called by metered scripts. No script can spell their names as variables.
var hooks = map[string]lua.LGFunction{
	"(concat)": func(state *lua.LState) int {
		left, right := state.Get(1), state.Get(2)
		if !lua.LVCanConvToString(left) || !lua.LVCanConvToString(right) {
			state.RaiseError("cannot perform concat operation between %s and %s", left.Type(), right.Type())
		}
		head, tail := lua.LVAsString(left), lua.LVAsString(right)
		charge(state, len(head)+len(tail))
		state.Push(lua.LString(head + tail))
		return 1
	},
	"(table)": func(state *lua.LState) int {
		charge(state, tableSize+slotSize*state.CheckTable(1).Len())
		return 1
	},
	"(function)": func(state *lua.LState) int {
		charge(state, functionSize)
		return state.GetTop()
	},
	"(field)": func(state *lua.LState) int {
		chargeKey(state, &lua.LTable{}, state.Get(1))
		return 1
	},
	"(owner)": func(state *lua.LState) int {
		s := sessionOf(state)
		table, _ := state.Get(1).(*lua.LTable)
		s.storing = append(s.storing, table)
		return 1
	},
	"(key)": func(state *lua.LState) int {
		s := sessionOf(state)
		last := len(s.storing) - 1
		if table := s.storing[last]; table != nil {
			chargeKey(state, table, state.Get(1))
		}
		s.storing = s.storing[:last]
		return 1
	},
}

// metered makes a script call a hook wherever it can allocate, since gopher-lua has no limit on memory.
func metered(chunk []ast.Stmt) []ast.Stmt {
	instrument(reflect.ValueOf(&chunk).Elem(), 0)
	return chunk
}

// instrument walks the syntax tree by reflection, as its thirty types have no walk of their own.
func instrument(v reflect.Value, depth int) {
	const deepest = 5000
	if depth > deepest {
		panic("it is nested too deeply")
	}
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if !v.IsNil() {
			instrument(v.Elem(), depth+1)
		}
	case reflect.Slice:
		for i := range v.Len() {
			instrument(v.Index(i), depth)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !field.Anonymous {
				instrument(value, depth)
			}
		}
	default:
	}
	if !v.CanAddr() {
		return
	}
	switch place := v.Addr().Interface().(type) {
	case *ast.Expr:
		*place = meteredExpr(*place)
	case *[]ast.Stmt:
		*place = meteredBlock(*place)
	case *ast.Field:
		if isComputed(place.Key) {
			place.Key = hook("(field)", place.Key, place.Key)
		}
	case *ast.AssignStmt:
		for _, target := range place.Lhs {
			if entry, ok := target.(*ast.AttrGetExpr); ok && isComputed(entry.Key) {
				entry.Object, entry.Key = hook("(owner)", entry, entry.Object), hook("(key)", entry, entry.Key)
			}
		}
	}
}

func isComputed(key ast.Expr) bool {
	_, constant := key.(*ast.StringExpr)
	return key != nil && !constant
}

func meteredExpr(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.StringConcatOpExpr:
		return hook("(concat)", e, e.Lhs, e.Rhs)
	case *ast.TableExpr:
		return hook("(table)", e, e)
	case *ast.FunctionExpr:
		return hook("(function)", e, e)
	}
	return expr
}

// meteredBlock pays for a named function in a statement of its own, as `local function` must stay as it is to call itself.
func meteredBlock(block []ast.Stmt) (result []ast.Stmt) {
	for _, statement := range block {
		_, defines := statement.(*ast.FuncDefStmt)
		if local, ok := statement.(*ast.LocalAssignStmt); ok && len(local.Exprs) == 1 {
			if function := hookedFunction(local.Exprs[0]); function != nil {
				local.Exprs[0], defines = function, true
			}
		}
		if defines {
			payment := &ast.FuncCallStmt{Expr: hook("(function)", statement)}
			payment.SetLine(statement.Line())
			result = append(result, payment)
		}
		result = append(result, statement)
	}
	return result
}

func hookedFunction(expr ast.Expr) ast.Expr {
	if call, ok := expr.(*ast.FuncCallExpr); ok {
		if name, ok := call.Func.(*ast.IdentExpr); ok && name.Value == "(function)" {
			return call.Args[0]
		}
	}
	return nil
}

// hook makes a call that gives one value, and takes one from each argument.
func hook(name string, at ast.PositionHolder, arguments ...ast.Expr) ast.Expr {
	for _, argument := range arguments {
		switch several := argument.(type) {
		case *ast.FuncCallExpr:
			several.AdjustRet = true
		case *ast.Comma3Expr:
			several.AdjustRet = true
		}
	}
	call := &ast.FuncCallExpr{Func: &ast.IdentExpr{Value: name}, Args: arguments, AdjustRet: true}
	for _, node := range []ast.PositionHolder{call, call.Func} {
		node.SetLine(at.Line())
		node.SetLastLine(at.LastLine())
	}
	return call
}
