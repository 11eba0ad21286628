package series

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// Form is what the values of a series look like.
type Form uint8

// The forms.
const (
	Number Form = iota
	ByCluster
	ClusterList
	TaintList
	Truth
	StateName
)

// Kind describes a series that a Test can name.
type Kind struct {
	Name string
	Form Form
	// Plain is true if an object without pods has the series too.
	Plain bool
	// omitsZero is true if a cluster without pods has no entry.
	omitsZero bool
	changes   func(*trace.Workload) []trace.Change
}

// Kinds lists the series of a workload, and then those of a cluster.
var Kinds = []Kind{
	{Name: "replicas", Form: Number},
	{Name: "scheduled", Form: ByCluster, Plain: true, changes: func(w *trace.Workload) []trace.Change { return w.Scheduled }},
	{Name: "deployed", Form: ByCluster, Plain: true, changes: func(w *trace.Workload) []trace.Change { return w.Deployed }},
	{Name: "serving", Form: ByCluster, omitsZero: true, changes: func(w *trace.Workload) []trace.Change { return w.Serving }},
	{Name: "pending", Form: ByCluster, omitsZero: true, changes: func(w *trace.Workload) []trace.Change { return w.Pending }},
	{Name: "finished", Form: ByCluster, changes: func(w *trace.Workload) []trace.Change { return w.Finished }},
	{Name: "evicting", Form: ClusterList, Plain: true, changes: func(w *trace.Workload) []trace.Change { return w.Evicting }},
	{Name: "ready", Form: Truth},
	{Name: "taints", Form: TaintList},
	{Name: "state", Form: StateName},
}

// Named finds a series by its name.
func Named(name string) (Kind, bool) {
	if i := slices.IndexFunc(Kinds, func(k Kind) bool { return k.Name == name }); i >= 0 {
		return Kinds[i], true
	}
	return Kind{}, false
}

// OfCluster reports whether the series belongs to a cluster, and not to a workload.
func (k Kind) OfCluster() bool { return k.Form >= TaintList }

// WorkloadTimes lists, in no order, the times at which one of a workload's Kinds has a point.
func WorkloadTimes(w *trace.Workload) []time.Duration {
	times := Times(w.Replicas)
	for _, kind := range Kinds {
		if kind.changes != nil {
			for _, change := range kind.changes(w) {
				times = append(times, change.At)
			}
		}
	}
	return times
}

// ClusterTimes is WorkloadTimes for a cluster.
func ClusterTimes(c *trace.Cluster) []time.Duration {
	return slices.Concat(Times(c.Ready), Times(c.Taints), Times(c.State))
}

// Times lists the times of a series' points.
func Times[V bool | int32 | int64 | string | []string](points []trace.Point[V]) []time.Duration {
	times := make([]time.Duration, len(points))
	for i := range points {
		times[i] = points[i].At
	}
	return times
}

// Within lists the start of a window and, in order, those of some times that come after it, up to its end.
func Within(times []time.Duration, from, until time.Duration) []time.Duration {
	within := []time.Duration{from}
	for _, at := range times {
		if from < at && at <= until {
			within = append(within, at)
		}
	}
	slices.Sort(within)
	return slices.Compact(within)
}
