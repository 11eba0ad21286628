package member

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/member/nodes"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/model/trace"
)

// ExpectProgress says how far an export shows a template's copy here to have come.
func (c *Cluster) ExpectProgress(template object.ID, progress api.ExportedProgress) {
	if c.settling.progress == nil {
		c.settling.progress = map[object.Pair]api.ExportedProgress{}
	}
	c.settling.progress[object.Pair{Template: template, Cluster: c.clusterID}] = progress
}

// actAsExported is act before time zero. A copy that an export shows begins where it had got to, and a rollout waits there.
func (v *copyState) actAsExported() {
	shown, known := v.settling.progress[v.names.Pair(v.id)]
	switch {
	case !known || v.copy == nil:
	case shown.Outdated > 0:
		v.holdRollout(shown)
		return
	case v.spec.Class == api.Deployment && v.template == nil && shown.Pods > 0:
		// It was paused after it had got its first ReplicaSet, if it is paused at all.
		v.template = v.podTemplate()
	case (v.spec.Class == api.Job || v.spec.Class == api.Pod) && v.extra == nil:
		v.restoreJob(shown)
	}
	v.act()
}

func (v *copyState) restoreJob(shown api.ExportedProgress) {
	progress := &v.more().job
	progress.outcome, progress.failed = shown.Outcome, shown.Failed
	// Without completions, one success would stop the pods that still run from being made.
	if v.spec.Job.Completions > 0 {
		progress.succeeded = shown.Succeeded
	}
	if shown.Outcome != "" {
		v.series.Set(recorder.Finished, v.id, v.desired())
	}
}

// holdRollout makes the pods once. An export does not have the earlier template, which is taken to ask for the same.
func (v *copyState) holdRollout(shown api.ExportedProgress) {
	if v.template != nil {
		return
	}
	newest := v.podTemplate()
	earlier := *newest
	earlier.Revision++
	v.template = &earlier
	v.settling.halted = append(v.settling.halted, v.id)
	switch x := v.more(); v.spec.Class {
	case api.StatefulSet:
		v.createRow(&earlier, 0, shown.Outdated)
		v.createRow(newest, shown.Outdated, shown.Pods)
	case api.DaemonSet:
		left := shown.Outdated
		for _, s := range v.nodeRanges() {
			old := min(left, s.Count)
			v.create(cohort{template: &earlier, pool: s.pool, Span: nodes.Row(s.First, old)})
			v.create(cohort{template: newest, pool: s.pool, Span: nodes.Row(s.First+old, s.Count-old)})
			left -= old
		}
	default:
		surge, _ := limits(&v.spec.Rollout, v.replicas())
		x.replicas, x.ceiling = v.replicas(), v.replicas()+surge
		v.wanted = shown.Outdated
		v.manageReplicas(selection{template: &earlier}, &earlier, shown.Outdated)
		if updated := shown.Pods - shown.Outdated; updated > 0 {
			x.old = append(x.old, replicaSet{template: &earlier, wanted: shown.Outdated})
			v.template, v.wanted = newest, updated
			v.manageReplicas(selection{template: newest}, newest, updated)
		}
	}
}

// resumeRollout lets the controller look. A Deployment that has both ReplicaSets does not tell of a rollout by itself.
func (v *copyState) resumeRollout() {
	if v.extra != nil && len(v.extra.old) > 0 && !v.spec.Rollout.Paused {
		v.note(trace.RolloutStarted, v.outdated(), 0, "the export shows it under way")
	}
	v.prompt()
	v.setAlarm()
}
