package bindingstatus

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// items are the reports of the Works that exist, which need not be those of all the scheduled clusters.
type items = []object.AggregatedStatusItem

func isJob(spec *api.Template) bool { return spec.Kind == "Job" && spec.APIVersion == "batch/v1" }

// aggregateStatus returns the status that Karmada gives a template. It carries no condition over, save a Job's end.
// Upstream: getAllDefaultAggregateStatusInterpreter
func aggregateStatus(template *object.Template, reports items) object.TemplateStatus {
	spec := template.Spec
	if isJob(spec) && template.Status.Phase.Ended() {
		return template.Status
	}
	var status object.TemplateStatus
	if spec.Class != api.Plain {
		status = sumOf(template, reports)
	}
	switch {
	case spec.Class == api.Job:
		status.Phase = jobPhase(reports)
	case spec.Class == api.Pod:
		status.Phase = podPhase(reports)
	case spec.LoadBalancer:
		status.Phase = readyIf(anyIs(reports, object.Healthy))
	case spec.Kind == "PersistentVolumeClaim":
		// A claim counts as Bound unless a member says otherwise, even before any has reported.
		status.Phase = readyIf(!anyIs(reports, object.Unhealthy))
	case spec.IsCustom():
		status.Phase = readyIf(len(reports) > 0 && !anyIs(reports, object.Unhealthy) && !anyIs(reports, object.Unknown))
	}
	return status
}

// sumOf adds up the counts. The generation is observed once every member has caught up with it.
// Upstream: aggregateDeploymentStatus, aggregateReplicaSetStatus, aggregateStatefulSetStatus, aggregateDaemonSetStatus
func sumOf(template *object.Template, reports items) object.TemplateStatus {
	status := object.TemplateStatus{ObservedGeneration: template.Generation}
	for i := range reports {
		report := &reports[i]
		status.Replicas += report.Replicas
		status.Updated += report.Updated
		status.Ready += report.Ready
		status.Available += report.Available
		status.Desired += report.Desired
		if report.StartTime != 0 && (status.StartTime == 0 || report.StartTime < status.StartTime) {
			status.StartTime = report.StartTime
		}
		if report.ObservedGeneration < report.Generation || report.TemplateGeneration < template.Generation {
			status.ObservedGeneration = template.Status.ObservedGeneration
		}
	}
	return status
}

// Upstream: aggregateJobStatus, ParsingJobStatus
func jobPhase(reports items) object.Phase {
	succeeded := 0
	for i := range reports {
		if reports[i].Phase == object.PhaseFailed {
			return object.PhaseFailed
		}
		if reports[i].Phase == object.PhaseSucceeded {
			succeeded++
		}
	}
	if succeeded > 0 && succeeded == len(reports) {
		return object.PhaseSucceeded
	}
	return object.NoPhase
}

// Upstream: aggregatePodStatus
func podPhase(reports items) (phase object.Phase) {
	for i := range reports {
		phase = max(phase, cmp.Or(reports[i].Phase, object.PhasePending))
	}
	return phase
}

func anyIs(reports items, health object.Health) bool {
	return slices.ContainsFunc(reports, func(report object.AggregatedStatusItem) bool { return report.Health == health })
}

// Upstream: aggregateServiceStatus, aggregateIngressStatus, aggregatePersistentVolumeClaimStatus
func readyIf(ready bool) object.Phase {
	if ready {
		return object.PhaseReady
	}
	return object.NoPhase
}
