package machinery

import "github.com/karmasim/karmasim/model/trace"

// Cache is a process's late copy of a Store.
type Cache[P Object[P]] struct {
	store    *Store[P]
	items    []P
	handlers []func(old, updated P)
}

// NewCache makes a cache that no watch feeds yet.
func NewCache[P Object[P]](store *Store[P]) *Cache[P] { return &Cache[P]{store: store} }

// Informer makes a cache with a watch on the whole store.
func (s *Store[P]) Informer(process *Process, latency *Latency) *Cache[P] {
	cache := NewCache(s)
	s.watches = append(s.watches, NewWatch(cache, process, "", latency, nil))
	return cache
}

// Kind is that of its store.
func (c *Cache[P]) Kind() string { return c.store.kind }

// On calls a function for each change as it reaches the cache, with nil for the side that does not exist.
func (c *Cache[P]) On(handler func(old, updated P)) { c.handlers = append(c.handlers, handler) }

// Get returns the cached object; nil if there is none.
func (c *Cache[P]) Get(id ID) P {
	object := At(c.items, id)
	if env := c.store.env; env.steering != nil && env.Tracing && env.steering.delays != nil && object != c.store.Get(id) {
		c.noteStale(id, object)
	}
	return object
}

// All returns the cached objects by ID, with nil for those that do not exist.
func (c *Cache[P]) All() []P { return c.items }

func (c *Cache[P]) put(id ID, old, updated P) {
	var none P
	if old == none && updated == none {
		return
	}
	*Slot(&c.items, id) = updated
	for _, handler := range c.handlers {
		handler(old, updated)
	}
}

func (c *Cache[P]) noteStale(id ID, object P) {
	var none P
	s := c.store
	if s.env.running == nil {
		return
	}
	event := trace.Event{
		Reason: trace.StaleRead, Workload: s.space.Workload(id), Cluster: trace.None,
		To: int32(s.versions[id]), Detail: s.kind + " " + s.space.Name(id),
	}
	if object != none {
		event.From = int32(object.Head().Version)
	}
	if p := s.env.running; p.lastStale != event.Detail {
		p.lastStale = event.Detail
		event.About = &trace.Subject{Kind: s.kind, Name: s.space.Name(id)}
		s.env.Aside(event)
	}
}
