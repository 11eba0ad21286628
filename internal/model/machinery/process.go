package machinery

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// Process is a running program: its client for the control plane, its watches and its workers.
type Process struct {
	Name   string
	Client Client
	// Listings is how many requests fill its caches after a restart. They take no time here, but use up tokens.
	Listings int32

	env      *Env
	stream   sim.Stream
	overhead *Latency
	stopped  bool
	watches  []informer
	workers  []*Worker
	onStart  []func()
	blocked  []*Pass
	deliver  func(watch int)
}

type informer interface {
	seed()
	deliver()
	stop()
	list()
	announce()
}

// NewProcess starts a process. The overhead comes before each of its requests, and eventPost is how long an Event takes.
func (e *Env) NewProcess(name string, limit api.RateLimit, overhead *Latency, eventPost time.Duration) *Process {
	p := &Process{Name: name, env: e, overhead: overhead}
	p.seed()
	p.Client = Client{Bucket: NewBucket(limit), eventPost: eventPost}
	p.deliver = func(watch int) { p.watches[watch].deliver() }
	e.processes = append(e.processes, p)
	return p
}

// Stopped reports whether the process is down.
func (p *Process) Stopped() bool { return p.stopped }

// OnStart calls a function at each restart, before any cache event. Controllers clear their memory in it.
func (p *Process) OnStart(reset func()) { p.onStart = append(p.onStart, reset) }

// Stop kills the process. Its queues, caches and passes are lost.
func (p *Process) Stop() {
	if p.stopped {
		return
	}
	p.stopped = true
	p.abortPasses()
	for _, worker := range p.workers {
		worker.reset()
	}
	for _, watch := range p.watches {
		watch.stop()
	}
	p.Client.events, p.Client.Bucket.full = 0, 0
}

// Start runs a stopped process again. Every object arrives anew, as an add.
func (p *Process) Start() {
	if !p.stopped {
		return
	}
	p.stopped = false
	p.env.Touch()
	p.Client.Bucket.Reserve(p.env.Now(), p.Listings)
	for _, reset := range p.onStart {
		reset()
	}
	for _, watch := range p.watches {
		watch.list()
	}
	p.env.listing = true
	for _, watch := range p.watches {
		watch.announce()
	}
	p.env.listing = false
}

// Go runs a function beside everything else, as a pass that belongs to no queue.
// The two names pick its random stream, so they should not be used twice.
func (p *Process) Go(component, object string, run func(*Pass)) {
	p.env.After(0, func(int) {
		if !p.stopped {
			pass := p.newPass(component, p.stream.Named(component).Named(object))
			pass.object, pass.workload = object, trace.None
			pass.run = run
			pass.start()
		}
	}, 0)
}

// abortPasses lets each blocked pass run to its end, with all its requests failing at once.
func (p *Process) abortPasses() {
	for len(p.blocked) > 0 {
		pass := p.blocked[0]
		pass.aborted = true
		p.env.Cancel(pass.timer)
		pass.resume(0)
	}
}
