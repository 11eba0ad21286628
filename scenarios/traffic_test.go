package scenarios_test

import (
	"bytes"
	"fmt"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

// trafficFleet has two pods of web and of idle in each of two clusters, and no failover.
const trafficFleet = `
clusters: [{name: a}, {name: b}]
manifests:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {tier: "1"}}, spec: {replicas: 2,
     selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: &pod {containers: [{name: app, image: app}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: idle, labels: {tier: "2"}}, spec: {replicas: 2,
     selector: {matchLabels: {app: idle}}, template: {metadata: {labels: {app: idle}}, spec: *pod}}}
  - {apiVersion: v1, kind: Service, metadata: {name: front}, spec: {selector: {app: web}, ports: [{port: 80}]}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: all}
    spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}, {apiVersion: v1, kind: Service}], placement: {}}
`

const (
	crossCluster = "  - {apiVersion: networking.karmada.io/v1alpha1, kind: MultiClusterService, metadata: {name: front}, spec: {types: [CrossCluster]"
	aFails       = "timeline: [{at: 10s, fail: a}]\n"
	aFailsIn100s = aFails + "duration: 100s\n"
)

func withTraffic(more string) (*scenarios.Scenario, error) {
	return scenarios.LoadFS(fstest.MapFS{
		"fleet.yaml": {Data: []byte(trafficFleet + more)},
		"day.csv":    {Data: []byte("time,rps\n0s,100\n20s,300\n10m,0\n")},
	}, "fleet.yaml")
}

func runWithTraffic(more string) (*reports.Result, error) {
	scenario, err := withTraffic(more)
	if err != nil {
		return nil, err
	}
	return scenario.Run()
}

func TestFailedRequestsAreCountedAndSaved(t *testing.T) {
	for more, want := range map[string]float64{
		aFailsIn100s + "traffic: [{selector: {tier: 1}, rps: 100}]":                               50 * 30,
		aFailsIn100s + "traffic: [{selector: tier=1, rps: 100}]":                                  50 * 30,
		aFailsIn100s + "traffic: [{workload: web, rps: 100, reroute: 0s}]":                        0,
		aFailsIn100s + "traffic: [{workload: web, rps: 100, perPod: 40, reroute: 10s}]":           50*10 + 20*80,
		aFailsIn100s + "traffic: [{rps: 100}, {workload: idle, rps: 10}]":                         55 * 30,
		aFailsIn100s + "traffic: [{workload: web, trace: day.csv}]":                               50*10 + 150*20,
		aFailsIn100s + "traffic: [{workload: web, rps: 100, reroute: 1h}]":                        50 * 90,
		aFails + "traffic: [{workload: web, rps: 100, reroute: 1h}]":                              50 * 3600,
		"traffic: [{workload: web, trace: day.csv, perPod: 50}]":                                  100 * 580,
		"timeline: [{at: 0s, fail: a}]\ntraffic: [{workload: web, rps: 100}]":                     50 * 30,
		"timeline: [{at: 10s, disconnect: a}]\ntraffic: [{workload: web, rps: 100}]":              0,
		"timeline: [{at: 10s, fail: [a, b]}]\nduration: 1m\ntraffic: [{workload: web, rps: 100}]": 100 * 50,

		crossCluster + "}}\n" + aFailsIn100s + "traffic: [{rps: 100}]":                                               50*90 + 50*30,
		crossCluster + ", providerClusters: [{name: a}]}}\n" + aFailsIn100s + "traffic: [{workload: web, rps: 100}]": 100 * 90,
	} {
		result, err := runWithTraffic(more)
		require.NoError(t, err, more)
		assert.InDelta(t, want, result.Totals().FailedRequests, 0, more)

		saved, err := result.MarshalJSON()
		require.NoError(t, err)
		read, err := reports.Read("result.json", bytes.NewReader(saved))
		require.NoError(t, err, more)
		assert.Equal(t, result.Totals(), read.Totals(), more)
	}
}

func TestOnlyARunWithTrafficShowsFailedRequests(t *testing.T) {
	for more, shown := range map[string]bool{aFails: false, aFails + "traffic: [{workload: web, rps: 100}]": true} {
		scenario, err := withTraffic(more)
		require.NoError(t, err)
		result, err := scenario.Run()
		require.NoError(t, err)
		comparison, err := scenario.Compare(t.Context(), scenarios.CompareOptions{Seeds: 2})
		require.NoError(t, err)
		for _, format := range []reports.Format{reports.Table, reports.JSON, reports.CSV, reports.HTML} {
			var run, compared bytes.Buffer
			require.NoError(t, result.Write(&run, format, reports.View{}))
			require.NoError(t, comparison.Write(&compared, format, reports.View{}))
			for _, out := range []string{run.String(), compared.String()} {
				assert.Equal(t, shown, regexp.MustCompile(`(?i)failed ?requests`).MatchString(out), "%v of %s", format, more)
			}
		}
	}
}

func TestRequestsThatFailForGoodMissAnyLimit(t *testing.T) {
	for perPod, ok := range map[string]bool{"50": true, "49": false} {
		scenario, err := withTraffic(`traffic: [{workload: web, rps: 100, perPod: ` + perPod + `}]
objectives: [{name: it, workload: web, lose: cluster, failedRequests: "<= 1000000"}]`)
		require.NoError(t, err)
		drill, err := scenario.Drill(t.Context(), scenarios.DrillOptions{Seeds: 1})
		require.NoError(t, err)
		assert.Equal(t, ok, drill.OK(), perPod)
	}
}

func TestTrafficThatCannotBeMeantIsRefused(t *testing.T) {
	const web = "traffic: [{workload: web, rps: 1}]\n"
	for more, message := range map[string]string{
		"traffic: [{selector: tier=3, rps: 1}]":             "tier is 1 or 2",
		"traffic: [{workload: wev, rps: 1}]":                `the nearest is "web"`,
		"traffic: [{workload: front, rps: 1}]":              "Service/front takes no requests",
		"traffic: [{workload: web}]":                        "needs one rate",
		"traffic: [{rps: 1, trace: day.csv}]":               "needs one rate",
		"traffic: [{rps: -1}]":                              "is negative",
		"traffic: [{rps: 1, perPod: 0}]":                    "perPod is 0",
		"traffic: [{trace: night.csv}]":                     "cannot be read",
		"expect: {failedRequests: 0}":                       "only for a workload with traffic",
		web + "expect: {workload: idle, failedRequests: 0}": "only for a workload with traffic",
		web + "expect: {selector: tier, failedRequests: 0}": "idle has no failedRequests",
	} {
		_, err := runWithTraffic(more)
		assert.ErrorContains(t, err, message, more)
		assert.ErrorContains(t, err, "fleet.yaml:", more)
	}
}

func TestAMultiClusterServiceOverrulesRerouteWithAWarning(t *testing.T) {
	scenario, err := withTraffic(crossCluster + "}}\ntraffic: [{rps: 1, reroute: 5s}]")
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(scenario.Warnings()), "reroute does not hold for Deployment/web:")
}
