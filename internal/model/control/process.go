package control

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/sim"
)

// Process is a program that talks to the control plane. Its controllers share one cache for each kind.
type Process struct {
	*Installation
	*machinery.Process
	// Leader is nil for a process that no restart stops.
	Leader *api.LeaderFlags

	caches []Store
}

// NewProcess starts one.
func (i *Installation) NewProcess(name string, limit api.RateLimit) *Process {
	return &Process{Installation: i, Process: i.Env.NewProcess(name, limit, &i.Latency.Client, i.Latency.EventPost.Typical())}
}

// NewComponent starts one of Karmada's own, which holds a leader lock.
func (i *Installation) NewComponent(name string, limit api.RateLimit, leader *api.LeaderFlags) *Process {
	p := i.NewProcess(name, limit)
	p.Leader = leader
	i.Elected = append(i.Elected, p)
	return p
}

// NewController adds a controller-runtime controller to the controller manager.
func (p *Process) NewController(config machinery.Config) *machinery.Worker {
	config.Prioritised, config.Retry = p.Karmada.Gates.ControllerPriorityQueue, p.Karmada.Manager.Retry
	return p.NewWorker(config)
}

// AsyncWorker completes the configuration of one of Karmada's free-standing queues.
func (c *Context) AsyncWorker(config machinery.Config) machinery.Config {
	config.Prioritised = c.Karmada.Gates.ControllerPriorityQueue && c.Release.WorkerPriorityQueues
	if config.Prioritised {
		config.Retry.Bucket = api.RateLimit{}
	}
	return config
}

// LockWait draws how long a new process waits for its predecessor's leader lock: until its first try after the lease has run out.
func LockWait(flags *api.LeaderFlags, stream sim.Stream) (wait time.Duration) {
	retry := max(flags.LeaderRetryPeriod, flags.LeaderLease/1000)
	for n := uint32(0); flags.LeaderElect && wait < flags.LeaderLease; n++ {
		wait += retry + stream.Within(n, retry*6/5)
	}
	return wait
}
