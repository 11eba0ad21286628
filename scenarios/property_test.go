package scenarios_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/model/trace"
)

var randomWorlds = flag.Uint64("worlds", 120, "how many random worlds TestRandomWorlds plays")

func TestRandomWorlds(t *testing.T) {
	var settled, summed, compared int
	for seed := range *randomWorlds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			drawn := drawWorld(seed)
			defer func() {
				if t.Failed() {
					t.Logf("seed: %d\n%s", seed, drawn.text())
				}
			}()
			loaded, err := load.Bytes("random.yaml", []byte(drawn.text()), nil)
			require.NoError(t, err)
			run := playWorld(t, loaded.World, seed)
			checkCounts(t, run)
			checkCauses(t, run)
			checkSameAnswer(t, loaded.World, run)
			if !run.Settled {
				checkClustersHealed(t, loaded.World, run)
				checkKnownLoop(t, drawn, run)
				return
			}
			settled++
			// A run ends soon after its last change, and so can lack the events that say why nothing followed.
			run = checkStaysSettled(t, *loaded.World, run)
			checkClustersHealed(t, loaded.World, run)
			for _, workload := range drawn.workloads {
				if checkSum(t, workload, run) {
					summed++
				}
				compared += checkCopies(t, workload, run)
			}
		})
	}
	t.Logf("%d worlds settled; %d divided bindings summed, %d copies compared", settled, summed, compared)
	if flag.Lookup("test.run").Value.String() == "" {
		assert.Greater(t, min(settled, summed, compared), int(*randomWorlds/2), "the excuses leave too little to check")
	}
}

func seriesByCluster(w *trace.Workload) [][]trace.Change {
	return [][]trace.Change{w.Scheduled, w.Deployed, w.Serving, w.Pending, w.Evicting, w.Finished}
}

func checkCounts(t *testing.T, run played) {
	for _, w := range run.Workloads {
		for _, point := range w.Replicas {
			require.GreaterOrEqual(t, point.Value, int32(0), w.Name)
		}
		for _, series := range seriesByCluster(&w) {
			present := map[int32]bool{}
			for i, change := range series {
				// None takes an entry away, so without one before it, it is a count of -1.
				if change.Count < 0 && (change.Count != trace.None || !present[change.Cluster]) || i > 0 && change.At < series[i-1].At {
					t.Fatalf("%s: %+v is negative or out of order", w.Name, change)
				}
				present[change.Cluster] = change.Count >= 0
			}
		}
	}
}

func checkCauses(t *testing.T, run played) {
	for i, event := range run.Events {
		if int(event.Cause) > i || event.Began > event.At || event.Component == "" || i > 0 && event.At < run.Events[i-1].At {
			t.Fatalf("event %d is out of order or has no component: %+v", i+1, event)
		}
	}
	for _, w := range run.Workloads {
		for _, change := range slices.Concat(seriesByCluster(&w)...) {
			if int(change.Cause) > len(run.Events) || change.Cause > 0 && run.Events[change.Cause-1].At > change.At {
				t.Fatalf("%s: %+v comes before its cause", w.Name, change)
			}
		}
	}
}

// everyChange lists the points of all series, without their causes.
func everyChange(run *trace.Trace) string {
	var text strings.Builder
	for _, w := range run.Workloads {
		for _, point := range w.Replicas {
			fmt.Fprintln(&text, w.Name, point.At, point.Value)
		}
		for i, series := range seriesByCluster(&w) {
			for _, change := range series {
				fmt.Fprintln(&text, w.Name, i, change.At, change.Cluster, change.Count)
			}
		}
	}
	for _, c := range run.Clusters {
		for _, point := range c.Ready {
			fmt.Fprintln(&text, c.Name, point.At, point.Value)
		}
		for _, point := range c.Taints {
			fmt.Fprintln(&text, c.Name, point.At, point.Value)
		}
	}
	return text.String()
}

func checkSameAnswer(t *testing.T, world *api.World, run played) {
	require.True(t, assert.ObjectsAreEqual(run.Trace, playWorld(t, world, run.Seed).Trace), "a second run differs")
	expected := everyChange(run.Trace)
	for _, options := range []model.Options{{Seed: run.Seed}, {Seed: run.Seed, EveryPoll: true}} {
		other, err := model.Run(t.Context(), world, options)
		require.NoError(t, err)
		requireSameLines(t, expected, everyChange(other), fmt.Sprintf("with no events and EveryPoll %t", options.EveryPoll))
		require.Equal(t, run.Duration, other.Duration)
		require.Equal(t, run.Settled, other.Settled)
	}
}

func requireSameLines(t *testing.T, expected, actual, what string) {
	t.Helper()
	a, b := strings.Split(expected, "\n"), strings.Split(actual, "\n")
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			t.Fatalf("%s, %q became %q", what, a[i], b[i])
		}
	}
}

func checkStaysSettled(t *testing.T, world api.World, run played) (longer played) {
	world.Duration = run.Duration + 3*time.Hour
	longer.Trace = playWorld(t, &world, run.Seed).Trace
	requireSameLines(t, everyChange(run.Trace), everyChange(longer.Trace), "played for longer")
	return longer
}

// checkKnownLoop allows Karmada's two loops: application failover that keeps finding its
// workload Unhealthy, and a taint that stays and is tolerated for a limited time.
func checkKnownLoop(t *testing.T, drawn *randomWorld, run played) {
	require.Contains(t, run.warningCodes(), "never-settles")
	require.True(t, slices.ContainsFunc(run.Events, func(event trace.Event) bool {
		return event.Reason == trace.Evicted && event.At > run.Duration-time.Hour && slices.ContainsFunc(drawn.workloads, func(w *randomWorkload) bool {
			return run.workload(w.name) == event.Workload && (w.failsOver || w.tolerates && len(run.taintsAt(int(event.Cluster), theEnd)) > 0)
		})
	}), "it never settles, and no eviction is looping")
}

// checkClustersHealed spares a removed cluster, and the taints of a release whose unlocked patch can outlast a flicker of Ready.
func checkClustersHealed(t *testing.T, world *api.World, run played) {
	for i, cluster := range run.Clusters {
		if len(run.times(trace.ClusterRemoved, "", cluster.Name)) == 0 {
			assert.True(t, cluster.Ready[len(cluster.Ready)-1].Value, "%s is not Ready", cluster.Name)
		}
		if world.Karmada.Behaviours.LockedTaintPolicyPatch {
			assert.Empty(t, run.taintsAt(i, theEnd), "the taints of %s", cluster.Name)
		}
	}
}

// lastEvent returns the workload's last event of one of the reasons, in a cluster if one is named.
func (r played) lastEvent(name, cluster string, reasons ...trace.Reason) (last trace.Event) {
	id := r.workload(name)
	for _, event := range r.Events {
		if event.Workload == id && slices.Contains(reasons, event.Reason) && (cluster == "" || r.Clusters[event.Cluster].Name == cluster) {
			last = event
		}
	}
	return last
}

func (r played) unschedulable(name string) bool {
	verdict := r.lastEvent(name, "", trace.Scheduled, trace.ScheduleKept, trace.ScheduleFailed).Reason
	return verdict == trace.ScheduleFailed || verdict == "" && len(r.series(name).Scheduled) == 0
}

func checkSum(t *testing.T, w *randomWorkload, run played) (checked bool) {
	series := run.Workloads[run.workload(w.name)]
	if !w.divided || w.unclaimed || run.unschedulable(w.name) || w.kind == "DaemonSet" || w.kind == "ConfigMap" {
		return false
	}
	var sum int32
	for _, share := range run.shares(w.name) {
		sum += share
	}
	assert.Equal(t, series.Replicas[len(series.Replicas)-1].Value, sum, "the shares of %s", w.name)
	return true
}

// checkCopies compares deployed with scheduled, and returns in how many clusters nothing excused a difference.
func checkCopies(t *testing.T, w *randomWorkload, run played) (compared int) {
	if w.suspended {
		return 0
	}
	series := run.Workloads[run.workload(w.name)]
	scheduled, deployed, evicting := run.shares(w.name), run.copiesOf(w.name, theEnd), run.countsAt(series.Evicting, theEnd)
	either := maps.Clone(scheduled)
	maps.Copy(either, deployed)
	for _, cluster := range slices.Sorted(maps.Keys(either)) {
		share, isScheduled := scheduled[cluster]
		count, isDeployed := deployed[cluster]
		_, kept := evicting[cluster]
		last := run.lastEvent(w.name, cluster, trace.CopyCreated, trace.CopyAbandoned).Reason
		// With no event at all, a preserved copy was left behind before time zero.
		abandoned := !isScheduled && (last == trace.CopyAbandoned || last == "" && w.preserved)
		stuck := slices.ContainsFunc(run.Warnings, func(warning trace.Warning) bool {
			return (warning.Code == "stale-work-cache" || warning.Code == "preserved-work-stuck") && strings.Contains(warning.Message, w.ref()+" in "+cluster)
		})
		// A binding that fits nowhere else keeps listing a cluster that is being removed.
		emptied := run.lastEvent(w.name, cluster, trace.WorkCreated, trace.WorkDeleted).Component == "namespace-controller" && run.unschedulable(w.name)
		if kept || stuck || emptied || abandoned {
			continue
		}
		compared++
		assert.Equal(t, isScheduled, isDeployed, "whether %s is scheduled to %s, and whether it is there", w.name, cluster)
		// An unclaimed binding no longer follows its template.
		if isScheduled && isDeployed && w.scalable() && !w.ownCounts && !w.unclaimed {
			assert.Equal(t, share, count, "%s in %s", w.name, cluster)
		}
	}
	return compared
}
