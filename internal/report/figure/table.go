// Package figure works out a run's figures. It reads only series, so it serves a recording too.
package figure

import "math"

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

// Unit is what a figure measures.
type Unit string

// The units of figures.
const (
	Seconds        Unit = "seconds"
	Replicas       Unit = "replicas"
	ReplicaSeconds Unit = "replica-seconds"
	Share          Unit = "share"
)

// Figure describes one figure.
type Figure struct {
	// Name is its path in a result's JSON, and so its name in expectations and comparisons.
	Name string
	// Label heads its column.
	Label        string
	Unit         Unit
	LowerIsWorse bool
	// Of reads it. +Inf stands for a result's null.
	Of func(*Set) float64
}

// Worse reports whether a is worse than b.
func (f Figure) Worse(a, b float64) bool {
	if f.LowerIsWorse {
		return a < b
	}
	return a > b
}

// Never reports whether a value stands for null: a recovery that did not happen.
func Never(value float64) bool { return math.IsInf(value, 1) }

// All lists every figure, in the order in which results show them.
var All = []Figure{
	{"downtimeSeconds", "down", Seconds, false, func(s *Set) float64 { return s.DowntimeSeconds }},
	{"degradedSeconds", "degraded", Seconds, false, func(s *Set) float64 { return s.DegradedSeconds }},
	{"recoverySeconds", "recovery", Seconds, false, func(s *Set) float64 { return s.RecoverySeconds }},
	{"strandedSeconds", "stranded", Seconds, false, func(s *Set) float64 { return s.StrandedSeconds }},
	{"apartSeconds", "apart", Seconds, false, func(s *Set) float64 { return s.ApartSeconds }},
	{"availability", "availability", Share, true, func(s *Set) float64 { return s.Availability }},
	{"churn.created", "created", Replicas, false, func(s *Set) float64 { return float64(s.Churn.Created) }},
	{"churn.deleted", "deleted", Replicas, false, func(s *Set) float64 { return float64(s.Churn.Deleted) }},
	{"churn.excess", "excess churn", Replicas, false, func(s *Set) float64 { return float64(s.Churn.Excess) }},
	{"minServing", "min serving", Replicas, true, func(s *Set) float64 { return float64(s.MinServing) }},
	{"maxDeployed", "max deployed", Replicas, false, func(s *Set) float64 { return float64(s.MaxDeployed) }},
	{"peakReplicas", "peak replicas", Replicas, false, func(s *Set) float64 { return float64(s.PeakReplicas) }},
	{"surplusReplicaSeconds", "surplus", ReplicaSeconds, false, func(s *Set) float64 { return s.SurplusReplicaSeconds }},
	{"secondsAboveTarget", "above target", Seconds, false, func(s *Set) float64 { return s.SecondsAboveTarget }},
}

// Named finds a figure by its name.
func Named(name string) (Figure, bool) {
	for _, figure := range All {
		if figure.Name == name {
			return figure, true
		}
	}
	return Figure{}, false
}

// Names lists the names of all figures.
func Names() []string {
	names := make([]string, len(All))
	for i, figure := range All {
		names[i] = figure.Name
	}
	return names
}

// Uncounted reports whether a workload has pods and no replica count, as a DaemonSet has.
func Uncounted(s *Set) bool { return s.PeakReplicas == 0 && s.MaxDeployed > 0 }
