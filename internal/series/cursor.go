package series

import (
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// Cursors look up one series of each workload at many times. Times that rise cost one walk in all, where At would start anew for each.
type Cursors map[int32]*cursor

type cursor struct {
	next   int
	counts Counts
}

// At returns a workload's value at a time. It holds only until the next call for that workload.
func (all Cursors) At(workload int32, changes []trace.Change, at time.Duration) Counts {
	c := all[workload]
	if c == nil || c.next > 0 && changes[c.next-1].At > at {
		c = &cursor{}
		all[workload] = c
	}
	for ; c.next < len(changes) && changes[c.next].At <= at; c.next++ {
		c.counts = c.counts.with(changes[c.next].Cluster, changes[c.next].Count)
	}
	return c.counts
}
