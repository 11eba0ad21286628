package scenarios_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// played is a run, with questions about what happened in it.
type played struct{ *trace.Trace }

// perCluster is a series' value at one time.
type perCluster = map[string]int32

// theEnd is a time, in seconds, after everything in a run.
const theEnd = math.MaxFloat64

func playWith(t testing.TB, world *api.World, options model.Options) played {
	t.Helper()
	options.Events = true
	run, err := model.Run(t.Context(), world, options)
	require.NoError(t, err)
	return played{run}
}

func playWorld(t testing.TB, world *api.World, seed uint64) played {
	t.Helper()
	return playWith(t, world, model.Options{Seed: seed})
}

func (r played) workload(name string) int32 {
	for i := range r.Workloads {
		if strings.HasSuffix(r.Workloads[i].Name, "/"+name) {
			return int32(i)
		}
	}
	return trace.None
}

func (r played) series(name string) *trace.Workload { return &r.Workloads[r.workload(name)] }

func (r played) countsAt(series []trace.Change, seconds float64) map[string]int32 {
	counts := map[string]int32{}
	for _, change := range series {
		if name := r.Clusters[change.Cluster].Name; change.At.Seconds() <= seconds {
			if counts[name] = change.Count; change.Count == trace.None {
				delete(counts, name)
			}
		}
	}
	return counts
}

// shares returns a workload's spec.clusters at the end.
func (r played) shares(name string) perCluster { return r.countsAt(r.series(name).Scheduled, theEnd) }

// since returns when those last changed, in seconds.
func (r played) since(name string) float64 {
	changes := r.series(name).Scheduled
	if len(changes) == 0 {
		return 0
	}
	return changes[len(changes)-1].At.Seconds()
}

func (r played) servingAt(workload string, seconds float64) map[string]int32 {
	return r.countsAt(r.series(workload).Serving, seconds)
}

func (r played) copiesOf(name string, seconds float64) perCluster {
	return r.countsAt(r.series(name).Deployed, seconds)
}

// copiesAt names the clusters that have the object.
func (r played) copiesAt(workload string, seconds float64) (clusters []string) {
	counts := r.countsAt(r.series(workload).Deployed, seconds)
	for _, cluster := range r.Clusters {
		if _, has := counts[cluster.Name]; has {
			clusters = append(clusters, cluster.Name)
		}
	}
	return clusters
}

func (r played) taintsAt(cluster int, seconds float64) (taints []string) {
	for _, point := range r.Clusters[cluster].Taints {
		if point.At.Seconds() <= seconds {
			taints = point.Value
		}
	}
	return taints
}

// counts lists the replicas of the first workload, in order.
func (r played) counts() (counts []int32) {
	for _, point := range r.Workloads[0].Replicas {
		counts = append(counts, point.Value)
	}
	return counts
}

// countedAt returns when the first workload got its n-th count, in seconds.
func (r played) countedAt(n int) float64 { return r.Workloads[0].Replicas[n].At.Seconds() }

// deployedAt returns the first workload's count in each member at a time.
func (r played) deployedAt(at time.Duration) (counts [2]int32) {
	for _, change := range r.Workloads[0].Deployed {
		if change.At <= at {
			counts[change.Cluster] = max(change.Count, 0)
		}
	}
	return counts
}

// outcome lists every change of the workloads' series.
func (r played) outcome() (changes []trace.Change) {
	for i := range r.Workloads {
		w := &r.Workloads[i]
		for _, change := range slices.Concat(w.Scheduled, w.Deployed, w.Serving, w.Evicting) {
			change.Cause = 0
			changes = append(changes, change)
		}
	}
	return changes
}

func (r played) totals() reports.Figures { return reports.New(r.Trace).Totals() }

// eventsOf picks by reason, workload and cluster. An empty name is any.
func (r played) eventsOf(reason trace.Reason, workload, cluster string) (events []trace.Event) {
	for _, event := range r.Events {
		if event.Reason == reason && (workload == "" || event.Workload == r.workload(workload)) &&
			(cluster == "" || event.Cluster != trace.None && r.Clusters[event.Cluster].Name == cluster) {
			events = append(events, event)
		}
	}
	return events
}

// times gives the seconds of those events.
func (r played) times(reason trace.Reason, workload, cluster string) (seconds []float64) {
	for _, event := range r.eventsOf(reason, workload, cluster) {
		seconds = append(seconds, event.At.Seconds())
	}
	return seconds
}

// first gives the time of the first, which must exist.
func (r played) first(t *testing.T, reason trace.Reason, workload, cluster string) float64 {
	t.Helper()
	times := r.times(reason, workload, cluster)
	require.NotEmpty(t, times, "seed %d has no %s of %q in %q", r.Seed, reason, workload, cluster)
	return times[0]
}

// onceBetween requires exactly one such event, within the bounds.
func (r played) onceBetween(t *testing.T, reason trace.Reason, cluster string, earliest, latest float64) float64 {
	t.Helper()
	times := r.times(reason, "", cluster)
	require.Len(t, times, 1, "%s in %q", reason, cluster)
	require.True(t, earliest <= times[0] && times[0] <= latest, "%s in %q at %.3f s, outside %g to %g s", reason, cluster, times[0], earliest, latest)
	return times[0]
}

func (r played) said(name string, reason trace.Reason) (details []string) {
	for _, event := range r.Events {
		if event.Reason == reason && event.Workload == r.workload(name) {
			details = append(details, event.Detail)
		}
	}
	return details
}

func (r played) details(reason trace.Reason) (details []string) {
	for _, event := range r.eventsOf(reason, "", "") {
		details = append(details, strings.Replace(event.Detail, "/default/", "/", 1))
	}
	return details
}

func (r played) warningCodes() (codes []string) {
	for _, warning := range r.Warnings {
		codes = append(codes, warning.Code)
	}
	return codes
}
