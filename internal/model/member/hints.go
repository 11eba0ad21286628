package member

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
)

// The scheduler tries a Pending pod again when a plugin that refused it sees a reason to. In Kubernetes 1.34, the plugin
// for anti-affinity sees one in a deleted pod only if that matches every one of the Pending pod's own terms.
// A pod that nothing else has refused is otherwise left until the queue is flushed.
//
// Upstream: kubernetes/kubernetes pkg/scheduler/framework/plugins/interpodaffinity/plugin.go

const (
	maxInUnschedulablePods = 5 * time.Minute
	flushInterval          = 30 * time.Second
)

// hint is the state of a copy whose Pending pods only anti-affinity has refused.
type hint struct {
	pod     *api.PodTemplate
	triedAt sim.Time
	// flushAt is 0 until a node has come free for them unseen.
	flushAt sim.Time
}

// awaitHint is for a copy whose pods have been left Pending.
func (v *copyState) awaitHint() {
	pods := v.newestPending()
	if pods == nil {
		v.dropHint()
		return
	}
	// One term that selects only the copy's own pods misses no deletion.
	rules, alone := pods.template.Rules, len(v.related()) == 0 || slices.Equal(v.related(), []object.ID{v.templateID()})
	if v.hint() != nil || alone && (rules == nil || len(rules.AntiAffinity) < 2) {
		return
	}
	if found := v.diagnose(pods); found.closed && !found.lacksRoom && found.rules[0].sort >= antiAffinity {
		v.more().waits.hint = &hint{pod: pods.template, triedAt: v.Now()}
	}
}

func (w *workload) hint() *hint {
	if w.extra == nil {
		return nil
	}
	return w.extra.waits.hint
}

func (w *workload) dropHint() {
	if w.extra != nil {
		w.extra.waits.hint = nil
	}
}

// giveHints is for a pod that has left its node.
// Upstream: isSchedulableAfterPodChange
func (v *copyState) giveHints(deleted *api.PodTemplate) {
	misses := func(term api.PodAffinityTerm) bool { return !v.selects(&term.PodSelector, deleted) }
	for w := range v.relatedInLine() {
		if h := w.hint(); h != nil && h.pod.Rules != nil {
			if terms := h.pod.Rules.AntiAffinity; len(terms) > 0 && !slices.ContainsFunc(terms, misses) {
				w.dropHint()
			}
		}
	}
}

// isOverlooked reports whether the scheduler leaves the copy's pods Pending, though there may be a node for them by now.
func (v *copyState) isOverlooked() bool {
	h, pods := v.hint(), v.newestPending()
	switch {
	case h == nil || pods == nil:
		return false
	case v.settling != nil || h.flushAt != 0 && h.flushAt <= v.Now():
		v.dropHint()
		return false
	case h.flushAt != 0:
		return true
	case v.diagnose(pods).closed || !v.nodes.HasRoom(&pods.template.Needs):
		return false
	}
	first := h.triedAt + maxInUnschedulablePods + v.Random().Keyed(flushDraws).Keyed(v.names.Key(v.id)).Within(0, flushInterval)
	h.flushAt = machinery.NextTick(first, maxInUnschedulablePods+flushInterval, v.Now())
	v.At(h.flushAt, sim.Essential, v.flush, int(v.id))
	v.series.Warn(warn.SchedulerRetriesLate, v.names.Name(v.id)+": its Pending pods wait up to 5m30s for a node that is free, "+
		"as under Kubernetes 1.34, which misses the end of some anti-affinity; other releases may place them at once, "+
		"and all do if the pods have one term that selects all those in their way")
	return true
}

// Upstream: flushUnschedulablePodsLeftover
func (f *Fleet) flush(copyID int) {
	v := f.open(object.ID(copyID))
	v.unpark()
	v.offerRoom()
}
