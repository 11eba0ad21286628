package scenarios_test

import (
	"bytes"
	"testing"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runOf(t *testing.T, keys string) (*reports.Result, error) {
	t.Helper()
	scenario, err := scenarios.Parse("fleet.yaml", []byte(objectiveFleet+keys))
	if err != nil {
		return nil, err
	}
	return scenario.Run()
}

func TestARunbookHasARowForEachCluster(t *testing.T) {
	result, err := runOf(t, `timeline:
  - at: 10s
    forEach: [b, a]
    steps: [{after: 5s, fail: $cluster}, {after: 12s, recover: $cluster}]
  - {after: 1m, rebalance: gold}`)
	require.NoError(t, err)
	var saved, table bytes.Buffer
	require.NoError(t, result.Write(&saved, reports.JSON, reports.View{}))
	assert.Contains(t, saved.String(), `{"cluster":"b","t":15,"seconds":17,"down":0,`)
	reopened, err := reports.Read("saved.json", &saved)
	require.NoError(t, err)
	require.NoError(t, reopened.Write(&table, reports.Table, reports.View{}))
	assert.Regexp(t, `\nb +15s +17s +0 +0 +-\na +32s +\S+ +2 +2 +\w+, down 1\d`, table.String())
}

func TestASelectorStandsWhereverAWorkloadDoes(t *testing.T) {
	result, err := runOf(t, `workloads: [{selector: tier=2, neverReady: true}]
timeline:
  - {at: 10s, scale: {selector: {tier: 1}, replicas: 3}}
  - {when: {selector: "tier!=2", serving: 3}, scale: {workload: "*", selector: "tier in (2)", replicas: 5}}
expect:
  - {workload: gold, at: end, replicas: 3, serving: 3}
  - {workload: lead, at: end, replicas: 5, serving: 0}`)
	require.NoError(t, err)
	assert.True(t, result.OK())
}

func TestRunbooksAndSelectorsThatDoNothingAreRefused(t *testing.T) {
	for step, message := range map[string]string{
		`{forEach: "*"}`:                                        "has no steps",
		`{steps: [{fail: $cluster}]}`:                           "add forEach",
		`{forEach: "*", steps: [{fail: a}]}`:                    "write $cluster",
		`{forEach: "*", after: 1m, steps: [{fail: $cluster}]}`:  "no after of its own",
		`{forEach: "*", steps: [{at: 1m, fail: $cluster}]}`:     `unknown key "at"`,
		`{forEach: {region: north}, steps: [{fail: $cluster}]}`: "north",
		`{fail: $cluster}`:                                      "no cluster is named",
		`{rebalance: {selector: tier=3}}`:                       `has the labels "tier=3"`,
		`{rebalance: {workload: gold, selector: tier=2}}`:       `has the labels "tier=2"`,
		`{rebalance: {selector: "tier in"}}`:                    "is no label selector",
		`{scale: {replicas: 1}}`:                                "add workload or selector",
	} {
		_, err := runOf(t, "timeline: ["+step+"]")
		assert.ErrorContains(t, err, message, step)
		assert.ErrorContains(t, err, "fleet.yaml:", step)
	}
}
