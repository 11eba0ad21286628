package scenarios_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/scenarios"
)

// editedExport copies testdata/export with pieces of its text replaced, each at its first place.
func editedExport(t *testing.T, edits []string) string {
	t.Helper()
	folder, made := t.TempDir(), 0
	for _, name := range []string{"clusters.yaml", "objects.yaml"} {
		data, err := os.ReadFile(filepath.Join("..", "testdata", "export", name))
		require.NoError(t, err)
		text := string(data)
		for edit := range slices.Chunk(edits, 2) {
			if strings.Contains(text, edit[0]) {
				text, made = strings.Replace(text, edit[0], edit[1], 1), made+2
			}
		}
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	require.Len(t, edits, made, "an edit does not fit")
	return folder
}

func fromExport(t *testing.T, edits []string, settings ...scenarios.Setting) *scenarios.Scenario {
	t.Helper()
	text, _, err := scenarios.Init([]string{editedExport(t, edits)}, "")
	require.NoError(t, err)
	scenario, err := scenarios.Parse("production.yaml", text, settings...)
	require.NoError(t, err)
	return scenario
}

func playExport(t *testing.T, edits []string, timeline string) played {
	t.Helper()
	result, err := fromExport(t, edits, scenarios.Setting{Path: "timeline", Value: timeline}, scenarios.Setting{Path: "duration", Value: "20m"}).Run()
	require.NoError(t, err)
	return played{result.Trace()}
}

const (
	// checkoutClusters is the start of the spec of checkout's binding, and east1Spec a line in the spec of east-1.
	checkoutClusters = "    clusters:\n    - name: west-1\n      replicas: 4\n"
	east1Spec        = "    id: east-1\n"
)

func TestAnExportStaysAsItIs(t *testing.T) {
	for name, edits := range map[string][]string{
		"as printed":             nil,
		"with a cordon":          {east1Spec, east1Spec + "    taints: [{key: cluster.karmada.io/unschedulable, effect: NoSchedule}]\n"},
		"with a Pull cluster":    {"syncMode: Push", "syncMode: Pull"},
		"with a stronger policy": {"items:\n- apiVersion: apps/v1", "items:\n- " + policyOf("rival", "ledger", "", "priority: 9") + "\n- apiVersion: apps/v1"},
	} {
		t.Run(name, func(t *testing.T) {
			run := playExport(t, edits, "[]")
			for workload, want := range map[string]map[string]int32{
				"catalog": {"east-1": 2, "east-2": 6, "west-1": 7}, "gateway": {"east-1": 2, "east-2": 2, "west-1": 2},
				"checkout": {"west-1": 4}, "ledger": {"east-2": 2}, "search": {"east-2": 9},
			} {
				w := run.series(workload)
				assert.Equal(t, want, run.countsAt(w.Scheduled, 0), workload)
				assert.Equal(t, want, run.countsAt(w.Deployed, 0), workload)
				for _, change := range slices.Concat(w.Scheduled, w.Deployed, w.Serving, w.Pending, w.Evicting) {
					assert.Zero(t, change.At, workload)
				}
			}
			assert.Equal(t, map[string]int32{"east-2": 2}, run.countsAt(run.series("search").Pending, 0))
			assert.Equal(t, map[string]int32{"east-2": 7}, run.countsAt(run.series("search").Serving, 0))
		})
	}
}

func TestAnExportKeepsItsAffinityTerm(t *testing.T) {
	run := playExport(t, nil, "[{at: 10s, scale: {workload: checkout, replicas: 5}}]")
	assert.Equal(t, map[string]int32{"west-1": 5}, run.countsAt(run.series("checkout").Scheduled, 3600))
}

func TestAnExportIsScheduledByItsOwnCapacity(t *testing.T) {
	schedule, err := scenarios.Schedule([]string{editedExport(t, []string{
		"        cpu: \"1\"\n    replicas: 15\n", "        cpu: \"1\"\n    replicas: 27\n",
	})}, scenarios.ScheduleOptions{})
	require.NoError(t, err)
	want := map[string]int32{}
	for _, share := range schedule.Bindings[0].After {
		want[share.Cluster] = share.Replicas
	}
	require.Equal(t, "Success", schedule.Bindings[0].Reason)
	run := playExport(t, nil, "[{at: 30s, scale: {workload: catalog, replicas: 27}}]")
	assert.Equal(t, want, run.countsAt(run.series("catalog").Scheduled, 3600))
}

func TestAnExportedEvictionTaskGoesOn(t *testing.T) {
	task := func(more string) []string {
		return []string{checkoutClusters, checkoutClusters + "    gracefulEvictionTasks: [{fromCluster: east-1, replicas: 4, reason: TaintUntolerated, " +
			"producer: TaintManager, creationTimestamp: '2026-12-25T08:14:20Z', " + more + "}]\n"}
	}
	both, backup := map[string]int32{"east-1": 4, "west-1": 4}, map[string]int32{"west-1": 4}
	for more, end := range map[string]map[string]int32{"purgeMode: Gracefully": backup, "purgeMode: Never, suppressDeletion: true": both} {
		run := playExport(t, task(more), "[]")
		assert.Equal(t, both, run.countsAt(run.series("checkout").Deployed, 0), more)
		assert.Equal(t, end, run.countsAt(run.series("checkout").Deployed, 1), more)
	}
}

func TestAnExportedTaintEvictsFromTimeZero(t *testing.T) {
	run := playExport(t, []string{east1Spec, east1Spec + "    taints: [{key: drain, effect: NoExecute, timeAdded: '2026-12-25T08:14:20Z'}]\n"}, "[]")
	assert.Contains(t, run.countsAt(run.series("gateway").Scheduled, 0), "east-1")
	assert.Equal(t, map[string]int32{"east-2": 2, "west-1": 2}, run.countsAt(run.series("gateway").Deployed, 15))
}

func TestAClusterThatIsNotReadyInAnExportIsDead(t *testing.T) {
	run := playExport(t, []string{"reason: ClusterReady\n      status: \"True\"", "reason: ClusterNotReachable\n      status: \"False\""}, "[{at: 10m, recover: east-1}]")
	gateway := run.series("gateway")
	assert.NotContains(t, run.countsAt(gateway.Serving, 0), "east-1")
	assert.Contains(t, run.countsAt(gateway.Deployed, 0), "east-1")
	assert.False(t, run.Clusters[0].Ready[0].Value)
	assert.Contains(t, run.countsAt(gateway.Serving, 3600), "east-1")
	assert.True(t, slices.ContainsFunc(run.Warnings, func(w trace.Warning) bool { return w.Code == "exported-cluster-not-ready" }))
}
