package scenarios_test

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

type impact struct {
	Workload, Outcome string
	RecoverySeconds   *float64
	Why               []string
}

// drilled returns the names of the losses, and the impacts by loss and workload.
func drilled(t *testing.T, scenario *scenarios.Scenario, options scenarios.DrillOptions) (losses []string, impacts map[string]impact, ok bool) {
	t.Helper()
	drill, err := scenario.Drill(t.Context(), options)
	require.NoError(t, err)
	impacts = map[string]impact{}
	for _, loss := range decoded[struct {
		Losses []struct {
			Name    string
			Impacts []impact
		}
	}](t, drill).Losses {
		losses = append(losses, loss.Name)
		for _, one := range loss.Impacts {
			impacts[loss.Name+": "+path.Base(one.Workload)] = one
		}
	}
	return losses, impacts, drill.OK()
}

func TestADrillPlaysEachSetOfClustersOnce(t *testing.T) {
	scenario := parsed(t, "clusters: [{name: a, region: east, zone: z1}, {name: b, region: east, zone: z1}, {name: c, region: east, zones: [z1, z2]}, "+
		"{name: d, region: west}, {name: spare, joined: false}]\n"+manifestsOf(deploymentOf("web", 1, "v1"), policyOf("web", "web", "")))
	losses, _, _ := drilled(t, scenario, scenarios.DrillOptions{Pairs: true})
	assert.Equal(t, []string{"a", "b", "c", "d", "zone z1", "region east", "a + c", "a + d", "b + c", "b + d", "c + d"}, losses)
}

func TestADrillAgreesWithARunOfTheSameLoss(t *testing.T) {
	fleet := switchesOn + twoClusters + manifestsOf(deploymentOf("web", 2, "v1"), policyOf("web", "web", firstAThenB), taintOnLoss)
	result, err := parsed(t, fleet+"timeline: [{at: 10s, fail: a}]").Run()
	require.NoError(t, err)

	_, impacts, ok := drilled(t, parsed(t, fleet+"duration: 5s\ntimeline: [{at: 1s, fail: b}]"), scenarios.DrillOptions{})
	assert.True(t, ok)
	require.Len(t, impacts, 1)
	assert.InDelta(t, result.Totals().RecoverySeconds, *impacts["a: web"].RecoverySeconds, 1e-9)
}

func TestAWorkloadThatRunsNowhereFailsADrill(t *testing.T) {
	_, impacts, ok := drilled(t, parsed(t, twoClusters+manifestsOf(deploymentOf("web", 2, "v1"))), scenarios.DrillOptions{})
	assert.False(t, ok)
	assert.Equal(t, []string{"matches no propagation policy"}, impacts["a: web"].Why)
}

func TestADrillHoldsADaemonSetToItsPods(t *testing.T) {
	asDaemons := strings.NewReplacer("kind: Deployment", "kind: DaemonSet", "replicas: 2, ", "")
	fleet := twoClusters + asDaemons.Replace(manifestsOf(deploymentOf("web", 2, "v1"), policyOf("web", "web", firstAThenB)))
	_, impacts, ok := drilled(t, parsed(t, fleet), scenarios.DrillOptions{})
	assert.False(t, ok)
	assert.Contains(t, impacts["a: web"].Why[0], "Failover")

	_, impacts, ok = drilled(t, parsed(t, switchesOn+fleet+"- "+taintOnLoss), scenarios.DrillOptions{})
	assert.True(t, ok)
	assert.InDelta(t, 35+5, *impacts["a: web"].RecoverySeconds, 6)
}

func TestADrillHoldsACronJobToALiveCluster(t *testing.T) {
	cronJob := `{apiVersion: batch/v1, kind: CronJob, metadata: {name: web}, spec: {schedule: "* * * * *", ` +
		"jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}}}}}"
	policy := strings.NewReplacer("apps/v1", "batch/v1", "Deployment", "CronJob").Replace(policyOf("web", "web", firstAThenB))
	fleet := twoClusters + manifestsOf(cronJob, policy)
	_, impacts, ok := drilled(t, parsed(t, fleet), scenarios.DrillOptions{})
	assert.False(t, ok)
	assert.Len(t, impacts, 1)
	assert.Nil(t, impacts["a: web"].RecoverySeconds)

	_, impacts, ok = drilled(t, parsed(t, switchesOn+fleet+"- "+taintOnLoss), scenarios.DrillOptions{})
	assert.True(t, ok)
	assert.InDelta(t, 35, *impacts["a: web"].RecoverySeconds, 6)
}

func TestADrillDoesNotBlameALossForTheGapsOfAJob(t *testing.T) {
	job := "{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {parallelism: 1, completions: 200, " +
		"template: {spec: {restartPolicy: Never, containers: [{name: app, image: v1}]}}}}"
	policy := strings.Replace(policyOf("web", "web", "clusterAffinity: {clusterNames: [a]}"), "apps/v1, kind: Deployment", "batch/v1, kind: Job", 1)
	_, impacts, _ := drilled(t, parsed(t, twoClusters+"workloads: [{workload: web, runTime: 1m}]\n"+manifestsOf(job, policy)), scenarios.DrillOptions{})
	assert.Equal(t, "never", impacts["a: web"].Outcome)
	assert.NotContains(t, impacts, "b: web")
}

func TestADrillOfTheExport(t *testing.T) {
	scenario := fromExport(t)
	_, impacts, ok := drilled(t, scenario, scenarios.DrillOptions{})
	assert.False(t, ok)
	assert.Equal(t, "recovers", impacts["east-2: search"].Outcome)
	assert.InDelta(t, 35+60+5, *impacts["east-2: search"].RecoverySeconds, 6, "detection, its toleration and start-up")
	assert.NotContains(t, impacts, "west-1: search", "its Pending pods are not the loss's doing")
	assert.Nil(t, impacts["east-2: ledger"].RecoverySeconds)
	assert.Contains(t, impacts["west-1: checkout"].Why[0], "does not go back to an earlier term")
	assert.Contains(t, impacts["region us-east: catalog"].Why[0], "Unschedulable")

	_, impacts, ok = drilled(t, scenario, scenarios.DrillOptions{Disconnect: true})
	assert.True(t, ok)
	assert.Equal(t, "moved", impacts["east-2: search"].Outcome)
	assert.Equal(t, "unplaced", impacts["east-2: ledger"].Outcome)
}

func TestADrillIsTheSameAtAnyParallelism(t *testing.T) {
	scenario := fromExport(t)
	var texts []string
	for _, parallel := range []int{1, 7} {
		drill, err := scenario.Drill(t.Context(), scenarios.DrillOptions{Pairs: true, Batch: scenarios.Batch{Parallel: parallel}})
		require.NoError(t, err)
		texts = append(texts, rendered(t, drill, reports.JSON))
	}
	assert.Equal(t, texts[0], texts[1])
}

func TestALargeFleetPlaysALossAgainForItsReasons(t *testing.T) {
	web := []string{deploymentOf("web", 2, "v1"), policyOf("web", "web", "clusterAffinity: {clusterNames: [c-1]}")}
	// Objects that no policy selects make the fleet large, and change nothing.
	ballast := "{count: 1000, manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {name: unused}}]}"
	var found [2]map[string]impact
	for i, objects := range [][]string{web, append(web, ballast)} {
		scenario := parsed(t, "clusters: [{name: c, count: 60}]\n"+manifestsOf(objects...))
		_, found[i], _ = drilled(t, scenario, scenarios.DrillOptions{Lose: []string{"cluster=c-[12]"}})
	}
	require.NotEmpty(t, found[0]["c-1: web"].Why)
	assert.Equal(t, found[0], found[1])
}

func TestADrillTellsOfObjectsWithoutPodsAndKeepsItsVerdict(t *testing.T) {
	placed := func(kind, name, placement string) string {
		return karmadaPolicy("PropagationPolicy", name, "resourceSelectors: [{apiVersion: v1, kind: "+kind+", name: "+name+"}], placement: {"+placement+"}")
	}
	fleet := switchesOn + "clusters: [{name: a}, {name: b}, {name: c}]\n" + manifestsOf(taintOnLoss,
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 1, template: {metadata: {labels: {app: web}}}}}",
		policyOf("web", "web", firstAThenB),
		"{apiVersion: v1, kind: Service, metadata: {name: front}, spec: {selector: {app: web}}}", placed("Service", "front", "clusterAffinity: {clusterNames: [a, c]}"),
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: pinned}}", placed("ConfigMap", "pinned", "clusterAffinity: {clusterNames: [a]}"),
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: moves}}", placed("ConfigMap", "moves", firstAThenB))
	type absence struct {
		Object        string
		ServedIn, Why []string
	}
	type matrix struct {
		OK     bool
		Losses []struct{ Missing []absence }
	}
	for _, objectives := range []string{"", "\nobjectives: [{name: all, lose: [cluster], recoverySeconds: '<= 5m'}]\n"} {
		drill, err := parsed(t, fleet+objectives).Drill(t.Context(), scenarios.DrillOptions{Seeds: 2})
		require.NoError(t, err)
		found := decoded[matrix](t, drill)
		assert.True(t, found.OK)
		require.Len(t, found.Losses[0].Missing, 2)
		pinned, front := found.Losses[0].Missing[0], found.Losses[0].Missing[1]
		assert.Equal(t, "ConfigMap/default/pinned", pinned.Object)
		assert.Contains(t, pinned.Why, "its policy allows no cluster but a")
		assert.Equal(t, []string{"b"}, front.ServedIn)
		assert.Empty(t, append(found.Losses[1].Missing, found.Losses[2].Missing...))
		assert.Contains(t, strings.Join(strings.Fields(rendered(t, drill, reports.Table)), " "), "Left missing: 2 objects without pods, in 1 of 3 losses.")
	}
}

func TestAFailureThatOnlyALaterSeedHasGetsItsReasons(t *testing.T) {
	anywhere := "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}"
	_, impacts, _ := drilled(t, parsed(t, twoClusters+manifestsOf(deploymentOf("web", 1, "v1"), policyOf("web", "web", anywhere))), scenarios.DrillOptions{Seeds: 8})
	// Under any one seed its only pod is in one of the two.
	assert.Contains(t, impacts["a: web"].Why, "the feature gate Failover is off")
	assert.Contains(t, impacts["b: web"].Why, "the feature gate Failover is off")
}
