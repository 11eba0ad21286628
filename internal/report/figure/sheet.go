// Package figure works out a run's figures. It reads only series, so it serves a recording too.
package figure

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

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
	// FailedRequests counts those of its traffic that no pod answered. It is 0 without traffic.
	FailedRequests float64
}

// Churn counts the replicas that were added to and taken from members.
type Churn struct {
	Created, Deleted int
	// Excess is the part of both that going straight to each step's outcome would have saved.
	Excess int
}

// Uncounted reports whether a workload has pods though it never wanted any.
func Uncounted(s *Set) bool { return s.PeakReplicas == 0 && s.MaxDeployed > 0 }

// Sheet holds all the figures of one run.
type Sheet struct {
	Totals Set
	// Workloads follows the trace's workloads.
	Workloads []Set
	// ApartSeconds follows the trace's groups.
	ApartSeconds []float64
	// wantedSeconds follows the workloads, and is the time for which each could have been down.
	wantedSeconds []float64
}

// Measure works out a run's figures, in time linear in the length of its series.
func Measure(run *trace.Trace) Sheet {
	sheet := Sheet{Workloads: make([]Set, len(run.Workloads)), wantedSeconds: make([]float64, len(run.Workloads))}
	segmentsOf, churn := Segmenter(run), newChurnMeter(run)
	for i := range run.Workloads {
		workload, set := &run.Workloads[i], &sheet.Workloads[i]
		if workload.Plain {
			set.Availability = 1
			continue
		}
		sheet.wantedSeconds[i] = measureService(workload, segmentsOf(workload), set)
		deployed := upTo(workload.Deployed, run.Duration)
		set.Churn = churn.measure(deployed)
		set.MaxDeployed = churn.peak(deployed)
		set.FailedRequests = failedRequests(run, workload)
	}
	for _, group := range run.Groups {
		apart := series.Seconds(timeApart(run, group))
		sheet.ApartSeconds = append(sheet.ApartSeconds, apart)
		for _, member := range group.Workloads {
			set := &sheet.Workloads[member]
			set.ApartSeconds = max(set.ApartSeconds, apart)
		}
	}
	sheet.total(run)
	return sheet
}

// Part gives the sheet of a trace that has only some of the workloads and groups, by their former indexes.
// It measures nothing anew, as a group's time apart depends on members that may have been left out.
func (s *Sheet) Part(part *trace.Trace, workloads, groups []int) (sheet Sheet) {
	for _, i := range workloads {
		sheet.Workloads = append(sheet.Workloads, s.Workloads[i])
		sheet.wantedSeconds = append(sheet.wantedSeconds, s.wantedSeconds[i])
	}
	for _, i := range groups {
		sheet.ApartSeconds = append(sheet.ApartSeconds, s.ApartSeconds[i])
	}
	sheet.total(part)
	return sheet
}

// total goes through the figures in order, so a rule may read the totals of the rows above its own.
func (s *Sheet) total(run *trace.Trace) {
	values := make([]float64, 0, len(s.Workloads)+1)
	for i := range All {
		f := &All[i]
		values = values[:0]
		for workload := range s.Workloads {
			if !run.Workloads[workload].Plain {
				values = append(values, f.field.get(&s.Workloads[workload]))
			}
		}
		f.field.set(&s.Totals, f.total(s, values))
	}
}

// Shown lists the figures that say something about a run. The JSON has them all.
func (s *Sheet) Shown(run *trace.Trace) []Figure {
	return slices.DeleteFunc(slices.Clone(All), func(f Figure) bool { return !f.AppliesTo(run.Workloads) || f.shown != nil && !f.shown(run, s) })
}

// Ranked lists the indexes of the workloads, those that fared worst first.
func (s *Sheet) Ranked() []int {
	ranks := slices.MaxFunc(All, func(a, b Figure) int { return a.Rank - b.Rank }).Rank
	order, harms := make([]int, len(s.Workloads)), make([][]float64, len(s.Workloads))
	for i := range order {
		order[i], harms[i] = i, make([]float64, ranks)
		for j := range All {
			if f := &All[j]; f.Rank > 0 && f.LowerIsWorse {
				harms[i][f.Rank-1] -= f.Of(&s.Workloads[i])
			} else if f.Rank > 0 {
				harms[i][f.Rank-1] += f.Of(&s.Workloads[i])
			}
		}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(slices.Compare(harms[j], harms[i]), i-j) })
	return order
}

func availability(downSeconds, wantedSeconds float64) float64 {
	if wantedSeconds == 0 {
		return 1
	}
	return nineDecimals(1 - downSeconds/wantedSeconds)
}

// Worst returns the index of the workload that is worst by a figure, the first among equals.
// It is trace.None if no workload has pods.
func (s *Sheet) Worst(run *trace.Trace, figure Figure) int {
	worst, value := trace.None, 0.0
	for i := range s.Workloads {
		if run.Workloads[i].Plain || !figure.AppliesTo(run.Workloads[i:i+1]) {
			continue
		}
		if v := figure.Of(&s.Workloads[i]); worst == trace.None || figure.Worse(v, value) {
			worst, value = i, v
		}
	}
	return worst
}
