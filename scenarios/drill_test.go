package scenarios_test

import (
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
			impacts[loss.Name+": "+one.Workload[len("Deployment/default/"):]] = one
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

func TestADrillOfTheExport(t *testing.T) {
	scenario := fromExport(t, nil)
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
	scenario := fromExport(t, nil)
	var texts [][]byte
	for _, parallel := range []int{1, 7} {
		drill, err := scenario.Drill(t.Context(), scenarios.DrillOptions{Pairs: true, Batch: scenarios.Batch{Parallel: parallel}})
		require.NoError(t, err)
		texts = append(texts, written(t, drill, reports.JSON))
	}
	assert.Equal(t, string(texts[0]), string(texts[1]))
}
