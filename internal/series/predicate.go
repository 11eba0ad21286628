package series

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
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
	points    func(*trace.Workload) []trace.Point[int32]
}

// Kinds lists the series of a workload, and then those of a cluster.
var Kinds = []Kind{
	{Name: "replicas", Form: Number, points: func(w *trace.Workload) []trace.Point[int32] { return w.Replicas }},
	{Name: "scheduled", Form: ByCluster, Plain: true, changes: func(w *trace.Workload) []trace.Change { return w.Scheduled }},
	{Name: "deployed", Form: ByCluster, Plain: true, changes: func(w *trace.Workload) []trace.Change { return w.Deployed }},
	{Name: "serving", Form: ByCluster, omitsZero: true, changes: func(w *trace.Workload) []trace.Change { return w.Serving }},
	{Name: "servingNewest", Form: ByCluster, omitsZero: true, changes: (*trace.Workload).Newest},
	{Name: "reportedReady", Form: Number, points: func(w *trace.Workload) []trace.Point[int32] { return w.ReportedReady }},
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
	var times []time.Duration
	for _, kind := range Kinds {
		if kind.points != nil {
			times = append(times, Times(kind.points(w))...)
		}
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

// Test holds a figure or a series against a value, for a step's `when` and for `expect` alike.
type Test struct {
	Name string
	// With an Operator (==, !=, <, <=, >, >=) the figure, or the series' total, is compared with Number.
	// A list's total is its length, true is 1 and null is +Inf.
	Operator string
	Number   float64
	// Without one, the series must equal Counts or the sorted Names.
	Counts map[string]int32
	Names  []string
}

// Accepts reports whether a number passes a test's comparison.
func Accepts(test *Test, number float64) bool {
	switch test.Operator {
	case "!=":
		return number != test.Number
	case "<":
		return number < test.Number
	case "<=":
		return number <= test.Number
	case ">":
		return number > test.Number
	case ">=":
		return number >= test.Number
	}
	return number == test.Number
}

// OneIf is the number by which a Test compares a truth.
func OneIf(truth bool) float64 {
	if truth {
		return 1
	}
	return 0
}

// ClustersIn lists the clusters that a test's value names.
func ClustersIn(test *Test) []string {
	if kind, _ := Named(test.Name); kind.Form == ClusterList {
		return test.Names
	}
	return slices.Sorted(maps.Keys(test.Counts))
}

// Predicate is a Test of one subject in one trace, which may still be growing.
type Predicate struct {
	test              Test
	kind              Kind
	reader            *Reader
	workload, cluster int
	cursor            Cursor
}

// Bind applies a test to a workload, a cluster, or a workload's count in one cluster; what does not apply is trace.None.
// It returns nil if the subject has no such series.
func (r *Reader) Bind(test Test, workload, cluster int) *Predicate {
	kind, known := Named(test.Name)
	if !known || kind.OfCluster() != (workload == trace.None) || workload == trace.None && cluster == trace.None {
		return nil
	}
	if kind.omitsZero {
		// A count of 0 asks for the cluster not to be there.
		test.Counts = maps.Clone(test.Counts)
		maps.DeleteFunc(test.Counts, func(_ string, count int32) bool { return count == 0 })
	}
	return &Predicate{test: test, kind: kind, reader: r, workload: workload, cluster: cluster}
}

// Holds reports whether the series passes the test at a time.
func (p *Predicate) Holds(at time.Duration) bool {
	total, counts, names := p.read(at)
	if p.test.Operator != "" {
		return Accepts(&p.test, total)
	}
	return maps.Equal(counts, p.test.Counts) && slices.Equal(names, p.test.Names)
}

// Show writes the series' value at a time as the test would have to be written.
func (p *Predicate) Show(at time.Duration) string {
	total, counts, names := p.read(at)
	switch {
	case p.kind.Form == Truth:
		return strconv.FormatBool(total == 1)
	case p.kind.Form == StateName:
		return names[0]
	case p.test.Operator != "":
		return strconv.Itoa(int(total))
	case counts == nil:
		return "[" + strings.Join(names, ", ") + "]"
	}
	var entries []string
	for _, cluster := range slices.Sorted(maps.Keys(counts)) {
		entries = append(entries, fmt.Sprintf("%s: %d", cluster, counts[cluster]))
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

// read gives as much of the series' value as the test needs.
func (p *Predicate) read(at time.Duration) (total float64, counts map[string]int32, names []string) {
	switch p.kind.Form {
	case Truth:
		return OneIf(ValueAt(p.reader.Run.Clusters[p.cluster].Ready, at)), nil, nil
	case TaintList:
		names = ValueAt(p.reader.Run.Clusters[p.cluster].Taints, at)
		return float64(len(names)), nil, names
	case StateName:
		return 0, nil, []string{ValueAt(p.reader.Run.Clusters[p.cluster].State, at)}
	case Number:
		return float64(ValueAt(p.kind.points(&p.reader.Run.Workloads[p.workload]), at)), nil, nil
	case ByCluster, ClusterList:
	}
	entries := p.countsAt(at)
	switch isList := p.kind.Form == ClusterList; {
	case p.cluster != trace.None && isList:
		return OneIf(entries.Has(int32(p.cluster))), nil, nil
	case p.cluster != trace.None:
		return float64(entries.In(int32(p.cluster))), nil, nil
	case isList:
		return float64(len(entries)), nil, Names(entries, p.reader.Run.Clusters)
	case p.test.Operator != "":
		return float64(entries.Total()), nil, nil
	}
	counts = ByName(entries, p.reader.Run.Clusters)
	maps.DeleteFunc(counts, func(_ string, count int32) bool { return count == 0 && p.kind.omitsZero })
	return 0, counts, nil
}

// AllHold reports whether every predicate holds at a time. One that is nil never does.
func AllHold(predicates []*Predicate, at time.Duration) bool {
	return !slices.ContainsFunc(predicates, func(p *Predicate) bool { return p == nil || !p.Holds(at) })
}
