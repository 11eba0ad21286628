package model

import (
	"slices"
	"sync"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/fork"
	"github.com/karmasim/karmasim/internal/model/world"
	"github.com/karmasim/karmasim/model/trace"
)

// twins hands out copies of one world, and takes each back for the next run.
type twins struct {
	spec    *api.World
	options Options
	source  *fork.Source[world.World]
	idle    sync.Pool
}

type twin struct {
	world   *world.World
	journal *fork.Journal
	// log is where its runs gather their events.
	log []trace.Event
}

func (t *twins) onTwin(run func(*world.World) (*trace.Trace, error)) (*trace.Trace, error) {
	one, err := t.take()
	if err != nil {
		return nil, err
	}
	w := one.world
	defer t.idle.Put(one)
	defer w.Close()
	// What goes into the trace must outlast the twin's next run.
	w.Recorder.Branch()
	w.Events = append(one.log[:0], w.Events...)
	result, err := run(w)
	if one.log = w.Events; err == nil {
		result.Events = slices.Clone(result.Events)
	}
	return result, err
}

func (t *twins) take() (*twin, error) {
	if used, ok := t.idle.Get().(*twin); ok {
		used.journal.Repeat()
		return used, nil
	}
	w := assemble(t.spec, t.options)
	journal, err := t.source.CopyTo(w)
	return &twin{world: w, journal: journal}, err
}
