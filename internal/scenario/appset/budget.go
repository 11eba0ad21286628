package appset

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"
)

// A Go template is a program, perhaps a stranger's, that runs in this process. All that it does is counted in bytes.
const (
	maxSpent = 128 << 20
	maxValue = 1 << 20
	// nodeWeight is what a value, a call or a turn of a loop counts for.
	nodeWeight = 32
)

var errTooMuch = errors.New("the template does more work than the limit allows")

type budget struct{ spent int }

func (b *budget) spend(bytes int) error {
	b.spent += bytes
	if b.spent > maxSpent {
		return errTooMuch
	}
	return nil
}

type meteredWriter struct {
	*budget
	text strings.Builder
}

func (w *meteredWriter) Write(data []byte) (int, error) {
	if err := w.spend(len(data)); err != nil {
		return 0, err
	}
	return w.text.Write(data)
}

// multiplying functions give a result as large as the product of two arguments, so they are checked before the call.
var multiplying = strings.Fields(`until untilStep seq repeat indent nindent replace join wrapWith printf
	regexReplaceAll mustRegexReplaceAll regexReplaceAllLiteral mustRegexReplaceAllLiteral`)

// metered wraps functions so that they panic past the budget, which a template turns into its error.
func (b *budget) metered(functions template.FuncMap) template.FuncMap {
	functions[turn] = func() string { return "" }
	for name, function := range functions {
		inner := reflect.ValueOf(function)
		call := inner.Call
		if inner.Type().IsVariadic() {
			call = inner.CallSlice
		}
		functions[name] = reflect.MakeFunc(inner.Type(), func(arguments []reflect.Value) []reflect.Value {
			if slices.Contains(multiplying, name) && product(arguments) > 16*maxValue {
				panic(errTooMuch)
			}
			results := call(arguments)
			size := weight(results[0], maxValue)
			if size > maxValue || b.spend(4*size) != nil {
				panic(errTooMuch)
			}
			return results
		}).Interface()
	}
	return functions
}

// product multiplies the two largest sizes among some arguments, where a number's size is its value.
func product(arguments []reflect.Value) float64 {
	sizes := []float64{1, 1}
	for _, argument := range arguments {
		numbers, _ := argument.Interface().([]int)
		if argument.CanInt() {
			numbers = []int{int(argument.Int())}
		}
		for _, number := range numbers {
			sizes = append(sizes, max(float64(number), -float64(number)))
		}
		if numbers == nil {
			sizes = append(sizes, float64(weight(argument, maxValue)))
		}
	}
	slices.Sort(sizes)
	return sizes[len(sizes)-1] * sizes[len(sizes)-2]
}

// weight stops counting past the limit, as a value may hold itself.
func weight(value reflect.Value, limit int) int {
	total := nodeWeight
	switch value.Kind() {
	case reflect.String:
		total += value.Len()
	case reflect.Interface:
		total = weight(value.Elem(), limit)
	case reflect.Slice, reflect.Map:
		for _, item := range value.Seq2() {
			if total > limit {
				break
			}
			total += weight(item, limit-total)
		}
	default:
	}
	return total
}

const turn = "countTurn"

var countTurn = template.Must(template.New("").Funcs(template.FuncMap{turn: strings.Clone}).Parse("{{" + turn + "}}")).Root.Nodes[0]

// meterLoops puts a call into every block, since a loop or a recursion may otherwise call and write nothing.
func meterLoops(parsed *template.Template) {
	var meter func(lists ...*parse.ListNode)
	meter = func(lists ...*parse.ListNode) {
		for _, list := range lists {
			if list == nil {
				continue
			}
			for _, node := range list.Nodes {
				switch node := node.(type) {
				case *parse.RangeNode:
					meter(node.List, node.ElseList)
				case *parse.IfNode:
					meter(node.List, node.ElseList)
				case *parse.WithNode:
					meter(node.List, node.ElseList)
				}
			}
			list.Nodes = slices.Insert(list.Nodes, 0, countTurn)
		}
	}
	for _, defined := range parsed.Templates() {
		meter(defined.Root)
	}
}
