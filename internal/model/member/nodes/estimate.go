package nodes

import (
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// Fit returns how many whole sets of the components the nodes can take once the reserved ones are on them.
// Like Karmada's estimator, it packs each pod onto the first node that has room.
// Upstream: Estimate, EstimateComponents
func (c *Cluster) Fit(components, reserved []api.Component) int64 {
	if len(components) == 1 && len(reserved) == 0 {
		return c.roomFor(needsOf(&components[0])) / int64(max(components[0].Replicas, 1))
	}
	nodes := c.sketch()
	for i := range reserved {
		from := packer{c, needsOf(&reserved[i]), nodes}
		from.pack(int64(reserved[i].Replicas))
	}
	if len(components) == 1 {
		from := packer{c, needsOf(&components[0]), nodes}
		return from.pack(math.MaxInt64) / int64(max(components[0].Replicas, 1))
	}
	parts := slices.DeleteFunc(slices.Clone(components), func(part api.Component) bool { return part.Replicas <= 0 })
	return c.packSets(nodes, parts)
}

var noNeeds api.Requirements

func needsOf(component *api.Component) *api.Requirements {
	if component.Requirements == nil {
		return &noNeeds
	}
	return component.Requirements
}

func (c *Cluster) roomFor(needs *api.Requirements) (pods int64) {
	for i := range c.pools {
		if p := &c.pools[i]; c.Suits(i, needs) {
			for _, r := range p.order {
				g := &p.groups[r.group]
				pods += int64(g.size) * p.room(g.load(), p.extendedOf(r.group), &needs.Request)
			}
		}
	}
	return pods
}

// Upstream: SimulateScheduling
func (c *Cluster) packSets(nodes *draft, parts []api.Component) (sets int64) {
	if len(parts) == 0 {
		return math.MaxInt32
	}
	packers := make([]packer, len(parts))
	for i := range parts {
		packers[i] = packer{c, needsOf(&parts[i]), nodes}
	}
	for {
		// Sets in which no part takes more than an equal share of its node cannot get in each other's way.
		together := int64(math.MaxInt64)
		for i := range parts {
			together = min(together, packers[i].seek()/(int64(parts[i].Replicas)*int64(len(parts))))
		}
		together = max(together, 1)
		for i := range parts {
			if pods := together * int64(parts[i].Replicas); packers[i].pack(pods) < pods {
				return sets
			}
		}
		sets += together
	}
}

// draft is a group of nodes in a list that an estimate may scribble on.
type draft struct {
	load
	extended []int64
	pool     int
	size     int64
	next     *draft
}

func (c *Cluster) sketch() *draft {
	var first *draft
	for i := len(c.pools) - 1; i >= 0; i-- {
		p := &c.pools[i]
		drafts := make([]draft, 0, len(p.order))
		for end := p.size; end > 0; {
			id := p.groupAt[end-1]
			g := &p.groups[id]
			drafts = append(drafts, draft{g.load(), slices.Clone(p.extendedOf(id)), i, int64(g.size), first})
			first, end = &drafts[len(drafts)-1], g.first
		}
	}
	return first
}

// packer packs pods of one sort. Room only shrinks, so it never needs to look back.
type packer struct {
	cluster *Cluster
	needs   *api.Requirements
	at      *draft
}

// seek moves on to the first nodes with room, and returns that of each; 0 at the end.
func (k *packer) seek() int64 {
	for ; k.at != nil; k.at = k.at.next {
		room := k.cluster.pools[k.at.pool].room(k.at.load, k.at.extended, &k.needs.Request)
		if room > 0 && k.cluster.Suits(k.at.pool, k.needs) {
			return room
		}
	}
	return 0
}

// pack returns how many of the pods found room.
func (k *packer) pack(pods int64) (packed int64) {
	for packed < pods {
		each := min(k.seek(), pods-packed)
		if each == 0 {
			break
		}
		d := k.at
		if nodes := (pods - packed) / each; nodes < d.size {
			rest := *d
			rest.size, rest.extended = d.size-nodes, slices.Clone(d.extended)
			d.size, d.next = nodes, &rest
		}
		d.cpu += each * k.needs.Request.MilliCPU
		d.memory += each * k.needs.Request.Memory
		d.pods += int32(each)
		k.cluster.pools[d.pool].addExtended(d.extended, &k.needs.Request, each)
		packed += each * d.size
	}
	return packed
}
