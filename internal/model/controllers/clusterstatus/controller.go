// Package clusterstatus probes each member, and writes its conditions, APIs and resource summary.
//
// Simplified in the status of clusters: credentials never expire and are never refused, which would end the watches too. Nodes
// and pods share one watch.
//
// Upstream: pkg/controllers/status/{cluster_status_controller,cluster_condition_cache}.go
package clusterstatus

import (
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/host"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

type controller struct {
	*control.Context
	hosts   *host.Hosts
	members []control.Member
	queues  host.Workers
	probes  []probes

	inventories []inventory
}

// probes is the controller's memory of one cluster.
type probes struct {
	last      object.ConditionStatus
	flippedAt sim.Time
	cause     int32
	// uncredentialed says that the last row of failures began for want of credentials.
	uncredentialed bool
	// idle is set while the poll may be dormant.
	idle bool
}

// Start runs the controller in every host.
func Start(p *control.Process, hosts *host.Hosts) control.Controller {
	c := &controller{Context: p.Context, hosts: hosts, members: p.Members}
	c.probes, c.inventories = make([]probes, len(p.Members)), make([]inventory, len(p.Members))
	c.queues = hosts.NewWorkers("clusterStatus", hosts.Of, func(h *host.Host) machinery.Config {
		return machinery.Config{
			Name: "cluster-status-controller", Space: &p.ClusterNames, Workers: h.Flags.ClusterSyncs, WorkersFlag: "concurrent-cluster-syncs",
			Prioritised: p.Karmada.Gates.ControllerPriorityQueue, Retry: h.Flags.Retry,
			Surveys: true, Resume: c.resume, Reconcile: c.syncClusterStatus,
		}
	})
	hosts.OnCluster(func(old, updated *object.Cluster) {
		if id := machinery.IDOf(old, updated); machinery.SpecChanged(old, updated) {
			c.queues.Add(id)
		} else {
			c.rouse(id)
		}
	})
	p.Fleet.WatchCapacity(c.rouse)
	for i := range p.Members {
		member := &p.Members[i]
		member.Link.Observe(func() { c.linkChanged(member.ID) })
		member.OnImpairment = append(member.OnImpairment, c.rouse)
		hosts.Of(member.ID).OnStart(func() { c.probes[member.ID], c.inventories[member.ID].frozen = probes{}, nil })
	}
	return c
}

// resume goes on from where an export left a cluster: its last probe agreed with its condition.
func (c *controller) resume(id object.ID) {
	if cluster := c.hosts.Of(id).Clusters.Get(id); cluster != nil {
		c.probes[id].last = object.ConditionOf(cluster.Ready())
		c.queues.Of(id).PollAtRandom(id, c.period(id))
	}
}

func (c *controller) period(id object.ID) time.Duration {
	return c.hosts.Of(id).Flags.StatusUpdateFrequency + c.members[id].Inside.Latency.Probe.Typical()
}

func (c *controller) rouse(id object.ID) {
	if memory := &c.probes[id]; memory.idle {
		memory.idle = false
		c.queues.Of(id).Rouse(id)
	}
}

// syncClusterStatus has no back-off for a failed probe. The next one comes a period after this one has ended.
// Upstream: Reconcile, syncClusterStatus, getClusterHealthStatus
func (c *controller) syncClusterStatus(pass *machinery.Pass, id object.ID) machinery.Result {
	h, memory := c.hosts.Of(id), &c.probes[id]
	cluster := h.Clusters.Get(id)
	if cluster == nil {
		*memory, c.inventories[id].frozen = probes{}, nil
		return machinery.Result{}
	}
	period := c.period(id)
	if c.awaitsClusterController(cluster) {
		return machinery.Result{}
	}
	client := c.hosts.Client(id)
	var ready, reachable bool
	if client.Unusable == nil {
		pass.ExpectsFailure = memory.last == object.ConditionFalse && !cluster.Ready()
		reachable = pass.Reach(client.Link, client.Timeout) == nil
		pass.ExpectsFailure = false
	}
	if client.Unusable == nil || c.Release.ClientFailureUsesTimeout {
		ready = c.thresholdAdjustedReadyCondition(pass, h.Flags, cluster, reachable)
	} else if cluster.Ready() {
		// These releases pass the thresholds by, and so remember nothing of it.
		c.noteProbe(id, false, 0)
		c.Bug(&c.Release.ClientFailureUsesTimeout, c.ClusterName(id), "missing credentials make it not Ready at once, whatever cluster-failure-threshold says")
	}

	if err := pass.QuickRetry(func() error { return c.updateStatusIfNeeded(pass, h, id, ready, reachable) }); err != nil {
		return machinery.Outcome(err)
	}
	switch {
	case ready != reachable || !c.wouldRepeat(h, id, reachable):
		return machinery.Again(period)
	case client.Unusable == nil && client.Link != nil && client.Link.State() == machinery.Dropping:
		return machinery.Recheck(period)
	}
	memory.idle = true
	return machinery.Idle(period)
}

// awaitsClusterController stands for upstream's wait for the finalizer, which a new cluster gets just after its first taint.
// That taint wakes this controller, and its removal is what tells the scheduler of the cluster.
func (c *controller) awaitsClusterController(cluster *object.Cluster) bool {
	return !cluster.Established && cluster.Condition("Ready") == "" && !c.Karmada.Manager.Disabled["cluster"] &&
		control.FindTaint(cluster, object.NotReadyTaint, api.NoSchedule) == nil
}

// thresholdAdjustedReadyCondition follows the probes only once they have agreed for long enough.
func (c *controller) thresholdAdjustedReadyCondition(pass *machinery.Pass, flags *api.ControllerFlags, cluster *object.Cluster, reachable bool) bool {
	id := cluster.ID
	memory := &c.probes[id]
	threshold, flag := flags.FailureThreshold, "cluster-failure-threshold"
	if reachable {
		threshold, flag = flags.SuccessThreshold, "cluster-success-threshold"
	}
	first := memory.last == object.ConditionAbsent
	if observed := object.ConditionOf(reachable); observed != memory.last {
		memory.last, memory.flippedAt = observed, c.Now()
		memory.cause = c.Cause()
		if !first {
			c.noteProbe(id, reachable, threshold)
			pass.Timed(flag, trace.None, id, c.Now(), c.Now()+threshold)
		} else {
			// A first observation starts no clock, so those like it count at once too.
			memory.flippedAt -= threshold
			if !reachable && cluster.Ready() {
				c.noteProbe(id, false, 0)
			}
		}
	}
	if cluster.Condition("Ready") == "" || c.Now() >= memory.flippedAt+threshold {
		return reachable
	}
	return cluster.Ready()
}

// noteProbe records the first of a row of like probes. One that is believed at once has no threshold.
func (c *controller) noteProbe(id object.ID, reachable bool, threshold time.Duration) {
	member, memory := &c.members[id], &c.probes[id]
	event := object.ClusterEvent(trace.ProbeFailed, id, "")
	event.To = int32(threshold / time.Second)
	unusable := c.hosts.Client(id).Unusable
	switch {
	case reachable:
		event.Reason = trace.ProbeSucceeded
	case unusable != nil:
		event.Detail = unusable.Error()
	case threshold == 0 && c.hosts.Of(id).Flags.FailureThreshold > 0:
		event.Detail = "the threshold does not apply to the first probe after a start"
	}
	c.SetCause(member.Link.Cause)
	if unusable != nil || memory.uncredentialed {
		c.SetCause(member.ImpairmentCause)
	}
	c.Note(event)
	memory.cause, memory.uncredentialed = c.Cause(), unusable != nil
}

// status returns a clone with what a pass has found, or nil if nothing differs. The summary and the APIs are frozen unless all is well.
// Upstream: generateReadyCondition, setCurrentClusterStatus
func (c *controller) status(h *host.Host, read *object.Cluster, ready, reachable bool) *object.Cluster {
	condition := api.Condition{Type: "Ready", Status: read.Condition("Ready")}
	if ready {
		condition.Status = "True"
	} else if !reachable {
		condition.Status = "False"
	}
	summary, undiscovered := read.Status.Summary, read.Status.Undiscovered
	listed := api.Condition{Type: api.CompleteAPIEnablements, Status: read.Condition(api.CompleteAPIEnablements)}
	wasListed := listed.Status
	if ready && reachable {
		if h.Flags.ResourceModeling {
			summary = c.summary(read)
		}
		undiscovered, listed.Status = c.members[read.ID].Undiscovered, "True"
		if undiscovered != nil {
			listed.Status = "False"
		}
	}
	sameAPIs := listed.Status == wasListed && undiscovered == read.Status.Undiscovered
	if condition.Status == read.Condition("Ready") && summary == read.Status.Summary && sameAPIs {
		return nil
	}
	updated := read.Clone()
	if listed.Status != wasListed {
		updated.SetCondition(listed)
	}
	updated.SetCondition(condition)
	updated.Status.Summary, updated.Status.Undiscovered = summary, undiscovered
	return updated
}

func (c *controller) updateStatusIfNeeded(pass *machinery.Pass, h *host.Host, id object.ID, ready, reachable bool) error {
	read := h.Clusters.Get(id)
	if read == nil {
		return nil
	}
	updated := c.status(h, read, ready, reachable)
	if updated == nil {
		return nil
	}
	var event trace.Event
	if status := updated.Condition("Ready"); status != read.Condition("Ready") {
		c.SetCause(c.probes[id].cause)
		event = object.ClusterEvent(trace.ClusterNotReady, id, status)
		if ready {
			event = object.ClusterEvent(trace.ClusterReady, id, "")
		}
	}
	if undiscovered := updated.Status.Undiscovered; undiscovered != read.Status.Undiscovered && event.Reason == "" {
		c.SetCause(c.members[id].ImpairmentCause)
		event = discoveryEvent(id, undiscovered)
	}
	return h.Clusters.Write(pass, &c.Latency.ClusterWrite, updated, event)
}

func discoveryEvent(id object.ID, undiscovered *api.Undiscovered) trace.Event {
	switch {
	case undiscovered == nil:
		return object.ClusterEvent(trace.DiscoveryComplete, id, "")
	case undiscovered.All:
		return object.ClusterEvent(trace.DiscoveryFailed, id, "all of them")
	}
	return object.ClusterEvent(trace.DiscoveryFailed, id, strings.Join(undiscovered.APIs, ", "))
}

// wouldRepeat reports whether a pass made now would find what this one did, and have nothing to write.
func (c *controller) wouldRepeat(h *host.Host, id object.ID, reachable bool) bool {
	client := c.hosts.Client(id)
	if answers := client.Unusable == nil && (client.Link == nil || client.Link.State() == machinery.Up); answers != reachable {
		return false
	}
	read := h.Clusters.Get(id)
	return read == nil || c.status(h, read, reachable, reachable) == nil
}
