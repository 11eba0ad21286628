// Package execution is the execution controller: it makes each member's object match its Work.
//
// Only a Work's own changes wake it. What failed while a cluster was away waits for its
// next retry, however long ago the cluster came back.
//
// Simplified in the execution controller: labels and annotations that others add to a copy are lost at the next update, unless
// the kind has a script for Retain. There is no second read before a copy is created, and the version last written is remembered
// after a deletion.
//
// Upstream: pkg/controllers/execution/execution_controller.go
// Upstream: vendor/k8s.io/client-go/util/retry/util.go
package execution

import (
	"cmp"
	"errors"

	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/host"
	"github.com/karmasim/karmasim/internal/model/controllers/objectwatcher"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

var (
	errNotReady          = errors.New("the cluster is not Ready")
	errNothingToPreserve = errors.New("it is to be preserved, and does not exist")
)

type controller struct {
	*control.Context
	hosts     *host.Hosts
	members   []control.Member
	objects   *objectwatcher.Watcher
	queues    host.Workers
	restoring func(copyID object.ID) bool
}

// Start runs the controller in every host.
func Start(p *control.Process, hosts *host.Hosts, objects *objectwatcher.Watcher) control.Controller {
	c := &controller{Context: p.Context, hosts: hosts, members: p.Members, objects: objects, restoring: p.Restoring}
	c.queues = hosts.NewWorkers("execution", hosts.OfCopy, func(h *host.Host) machinery.Config {
		return machinery.Config{
			Name: "execution-controller", Space: &p.CopyNames, Workers: h.Flags.WorkSyncs, WorkersFlag: "concurrent-work-syncs",
			Prioritised: p.Karmada.Gates.ControllerPriorityQueue, Retry: h.Flags.Retry, Restores: true, Reconcile: c.Reconcile,
			Futile: c.futile,
		}
	})
	hosts.OnWork(func(old, updated *object.Work) {
		if machinery.SpecChanged(old, updated) {
			c.queues.Add(machinery.IDOf(old, updated))
		}
	})
	if p.Release.ExecutionRepairsDrift {
		objects.Cache.On(c.copyChanged)
	}
	return c
}

func (c *controller) copyChanged(old, updated *object.Copy) {
	if old == nil || !old.Managed || updated != nil && updated.Manifest == old.Manifest {
		return
	}
	if work := c.hosts.OfCopy(old.ID).Works.Get(old.ID); work != nil && (updated == nil || c.objects.NeedsUpdate(work, updated)) {
		c.queues.Add(old.ID)
	}
}

func (c *controller) Reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	h := c.hosts.OfCopy(id)
	work := h.Works.Get(id)
	if work == nil {
		return machinery.Result{}
	}
	cluster := h.Clusters.Get(c.CopyNames.Pair(id).Cluster)
	var err error
	switch {
	case cluster == nil:
		err = errNotReady
	case work.Terminating:
		err = c.handleWorkDelete(pass, work, cluster)
	default:
		err = c.dispatch(pass, h, work, cluster)
	}
	staleRead := errors.Is(err, machinery.ErrConflict) || errors.Is(err, machinery.ErrNotFound)
	if err != nil && !staleRead && c.queues.Of(id).Failures(id) == 0 {
		c.Note(c.CopyNames.Event(trace.DispatchHeld, id, err.Error()))
	}
	return machinery.Outcome(err)
}

// futile picks the passes that would get no further than to find their cluster not Ready.
func (c *controller) futile(id object.ID) error {
	h := c.hosts.OfCopy(id)
	work, cluster := h.Works.Get(id), h.Clusters.Get(c.CopyNames.Pair(id).Cluster)
	switch {
	case work == nil || cluster == nil || cluster.Ready():
	case work.Terminating && !work.Preserve && !cluster.Terminating,
		!work.Terminating && !work.Suspended && work.Dispatching == object.ConditionTrue && !c.restoring(id):
		return errNotReady
	}
	return nil
}

// Upstream: updateWorkDispatchingConditionIfNeeded, syncWork, syncToClusters
func (c *controller) dispatch(pass *machinery.Pass, h *host.Host, work *object.Work, cluster *object.Cluster) error {
	dispatching := object.ConditionOf(!work.Suspended)
	if work.Dispatching != dispatching {
		if err := h.SetDispatching(pass, work.ID, dispatching); err != nil {
			return err
		}
		pass.Post("WorkDispatching", "work")
		// Upstream reads the Work again into the same variable, so the pass goes on with the newer one.
		work = h.Works.Get(work.ID)
		if work == nil {
			return machinery.ErrNotFound
		}
	}
	if !c.restoring(work.ID) {
		if work.Suspended {
			c.Aside(c.CopyNames.Event(trace.DispatchHeld, work.ID, c.suspension(work)))
			return nil
		}
		if !cluster.Ready() {
			return errNotReady
		}
	}
	var failure error
	if c.Release.MemberUpdateQuickRetry {
		failure = pass.QuickRetry(func() error { return c.tryCreateOrUpdateWorkload(pass, work) })
		if isInterrupted(pass, failure) {
			c.tellLostWrite(work.ID)
			failure = nil
		}
	} else {
		failure = c.tryCreateOrUpdateWorkload(pass, work)
	}
	err := h.UpdateAppliedCondition(pass, work.ID, failure == nil)
	pass.Post("SyncSucceed", "work", "template")
	return cmp.Or(failure, err)
}

// isInterrupted picks the errors that RetryOnConflict takes for the end of its own tries, so that it returns their last conflict: none.
// A dial has two timers for one moment, and its error is such only if that of its context wins.
// Upstream: OnError, Interrupted
func isInterrupted(pass *machinery.Pass, err error) bool {
	return errors.Is(err, machinery.ErrTimeout) || errors.Is(err, machinery.ErrDialTimeout) && pass.Stream().Below(0, 2) == 0
}

// tellLostWrite does not warn of a dead member, whose copies are as a rule evicted.
func (c *controller) tellLostWrite(id object.ID) {
	const why = "its write timed out, which Karmada takes for success from v1.17 on, so it is not sent again until its Work changes"
	c.Aside(c.CopyNames.Event(trace.DispatchHeld, id, why))
	if !c.members[c.CopyNames.Pair(id).Cluster].Dead {
		c.Warn(warn.WriteLost, c.CopyNames.Name(id)+": "+why)
	}
}

func (c *controller) suspension(work *object.Work) string {
	if !work.Claim.Held() {
		return "dispatch is suspended by spec.suspension of its binding"
	}
	return "dispatch is suspended by spec.suspension of its binding, under " + c.PolicyNames.Name(work.Claim.Policy)
}

func (c *controller) tryCreateOrUpdateWorkload(pass *machinery.Pass, work *object.Work) error {
	read, err := c.objects.Read(pass, work.ID)
	switch {
	case err != nil:
		return err
	case read == nil:
		return c.objects.Create(pass, work)
	}
	return c.objects.Update(pass, work, read)
}

// Upstream: handleWorkDelete, tryDeleteWorkload, removeFinalizer
func (c *controller) handleWorkDelete(pass *machinery.Pass, work *object.Work, cluster *object.Cluster) error {
	var err error
	var event trace.Event
	switch {
	case work.Preserve:
		err = c.cleanupPolicyClaimMetadata(pass, work)
	case cluster.Ready():
		err = c.objects.Delete(pass, work.ID)
	case cluster.Terminating:
		event = c.CopyNames.Event(trace.CopyAbandoned, work.ID, "the cluster is being removed and is not Ready")
	default:
		err = errNotReady
	}
	if err != nil {
		return err
	}
	return c.hosts.OfCopy(work.ID).Works.RemoveFinalizer(pass, &c.Latency.WorkWrite, work, event)
}

// cleanupPolicyClaimMetadata needs an object that it may update. Without one it fails for ever, and the Work stays.
func (c *controller) cleanupPolicyClaimMetadata(pass *machinery.Pass, work *object.Work) error {
	read, err := c.objects.Read(pass, work.ID)
	if err != nil {
		return err
	}
	err = errNothingToPreserve
	if read != nil {
		err = c.objects.Abandon(pass, work, read)
	}
	if c.objects.Truth(work.ID) == nil || objectwatcher.Lasting(err) {
		c.Warn(warn.PreservedWorkStuck, "the Work of "+c.CopyNames.Name(work.ID)+" cannot be deleted, "+
			"and so no new one can be made there: preserveResourcesOnDeletion needs a copy that Karmada can update. "+
			"Real Karmada needs its finalizer removed by hand")
	}
	return err
}
