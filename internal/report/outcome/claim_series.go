package outcome

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// clusterSeries names the series that belong to a cluster.
var clusterSeries = []string{"ready", "taints", "state"}

// value is what a series holds from a time on. The series decides which of its fields count.
type value struct {
	at     time.Duration
	total  float64
	counts map[string]int32
	names  []string
}

// track is one test with the series that it reads.
type track struct {
	test   *Test
	values []value
}

func (t track) at(moment time.Duration) *value {
	after, _ := slices.BinarySearchFunc(t.values, moment+1, func(v value, at time.Duration) int { return cmp.Compare(v.at, at) })
	return &t.values[max(after-1, 0)]
}

func (t track) holds(moment time.Duration) bool {
	v := t.at(moment)
	if t.test.Operator != "" {
		return t.test.accepts(v.total)
	}
	wanted := t.test.Counts
	if t.test.Name == "serving" || t.test.Name == "pending" {
		// These series do not list a cluster without pods, so 0 asks for it not to be there.
		wanted = maps.Clone(wanted)
		maps.DeleteFunc(wanted, func(_ string, count int32) bool { return count == 0 })
	}
	return maps.Equal(v.counts, wanted) && slices.Equal(v.names, t.test.Names)
}

func (t track) show(moment time.Duration) string {
	switch v := t.at(moment); {
	case t.test.Name == "ready":
		return strconv.FormatBool(v.total == 1)
	case t.test.Name == "state":
		return strings.Join(v.names, "")
	case t.test.Operator != "":
		return strconv.Itoa(int(v.total))
	case v.counts == nil:
		return "[" + strings.Join(v.names, ", ") + "]"
	default:
		var entries []string
		for _, cluster := range slices.Sorted(maps.Keys(v.counts)) {
			entries = append(entries, fmt.Sprintf("%s: %d", cluster, v.counts[cluster]))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
}

type tracks []track

func (all tracks) hold(moment time.Duration) bool {
	return !slices.ContainsFunc(all, func(t track) bool { return !t.holds(moment) })
}

func (all tracks) findingAt(moment time.Duration) finding {
	shown := make([]string, len(all))
	for i, t := range all {
		if shown[i] = t.show(moment); len(all) > 1 {
			shown[i] = t.test.Name + " " + shown[i]
		}
	}
	return finding{ok: all.hold(moment), actual: strings.Join(shown, ", ") + " at " + clock(moment), at: moment}
}

// moments lists the start of a window, and each time within it at which a series changes.
func (all tracks) moments(from, until time.Duration) []time.Duration {
	moments := []time.Duration{from}
	for _, t := range all {
		for i := range t.values {
			if at := t.values[i].at; from < at && at <= until {
				moments = append(moments, at)
			}
		}
	}
	slices.Sort(moments)
	return moments
}

func judgeSeries(run *Run, claim *Claim, of subject) (finding, error) {
	if last := max(claim.From, claim.Until); last > run.Duration && !run.Settled {
		return finding{}, fmt.Errorf("the run ends unsettled at %s, so it cannot show what holds at %s; lengthen its duration", clock(run.Duration), clock(last))
	}
	all := make(tracks, len(claim.Tests))
	for i := range all {
		test := &claim.Tests[i]
		if err := checkClusters(run, test); err != nil {
			return finding{}, err
		}
		if all[i] = (track{test, valuesOf(run.Trace, test, of)}); all[i].values == nil {
			return finding{}, fmt.Errorf("%s has no series %q", of.name(run), test.Name)
		}
	}
	until := cmp.Or(claim.Until, max(run.Duration, claim.From))
	switch claim.When {
	case "at":
		return all.findingAt(claim.From), nil
	case "end":
		return all.findingAt(run.Duration), nil
	case "always":
		for _, moment := range all.moments(claim.From, until) {
			if !all.hold(moment) {
				return all.findingAt(moment), nil
			}
		}
		return finding{ok: true, actual: "holds throughout"}, nil
	case "eventually":
		for _, moment := range all.moments(claim.From, until) {
			if all.hold(moment) {
				return all.findingAt(moment), nil
			}
		}
		never := all.findingAt(until)
		never.actual = "never; " + never.actual
		return never, nil
	}
	return finding{}, fmt.Errorf("%q is no time; use at, end, always or eventually", claim.When)
}

// checkClusters refuses a misspelt cluster, which would otherwise read as a broken expectation.
func checkClusters(run *Run, test *Test) error {
	names := slices.Sorted(maps.Keys(test.Counts))
	if test.Name == "evicting" {
		names = test.Names
	}
	for _, name := range names {
		if slices.ContainsFunc(run.Clusters, func(c trace.Cluster) bool { return c.Name == name }) {
			continue
		}
		if _, err := run.MatchClusters(name); err != nil {
			return err
		}
		return fmt.Errorf("%q is a glob, but a value names its clusters in full; put the glob under the key cluster", name)
	}
	return nil
}

// valuesOf returns nil for a series that the subject does not have.
func valuesOf(run *trace.Trace, test *Test, of subject) (values []value) {
	if of.workload == noWorkload {
		return clusterValues(&run.Clusters[of.cluster], test.Name)
	}
	var walk iter.Seq[series.Snapshot]
	switch workload := &run.Workloads[of.workload]; test.Name {
	case "replicas":
		for point := range series.Values(workload.Replicas) {
			values = append(values, value{at: point.At, total: float64(point.Value)})
		}
		return values
	case "scheduled":
		walk = series.Listed(workload.Scheduled)
	case "deployed":
		walk = series.Listed(workload.Deployed)
	case "finished":
		walk = series.Listed(workload.Finished)
	case "evicting":
		walk = series.Listed(workload.Evicting)
	case "serving":
		walk = series.Pods(workload.Serving)
	case "pending":
		walk = series.Pods(workload.Pending)
	default:
		return nil
	}
	for point := range walk {
		values = append(values, countsValue(run, test, of.cluster, point))
	}
	return values
}

func countsValue(run *trace.Trace, test *Test, cluster int, point series.Snapshot) value {
	v := value{at: point.At}
	count, listed := point.Counts.Of(int32(cluster))
	switch isList := test.Name == "evicting"; {
	case cluster != noCluster && isList:
		v.total = oneIf(listed)
	case cluster != noCluster:
		v.total = float64(count)
	case isList:
		v.total, v.names = float64(len(point.Counts)), series.Names(point.Counts, run.Clusters)
	case test.Operator != "":
		v.total = float64(point.Counts.Total())
	default:
		v.counts = make(map[string]int32, len(point.Counts))
		for _, entry := range point.Counts {
			v.counts[run.Clusters[entry.Cluster].Name] = entry.Count
		}
	}
	return v
}

func clusterValues(cluster *trace.Cluster, name string) (values []value) {
	switch name {
	case "ready":
		for point := range series.Values(cluster.Ready) {
			values = append(values, value{at: point.At, total: oneIf(point.Value)})
		}
	case "taints":
		for point := range series.Lists(cluster.Taints) {
			values = append(values, value{at: point.At, total: float64(len(point.Value)), names: point.Value})
		}
	case "state":
		for point := range series.States(cluster) {
			values = append(values, value{at: point.At, names: []string{point.Value}})
		}
	}
	return values
}
