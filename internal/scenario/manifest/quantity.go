package manifest

import (
	"math"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/schema"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// quantity is a Kubernetes quantity that is not negative. One too large for 64 bits is the largest that fits.
type quantity struct {
	whole, thousandths int64
}

func (q *quantity) UnmarshalNode(d *source.Decoder, node *yaml.Node) {
	parsed, ok := schema.ParseQuantity(node)
	if !ok {
		problem := schema.NotAQuantity(node)
		d.Fail(node, problem.Cause, problem.Cure)
		return
	}
	*q = quantity{math.MaxInt64, math.MaxInt64}
	if size := parsed.AsApproximateFloat64(); size < math.MaxInt64/2000 {
		*q = quantity{parsed.Value(), parsed.MilliValue()}
	} else if size < math.MaxInt64/2 {
		q.whole = parsed.Value()
	}
}

// of returns the amount in the model's unit for that resource.
func (q quantity) of(name string) int64 {
	if name == "cpu" {
		return q.thousandths
	}
	return q.whole
}

// resourceList reads a mapping such as {cpu: 8, memory: 32Gi, nvidia.com/gpu: 1}.
type resourceList struct{ api.Resources }

func (r *resourceList) UnmarshalNode(d *source.Decoder, node *yaml.Node) {
	var given map[string]quantity
	d.Decode(node, &given)
	sum := amounts{}
	for name, q := range given {
		sum[name] = q.of(name)
	}
	r.Resources = sum.resources()
}

// amounts maps resources to amounts in the model's units.
type amounts map[string]int64

func (a amounts) add(name string, amount int64) {
	a[name] += min(amount, math.MaxInt64-a[name])
}

func (a amounts) resources() api.Resources {
	result := api.Resources{MilliCPU: a["cpu"], Memory: a["memory"], Pods: a["pods"]}
	for name, amount := range a {
		if name != "cpu" && name != "memory" && name != "pods" {
			result.Extended = append(result.Extended, api.Quantity{Name: name, Value: amount})
		}
	}
	slices.SortFunc(result.Extended, func(a, b api.Quantity) int { return strings.Compare(a.Name, b.Name) })
	return result
}

// request is resources without what asks for nothing.
func (a amounts) request() api.Resources {
	result := a.resources()
	result.Pods = 0
	result.Extended = slices.DeleteFunc(result.Extended, func(q api.Quantity) bool { return q.Value == 0 })
	if len(result.Extended) == 0 {
		result.Extended = nil
	}
	return result
}
