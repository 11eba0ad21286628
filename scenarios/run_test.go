package scenarios_test

import (
	"encoding/json"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/scenarios"
)

func playFailback(t *testing.T, seed uint64, version string) (played, string) {
	t.Helper()
	scenario, err := scenarios.Load("examples/failback.yaml", scenarios.Setting{Path: "karmada.version", Value: version})
	require.NoError(t, err)
	result, err := scenario.WithSeed(seed).Run()
	require.NoError(t, err)
	text, err := json.Marshal(result)
	require.NoError(t, err)
	return played{result.Trace()}, string(text)
}

func TestOneSeedGivesOneResult(t *testing.T) {
	first, expected := playFailback(t, 1, "v1.18")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, processors := range []int{1, 2, 8} {
		runtime.GOMAXPROCS(processors)
		_, actual := playFailback(t, 1, "v1.18")
		assert.Equal(t, expected, actual)
	}
	other, _ := playFailback(t, 2, "v1.18")
	assert.NotEqual(t, first.eventsOf(trace.ClusterNotReady, "")[0].At, other.eventsOf(trace.ClusterNotReady, "")[0].At)
	assert.Equal(t, first.shares("web"), other.shares("web"))
}

func TestFailbackExample(t *testing.T) {
	old, _ := playFailback(t, 1, "v1.18")
	assert.Len(t, old.eventsOf(trace.RebalanceAsked, "web"), 1)
	assert.Equal(t, perCluster{"backup": 3}, old.servingAt("web", theEnd), "the rebalancer succeeds and nothing moves")
	assert.Equal(t, perCluster{"backup": 4}, old.servingAt("api", 359))
	assert.Equal(t, perCluster{"primary": 4}, old.servingAt("api", theEnd))
	assert.Empty(t, old.servingAt("ledger", 164), "Directly starts nothing while the primary is dead")

	latest, _ := playFailback(t, 1, "v1.19")
	assert.Equal(t, perCluster{"backup": 3}, latest.servingAt("web", 359))
	assert.Empty(t, latest.servingAt("web", 361))
	assert.Empty(t, latest.servingAt("web", 365))
	assert.Equal(t, perCluster{"primary": 3}, latest.servingAt("web", 366))
}
