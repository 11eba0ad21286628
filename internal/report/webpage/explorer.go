package webpage

import (
	"fmt"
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
}

type packer struct {
	run   *outcome.Run
	names []string
	// tick is the unit of every time in the data.
	tick   time.Duration
	engine *explain.Engine
}

func (b *packer) ticks(at time.Duration) int64 { return int64(at / b.tick) }

// packRun fits a run into a budget of bytes. Every workload keeps its figures;
// charts, and then events, go to those that fared worst.
func packRun(run *outcome.Run, focus explorerFocus, budget int) (*packedRun, error) {
	order := run.Ranked()
	b := &packer{run: run, names: run.ShortNames(), tick: time.Microsecond}
	b.engine = explain.New(run, order, b.names)
	if len(order) > exactUpTo {
		b.tick = time.Millisecond
	}
	index := b.index(order, focus)
	// The index is packed twice, since it must be paid for before its places are known.
	draft, err := compressed(index)
	if err != nil {
		return nil, err
	}
	const placeBytes = 6
	stored := &chunkList{chunks: [][]byte{nil}, used: len(draft) + placeBytes*len(order)}
	chartBudget := budget
	if len(run.Events) > 0 {
		chartBudget = budget / 4 * 3
	}
	entries := index.Workloads
	charts, err := store(stored, len(entries), chartBudget, func(i int) *chart { return b.chart(entries[i].workload) })
	if err != nil {
		return nil, err
	}
	var logs []place
	if len(run.Events) > 0 {
		events := groupEvents(run)
		logs, err = store(stored, len(charts)+1, budget, func(i int) *log {
			if i == 0 {
				return b.log(events, trace.None)
			}
			return b.log(events, entries[i-1].workload)
		})
		if err != nil {
			return nil, err
		}
	}
	index.locate(charts, logs)
	if stored.chunks[0], err = compressed(index); err != nil {
		return nil, err
	}
	return &packedRun{Chunks: stored.chunks, Notes: b.notes(entries)}, nil
}

func (b *packer) notes(entries []entry) (notes []string) {
	chartless, eventless := 0, 0
	for _, e := range entries {
		if e.workload != total && e.Chart == nil {
			chartless++
		}
		if e.workload != total && e.Log == nil {
			eventless++
		}
	}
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
