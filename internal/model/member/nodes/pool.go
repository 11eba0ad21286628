package nodes

import (
	"math/bits"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// load is what is requested of one node, but for extended resources.
type load struct {
	cpu, memory int64
	pods        int32
}

// group is a run of neighbouring nodes with equal loads. Neighbouring groups always differ.
type group struct {
	cpu, memory int64
	pods        int32
	first, size int32
	// slot is its place in the pool's order, or unordered while it is being changed.
	slot int32
}

const unordered = -1

func (g *group) load() load { return load{g.cpu, g.memory, g.pods} }

// pool is a number of equal nodes, numbered from 0.
type pool struct {
	*api.NodePool
	size int32

	groups []group
	spare  []int32
	// extended holds each group's load of extended resources, in the order of Capacity.Extended.
	extended []int64
	// order is a heap of the groups, with the one that the next pod prefers on top.
	order []rank
	// starts marks the first node of each group. groupAt is right for its first and its last.
	starts  []uint64
	groupAt []int32

	census census
	// refused is a request for which no node had room. Nothing larger can fit until room is made.
	refused *api.Resources
}

func (p *pool) extendedOf(id int32) []int64 {
	kinds := len(p.Capacity.Extended)
	return p.extended[int(id)*kinds:][:kinds]
}

func (p *pool) newGroup() int32 {
	if last := len(p.spare) - 1; last >= 0 {
		id := p.spare[last]
		p.spare = p.spare[:last]
		return id
	}
	p.groups = append(p.groups, group{})
	p.extended = append(p.extended, make([]int64, len(p.Capacity.Extended))...)
	return int32(len(p.groups) - 1)
}

// cover makes a group stand for the nodes from first up to end.
func (p *pool) cover(id, first, end int32) {
	p.groups[id].first, p.groups[id].size = first, end-first
	p.groupAt[first], p.groupAt[end-1] = id, id
	p.starts[first/64] |= 1 << (first % 64)
}

func (p *pool) discard(id int32) {
	first := p.groups[id].first
	p.starts[first/64] &^= 1 << (first % 64)
	p.unorder(id)
	p.spare = append(p.spare, id)
}

// groupOf returns the group that holds a node.
func (p *pool) groupOf(node int32) int32 {
	word := node / 64
	marks := p.starts[word] & (^uint64(0) >> (63 - node%64))
	for marks == 0 {
		word--
		marks = p.starts[word]
	}
	return p.groupAt[word*64+int32(bits.Len64(marks))-1]
}

// isolate returns a group that begins at the node and does not go past end. The caller must settle it.
func (p *pool) isolate(node, end int32) int32 {
	id := p.groupOf(node)
	whole := p.groups[id]
	wholeEnd := whole.first + whole.size
	if whole.first == node && wholeEnd <= end {
		return id
	}
	end = min(end, wholeEnd)
	if whole.first == node {
		p.cover(id, end, wholeEnd)
		p.reorder(id)
	} else {
		p.cover(id, whole.first, node)
		if end < wholeEnd {
			p.reorder(p.twin(id, end, wholeEnd))
		}
	}
	return p.twin(id, node, end)
}

func (p *pool) twin(of, first, end int32) int32 {
	id := p.newGroup()
	p.groups[id] = p.groups[of]
	p.groups[id].slot = unordered
	copy(p.extendedOf(id), p.extendedOf(of))
	p.cover(id, first, end)
	return id
}

// settle merges a changed group into the one before it, or else gives it its place in the order.
func (p *pool) settle(id int32) {
	g := &p.groups[id]
	if g.first > 0 {
		if before := p.groupAt[g.first-1]; p.alike(before, id) {
			p.absorb(before, id)
			return
		}
	}
	p.reorder(id)
}

// mend merges the groups that meet at a node if they have become alike.
func (p *pool) mend(node int32) {
	if node > 0 && node < p.size {
		if before, after := p.groupAt[node-1], p.groupAt[node]; p.alike(before, after) {
			p.absorb(before, after)
		}
	}
}

func (p *pool) alike(a, b int32) bool {
	return p.groups[a].load() == p.groups[b].load() && slices.Equal(p.extendedOf(a), p.extendedOf(b))
}

func (p *pool) absorb(before, after int32) {
	end := p.groups[after].first + p.groups[after].size
	p.discard(after)
	p.cover(before, p.groups[before].first, end)
}

// add puts a request, times over, on each node from first up to end, where it takes so many pod slots in all.
func (p *pool) add(first, end int32, request *api.Resources, times int64, slots int32) {
	if first >= end {
		return
	}
	for node := first; node < end; {
		id := p.isolate(node, end)
		g := &p.groups[id]
		node += g.size
		p.count(id, -1)
		g.cpu += request.MilliCPU * times
		g.memory += request.Memory * times
		g.pods += slots
		p.addExtended(p.extendedOf(id), request, times)
		p.count(id, 1)
		p.settle(id)
	}
	p.mend(end)
}

func (p *pool) addExtended(used []int64, request *api.Resources, times int64) {
	for i := range used {
		used[i] += request.Amount(p.Capacity.Extended[i].Name) * times
	}
}

// resize adds nodes at the end, or takes the last ones away with all that is on them.
func (p *pool) resize(size int32) {
	old := p.size
	for node := size; node < old; {
		id := p.isolate(node, old)
		node += p.groups[id].size
		p.count(id, -1)
		p.discard(id)
	}
	p.size = size
	if size <= old {
		return
	}
	p.groupAt = append(p.groupAt, make([]int32, max(int(size)-len(p.groupAt), 0))...)
	p.starts = append(p.starts, make([]uint64, max(int(size)/64+1-len(p.starts), 0))...)
	id := p.newGroup()
	p.groups[id] = group{cpu: p.Used.MilliCPU, memory: p.Used.Memory, pods: int32(p.Used.Pods), slot: unordered}
	clear(p.extendedOf(id))
	p.addExtended(p.extendedOf(id), &p.Used, 1)
	p.cover(id, old, size)
	p.count(id, 1)
	p.settle(id)
	p.refused = nil
}

// fits reports whether each node of a group has room for one more such pod.
func (p *pool) fits(id int32, request *api.Resources) bool {
	g := &p.groups[id]
	if len(request.Extended) > 0 {
		return p.room(g.load(), p.extendedOf(id), request) > 0
	}
	return int64(g.pods) < p.Capacity.Pods &&
		request.MilliCPU <= max(p.Capacity.MilliCPU-g.cpu, 0) && request.Memory <= max(p.Capacity.Memory-g.memory, 0)
}

// room returns how many such pods a node with that load can take.
func (p *pool) room(used load, extended []int64, request *api.Resources) int64 {
	room := p.Capacity.Pods - int64(used.pods)
	if request.MilliCPU > 0 {
		room = min(room, (p.Capacity.MilliCPU-used.cpu)/request.MilliCPU)
	}
	if request.Memory > 0 {
		room = min(room, (p.Capacity.Memory-used.memory)/request.Memory)
	}
	for _, q := range request.Extended {
		if q.Value > 0 {
			room = min(room, p.freeExtended(extended, q.Name)/q.Value)
		}
	}
	return max(room, 0)
}

func (p *pool) freeExtended(used []int64, name string) int64 {
	for i, q := range p.Capacity.Extended {
		if q.Name == name {
			return q.Value - used[i]
		}
	}
	return 0
}
