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
	made    map[target]unsafe.Pointer
	journal Journal
	err     error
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
		// Of an interface's two words, the first names the type and stays.
		word = (*unsafe.Pointer)(unsafe.Add(at, unsafe.Sizeof(at)))
	case c.translate(word):
	case kind == reflect.Slice:
		header := (*slice)(at)
		// With some room, a long table need not be moved for its first new entry.
		header.cap = min(header.cap, header.len+header.len/4)
		header.first = c.copyRow(*header, r.typ)
		c.journal.slices = append(c.journal.slices, sliceWrite{header, *header})
		return
	case r.owned:
		*word = c.copyTarget(target{*word, r.typ.Elem()})
	default:
		return
	}
	c.journal.words = append(c.journal.words, wordWrite{word, *word})
}

// overwrite makes a row of the twin's equal to one of the source's.
func (c *copier) overwrite(w rowWrite) {
	reflect.Copy(w.to, w.from)
	c.journal.rows = append(c.journal.rows, w)
	c.redirect(w.to.UnsafePointer(), w.to.Type().Elem(), w.from.Len())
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
	made := reflect.New(original.typ).UnsafePointer()
	c.made[original] = made
	c.overwrite(rowWrite{to: reflect.SliceAt(original.typ, made, 1), from: reflect.SliceAt(original.typ, original.at, 1)})
	return made
}

func (c *copier) copyRow(original slice, sliceType reflect.Type) unsafe.Pointer {
	w := rowWrite{to: reflect.MakeSlice(sliceType, original.cap, original.cap), from: reflect.SliceAt(sliceType.Elem(), original.first, original.len)}
	if original.cap > original.len {
		w.spare = w.to.Slice(original.len, original.cap)
	}
	if original.cap > 0 {
		c.overwrite(w)
	}
	return w.to.UnsafePointer()
}

func (c *copier) copyMap(original reflect.Value) unsafe.Pointer {
	key := target{original.UnsafePointer(), original.Type()}
	if made, known := c.made[key]; known {
		return made
	}
	made := reflect.MakeMapWithSize(original.Type(), original.Len())
	c.made[key] = made.UnsafePointer()
	w := mapWrite{table: made}
	for key, value := range original.Seq2() {
		key, value = c.copyValue(key), c.copyValue(value)
		made.SetMapIndex(key, value)
		w.keys, w.values = append(w.keys, key), append(w.values, value)
	}
	c.journal.entries = append(c.journal.entries, w)
	return made.UnsafePointer()
}

// copyValue always makes a copy, as the journal must not follow what the twin does to the original's place.
func (c *copier) copyValue(original reflect.Value) reflect.Value {
	made := addressable(original)
	c.redirect(made.Addr().UnsafePointer(), made.Type(), 1)
	return made
}
