package member

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/model/trace"
)

// report writes the copy's status, if it differs.
func (v *copyState) report() {
	if v.reports() {
		status := v.status()
		v.stagger(&status)
		v.writeStatus(status)
	}
}

func (v *copyState) reports() bool { return v.copy != nil && v.spec.HasController() }

func (v *copyState) status() object.CopyStatus {
	if v.spec.Budget != nil {
		return v.budgetStatus()
	}
	status := object.CopyStatus{ObservedGeneration: v.copy.Generation, Desired: v.desired()}
	for i := range v.pods {
		c := &v.pods[i]
		if c.phase != terminating || v.spec.Class == api.StatefulSet {
			status.Replicas += c.Count
		}
		if c.phase != terminating && v.current(c) {
			status.Updated += c.Count
		}
		if c.serving() {
			status.Ready += c.Count
		}
		if c.phase == available {
			status.Available += c.Count
		}
		status.Crashed = status.Crashed || c.phase == unready && v.isCrashed()
	}
	if x := v.extra; x != nil && x.job.outcome != "" {
		status.Finished, status.Crashed = true, x.job.outcome == jobFailed
	}
	status.Up = v.isUp(&status)
	return status
}

func (v *copyState) writeStatus(status object.CopyStatus) {
	if status != v.copy.Status {
		v.copy = v.store.Draft(v.copy)
		v.copy.Status = status
		// The copy was read at this very moment, so the write cannot conflict.
		_ = v.store.Update(v.copy, trace.Event{})
	}
}

// stagger reports the first pod of a cohort ahead of the rest. Real pods never change at the
// very same moment, and each further report costs Karmada requests and restarts its timers.
func (v *copyState) stagger(status *object.CopyStatus) {
	last := &v.copy.Status
	change := status.Ready - last.Ready
	v.staggered = !v.staggered && (change > 1 || change < -1) && status.Replicas == last.Replicas && v.spec.Budget == nil
	if v.staggered {
		status.Ready = last.Ready + min(max(change, -1), 1)
		status.Available = min(status.Ready, max(status.Available, last.Available))
		v.prompt()
	}
}

// desired returns the number of pods that the spec asks for.
func (v *copyState) desired() int32 {
	switch v.spec.Class {
	case api.Plain:
		return 0
	case api.DaemonSet:
		return v.eligibleNodes()
	case api.Operated:
		var pods int32
		for i := range v.components() {
			pods += v.componentReplicas(i)
		}
		return pods
	default:
		return v.replicas()
	}
}

// current reports whether pods are of the newest revision.
func (v *copyState) current(c *cohort) bool {
	switch v.spec.Class {
	case api.Plain:
		return false
	case api.Operated:
		return v.extra != nil && v.extra.revision == v.operatedRevision()
	default:
		return sameRevision(c.template, v.podTemplate())
	}
}

func (v *copyState) recordDeployed() {
	deployed := int32(trace.None)
	if v.copy != nil {
		deployed = v.desired()
	}
	v.series.Set(recorder.Deployed, v.id, deployed)
}

// recordServing counts the serving pods. Those of a deleted copy are as outdated as they were.
func (v *copyState) recordServing() {
	var serving, outdated int32
	for i := range v.pods {
		if c := &v.pods[i]; c.serving() {
			serving += c.Count
			if !v.current(c) {
				outdated += c.Count
			}
		}
	}
	if v.copy == nil {
		outdated = min(v.series.Outdated(v.id), serving)
	}
	v.series.SetServing(v.id, serving, outdated)
}

// publish tells the trace and the rest of the model how the pods have changed, and reports whether they have.
func (v *copyState) publish() bool {
	if !v.changed {
		return false
	}
	serving, waiting := v.sweep()
	v.chargeQuotas(true)
	if before := max(v.series.Count(recorder.Pending, v.id), 0); waiting+before > 0 {
		v.notePending(before, waiting)
		v.series.SetPositive(recorder.Pending, v.id, waiting)
	}
	if v.extra != nil {
		v.unpark()
		v.noteUnstarted()
	}
	if v.relations != nil {
		v.awaitHint()
		v.unparkRelated()
		v.promptBudgets()
	}
	if before := max(v.series.Count(recorder.Serving, v.id), 0); serving != before {
		reason := trace.PodsReady
		if serving < before {
			reason = trace.PodsLost
		}
		v.note(reason, before, serving, "")
	}
	v.recordServing()
	v.Touch()
	for _, watcher := range v.podWatchers {
		watcher(v.id)
	}
	if v.moved {
		v.capacityChanged()
	}
	v.changed, v.moved = false, false
	return true
}

// sweep drops empty cohorts, counts the others, and puts a copy with Pending pods in line for room.
func (v *copyState) sweep() (serving, waiting int32) {
	kept := 0
	for i := range v.pods {
		c := &v.pods[i]
		switch {
		case c.Count == 0:
			continue
		case c.unscheduled():
			waiting += c.Count
		case c.serving():
			serving += c.Count
		}
		if kept != i {
			v.pods[kept] = *c
		}
		kept++
	}
	v.pods = v.pods[:kept]
	if kept == 0 && v.copy == nil {
		v.pods = nil
	}
	if waiting > 0 {
		v.queue()
	}
	return serving, waiting
}

func (v *copyState) note(reason trace.Reason, from, to int32, detail string) {
	if v.Tracing {
		event := v.names.Change(reason, v.id, from, to)
		event.Component, event.Detail = "member", detail
		v.Note(event)
	}
}
