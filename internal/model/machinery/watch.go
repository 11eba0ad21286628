package machinery

import (
	"time"

	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// Watch carries a store's changes to a cache: in order, late, and not at all while its link is down.
type Watch[P Object[P]] struct {
	// OnResume is called with About when a broken watch works again, before the missed changes arrive.
	OnResume func(about ID)
	About    ID
	// An OnDemand watch does not come back with its process, but when Begin is called.
	OnDemand bool

	cache   *Cache[P]
	process *Process
	name    string
	latency *Latency
	link    *Link
	stream  sim.Stream

	pending []change[P]
	head    int
	timer   sim.Timer
	// component names it in a run with delays.
	component string
	// index is its place among its process's watches.
	index int

	broken    bool
	unsynced  bool
	unbegun   bool
	reflector reflector
}

type change[P comparable] struct {
	object P
	due    sim.Time
	id     ID
	cause  int32
}

// NewWatch feeds the cache with what a store's Route sends to it. The link may be nil.
// The scope tells apart the watches that one process has on one store.
func NewWatch[P Object[P]](cache *Cache[P], process *Process, scope string, latency *Latency, link *Link) *Watch[P] {
	w := &Watch[P]{cache: cache, process: process, name: scope, latency: latency, link: link}
	w.seed()
	w.index = len(process.watches)
	process.watches = append(process.watches, w)
	if link != nil {
		link.observers = append(link.observers, w)
		if link.state != Up {
			w.linkChanged()
		}
	}
	return w
}

// Synced reports whether the cache has been filled since its process started.
func (w *Watch[P]) Synced() bool { return !w.unsynced && !w.unbegun }

// Begun is false for an OnDemand watch from the end of its process until Begin.
func (w *Watch[P]) Begun() bool { return !w.unbegun }

// Begin starts such a watch. Every object arrives anew, as an add, once the link allows.
func (w *Watch[P]) Begin() {
	if !w.unbegun {
		return
	}
	env := w.process.env
	w.unbegun = false
	env.Touch()
	w.list()
	env.listing = true
	w.announce()
	env.listing = false
}

func (w *Watch[P]) send(id ID, version uint32, old, object P) {
	env, space := w.process.env, w.cache.store.space
	if w.process.stopped || w.unbegun {
		return
	}
	if env.settling {
		w.sendAtOnce(id, old, object)
		return
	}
	delay := w.latency.Draw(w.stream.Keyed(space.Key(id)), version)
	if env.steering != nil {
		if w.component == "" {
			w.component = w.process.Name + "'s cache of " + w.cache.store.kind
		}
		site := trace.Site{Sort: trace.WatchDelay, Component: w.component, Index: version}
		delay += env.extraDelay(site, space.Workload(id), func() string { return space.Name(id) })
	}
	w.pending = append(w.pending, change[P]{object, env.Now() + delay, id, env.clock.Cause})
	if !w.broken && !env.Pending(w.timer) {
		w.deliverAt(w.pending[w.head].due)
	}
}

func (w *Watch[P]) deliverAt(at sim.Time) {
	w.timer = w.process.env.At(at, sim.Essential, w.process.deliver, w.index)
}

// deliver hands over all that is due. A change never overtakes the one before it.
func (w *Watch[P]) deliver() {
	env := w.process.env
	if w.broken {
		w.broken, w.unsynced = false, false
		if w.OnResume != nil {
			w.OnResume(w.About)
		}
	}
	env.Touch()
	for w.head < len(w.pending) && w.pending[w.head].due <= env.Now() {
		next := w.pending[w.head]
		w.pending[w.head] = change[P]{}
		w.head++
		env.clock.Cause = next.cause
		w.cache.put(next.id, At(w.cache.items, next.id), next.object)
	}
	if w.head >= len(w.pending)/2 {
		w.pending, w.head = append(w.pending[:0], w.pending[w.head:]...), 0
	}
	if len(w.pending) > 0 && !env.Pending(w.timer) {
		w.deliverAt(w.pending[w.head].due)
	}
}

func (w *Watch[P]) linkChanged() {
	env := w.process.env
	if w.process.stopped || w.unbegun {
		return
	}
	env.Cancel(w.timer)
	switch {
	case w.link.state == Up:
		if w.broken {
			w.deliverAt(w.reflector.resumeAt(env.Now(), w.stream.Named("reconnect")))
		}
	case w.broken:
		w.reflector.dropping = w.link.state == Dropping
	default:
		w.broken = true
		w.reflector.breakAt(env.Now(), w.link.state == Dropping)
	}
}

func (w *Watch[P]) stop() {
	w.process.env.Cancel(w.timer)
	w.pending, w.head = nil, 0
	w.broken, w.unbegun = false, w.OnDemand
	w.reflector.wait = 0
	w.eachID(func(id ID) {
		var none P
		*Slot(&w.cache.items, id) = none
	})
}

// list fills the cache of a process that starts. No handler is called yet, as controllers wait for all caches.
func (w *Watch[P]) list() {
	if w.unbegun {
		return
	}
	store := w.cache.store
	if w.link != nil && w.link.state != Up {
		w.linkChanged()
	}
	w.unsynced = w.broken
	w.eachID(func(id ID) {
		if w.broken {
			w.pending = append(w.pending, change[P]{store.items[id], 0, id, store.env.clock.Cause})
		} else {
			*Slot(&w.cache.items, id) = store.items[id]
		}
	})
}

func (w *Watch[P]) announce() {
	if w.unbegun {
		return
	}
	var none P
	w.eachID(func(id ID) {
		if object := At(w.cache.items, id); object != none {
			for _, handler := range w.cache.handlers {
				handler(none, object)
			}
		}
	})
}

func (w *Watch[P]) eachID(visit func(ID)) {
	store := w.cache.store
	for id := range ID(len(store.items)) {
		if w.name == "" || store.Route(id) == w {
			visit(id)
		}
	}
}

// reflector works out when a broken watch is tried again, with no event for the tries that fail.
// Upstream: Reflector
type reflector struct {
	brokenAt, nextTry sim.Time
	wait              time.Duration
	draws             uint32
	dropping          bool
}

const (
	firstWatchWait   = 800 * time.Millisecond
	longestWatchWait = 30 * time.Second
	watchWaitsReset  = 2 * time.Minute
)

func (r *reflector) breakAt(now sim.Time, dropping bool) {
	if r.wait == 0 || now-r.nextTry > watchWaitsReset {
		r.wait = firstWatchWait
	}
	r.brokenAt, r.nextTry = now, now
	r.dropping = dropping
}

func (r *reflector) resumeAt(now sim.Time, stream sim.Stream) sim.Time {
	if r.dropping {
		r.draws++
		return now + stream.Within(r.draws, min(now-r.brokenAt, longestRetransmit))
	}
	for r.nextTry <= now {
		r.draws++
		r.nextTry += r.wait + stream.Within(r.draws, r.wait)
		r.wait = min(2*r.wait, longestWatchWait)
	}
	return r.nextTry
}
