package webpage

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	// chunkBudget is the room for chunks that keeps a page under 10 MB, as base64 adds a third.
	chunkBudget = 7_000_000
	// exactUpTo is the most workloads whose times are kept to the microsecond.
	exactUpTo = 1000
	// chunkBytes is the JSON in a chunk: enough to compress well, and little enough to unpack between two frames.
	chunkBytes = 256 << 10
)

// packedRun is a run as the page holds it: chunks of compressed JSON. The first is the index,
// and the page unpacks any other only when the reader picks a workload that is in it.
type packedRun struct {
	Chunks [][]byte
	// Notes tell the reader what is left out.
	Notes []string
}

// explorerFocus says what the page shows first. The zero value is the whole run of the worst workload.
type explorerFocus struct {
	// Workload is a full name.
	Workload               string
	FromSeconds, ToSeconds float64
	// Event is chosen in place of the gravest trouble, unless it is 0.
	Event trace.EventID
}

// place is the number of a chunk, and a position in its list.
type place [2]int

// packer fills a packedRun. The first error sticks.
type packer struct {
	packedRun
	run   *outcome.Run
	names []string
	// tick is the unit of every time in the data.
	tick   time.Duration
	engine *explain.Engine
	events *eventIndex
	// explained counts the copies of the workloads whose troubles have been explained.
	explained int
	// used counts the bytes of the chunks.
	used int
	err  error
}

func (b *packer) ticks(at time.Duration) int64 { return int64(at / b.tick) }

// packRun fits a run into a budget of bytes. Every workload keeps its figures;
// charts, and then events, go to those that fared worst.
func packRun(run *outcome.Run, focus explorerFocus, budget int) (*packedRun, error) {
	order := run.Ranked()
	b := &packer{run: run, names: run.ShortNames(), tick: time.Microsecond}
	b.engine, b.events = explain.New(run), indexEvents(run)
	if len(order) > exactUpTo {
		b.tick = time.Millisecond
	}
	index := b.index(order, focus)
	entries := index.Workloads
	// The index is packed twice, since it must be paid for before its places are known.
	const placeBytes = 6
	b.Chunks = [][]byte{compress(encode(b, index))}
	b.used = len(b.Chunks[0]) + placeBytes*len(order)
	chartBudget := budget
	if len(run.Events) > 0 {
		chartBudget = budget / 4 * 3
	}
	charts := store(b, len(entries), chartBudget, func(i int) *chart { return b.chart(entries[i].workload) })
	for i := range charts {
		entries[i].Chart = &charts[i]
	}
	if len(run.Events) > 0 {
		owners := append([]entry{{workload: trace.None}}, entries[:len(charts)]...)
		logs := store(b, len(owners), budget, func(i int) *log { return b.log(owners[i].workload) })
		index.SharedLog = &logs[0]
		for i := range logs[1:] {
			entries[i].Log = &logs[1+i]
		}
	}
	b.Chunks[0] = compress(encode(b, index))
	b.Notes = b.notes(entries)
	return &b.packedRun, b.err
}

// store packs items in order until the chunks would pass a budget, and returns the places of those that fit.
// The first chunk is always kept, so that a page has something to show.
func store[V chart | log](b *packer, count, budget int, item func(int) *V) (places []place) {
	for len(places) < count {
		var items [][]byte
		for size := 0; size < chunkBytes && len(places)+len(items) < count; size += len(items[len(items)-1]) {
			items = append(items, encode(b, item(len(places)+len(items))))
		}
		chunk := compress(slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]")))
		if b.used+len(chunk) > budget && len(places) > 0 {
			break
		}
		for i := range items {
			places = append(places, place{len(b.Chunks), i})
		}
		b.Chunks = append(b.Chunks, chunk)
		b.used += len(chunk)
	}
	return places
}

func encode[V index | chart | log](b *packer, value *V) []byte {
	encoded, err := json.Marshal(value)
	b.err = cmp.Or(b.err, err)
	return encoded
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	// A buffer takes all that it is given.
	_, _ = zipper.Write(data)
	_ = zipper.Close()
	return packed.Bytes()
}

func (b *packer) notes(entries []entry) (notes []string) {
	chartless := len(slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.Chart != nil }))
	eventless := len(slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.Log != nil || e.workload == total }))
	const leftOut = "To keep this file small, the %s of the %s that fared best are left out; --workload picks by name or glob."
	if chartless > 0 {
		notes = append(notes, fmt.Sprintf(leftOut, "charts", words.Count(chartless, "workload")))
	}
	switch {
	case b.run.Recorded:
		notes = append(notes, "A recording has no steps, events or real cluster states.")
	case len(b.run.Events) == 0:
		notes = append(notes, "This run kept no events, so there are no causes to follow; sim run --events saves them in a result.")
	case eventless > 0:
		notes = append(notes, fmt.Sprintf(leftOut, "events", words.Count(eventless, "workload")))
	}
	if b.tick == time.Millisecond {
		notes = append(notes, "Times are rounded to the millisecond.")
	}
	return notes
}
