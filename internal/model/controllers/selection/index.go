// Package selection pairs resource selectors with the objects that they may match,
// so that ten thousand policies and templates need not all be tried on each other.
//
// Upstream: none; Karmada tries every pair.
package selection

import (
	"maps"
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

// Index holds either objects or policies. It forgets nothing, so its answers are
// candidates, in order of ID, which the caller must still test.
type Index struct {
	few   []posting
	byKey machinery.Shared[postings]
}

type postings map[uint64][]object.ID

func (p postings) clone() postings {
	clone := make(postings, len(p))
	for key, ids := range p {
		clone[key] = slices.Clip(ids)
	}
	return clone
}

// posting is an object, or a policy's selectors.
type posting struct {
	id        object.ID
	meta      *api.Meta
	selectors []api.ResourceSelector
}

// mostFew is the most postings that are quicker to try than to index.
const mostFew = 16

// AddObject makes an object findable by selectors.
func (x *Index) AddObject(id object.ID, meta *api.Meta) { x.add(posting{id: id, meta: meta}) }

// AddPolicy makes a policy findable by objects.
func (x *Index) AddPolicy(id object.ID, selectors []api.ResourceSelector) {
	x.add(posting{id: id, selectors: selectors})
}

// Objects returns those that the selectors may match.
func (x *Index) Objects(selectors []api.ResourceSelector) []object.ID {
	return x.find(posting{selectors: selectors})
}

// Policies returns those that may select the object.
func (x *Index) Policies(meta *api.Meta) []object.ID { return x.find(posting{meta: meta}) }

func (x *Index) add(p posting) {
	if x.byKey.Read() == nil {
		x.few = append(x.few, p)
		if len(x.few) > mostFew {
			few := x.few
			x.few = nil
			x.byKey.Write(postings.clone)
			for _, earlier := range few {
				x.add(earlier)
			}
		}
		return
	}
	byKey := *x.byKey.Write(postings.clone)
	x.eachKey(p, func(key uint64) { byKey[key] = append(byKey[key], p.id) })
}

func (x *Index) find(query posting) []object.ID {
	found := make([]object.ID, 0, len(x.few))
	for _, p := range x.few {
		found = append(found, p.id)
	}
	if byKey := x.byKey.Read(); byKey != nil {
		x.eachKey(query, func(key uint64) { found = append(found, byKey[key]...) })
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// eachKey gives the keys of each selector, and for an object every key that a matching selector can have.
func (x *Index) eachKey(p posting, visit func(uint64)) {
	if p.meta == nil {
		if len(p.selectors) == 0 {
			visit(0)
		}
		for i := range p.selectors {
			for _, key := range x.keysOf(&p.selectors[i]) {
				visit(key)
			}
		}
		return
	}
	visit(0)
	for _, namespace := range [...]string{"", p.meta.Namespace} {
		scope := sim.Stream(0).Named(p.meta.Kind).Named(namespace)
		visit(uint64(scope))
		visit(uint64(scope.Named(p.meta.Name)))
		for key, value := range p.meta.Labels {
			visit(uint64(scope.Named(key).Named(value)))
		}
	}
}

// keysOf returns keys of which every object that the selector matches has one.
// Any label that it requires would do, so it takes the one with the fewest postings.
func (x *Index) keysOf(s *api.ResourceSelector) []uint64 {
	scope := sim.Stream(0).Named(s.Kind).Named(s.Namespace)
	if s.Name != "" {
		return []uint64{uint64(scope.Named(s.Name))}
	}
	best, fewest := []uint64{uint64(scope)}, math.MaxInt
	try := func(label string, values ...string) {
		keys, postings := make([]uint64, len(values)), 0
		for i, value := range values {
			keys[i] = uint64(scope.Named(label).Named(value))
			postings += len(x.byKey.Read()[keys[i]])
		}
		if postings < fewest {
			best, fewest = keys, postings
		}
	}
	if labels := s.LabelSelector; labels != nil {
		for _, label := range slices.Sorted(maps.Keys(labels.MatchLabels)) {
			try(label, labels.MatchLabels[label])
		}
		for _, requirement := range labels.MatchExpressions {
			if requirement.Operator == "In" {
				try(requirement.Key, requirement.Values...)
			}
		}
	}
	return best
}
