package core

import (
	"math"
	"slices"

	"github.com/karmasim/karmasim/model/api"
)

// Nodes is a number of nodes with the same free resources.
type Nodes struct {
	Count int64
	Free  api.Resources
	// Pool has their labels and taints. It is nil for the nodes of a resource model, which suit every pod.
	Pool *api.NodePool
}

// fits returns how many pods with the request go into the free resources, each taking a pod slot.
func fits(free, request *api.Resources) int64 {
	count := free.Pods
	if request.MilliCPU > 0 {
		count = min(count, free.MilliCPU/request.MilliCPU)
	}
	if request.Memory > 0 {
		count = min(count, free.Memory/request.Memory)
	}
	for _, q := range request.Extended {
		if q.Value > 0 {
			count = min(count, free.Amount(q.Name)/q.Value)
		}
	}
	return max(count, 0)
}

// less returns the resources without so many times the amount.
func less(from api.Resources, amount *api.Resources, times int64) api.Resources {
	from.MilliCPU -= product(amount.MilliCPU, times)
	from.Memory -= product(amount.Memory, times)
	from.Pods -= product(amount.Pods, times)
	if len(amount.Extended) > 0 {
		from.Extended = slices.Clone(from.Extended)
		for i := range from.Extended {
			from.Extended[i].Value -= product(amount.Amount(from.Extended[i].Name), times)
		}
	}
	return from
}

// product stops short of overflow, so that absurd requests leave no room rather than plenty.
func product(a, b int64) int64 {
	const most = math.MaxInt64 / 4
	if b > 1 && a > most/b {
		return most
	}
	return a * b
}

// without returns the resources that are left beside so many pods.
func without(from api.Resources, needs *api.Requirements, pods int64) api.Resources {
	request := needs.Request
	request.Pods = 1
	return less(from, &request, pods)
}

var noNeeds api.Requirements

func orNone(needs *api.Requirements) *api.Requirements {
	if needs == nil {
		return &noNeeds
	}
	return needs
}

// each returns how many of the pods one of the nodes takes.
func (n *Nodes) each(needs *api.Requirements) int64 {
	if n.Pool != nil && !suits(n.Pool, needs) {
		return 0
	}
	return fits(&n.Free, &needs.Request)
}

func suits(pool *api.NodePool, needs *api.Requirements) bool {
	for i := range pool.Taints {
		taint := &pool.Taints[i]
		if (taint.Effect == api.NoSchedule || taint.Effect == api.NoExecute) && api.FirstToleration(needs.Tolerations, taint) == nil {
			return false
		}
	}
	selects := func(term []api.Requirement) bool {
		return (&api.LabelSelector{MatchLabels: needs.NodeSelector, MatchExpressions: term}).Matches(pool.Labels)
	}
	if len(needs.NodeAffinity) == 0 {
		return selects(nil)
	}
	return slices.ContainsFunc(needs.NodeAffinity, selects)
}

func replicasOn(nodes []Nodes, needs *api.Requirements) int64 {
	var total int64
	for i := range nodes {
		total += nodes[i].Count * nodes[i].each(needs)
	}
	return total
}

// pack puts pods on the first nodes that take them, in place, and reports whether all found one.
func pack(nodes []Nodes, needs *api.Requirements, pods int64) ([]Nodes, bool) {
	for i := 0; i < len(nodes) && pods > 0; i++ {
		each := min(nodes[i].each(needs), pods)
		if each == 0 || nodes[i].Count == 0 {
			continue
		}
		filled := nodes[i]
		filled.Count, filled.Free = min(filled.Count, pods/each), without(filled.Free, needs, each)
		pods -= filled.Count * each
		if nodes[i].Count -= filled.Count; nodes[i].Count == 0 {
			nodes[i] = filled
		} else {
			nodes = slices.Insert(nodes, i, filled)
		}
	}
	return joinEqual(nodes), pods <= 0
}

func joinEqual(nodes []Nodes) []Nodes {
	joined := nodes[:0]
	for _, n := range nodes {
		if last := len(joined) - 1; last >= 0 && joined[last].Pool == n.Pool && sameResources(&joined[last].Free, &n.Free) {
			joined[last].Count += n.Count
		} else {
			joined = append(joined, n)
		}
	}
	return joined
}

func sameResources(a, b *api.Resources) bool {
	return a.MilliCPU == b.MilliCPU && a.Memory == b.Memory && a.Pods == b.Pods && slices.Equal(a.Extended, b.Extended)
}

// packSet packs one pod set after another, and stops at the first that does not fit.
func packSet(nodes []Nodes, components []api.Component) ([]Nodes, bool) {
	for i := range components {
		var whole bool
		if nodes, whole = pack(nodes, orNone(components[i].Requirements), int64(components[i].Replicas)); !whole {
			return nodes, false
		}
	}
	return nodes, true
}

// setsOn returns how many whole sets of the components fit, up to a limit.
func setsOn(nodes []Nodes, components []api.Component, limit int64) int64 {
	nodes = slices.Clone(nodes)
	for sets := range limit {
		var whole bool
		if nodes, whole = packSet(nodes, components); !whole {
			return sets
		}
	}
	return limit
}
