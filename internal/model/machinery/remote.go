package machinery

import "github.com/karmasim/karmasim/model/trace"

// Remote is a store as a controller meets it: behind a request, which takes time and a token and can fail.
type Remote[P Object[P]] struct{ store *Store[P] }

// Remote returns the store's far side.
func (s *Store[P]) Remote() Remote[P] { return Remote[P]{s} }

// Request spends one request to the control plane. The store that it returns is good until the pass next waits.
func (r Remote[P]) Request(pass *Pass, latency *Latency) (*Store[P], error) {
	return r.Call(pass, &pass.process.Client, latency)
}

// Call is Request through any client.
func (r Remote[P]) Call(pass *Pass, client *Client, latency *Latency) (*Store[P], error) {
	if err := pass.Call(client, latency); err != nil {
		return nil, err
	}
	return r.store, nil
}

// Read gets an object by a request; nil if there is none.
func (r Remote[P]) Read(pass *Pass, latency *Latency, id ID) (object P, err error) {
	if err := pass.Request(latency); err != nil {
		return object, err
	}
	return r.store.Get(id), nil
}

// Write creates or updates an object by a request.
func (r Remote[P]) Write(pass *Pass, latency *Latency, object P, event trace.Event) error {
	if err := pass.Request(latency); err != nil {
		return err
	}
	return r.store.Save(object, event)
}

// RemoveFinalizer is Write for an object that may now go.
func (r Remote[P]) RemoveFinalizer(pass *Pass, latency *Latency, read P, event trace.Event) error {
	released := read.Clone()
	released.Head().Finalizer = false
	return r.Write(pass, latency, released, event)
}

// Delete deletes an object by a request. One that is gone already is no error.
func (r Remote[P]) Delete(pass *Pass, latency *Latency, id ID, event trace.Event) error {
	var none P
	if live, err := r.Read(pass, latency, id); live == none {
		return err
	}
	return r.store.Delete(id, event)
}

// Draft is the store's.
func (r Remote[P]) Draft(read P) P { return r.store.Draft(read) }

// Truth is the store as it is now, at no cost. No real controller sees that. It is for
// wiring, for warnings, for waking a poll that was skipped, and for what runs beside the store.
func (r Remote[P]) Truth() *Store[P] { return r.store }
