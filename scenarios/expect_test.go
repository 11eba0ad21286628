package scenarios_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

// In this scenario nothing fails over: web loses half its pods from 20 s to 45 s, and db all of them.
const outage = `duration: 1m
clusters: [{name: a}, {name: b}]
manifests:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 4}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: db}, spec: {replicas: 1}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: web}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}, {apiVersion: v1, kind: ConfigMap, name: web}]
      placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: db}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: db}]
      placement: {clusterAffinity: {clusterNames: [a]}}
timeline: [{at: 20s, fail: a}, {at: 40s, recover: a}]
expect:
  - `

func runExpecting(entry string, settings ...scenarios.Setting) (*reports.Result, error) {
	scenario, err := scenarios.Parse("s.yaml", []byte(outage+entry), settings...)
	if err != nil {
		return nil, err
	}
	return scenario.Run()
}

func TestExpectationsThatHold(t *testing.T) {
	for _, entry := range []string{
		`{workload: db, downtimeSeconds: 25, churn: {excess: 0}, churn.created: "< 1"}`,
		`{downtimeSeconds: "<= 25s", recoverySeconds: "!= null"}`,
		`{workload: "w*", minServing: 2, availability: ">= 100%"}`,
		`{workload: web, at: 30s, serving: {a: 0, b: 2}, deployed: {a: 2, b: 2}, replicas: 4, evicting: []}`,
		`{workload: web, at: 20s, serving: 2}`,
		`{workload: web, at: end, serving: ">= 4"}`,
		`{workload: ConfigMap/web, at: 0, deployed: {a: 0, b: 0}}`,
		`{workload: web, always: {serving: ">= 2"}}`,
		`{workload: web, cluster: b, always: true, serving: 2}`,
		`{workload: db, until: 19s, always: {serving: 1}}`,
		`{workload: db, from: 21s, until: 45s, eventually: {serving: 1}}`,
		`{cluster: a, at: 30s, state: failed, ready: true, taints: []}`,
		`{always: {ready: true}}`,
	} {
		result, err := runExpecting(entry)
		require.NoError(t, err, entry)
		assert.NotEmpty(t, result.Verdicts(), entry)
		assert.True(t, result.OK(), "%s: %+v", entry, result.Verdicts())
	}
}

func TestABrokenExpectationGivesTheValueAndTheTime(t *testing.T) {
	for entry, actual := range map[string]string{
		`{workload: db, downtimeSeconds: "< 25"}`:                            "25, first at 20s",
		`{minServing: ">= 1"}`:                                               "db: 0, first at 20s (broken for 1 of 2)",
		`{workload: db, recoverySeconds: null}`:                              "25, first at 20s",
		`{workload: web, at: 30s, serving: {a: 2, b: 2}}`:                    "{b: 2} at 30s",
		`{workload: web, at: 10s, serving: {b: 2}}`:                          "{a: 2, b: 2} at 10s",
		`{workload: ConfigMap/web, at: end, deployed: {}}`:                   "{a: 0, b: 0} at 1m",
		`{workload: web, always: {serving: ">= 3"}}`:                         "2 at 20s",
		`{workload: web, cluster: "*", from: 25s, always: {serving: 2}}`:     "web in a: 0 at 25s (broken for 1 of 2)",
		`{workload: db, from: 21s, until: 44s, eventually: {serving: 1}}`:    "never; 0 at 44s",
		`{workload: web, eventually: {serving: 2, replicas: 2}}`:             "never; serving 4, replicas 4 at 1m",
		`{cluster: a, at: 30s, state: up}`:                                   "failed at 30s",
		`{cluster: b, at: end, taints: ["example.com/drain:NoSchedule"]}`:    "[] at 1m",
		`{workload: db, at: end, evicting: [a], share: 100%, x-note: spare}`: "[] at 1m",
	} {
		result, err := runExpecting(entry)
		require.NoError(t, err, entry)
		require.Len(t, result.Verdicts(), 1, entry)
		assert.False(t, result.OK(), entry)
		assert.Equal(t, actual, result.Verdicts()[0].Actual, entry)
	}
}

func TestAnExpectationThatCannotBeJudgedIsAnError(t *testing.T) {
	for entry, message := range map[string]string{
		`{downtime: 0}`:                              `did you mean "downtimeSeconds"?`,
		`{churn: {exces: 0}}`:                        `did you mean "churn.excess"?`,
		`{churn: 0}`:                                 "group of figures",
		`{churn: {}, minServing: 1}`:                 "group of figures",
		`{workload: "shop-*", minServing: 1}`:        `no workload matches "shop-*"`,
		`{workload: wbe, minServing: 1}`:             `"web"`,
		`{workload: "[", minServing: 1}`:             "not a valid glob",
		`{workload: [web], minServing: 1}`:           "must be a name or a glob",
		`{workload: ConfigMap/web, minServing: 1}`:   "has no pods",
		`{workload: web}`:                            "tests nothing",
		`{always: {}}`:                               "tests nothing",
		`web`:                                        "must be a mapping",
		`{downtimeSeconds: }`:                        "cannot be tested against nothing",
		`{downtimeSeconds: "about 5"}`:               "cannot be tested against",
		`{minServing: "!= NaN"}`:                     "cannot be tested against",
		`{availability: "<= 99.9"}`:                  "share from 0 to 1",
		`{serving: 2}`:                               "needs a time",
		`{at: 10s, downtimeSeconds: 0}`:              "of the whole run",
		`{at: soon, serving: 2}`:                     "is not a duration",
		`{at: 1s, always: {serving: 2}}`:             "only one of",
		`{always: false, serving: 2}`:                "must hold series",
		`{always: {minServing: 2}}`:                  "is no series",
		`{at: 1s, from: 2s, serving: 2}`:             "has neither",
		`{from: 9s, until: 9s, always: {ready: on}}`: "not after from",
		`{at: end, serving: {c: 2}}`:                 `no cluster matches "c"`,
		`{at: end, serving: {"*": 2}}`:               "is a glob",
		`{at: end, serving: {a: ">= 1"}}`:            "is no count",
		`{workload: web, at: end, ready: true}`:      "series of a cluster",
		`{at: end, ready: true, serving: 1}`:         "mixes series",
		`{cluster: a, downtimeSeconds: 0}`:           "in all its clusters",
		`{apartSeconds: 0}`:                          "with a group",
		`{secondsAboveTarget: 0}`:                    "with an autoscaler",
		`{minServing: 1, share: 95}`:                 "no share",
	} {
		_, err := runExpecting(entry)
		require.ErrorContains(t, err, message, entry)
		assert.ErrorContains(t, err, "s.yaml:21: ", entry)
	}
}

func TestADaemonSetsDowntimeCanBeExpected(t *testing.T) {
	result, err := runExpecting(`{workload: db, downtimeSeconds: 25}`,
		scenarios.Setting{Path: "manifests.1", Value: `{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: db}}`},
		scenarios.Setting{Path: "manifests.4.spec.resourceSelectors", Value: `[{apiVersion: apps/v1, kind: DaemonSet}]`})
	require.NoError(t, err)
	assert.True(t, result.OK())
}

func TestATimeAfterTheEndNeedsARunThatHasSettled(t *testing.T) {
	const entry = `{workload: db, at: 1h, serving: 1}`
	_, err := runExpecting(entry, scenarios.Setting{Path: "duration", Value: "42s"})
	require.ErrorContains(t, err, "cannot show what holds at 1h")

	result, err := runExpecting(entry, scenarios.Setting{Path: "duration", Value: "null"})
	require.NoError(t, err)
	assert.True(t, result.OK())
}

func TestTheResultListsTheVerdicts(t *testing.T) {
	result, err := runExpecting(`{workload: db, downtimeSeconds: "<= 10", churn: {excess: 0}}`)
	require.NoError(t, err)
	encoded, err := json.Marshal(result)
	require.NoError(t, err)
	var file struct{ Expectations json.RawMessage }
	require.NoError(t, json.Unmarshal(encoded, &file))
	assert.JSONEq(t, `[
		{"expect": "db: downtimeSeconds <= 10", "actual": "25, first at 20s", "ok": false, "subject": "Deployment/default/db", "t": 20},
		{"expect": "db: churn.excess == 0", "actual": "0", "ok": true}
	]`, string(file.Expectations))
}
