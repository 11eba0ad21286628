package member

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// How a Job ends.
const (
	jobComplete = "Complete"
	jobFailed   = "Failed"
)

// jobProgress is how far a workload that ends has come.
type jobProgress struct {
	succeeded, failed int32
	// failedInARow counts from the last success. No pod is created before retryAt.
	failedInARow int32
	retryAt      sim.Time
	// heldBack counts the pods that the last event said were waiting for that.
	heldBack int32
	// outcome is empty until it has ended.
	outcome string
	endedAt sim.Time
}

func (v *copyState) runsJobs() bool { return v.spec.Class == api.Job || v.spec.Class == api.CronJob }

// progressOf returns that of the Job which the pods belong to.
func (v *copyState) progressOf(c *cohort) *jobProgress {
	if started := v.more().cron.jobOf(c.part); started != nil {
		return &started.jobProgress
	}
	return &v.extra.job
}

func (v *copyState) syncJob() {
	progress, spec := &v.more().job, &v.spec.Job
	wanted, done := v.workLeft()
	if progress.outcome == "" && !done {
		v.noteIdleReplicas(wanted)
	}
	var heldBack int32
	switch {
	case progress.outcome != "":
		v.series.Set(recorder.Finished, v.id, v.desired())
		v.processTTL()
	case progress.failed > spec.BackoffLimit:
		v.finish(jobFailed)
	case done:
		v.finish(jobComplete)
	case spec.Suspended:
		v.deleteAll()
	case wanted > v.active() && v.whenDue(progress.retryAt) > v.Now():
		v.passBy(progress.retryAt)
		heldBack = wanted - v.active()
	default:
		v.manageReplicas(selection{}, v.podTemplate(), wanted)
	}
	if heldBack != progress.heldBack {
		progress.heldBack = heldBack
		cause := v.Cause()
		v.note(trace.PodsRefused, v.active(), heldBack, "a Job backs off after its pods have failed")
		v.SetCause(cause)
	}
}

// processTTL deletes a finished Job whose time to live has run out.
func (v *copyState) processTTL() {
	ttl := v.spec.Job.TimeToLive
	if !v.copy.Expires || ttl == nil {
		v.Cancel(v.extra.reminder)
		return
	}
	if left := v.extra.job.endedAt.Truncate(time.Second) + *ttl - v.Now(); left > 0 {
		v.remindAt(v.Now()+left, machinery.UrgencyOfExpiry(left))
		return
	}
	v.note(trace.JobExpired, 0, 0, "")
	// The copy was read at this very moment, so it is there.
	_ = v.store.Delete(v.id, v.names.Change(trace.CopyDeleted, v.id, v.copy.Replicas, 0))
	*v = v.open(v.id)
}

func (v *copyState) remindAt(at sim.Time, urgency sim.Urgency) {
	x := v.more()
	v.Cancel(x.reminder)
	x.reminder = v.At(at, urgency, v.retryCreation, int(v.id))
}

func (v *copyState) workLeft() (pods int32, done bool) {
	return v.more().job.workLeft(&v.spec.Job, v.replicas(), v.copy.Completions, v.active())
}

// workLeft returns how many pods a Job still has work for, and whether it has done all.
func (p *jobProgress) workLeft(spec *api.JobSpec, parallelism, completions, active int32) (pods int32, done bool) {
	switch {
	// A member's share of the completions may be 0, so only the spec can say whether there are any.
	case spec.Completions > 0 || spec.ZeroCompletions:
		left := max(completions-p.succeeded, 0)
		return min(parallelism, left), left == 0
	case p.succeeded > 0:
		return min(parallelism, active), active == 0
	}
	return parallelism, false
}

// noteIdleReplicas records the replicas that have no work left as finished, so that a short last wave is not degraded.
func (v *copyState) noteIdleReplicas(working int32) {
	v.series.SetPositive(recorder.Finished, v.id, v.replicas()-working)
}

// syncPod takes a change of the template, or the loss of the node, for a new start of the one pod.
func (v *copyState) syncPod() {
	switch progress := &v.more().job; {
	case progress.outcome != "":
	case progress.succeeded > 0:
		v.finish(jobComplete)
	case v.outdated() > 0:
		v.note(trace.RolloutStarted, v.outdated(), 0, "")
		v.deleteAll()
	case len(v.pods) == 0:
		v.manageReplicas(selection{}, v.podTemplate(), min(v.replicas(), 1))
	}
}

func (v *copyState) finish(outcome string) {
	v.extra.job.outcome, v.changed = outcome, true
	v.extra.job.endedAt = v.Now()
	v.note(trace.JobFinished, 0, 0, outcome)
	v.series.Set(recorder.Finished, v.id, v.desired())
	v.deleteAll()
}

// endOfWork returns when pods that are Ready from now on succeed.
func (v *copyState) endOfWork(c *cohort) sim.Time {
	switch {
	case v.spec.Class == api.CronJob:
		return v.Now() + v.cronRunTime(c.template)
	case c.template.RunTime <= 0:
		return never
	case v.spec.Class != api.Job && v.spec.Class != api.Pod && v.spec.Class != api.Operated:
		v.series.Warn(warn.RunTimeIgnored, v.spec.String()+" keeps its pods running, so its runTime does nothing; "+
			"give that to Jobs only")
		return never
	case v.defersWork():
		return never
	}
	return v.Now() + c.template.RunTime
}

func (v *copyState) startWork() {
	for i := range v.pods {
		if c := &v.pods[i]; c.phase == available {
			c.due = v.endOfWork(c)
		}
	}
}

// succeed ends pods that have done their work. If they were the last, the Job ends with them and is never seen to be down.
func (v *copyState) succeed(c *cohort) {
	progress := v.progressOf(c)
	progress.succeeded += c.Count
	progress.failedInARow, progress.retryAt = 0, 0
	v.remove(c)
	if v.spec.Class == api.CronJob {
		return
	}
	if v.active() == 0 && (v.spec.Job.Completions == 0 || progress.succeeded >= v.copy.Completions) {
		v.finish(jobComplete)
	} else if v.spec.Class == api.Job {
		working, _ := v.workLeft()
		v.noteIdleReplicas(working)
	}
}

func (v *copyState) fail(c *cohort) {
	v.noteFailures(c, c.Count)
	v.remove(c)
}

func (v *copyState) failRunningPods() {
	for i := range v.pods {
		if c := &v.pods[i]; c.serving() {
			v.fail(c)
		}
	}
}

func (v *copyState) noteFailures(c *cohort, pods int32) {
	const firstDelay, longestDelay, doublingsToLongest = 10 * time.Second, 10 * time.Minute, 6
	progress := v.progressOf(c)
	progress.failed += pods
	progress.failedInARow += pods
	progress.retryAt = v.Now() + min(firstDelay<<min(progress.failedInARow-1, doublingsToLongest), longestDelay)
}
