package host

import (
	"time"

	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// The kubelet restarts a container at once, then after waits that double, and forgets them after a good run.
const (
	firstRestartWait   = 10 * time.Second
	longestRestartWait = 5 * time.Minute
	restartWaitsReset  = 10 * time.Minute
	// droppedStart is how long a new process takes to give up dialling the control plane.
	droppedStart = 30 * time.Second
)

// Agent is the life of one karmada-agent. Its leader lock is on the control plane, so a
// cut link ends the process, and the kubelet's restarts decide when it is back.
type Agent struct {
	Lease Lease
	// cause is the event at which it last stopped or started.
	cause int32

	run     *control.Context
	member  *control.Member
	process *machinery.Process
	// server is the control plane's own link.
	server *machinery.Link
	// link leads to the control plane, and local to its own cluster's API.
	link  machinery.Link
	local machinery.Client

	stream sim.Stream
	draws  uint32
	// timer is for its next exit, start or taking of the lock.
	timer          sim.Timer
	dead, dialling bool
	startedAt      sim.Time
	restartWait    time.Duration
}

func newAgent(p *control.Process, member *control.Member) *Agent {
	flags := &p.Karmada.Agent
	a := &Agent{run: p.Context, server: &p.Link, member: member, stream: p.Random().Named("agent").Named(member.Name)}
	a.process = p.NewProcess("agent of "+member.Name, flags.KubeAPI).Process
	a.process.Client.Link = &a.link
	a.local.Bucket = machinery.NewBucket(flags.ClusterAPI)
	// Renewals are jittered by up to 4%, which is 2% on average.
	period := time.Duration(float64(flags.LeaseDuration) * flags.LeaseRenewFraction * 1.02)
	a.Lease = Lease{Period: max(time.Millisecond, period), Changed: func() {}, live: true}
	member.Link.Observe(a.surroundingsChanged)
	p.Link.Observe(a.surroundingsChanged)
	member.OnDeath = a.surroundingsChanged
	p.AtTimeZero(func() { a.Lease.first = p.Now() - a.within(a.Lease.Period) })
	return a
}

// SilenceCause is the latest event that can have kept it from renewing its lease.
func (a *Agent) SilenceCause() int32 { return max(a.member.Link.Cause, a.server.Cause, a.cause) }

// Restart kills the process. A new one starts after the downtime.
func (a *Agent) Restart(downtime time.Duration) {
	if !a.dead {
		a.stop()
		a.next(downtime, sim.Essential, a.start)
	}
}

func (a *Agent) surroundingsChanged() {
	p, flags := a.run, &a.run.Karmada.Agent
	was := a.link.State()
	a.link.Set(p.Env, max(a.member.Link.State(), a.server.State()))
	up := a.link.State() == machinery.Up
	switch {
	case a.dead != a.member.Dead:
		a.dead, a.restartWait = a.member.Dead, 0
		a.stop()
		if !a.dead {
			a.draws++
			a.next(a.member.Inside.Latency.PodStartup.Draw(a.stream, a.draws), sim.Essential, a.start)
		}
	case a.dialling && up:
		if syn := nextSYN(p.Now() - a.startedAt); syn < droppedStart {
			a.next(a.startedAt+syn-p.Now(), sim.Essential, a.start)
		}
	case a.process.Stopped() || up == (was == machinery.Up):
	case up:
		p.Cancel(a.timer)
		a.Lease.resume(machinery.NextTick(a.Lease.first, a.Lease.Period, p.Now()))
	default:
		a.Lease.pause(p.Now())
		if flags.LeaderElect {
			a.next(a.within(flags.LeaderRetryPeriod)+flags.LeaderRenewDeadline, sim.Essential, a.exit)
		}
	}
}

// nextSYN returns when a dial of some age next sends a packet. Linux does so each second at first, and then doubles the wait.
func nextSYN(age time.Duration) time.Duration {
	const evenTries = 5
	at, wait := time.Second, time.Second
	for tries := 1; at <= age; tries++ {
		if tries >= evenTries {
			wait *= 2
		}
		at += wait
	}
	return at
}

func (a *Agent) stop() {
	p := a.run
	p.Cancel(a.timer)
	a.dialling = false
	a.Lease.pause(p.Now())
	if !a.process.Stopped() {
		a.note(trace.ProcessDown)
		a.process.Stop()
	}
}

func (a *Agent) exit(int) {
	a.stop()
	if a.run.Now()-a.startedAt > restartWaitsReset {
		a.restartWait = 0
	}
	urgency := sim.Retry
	if a.link.State() == machinery.Up {
		urgency = sim.Essential
	}
	a.next(a.restartWait, urgency, a.start)
	a.restartWait = min(max(2*a.restartWait, firstRestartWait), longestRestartWait)
}

// start is a new process, which registers with the control plane or exits, and then waits for its predecessor's lock.
func (a *Agent) start(int) {
	a.startedAt, a.dialling = a.run.Now(), a.link.State() == machinery.Dropping
	switch a.link.State() {
	case machinery.Refusing:
		a.exit(0)
	case machinery.Dropping:
		a.next(droppedStart, sim.Retry, a.exit)
	case machinery.Up:
		a.run.SetCause(max(a.run.Cause(), a.link.Cause))
		a.draws++
		lock := control.LockWait(&a.run.Karmada.Agent.LeaderFlags, a.stream.Keyed(uint64(a.draws)))
		a.run.Hold(trace.Hold{
			From: a.run.Now(), To: a.run.Now() + lock, Workload: trace.None, Cluster: a.member.ID,
			Sort: trace.Timed, Component: "agent", Process: "agent", Flag: "leader-elect-lease-duration",
		})
		a.next(lock, sim.Essential, a.lead)
	}
}

// Upstream: acquire
func (a *Agent) lead(int) {
	if a.link.State() != machinery.Up {
		a.next(a.run.Karmada.Agent.LeaderLease, sim.Retry, a.lead)
		return
	}
	a.note(trace.ProcessUp)
	a.process.Start()
	a.Lease.resume(a.run.Now())
}

func (a *Agent) next(after time.Duration, urgency sim.Urgency, turn func(int)) {
	a.run.Cancel(a.timer)
	a.timer = a.run.At(a.run.Now()+after, urgency, turn, 0)
}

func (a *Agent) within(span time.Duration) time.Duration {
	a.draws++
	return a.stream.Within(a.draws, span)
}

func (a *Agent) note(reason trace.Reason) {
	event := object.ClusterEvent(reason, a.member.ID, "agent")
	event.Component = "agent"
	a.run.Note(event)
	a.cause = a.run.Cause()
}

// Lease is an agent's heartbeat. Its renewals are not events: the last one is worked out when someone asks.
type Lease struct {
	Period time.Duration
	// Changed is called when renewals stop or go on.
	Changed func()

	live        bool
	first, last sim.Time
}

// Live reports whether it is being renewed.
func (l *Lease) Live() bool { return l.live }

// Renewed returns when it was last renewed.
func (l *Lease) Renewed(now sim.Time) sim.Time {
	if !l.live || now < l.first {
		return l.last
	}
	return now - (now-l.first)%l.Period
}

func (l *Lease) pause(now sim.Time) {
	l.last, l.live = l.Renewed(now), false
	l.Changed()
}

func (l *Lease) resume(first sim.Time) {
	l.first, l.live = first, true
	l.Changed()
}
