// Package host says where the member-facing controllers run: in the controller manager
// for Push clusters, and in each Pull cluster's own karmada-agent.
//
// Simplified in agents: no member loses its API while its agent runs, and no agent registers a removed cluster again.
//
// Upstream: cmd/agent/app/agent.go
// Upstream: vendor/k8s.io/{client-go/tools/leaderelection/leaderelection,component-helpers/apimachinery/lease/controller}.go
package host

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Host is a process that runs cluster status, execution and work status for some clusters.
type Host struct {
	*machinery.Process
	Flags    *api.ControllerFlags
	Works    control.Client[*object.Work]
	Clusters control.Client[*object.Cluster]
	// Agent is nil for the controller manager.
	Agent *Agent

	latency *control.Latencies
	index   int
	// An agent has watches of its own. The controller manager's are nil.
	workWatch    *machinery.Watch[*object.Work]
	clusterWatch *machinery.Watch[*object.Cluster]
}

// SetDispatching sets a Work's Dispatching condition.
func (h *Host) SetDispatching(pass *machinery.Pass, id object.ID, status object.ConditionStatus) error {
	return h.SetWorkStatus(pass, id, trace.Event{}, func(s object.WorkStatus) object.WorkStatus {
		s.Dispatching = status
		return s
	})
}

// UpdateAppliedCondition sets its Applied condition.
func (h *Host) UpdateAppliedCondition(pass *machinery.Pass, id object.ID, applied bool) error {
	return h.SetWorkStatus(pass, id, trace.Event{}, func(s object.WorkStatus) object.WorkStatus {
		s.Applied = object.ConditionOf(applied)
		return s
	})
}

// statusChange takes the status by value, which keeps it off the heap.
type statusChange = func(object.WorkStatus) object.WorkStatus

// SetWorkStatus changes a Work's status, with quick retry, and sends nothing if that changes nothing.
func (h *Host) SetWorkStatus(pass *machinery.Pass, id object.ID, event trace.Event, change statusChange) error {
	return pass.QuickRetry(func() error {
		read := h.Works.Get(id)
		if read == nil {
			return machinery.ErrNotFound
		}
		status := change(read.WorkStatus)
		if status == read.WorkStatus {
			return nil
		}
		updated := h.Works.Draft(read)
		updated.WorkStatus = status
		return h.Works.Write(pass, &h.latency.WorkStatusWrite, updated, event)
	})
}

// Hosts is all of them.
type Hosts struct {
	*control.Context
	members   []control.Member
	all       []*Host
	byCluster []*Host
	// The agents' caches are slices of these two, each fed by its own watch.
	works    *machinery.Cache[*object.Work]
	clusters *machinery.Cache[*object.Cluster]
}

// Start runs an agent for each Pull cluster.
func Start(p *control.Process) *Hosts {
	manager := &Host{
		Process: p.Process, Flags: &p.Karmada.Manager, latency: &p.Latency,
		Works: control.ClientOf[*object.Work](p), Clusters: control.ClientOf[*object.Cluster](p),
	}
	h := &Hosts{Context: p.Context, members: p.Members, all: []*Host{manager}, byCluster: make([]*Host, len(p.Members))}
	for i := range p.Members {
		h.byCluster[i] = manager
		if member := &p.Members[i]; member.Cluster.Spec.Pull {
			h.byCluster[i] = h.addAgent(p, member)
		}
	}
	manager.Clusters.Truth().Observe(h.warnOfNewSyncMode)
	return h
}

func (h *Hosts) warnOfNewSyncMode(_, updated *object.Cluster) {
	if updated != nil && updated.Spec.Pull != (h.Of(updated.ID).Agent != nil) {
		h.Warn(warn.SyncModeChanged, "a step changes the syncMode of "+updated.Name+
			", but the model keeps it as it was at time zero; list the member twice, and unjoin one and join the other")
	}
}

// Upstream: setupControllers
func (h *Hosts) addAgent(p *control.Process, member *control.Member) *Host {
	host := *h.all[0]
	works, clusters := host.Works.Truth(), host.Clusters.Truth()
	if h.works == nil {
		h.works, h.clusters = machinery.NewCache(works), machinery.NewCache(clusters)
		works.Route = func(id object.ID) *machinery.Watch[*object.Work] { return h.OfCopy(id).workWatch }
		clusters.Route = func(id object.ID) *machinery.Watch[*object.Cluster] { return h.Of(id).clusterWatch }
	}
	agent := newAgent(p, member)
	host.Agent, host.Process = agent, agent.process
	host.Flags, host.index = &p.Karmada.Agent, len(h.all)
	host.workWatch = machinery.NewWatch(h.works, agent.process, member.Name, &p.Latency.Watch, &agent.link)
	host.clusterWatch = machinery.NewWatch(h.clusters, agent.process, member.Name, &p.Latency.Watch, &agent.link)
	host.Works.Cache, host.Clusters.Cache = h.works, h.clusters
	h.all = append(h.all, &host)
	return &host
}

// All returns the controller manager and then the agents.
func (h *Hosts) All() []*Host { return h.all }

// Of returns the host that serves a cluster.
func (h *Hosts) Of(cluster object.ID) *Host { return h.byCluster[cluster] }

// OfCopy returns the host that serves a copy's cluster.
func (h *Hosts) OfCopy(id object.ID) *Host { return h.byCluster[h.CopyNames.Pair(id).Cluster] }

// Client returns its host's client for a member's API.
func (h *Hosts) Client(cluster object.ID) *machinery.Client {
	if agent := h.Of(cluster).Agent; agent != nil {
		return &agent.local
	}
	return &h.members[cluster].Client
}

// OnWork calls a function for each change of a Work, as it reaches the cache of that Work's host.
func (h *Hosts) OnWork(handler func(old, updated *object.Work)) {
	onOwn(h.all[0].Works.Cache, h.works, h.OfCopy, handler)
}

// OnCluster is OnWork for Cluster objects.
func (h *Hosts) OnCluster(handler func(old, updated *object.Cluster)) {
	onOwn(h.all[0].Clusters.Cache, h.clusters, h.Of, handler)
}

func onOwn[P machinery.Object[P]](managers, agents *machinery.Cache[P], hostOf func(object.ID) *Host, handler func(P, P)) {
	if agents == nil {
		managers.On(handler)
		return
	}
	agents.On(handler)
	managers.On(func(old, updated P) {
		if hostOf(machinery.IDOf(old, updated)).Agent == nil {
			handler(old, updated)
		}
	})
}

// Workers is one controller's queue in every host.
type Workers struct {
	hostOf func(object.ID) *Host
	byHost []*machinery.Worker
}

// NewWorkers starts a controller in every host that has not switched it off under the name flag.
// Its keys are copy IDs or cluster IDs, as hostOf takes them.
func (h *Hosts) NewWorkers(flag string, hostOf func(object.ID) *Host, configure func(*Host) machinery.Config) Workers {
	w := Workers{hostOf: hostOf, byHost: make([]*machinery.Worker, len(h.all))}
	keys := &machinery.Keys{}
	for i, host := range h.all {
		if !host.Flags.Disabled[flag] {
			config := configure(host)
			config.Keys, config.Owns = keys, func(id object.ID) bool { return hostOf(id) == host }
			w.byHost[i] = host.NewWorker(config)
		}
	}
	return w
}

// Of returns the queue that a key belongs in; nil if the controller is off there.
func (w *Workers) Of(key object.ID) *machinery.Worker { return w.byHost[w.hostOf(key).index] }

// Add queues a key in its host.
func (w *Workers) Add(key object.ID) {
	if worker := w.Of(key); worker != nil {
		worker.Add(key)
	}
}
