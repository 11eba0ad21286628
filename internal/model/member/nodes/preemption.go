package nodes

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// Clone returns nodes with the same loads, to try things on.
func (c *Cluster) Clone() Cluster {
	clone := Cluster{LabelsUnknown: c.LabelsUnknown, pools: slices.Clone(c.pools)}
	for i := range clone.pools {
		p := &clone.pools[i]
		p.groups, p.spare = slices.Clone(p.groups), slices.Clone(p.spare)
		p.extended, p.order = slices.Clone(p.extended), slices.Clone(p.order)
		p.starts, p.groupAt = slices.Clone(p.starts), slices.Clone(p.groupAt)
		p.census = census{extended: make([]int64, len(p.Capacity.Extended))}
	}
	return clone
}

// Sketch is one node whose pods can be taken off and put back, with no effect on the cluster.
type Sketch struct {
	pool     *pool
	load     load
	extended []int64
}

// Sketch returns a node as it is now.
func (c *Cluster) Sketch(pool int, node int32) Sketch {
	p := &c.pools[pool]
	id := p.groupOf(node)
	return Sketch{p, p.groups[id].load(), slices.Clone(p.extendedOf(id))}
}

// Add puts a pod on the node or, with the sign -1, takes it off.
func (s *Sketch) Add(request *api.Resources, sign int32) {
	s.load.cpu += request.MilliCPU * int64(sign)
	s.load.memory += request.Memory * int64(sign)
	s.load.pods += sign
	s.pool.addExtended(s.extended, request, int64(sign))
}

// Fits reports whether the node has room for one more such pod.
func (s *Sketch) Fits(request *api.Resources) bool {
	return s.pool.room(s.load, s.extended, request) > 0
}
