package trace

import "time"

// Hold is a time for which a component held something up, with the flag behind that.
type Hold struct {
	// To can be past the end of the run.
	From, To time.Duration
	// Workload and Cluster are indexes, or None.
	Workload, Cluster int32
	Sort              HoldSort
	// Component is as in an Event, and Process is the program that it runs in.
	Component, Process string
	// Flag is empty where none sets the length.
	Flag string
	// Ahead counts the keys that left a line while this one was in it, or were still before it at the end.
	Ahead, AheadWithoutPods int32
	// Next is the flag under which that line would have been slowest without Flag.
	Next string
}

// HoldSort says in what way something was held up.
type HoldSort string

// The sorts of hold.
const (
	InLine     HoldSort = "line"     // in a work queue, for a worker
	InHungLine HoldSort = "hungLine" // likewise, while the workers mostly waited for clusters that drop packets
	Throttled  HoldSort = "throttle" // in its own pass, for a rate limiter
	Hung       HoldSort = "hung"     // in its own pass, for a call to time out
	BackedOff  HoldSort = "backOff"  // after a conflict, or after the last of some failures
	Timed      HoldSort = "timer"    // for a threshold, a period or a lease to run out
)
