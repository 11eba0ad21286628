package member

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/member/nodes"
	"github.com/karmasim/karmasim/internal/sim"
)

// phase is where pods are in their life. A scale-down takes the earlier phases first.
type phase uint8

const (
	pending phase = iota
	// nominated pods are Pending too, but hold the node on which the pods that they have preempted shut down.
	nominated
	unready
	// ready pods serve, and turn available after minReadySeconds.
	ready
	available
	terminating
)

// cohort is a number of pods of one copy that are alike in all but their nodes, and so are kept and moved as one.
// publish drops a cohort that has no pods left.
type cohort struct {
	template *api.PodTemplate
	// started is when they got their nodes or, until then, when new nodes were asked for.
	created, started, readyChanged sim.Time
	// due is when they leave their phase by themselves, and cause the event that led there.
	due   sim.Time
	cause int32
	// Pending pods have nodes in their span only if they belong on those and no others, as a DaemonSet's do.
	nodes.Span
	// ordinal is that of a StatefulSet's first pod. Such a cohort is always a row.
	ordinal int32
	pool    uint16
	// part is the index of an operator's component.
	part  uint8
	phase phase
}

func (c *cohort) serving() bool { return c.phase == ready || c.phase == available }

func (c *cohort) unscheduled() bool { return c.phase <= nominated }

// seeksNode is true of the pods that the scheduler tries to place.
func (c *cohort) seeksNode() bool { return c.phase == pending && c.Count > 0 && c.pool != noPool }

func (c *cohort) request() *api.Resources { return &c.template.Needs.Request }

// selection picks pods that are not terminating: those of one part and, unless template is nil, of its revision.
type selection struct {
	template *api.PodTemplate
	part     uint8
}

func (s selection) has(c *cohort) bool {
	live := c.Count > 0 && c.phase != terminating
	return live && c.part == s.part && (s.template == nil || sameRevision(s.template, c.template))
}

func sameRevision(a, b *api.PodTemplate) bool { return a == b || a.Revision == b.Revision }

// count returns the number of selected pods, and how many of them are available.
func (v *copyState) count(selected selection) (pods, availablePods int32) {
	for i := range v.pods {
		if c := &v.pods[i]; selected.has(c) {
			pods += c.Count
			if c.phase == available {
				availablePods += c.Count
			}
		}
	}
	return pods, availablePods
}

// pendingCount counts the pods that have not been scheduled.
func (v *copyState) pendingCount() (pods int32) {
	for i := range v.pods {
		if v.pods[i].unscheduled() {
			pods += v.pods[i].Count
		}
	}
	return pods
}

// active counts the pods of all parts that are not terminating.
func (v *copyState) active() (pods int32) {
	for i := range v.pods {
		if v.pods[i].phase != terminating {
			pods += v.pods[i].Count
		}
	}
	return pods
}

// manageReplicas creates or deletes pods until so many are selected, as a ReplicaSet does.
func (v *copyState) manageReplicas(selected selection, template *api.PodTemplate, wanted int32) {
	switch have, _ := v.count(selected); {
	case have < wanted:
		template, admitted := v.admit(template, selected.part, wanted-have)
		v.create(cohort{template: template, part: selected.part, Span: nodes.Span{Count: v.allowance(admitted)}})
	case have > wanted:
		v.deleteCheapest(selected, have-wanted)
	}
}

func (v *copyState) deleteAll() {
	for i := range len(v.pods) {
		v.deleteLast(i, v.pods[i].Count)
	}
}

// deleteLast deletes the last pods of a cohort. They hold their nodes until they have shut down.
func (v *copyState) deleteLast(i int, count int32) {
	if count == 0 || v.pods[i].phase == terminating {
		return
	}
	for _, leaving := range v.cut(i, count) {
		if leaving.Count == 0 {
			continue
		}
		if !leaving.unscheduled() {
			if shutdown := v.draw(&v.Latency.PodShutdown, shutdownDraws); shutdown > 0 {
				v.moveOut(&leaving)
				v.enter(&leaving, terminating, v.Now()+shutdown)
				v.moveIn(&leaving)
				v.pods = append(v.pods, leaving)
				continue
			}
		}
		v.remove(&leaving)
	}
}

// cut takes the last pods out of a cohort, as two of which either may be empty.
func (v *copyState) cut(i int, count int32) (parts [2]cohort) {
	c := &v.pods[i]
	spans := c.Cut(count)
	behind := c.Count
	for k, span := range spans {
		parts[k] = *c
		parts[k].Span = span
		if v.spec.Class == api.StatefulSet {
			parts[k].ordinal += behind
		}
		behind += span.Count
	}
	return parts
}

// remove takes pods away at once, with no shutdown.
func (v *copyState) remove(c *cohort) {
	if c.phase == pending {
		v.nodes.Wait(c.request(), -c.Count)
	} else {
		v.nodes.Release(int(c.pool), c.Span, c.request())
		v.moveOut(c)
		if v.relations != nil {
			v.giveHints(c.template)
		}
		v.offerRoom()
	}
	c.Count = 0
	v.changed, v.moved = true, true
}

// dropPodsFrom forgets the pods on nodes that have been removed.
func (v *copyState) dropPodsFrom(pool uint16, firstRemoved int32) {
	for i := range v.pods {
		c := &v.pods[i]
		kept := c.Below(firstRemoved)
		if c.pool != pool || kept.Count == c.Count {
			continue
		}
		if lost := c.Count - kept.Count; c.phase == pending {
			v.nodes.Wait(c.request(), -lost)
		} else if v.runsJobs() && c.phase != terminating {
			v.noteFailures(c, lost)
		}
		c.Span, v.changed = kept, true
	}
}

func (v *copyState) enter(c *cohort, next phase, due sim.Time) {
	wasServing := c.serving()
	c.phase, c.due = next, due
	c.cause, v.changed = v.Cause(), true
	if c.serving() != wasServing {
		c.readyChanged = v.Now()
	}
}

// advancePods moves on the pods whose time has come.
func (v *copyState) advancePods() {
	now := v.Now()
	for i := range v.pods {
		c := &v.pods[i]
		if c.due > now || c.Count == 0 {
			continue
		}
		v.SetCause(c.cause)
		if c.phase == unready && len(c.template.References.PullSecrets) > 0 {
			v.warnOfPullSecrets(c.template)
		}
		switch {
		case c.phase == pending:
			v.takeNewNodes(i)
		case c.phase == nominated:
			v.startPods(i)
		case c.phase == terminating:
			v.remove(c)
		case c.phase == available:
			v.succeed(c)
		case c.phase == unready && v.isCrashed():
			v.fail(c)
		case c.phase == unready && v.spec.Rollout.MinReady > 0 && !v.Grows():
			v.enter(c, ready, v.availableAt())
		default:
			v.enter(c, available, v.endOfWork(c))
		}
	}
}

// stopPods makes all pods unready until they are restarted.
func (v *copyState) stopPods() {
	for i := range v.pods {
		if c := &v.pods[i]; !c.unscheduled() && c.phase != terminating {
			v.enter(c, unready, never)
		}
	}
}

func (v *copyState) restartPods() {
	for i := range len(v.pods) {
		if v.pods[i].phase == unready && v.pods[i].due == never {
			v.startPods(i)
		}
	}
}

// startPods begins the start-up of a cohort. If that takes a random time it splits, into single pods unless it is large.
func (v *copyState) startPods(i int) {
	template := v.pods[i].template
	// The pods of a Job that crashes do start, and then fail.
	if v.awaits(template.References.Configuration) || v.isCrashed() && !v.runsJobs() || template.NeverReady {
		v.enter(&v.pods[i], unready, never)
		return
	}
	startup := &v.Latency.PodStartup
	if template.Startup != nil {
		own := machinery.NewLatency(*template.Startup)
		startup = &own
	}
	if v.varies(startup) {
		const mostDraws = 32
		for size := (v.pods[i].Count + mostDraws - 1) / mostDraws; v.pods[i].Count > size; {
			for _, part := range v.cut(i, size) {
				if part.Count > 0 {
					v.enter(&part, unready, v.Now()+v.draw(startup, startupDraws))
					v.pods = append(v.pods, part)
				}
			}
		}
	}
	v.enter(&v.pods[i], unready, v.Now()+v.draw(startup, startupDraws))
}
