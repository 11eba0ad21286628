package outcome

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

func judgeFigure(run *Run, claim *Claim, of subject) (finding, error) {
	test := &claim.Tests[0]
	measure, known := figure.Named(test.Name)
	if !known || of.workload == noWorkload || len(claim.Tests) > 1 {
		return finding{}, fmt.Errorf("%q is not one figure; a series needs a time", test.Name)
	}
	value := measure.Of(&run.Figures.Workloads[of.workload])
	found := finding{ok: test.accepts(value), actual: "null (never)", at: noTime}
	if !figure.Never(value) {
		found.actual = words.Number(value)
		// Milliseconds are enough, unless the verdict turns on less.
		if short := math.Round(value*1e3) / 1e3; measure.Unit != figure.Share && test.accepts(short) == found.ok {
			found.actual = words.Number(short)
		}
	}
	if !found.ok {
		if found.at = onset(run.Trace, &run.Workloads[of.workload], test.Name, value); found.at != noTime {
			found.actual += ", first at " + clock(found.at)
		}
	}
	return found, nil
}

// checkMeasured refuses a figure that none of the subjects can have, since a limit on it could never fail.
func checkMeasured(run *Run, name string, subjects []subject) error {
	var has func(workload int) bool
	var needs string
	switch name {
	case "apartSeconds":
		needs = "a group; add an Application that names the workload"
		has = func(i int) bool {
			return slices.ContainsFunc(run.Groups, func(g trace.Group) bool { return slices.Contains(g.Workloads, int32(i)) })
		}
	case "secondsAboveTarget", "surplusReplicaSeconds":
		needs = "an autoscaler and a `load` step"
		has = func(i int) bool { return len(run.Workloads[i].Loads) > 0 }
	case "downtimeSeconds", "availability":
		needs = "a replica count; for a DaemonSet test minServing"
		has = func(i int) bool { return !figure.Uncounted(&run.Figures.Workloads[i]) }
	default:
		return nil
	}
	if slices.ContainsFunc(subjects, func(s subject) bool { return s.workload == noWorkload || has(s.workload) }) {
		return nil
	}
	return fmt.Errorf("%s is measured only for a workload with %s", name, needs)
}

func clock(at time.Duration) string { return words.Exact(at.Round(time.Millisecond)) }

// onset finds the first moment that went into a figure's value.
func onset(run *trace.Trace, workload *trace.Workload, name string, value float64) time.Duration {
	var shows func(figure.Segment) bool
	switch name {
	case "downtimeSeconds", "availability":
		shows = figure.Segment.Down
	case "degradedSeconds", "recoverySeconds":
		shows = figure.Segment.Degraded
	case "strandedSeconds":
		shows = func(s figure.Segment) bool { return s.Stranded }
	case "minServing":
		shows = func(s figure.Segment) bool { return float64(s.Serving) == value }
	case "peakReplicas":
		shows = func(s figure.Segment) bool { return float64(s.Replicas) == value }
	default:
		return deployedOnset(run, workload, name, value)
	}
	segments := figure.Segments(run, workload)
	if i := slices.IndexFunc(segments, shows); i >= 0 {
		return segments[i].From
	}
	return noTime
}

func deployedOnset(run *trace.Trace, workload *trace.Workload, name string, value float64) time.Duration {
	if name == "churn.excess" && value > 0 {
		return firstExcess(run, workload)
	}
	for point := range series.Listed(workload.Deployed) {
		switch {
		case name == "maxDeployed" && float64(point.Counts.Total()) == value,
			name == "churn.created" && point.At > 0 && exceeds(point.Counts, point.Before),
			name == "churn.deleted" && exceeds(point.Before, point.Counts):
			return point.At
		}
	}
	return noTime
}

func exceeds(a, b series.Counts) bool {
	return slices.ContainsFunc(a, func(entry series.Entry) bool {
		other, _ := b.Of(entry.Cluster)
		return entry.Count > other
	})
}

// firstExcess finds the change that undoes an earlier one. Excess never falls as a run goes on, so it can be bisected.
func firstExcess(run *trace.Trace, workload *trace.Workload) time.Duration {
	cut := trace.Trace{Clusters: run.Clusters, Steps: run.Steps, Workloads: []trace.Workload{{Deployed: workload.Deployed}}}
	i, found := slices.BinarySearchFunc(workload.Deployed, 0, func(change trace.Change, _ int) int {
		cut.Duration = change.At
		return min(figure.Measure(&cut).Totals.Churn.Excess, 1) - 1
	})
	if !found {
		return noTime
	}
	return workload.Deployed[i].At
}

// NoWorse returns a broken verdict for each workload that has downtime where the undisturbed run
// has none, or more excess churn. Downtime that is merely longer is what any delay gives.
func NoWorse(run, undisturbed *Run) []Expectation {
	var verdicts []Expectation
	var names []string
	for i := range run.Workloads {
		twin := i
		if i >= len(undisturbed.Workloads) || undisturbed.Workloads[i].Name != run.Workloads[i].Name {
			twin = slices.IndexFunc(undisturbed.Workloads, func(w trace.Workload) bool { return w.Name == run.Workloads[i].Name })
		}
		if twin < 0 {
			continue
		}
		is, was := &run.Figures.Workloads[i], &undisturbed.Figures.Workloads[twin]
		test := Test{Operator: "<="}
		switch {
		case is.DowntimeSeconds > 0 && was.DowntimeSeconds == 0:
			test.Name = "downtimeSeconds"
		case is.Churn.Excess > was.Churn.Excess:
			test.Name, test.Number = "churn.excess", float64(was.Churn.Excess)
		default:
			continue
		}
		if names == nil {
			names = run.ShortNames()
		}
		found, _ := judgeFigure(run, &Claim{Tests: []Test{test}}, subject{i, noCluster}) // both figures exist
		verdict := Expectation{
			Expect: fmt.Sprintf("%s: %s <= %v, as with no delay", names[i], test.Name, test.Number),
			Actual: found.actual, Subject: run.Workloads[i].Name,
		}
		if found.at != noTime {
			verdict.Seconds = new(series.Seconds(found.at))
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts
}
