package scenarios_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model"
	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios/internal/load"
)

// This file has what the tests of eviction share.

const (
	evictionOn = `featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}`
	drainA     = `{at: 10s, taint: {cluster: a, key: drain, effect: NoExecute}}`
	crashInA   = `{at: 10s, crash: {workload: web, cluster: a}}`

	aThenB        = `clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}], ` + placeEvenly
	splitOverAB   = `clusterAffinity: {clusterNames: [a, b]}, ` + placeEvenly
	copiedToAB    = `clusterAffinity: {clusterNames: [a, b]}`
	confinedToA   = `clusterAffinity: {clusterNames: [a]}, ` + placeEvenly
	purgeDirectly = `failover: {cluster: {purgeMode: Directly}}`
)

// webOnABC has 4 replicas of web, with a policy of this placement and further fields, and three clusters.
func webOnABC(placement, more string, timeline ...string) schedulingStory {
	return schedulingStory{
		karmada: evictionOn, clusters: `{name: a}, {name: b}, {name: c}`,
		manifests: []string{oneCPUPods("web", 4), policyPlacing("web", placement, more)}, timeline: timeline,
	}
}

// failsOver is the part of a policy that turns application failover on.
func failsOver(toleration int, more string) string {
	return fmt.Sprintf(`propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: %d}, %s}}`, toleration, more)
}

func (s schedulingStory) alsoHaving(manifests ...string) schedulingStory {
	s.manifests = slices.Concat(s.manifests, manifests)
	return s
}

func (s schedulingStory) loadWith(t *testing.T, settings ...string) *api.World {
	t.Helper()
	var sets []load.Set
	for _, setting := range settings {
		path, value, _ := strings.Cut(setting, "=")
		sets = append(sets, load.Set{Path: path, Value: value})
	}
	loaded, err := load.Bytes("story.yaml", s.text(), sets)
	require.NoError(t, err)
	return loaded.World
}

// evictionRun is a run, with questions about when things happened.
type evictionRun struct{ schedulingRun }

func playEviction(t *testing.T, world *api.World, options model.Options) evictionRun {
	t.Helper()
	options.Events = true
	run, err := model.Run(world, options)
	require.NoError(t, err)
	return evictionRun{schedulingRun{run}}
}

// once plays seed 1, and holds it against the same run with no poll skipped.
func (s schedulingStory) once(t *testing.T, settings ...string) evictionRun {
	t.Helper()
	world := s.loadWith(t, settings...)
	run, polled := playEviction(t, world, model.Options{Seed: 1}), playEviction(t, world, model.Options{Seed: 1, EveryPoll: true})
	require.Equal(t, run.outcome(), polled.outcome(), "skipping idle polls changed the result")
	return run
}

func (s schedulingStory) underSeeds(t *testing.T, seeds uint64, settings ...string) (runs []evictionRun) {
	t.Helper()
	world := s.loadWith(t, settings...)
	for seed := range seeds {
		runs = append(runs, playEviction(t, world, model.Options{Seed: seed + 1}))
	}
	return runs
}

// outcome lists every change of the workloads' series.
func (r evictionRun) outcome() (changes []trace.Change) {
	for i := range r.Workloads {
		w := &r.Workloads[i]
		for _, change := range slices.Concat(w.Scheduled, w.Deployed, w.Serving, w.Evicting) {
			change.Cause = 0
			changes = append(changes, change)
		}
	}
	return changes
}

// eventsOf picks by reason, workload and cluster. An empty name is any.
func (r evictionRun) eventsOf(reason trace.Reason, workload, cluster string) (events []trace.Event) {
	for _, event := range r.Events {
		if event.Reason == reason && (workload == "" || event.Workload == r.workload(workload)) &&
			(cluster == "" || event.Cluster != trace.None && r.Clusters[event.Cluster].Name == cluster) {
			events = append(events, event)
		}
	}
	return events
}

// times gives the seconds of those events.
func (r evictionRun) times(reason trace.Reason, workload, cluster string) (seconds []float64) {
	for _, event := range r.eventsOf(reason, workload, cluster) {
		seconds = append(seconds, event.At.Seconds())
	}
	return seconds
}

// first gives the time of the first, which must exist.
func (r evictionRun) first(t *testing.T, reason trace.Reason, workload, cluster string) float64 {
	t.Helper()
	times := r.times(reason, workload, cluster)
	require.NotEmpty(t, times, "seed %d has no %s of %q in %q", r.Seed, reason, workload, cluster)
	return times[0]
}

func (r evictionRun) countsAt(series []trace.Change, seconds float64) map[string]int32 {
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

var theEnd = (24 * time.Hour).Seconds()

func (r evictionRun) servingAt(workload string, seconds float64) map[string]int32 {
	return r.countsAt(r.Workloads[r.workload(workload)].Serving, seconds)
}

// copiesAt names the clusters that have the object.
func (r evictionRun) copiesAt(workload string, seconds float64) (clusters []string) {
	counts := r.countsAt(r.Workloads[r.workload(workload)].Deployed, seconds)
	for _, cluster := range r.Clusters {
		if _, has := counts[cluster.Name]; has {
			clusters = append(clusters, cluster.Name)
		}
	}
	return clusters
}

func (r evictionRun) totals() reports.Figures { return reports.New(r.Trace).Totals() }

func (s schedulingStory) delayPoints(t *testing.T, settings ...string) []trace.DelayPoint {
	t.Helper()
	return playEviction(t, s.loadWith(t, settings...), model.Options{Seed: 1, DelayPoints: true}).DelayPoints
}

// withSlowRequest plays seed 1 with the first request of a component held up.
func (s schedulingStory) withSlowRequest(t *testing.T, component string, delay time.Duration, settings ...string) evictionRun {
	t.Helper()
	points := s.delayPoints(t, settings...)
	i := slices.IndexFunc(points, func(p trace.DelayPoint) bool { return p.Sort == trace.RequestDelay && p.Component == component })
	require.GreaterOrEqual(t, i, 0)
	return playEviction(t, s.loadWith(t, settings...), model.Options{Seed: 1, Delays: map[trace.Site]time.Duration{points[i].Site: delay}})
}
