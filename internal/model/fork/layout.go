package fork

import (
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/karmasim/karmasim/internal/model/machinery"
)

// reference is a part of a value that may lead to memory which a copy must not share.
type reference struct {
	offset uintptr
	typ    reflect.Type
	// owned says of a pointer that its target is copied, wherever that lies.
	owned bool
}

var layouts sync.Map

// layoutOf lists the references in a value of a type.
func layoutOf(t reflect.Type) []reference {
	if known, ok := layouts.Load(t); ok {
		return known.([]reference)
	}
	layout := appendReferences(nil, t, 0)
	layouts.Store(t, layout)
	return layout
}

func appendReferences(layout []reference, t reflect.Type, offset uintptr) []reference {
	switch kind := t.Kind(); {
	case kind == reflect.Struct && isShared(t):
	case kind == reflect.Struct && (isOwned(t) || t.PkgPath() == module+"internal/api"):
		for field := range t.Fields() {
			layout = appendReferences(layout, field.Type, offset+field.Offset)
		}
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			layout = appendReferences(layout, t.Elem(), offset+i*t.Elem().Size())
		}
	case kind == reflect.Pointer && !t.Implements(immutable):
		layout = append(layout, reference{offset, t, isOwned(t.Elem())})
	case kind == reflect.Slice, kind == reflect.Map, kind == reflect.Interface, kind == reflect.Func:
		layout = append(layout, reference{offset: offset, typ: t})
	}
	return layout
}

const module = "github.com/karmasim/karmasim/"

// immutable is what stores hold.
var immutable = reflect.TypeFor[interface{ Head() *machinery.Header }]()

// isShared picks out each machinery.Shared, which copies its own value when it must.
func isShared(t reflect.Type) bool {
	return t.PkgPath() == module+"internal/model/machinery" && strings.HasPrefix(t.Name(), "Shared[")
}

// isOwned reports whether a run may change a value of the type that it reaches by a pointer.
// It never changes the world's description, nor what other modules define. The recorder sees to the trace.
func isOwned(t reflect.Type) bool {
	path := t.PkgPath()
	switch {
	case t.Kind() == reflect.Array:
		return isOwned(t.Elem())
	case path == "":
		return t.Kind() == reflect.Struct
	}
	return strings.HasPrefix(path, module+"internal/model") || path == module+"internal/sim"
}

// slice is the header of a slice of any type.
type slice struct {
	first    unsafe.Pointer
	len, cap int
}
