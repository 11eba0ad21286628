package script

import (
	"math"
	"regexp"

	lua "github.com/yuin/gopher-lua"
	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/api/resource"
)

const kubeLibrary = "kube"

// Pods reads pod templates for the kube library. A nil result is Lua's.
type Pods interface {
	Requirements(template *yaml.Node) (*yaml.Node, error)
	Dependencies(template *yaml.Node, namespace string) (*yaml.Node, error)
}

// Upstream: KubeLoader
var kubeFunctions = map[string]lua.LGFunction{
	"resourceAdd": func(state *lua.LState) int {
		var sum resource.Quantity
		for i := range state.GetTop() {
			sum.Add(checkQuantity(state, i+1))
		}
		state.Push(lua.LString(sum.String()))
		return 1
	},
	"getResourceQuantity": func(state *lua.LState) int {
		checkCount(state, "getResourceQuantity", 1)
		quantity := checkQuantity(state, 1)
		size := quantity.AsApproximateFloat64()
		if size < 0 || math.IsInf(size, 0) {
			state.ArgError(1, "the quantity is negative or too large")
		}
		state.Push(lua.LNumber(size))
		return 1
	},
	"accuratePodRequirements": func(state *lua.LState) int {
		checkCount(state, "accuratePodRequirements", 1)
		return readPod(state, sessionOf(state).Pods.Requirements)
	},
	"getPodDependencies": func(state *lua.LState) int {
		checkCount(state, "getPodDependencies", 2)
		namespace := "default"
		if state.Get(2) != lua.LNil {
			namespace = state.CheckString(2)
		}
		return readPod(state, func(template *yaml.Node) (*yaml.Node, error) {
			return sessionOf(state).Pods.Dependencies(template, namespace)
		})
	},
}

func checkCount(state *lua.LState, function string, wanted int) {
	if state.GetTop() != wanted {
		state.RaiseError("kube.%s is given %d arguments and takes %d", function, state.GetTop(), wanted)
	}
}

// slowToParse matches quantities on which the library spends time without bound.
var slowToParse = regexp.MustCompile(`[eE][-+]?\d{4}|.{100}`)

// checkQuantity refuses a number, as Karmada does, though a manifest may spell a quantity as one.
func checkQuantity(state *lua.LState, argument int) resource.Quantity {
	if state.Get(argument) == lua.LNil {
		return resource.Quantity{}
	}
	state.CheckType(argument, lua.LTString)
	if text := state.CheckString(argument); !slowToParse.MatchString(text) {
		if quantity, err := resource.ParseQuantity(text); err == nil {
			return quantity
		}
	}
	state.ArgError(argument, "it is not a Kubernetes quantity")
	return resource.Quantity{}
}

func readPod(state *lua.LState, read func(*yaml.Node) (*yaml.Node, error)) int {
	s := sessionOf(state)
	result, err := read(s.fromLua(state.CheckTable(1), nil))
	if err != nil {
		state.ArgError(1, "it is not a pod template: "+err.Error())
	}
	state.Push(s.toLua(result, false))
	return 1
}
