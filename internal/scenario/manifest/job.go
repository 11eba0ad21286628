package manifest

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func (r *objectReader) jobSpec() api.JobSpec {
	spec := r.jobSpecAt("spec")
	if r.meta.APIVersion != "batch/v1" {
		// Only Kubernetes' own Job is known to have a controller for it.
		spec.TimeToLive = nil
	}
	return spec
}

func (r *objectReader) jobSpecAt(keys ...string) api.JobSpec {
	node, path := source.Field(r.root, keys...), strings.Join(keys, ".")
	spec := api.JobSpec{
		Completions: r.countAt(node, path, 0, "completions"), BackoffLimit: 6,
		TimeToLive: r.secondsAt(slices.Concat(keys, []string{"ttlSecondsAfterFinished"})...),
	}
	spec.ZeroCompletions = spec.Completions == 0 && !source.IsNull(source.Field(node, "completions"))
	r.DecodeAs(path+".backoffLimit", source.Field(node, "backoffLimit"), &spec.BackoffLimit)
	r.DecodeAs(path+".manualSelector", source.Field(node, "manualSelector"), &spec.ManualSelector)
	r.within(path+".backoffLimit", spec.BackoffLimit, 0, math.MaxInt32)
	r.DecodeAs(path+".suspend", source.Field(node, "suspend"), &spec.Suspended)
	var mode string
	r.DecodeAs(path+".completionMode", source.Field(node, "completionMode"), &mode)
	spec.Indexed = mode == "Indexed"
	return spec
}

// secondsAt reads an optional number of seconds.
func (r *objectReader) secondsAt(keys ...string) *time.Duration {
	node, path := source.Field(r.root, keys...), strings.Join(keys, ".")
	var seconds int64
	if source.IsNull(node) || !r.DecodeAs(path, node, &seconds) {
		return nil
	}
	if seconds < 0 {
		r.refuse(path, "is negative", "write 0 or more seconds")
	}
	return new(time.Duration(min(max(seconds, 0), math.MaxInt32)) * time.Second)
}

// readCronJob takes the zone of a member's controller manager to be UTC.
func readCronJob(r *objectReader, t *api.Template) {
	var given struct {
		Schedule          string `json:"schedule"`
		TimeZone          string `json:"timeZone"`
		ConcurrencyPolicy string `json:"concurrencyPolicy"`
		Suspend           bool   `json:"suspend"`
	}
	r.decodePart("spec", source.Field(r.root, "spec"), &given)
	r.oneOf("spec.concurrencyPolicy", given.ConcurrencyPolicy, "Allow", "Forbid", "Replace")
	job := []string{"spec", "jobTemplate", "spec"}
	t.Cron = &api.CronJobSpec{
		Timetable: given.Schedule + " " + given.TimeZone, ConcurrencyPolicy: given.ConcurrencyPolicy, Suspended: given.Suspend,
		StartingDeadline: r.secondsAt("spec", "startingDeadlineSeconds"),
		Parallelism:      r.countAt(source.Field(r.root, job...), strings.Join(job, "."), 1, "parallelism"), Job: r.jobSpecAt(job...),
	}
	// The server gives a Job with neither count one of each.
	if node := source.Field(r.root, job...); source.Field(node, "parallelism") == nil && source.Field(node, "completions") == nil {
		t.Cron.Job.Completions = 1
	}
	// The server refuses a zone in the schedule of a new CronJob only.
	if strings.Contains(given.Schedule, "TZ") {
		r.refuse("spec.schedule", "has a time zone in it", "move that to spec.timeZone")
	}
	if prefix, rest, _ := strings.Cut(given.Schedule, " "); strings.Contains(prefix, "TZ=") {
		_, given.TimeZone, _ = strings.Cut(prefix, "=")
		given.Schedule = rest
	}
	if r.require("spec.schedule", given.Schedule != "") {
		t.Cron.Schedule = r.parseSchedule("spec", given.Schedule, given.TimeZone)
	}
}
