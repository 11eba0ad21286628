// Package fork copies the state of a run, so that no controller has to say how.
//
// Functions cannot be copied, and a run is full of them: handlers, timers, reconcilers. So a copy starts as a
// twin, put together by the same code, which has its own of each. The memory of the original is then
// written over the twin's, with every pointer and function exchanged for the twin's counterpart.
//
// That asks three things of the code: all state is reachable from the root and none is only captured by a
// function; a function that is stored was made while the world was put together; and no pointer leads into
// the middle of what was made later. CopyTo refuses a breach of the second, and tests that compare a forked
// run with a plain one find the others.
package fork

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"unsafe"
)

// Source is a structure that twins can be made equal to.
type Source[T comparable] struct {
	// blocks are the outermost of the pieces of memory that it had at first, in order of address.
	blocks []block
	// functions gives each function that it had at first its place among them.
	functions map[unsafe.Pointer]int
	shape     [2]int
}

// block is one value, or the array behind a slice.
type block struct {
	first unsafe.Pointer
	elem  reflect.Type
	count int
	// index is its place in the inventory.
	index int
}

func (b block) end() uintptr { return uintptr(b.first) + uintptr(b.count)*b.elem.Size() }

// From notes the parts of a structure that has just been put together. It may change from here on,
// but no longer once CopyTo is called.
func From[T comparable](root *T) *Source[T] {
	parts := inventoryOf(root)
	s := &Source[T]{functions: make(map[unsafe.Pointer]int, len(parts.functions)), shape: parts.shape()}
	for i, function := range parts.functions {
		s.functions[function] = i
	}
	slices.SortFunc(parts.blocks, func(a, b block) int {
		return cmp.Or(cmp.Compare(uintptr(a.first), uintptr(b.first)),
			cmp.Compare(b.end(), a.end()), cmp.Compare(a.index, b.index))
	})
	for _, b := range parts.blocks {
		if last := len(s.blocks) - 1; last < 0 || uintptr(b.first) >= s.blocks[last].end() {
			s.blocks = append(s.blocks, b)
		}
	}
	return s
}

// CopyTo makes a twin that has just been put together equal to the source as that is now.
func (s *Source[T]) CopyTo(twin *T) (*Journal, error) {
	c := copier{blocks: s.blocks, functions: s.functions, twin: inventoryOf(twin), made: map[target]unsafe.Pointer{}}
	if c.twin.shape() != s.shape {
		return nil, errors.New("the model was put together differently the second time")
	}
	for _, b := range s.blocks {
		// What both have at one address belongs to neither.
		if to := c.twin.blocks[b.index].first; to != b.first {
			c.overwrite(rowWrite{to: reflect.SliceAt(b.elem, to, b.count), from: reflect.SliceAt(b.elem, b.first, b.count)})
		}
	}
	journal := c.journal
	return &journal, c.err
}

// inventory lists the parts of a structure, in an order that does not depend on where they lie.
type inventory struct {
	blocks    []block
	functions []unsafe.Pointer
	seen      map[target]bool
}

type target struct {
	at  unsafe.Pointer
	typ reflect.Type
}

func inventoryOf[T comparable](root *T) *inventory {
	s := &inventory{seen: map[target]bool{}}
	s.add(unsafe.Pointer(root), reflect.TypeFor[T](), 1)
	return s
}

func (s *inventory) shape() [2]int { return [2]int{len(s.blocks), len(s.functions)} }

func (s *inventory) add(first unsafe.Pointer, elem reflect.Type, count int) {
	if first == nil || count == 0 || elem.Size() == 0 || count == 1 && s.seen[target{first, elem}] {
		return
	}
	s.seen[target{first, elem}] = true
	s.blocks = append(s.blocks, block{first, elem, count, len(s.blocks)})
	layout := layoutOf(elem)
	for i := 0; i < count && len(layout) > 0; i++ {
		s.follow(unsafe.Add(first, uintptr(i)*elem.Size()), layout)
	}
}

func (s *inventory) follow(value unsafe.Pointer, layout []reference) {
	for _, r := range layout {
		at := unsafe.Add(value, r.offset)
		switch kind, word := r.typ.Kind(), *(*unsafe.Pointer)(at); {
		case word == nil:
		case r.owned:
			s.add(word, r.typ.Elem(), 1)
		case kind == reflect.Slice:
			s.add(word, r.typ.Elem(), (*slice)(at).cap)
		case kind == reflect.Func:
			s.functions = append(s.functions, word)
		case kind == reflect.Interface:
			held := addressable(reflect.NewAt(r.typ, at).Elem().Elem())
			s.follow(held.Addr().UnsafePointer(), layoutOf(held.Type()))
		}
	}
}

func addressable(value reflect.Value) reflect.Value {
	clone := reflect.New(value.Type()).Elem()
	clone.Set(value)
	return clone
}
