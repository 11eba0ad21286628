// Package machinery is what every Kubernetes controller stands on: stores, watches, caches,
// work queues, clients and workers, all on the virtual clock.
//
// Simplified in clients and watches: a resumed watch replays every missed change, and never lists afresh. The allowance of Events
// is kept for each queue key, not for each object and type.
//
// Upstream: vendor/k8s.io/client-go/util/workqueue/{queue,delaying_queue,default_rate_limiters}.go
// Upstream: vendor/k8s.io/client-go/{rest/request,util/retry/util,tools/cache/reflector}.go
// Upstream: vendor/k8s.io/client-go/tools/record/{event,events_cache}.go
// Upstream: vendor/sigs.k8s.io/controller-runtime/pkg/{controller/priorityqueue/priorityqueue,internal/controller/controller}.go
// Upstream: pkg/util/worker.go
package machinery

import (
	"cmp"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// ID is a dense index of an object within its Space.
type ID = int32

// Space names the IDs of one sort of object.
type Space interface {
	// Key is a hash of the name, so that an object's random draws do not depend on its ID.
	Key(ID) uint64
	Name(ID) string
	// Workload is the workload that the object belongs to, or trace.None.
	Workload(ID) int32
	// Cluster is likewise its cluster.
	Cluster(ID) int32
	// Exported reports whether the object was taken from a live control plane, and so must stand as it is until time zero.
	Exported(ID) bool
}

// MostEvents ends the tracing of a run, so that an endless loop cannot fill the memory with events.
const MostEvents = 1_000_000

// Env is the state that all parts of one run share. They set timers on its clock; only a Driver moves that.
type Env struct {
	// Seed is read through Random.
	Seed sim.Stream
	// Origin is the clock's reading at time zero.
	Origin sim.Time
	// OneByOne lets each placement before time zero take its full effect before the next is made.
	OneByOne bool
	// EveryPoll keeps idle polls running, and gives each futile retry its pass.
	EveryPoll bool
	// PlainSettling reaches time zero without the short cuts, as their oracle.
	PlainSettling bool

	// Tracing records events. Before time zero it keeps only those of the workloads
	// that Explains picks, and those that say why a workload does not start out as it should, with what follows them.
	Tracing  bool
	Explains func(workload int32) bool
	Events   []trace.Event
	// NoHolds leaves out the dearer half of tracing, that of holds.go.
	NoHolds bool
	// Series tells which workloads have no pods.
	Series *trace.Trace

	// DelayPoints is what Steer has asked for.
	DelayPoints []trace.DelayPoint
	// steering is nil outside a search for rare orderings.
	steering *steering
	// Requested, if set, counts the requests that reach the control plane.
	Requested func(at time.Duration)

	clock   sim.Clock
	failure error
	// drawn says that Random has been called.
	drawn bool
	// settling is true before time zero; see settling.go.
	settling   bool
	atTimeZero []func()
	// inTurns is the worker that makes one pass at a time until then, if one does.
	inTurns *Worker
	// troubled marks the workloads that met a refusal before time zero, whose end must be kept too.
	troubled []bool

	futile futileRounds

	running   *Pass
	listing   bool
	processes []*Process
	fibers    []*fiber

	holds   []trace.Hold
	ledgers []*ledger
}

// Now returns the time of the event being run.
func (e *Env) Now() sim.Time { return e.clock.Now() }

// After sets an essential timer. Before time zero, fire must be a function that was bound when the
// world was put together, such as a field that holds a method value: package fork can copy no other.
func (e *Env) After(delay time.Duration, fire func(int), argument int) sim.Timer {
	return e.clock.After(delay, fire, argument)
}

// At is After for a moment and any urgency.
func (e *Env) At(at sim.Time, urgency sim.Urgency, fire func(int), argument int) sim.Timer {
	return e.clock.At(at, urgency, fire, argument)
}

// Pending reports whether the timer has neither fired nor been cancelled.
func (e *Env) Pending(t sim.Timer) bool { return e.clock.Pending(t) }

// Cancel drops the timer if it is pending.
func (e *Env) Cancel(t sim.Timer) { e.clock.Cancel(t) }

// Touch notes a change that no store has seen, so that pending retries may now succeed.
func (e *Env) Touch() { e.clock.Touch() }

// Fail ends the run with an error, though not at once. Only the first counts.
func (e *Env) Fail(err error) { e.failure = cmp.Or(e.failure, err) }

// Cause returns the event from which whatever happens now follows. Timers, watches and queues hand it on.
func (e *Env) Cause() int32 { return e.clock.Cause }

// SetCause says that what happens from here on follows from an event that was noted earlier.
func (e *Env) SetCause(event int32) { e.clock.Cause = event }

// Note records an event, and makes it the cause of what follows from here.
// An event without a reason is ignored.
func (e *Env) Note(event trace.Event) {
	if e.Tracing && event.Reason != "" {
		e.record(&event)
	}
}

// Aside records an event from which nothing follows.
func (e *Env) Aside(event trace.Event) {
	cause := e.clock.Cause
	e.Note(event)
	e.clock.Cause = cause
}

// Explained reports whether the workload's decisions are to be kept in full.
func (e *Env) Explained(workload int32) bool {
	return e.Tracing && e.Explains != nil && workload != trace.None && e.Explains(workload)
}

// Records reports whether an ordinary event about the workload would be kept, and so is worth its text.
func (e *Env) Records(workload int32) bool {
	return e.Tracing && (!e.settling || e.Explained(workload) || workload != trace.None && At(e.troubled, workload))
}

func (e *Env) record(event *trace.Event) {
	if e.settling && !e.keepsEarly(event) {
		return
	}
	event.At, event.Began = e.Now(), e.Now()
	event.Cause = trace.EventID(e.clock.Cause)
	if event.Detail == "" {
		event.Detail = event.Fact.Detail()
	}
	if p := e.running; p != nil {
		event.Began = p.began
		if event.Component == "" {
			event.Component = p.component
		}
	}
	e.Events = append(doubled(e.Events), *event)
	e.clock.Cause = int32(len(e.Events))
	if len(e.Events) == MostEvents {
		e.Tracing = false
	}
}

// Stamp is the present time as the API server stores it, in whole seconds.
func (e *Env) Stamp() sim.Time { return e.Now().Truncate(time.Second) }

// Slot returns the entry of a table that is indexed by ID, growing the table as needed.
// The pointer is good only until the next call.
func Slot[T any](table *[]T, id ID) *T {
	if int(id) >= len(*table) {
		if int(id) >= cap(*table) {
			grown := make([]T, len(*table), max(2*int(id), 4))
			copy(grown, *table)
			*table = grown
		}
		*table = (*table)[:id+1]
	}
	return &(*table)[id]
}

// doubled doubles a full list, where append would grow a long one in many small steps.
func doubled[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list)+8)
}

// At returns the entry of such a table, or the zero value past its end.
func At[T any](table []T, id ID) (entry T) {
	if int(id) < len(table) {
		return table[id]
	}
	return entry
}
