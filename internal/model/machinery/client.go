package machinery

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
)

// Bucket is a token bucket. The zero Bucket has no limit.
type Bucket struct {
	interval, depth time.Duration
	// full is when the bucket will be full again.
	full sim.Time
}

// NewBucket makes a full bucket. A rate of 0 or less is no limit.
func NewBucket(limit api.RateLimit) Bucket {
	if limit.QPS <= 0 {
		return Bucket{}
	}
	interval := time.Duration(min(float64(time.Second)/limit.QPS, float64(24*time.Hour)))
	return Bucket{interval: interval, depth: interval * time.Duration(min(max(limit.Burst, 1), 1<<16))}
}

// Reserve takes so many tokens, and returns how long from now it is until the last may be used.
func (b *Bucket) Reserve(now sim.Time, tokens int32) time.Duration {
	b.full = max(b.full, now) + time.Duration(tokens)*b.interval
	return max(0, b.full-b.depth-now)
}

// Take takes up to so many of the tokens that are there now, and returns their number. The bucket must have a limit.
func (b *Bucket) Take(now sim.Time, tokens int32) int32 {
	left := max(0, now+b.depth-max(b.full, now))
	tokens = min(tokens, int32(left/b.interval))
	b.Reserve(now, tokens)
	return tokens
}

// Client is one process's way to one API server.
type Client struct {
	// Link is nil where nothing can come between them. A Timeout of 0 is none.
	Link    *Link
	Timeout time.Duration
	Bucket  Bucket
	// Unusable, if set, is why no such client can be made now. Every call fails with it at once.
	Unusable error

	// Events are posted one at a time from the same bucket. Their sender is not on the clock:
	// it catches up whenever someone else needs a token.
	eventPost  time.Duration
	events     int
	senderFree sim.Time
}

// eventBacklog is how many Events client-go holds before it drops new ones: two queues of maxQueuedEvents.
const eventBacklog = 2000

func (c *Client) reserve(now sim.Time) time.Duration {
	c.sendEvents(now)
	return c.Bucket.Reserve(now, 1)
}

func (c *Client) post(now sim.Time, count int) {
	c.sendEvents(now)
	if c.events == 0 {
		c.senderFree = max(c.senderFree, now)
	}
	c.events = min(c.events+count, eventBacklog)
}

// Upstream: recordToSink
func (c *Client) sendEvents(now sim.Time) {
	for ; c.events > 0 && c.senderFree <= now; c.events-- {
		c.senderFree += c.Bucket.Reserve(c.senderFree, 1) + c.eventPost
	}
}
