package webpage

import (
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// mostEvents bounds one log, so that no one workload takes the room of all.
const mostEvents = 20_000

// log holds the events of one workload or of none, with all that caused them.
type log struct {
	Events []event `json:"events"`
	// Omitted counts the latest events, for which there was no room.
	Omitted int `json:"omitted"`
}

type event struct {
	ID        trace.EventID `json:"id"`
	At        int64         `json:"at"`
	Cause     trace.EventID `json:"cause,omitempty"`
	Cluster   int32         `json:"cluster"`
	Component text          `json:"component"`
	Text      text          `json:"text"`
	// Borrowed marks an event that is in this log only as a cause.
	Borrowed bool `json:"borrowed,omitempty"`
}

func groupEvents(run *outcome.Run) map[int][]trace.EventID {
	groups := map[int][]trace.EventID{}
	for i := range run.Events {
		if event := &run.Events[i]; event.At <= run.Duration {
			groups[int(event.Workload)] = append(groups[int(event.Workload)], trace.EventID(i+1))
		}
	}
	return groups
}

func (b *packer) log(groups map[int][]trace.EventID, workload int) *log {
	own := groups[workload]
	l := &log{Events: []event{}, Omitted: max(len(own)-mostEvents, 0)}
	kept := map[trace.EventID]bool{}
	for _, id := range own[:len(own)-l.Omitted] {
		for ; !kept[id] && b.run.Event(id) != nil; id = b.run.Event(id).Cause {
			kept[id] = true
		}
	}
	wording := words.NewWording(b.run.Trace)
	for _, id := range slices.Sorted(maps.Keys(kept)) {
		e := b.run.Event(id)
		told, borrowed := wording.Event(e), int(e.Workload) != workload
		if borrowed {
			told = wording.Sentence(e, b.names)
		}
		l.Events = append(l.Events, event{id, b.ticks(e.At), e.Cause, e.Cluster, text(e.Component), text(told), borrowed})
	}
	return l
}
