package cluster

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/host"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// monitor sets Ready to Unknown for a Pull cluster whose agent has gone quiet. It never sets True.
type monitor struct {
	*plane.Plane
	agents []*host.Agent
	// changed holds, by cluster, when its Ready condition last changed or the monitor first saw it.
	changed []sim.Time
}

// theLoop is the one key of the monitor's queue.
const theLoop = 0

func startMonitor(p *plane.Plane, hosts *host.Hosts) {
	if len(hosts.All()) == 1 {
		return
	}
	m := &monitor{Plane: p, agents: make([]*host.Agent, len(p.Members)), changed: make([]sim.Time, len(p.Members))}
	loop := p.Controller("cluster-monitor", &p.ClusterNames, 1, m.round)
	for id := range m.agents {
		if m.agents[id] = hosts.Of(object.ID(id)).Agent; m.agents[id] != nil {
			m.agents[id].Lease.Changed = loop.RouseAll
		}
	}
	p.Manager.Clusters.On(func(old, updated *object.Cluster) {
		if updated != nil && (old == nil || old.Condition("Ready") != updated.Condition("Ready")) {
			m.changed[updated.ID] = p.Now()
			loop.RouseAll()
		}
	})
	loop.Add(theLoop)
	p.Manager.OnStart(func() { loop.Add(theLoop) })
	p.AtTimeZero(func() { loop.Rephase(theLoop) })
}

func (m *monitor) round(pass *machinery.Pass, _ object.ID) machinery.Result {
	flags := &m.Karmada.Manager
	idle := true
	for id, agent := range m.agents {
		cluster := m.Manager.Clusters.Get(object.ID(id))
		if agent == nil || cluster == nil || cluster.Condition("Ready") == "Unknown" {
			continue
		}
		grace := flags.MonitorGracePeriod
		if cluster.Condition("Ready") == "" {
			grace = flags.StartupGracePeriod
		}
		idle = idle && agent.Lease.Live() && agent.Lease.Period <= grace && m.Now()-agent.Lease.Renewed(m.Now()) <= agent.Lease.Period
		// The sign of life counts from the first round that could see it. Rounds are a little over a period apart.
		quiet := (m.Now() - max(m.changed[id], agent.Lease.Renewed(m.Now()))) / max(flags.MonitorPeriod, time.Millisecond) * flags.MonitorPeriod
		if quiet >= grace && !m.Settling {
			unknown := cluster.Clone()
			unknown.SetCondition(api.Condition{Type: "Ready", Status: "Unknown"})
			m.Cause = max(m.Members[id].Link.Cause, m.Link.Cause, agent.Cause)
			// A failed write is made up for in the next round.
			_ = m.Clusters.Write(pass, &m.Latency.ClusterWrite, unknown, object.ClusterEvent(trace.ClusterNotReady, cluster.ID, "Unknown"))
			idle = false
		}
	}
	if idle {
		return machinery.Idle(flags.MonitorPeriod)
	}
	return machinery.Again(flags.MonitorPeriod)
}
