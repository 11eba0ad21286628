package timeline

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// waits holds the steps that have come to their `when`. Each is tested again only when what it failed on has come true.
type waits struct {
	reader series.Reader
	// all is in the order in which they began to wait, which is that in which those of one moment are played.
	all     []*waitingStep
	blocked series.Waitlist
	// due has the places in all of the new ones, and changed the workloads to look at again.
	due      []int
	changed  map[object.ID]bool
	checking sim.Timer
}

type waitingStep struct {
	series.Conjunction
	step int
	held bool
}

// unmet marks the steps that still wait.
func (w *waits) unmet() map[int]bool {
	steps := map[int]bool{}
	for _, waiting := range w.all {
		steps[waiting.step] = !waiting.held
	}
	return steps
}

func (t *Timeline) wait(step int) {
	w, p := &t.waits, t.plane
	if w.all == nil {
		w.reader.Run, p.Recorder.OnChange = p.Recorder.Trace, t.changed
	}
	w.due = append(w.due, len(w.all))
	w.all = append(w.all, &waitingStep{Conjunction: series.Conjunction{Predicates: w.predicatesOf(p, p.World.Steps[step].When)}, step: step})
	t.checkSoon()
}

func (t *Timeline) changed(workload object.ID) {
	if w := &t.waits; w.blocked.Awaits(int(workload)) {
		if w.changed == nil {
			w.changed = map[object.ID]bool{}
		}
		w.changed[workload] = true
		t.checkSoon()
	}
}

// checkSoon waits for the end of the moment, so that no test sees half of a change.
func (t *Timeline) checkSoon() {
	if p, w := t.plane, &t.waits; !p.Pending(w.checking) {
		w.checking = p.After(0, t.check, 0)
	}
}

func (t *Timeline) check(int) {
	w, due, now := &t.waits, t.waits.due, t.plane.Now()-t.plane.Origin
	for workload := range w.changed {
		due = append(due, w.blocked.Release(int(workload), now)...)
	}
	w.due, w.changed = nil, nil
	slices.Sort(due)
	for _, place := range due {
		waiting := w.all[place]
		if waiting.held = waiting.Holds(now); waiting.held {
			t.release(waiting.step)
		} else {
			w.blocked.Add(&waiting.Conjunction, place)
		}
	}
}

// predicatesOf binds a step's tests to the trace that the run is writing.
func (w *waits) predicatesOf(p *plane.Plane, when []api.StateTest) []*series.Predicate {
	predicates := make([]*series.Predicate, len(when))
	for i, stated := range when {
		workload, cluster := trace.None, trace.None
		if id, found := p.TemplateNames.Find(stated.Workload); found {
			workload = int(id)
		}
		if id, found := p.ClusterID(stated.Cluster); found {
			cluster = int(id)
		}
		test := series.Test{
			Name: stated.Series, Operator: stated.Operator, Number: float64(stated.Number),
			Counts: stated.Counts, Names: slices.Sorted(slices.Values(stated.Names)),
		}
		predicates[i] = w.reader.Bind(test, workload, cluster)
	}
	return predicates
}
