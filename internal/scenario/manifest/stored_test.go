package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
)

func TestASlipIsAnErrorAtAnyDepth(t *testing.T) {
	for text, want := range map[string]string{
		deployment("template: {spec: {affinity: {nodeAfinity: {}}}}"):                             `spec.template.spec.affinity: unknown field "nodeAfinity"; did you mean "nodeAffinity"?`,
		deployment("template: {metadata: {lables: {}}}"):                                          `did you mean "labels"?`,
		deployment("template: {spec: {containers: [{env: [{name: A, value: 1}]}]}}"):              "spec.template.spec.containers[0].env[0].value: expected text",
		deployment("template: {spec: {containers: [{imagePullPolicy: always}]}}"):                 `"always" is not allowed; did you mean "Always"?`,
		object("batch/v1", "CronJob", "schedule: '@daily', jobTemplate: {spec: {paralelism: 2}}"): `did you mean "parallelism"?`,
		object("v1", "Service", "ports: [{port: 80, targetport: 80}]"):                            `did you mean "targetPort"?`,
		object("autoscaling/v1", "HorizontalPodAutoscaler", hpaV1+", maxReplica: 2"):              `did you mean "maxReplicas"?`,
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, date: {}}":                        `did you mean "data"?`,
		"{apiVersion: a.io/v1, kind: A, metadata: {name: a, ownerReferences: [{nane: b}]}}":       `did you mean "name"?`,
		federatedHPA("metrics: [{type: Pods, pods: {" + podsMetric + "}}]"):                       `did you mean "matchLabels"?`,
		object("cluster.karmada.io/v1alpha1", "Cluster", "syncMode: Push, secretRef: {nam: a}"):   `did you mean "name"?`,
	} {
		assert.Contains(t, refusal(t, at(t, "v1.18"), text), want)
	}
}

const (
	hpaV1      = "scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 3"
	podsMetric = "metric: {name: load, selector: {matchLabel: {a: b}}}, target: {type: AverageValue, averageValue: 1}"
)

func TestEqualAmountsAreOneRevision(t *testing.T) {
	revision := func(memory string) uint64 {
		return one[api.Template](t, at(t, "v1.18"), deployment("template: {spec: {containers: [{resources: {requests: {memory: "+memory+"}}}]}}")).Pod.Revision
	}
	assert.Equal(t, revision("1Gi"), revision("1073741824"))
	assert.Equal(t, revision("2G"), revision("2e9"))
	assert.NotEqual(t, revision("1Gi"), revision("1G"))
}

func TestAClustersOwnManifestChangesNothingInItsExport(t *testing.T) {
	reader := at(t, "v1.18")
	live := readExport(t, reader).cluster
	wanted := one[api.Cluster](t, reader, "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: "+live.Name+"}, spec: {syncMode: Pull, region: eu}}")
	applied, err := reader.Apply(live, live, wanted, api.Writer{Tool: "kubectl"})
	require.NoError(t, err)
	assert.True(t, api.Same(live, applied.Object))
}
