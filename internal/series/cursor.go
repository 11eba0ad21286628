package series

import (
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// Cursor looks up one series at many times. Times that rise cost one walk in all, where At would start anew for each.
type Cursor struct {
	next   int
	counts Counts
}

// At returns the value at a time. It holds only until the next call. The series may have grown since the last.
func (c *Cursor) At(changes []trace.Change, at time.Duration) Counts {
	if c.next > 0 && changes[c.next-1].At > at {
		*c = Cursor{}
	}
	for ; c.next < len(changes) && changes[c.next].At <= at; c.next++ {
		c.counts = c.counts.with(changes[c.next].Cluster, changes[c.next].Count)
	}
	return c.counts
}
