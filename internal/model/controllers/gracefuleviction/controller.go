// Package gracefuleviction ends eviction tasks, which lets the old copies go.
//
// Simplified in graceful eviction: namespaced and cluster-scoped bindings share their workers. A patch of a binding drops
// preserved state.
//
// Upstream: pkg/controllers/gracefuleviction/{rb_graceful_eviction_controller,evictiontask}.go
package gracefuleviction

import (
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

const never sim.Time = math.MaxInt64

const timeoutFlag = "graceful-eviction-timeout"

type controller struct {
	*control.Context
	bindings control.Client[*object.Binding]

	// lastWait holds, by binding, the last reason given for keeping a task.
	lastWait []control.Why
}

// Start runs the controller.
func Start(p *control.Process) control.Controller {
	if p.Karmada.Manager.Disabled["gracefulEviction"] {
		return nil
	}
	c := &controller{Context: p.Context, bindings: control.ClientOf[*object.Binding](p)}
	queue := p.NewController(machinery.Config{
		Name: "graceful-eviction-controller", Space: &p.TemplateNames, Workers: p.Karmada.Manager.BindingSyncs, WorkersFlag: "concurrent-resourcebinding-syncs",
		Reconcile: c.syncBinding,
	})
	hasTasks := func(b *object.Binding) bool { return b != nil && len(b.GracefulEvictionTasks) > 0 }
	c.bindings.On(func(old, updated *object.Binding) {
		if hasTasks(updated) {
			queue.Add(updated.ID)
		} else if hasTasks(old) {
			queue.Withdraw(old.ID)
		}
		for _, watchers := range c.Hooks.Watchers {
			for _, id := range watchers(machinery.IDOf(old, updated)) {
				if hasTasks(c.bindings.Get(id)) {
					queue.Add(id)
				}
			}
		}
	})
	return c
}

// syncBinding judges every task from one cached binding. It reads no Work and no Cluster.
// Upstream: Reconcile, syncBinding, assessEvictionTasks, nextRetry
func (c *controller) syncBinding(pass *machinery.Pass, id object.ID) machinery.Result {
	b := c.bindings.Get(id)
	if b == nil || b.Terminating || len(b.GracefulEvictionTasks) == 0 {
		return machinery.Result{}
	}
	awaited := Awaited(b, &c.Hooks)
	var waitingFor control.Why
	// Most passes write nothing, so their lists start on the stack.
	kept, ended := make([]object.GracefulEvictionTask, 0, 8), make([]trace.Event, 0, 2)
	var stamped bool
	next, inherited := never, c.Karmada.Manager.GracefulEvictionTimeout
	for _, task := range b.GracefulEvictionTasks {
		timeout := c.Karmada.Manager.GracefulEvictionTimeout
		if task.GracePeriodSeconds != nil {
			timeout = time.Duration(*task.GracePeriodSeconds) * time.Second
		}
		var ending control.Ending
		if task.Created == object.Unset {
			task.Created, stamped = c.Stamp(), true
			if task.PurgeMode == api.Directly {
				pass.Timed(timeoutFlag, id, task.FromCluster, task.Created, task.Created+timeout)
			}
		} else {
			// Older releases judge a task without a grace period by that of the one before, but set the timer by its own.
			if task.GracePeriodSeconds != nil || c.Release.GracePeriodStaysWithItsTask {
				inherited = timeout
			}
			ending = c.ending(b, task, awaited)
			fact := assessSingleTask(&task, inherited, c.Now(), ending.Ends)
			if (fact == trace.NoFact) != (assessSingleTask(&task, timeout, c.Now(), ending.Ends) == trace.NoFact) {
				c.BugOf(&c.Release.GracePeriodStaysWithItsTask, id, "an eviction is held to the grace period of the one before it")
			}
			if fact == trace.TaskTimedOut && task.PurgeMode != api.Directly && task.GracePeriodSeconds == nil {
				pass.Timed(timeoutFlag, id, task.FromCluster, task.Created, c.Now())
			}
			if fact != trace.NoFact {
				ended = append(ended, endedEvent(id, task.FromCluster, fact, ending.Why))
				continue
			}
		}
		if len(kept) == 0 {
			waitingFor = ending.Why
		}
		kept = append(kept, task)
		due := task.Created + timeout
		if ending.AskAgainIn > 0 {
			due = min(due, c.Now()+ending.AskAgainIn)
		}
		if task.SuppressDeletion == nil {
			next = min(next, due)
		}
	}
	if stamped || len(ended) > 0 {
		if err := c.patch(pass, b, kept, ended); err != nil {
			return machinery.Outcome(err)
		}
	} else {
		c.explainWait(b, waitingFor)
	}
	if next == never {
		return machinery.Result{}
	}
	return machinery.Deadline(next - c.Now())
}

func (c *controller) patch(pass *machinery.Pass, read *object.Binding, kept []object.GracefulEvictionTask,
	ended []trace.Event) error {
	bindings, err := c.bindings.Request(pass, &c.Latency.BindingWrite)
	if err != nil {
		return err
	}
	live := bindings.Get(read.ID)
	if live == nil {
		return nil
	}
	if c.Release.LockedEvictionPatch && live.Version != read.Version {
		return machinery.ErrConflict
	}
	for range ended {
		pass.Post("EvictWorkloadFromClusterSucceed", "binding", "template")
	}
	same := func(a, b object.GracefulEvictionTask) bool {
		return a.FromCluster == b.FromCluster && a.Created == b.Created
	}
	if slices.EqualFunc(live.GracefulEvictionTasks, kept, same) {
		return nil
	}
	b := machinery.Revise(live)
	b.GracefulEvictionTasks = append([]object.GracefulEvictionTask{}, kept...)
	for _, task := range live.GracefulEvictionTasks {
		if !read.ClusterInGracefulEvictionTasks(task.FromCluster) {
			c.BugOf(&c.Release.LockedEvictionPatch, b.ID, "a new eviction task is erased by the update of an earlier one")
			ended = append(ended, endedEvent(b.ID, task.FromCluster, trace.TaskErased, control.Why{}))
		}
	}
	var last trace.Event
	for _, event := range ended {
		if live.ClusterInGracefulEvictionTasks(event.Cluster) {
			c.Aside(last)
			last = event
		}
	}
	*machinery.Slot(&c.lastWait, b.ID) = control.Why{}
	return bindings.Update(b, last)
}

func (c *controller) explainWait(b *object.Binding, why control.Why) {
	if last := machinery.Slot(&c.lastWait, b.ID); *last != why {
		*last = why
		from := b.GracefulEvictionTasks[0].FromCluster
		c.Aside(why.Explain(trace.Event{Reason: trace.EvictionWaiting, Workload: b.ID, Cluster: from}))
	}
}

// ending says whether a stamped task ends on health, given what its binding awaits.
func (c *controller) ending(b *object.Binding, task object.GracefulEvictionTask, awaited string) control.Ending {
	if task.SuppressDeletion != nil {
		return control.Ending{Why: control.Why{Reason: "a user to release it, as its purge mode is Never"}}
	}
	ending := control.Ending{Ends: awaited == "", Why: control.Why{Reason: awaited}}
	for _, revise := range c.Hooks.EndEviction {
		ending = revise(b, task, ending)
	}
	return ending
}

func endedEvent(binding, from object.ID, fact trace.Fact, why control.Why) trace.Event {
	event := trace.Event{Reason: trace.EvictionEnded, Workload: binding, Cluster: from, Fact: fact}
	if fact == trace.TaskReplaced && why != (control.Why{}) {
		event.Fact = trace.TaskEndedByExtension
		return why.Explain(event)
	}
	return event
}
