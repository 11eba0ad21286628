package cluster

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/host"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// monitor sets Ready to Unknown for a Pull cluster whose agent has gone quiet. It never sets True.
type monitor struct {
	*control.Context
	clusters control.Client[*object.Cluster]

	agents []*host.Agent
	// changed holds, by cluster, when its Ready condition last changed or the monitor first saw it.
	changed []sim.Time
}

// theLoop is the one key of the monitor's queue.
const theLoop = 0

func startMonitor(p *control.Process, hosts *host.Hosts) control.Controller {
	if len(hosts.All()) == 1 {
		return nil
	}
	m := &monitor{
		Context:  p.Context,
		clusters: control.ClientOf[*object.Cluster](p),
		agents:   make([]*host.Agent, len(p.Members)), changed: make([]sim.Time, len(p.Members)),
	}
	loop := p.NewController(machinery.Config{
		Name: "cluster-monitor", Space: &p.ClusterNames, Workers: 1, Restores: true, Reconcile: m.monitorClusterHealth,
	})
	for id := range m.agents {
		if agent := hosts.Of(object.ID(id)).Agent; agent != nil {
			m.agents[id] = agent
			agent.Lease.Changed = loop.RouseAll
		}
	}
	m.clusters.On(func(old, updated *object.Cluster) {
		if updated != nil && (old == nil || old.Condition("Ready") != updated.Condition("Ready")) {
			m.changed[updated.ID] = p.Now()
			loop.RouseAll()
		}
	})
	loop.Add(theLoop)
	p.OnStart(func() { loop.Add(theLoop) })
	return m
}

// Upstream: monitorClusterHealth, tryUpdateClusterHealth
func (m *monitor) monitorClusterHealth(pass *machinery.Pass, _ object.ID) machinery.Result {
	flags := &m.Karmada.Manager
	idle := true
	for id, agent := range m.agents {
		cluster := m.clusters.Get(object.ID(id))
		if agent == nil || cluster == nil || cluster.Condition("Ready") == "Unknown" {
			continue
		}
		grace, flag := flags.MonitorGracePeriod, "cluster-monitor-grace-period"
		if cluster.Condition("Ready") == "" {
			grace, flag = flags.StartupGracePeriod, "cluster-startup-grace-period"
		}
		lease := &agent.Lease
		renewed := lease.Renewed(m.Now())
		idle = idle && lease.Live() && lease.Period <= grace && m.Now()-renewed <= lease.Period
		// A renewal or a change of condition counts from the first round that could see it, so only whole periods do.
		heard := max(m.changed[id], renewed)
		rounds := (m.Now() - heard) / max(flags.MonitorPeriod, time.Millisecond)
		if rounds*flags.MonitorPeriod >= grace {
			pass.Timed(flag, trace.None, cluster.ID, heard, heard+grace)
			pass.Timed("cluster-monitor-period", trace.None, cluster.ID, heard+grace, m.Now())
			unknown := cluster.Clone()
			unknown.SetCondition(api.Condition{Type: "Ready", Status: "Unknown"})
			m.SetCause(agent.SilenceCause())
			event := object.ClusterEvent(trace.ClusterNotReady, cluster.ID, "Unknown")
			_ = m.clusters.Write(pass, &m.Latency.ClusterWrite, unknown, event) // the next round makes up for a failure
			idle = false
		}
	}
	if idle {
		return machinery.Idle(flags.MonitorPeriod)
	}
	return machinery.Again(flags.MonitorPeriod)
}
