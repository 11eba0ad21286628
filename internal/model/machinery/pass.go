package machinery

import (
	"errors"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// Pass is one run of a reconcile, from taking a key off its queue to the result.
// Its methods that take time let everything else go on meanwhile.
type Pass struct {
	// ExpectsFailure says that a timeout would change nothing, so that waiting for one lets the run settle.
	ExpectsFailure bool
	// Unrepeatable says that a call is a write, which client-go does not send again when its connection is lost.
	Unrepeatable bool

	process   *Process
	component string
	stream    sim.Stream
	began     sim.Time
	epoch     uint64
	run       func(*Pass)

	// draws counts on from earlierDraws, which are those of the key's earlier passes.
	draws, earlierDraws uint32

	// A pass has either a worker and a key, or the name of an object.
	worker   *Worker
	key      ID
	result   Result
	object   string
	workload int32

	fiber              *fiber
	timer              sim.Timer
	lastStale          string
	blocked, requested bool
	aborted, finished  bool
}

func (p *Process) newPass(component string, stream sim.Stream) *Pass {
	f := p.env.takeFiber()
	f.pass = Pass{process: p, component: component, stream: stream, began: p.env.Now(), epoch: p.env.clock.Epoch(), fiber: f}
	return &f.pass
}

func (p *Pass) start() {
	env := p.process.env
	if !env.cutsShort() {
		p.resume(0)
		return
	}
	// Nothing waits before time zero, so the switch of stacks can be spared.
	env.running = p
	p.run(p)
	env.running = nil
	p.finish()
}

func (p *Pass) resume(int) {
	env := p.process.env
	if !p.finished {
		outer := env.running
		env.running = p
		p.fiber.next()
		env.running = outer
	}
	switch {
	case p.finished && !env.Pending(p.timer):
		p.finish()
	case !p.blocked:
		p.blocked = true
		p.process.blocked = append(p.process.blocked, p)
		if p.worker != nil {
			p.worker.passBlocked()
		}
	}
}

func (p *Pass) finish() {
	process := p.process
	if p.blocked {
		i := slices.Index(process.blocked, p)
		process.blocked = slices.Delete(process.blocked, i, i+1)
	}
	if p.worker != nil {
		p.worker.passEnded(p)
	}
	process.env.fibers = append(process.env.fibers, p.fiber)
}

// Sleep lets time pass. Before time zero it does not.
func (p *Pass) Sleep(d time.Duration) { p.Wait(nil, d, sim.Essential) }

// linger is Sleep as the last thing that a pass does, which spares it one more switch of stacks.
func (p *Pass) linger(d time.Duration) {
	if env := p.process.env; d > 0 && !p.aborted && !env.settling {
		p.timer = env.After(d, p.fiber.wake, 0)
	}
}

// Wait sleeps until the signal, which may be nil, fires or the time is up.
// The urgency says whether the end of that time keeps the run from settling.
func (p *Pass) Wait(signal *Signal, d time.Duration, urgency sim.Urgency) {
	env := p.process.env
	if d <= 0 || p.aborted || env.settling {
		return
	}
	p.timer = env.At(env.Now()+d, urgency, p.fiber.wake, 0)
	if signal != nil {
		signal.waiting = append(signal.waiting, p)
	}
	p.fiber.suspend(struct{}{})
	if signal != nil {
		signal.waiting = slices.DeleteFunc(signal.waiting, func(other *Pass) bool { return other == p })
	}
}

// Pause takes a token from a bucket and waits for it, or for the queue's pace or base delay if that is longer.
func (p *Pass) Pause(bucket *Bucket, urgency sim.Urgency) {
	env, config := p.process.env, &p.worker.config
	if env.settling {
		return
	}
	forToken := bucket.Reserve(env.Now(), 1)
	length, by := max(forToken, config.Pace, config.Retry.BaseDelay), byBaseDelay
	if length == forToken {
		by = byRetryBucket
	}
	if length == config.Pace {
		by = byPace
	}
	l := p.worker.ledger()
	l.need(byRetryBucket, bucket.interval, bucket.depth)
	l.need(byBaseDelay, config.Retry.BaseDelay/time.Duration(config.Workers), 0)
	l.need(byPace, config.Pace/time.Duration(config.Workers), 0)
	p.waitBehind(by, nil, length, urgency)
}

// Signal wakes the passes that wait on it.
type Signal struct {
	waiting []*Pass
}

// Fire wakes them, each in an event of its own.
func (s *Signal) Fire() {
	for _, p := range s.waiting {
		env := p.process.env
		env.Cancel(p.timer)
		p.timer = env.After(0, p.fiber.wake, 0)
	}
	s.waiting = s.waiting[:0]
}

// Aborted reports whether the process has stopped. A loop that makes no requests must look at it.
func (p *Pass) Aborted() bool { return p.aborted }

// Stream returns a stream of its own for one random decision of this pass.
func (p *Pass) Stream() sim.Stream {
	p.draws++
	if env := p.process.env; env.settling {
		// A short cut forgets the draws of a key's earlier passes, so the clock tells them apart.
		return sim.Stream(p.stream.Bits(p.draws - p.earlierDraws + uint32(env.Now()/time.Millisecond)))
	}
	return sim.Stream(p.stream.Bits(p.draws))
}

// Within draws a time from 0 up to the span.
func (p *Pass) Within(span time.Duration) time.Duration {
	p.draws++
	return p.stream.Within(p.draws, span)
}

// Draw draws a latency.
func (p *Pass) Draw(latency *Latency) time.Duration {
	p.draws++
	return latency.Draw(p.stream, p.draws)
}

// Request spends the time of one request to the control plane. If it returns
// nil the request has arrived, and the caller does its work on the Store.
func (p *Pass) Request(latency *Latency) error { return p.Call(&p.process.Client, latency) }

// Call is Request through any client.
// Upstream: tryThrottle
func (p *Pass) Call(client *Client, latency *Latency) error {
	env := p.process.env
	if env.settling {
		return nil
	}
	if p.aborted {
		return ErrStopped
	}
	if client.Unusable != nil {
		return client.Unusable
	}
	forToken := client.reserve(env.Now())
	delay := forToken
	if client.Link == nil || client.Link.state == Up {
		p.requested = true
		if env.Requested != nil && client == &p.process.Client {
			env.Requested(env.Now() + forToken - env.Origin)
		}
		delay += p.Draw(p.process.overhead) + p.Draw(latency) + p.extraDelay(trace.RequestDelay)
	}
	p.sleepInCall(client, forToken, delay)
	return p.Reach(client.Link, client.Timeout)
}

func (p *Pass) extraDelay(sort string) time.Duration {
	env, w := p.process.env, p.worker
	if env.steering == nil || env.settling {
		return 0
	}
	site := trace.Site{Sort: sort, Component: p.component, Index: p.draws}
	if w == nil {
		return env.extraDelay(site, p.workload, func() string { return p.object })
	}
	if sort == trace.WorkerDelay {
		site.Index = w.queue.state(p.key).passes
	}
	return env.extraDelay(site, w.config.Space.Workload(p.key), func() string { return w.config.Space.Name(p.key) })
}

// QuickRetry runs an attempt up to five times, about 10 ms apart, for as long as it conflicts.
// Upstream: RetryOnConflict
func (p *Pass) QuickRetry(attempt func() error) error {
	const attempts, pause = 5, 10 * time.Millisecond
	err := attempt()
	for n := 1; n < attempts && errors.Is(err, ErrConflict); n++ {
		p.Sleep(pause + p.Within(pause/10))
		err = attempt()
	}
	return err
}

// Post stands for one Kubernetes Event, by upstream's reason, on each of the objects named. Only their number counts,
// so the Event of a failure needs no call of its own. No pass waits for Events, but they use up the client's tokens.
// Upstream: generateEvent, EventSourceObjectSpamFilter
func (p *Pass) Post(_ string, on ...string) {
	// client-go lets a source post 25 Events about an object, and one more every five minutes.
	const burst, refill = 25, 5 * time.Minute
	env := p.process.env
	if p.worker != nil {
		state := p.worker.queue.state(p.key)
		allowance := Bucket{interval: refill, depth: burst * refill, full: state.eventsFull}
		if allowance.Take(env.Now(), 1) == 0 {
			return
		}
		state.eventsFull = allowance.full
	}
	if !env.settling && !p.aborted {
		p.process.Client.post(env.Now(), len(on))
	}
}
