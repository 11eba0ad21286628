package figure

import (
	"math"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Sheet holds all the figures of one run.
type Sheet struct {
	Totals Set
	// Workloads follows the trace's workloads.
	Workloads []Set
	// ApartSeconds follows the trace's groups.
	ApartSeconds []float64
}

// Measure works out a run's figures, in time linear in the length of its series.
func Measure(run *trace.Trace) Sheet {
	sheet := Sheet{Workloads: make([]Set, len(run.Workloads))}
	totals := &sheet.Totals
	cells := make([]cell, len(run.Clusters))
	churn := newChurnMeter(run)
	wantedSeconds, measured := 0.0, 0
	for i := range run.Workloads {
		workload, set := &run.Workloads[i], &sheet.Workloads[i]
		if workload.Plain {
			set.Availability = 1
			continue
		}
		wantedSeconds += measureService(workload, run.Duration, cells, set)
		churn.measure(workload.Deployed, set)
		if measured++; measured == 1 {
			totals.MinServing = set.MinServing
		}
		totals.add(set)
	}
	for _, group := range run.Groups {
		apart := series.Seconds(timeApart(run, group))
		sheet.ApartSeconds = append(sheet.ApartSeconds, apart)
		totals.ApartSeconds += apart
		for _, member := range group.Workloads {
			set := &sheet.Workloads[member]
			set.ApartSeconds = max(set.ApartSeconds, apart)
		}
	}
	totals.Availability = availability(totals.DowntimeSeconds, wantedSeconds)
	totals.trimSums()
	return sheet
}

func (s *Set) add(other *Set) {
	s.DowntimeSeconds += other.DowntimeSeconds
	s.DegradedSeconds += other.DegradedSeconds
	s.StrandedSeconds += other.StrandedSeconds
	s.SurplusReplicaSeconds += other.SurplusReplicaSeconds
	s.SecondsAboveTarget += other.SecondsAboveTarget
	s.Churn.Created += other.Churn.Created
	s.Churn.Deleted += other.Churn.Deleted
	s.Churn.Excess += other.Churn.Excess
	s.MinServing = min(s.MinServing, other.MinServing)
	s.MaxDeployed = max(s.MaxDeployed, other.MaxDeployed)
	s.PeakReplicas = max(s.PeakReplicas, other.PeakReplicas)
	s.RecoverySeconds = max(s.RecoverySeconds, other.RecoverySeconds)
}

// trimSums drops the noise of floating-point addition: 0.1 s and 0.2 s must equal an expected 0.3.
func (s *Set) trimSums() {
	for _, sum := range [...]*float64{&s.DowntimeSeconds, &s.DegradedSeconds, &s.StrandedSeconds, &s.ApartSeconds, &s.SurplusReplicaSeconds, &s.SecondsAboveTarget} {
		*sum = nineDecimals(*sum)
	}
}

func nineDecimals(value float64) float64 { return math.Round(value*1e9) / 1e9 }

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
		if run.Workloads[i].Plain {
			continue
		}
		if v := figure.Of(&s.Workloads[i]); worst == trace.None || figure.Worse(v, value) {
			worst, value = i, v
		}
	}
	return worst
}
