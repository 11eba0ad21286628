package nodes

import "github.com/karmasim/karmasim/model/api"

const noGroup = -1

// lighter compares by CPU requested, and then by pods.
func lighter(a, b *group) bool { return a.cpu < b.cpu || a.cpu == b.cpu && a.pods < b.pods }

// preferred is the order in which pods choose nodes. Those without a pod slot come last, so that no search meets them.
func (p *pool) preferred(first, second int32) bool {
	a, b := &p.groups[first], &p.groups[second]
	if full := int64(b.pods) >= p.Capacity.Pods; full != (int64(a.pods) >= p.Capacity.Pods) {
		return full
	}
	switch {
	case a.cpu != b.cpu:
		return a.cpu < b.cpu
	case a.pods != b.pods:
		return a.pods < b.pods
	}
	return a.first < b.first
}

// choose returns the most preferred group that has room for the pod, or noGroup.
func (p *pool) choose(request *api.Resources) int32 {
	if p.refused != nil && covers(request, p.refused) {
		return noGroup
	}
	best := p.search(0, noGroup, request)
	if best == noGroup {
		p.refused = request
	}
	return best
}

func (p *pool) search(slot int, best int32, request *api.Resources) int32 {
	if slot >= len(p.order) {
		return best
	}
	id := p.order[slot]
	switch g := &p.groups[id]; {
	case best != noGroup && p.preferred(best, id):
		return best
	case p.fits(id, request):
		return id
	case int64(g.pods) >= p.Capacity.Pods || request.MilliCPU > max(p.Capacity.MilliCPU-g.cpu, 0):
		// All below it in the heap have no more to offer.
		return best
	}
	return p.search(2*slot+2, p.search(2*slot+1, best, request), request)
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
	slot := int(p.groups[id].slot)
	if slot == unordered {
		slot, p.order = len(p.order), append(p.order, id)
	}
	for slot > 0 && p.preferred(id, p.order[(slot-1)/2]) {
		p.seat(slot, p.order[(slot-1)/2])
		slot = (slot - 1) / 2
	}
	for child := 2*slot + 1; child < len(p.order); child = 2*slot + 1 {
		if child+1 < len(p.order) && p.preferred(p.order[child+1], p.order[child]) {
			child++
		}
		if !p.preferred(p.order[child], id) {
			break
		}
		p.seat(slot, p.order[child])
		slot = child
	}
	p.seat(slot, id)
}

func (p *pool) unorder(id int32) {
	slot := int(p.groups[id].slot)
	if slot == unordered {
		return
	}
	last := p.order[len(p.order)-1]
	p.order = p.order[:len(p.order)-1]
	if last != id {
		p.seat(slot, last)
		p.reorder(last)
	}
}

func (p *pool) seat(slot int, id int32) { p.order[slot], p.groups[id].slot = id, int32(slot) }
