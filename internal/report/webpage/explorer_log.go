package webpage

import (
	"maps"
	"slices"
	"sort"
	"strings"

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
	// Borrowed marks an event that is in this log only as a cause, or as the applying of an object that the log names.
	Borrowed bool `json:"borrowed,omitempty"`
	// Particular marks an event of no workload that bears only on those whose logs borrow it.
	Particular bool `json:"particular,omitempty"`
	// Delay marks one that explore has put in, which is no event's cause and yet belongs in every chain.
	Delay bool `json:"delay,omitempty"`
}

// eventIndex finds a run's events.
type eventIndex struct {
	run *outcome.Run
	// ofWorkload has those of no workload under trace.None, and ofObject has those among them that a tool did to one object.
	ofWorkload map[int][]trace.EventID
	ofObject   map[string][]trace.EventID
	particular map[trace.EventID]bool
}

func indexEvents(run *outcome.Run) *eventIndex {
	x := &eventIndex{run, map[int][]trace.EventID{}, map[string][]trace.EventID{}, map[trace.EventID]bool{}}
	for i := 0; i < len(run.Events) && run.Events[i].At <= run.Duration; i++ {
		e, id := &run.Events[i], trace.EventID(i+1)
		x.ofWorkload[int(e.Workload)] = append(x.ofWorkload[int(e.Workload)], id)
		if e.Reason == trace.Delayed && e.Workload != trace.None {
			x.ofWorkload[trace.None] = append(x.ofWorkload[trace.None], id)
		}
		if e.Workload == trace.None && e.Cluster == trace.None && slices.Contains(ofOneObject, e.Reason) {
			name, _, _ := strings.Cut(e.Detail, ": ")
			x.ofObject[name], x.particular[id] = append(x.ofObject[name], id), true
		}
		// A step is particular if all that it did was to write workloads.
		if step := run.Event(e.Cause); step != nil && step.Reason == trace.StepPlayed {
			soFar, known := x.particular[e.Cause]
			x.particular[e.Cause] = (soFar || !known) && e.Workload != trace.None && slices.Contains(ofOneObject, e.Reason)
		}
	}
	return x
}

var ofOneObject = []trace.Reason{trace.ObjectApplied, trace.ObjectDeleted, trace.ObjectSkipped, trace.ObjectRecreated, trace.DriftReverted}

// idsOf skips nil. It searches each event's own workload, as a fleet has many thousands of events at one instant.
func (x *eventIndex) idsOf(events []*trace.Event) (ids []trace.EventID) {
	for _, e := range events {
		if e == nil {
			continue
		}
		own := x.ofWorkload[int(e.Workload)]
		own = own[sort.Search(len(own), func(i int) bool { return x.run.Event(own[i]).At >= e.At }):]
		if i := slices.IndexFunc(own, func(id trace.EventID) bool { return x.run.Event(id) == e }); i >= 0 {
			ids = append(ids, own[i])
		}
	}
	return ids
}

func (b *packer) log(workload int) *log {
	own := b.events.ofWorkload[workload]
	l := &log{Events: []event{}, Omitted: max(len(own)-mostEvents, 0)}
	kept := map[trace.EventID]bool{}
	keep := func(id trace.EventID) {
		for ; !kept[id] && b.run.Event(id) != nil; id = b.run.Event(id).Cause {
			kept[id] = true
		}
	}
	for _, id := range own[:len(own)-l.Omitted] {
		keep(id)
		for _, written := range b.events.ofObject[b.run.Event(id).Detail] {
			keep(written)
		}
	}
	wording := words.NewWording(b.run.Trace)
	for _, id := range slices.Sorted(maps.Keys(kept)) {
		e := b.run.Event(id)
		told, borrowed := wording.Event(e), int(e.Workload) != workload
		if borrowed {
			told = wording.Sentence(e, b.names)
		}
		l.Events = append(l.Events, event{
			ID: id, At: b.ticks(e.At), Cause: e.Cause, Cluster: e.Cluster, Component: text(e.Component), Text: text(told),
			Borrowed: borrowed, Particular: !borrowed && b.events.particular[id], Delay: e.Reason == trace.Delayed,
		})
	}
	return l
}
