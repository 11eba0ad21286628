package nodes

import (
	"math"

	"github.com/karmasim/karmasim/internal/api"
)

// rank is a group's entry in the order in which pods choose nodes. It repeats what it is
// ordered by, and the heap is a wide one, because large fleets wait on memory for it.
type rank struct {
	// cpu is noSlot for nodes that can take no pod at all, so that no search meets them.
	cpu int64
	// tie is the number of pods and then that of the first node.
	tie   uint64
	group int32
}

const (
	noSlot   = math.MaxInt64
	children = 4
)

func (r *rank) before(other *rank) bool {
	return r.cpu < other.cpu || r.cpu == other.cpu && r.tie < other.tie
}

// lighter leaves the node's number aside, for ranks of different pools.
func (r *rank) lighter(other *rank) bool {
	return r.cpu < other.cpu || r.cpu == other.cpu && r.tie>>32 < other.tie>>32
}

// choose returns the first in the order that has room for the pod, or nil.
func (p *pool) choose(request *api.Resources) *rank {
	if len(p.order) == 0 || p.refused != nil && covers(request, p.refused) {
		return nil
	}
	best := p.search(0, nil, request, nil)
	if best == nil {
		p.refused = request
	}
	return best
}

// search looks below a slot for something better than the best so far. The test may be nil.
func (p *pool) search(slot int, best *rank, request *api.Resources, test func(*group) bool) *rank {
	switch r := &p.order[slot]; {
	case best != nil && best.before(r):
		return best
	case p.fits(r.group, request) && (test == nil || test(&p.groups[r.group])):
		return r
	case r.cpu == noSlot || request.MilliCPU > max(p.Capacity.MilliCPU-r.cpu, 0):
		// All below it in the heap have no more to offer.
		return best
	}
	for child := children*slot + 1; child < min(children*(slot+1)+1, len(p.order)); child++ {
		best = p.search(child, best, request, test)
	}
	return best
}

// covers reports whether a request is at least as large as another in everything.
func covers(request, other *api.Resources) bool {
	for _, q := range other.Extended {
		if request.Amount(q.Name) < q.Value {
			return false
		}
	}
	return request.MilliCPU >= other.MilliCPU && request.Memory >= other.Memory
}

// reorder moves a group that is new or has changed to its place in the heap.
func (p *pool) reorder(id int32) {
	g := &p.groups[id]
	r, slot := rank{g.cpu, uint64(g.pods)<<32 | uint64(g.first), id}, int(g.slot)
	if int64(g.pods) >= p.Capacity.Pods {
		r.cpu = noSlot
	}
	if slot == unordered {
		slot, p.order = len(p.order), append(p.order, r)
	}
	p.sift(slot, r)
}

func (p *pool) unorder(id int32) {
	slot, last := int(p.groups[id].slot), len(p.order)-1
	if slot == unordered {
		return
	}
	moved := p.order[last]
	p.order = p.order[:last]
	if slot != last {
		p.sift(slot, moved)
	}
}

// sift seats a rank, beginning at a slot that is vacant.
func (p *pool) sift(slot int, r rank) {
	order := p.order
	for slot > 0 && r.before(&order[(slot-1)/children]) {
		p.seat(slot, order[(slot-1)/children])
		slot = (slot - 1) / children
	}
	for first := children*slot + 1; first < len(order); first = children*slot + 1 {
		least := first
		for child := first + 1; child < min(first+children, len(order)); child++ {
			if order[child].before(&order[least]) {
				least = child
			}
		}
		if !order[least].before(&r) {
			break
		}
		p.seat(slot, order[least])
		slot = least
	}
	p.seat(slot, r)
}

func (p *pool) seat(slot int, r rank) { p.order[slot], p.groups[r.group].slot = r, int32(slot) }
