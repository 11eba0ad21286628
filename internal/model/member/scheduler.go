package member

import (
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/member/nodes"
	"github.com/karmasim/karmasim/internal/warn"
)

// create makes pods, and gives nodes to those that fit.
func (v *copyState) create(pods cohort) {
	if pods.Count == 0 {
		return
	}
	pods.template = v.withPriority(pods.template)
	pods.created, pods.readyChanged = v.Now(), v.Now()
	pods.due = never
	v.changed, v.moved = true, true
	v.nodes.Wait(pods.request(), pods.Count)
	v.warnOfUnknownLabels(pods.template)
	if pods.template.Rules != nil || v.relations != nil {
		v.enterTemplate(pods.template)
		v.dropHint()
	}
	if pods.Width > 0 {
		v.pods = append(v.pods, pods)
		if !v.bindPinned(len(v.pods) - 1) {
			v.askToPreempt(pods.template)
		}
		return
	}
	v.yieldTo(pods.template.Priority)
	if v.export != nil {
		v.bindAsExported(&pods)
	}
	v.bind(&pods, false)
	v.leavePending(&pods)
}

// bind moves as many pods as fit out of a Pending cohort, into new ones at the end of the list.
// Pods that are known to run get a node whether they fit or not.
func (v *copyState) bind(waiting *cohort, knownToRun bool) {
	first, needs := len(v.pods), &waiting.template.Needs
	if waiting.Count == 0 || v.awaits(waiting.template.References.Claims) {
		return
	}
	var filter *nodes.Filter
	if v.relations != nil && v.nodes.HasRoom(needs) {
		filter = v.filterFor(waiting.template).forNodes()
	}
	for waiting.Count > 0 {
		pool, row := v.nodes.Place(needs, waiting.Count, filter)
		if row.Count == 0 && knownToRun && filter != nil {
			pool, row = v.nodes.Place(needs, waiting.Count, nil)
		}
		if row.Count == 0 && knownToRun {
			pool, row = v.nodes.Squeeze(needs)
		}
		if row.Count == 0 {
			break
		}
		placed, last := v.splitFirst(waiting, row.Count), len(v.pods)-1
		if last < first || int(v.pods[last].pool) != pool || !v.pods[last].Extend(row, v.spec.Class != api.StatefulSet) {
			placed.pool, placed.Span = uint16(pool), row
			v.pods = append(v.pods, placed)
		}
	}
	for i, end := first, len(v.pods); i < end; i++ {
		v.run(i)
	}
}

// splitFirst takes up to so many pods off the front of a cohort that has no nodes.
func (v *copyState) splitFirst(waiting *cohort, count int32) cohort {
	front := *waiting
	front.Count = min(max(count, 0), waiting.Count)
	waiting.Count -= front.Count
	if v.spec.Class == api.StatefulSet {
		waiting.ordinal += front.Count
	}
	return front
}

// bindPinned is bind for pods that each belong on one node. It reports whether all have got theirs.
func (v *copyState) bindPinned(i int) (all bool) {
	pinned := v.pods[i]
	if v.awaits(pinned.template.References.Claims) {
		return false
	}
	v.pods[i].Count, all = 0, true
	filter := v.filterFor(pinned.template).forNodes()
	first, lastFitted := len(v.pods), false
	for rest := pinned.Span; rest.Count > 0; {
		row, fits := v.nodes.Probe(int(pinned.pool), rest, pinned.request(), filter)
		all = all && fits
		rest = nodes.Row(row.End(), rest.Count-row.Count)
		if len(v.pods) > first && fits == lastFitted {
			v.pods[len(v.pods)-1].Extend(row, false)
			continue
		}
		part := pinned
		part.Span, lastFitted = row, fits
		if fits {
			part.phase = unready
		}
		v.pods = append(v.pods, part)
	}
	for k, end := first, len(v.pods); k < end; k++ {
		if c := &v.pods[k]; c.phase != pending {
			v.nodes.Occupy(int(c.pool), c.Span, c.request())
			v.run(k)
		}
	}
	return all
}

// run starts a cohort that has just got its nodes.
func (v *copyState) run(i int) {
	v.seat(&v.pods[i])
	v.startPods(i)
}

func (v *copyState) seat(c *cohort) {
	v.nodes.Wait(c.request(), -c.Count)
	c.started, c.readyChanged = v.Now(), v.Now()
	v.moved = true
	v.moveIn(c)
}

// queue puts the copy in line for room.
func (v *copyState) queue() {
	if !v.queued {
		v.queued, v.waiting = true, append(v.waiting, v.id)
	}
}

// offerRoom gives the Pending pods another try, once the present work is done.
func (c *Cluster) offerRoom() {
	if len(c.waiting) > 0 && !c.retrying && !c.dead {
		c.retrying = true
		c.After(0, c.retry, int(c.clusterID))
	}
}

func (c *Cluster) retryPending() {
	c.retrying = false
	if c.dead {
		return
	}
	cause, line := c.Cause(), c.waiting
	if c.prioritised {
		c.sortByPriority(line)
	}
	// Publishing puts those that still wait back in line, never ahead of where this loop reads.
	c.waiting = line[:0]
	for _, id := range line {
		if c.workloads.at(id).isParked() {
			c.waiting = append(c.waiting, id)
			continue
		}
		v := c.open(id)
		v.queued = false
		c.SetCause(cause)
		v.scheduleAgain()
	}
}

// scheduleAgain is the scheduler's next try with the copy's Pending pods.
func (v *copyState) scheduleAgain() {
	if v.isOverlooked() {
		v.queue()
		v.notePending(v.pendingCount(), v.pendingCount())
		return
	}
	v.bindPending()
	v.preempt()
	for i := range v.pods {
		v.askForNodes(&v.pods[i])
	}
	if v.changed {
		v.close()
		return
	}
	// Where pods can lack only room, there is nothing more to note.
	if _, waiting := v.sweep(); waiting > 0 && (v.relations != nil || v.extra != nil || v.grows) {
		v.park()
		v.awaitHint()
		v.notePending(waiting, waiting)
		v.setAlarm()
	}
}

func (v *copyState) bindPending() {
	var failed *api.PodTemplate
	for i := range len(v.pods) {
		switch waiting := v.pods[i]; {
		case !waiting.seeksNode():
		case waiting.Width > 0:
			v.bindPinned(i)
		case waiting.template != failed:
			v.bind(&waiting, false)
			if v.pods[i] = waiting; waiting.Count > 0 {
				failed = waiting.template
			}
		}
	}
}

func (v *copyState) leavePending(pods *cohort) {
	if pods.Count == 0 {
		return
	}
	v.askForNodes(pods)
	v.pods = append(v.pods, *pods)
	v.askToPreempt(pods.template)
	if !v.nodes.CanEverHold(&pods.template.Needs) {
		v.series.Warn(warn.PodsFitNoNode, fmt.Sprintf(
			"%s: its pods stay Pending, since not even an empty node has the resources, labels and taints that they need; "+
				"if the real cluster has such nodes, describe them under its nodes", v.names.Name(v.id)))
	}
	v.warnOfMissingTopology(pods.template.Rules)
}

// askToPreempt is for new pods that are left Pending. They preempt once their controller's pass is over.
func (v *copyState) askToPreempt(pod *api.PodTemplate) {
	v.warnOfUnknownClass()
	if v.mayPreempt(pod) {
		v.queue()
		v.offerRoom()
	}
}
