package live

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
)

const never = time.Duration(math.MaxInt64)

// history keeps what mattered of some objects, each time that it changed.
type history[T any] map[api.Ref][]sighting[T]

// sighting has no value if the object is gone.
type sighting[T any] struct {
	at    time.Duration
	value *T
}

func (h history[T]) note(at time.Duration, ref api.Ref, value *T) {
	switch seen := h[ref]; {
	case at == 0 && value == nil:
		delete(h, ref)
	case at == 0:
		h[ref] = []sighting[T]{{0, value}}
	case !reflect.DeepEqual(h.at(ref, never), value):
		h[ref] = append(seen, sighting[T]{at, value})
	}
}

func (h history[T]) at(ref api.Ref, at time.Duration) *T {
	for _, seen := range slices.Backward(h[ref]) {
		if seen.at <= at {
			return seen.value
		}
	}
	return nil
}

func (h history[T]) refs() []api.Ref { return slices.SortedFunc(maps.Keys(h), compareRefs) }

func compareRefs(a, b api.Ref) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

type change[T any] struct {
	ref           api.Ref
	at            time.Duration
	before, after *T
}

// changesOf starts with the object's first sighting, even at time zero.
func (h history[T]) changesOf(ref api.Ref) iter.Seq[change[T]] {
	return func(yield func(change[T]) bool) {
		var before *T
		for _, seen := range h[ref] {
			if !yield(change[T]{ref, seen.at, before, seen.value}) {
				return
			}
			before = seen.value
		}
	}
}

// changes lists those of all objects, in order of time.
func (h history[T]) changes() (all []change[T]) {
	for _, ref := range h.refs() {
		all = slices.AppendSeq(all, h.changesOf(ref))
	}
	slices.SortStableFunc(all, func(a, b change[T]) int { return cmp.Compare(a.at, b.at) })
	return all
}

// valueOf gives the zero value for what is gone.
func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		return *pointer
	}
	return value
}
