package fork

import (
	"fmt"
	"reflect"
	"runtime"
	"sort"
	"unsafe"
)

// copier turns values that were copied bit by bit into values of the twin.
type copier struct {
	blocks    []block
	functions map[unsafe.Pointer]int
	twin      *inventory
	// made has the copies of what the source has made since it was put together.
	made map[target]unsafe.Pointer
	err  error
}

// redirect exchanges the references in a row of values.
func (c *copier) redirect(first unsafe.Pointer, elem reflect.Type, count int) {
	layout := layoutOf(elem)
	for i := 0; i < count && len(layout) > 0; i++ {
		value := unsafe.Add(first, uintptr(i)*elem.Size())
		for _, r := range layout {
			if at := unsafe.Add(value, r.offset); *(*unsafe.Pointer)(at) != nil {
				c.exchange(at, r)
			}
		}
	}
}

func (c *copier) exchange(at unsafe.Pointer, r reference) {
	word := (*unsafe.Pointer)(at)
	switch kind := r.typ.Kind(); {
	case kind == reflect.Func:
		*word = c.function(*word)
	case kind == reflect.Map:
		*word = c.copyMap(reflect.NewAt(r.typ, at).Elem())
	case kind == reflect.Interface:
		field := reflect.NewAt(r.typ, at).Elem()
		field.Set(c.copyValue(field.Elem()))
	case c.translate(word):
	case kind == reflect.Slice:
		header := (*slice)(at)
		header.first, header.cap = c.copyRow(header.first, r.typ, header.len), header.len
	case r.owned:
		*word = c.copyTarget(target{*word, r.typ.Elem()})
	}
}

// translate moves a pointer into what the source had at first to the same place in the twin.
func (c *copier) translate(pointer *unsafe.Pointer) bool {
	address := uintptr(*pointer)
	i := sort.Search(len(c.blocks), func(i int) bool { return uintptr(c.blocks[i].first) > address }) - 1
	if i < 0 || address >= c.blocks[i].end() {
		return false
	}
	*pointer = unsafe.Add(c.twin.blocks[c.blocks[i].index].first, address-uintptr(c.blocks[i].first))
	return true
}

func (c *copier) function(original unsafe.Pointer) unsafe.Pointer {
	i, known := c.functions[original]
	if !known {
		name := runtime.FuncForPC(*(*uintptr)(original)).Name()
		c.err = fmt.Errorf("the model cannot be copied at time zero, as it has stored %s since it was put together", name)
		return nil
	}
	return c.twin.functions[i]
}

func (c *copier) copyTarget(original target) unsafe.Pointer {
	if made, known := c.made[original]; known {
		return made
	}
	made := addressable(reflect.NewAt(original.typ, original.at).Elem()).Addr().UnsafePointer()
	c.made[original] = made
	c.redirect(made, original.typ, 1)
	return made
}

func (c *copier) copyRow(first unsafe.Pointer, sliceType reflect.Type, count int) unsafe.Pointer {
	row := reflect.MakeSlice(sliceType, count, count)
	reflect.Copy(row, reflect.SliceAt(sliceType.Elem(), first, count))
	c.redirect(row.UnsafePointer(), sliceType.Elem(), count)
	return row.UnsafePointer()
}

func (c *copier) copyMap(original reflect.Value) unsafe.Pointer {
	key := target{original.UnsafePointer(), original.Type()}
	if made, known := c.made[key]; known {
		return made
	}
	made := reflect.MakeMapWithSize(original.Type(), original.Len())
	c.made[key] = made.UnsafePointer()
	for key, value := range original.Seq2() {
		made.SetMapIndex(c.copyValue(key), c.copyValue(value))
	}
	return made.UnsafePointer()
}

func (c *copier) copyValue(original reflect.Value) reflect.Value {
	if len(layoutOf(original.Type())) == 0 {
		return original
	}
	made := addressable(original)
	c.redirect(made.Addr().UnsafePointer(), made.Type(), 1)
	return made
}
