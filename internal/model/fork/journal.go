package fork

import (
	"reflect"
	"unsafe"
)

// Journal lists the writes that made a twin equal to its source. To repeat them does that again, whatever the twin
// has done since. That is many times quicker than a new twin, as it follows no reference and allocates nothing.
type Journal struct {
	rows    []rowWrite
	words   []wordWrite
	slices  []sliceWrite
	entries []mapWrite
}

// rowWrite copies a row bit by bit. The spare room behind it, if there is any, is cleared.
type rowWrite struct{ to, from, spare reflect.Value }

type wordWrite struct {
	at    *unsafe.Pointer
	value unsafe.Pointer
}

type sliceWrite struct {
	at    *slice
	value slice
}

type mapWrite struct {
	table        reflect.Value
	keys, values []reflect.Value
}

// Repeat makes the twin equal to the source again. Nothing may still use memory that the twin had.
func (j *Journal) Repeat() {
	for _, w := range j.rows {
		reflect.Copy(w.to, w.from)
		if w.spare.IsValid() {
			w.spare.Clear()
		}
	}
	for _, w := range j.words {
		*w.at = w.value
	}
	for _, w := range j.slices {
		*w.at = w.value
	}
	for _, w := range j.entries {
		w.table.Clear()
		for i, key := range w.keys {
			w.table.SetMapIndex(key, w.values[i])
		}
	}
}
