package model_test

import (
	"cmp"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/testsize"
	"github.com/karmasim/karmasim/model/trace"
)

var randomWorlds = flag.Uint64("worlds", 0, "how many random worlds TestRandomWorlds plays, if not its own number")

func TestRandomWorlds(t *testing.T) {
	t.Parallel()
	var settled, summed, compared int
	worlds := cmp.Or(*randomWorlds, testsize.Pick[uint64](50, 300))
	all := eachSeed(t, worlds, func(t *testing.T, seed uint64) {
		drawn := drawWorld(seed)
		world := drawn.world(t)
		run := mustPlay(t, world, seed, withOracles)
		checkCounts(t, run)
		checkCauses(t, run)
		checkSameAnswer(t, world, run)
		if !run.Settled {
			checkClustersHealed(t, world, run)
			checkKnownLoop(t, drawn, run)
			return
		}
		settled++
		// A run ends soon after its last change, and so can lack the events that say why nothing followed.
		run = checkStaysSettled(t, *world, run)
		checkClustersHealed(t, world, run)
		for _, workload := range drawn.workloads {
			if checkSum(t, workload, run) {
				summed++
			}
			compared += checkCopies(t, workload, run)
		}
	})
	t.Logf("%d worlds settled; %d divided bindings summed, %d copies compared", settled, summed, compared)
	if all {
		assert.Greater(t, min(settled, summed, compared), int(worlds/2), "the excuses leave too little to check")
	}
}

func checkCounts(t *testing.T, run *played) {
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

func checkCauses(t *testing.T, run *played) {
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

// checkSameAnswer leaves a second run with the same options to the oracles.
func checkSameAnswer(t *testing.T, world *api.World, run *played) {
	for _, everyPoll := range []bool{false, true} {
		other, err := play(world, model.Options{Seed: run.Seed, EveryPoll: everyPoll}, plainly)
		require.NoError(t, err)
		require.NoError(t, sameOutcome(run, other), "with no events and EveryPoll %t", everyPoll)
		require.Equal(t, run.Duration, other.Duration)
		require.Equal(t, run.Settled, other.Settled)
	}
}

func checkStaysSettled(t *testing.T, world api.World, run *played) *played {
	world.Duration = run.Duration + 3*time.Hour
	longer := mustPlay(t, &world, run.Seed, plainly)
	require.NoError(t, sameOutcome(run, longer), "played for longer")
	return longer
}

func lastTaints(cluster trace.Cluster) []string {
	if len(cluster.Taints) == 0 {
		return nil
	}
	return cluster.Taints[len(cluster.Taints)-1].Value
}

// checkKnownLoop allows Karmada's two loops: application failover that keeps finding its
// workload Unhealthy, and a taint that stays and is tolerated for a limited time.
func checkKnownLoop(t *testing.T, drawn *randomWorld, run *played) {
	require.Contains(t, run.warningCodes(), "never-settles")
	require.True(t, slices.ContainsFunc(run.Events, func(event trace.Event) bool {
		return event.Reason == trace.Evicted && event.At > run.Duration-time.Hour && slices.ContainsFunc(drawn.workloads, func(w *randomWorkload) bool {
			return run.workload(w.name) == event.Workload && (w.failsOver || w.tolerates && len(lastTaints(run.Clusters[event.Cluster])) > 0)
		})
	}), "it never settles, and no eviction is looping")
}

// checkClustersHealed spares a removed cluster, and the taints of a release whose unlocked patch can outlast a flicker of Ready.
func checkClustersHealed(t *testing.T, world *api.World, run *played) {
	for _, cluster := range run.Clusters {
		if len(run.eventsOf("", cluster.Name, trace.ClusterRemoved)) == 0 {
			assert.True(t, cluster.Ready[len(cluster.Ready)-1].Value, "%s is not Ready", cluster.Name)
		}
		if world.Karmada.Behaviours.LockedTaintPolicyPatch {
			assert.Empty(t, lastTaints(cluster), "the taints of %s", cluster.Name)
		}
	}
}

// lastEvent returns the workload's last event of one of the reasons, in a cluster if one is named.
func (r *played) lastEvent(name, cluster string, reasons ...trace.Reason) trace.Event {
	events := r.eventsOf(name, cluster, reasons...)
	if len(events) == 0 {
		return trace.Event{}
	}
	return events[len(events)-1]
}

func (r *played) unschedulable(name string) bool {
	verdict := r.lastEvent(name, "", trace.Scheduled, trace.ScheduleKept, trace.ScheduleFailed).Reason
	return verdict == trace.ScheduleFailed || verdict == "" && len(r.series(name).Scheduled) == 0
}

func checkSum(t *testing.T, w *randomWorkload, run *played) (checked bool) {
	series := run.series(w.name)
	if !w.divided || w.unclaimed || run.unschedulable(w.name) || w.kind == "DaemonSet" || w.kind == "ConfigMap" {
		return false
	}
	var sum int32
	for _, share := range run.countsAt(series.Scheduled, theEnd) {
		sum += share
	}
	assert.Equal(t, series.Replicas[len(series.Replicas)-1].Value, sum, "the shares of %s", w.name)
	return true
}

// checkCopies compares deployed with scheduled, and returns in how many clusters nothing excused a difference.
func checkCopies(t *testing.T, w *randomWorkload, run *played) (compared int) {
	if w.suspended {
		return 0
	}
	series := run.series(w.name)
	scheduled := run.countsAt(series.Scheduled, theEnd)
	deployed := run.countsAt(series.Deployed, theEnd)
	evicting := run.countsAt(series.Evicting, theEnd)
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
			return slices.Contains([]string{"stale-work-cache", "write-lost", "preserved-work-stuck"}, warning.Code) && strings.Contains(warning.Message, w.ref()+" in "+cluster)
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
