package member

import (
	"cmp"
	"math/bits"
	"slices"
)

// mostRanked is the most pods that are ranked one by one. More leave in rows, the latest first.
const mostRanked = 32

// deleteCheapest deletes Pending pods first, then unready ones. Of those that serve it takes first the ones that share
// a node with the most of their kind, then the youngest by order of magnitude, and then any.
// Upstream: getPodsToDelete
func (v *copyState) deleteCheapest(selected selection, count int32) {
	have, _ := v.count(selected)
	singly := count < have && v.active() <= mostRanked
	v.ranking = v.ranking[:0]
	for i := len(v.pods) - 1; i >= 0; i-- {
		if !selected.has(&v.pods[i]) {
			continue
		}
		for singly && v.pods[i].serving() && v.pods[i].Count > 1 {
			v.ranking, v.pods = append(v.ranking, len(v.pods)), append(v.pods, v.cutOne(i))
		}
		v.ranking = append(v.ranking, i)
	}
	pods, draws := v.pods, v.Random().Keyed(orderDraws).Keyed(v.names.Key(v.id)).Keyed(uint64(v.Now()))
	age := func(c *cohort) int { return bits.Len64(uint64(v.Now() - c.readyChanged)) }
	slices.SortStableFunc(v.ranking, func(i, j int) int {
		switch a, b := &pods[i], &pods[j]; {
		case !a.serving() || !b.serving():
			return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(b.created, a.created))
		case singly:
			return cmp.Or(cmp.Compare(v.beside(b), v.beside(a)), cmp.Compare(age(a), age(b)), cmp.Compare(draws.Bits(uint32(i)), draws.Bits(uint32(j))))
		default:
			return cmp.Compare(b.readyChanged, a.readyChanged)
		}
	})
	for _, i := range v.ranking {
		taken := min(count, v.pods[i].Count)
		v.deleteLast(i, taken)
		count -= taken
	}
}

func (v *copyState) cutOne(i int) cohort {
	parts := v.cut(i, 1)
	return parts[1-parts[0].Count]
}

// beside counts the copy's active pods on the node of a single one.
func (v *copyState) beside(pod *cohort) (pods int32) {
	for i := range v.pods {
		c := &v.pods[i]
		if c.Count > 0 && c.pool == pod.pool && !c.unscheduled() && c.phase != terminating && c.First <= pod.First && pod.First < c.End() {
			pods += (c.Count - (pod.First - c.First) + c.Width - 1) / c.Width
		}
	}
	return pods
}
