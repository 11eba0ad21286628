package member

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	// nextScheduleDelta is how long after a start's time the controller looks.
	nextScheduleDelta = 100 * time.Millisecond
	// assumedRunTime is shorter than a minute, so that no two Jobs overlap on a guess.
	assumedRunTime = 30 * time.Second
	mostActiveJobs = math.MaxUint8 + 1
)

// cronJob is what a member keeps for a CronJob.
type cronJob struct {
	// lastSchedule is the time for which a Job was last started, or at first that of the copy's creation.
	lastSchedule sim.Time
	// next is the timetable's first start that has not come yet. If owed is set, due is the latest that has, and has no Job.
	timetable string
	next, due sim.Time
	owed      bool
	// held is the last start that was said to wait.
	held   sim.Time
	active []startedJob
}

// startedJob is a Job that is not finished. Its pods are those of its part, and its spec is the CronJob's at its start.
type startedJob struct {
	jobProgress
	part uint8
	spec *api.Template
}

func (c *cronJob) jobOf(part uint8) *startedJob {
	if c != nil {
		if i := slices.IndexFunc(c.active, func(job startedJob) bool { return job.part == part }); i >= 0 {
			return &c.active[i]
		}
	}
	return nil
}

// syncCronJob is a pass of the CronJob's controller, and of that of its Jobs.
func (v *copyState) syncCronJob() {
	if v.defersWork() {
		return
	}
	x := v.more()
	if x.cron == nil {
		x.cron = &cronJob{lastSchedule: v.Now()}
	}
	cron := x.cron
	cron.active = slices.DeleteFunc(cron.active, v.syncStartedJob)
	if v.spec.Cron.Suspended || v.spec.Cron.Schedule == nil {
		v.Cancel(x.reminder)
		return
	}
	if v.mostRecentScheduleTime(cron) || !v.Pending(x.reminder) {
		v.awaitNextStart(cron)
	}
	if cron.owed {
		v.startJob(cron)
	}
}

// mostRecentScheduleTime catches up with the timetable, and reports whether its next start is a new one.
func (v *copyState) mostRecentScheduleTime(cron *cronJob) (moved bool) {
	if timetable := v.spec.Cron.Timetable; cron.timetable != timetable {
		cron.timetable, cron.owed = timetable, false
		cron.next, moved = v.startAfter(cron.lastSchedule), true
	}
	var overtaken int32
	for ; cron.next <= v.Now(); cron.next = v.startAfter(cron.next) {
		if cron.owed {
			overtaken++
		}
		cron.due, cron.owed = cron.next, true
		moved = true
	}
	if overtaken > 0 {
		v.note(trace.JobsMissed, 0, overtaken, "only the latest start is made up")
	}
	return moved
}

func (v *copyState) startAfter(at sim.Time) sim.Time {
	next := v.spec.Cron.Schedule.Next(v.Calendar.Add(at - v.Origin))
	if next.IsZero() {
		return never
	}
	return v.Origin + next.Sub(v.Calendar)
}

func (v *copyState) awaitNextStart(cron *cronJob) {
	v.Cancel(v.extra.reminder)
	if cron.next != never {
		// The clock is the cause of a start, and nothing that happened before it.
		cause := v.Cause()
		v.SetCause(0)
		v.remindAt(cron.next+nextScheduleDelta, sim.Distant)
		v.SetCause(cause)
	}
}

func (v *copyState) startJob(cron *cronJob) {
	spec := v.spec.Cron
	switch {
	case spec.StartingDeadline != nil && v.Now()-cron.due >= *spec.StartingDeadline:
		v.note(trace.JobsMissed, 0, 1, "startingDeadlineSeconds has passed")
		cron.owed = false
		return
	case spec.ConcurrencyPolicy == "Forbid" && len(cron.active) > 0:
		if cron.held != cron.due {
			cron.held = cron.due
			v.note(trace.JobHeld, 0, 0, "the one before is still running, and concurrencyPolicy is Forbid")
		}
		return
	case spec.ConcurrencyPolicy == "Replace" && len(cron.active) > 0:
		v.note(trace.JobFinished, 0, 0, "Replaced")
		v.deleteAll()
		cron.active = cron.active[:0]
	case len(cron.active) == mostActiveJobs:
		v.series.Warn(warn.TooManyJobs, fmt.Sprintf("%s has %d unfinished Jobs in one cluster, and the model starts no more; "+
			"set its concurrencyPolicy, or shorten its runTime", v.spec.Ref, mostActiveJobs))
		return
	}
	job := startedJob{spec: v.spec}
	for cron.jobOf(job.part) != nil {
		job.part++
	}
	cron.lastSchedule, cron.owed = cron.due, false
	v.note(trace.JobStarted, 0, int32((v.Now()-cron.due)/time.Second), "")
	if !v.syncStartedJob(job) {
		cron.active = append(cron.active, job)
	}
}

// syncStartedJob reports whether the Job has finished.
func (v *copyState) syncStartedJob(job startedJob) bool {
	spec, own := job.spec.Cron, selection{part: job.part}
	active, _ := v.count(own)
	wanted, done := job.workLeft(&spec.Job, spec.Parallelism, spec.Job.Completions, active)
	switch {
	case job.failed > spec.Job.BackoffLimit:
		v.note(trace.JobFinished, 0, 0, jobFailed)
		v.deleteCheapest(own, active)
		return true
	case done:
		v.note(trace.JobFinished, 0, 0, jobComplete)
		return true
	case spec.Job.Suspended:
	case wanted > active && job.retryAt > v.Now():
		v.passBy(job.retryAt)
	default:
		v.manageReplicas(own, orEmpty(job.spec.Pod), wanted)
	}
	return false
}

func (v *copyState) cronRunTime(template *api.PodTemplate) time.Duration {
	if template.RunTime > 0 {
		return template.RunTime
	}
	v.series.Warn(warn.RunTimeAssumed, "the pods of "+v.spec.String()+" are taken to work for 30s; give it a runTime under workloads")
	return assumedRunTime
}
