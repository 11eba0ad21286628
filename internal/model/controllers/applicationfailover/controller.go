// Package applicationfailover evicts a workload from a cluster where it has been Unhealthy for too long.
//
// Simplified in application failover: namespaced and cluster-scoped bindings share their workers. There is no idle timer for an
// Unhealthy cluster that is no longer a target.
//
// Upstream: pkg/controllers/applicationfailover/{rb_application_failover_controller,common}.go
package applicationfailover

import (
	"errors"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/eviction"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

var errGateOff = errors.New("purgeMode Gracefully needs the feature gate GracefulEviction")

type controller struct {
	*control.Context
	bindings *machinery.Cache[*object.Binding]

	interpreter *interpreter.Interpreter

	queue   *machinery.Worker
	evictor eviction.Evictor
	// unhealthy holds, by binding, when each cluster was first seen Unhealthy.
	unhealthy map[object.ID][]unhealthyCluster
}

type unhealthyCluster struct {
	cluster object.ID
	since   sim.Time
	cause   int32
}

// Start runs the controller.
func Start(p *control.Process) control.Controller {
	if p.Karmada.Manager.Disabled["applicationFailover"] {
		return nil
	}
	c := &controller{
		Context:   p.Context,
		evictor:   eviction.New(p),
		unhealthy: map[object.ID][]unhealthyCluster{},
		bindings:  control.CacheOf[*object.Binding](p),

		interpreter: interpreter.New(p),
	}
	c.queue = p.NewController(machinery.Config{
		Name: "application-failover-controller", Space: &p.TemplateNames, Workers: p.Karmada.Manager.BindingSyncs, WorkersFlag: "concurrent-resourcebinding-syncs",
		Reconcile: c.syncBinding,
	})
	c.bindings.On(func(old, updated *object.Binding) {
		if settingsOf(old) != nil || settingsOf(updated) != nil {
			c.queue.Add(machinery.IDOf(old, updated))
		}
	})
	p.OnStart(func() { clear(c.unhealthy) })
	return c
}

func settingsOf(b *object.Binding) *api.ApplicationFailover {
	if b == nil || b.Policy == nil || b.Policy.Failover == nil {
		return nil
	}
	return b.Policy.Failover.Application
}

// Upstream: Reconcile, bindingFilter, syncBinding, deleteIrrelevantClusters
func (c *controller) syncBinding(pass *machinery.Pass, id object.ID) machinery.Result {
	b := c.bindings.Get(id)
	settings := settingsOf(b)
	if settings == nil || !b.Policy.PropagateDeps || len(b.AggregatedStatus) == 0 || !c.interpreter.HasHealthRule(b.Source) {
		delete(c.unhealthy, id)
		return machinery.Result{}
	}
	due, next := c.detectFailure(b, settings.Toleration())
	if err := c.evictBinding(pass, b, settings, due); err != nil {
		return machinery.Outcome(err)
	}
	c.unhealthy[id] = slices.DeleteFunc(c.unhealthy[id], func(s unhealthyCluster) bool {
		entry := b.StatusItem(s.cluster)
		return !b.TargetContains(s.cluster) || entry != nil && entry.Health != object.Unhealthy || slices.Contains(due, s)
	})
	return machinery.Deadline(next)
}

// detectFailure returns the clusters that have been Unhealthy for too long, and when to look again.
// None is due in the pass that first sees it so, and with a toleration of 0 no timer is set.
// Upstream: detectFailure, distinguishUnhealthyClustersWithOthers
func (c *controller) detectFailure(b *object.Binding, toleration time.Duration) (due []unhealthyCluster, next time.Duration) {
	var waits []time.Duration
	for _, entry := range b.AggregatedStatus {
		if entry.Health != object.Unhealthy || b.ClusterInGracefulEvictionTasks(entry.Cluster) {
			continue
		}
		known := c.unhealthy[b.ID]
		switch i := slices.IndexFunc(known, func(u unhealthyCluster) bool { return u.cluster == entry.Cluster }); {
		case i < 0:
			c.setTimeStamp(b, entry.Cluster, toleration)
			if b.TargetContains(entry.Cluster) {
				waits = append(waits, toleration)
			}
		case c.Now() > known[i].since+toleration:
			due = append(due, known[i])
		case toleration > 0 && c.Now() == known[i].since+toleration:
			// A real clock never hits the very moment, at which no wait is left and so no timer would be set.
			waits = append(waits, time.Nanosecond)
		default:
			waits = append(waits, toleration-(c.Now()-known[i].since).Truncate(time.Second))
		}
	}
	if len(waits) == 0 {
		return due, 0
	}
	return due, slices.Min(waits)
}

func (c *controller) setTimeStamp(b *object.Binding, cluster object.ID, toleration time.Duration) {
	defer c.SetCause(c.Cause())
	if b.TargetContains(cluster) {
		c.Note(trace.Event{Reason: trace.UnhealthyNoted, Workload: b.ID, Cluster: cluster, To: int32(toleration / time.Second)})
	}
	c.unhealthy[b.ID] = append(c.unhealthy[b.ID], unhealthyCluster{cluster, c.Now(), c.Cause()})
}

func (c *controller) evictBinding(pass *machinery.Pass, b *object.Binding, settings *api.ApplicationFailover,
	due []unhealthyCluster) error {
	var tasks []object.GracefulEvictionTask
	for _, s := range due {
		if !b.TargetContains(s.cluster) {
			continue
		}
		c.SetCause(s.cause)
		task, err := c.buildTaskOptions(b, settings, s.cluster)
		if err != nil {
			if c.queue.Failures(b.ID) == 0 {
				c.evictor.ReportFailure(b.ID, s.cluster, err)
			}
			return err
		}
		tasks = append(tasks, task)
	}
	if len(tasks) == 0 {
		return nil
	}
	err := c.evictor.Evict(pass, b, tasks)
	for _, evicted := range c.Hooks.Evicted {
		if err == nil {
			err = evicted(b.ID, tasks, c.taskFor)
		}
	}
	return err
}

// taskFor is a control.TaskMaker. It does without state that cannot be read.
func (c *controller) taskFor(b *object.Binding, from object.ID) (task object.GracefulEvictionTask, ok bool) {
	settings := settingsOf(b)
	if settings != nil {
		task, _ = c.buildTaskOptions(b, settings, from)
	}
	return task, settings != nil
}

func (c *controller) buildTaskOptions(b *object.Binding, settings *api.ApplicationFailover,
	cluster object.ID) (task object.GracefulEvictionTask, err error) {
	task = object.GracefulEvictionTask{
		FromCluster: cluster, PurgeMode: settings.PurgeMode, ByApplication: true, ClustersBeforeFailover: b.Clusters,
	}
	switch settings.PurgeMode {
	case api.Gracefully:
		if !c.Karmada.Gates.GracefulEviction {
			return task, errGateOff
		}
		task.GracePeriodSeconds = settings.GracePeriodSeconds
	case api.Never:
		task.SuppressDeletion = new(true)
	case api.Directly:
	}
	task.PreservedLabelState, err = c.evictor.PreserveState(b, cluster, settings.StatePreservation)
	return task, err
}
