package member

import (
	"time"

	"github.com/karmasim/karmasim/internal/sim"
)

// A controller's client makes 20 requests a second after a burst of 30.
const (
	requestInterval = time.Second / 20
	requestBurst    = 30 * requestInterval
)

// pacer is a client's rate limit, kept as the time at which its burst will be whole again.
type pacer sim.Time

// take returns how many of the requests may go at once.
func (p *pacer) take(now sim.Time, requests int32) int32 {
	busyUntil := max(sim.Time(*p), now)
	requests = min(requests, int32(max(now+requestBurst-busyUntil, 0)/requestInterval))
	*p = pacer(busyUntil + time.Duration(requests)*requestInterval)
	return requests
}

// reserve returns when the last of so many further requests may go.
func (p *pacer) reserve(requests int32) sim.Time {
	*p += pacer(time.Duration(requests) * requestInterval)
	return sim.Time(*p) - requestBurst
}

// allowance returns how many of the pods may be created now. If that is not all, a later pass has credit for the next batch.
func (v *copyState) allowance(pods int32) (allowed int32) {
	if v.clients == nil || pods == 0 {
		return pods
	}
	if x := v.extra; x != nil && x.credit > 0 {
		if x.creditAt > v.Now() {
			v.passBy(x.creditAt)
			return 0
		}
		allowed = min(pods, x.credit)
		x.credit -= allowed
	}
	client := &v.clients[v.spec.Class]
	if allowed += client.take(v.Now(), pods-allowed); allowed < pods {
		// A batch is half a second's worth, or more for a workload so large that it would need very many.
		const smallestBatch, mostBatches = 10, 100
		x := v.more()
		x.credit = min(pods-allowed, max(smallestBatch, v.desired()/mostBatches))
		x.creditAt = client.reserve(x.credit)
		v.passBy(x.creditAt)
	}
	return allowed
}

func (v *copyState) dropUnusedCredit() {
	if v.extra != nil && v.extra.creditAt <= v.Now() {
		v.extra.credit = 0
	}
}
