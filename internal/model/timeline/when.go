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

// waits holds the steps that have come to their `when`. Each is tested again only when what it failed on has changed.
type waits struct {
	// all is by step, and blocked by what series.Conjunction.Awaited gives.
	all      map[int]*waitingStep
	blocked  map[object.ID][]*waitingStep
	due      []*waitingStep
	checking sim.Timer
}

type waitingStep struct {
	series.Conjunction
	// order is that in which steps began to wait, and in which those of one moment are played.
	step, order int
	held        bool
}

func (w *waits) has(step int) bool { return w.all[step] != nil && !w.all[step].held }

func (t *Timeline) wait(step int) {
	w := &t.waits
	if w.all == nil {
		w.all, w.blocked = map[int]*waitingStep{}, map[object.ID][]*waitingStep{}
		t.plane.Recorder.OnChange = t.changed
	}
	w.all[step] = &waitingStep{series.Conjunction{Predicates: predicatesOf(t.plane, t.plane.World.Steps[step].When)}, step, len(w.all), false}
	w.due = append(w.due, w.all[step])
	t.checkSoon()
}

func (t *Timeline) changed(workload object.ID) {
	w := &t.waits
	w.due = append(w.due, w.blocked[workload]...)
	delete(w.blocked, workload)
	t.checkSoon()
}

// checkSoon waits for the end of the moment, so that no test sees half of a change.
func (t *Timeline) checkSoon() {
	if p, w := t.plane, &t.waits; len(w.due)+len(w.blocked) > 0 && !p.Pending(w.checking) {
		w.checking = p.After(0, t.check, 0)
	}
}

func (t *Timeline) check(int) {
	w, due := &t.waits, t.waits.due
	w.due = nil
	slices.SortFunc(due, func(a, b *waitingStep) int { return a.order - b.order })
	for _, waiting := range due {
		if waiting.held = waiting.Holds(t.plane.Now() - t.plane.Origin); waiting.held {
			t.release(waiting.step)
		} else {
			awaited := object.ID(waiting.Awaited())
			w.blocked[awaited] = append(w.blocked[awaited], waiting)
		}
	}
}

// predicatesOf binds a step's tests to the trace that the run is writing.
func predicatesOf(p *plane.Plane, when []api.StateTest) []*series.Predicate {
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
		predicates[i] = series.Bind(test, p.Recorder.Trace, workload, cluster)
	}
	return predicates
}
