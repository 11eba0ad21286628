package workstatus

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// reflectKind makes a workload's report what Karmada collects of its kind.
// Upstream: reflectStatefulSetStatus, reflectDaemonSetStatus, reflectJobStatus, reflectWholeStatus
func reflectKind(report *object.ManifestStatus, seen *object.Copy) {
	switch spec := seen.Spec; {
	case spec.Class == api.StatefulSet && spec.APIVersion == "apps/v1":
		// Upstream leaves this field out, so the template's own never follows its generation.
		report.ObservedGeneration = 0
	case spec.Class == api.DaemonSet:
		report.Desired = seen.Status.Desired
	case spec.Class == api.Job:
		report.Phase = endOf(&seen.Status)
		if seen.Status.ObservedGeneration > 0 && !spec.Job.Suspended {
			report.StartTime = seen.StartTime
		}
	case spec.Class == api.Pod:
		report.Phase = podPhase(seen)
	}
}

func endOf(status *object.CopyStatus) object.Phase {
	switch {
	case !status.Finished:
		return object.NoPhase
	case status.Crashed:
		return object.PhaseFailed
	}
	return object.PhaseSucceeded
}

func podPhase(pod *object.Copy) object.Phase {
	switch status := &pod.Status; {
	case status.Finished:
		return endOf(status)
	case status.Crashed && pod.Spec.Pod.RestartPolicy == "Never":
		return object.PhaseFailed
	case status.Crashed:
		return object.PhaseBackOff
	case status.Ready > 0:
		return object.PhaseRunning
	}
	return object.PhasePending
}
