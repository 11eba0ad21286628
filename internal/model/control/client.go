package control

import (
	"fmt"

	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// Client is controller-runtime's, for one kind: Get and All read the process's cache, and all else is a request.
type Client[P machinery.Object[P]] struct {
	*machinery.Cache[P]
	machinery.Remote[P]
}

// ClientOf returns the process's client for a kind.
func ClientOf[P machinery.Object[P]](p *Process) Client[P] {
	return Client[P]{CacheOf[P](p), RemoteOf[P](p)}
}

// CacheOf returns the process's cache of a kind, and starts its watch if it is the first to ask.
func CacheOf[P machinery.Object[P]](p *Process) *machinery.Cache[P] {
	for _, known := range p.caches {
		if cache, ok := known.(*machinery.Cache[P]); ok {
			return cache
		}
	}
	cache := RemoteOf[P](p).Truth().Informer(p.Process, &p.Latency.Watch)
	p.caches = append(p.caches, cache)
	return cache
}

// RemoteOf returns the way to a kind for a controller that keeps no cache of it.
func RemoteOf[P machinery.Object[P]](p *Process) machinery.Remote[P] {
	for _, known := range p.Stores {
		if store, ok := known.(*machinery.Store[P]); ok {
			return store.Remote()
		}
	}
	panic(fmt.Sprintf("package plane has no row for the kind %T", *new(P)))
}

// Fetch reads an object from the cache, or by a request if that lacks it. It returns nil if there is none.
func (c Client[P]) Fetch(pass *machinery.Pass, latency *machinery.Latency, id object.ID) (P, error) {
	var none P
	if cached := c.Get(id); cached != none {
		return cached, nil
	}
	return c.Read(pass, latency, id)
}

// Scale writes a template's scale subresource.
func Scale(templates *machinery.Store[*object.Template], id object.ID, replicas int32, event trace.Event) error {
	t := templates.Get(id)
	if t == nil {
		return machinery.ErrNotFound
	}
	if t.Replicas == replicas {
		return nil
	}
	event.From, event.To = t.Replicas, replicas
	t = machinery.Revise(t)
	t.Replicas = replicas
	return templates.Update(t, event)
}
