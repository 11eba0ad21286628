package autoscaler

import (
	"cmp"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/member"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/sim"
)

// metricsServer is that of one member.
type metricsServer struct {
	down              bool
	delay, usualDelay time.Duration
	// reached is the time of its samples when its delay last changed. They stand still there until they are old enough.
	reached sim.Time
}

func (m *metricsServer) sampledAt(now sim.Time) sim.Time { return max(now-m.delay, m.reached) }

// moment is a workload's load and serving pods from a time on. Its loads are in the order of the workload's demands.
type moment struct {
	at      sim.Time
	serving int64
	loads   []int64
}

func (a *Autoscalers) startMetricsServers() {
	p := a.manager
	a.servers = make([]metricsServer, len(p.Members))
	for i := range a.servers {
		latency := machinery.NewLatency(p.Members[i].Timing.MetricsDelay)
		delay := latency.Draw(p.Random().Named("metrics delay").Named(p.Members[i].Name), 0)
		a.servers[i] = metricsServer{delay: delay, usualDelay: delay}
		a.longestDelay = max(a.longestDelay, delay)
	}
	for i := range p.World.Steps {
		if outage, ok := p.World.Steps[i].Action.(api.MetricsOutage); ok {
			a.longestDelay = max(a.longestDelay, outage.Delay)
		}
	}
}

// SetMetrics takes a member's metrics server down or brings it up, with a delay or, for 0, with its usual one.
func (a *Autoscalers) SetMetrics(cluster object.ID, down bool, delay time.Duration) {
	if a.servers != nil {
		server := &a.servers[cluster]
		server.reached = server.sampledAt(a.Now())
		server.down, server.delay = down, cmp.Or(delay, server.usualDelay)
		a.wakeIn(cluster)
	}
}

func (a *Autoscalers) servingPods(template object.ID) (pods int64) {
	for _, at := range a.CopyNames.Of(template) {
		pods += a.servingIn(at)
	}
	return pods
}

func (a *Autoscalers) servingIn(at object.Located) int64 {
	return int64(max(a.manager.Recorder.Count(recorder.Serving, at.Copy), 0))
}

// rememberMoment keeps a change of a workload's pods or load for as long as a late sample can be of it.
func (a *Autoscalers) rememberMoment(template object.ID) {
	if a.longestDelay == 0 || int(template) >= len(a.workloads) {
		return
	}
	w := &a.workloads[template]
	now := moment{at: a.Now(), serving: a.servingPods(template)}
	for _, d := range w.demands {
		now.loads = append(now.loads, d.value)
	}
	w.past = append(w.past[max(w.momentsUpTo(a.Now()-a.longestDelay)-1, 0):], now)
}

func (w *workload) momentsUpTo(at sim.Time) int {
	count, _ := slices.BinarySearchFunc(w.past, at+1, func(m moment, after sim.Time) int { return cmp.Compare(m.at, after) })
	return count
}

// reading is what one member's metrics server knows of a workload and a metric.
type reading struct {
	cluster object.ID
	// at is the time of its samples, and load and serving are those of all members then.
	at            sim.Time
	late          bool
	load, serving int64
}

// takeReadings asks each source of the observation. The demand may be nil.
func (a *Autoscalers) takeReadings(s *observation, d *demand) {
	w := &a.workloads[s.template]
	present := reading{at: a.Now(), serving: a.servingPods(s.template)}
	if d != nil {
		present.load = d.value
	}
	s.readings = s.readings[:0]
	for _, source := range s.sources {
		r := present
		if server := &a.servers[source.Cluster]; server.delay > 0 {
			r = reading{at: server.sampledAt(a.Now()), late: true}
			known := w.momentsUpTo(r.at)
			if known > 0 && d != nil {
				r.load, r.serving = w.past[known-1].loads[d.series], w.past[known-1].serving
			}
			if known < len(w.past) {
				s.changesAt(w.past[known].at + server.delay)
			}
			s.delay = max(s.delay, server.delay)
		}
		r.cluster = source.Cluster
		s.readings = append(s.readings, r)
	}
}

// sampleOf is a pod's even share of the demand while it serves. A pod that had no node at the time has no sample.
func (r *reading) sampleOf(pods *member.Pods) int64 {
	serves := pods.Ready && !pods.Terminating
	switch {
	case pods.Pending || pods.Started > r.at:
		return none
	case r.late && pods.ReadyChanged > r.at:
		serves = !serves
	}
	if serves {
		return r.load / max(r.serving, 1)
	}
	return 0
}
