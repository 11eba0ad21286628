package member

import (
	"cmp"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/member/nodes"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

func (v *copyState) updateStatefulSet() {
	template, replicas := v.podTemplate(), v.replicas()
	if v.template == nil {
		v.template = template
	}
	if v.extra != nil || !sameRevision(v.template, template) {
		v.noteRevision(template.Revision, !sameRevision(v.template, template))
	}
	if v.spec.Rollout.MinReady > 0 {
		v.checkAvailability(replicas)
	}
	slices.SortFunc(v.pods, func(a, b cohort) int { return cmp.Compare(a.ordinal, b.ordinal) })
	if v.spec.Rollout.Parallel {
		v.scaleInParallel(replicas)
	} else if !v.scaleInOrder(replicas) {
		return
	}
	// The next pass finds the pods sorted again.
	if v.changed {
		return
	}
	if _, updated := v.count(selection{template: template}); updated >= replicas {
		v.template = template
	} else if v.spec.Rollout.Strategy != onDelete {
		v.updateFromTheTop(replicas)
	}
}

// checkAvailability finds the pods that have been Ready for minReadySeconds. While any is missing, the controller asks
// for another pass after that long. Its queue keeps only the earliest request, so the one for a pod that turns Ready is lost.
// Upstream: syncStatefulSet, enqueueSSAfter, as of Kubernetes 1.34
func (v *copyState) checkAvailability(replicas int32) {
	for i := range v.pods {
		if c := &v.pods[i]; c.phase == ready && v.readyEnoughAt(c.readyChanged) <= v.Now() {
			v.enter(c, available, never)
		}
	}
	x := v.more()
	if !x.rechecking {
		x.recheckFrom = v.Now()
	}
	_, availablePods := v.count(selection{})
	x.rechecking = availablePods != replicas
}

// readyEnoughAt counts from the Ready condition's time, which has whole seconds.
func (v *copyState) readyEnoughAt(readyAt sim.Time) sim.Time {
	return readyAt.Truncate(time.Second) + v.spec.Rollout.MinReady
}

// availableAt returns when pods that turn Ready now are found available, unless something else prompts a pass.
func (v *copyState) availableAt() sim.Time {
	x, period := v.extra, v.spec.Rollout.MinReady
	if x == nil || !x.rechecking {
		return v.Now() + period
	}
	latest := v.readyEnoughAt(v.Now()) + period - 1
	return latest - (latest-x.recheckFrom)%period
}

// noteRevision records the start of a rollout, once for each revision.
func (v *copyState) noteRevision(revision uint64, isRollout bool) {
	if x := v.more(); x.revision != revision {
		x.revision = revision
		if outdated := v.outdated(); isRollout || outdated > 0 {
			v.note(trace.RolloutStarted, outdated, 0, "")
		}
	}
}

func (v *copyState) outdated() int32 {
	current, _ := v.count(selection{template: v.podTemplate()})
	return v.active() - current
}

// scaleInOrder adds or removes at most one pod. It reports whether exactly the wanted pods are there and available.
// Upstream: processReplica, processCondemned
func (v *copyState) scaleInOrder(replicas int32) bool {
	next, unavailable := int32(0), -1
	for i := range v.pods {
		c := &v.pods[i]
		if next < replicas && c.ordinal > next {
			break
		}
		if c.phase != available && unavailable < 0 {
			if c.ordinal < replicas {
				return false
			}
			unavailable = i
		}
		next = c.ordinal + c.Count
	}
	if next < replicas {
		v.createOrdinals(next, next+1)
		return false
	}
	if next == replicas {
		return true
	}
	// An unavailable pod goes only if it is the lowest such.
	if last := len(v.pods) - 1; v.pods[last].phase == available || unavailable == last && v.pods[last].Count == 1 {
		v.deleteLast(last, 1)
	}
	return false
}

func (v *copyState) scaleInParallel(replicas int32) {
	next := int32(0)
	for i := range len(v.pods) {
		first, end := v.pods[i].ordinal, v.pods[i].ordinal+v.pods[i].Count
		v.createOrdinals(next, min(first, replicas))
		v.deleteLast(i, max(end-max(first, replicas), 0))
		next = max(next, end)
	}
	v.createOrdinals(next, replicas)
}

// createOrdinals creates the pods from first up to end. Those below the partition get the old template.
func (v *copyState) createOrdinals(first, end int32) {
	if first >= end {
		return
	}
	partition := min(max(v.spec.Rollout.Partition, first), end)
	v.createRow(v.template, first, partition)
	v.createRow(v.podTemplate(), partition, end)
}

func (v *copyState) createRow(template *api.PodTemplate, first, end int32) {
	template, admitted := v.admit(template, 0, end-first)
	v.create(cohort{template: template, ordinal: first, Span: nodes.Span{Count: v.allowance(admitted)}})
}

// updateFromTheTop deletes outdated pods, highest first, so that they are made again.
// Upstream: updateStatefulSetAfterInvariantEstablished
func (v *copyState) updateFromTheTop(replicas int32) {
	rollout := &v.spec.Rollout
	budget := max(portionOf(rollout.MaxUnavailable, replicas, false), 1)
	oneByOne := budget == 1
	if !oneByOne {
		_, availablePods := v.count(selection{})
		budget -= replicas - availablePods
	}
	for i, next := len(v.pods)-1, replicas; i >= 0 && budget > 0; i-- {
		c := &v.pods[i]
		if c.ordinal >= replicas {
			continue
		}
		end, outdated := c.ordinal+c.Count, c.phase != terminating && !v.current(c)
		if oneByOne && (end < next || !outdated && c.phase != available) {
			return
		}
		next = c.ordinal
		if outdated {
			taken := min(budget, max(end-max(c.ordinal, rollout.Partition), 0))
			v.deleteLast(i, taken)
			budget -= taken
		}
	}
}
