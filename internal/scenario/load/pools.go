package load

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const defaultPoolName = "default"

func defaultPool(name string) api.NodePool {
	return api.NodePool{Name: name, Count: 3, Capacity: api.Resources{MilliCPU: 8000, Memory: 32 << 30, Pods: 110}}
}

// refinePools lays nodes over the member's first pool. The list under pools replaces all the others, and without nodes that one too.
func (c *compiler) refinePools(member *api.Member, entry g.Value) {
	nodes, listed := entry.Get("nodes"), entry.Get("pools")
	if !nodes.Present() && !listed.Present() {
		return
	}
	pools := slices.Clone(member.Pools)
	if nodes.Present() && len(pools) == 0 {
		pools = []api.NodePool{defaultPool(defaultPoolName)}
	}
	if nodes.Present() {
		c.refinePool(&pools[0], nodes)
	} else {
		pools = nil
	}
	if listed.Present() {
		pools = pools[:min(len(pools), 1)]
	}
	for _, v := range listed.Items() {
		pool := defaultPool(v.Get("name").Text())
		if len(pools) == maxPools {
			c.refuse(v, fmt.Sprintf("this is past the limit of %d pools in a cluster", maxPools), "merge pools that are alike")
			break
		}
		if poolIndex(pools, pool.Name) >= 0 {
			c.refuse(v, fmt.Sprintf("two pools are named %q", pool.Name), "rename one")
		}
		c.refinePool(&pool, v)
		pools = append(pools, pool)
	}
	if len(pools) == 0 {
		c.refuse(listed, "the list of pools is empty", "write nodes: {count: 0} for a cluster with no nodes")
	}
	if nodeCount(pools) > maxNodes {
		c.refuse(listed, fmt.Sprintf("%d nodes are past the limit of %d in a cluster", nodeCount(pools), maxNodes), "lower a count")
	}
	member.Pools = pools
}

func poolIndex(pools []api.NodePool, name string) int {
	return slices.IndexFunc(pools, func(pool api.NodePool) bool { return pool.Name == name })
}

func nodeCount(pools []api.NodePool) int {
	count := 0
	for _, pool := range pools {
		count += max(pool.Count, pool.MaxCount)
	}
	return count
}

func (c *compiler) refinePool(pool *api.NodePool, v g.Value) {
	pool.Count = int(v.Get("count").IntOr(int64(pool.Count)))
	if !v.Valid() {
		return
	}
	c.refineGrowth(pool, v)
	for _, name := range []string{"cpu", "memory"} {
		if stated := v.Get(name); stated.Present() {
			c.setAmount(&pool.Capacity, name, stated)
		}
	}
	pool.Capacity.Pods = v.Get("pods").IntOr(pool.Capacity.Pods)
	for name, amount := range v.Get("resources").Entries() {
		c.setAmount(&pool.Capacity, name, amount)
	}
	for name, amount := range v.Get("used").Entries() {
		c.setAmount(&pool.Used, name, amount)
		offered := append(mapped(pool.Capacity.Extended, func(q api.Quantity) string { return q.Name }), "cpu", "memory", "pods")
		if !slices.Contains(offered, name) {
			c.refuse(amount, "the nodes have no resource "+source.Quote(name), source.Suggest(name, offered))
		} else if pool.Used.Amount(name) > pool.Capacity.Amount(name) {
			c.refuse(amount, fmt.Sprintf("%s of %s is more than a node has", amount.Text(), name), "give what is used on each node")
		}
	}
	if labels := v.Get("labels"); labels.Present() {
		pool.Labels = c.labels(pool.Labels, labels, strings.NewReplacer())
	}
	if taints := v.Get("taints"); taints.Present() {
		pool.Taints = mapped(taints.Items(), taintOf)
	}
}

func (c *compiler) refineGrowth(pool *api.NodePool, v g.Value) {
	const usualStartup = 2 * time.Minute
	limit, startup := v.Get("maxCount"), v.Get("nodeStartup")
	if pool.MaxCount == 0 && limit.Present() {
		pool.NodeStartup = usualStartup
	}
	pool.MaxCount, pool.NodeStartup = int(limit.IntOr(int64(pool.MaxCount))), startup.DurationOr(pool.NodeStartup)
	switch {
	case pool.MaxCount > 0 && pool.MaxCount < pool.Count:
		c.refuse(limit, fmt.Sprintf("maxCount %d is below the pool's %d nodes", pool.MaxCount, pool.Count), "raise it, or lower count")
	case pool.MaxCount == 0 && startup.Present() && !limit.Present():
		c.refuse(startup, "the pool has a nodeStartup but does not grow", "add maxCount")
	}
}

// offerEphemeralStorage gives the nodes a disk, as all real ones have. Counting a resource costs time, so only if an object names it.
func (c *compiler) offerEphemeralStorage() {
	const name, usual = "ephemeral-storage", 100 << 30
	namesIt := func(object api.Object) bool {
		document := object.Metadata().Document
		return document != nil && bytes.Contains(document.JSON(), []byte(name))
	}
	stepNamesIt := func(step api.Step) bool {
		brings := footprintOf(step.Action)
		return bytes.Contains(brings.merge, []byte(name)) || slices.ContainsFunc(brings.objects, namesIt)
	}
	if !slices.ContainsFunc(c.world.Objects, namesIt) && !slices.ContainsFunc(c.world.Steps, stepNamesIt) {
		return
	}
	for _, member := range c.world.Members {
		for i := range member.Pools {
			capacity := &member.Pools[i].Capacity
			if !slices.ContainsFunc(capacity.Extended, func(q api.Quantity) bool { return q.Name == name }) {
				*capacity = withAmount(*capacity, name, usual)
			}
		}
	}
}

func (c *compiler) setAmount(r *api.Resources, name string, v g.Value) {
	amount := v.Thousandths()
	if name != "cpu" {
		amount = (amount + 999) / 1000
	}
	switch {
	case amount > maxPerNode:
		c.refuse(v, fmt.Sprintf("%s of %s is past the limit for one node", v.Text(), name), "give the amount per node")
	case name == "memory" && amount > 0 && amount < 1<<20:
		c.refuse(v, fmt.Sprintf("a memory of %s is only %d bytes", v.Text(), amount), "give a unit, as in 32Gi")
	}
	*r = withAmount(*r, name, amount)
}

func withAmount(r api.Resources, name string, amount int64) api.Resources {
	switch name {
	case "cpu":
		r.MilliCPU = amount
	case "memory":
		r.Memory = amount
	case "pods":
		r.Pods = amount
	default:
		others := slices.DeleteFunc(slices.Clone(r.Extended), func(q api.Quantity) bool { return q.Name == name })
		r.Extended = append(others, api.Quantity{Name: name, Value: amount})
		slices.SortFunc(r.Extended, func(a, b api.Quantity) int { return cmp.Compare(a.Name, b.Name) })
	}
	return r
}
