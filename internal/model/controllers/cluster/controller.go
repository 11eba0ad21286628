// Package cluster is the cluster controller: the taints that follow the Ready condition,
// the removal of a cluster, and the monitor of Pull clusters.
//
// Simplified in the cluster controller: a cluster keeps its syncMode, and the execution namespace costs no requests or Events.
//
// Upstream: pkg/controllers/cluster/cluster_controller.go
package cluster

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/host"
	"github.com/karmasim/karmasim/internal/model/controllers/namespace"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

const removalCheck = 10 * time.Second

var errNoIndex = errors.New("only the taint manager indexes bindings by cluster")

type controller struct {
	*control.Context
	clusters control.Client[*object.Cluster]
	bindings *machinery.Cache[*object.Binding]
	works    control.Client[*object.Work]

	// namespaces holds the state of each cluster's execution namespace.
	namespaces []namespaceState
	empty      func(cluster int)
	monitor    control.Controller
}

type namespaceState uint8

const (
	active namespaceState = iota
	// withOwnWorks is terminating, with Works of Karmada's own still there, such as those for the cluster proxy.
	withOwnWorks
	terminating
	gone
)

// Start runs the controller.
func Start(p *control.Process, hosts *host.Hosts) control.Controller {
	if p.Karmada.Manager.Disabled["cluster"] {
		return nil
	}
	c := &controller{
		Context:    p.Context,
		clusters:   control.ClientOf[*object.Cluster](p),
		bindings:   control.CacheOf[*object.Binding](p),
		works:      control.ClientOf[*object.Work](p),
		namespaces: make([]namespaceState, len(p.Members)),
	}
	queue := p.NewController(machinery.Config{
		Name: "cluster-controller", Space: &p.ClusterNames, Workers: p.Karmada.Manager.ClusterSyncs, WorkersFlag: "concurrent-cluster-syncs",
		Restores: true, Reconcile: c.Reconcile,
	})
	c.clusters.On(func(old, updated *object.Cluster) { queue.Add(machinery.IDOf(old, updated)) })
	c.empty = c.emptyNamespace
	c.monitor = startMonitor(p, hosts)
	return c
}

// Upstream: Reconcile, syncCluster, updateClusterTaints
func (c *controller) Reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	cluster := c.clusters.Get(id)
	if cluster == nil {
		return machinery.Result{}
	}
	if cluster.Terminating {
		return c.removeCluster(pass, cluster)
	}
	c.namespaces[id] = active
	taints := c.taintClusterByCondition(cluster)
	if slices.Equal(taints, cluster.Spec.Taints) {
		return machinery.Result{}
	}
	clusters, err := c.clusters.Request(pass, &c.Latency.ClusterWrite)
	if err != nil {
		return machinery.Outcome(err)
	}
	pass.Post("TaintClusterSucceed", "cluster")
	return machinery.Outcome(c.SetTaints(clusters, cluster, taints))
}

func (c *controller) taintClusterByCondition(cluster *object.Cluster) []api.Taint {
	status, taints := cluster.Condition("Ready"), cluster.Spec.Taints
	keep := func(key string, wanted bool) {
		if wanted {
			taints = control.WithTaint(taints, api.Taint{Key: key, Effect: api.NoSchedule}, c.Stamp())
		} else {
			taints = control.WithoutTaint(taints, key, api.NoSchedule)
		}
	}
	keep(object.NotReadyTaint, status == "False" || status == "")
	if status != "" {
		keep(object.UnreachableTaint, status == "Unknown")
	}
	return taints
}

// removeCluster uses no taint and no task, so the old copies go without waiting for new ones.
// Upstream: removeCluster, removeExecutionSpace, isTargetClusterRemoved, removeFinalizer
func (c *controller) removeCluster(pass *machinery.Pass, cluster *object.Cluster) machinery.Result {
	id := cluster.ID
	if c.namespaces[id] == active {
		c.namespaces[id] = terminating
		// A scenario does not say whether there are any, and both have been recorded.
		if pass.Stream().Below(0, 2) == 0 {
			c.namespaces[id] = withOwnWorks
		}
		c.After(namespace.Grace, c.empty, int(id))
	}
	if c.namespaces[id] != gone {
		if cluster.Spec.Pull && !cluster.Ready() {
			if err := c.deleteFinalizerForWorks(pass, id); err != nil {
				return machinery.Outcome(err)
			}
		}
		return machinery.Recheck(removalCheck)
	}
	if !c.Release.UnjoinWithoutFailover && (!c.Karmada.Gates.Failover || !c.Karmada.Manager.TaintManager) {
		c.Bug(&c.Release.UnjoinWithoutFailover, c.ClusterName(id), "it is emptied but its removal never ends, as the taint manager is off")
		return machinery.Outcome(errNoIndex)
	}
	if slices.ContainsFunc(c.bindings.All(), func(b *object.Binding) bool { return b != nil && b.TargetContains(id) }) {
		return machinery.Recheck(removalCheck)
	}
	event := object.ClusterEvent(trace.ClusterRemoved, id, "")
	return machinery.Outcome(c.clusters.RemoveFinalizer(pass, &c.Latency.ClusterWrite, cluster, event))
}

func (c *controller) deleteFinalizerForWorks(pass *machinery.Pass, cluster object.ID) (failure error) {
	for _, id := range c.worksIn(cluster, c.works.All()) {
		if work := c.works.Get(id); work != nil && work.Finalizer {
			event := c.CopyNames.Event(trace.CopyAbandoned, id, "the cluster is being removed and its agent does not answer")
			failure = cmp.Or(failure, c.works.RemoveFinalizer(pass, &c.Latency.WorkWrite, work, event))
		}
	}
	return failure
}

// emptyNamespace plays Kubernetes' namespace controller.
func (c *controller) emptyNamespace(cluster int) {
	works := c.works.Truth()
	left := c.worksIn(object.ID(cluster), works.All())
	urgency := sim.Retry
	switch {
	case c.namespaces[cluster] == withOwnWorks:
		c.namespaces[cluster], urgency = terminating, sim.Essential
	case len(left) == 0:
		c.namespaces[cluster] = gone
		c.Touch()
		return
	}
	for _, id := range left {
		if !works.Get(id).Terminating {
			event := c.CopyNames.Event(trace.WorkDeleted, id, "")
			event.Component, urgency = "namespace-controller", sim.Essential
			_ = works.Delete(id, event) // it was listed a moment ago
		}
	}
	c.At(c.Now()+namespace.Recheck, urgency, c.empty, cluster)
}

func (c *controller) worksIn(cluster object.ID, works []*object.Work) (ids []object.ID) {
	for _, work := range works {
		if work != nil && c.CopyNames.Pair(work.ID).Cluster == cluster {
			ids = append(ids, work.ID)
		}
	}
	return ids
}
