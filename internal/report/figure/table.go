package figure

import (
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/model/trace"
)

// Unit is what a figure measures.
type Unit string

// The units of figures.
const (
	Seconds        Unit = "seconds"
	Replicas       Unit = "replicas"
	ReplicaSeconds Unit = "replica-seconds"
	Share          Unit = "share"
	Requests       Unit = "requests"
)

// Figure holds all the rules of one figure. Only Name, Label, Means, Unit, field and total are needed.
type Figure struct {
	// Name is its path in a result's JSON, and so its name in expectations and comparisons. Label heads its column.
	Name, Label string
	// Means defines it in the reference, and says how it is totalled unless by a sum.
	Means        string
	Unit         Unit
	LowerIsWorse bool
	// Nullable is true if it can be +Inf, which stands for a result's null.
	Nullable bool
	field    field
	// total makes one value of those of the workloads with pods, of which there may be none.
	total func(sheet *Sheet, values []float64) float64
	// OfOne is true if the total is the value of the one workload that fared worst, and no sum or mean.
	OfOne bool
	// Onset finds the first moment that went into a workload's value, or trace.None.
	Onset func(run *trace.Trace, workload *trace.Workload, value float64) time.Duration
	// Endless reports whether a workload's value would go on worsening if the run were longer. Nil stands for never.
	Endless func(run *trace.Trace, workload *trace.Workload) bool
	// Needs is nil if every workload with pods can have the figure.
	Needs *Need
	// only picks the workloads whose results have the figure at all. Nil stands for all.
	only func(*trace.Workload) bool
	// Regressed reports whether a value is worse than delays alone may make it.
	Regressed func(is, was float64) bool
	// Rank says how soon it counts when workloads are sorted by harm: 1 first, 0 never. Figures of one rank are added.
	Rank int
	// shown reports whether it says something about a run. Nil stands for always.
	shown func(run *trace.Trace, sheet *Sheet) bool
	// GivesWay says how soon it leaves a table that is too wide: 1 first, 0 never. Tone is that of a value above zero.
	GivesWay int
	Tone     document.Tone
	// Follows names a figure from which it mostly follows, and which a comparison shows in its place.
	Follows string
}

// All lists every figure, in the order in which results show them.
var All = []Figure{{
	Name: "downtimeSeconds", Label: "down", Unit: Seconds, Rank: 1, Tone: document.Bad,
	Means: "The time with no serving pod, while `replicas` is above 0 and pods are wanted. The wait for a new workload's first pod is none, if that pod comes.",
	field: fieldAt(func(s *Set) *float64 { return &s.DowntimeSeconds }), total: sum,
	Onset: firstSegment(Segment.Down), Endless: lastSegment(Segment.Down), Needs: &replicaCount,
	// Downtime that is merely longer is what any delay gives.
	Regressed: func(is, was float64) bool { return is > 0 && was == 0 },
}, {
	Name: "degradedSeconds", Label: "degraded", Unit: Seconds, Rank: 4,
	Means: "The time with fewer serving pods than wanted. It includes downtime, and the wait for the pods of a scale-up.",
	field: fieldAt(func(s *Set) *float64 { return &s.DegradedSeconds }), total: sum,
	Onset: firstSegment(Segment.Degraded), Endless: lastSegment(Segment.Degraded),
}, {
	Name: "recoverySeconds", Label: "recovery", Unit: Seconds, Nullable: true, GivesWay: 3,
	Means: "From the first degraded moment to the last, or `null` if that is the end. The total is the highest, and `null` if any is.",
	field: fieldAt(func(s *Set) *float64 { return &s.RecoverySeconds }), total: highest, OfOne: true,
	Onset: firstSegment(Segment.Degraded),
	shown: ifAny(func(s Set) bool { return s.RecoverySeconds != s.DegradedSeconds }),
}, {
	Name: "strandedSeconds", Label: "stranded", Unit: Seconds, Rank: 5, GivesWay: 4,
	Means: "The time with pods serving in a cluster that is not in `scheduled`. That is the danger for a job that must run only once.",
	field: fieldAt(func(s *Set) *float64 { return &s.StrandedSeconds }), total: sum,
	Onset: firstSegment(isStranded), Endless: lastSegment(isStranded),
	// Every move leaves the old pods serving for an instant.
	shown: ifAny(func(s Set) bool { return s.StrandedSeconds >= 1 }),
}, {
	Name: "apartSeconds", Label: "apart", Unit: Seconds, Rank: 6, Needs: &group,
	Means: "The time for which the workload's group was apart; of several groups, the longest. The total is the sum over groups.",
	field: fieldAt(func(s *Set) *float64 { return &s.ApartSeconds }),
	total: func(sheet *Sheet, _ []float64) float64 { return sum(sheet, sheet.ApartSeconds) },
	shown: func(run *trace.Trace, _ *Sheet) bool { return len(run.Groups) > 0 },
}, {
	Name: "availability", Label: "availability", Unit: Share, LowerIsWorse: true, Follows: "downtimeSeconds",
	Means: "1 less the downtime's share of the time in which the workload could have been down. The total is the same, of the sums.",
	field: fieldAt(func(s *Set) *float64 { return &s.Availability }), total: overallAvailability,
	Onset: firstSegment(Segment.Down), Endless: lastSegment(Segment.Down), Needs: &replicaCount,
	shown: func(run *trace.Trace, sheet *Sheet) bool {
		return sheet.Totals.DowntimeSeconds > 0 && run.Duration >= time.Hour
	},
}, {
	Name: "churn.created", Label: "created", Unit: Replicas, Rank: 8, Follows: "churn.excess",
	Means: "The rises of `deployed`, cluster by cluster.",
	field: fieldAt(func(s *Set) *int { return &s.Churn.Created }), total: sum,
	Onset: firstMove(+1),
}, {
	Name: "churn.deleted", Label: "deleted", Unit: Replicas, Rank: 8, Follows: "churn.excess",
	Means: "The falls of `deployed`, cluster by cluster.",
	field: fieldAt(func(s *Set) *int { return &s.Churn.Deleted }), total: sum,
	Onset: firstMove(-1),
}, {
	Name: "churn.excess", Label: "excess churn", Unit: Replicas, Rank: 3, Tone: document.Caution,
	Means: "The rises and falls together, less what going straight would take.",
	field: fieldAt(func(s *Set) *int { return &s.Churn.Excess }), total: sum,
	Onset: firstExcess, Regressed: func(is, was float64) bool { return is > was },
}, {
	Name: "minServing", Label: "min serving", Unit: Replicas, LowerIsWorse: true, GivesWay: 2,
	Means: "The fewest pods that served. The total is the lowest.",
	field: fieldAt(func(s *Set) *int { return &s.MinServing }), total: lowest, OfOne: true,
	Onset: firstWith(func(s Segment) int { return s.Serving }),
	shown: ifAny(func(s Set) bool { return s.DegradedSeconds > 0 && s.MinServing > 0 }),
}, {
	Name: "maxDeployed", Label: "max deployed", Unit: Replicas, Rank: 9, GivesWay: 1,
	Means: "The most replicas that were deployed. The total is the highest.",
	field: fieldAt(func(s *Set) *int { return &s.MaxDeployed }), total: highest, OfOne: true,
	Onset: firstDeployed,
	shown: func(run *trace.Trace, sheet *Sheet) bool {
		return !underLoad(run, sheet) && sheet.Totals.DowntimeSeconds == 0
	},
}, {
	Name: "peakReplicas", Label: "peak replicas", Unit: Replicas, shown: underLoad,
	Means: "The highest value of `replicas`. The total is the highest.",
	field: fieldAt(func(s *Set) *int { return &s.PeakReplicas }), total: highest, OfOne: true,
	Onset: firstWith(func(s Segment) int { return s.Replicas }),
}, {
	Name: "surplusReplicaSeconds", Label: "surplus", Unit: ReplicaSeconds, Needs: &load, shown: underLoad,
	Means: "The pods wanted or serving, whichever is more, beyond those needed, times seconds.",
	field: fieldAt(func(s *Set) *float64 { return &s.SurplusReplicaSeconds }), total: sum,
}, {
	Name: "secondsAboveTarget", Label: "above target", Unit: Seconds, Rank: 7, Needs: &load, shown: underLoad,
	Means: "The time with fewer serving pods than needed.",
	field: fieldAt(func(s *Set) *float64 { return &s.SecondsAboveTarget }), total: sum,
}, {
	Name: "failedRequests", Label: "failed requests", Unit: Requests, Rank: 2, Tone: document.Bad,
	Means: "The requests that no pod answered. Only a workload with `traffic` has this figure.",
	field: fieldAt(func(s *Set) *float64 { return &s.FailedRequests }), total: sum,
	Onset: firstFailedRequest, Endless: stillFailsRequests, Needs: &traffic, only: hasTraffic,
}}

// AppliesTo reports whether results give the figure for one of some workloads, and so for their totals.
func (f *Figure) AppliesTo(workloads []trace.Workload) bool {
	for i := 0; f.only != nil && i < len(workloads); i++ {
		if f.only(&workloads[i]) {
			return true
		}
	}
	return f.only == nil
}

// Of reads the figure.
func (f Figure) Of(set *Set) float64 { return f.field.get(set) }

// ForGood is Of for a workload in a run that stands for all time to come: what never ends has the worst value there is.
func (f Figure) ForGood(run *trace.Trace, sheet *Sheet, workload int) float64 {
	value := f.Of(&sheet.Workloads[workload])
	switch {
	case f.Endless == nil || !f.Endless(run, &run.Workloads[workload]):
		return value
	case f.LowerIsWorse:
		return 0
	}
	return math.Inf(1)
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

// Named finds a figure by its name.
func Named(name string) (Figure, bool) {
	if i := slices.IndexFunc(All, func(f Figure) bool { return f.Name == name }); i >= 0 {
		return All[i], true
	}
	return Figure{}, false
}

// Names lists the names of all figures.
func Names() []string {
	names := make([]string, len(All))
	for i := range All {
		names[i] = All[i].Name
	}
	return names
}
