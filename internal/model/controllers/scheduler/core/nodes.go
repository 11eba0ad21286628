package core

import (
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// nodeRun is a number of a resource model's nodes that have the same free resources.
type nodeRun struct {
	count int64
	free  api.Resources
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

// PodsPerNode returns how many pods with the request go onto an idle node of the pool.
func PodsPerNode(pool *api.NodePool, request *api.Resources) int64 {
	free := less(pool.Capacity, &pool.Used, 1)
	return fits(&free, request)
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

func replicasOn(nodes []nodeRun, needs *api.Requirements) int64 {
	var total int64
	for i := range nodes {
		total += nodes[i].count * fits(&nodes[i].free, &needs.Request)
	}
	return total
}

// pack puts pods on the first nodes that take them, in place, and reports whether all found one.
func pack(nodes []nodeRun, needs *api.Requirements, pods int64) ([]nodeRun, bool) {
	for i := 0; i < len(nodes) && pods > 0; i++ {
		each := min(fits(&nodes[i].free, &needs.Request), pods)
		if each == 0 || nodes[i].count == 0 {
			continue
		}
		filled := nodes[i]
		filled.count, filled.free = min(filled.count, pods/each), without(filled.free, needs, each)
		pods -= filled.count * each
		nodes[i].count -= filled.count
		if nodes[i].count == 0 {
			nodes[i] = filled
		} else {
			nodes = slices.Insert(nodes, i, filled)
		}
	}
	return joinEqual(nodes), pods <= 0
}

func joinEqual(nodes []nodeRun) []nodeRun {
	joined := nodes[:0]
	for _, n := range nodes {
		if last := len(joined) - 1; last >= 0 && joined[last].free.Equal(&n.free) {
			joined[last].count += n.count
		} else {
			joined = append(joined, n)
		}
	}
	return joined
}

// packSet packs one pod set after another, and stops at the first that does not fit.
func packSet(nodes []nodeRun, components []api.Component) ([]nodeRun, bool) {
	for i := range components {
		var whole bool
		nodes, whole = pack(nodes, orNone(components[i].Requirements), int64(components[i].Replicas))
		if !whole {
			return nodes, false
		}
	}
	return nodes, true
}

// setsOn returns how many whole sets of the components fit, up to a limit.
// Packing soon repeats itself on equal nodes, and the repeats are counted rather than played.
func setsOn(nodes []nodeRun, components []api.Component, limit int64) int64 {
	spent := func(n nodeRun) bool {
		fitsThere := func(c api.Component) bool { return fits(&n.free, &orNone(c.Requirements).Request) > 0 }
		return !slices.ContainsFunc(components, fitsThere)
	}
	nodes = slices.Clone(nodes)
	var earlier []nodeRun
	var earlierSets int64
	for sets, patience := int64(0), int64(1); sets < limit; {
		var whole bool
		nodes, whole = packSet(nodes, components)
		if !whole {
			return sets
		}
		nodes, sets = joinEqual(slices.DeleteFunc(nodes, spent)), sets+1
		period := sets - earlierSets
		repeats := min(repeatsOf(earlier, nodes, period*podsIn(components)), (limit-sets)/period)
		if repeats > 0 {
			for i := range nodes {
				nodes[i].count += repeats * (nodes[i].count - earlier[i].count)
			}
			sets, patience = sets+repeats*period, 1
		}
		if repeats > 0 || period >= patience {
			earlier, earlierSets = append(earlier[:0], nodes...), sets
			patience *= 2
		}
	}
	return limit
}

// repeatsOf returns how often the change from one list of nodes to the other is sure to happen again.
// The two must differ only in counts, and each of those must stay too large for so many pods to use up.
func repeatsOf(earlier, now []nodeRun, pods int64) int64 {
	if len(now) == 0 || len(earlier) != len(now) {
		return 0
	}
	repeats := int64(math.MaxInt64)
	for i := range now {
		used := earlier[i].count - now[i].count
		switch {
		case !earlier[i].free.Equal(&now[i].free) || used != 0 && min(earlier[i].count, now[i].count) <= pods:
			return 0
		case used > 0:
			repeats = min(repeats, (now[i].count-pods-1)/used)
		}
	}
	return repeats
}

func podsIn(components []api.Component) (pods int64) {
	for i := range components {
		pods += int64(components[i].Replicas)
	}
	return pods
}
