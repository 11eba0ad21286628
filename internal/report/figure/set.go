// Package figure works out a run's figures. It reads only series, so it serves a recording too.
package figure

// Set holds the figures of one workload, or their totals.
type Set struct {
	// DowntimeSeconds is the time with no serving pod while replicas were wanted.
	DowntimeSeconds float64
	// DegradedSeconds is the time with fewer serving pods than were wanted.
	DegradedSeconds float64
	// RecoverySeconds runs from the first moment degraded to the last. It is +Inf if still degraded at the end.
	RecoverySeconds float64
	// StrandedSeconds is the time with pods serving in a cluster that the binding does not list.
	StrandedSeconds float64
	// ApartSeconds is the time for which the serving workloads of a group had no cluster in common.
	ApartSeconds float64
	// Availability is the share of the time with replicas wanted in which some pod served.
	Availability float64
	Churn        Churn
	// MinServing is the lowest total of serving pods, and MaxDeployed the highest total of deployed replicas.
	MinServing, MaxDeployed int
	// PeakReplicas is the highest replica count of the template.
	PeakReplicas int
	// SurplusReplicaSeconds adds up the replicas beyond those that an autoscaler's target called for.
	SurplusReplicaSeconds float64
	// SecondsAboveTarget is the time for which the serving pods were too few to meet that target.
	SecondsAboveTarget float64
}

// Churn counts the replicas that were added to and taken from members.
type Churn struct {
	Created, Deleted int
	// Excess is the part of both that going straight to each step's outcome would have saved.
	Excess int
}

// Uncounted reports whether a workload has pods and no replica count, as a DaemonSet has.
func Uncounted(s *Set) bool { return s.PeakReplicas == 0 && s.MaxDeployed > 0 }
