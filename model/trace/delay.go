package trace

import "time"

// The sorts of thing that can be delayed.
const (
	// WatchDelay holds up one event, and so all behind it, on its way into a cache.
	WatchDelay = "watch"
	// RequestDelay holds up one request on its way to the server.
	RequestDelay = "request"
	// WorkerDelay holds up one pass before it reads anything.
	WorkerDelay = "worker"
)

// Site names one occasion for a delay, in a way that holds from one run of a seed to the next.
type Site struct {
	Sort string `json:"sort"`
	// Component is the controller, or for a watch the process and kind.
	Component string `json:"component"`
	Object    string `json:"object"`
	// Index tells apart the occasions of one sort, component and object.
	Index uint32 `json:"index"`
}

// DelayPoint is a Site that a run passed after time zero.
type DelayPoint struct {
	Site
	At time.Duration
}
