package manifest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
)

type export struct {
	cluster    *api.Cluster
	deployment *api.Template
	taints     *api.ClusterTaintPolicy
	binding    *api.ResourceBinding
}

func readExport(t *testing.T, reader *manifest.Reader) export {
	t.Helper()
	batch := readFiles(t, reader, "testdata/export.yaml")
	require.NoError(t, batch.Problems.Err())
	require.Empty(t, batch.Warnings)
	o := batch.Objects
	require.Len(t, o, 4)
	return export{o[0].(*api.Cluster), o[1].(*api.Template), o[2].(*api.ClusterTaintPolicy), o[3].(*api.ResourceBinding)}
}

func TestAnExportedCluster(t *testing.T) {
	cluster := readExport(t, at(t, "v1.18")).cluster
	assert.Equal(t, "c1", cluster.UID)
	assert.Equal(t, api.ClusterSpec{
		Pull: true, Region: "eu", Zones: []string{"eu-1"},
		Taints:         []api.Taint{{Key: "drain", Effect: api.NoExecute, TimeAdded: time.Date(2026, 5, 2, 10, 0, 0, 0, time.UTC)}},
		ResourceModels: []api.Grade{{Grade: 0, Min: []api.Quantity{{Name: "cpu"}}}, {Grade: 1, Min: []api.Quantity{{Name: "cpu", Value: 1500}}}},
	}, cluster.Spec)
	assert.Equal(t, api.ClusterStatus{
		Conditions: []api.Condition{{Type: "Ready", Status: "True", Reason: "ClusterReady"}},
		APIs:       []api.API{{APIVersion: "apps/v1", Kind: "Deployment"}}, APIsKnown: true,
		Summary: &api.ResourceSummary{
			Allocatable: api.Resources{MilliCPU: 16000, Memory: 64 << 30, Pods: 220, Extended: []api.Quantity{{Name: "nvidia.com/gpu", Value: 2}}},
			Allocated:   api.Resources{MilliCPU: 1500, Pods: 3},
			Modelings:   []api.GradeCount{{Grade: 0}, {Grade: 1, Count: 2}},
		},
	}, cluster.Status)
	assert.Contains(t, string(cluster.Document.JSON()), `"nodeSummary":{"readyNum":2,"totalNum":2}`)
}

func TestANewCluster(t *testing.T) {
	cluster := func(spec string) string { return object("cluster.karmada.io/v1alpha1", "Cluster", spec) }
	models := one[api.Cluster](t, at(t, "v1.18"), cluster("syncMode: Push")).Spec.ResourceModels
	require.Len(t, models, 9)
	assert.Equal(t, api.Grade{Grade: 2, Min: []api.Quantity{{Name: "cpu", Value: 2000}, {Name: "memory", Value: 16 << 30}}}, models[2])
	ungated := at(t, "v1.18", func(k *api.Karmada) { k.Gates.CustomizedClusterResourceModeling = false })
	assert.Nil(t, one[api.Cluster](t, ungated, cluster("syncMode: Push")).Spec.ResourceModels)

	for spec, want := range map[string]string{
		"": "spec.syncMode: is required",
		"syncMode: Push, taints: [{key: a, effect: PreferNoSchedule}]":                                                           `"PreferNoSchedule" is not allowed`,
		"syncMode: Push, resourceModels: [{grade: 0, ranges: [{name: cpu, max: 1}]}, {grade: 1, ranges: [{name: cpu, min: 2}]}]": "leave a gap",
	} {
		assert.Contains(t, refusal(t, at(t, "v1.18"), cluster(spec)), want)
	}
}

func TestAnExportedBinding(t *testing.T) {
	binding := readExport(t, at(t, "v1.18")).binding
	assert.Equal(t, api.Ref{Kind: "ClusterPropagationPolicy", Name: "everything"}, binding.Policy)
	assert.Equal(t, int64(6), binding.Generation)
	require.NotNil(t, binding.AppliedPlacement)
	assert.Equal(t, api.BindingSpec{
		Resource: api.Ref{Kind: "Deployment", Namespace: "default", Name: "web"}, ResourceAPIVersion: "apps/v1", ResourceUID: "d1", Replicas: 3,
		Requirements: &api.Requirements{Request: api.Resources{MilliCPU: 500}, NodeSelector: map[string]string{"os": "linux"}},
		Placement:    binding.AppliedPlacement, SchedulerName: "default-scheduler", Clusters: []api.TargetCluster{{Name: "north", Replicas: 3}},
		EvictionTasks: []api.EvictionTask{{FromCluster: "south", PurgeMode: api.Gracefully, Replicas: 3, Reason: "TaintUntolerated", Producer: "TaintManager"}},
	}, binding.Spec)
	assert.Equal(t, api.BindingStatus{
		SchedulerObservedGeneration: 6, ObservedAffinityName: "main", LastScheduledTime: time.Date(2026, 5, 2, 10, 0, 1, 0, time.UTC), ScheduledReason: "Success",
		Copies: []api.CopyStatus{{Cluster: "north", Applied: true, Replicas: 3, ReadyReplicas: 2, Progress: api.ExportedProgress{Pods: 3}}},
	}, binding.Status)
}

// Otherwise a preview of an unchanged repository against production would restart every pod.
func TestAnExportEqualsTheManifestThatItCameFrom(t *testing.T) {
	reader := at(t, "v1.18")
	exported := readExport(t, reader).deployment
	assert.Equal(t, api.Ref{Kind: "ClusterPropagationPolicy", Name: "everything"}, exported.ClaimedBy)
	assert.Empty(t, exported.Labels)
	assert.Empty(t, exported.Annotations)

	fromGit := func(replicas, image string) *api.Template {
		return one[api.Template](t, reader, deployment("replicas: "+replicas+`, template: {spec: {serviceAccountName: robot, containers: [{name: app, image: '`+image+`',
			ports: [{containerPort: 80}], readinessProbe: {httpGet: {port: 80}}, resources: {requests: {cpu: 5e-1, memory: 1024Mi}}}]}}`))
	}
	scaled, released := fromGit("9", "shop/app:1"), fromGit("3", "shop/app:2")
	assert.Equal(t, exported.Content, scaled.Content)
	assert.Equal(t, exported.Pod.Revision, scaled.Pod.Revision)
	assert.NotEqual(t, exported.Content, released.Content)
	assert.NotEqual(t, exported.Pod.Revision, released.Pod.Revision)
}

func TestAPatchOfAnExportIsRefusedOnlyForItsOwnFaults(t *testing.T) {
	reader := at(t, "v1.18")
	e := readExport(t, reader)
	_, err := reader.Merge(e.taints, []byte(`{"spec":{"targetClusters":{"exclude":["north"]}}}`))
	require.NoError(t, err)
	_, err = reader.Merge(e.taints, []byte(`{"spec":{"targetCluster":{}}}`))
	require.ErrorContains(t, err, `did you mean "targetClusters"?`)
	_, err = reader.Merge(e.deployment, []byte(`{"spec":{"replica":1}}`))
	require.ErrorContains(t, err, `did you mean "replicas"?`)
	_, err = reader.Merge(e.cluster, []byte(`{"spec":{"regoin":"us"}}`))
	require.ErrorContains(t, err, `did you mean "region"?`)
}
