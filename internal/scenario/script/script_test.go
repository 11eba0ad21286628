package script

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

const object = `{"spec": {"size": 3, "name": "web", "on": true, "none": null, "map": {}, "list": [], "rules": [{"tags": []}]}, "status": {"ready": 2}}`

// call runs a function's body, which starts on line 2, on the object.
func call(t *testing.T, body string, returns Type) Result {
	t.Helper()
	program, failure := Compile("function F(o, ...)\n" + body + "\nend")
	require.Nil(t, failure)
	argument := source.FromJSON([]byte(object))
	return program.Run(Call{
		Function: "F", Args: []*yaml.Node{argument}, Returns: []Type{returns}, Shapes: []*yaml.Node{argument},
		Now: time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC), Watched: []*yaml.Node{source.Field(argument, "status")}, Known: map[string]bool{"failed": true},
	})
}

func TestResults(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		// Its empty tables have moved to paths at which the object has none.
		`return o.spec`: `{"name":"web","on":true,"rules":[{}],"size":3}`,
		`o.spec.made = {}; o.spec.rules[2] = {tags = {}}; o.status = nil; return o`:                `{"spec":{"list":[],"map":{},"name":"web","on":true,"rules":[{"tags":[]},{"tags":[]}],"size":3}}`,
		`error = o.none; local was = type(1); type = nil; return {error == nil, type == nil, was}`: `[true,true,"number"]`,
		`return {}`:                          `{}`,
		`return {1.5, 7 / 7, "a" .. 1 .. 2}`: `[1.5,1,"a12"]`,
		`local function two() return 1, 2 end; local t = {}; t[two()] = "x" .. two(); return {t, {[two()] = "y"}, two()}`:  `[["x1"],["y"],1,2]`,
		`local function f(n) return n == 0 and 1 or n * f(n - 1) end; return {f(5)}`:                                       `[120]`,
		`local a, i = {1, 2}, 1; a[i], a[i + 1] = a[2], a[1]; return a`:                                                    `[2,1]`,
		`function string.twice(s) return s .. s end; return {("a"):twice():upper(), ("%03d"):format(7)}`:                   `["AA","007"]`,
		`local w = {}; for s in ("a,b"):gmatch("%a") do table.insert(w, 1, s) end; return {table.concat(w, "-")}`:          `["b-a"]`,
		`return {os.time(), os.date("%F %H"), os.time({year = 1970, month = 1, day = 2, hour = 0})}`:                       `[1772600767,"2026-03-04 05",86400]`,
		`print("unseen"); return {tostring({}), ("%s"):format(F), type(io), type(kube), type(os.getenv), type(coroutine)}`: `["table: 0x0","function: 0x0","nil","nil","nil","nil"]`,
		`local k = require("kube"); return {k.resourceAdd("1", nil, "500m"), k.getResourceQuantity("1Ki")}`:                `["1500m",1024]`,
		`local n = 0; for i = 1, 1e6 do n = n + 1 end; return {n}`:                                                         `[1000000]`,
	} {
		result := call(t, body, Table)
		if assert.Nil(t, result.Failure, body) {
			assert.JSONEq(t, want, string(source.JSON(result.Values[0])), body)
		}
	}
}

func TestFailures(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		"\nreturn o.status.phase.name":             "line 3: attempt to index a non-table object(nil) with key 'name'",
		"\n\nreturn 'a' .. o.spec.none":            "line 4: cannot perform concat operation between string and nil",
		"error({})":                                "line 2: table: 0x0",
		"return 1":                                 "line 1: F returns number where Karmada needs a table",
		"return {o.spec, o.spec}":                  "line 1: one table is in two places",
		"return {1, a = 2}":                        "line 1: a table is neither a list",
		"return {[2] = 1}":                         "line 1: a table is neither a list",
		"return {0 / 0}":                           "line 1: a value holds NaN",
		"return {F}":                               "line 1: a value holds a function",
		"return setmetatable({}, {})":              "line 2: Karmada does not let scripts call setmetatable",
		"return {o.spec.name:gsub('w', 'x')}":      "line 2: Karmada does not let scripts call gsub",
		"return require('json')":                   "line 2: module json not found",
		"require('kube').resourceAdd(1)":           "string expected, got number",
		"require('kube').resourceAdd('1e9999999')": "not a Kubernetes quantity",
		"math.random(0)":                           "line 2: invalid argument",
		"return 1 + F(o)":                          "overflow",
		"local s = 'a'; for i = 1, 20 do s = s .. s end; s:upper()": "over the 1000000 that Karmada's string library takes",
	} {
		if failure := call(t, body, Table).Failure; assert.NotNil(t, failure, body) {
			assert.Contains(t, failure.Error(), want, body)
			assert.False(t, failure.Stopped, body)
		}
	}
}

func TestACountMustBeFinite(t *testing.T) {
	t.Parallel()
	assert.ErrorContains(t, call(t, "return 0 / 0", Number).Failure, "F returns NaN")
	assert.ErrorContains(t, call(t, "return o.spec.size / 0", Number).Failure, "F returns +Inf")
}

func TestLimits(t *testing.T) {
	t.Parallel()
	const large = "local s = 'a'; for i = 1, 19 do s = s .. s end; "
	for body, want := range map[string]error{
		"while true do pcall(function() while true do end end) end":                                         errTooSlow,
		"local s = 'a'; while true do s = s .. s end":                                                       errTooLarge,
		"local t; while true do t = {t} end":                                                                errTooLarge,
		"local t = {}; t[60000000] = 1":                                                                     errTooLarge,
		"local t = {[60000000] = 1}":                                                                        errTooLarge,
		"local t = {}; for i = 1, 2e5 do t[i] = i end; return t":                                            errTooMany,
		"table.insert({}, 60000000, 1)":                                                                     errTooLarge,
		"while true do local function f() end end":                                                          errTooLarge,
		large + "local t = {}; for i = 1, 1000 do t[i] = s end; local u = table.concat(t)":                  errTooLarge,
		large + "local t = {}; for i = 1, 1000 do t[i] = s end; for i = 1, 3 do s:gmatch('') end; return t": errTooLarge,
		"local f = '%999999s'; for i = 1, 9 do f = f .. f end; f:format(1)":                                 errTooLarge,
	} {
		if failure := call(t, body, Table).Failure; assert.NotNil(t, failure, body) {
			assert.Equal(t, want.Error(), failure.Message, body)
			assert.True(t, failure.Stopped, body)
		}
	}
}

func TestCallsLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	program, _ := Compile("function F() calls = (calls or 0) + 1; math.calls = (math.calls or 0) + 1; return {calls, math.calls, math.random(1e9)} end")
	run := func() string {
		return string(source.JSON(program.Run(Call{Function: "F", Returns: []Type{Table}}).Values[0]))
	}
	first := run()
	assert.True(t, strings.HasPrefix(first, "[1,1,"), first)
	assert.Equal(t, first, run())
	assert.Equal(t, "line 1: it defines no global function G", program.Run(Call{Function: "G"}).Failure.Error())
}

func TestMissedKeys(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "phase", call(t, "return (o.spec.other or o.status.failed or o.status.phase or o.status.state) == nil", Boolean).Missed)
	assert.Empty(t, call(t, "return o.status.ready == 2", Boolean).Missed)
}

func TestCompileErrors(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"function F()\n  return 1 +\nend\n":          `line 3: syntax error near "end"`,
		"function F()\n  return 1\n":                 "line 2: syntax error at its end",
		"\nbreak":                                    "line 2: no loop to break",
		"return " + strings.Repeat("#", 99999) + "x": "line 1: it is nested too deeply",
		strings.Repeat(" ", MaxBytes+1):              "line 1: it is over the limit of 1 MiB",
	} {
		if _, failure := Compile(text); assert.NotNil(t, failure) {
			assert.Equal(t, want, failure.Error())
		}
	}
}

// FuzzCompile holds that metering a script lets none compile that Karmada's webhook would refuse.
func FuzzCompile(f *testing.F) {
	f.Add("local function f(n, ...) return n .. ... end; t = {[f(1)] = 2, f}; t[#t + 1], t.x = function() end, 1")
	f.Add("function a.b:c() for k, v in pairs(self) do if k then goto on end ::on:: end repeat local x = {} until x end")
	f.Fuzz(func(t *testing.T, text string) {
		_, failure := Compile(text)
		if failure != nil {
			require.NotEmpty(t, failure.Message)
			return
		}
		_, err := lua.NewState(lua.Options{SkipOpenLibs: true}).LoadString(text)
		require.NoError(t, err)
	})
}
