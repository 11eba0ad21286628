package trace

import "time"

// Traffic is the requests that are sent to a workload. They are only counted, and change nothing in a run.
type Traffic struct {
	// Rate is in thousandths of a request a second, and so is PerPod, the most that a pod takes; 0 for no limit.
	Rate   []Point[int64]
	PerPod int64
	// Reroute is how long a dead cluster goes on getting its share.
	Reroute time.Duration
	// MultiClusterService names the one that routes the requests, if any does. Reroute then has no effect,
	// and Providers lists the only clusters that get any; empty for all.
	MultiClusterService string
	Providers           []string
	// Until ends the count. It can be past the end of the run, whose last state is then taken to hold.
	Until time.Duration
}
