package scenarios_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

// Pieces of scenarios, for the tests of traps, drills, previews and explanations.
const (
	twoClusters = "clusters: [{name: a, region: east}, {name: b, region: west}]\n"
	switchesOn  = "karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}}\n"
	taintOnLoss = `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {taints: [{key: down, effect: NoExecute}], ` +
		`addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["False"]}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]}}`
	firstAThenB = `clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}], ` +
		`replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}`
)

func deploymentOf(name string, replicas int, image string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s, labels: {app: %[1]s}}, spec: {replicas: %d, selector: {matchLabels: {app: %[1]s}}, `+
		`template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: app, image: %[3]q, resources: {requests: {cpu: 1}}}]}}}}`, name, replicas, image)
}

// policyOf selects a Deployment by its name. More holds further keys of the spec.
func policyOf(name, workload, placement string, more ...string) string {
	return fmt.Sprintf(`{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: %s}, spec: {%s}}`, name, strings.Join(append([]string{
		"resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: " + workload + "}]", "placement: {" + placement + "}",
	}, more...), ", "))
}

func manifestsOf(objects ...string) string {
	return "manifests:\n- " + strings.Join(objects, "\n- ") + "\n"
}

func parsed(t testing.TB, text string) *scenarios.Scenario {
	t.Helper()
	scenario, err := scenarios.Parse("test.yaml", []byte(text))
	require.NoError(t, err)
	return scenario
}

func saved(t *testing.T, name string, documents ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(documents, "\n---\n")), 0o600))
	return path
}

func written(t *testing.T, report reports.Report, format reports.Format) []byte {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, report.Write(&out, format, reports.View{}))
	return out.Bytes()
}

func decoded[T any](t *testing.T, report reports.Report) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(written(t, report, reports.JSON), &value))
	return value
}
