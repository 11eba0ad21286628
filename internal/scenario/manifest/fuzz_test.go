package manifest_test

import (
	"context"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

var everyKind = []string{
	deployment("replicas: 2, strategy: {rollingUpdate: {maxSurge: 1}}, " + smallPod),
	object("batch/v1", "Job", smallPod),
	object("ray.io/v1", "RayService", "rayClusterConfig: {"+rayGroups+"}"),
	object("flink.apache.org/v1beta1", "FlinkDeployment", "job: {parallelism: 2}, taskManager: {resource: {cpu: 1, memory: 2048m}}"),
	object("sparkoperator.k8s.io/v1beta2", "SparkApplication", "executor: {memory: 1g}"),
	object("cluster.karmada.io/v1alpha1", "Cluster", "syncMode: Push, zones: [a], taints: [{key: a, effect: NoSchedule}]"),
	object("apps.karmada.io/v1alpha1", "WorkloadRebalancer", "workloads: [{apiVersion: apps/v1, kind: Deployment, namespace: default, name: web}]"),
	"{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: b}}",
	policy("placement: {clusterAffinities: [{affinityName: a, clusterNames: [b]}], spreadConstraints: [{}], replicaScheduling: {}}"),
	policyKind("ClusterTaintPolicy", "taints: [{key: a, effect: NoSchedule}]"),
	applicationFailover(""),
	overrideRule("plaintext: [{operator: add, path: /spec/paused, value: true}], imageOverrider: [{component: Tag, operator: add, value: b}]"),
	federatedHPA("behavior: {}, metrics: [{type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 1}}}]"),
	cronRule(scalesWeb, "schedule: '*/5 9 * * 1-5', timeZone: UTC, targetReplicas: 1"),
}

func FuzzRead(f *testing.F) {
	exported, err := os.ReadFile("testdata/export.yaml")
	require.NoError(f, err)
	for _, text := range append([]string{string(exported), "a: &a {b: [1]}\n<<: *a\n---\n[{\"kind\": \"List\", \"items\": []}]"}, everyKind...) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkReading(t, at(t, "v1.18"), data) })
}

// Random bytes seldom stay valid YAML, so this reaches the checks that the fuzzer does not.
func TestEveryValueCanBeOfTheWrongSort(t *testing.T) {
	exported, err := os.ReadFile("testdata/export.yaml")
	require.NoError(t, err)
	reader := at(t, "v1.18")
	wrong := source.FromJSON([]byte(`[null, [null], {}, -1, "x"]`)).Content
	for _, text := range append([]string{string(exported)}, everyKind...) {
		root, err := source.Parse("in.yaml", []byte(text))
		require.NoError(t, err)
		for _, object := range source.Objects(root) {
			var spoil func(holder *yaml.Node)
			spoil = func(holder *yaml.Node) {
				for i, own := range holder.Content {
					if holder.Kind == yaml.SequenceNode || i%2 == 1 {
						for _, holder.Content[i] = range wrong {
							checkReading(t, reader, source.JSON(object))
						}
						holder.Content[i] = own
						spoil(own)
					}
				}
			}
			spoil(object)
		}
	}
}

// checkReading requires that any input gives usable objects or placed problems with a cure.
func checkReading(t *testing.T, reader *manifest.Reader, data []byte) {
	file, err := source.FromBytes("in.yaml", data)
	if err != nil {
		require.ErrorAs(t, err, &source.Problem{})
		return
	}
	batch := reader.Read(context.Background(), file)
	for _, problem := range batch.Problems {
		require.Equal(t, "in.yaml", problem.Position.File)
		require.Positive(t, problem.Position.Line, problem.Error())
		require.NotEmpty(t, problem.Cure, problem.Error())
	}
	for _, object := range batch.Objects {
		m := object.Metadata()
		require.NotEmpty(t, m.Name)
		require.True(t, json.Valid(m.Document.JSON()))
		if merged, err := reader.Merge(object, []byte("{}")); err == nil {
			require.Equal(t, m.Ref, merged.Metadata().Ref)
		}
		if policy, ok := object.(*api.OverridePolicy); ok {
			for _, rule := range policy.Rules {
				result, err := reader.Override(one[api.Template](t, reader, everyKind[0]), 1, []*api.Overriders{rule.Overriders})
				require.NotEqual(t, result == nil, err == nil)
			}
		}
	}
}
