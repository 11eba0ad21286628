package workstatus

import (
	"errors"

	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/host"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

var errNotReady = errors.New("the cluster is not Ready, and the next try waits out a back-off")

// startInformers runs the half of the controller that watches members again after a restart. Until then it has nothing to do.
func (c *controller) startInformers(p *control.Process) {
	c.held = make([]bool, len(p.Members))
	c.informers = c.hosts.NewWorkers("workStatus", c.hosts.OfCopy, func(h *host.Host) machinery.Config {
		return machinery.Config{
			Name: "work-status-informers", Space: &p.CopyNames, Workers: h.Flags.WorkSyncs, WorkersFlag: "concurrent-work-syncs",
			Prioritised: p.Karmada.Gates.ControllerPriorityQueue, Retry: h.Flags.Retry, Reconcile: c.registerInformersAndStart,
		}
	})
	c.hosts.OnWork(func(_, updated *object.Work) {
		if updated != nil && c.objects.LostWatch(updated.ID) != nil {
			c.informers.Add(updated.ID)
		}
	})
}

// Upstream: Reconcile, registerInformersAndStart, getSingleClusterManager
func (c *controller) registerInformersAndStart(_ *machinery.Pass, id object.ID) machinery.Result {
	h, cluster := c.hosts.OfCopy(id), c.CopyNames.Pair(id).Cluster
	work, watch := h.Works.Get(id), c.objects.LostWatch(id)
	if watch == nil || work == nil || work.Terminating || work.Applied != object.ConditionTrue {
		return machinery.Result{}
	}
	err := c.hosts.Client(cluster).Unusable
	if err == nil && !h.Clusters.Get(cluster).Ready() {
		err = errNotReady
	}
	wasHeld := c.held[cluster]
	c.held[cluster] = err != nil
	switch {
	case err != nil && !wasHeld:
		c.Note(object.ClusterEvent(trace.WatchHeld, cluster, err.Error()))
	case err == nil && wasHeld:
		c.Note(object.ClusterEvent(trace.WatchResumed, cluster, work.Spec.Kind))
	}
	if err == nil {
		watch.Begin()
	}
	return machinery.Outcome(err)
}
