package federatedresourcequota

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// usage is an amount of each resource, under the name by which pods request it.
type usage map[string]int64

// calculateResourceUsage counts what is scheduled. A copy that is being evicted still runs, and is not counted.
func calculateResourceUsage(b *object.Binding) usage {
	sum := usage{}
	if b == nil {
		return sum
	}
	for _, component := range b.Components {
		sum.addPods(component.Requirements, int64(component.Replicas)*int64(len(b.Clusters)))
	}
	var replicas int64
	for _, target := range b.Clusters {
		replicas += int64(target.Replicas)
	}
	sum.addPods(b.Requirements, replicas)
	return sum
}

// wantedUsage is what the oldest release's controller counts: the replicas asked for, even if the webhook refused them.
func wantedUsage(b *object.Binding) usage {
	sum := usage{}
	switch {
	case b == nil || len(b.Clusters) == 0:
	case b.Policy != nil && !b.Divided():
		sum.addPods(b.Requirements, int64(b.Replicas)*int64(len(b.Clusters)))
	default:
		sum.addPods(b.Requirements, int64(b.Replicas))
	}
	return sum
}

func (u usage) addPods(needs *api.Requirements, pods int64) {
	if needs == nil {
		return
	}
	u["cpu"] = api.AddTimes(u["cpu"], needs.Request.MilliCPU, pods)
	u["memory"] = api.AddTimes(u["memory"], needs.Request.Memory, pods)
	for _, q := range needs.Request.Extended {
		u[q.Name] = api.AddTimes(u[q.Name], q.Value, pods)
	}
}

func (u usage) add(other usage, sign int64) {
	for name, amount := range other {
		u[name] += sign * amount
	}
}

// within lists the resources that a quota limits, each added to a base and never below 0.
func (u usage) within(overall, base api.ResourceList) api.ResourceList {
	list := make(api.ResourceList, len(overall))
	for i, limit := range overall {
		list[i] = api.Quantity{Name: limit.Name, Value: max(base.Amount(limit.Name)+u[limit.Name], 0)}
	}
	return list
}

func (u usage) exceeds(other usage) bool {
	for name, amount := range u {
		if amount > other[name] {
			return true
		}
	}
	return false
}
