package load

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
)

func TestCountedClusters(t *testing.T) {
	s := mustLoad(t, `clusters:
  - {name: edge, count: 3, region: [east, west], zone: "z{i}", labels: {site: "s{i}"}}
  - {name: "c{i}-core", count: 1, zones: [a, b]}
  - {name: edge-2, labels: {slow: true}, joined: false}`)
	var got []string
	for _, m := range s.World.Members {
		got = append(got, fmt.Sprint(m.Cluster.Name, " ", m.Cluster.Spec.Region, m.Cluster.Spec.Zones, m.Cluster.Labels, m.Unjoined))
	}
	assert.Equal(t, []string{
		"edge-1 east[z1] map[site:s1] false", "edge-2 west[z2] map[site:s2 slow:true] true",
		"edge-3 east[z3] map[site:s3] false", "c1-core [a b] map[] false",
	}, got)
}

func TestPools(t *testing.T) {
	s := mustLoad(t, `clusters:
  - name: a
    pools:
      - {name: gpu, count: 2, cpu: 1500m, resources: {nvidia.com/gpu: 8}, used: {nvidia.com/gpu: 1, pods: 9}, labels: {x: z}, taints: {key: k, effect: NoSchedule}}
  - {name: b, nodes: {count: 1}, pools: [{name: more}]}`)
	assert.Equal(t, []api.NodePool{{
		Name: "gpu", Count: 2, Labels: map[string]string{"x": "z"}, Taints: []api.Taint{{Key: "k", Effect: api.NoSchedule}},
		Capacity: api.Resources{MilliCPU: 1500, Memory: 32 << 30, Pods: 110, Extended: []api.Quantity{{Name: "nvidia.com/gpu", Value: 8}}},
		Used:     api.Resources{Pods: 9, Extended: []api.Quantity{{Name: "nvidia.com/gpu", Value: 1}}},
	}}, s.World.Members[0].Pools)
	assert.Len(t, s.World.Members[1].Pools, 2)
	assert.Equal(t, 4, nodeCount(s.World.Members[1].Pools))
}

func TestCopiesKeepTheirReferences(t *testing.T) {
	s := mustLoad(t, `clusters: [{name: a}]
manifests:
  - count: 2
    manifests:
      - apps/web.yaml
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
      - {apiVersion: v1, kind: Namespace, metadata: {name: "team{i}"}}
      - apiVersion: v1
        kind: Pod
        metadata: {name: job}
        spec: {containers: [{name: web, image: x, envFrom: [{configMapRef: {name: settings}}, {configMapRef: {name: shared}}]}]}`)
	assert.Equal(t, []string{
		"Deployment/web-1", "PropagationPolicy/web-1", "ConfigMap/settings-1", "Namespace/team1", "Pod/job-1",
		"Deployment/web-2", "PropagationPolicy/web-2", "ConfigMap/settings-2", "Namespace/team2", "Pod/job-2",
	}, shortNames(refsOf(s.World.Objects)))
	assert.Equal(t, "web-2", objectOf[*api.PropagationPolicy](t, s, "web-2").Spec.ResourceSelectors[0].Name)
	pod := objectOf[*api.Template](t, s, "job-2")
	assert.Subset(t, shortNames(pod.Dependencies), []string{"ConfigMap/settings-2", "ConfigMap/shared"})
	assert.Equal(t, "web", pod.Pod.Containers[0].Name)
}

const exportedFleet = `manifests:
  - apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: east, uid: u1, creationTimestamp: "2026-05-01T10:00:00Z", labels: {env: prod}}
    spec: {syncMode: Push, region: us-east, taints: [{key: k, effect: NoSchedule, timeAdded: "2026-05-02T10:00:00Z"}]}
    status:
      conditions: [{type: Ready, status: "True", reason: ClusterReady, message: m}]
      nodeSummary: {readyNum: 4, totalNum: 4}
      resourceSummary: {allocatable: {cpu: "64", memory: 128Gi, pods: "400", nvidia.com/gpu: "%d"}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, uid: u2}}
  - apiVersion: apps.karmada.io/v1alpha1
    kind: WorkloadRebalancer
    metadata: {name: old, uid: u3}
    spec: {workloads: [{apiVersion: apps/v1, kind: Deployment, namespace: default, name: web}]}
  - apps/
`

func TestExport(t *testing.T) {
	s := mustLoad(t, fmt.Sprintf(exportedFleet, 8)+`clusters: [{name: east, labels: {tier: gold}, podStartup: 1m}, {name: new}]`)
	assert.Equal(t, []string{"PropagationPolicy/web", "ConfigMap/settings", "Deployment/web", "WorkloadRebalancer/old"}, shortNames(refsOf(s.World.Objects)))
	assert.Equal(t, time.Date(2026, 5, 2, 10, 0, 1, 0, time.UTC), s.World.Start)
	require.Len(t, s.World.Members, 2)
	east := s.World.Members[0]
	assert.True(t, east.Exported && !s.World.Members[1].Exported)
	assert.Equal(t, "us-east", east.Cluster.Spec.Region)
	assert.Equal(t, map[string]string{"env": "prod", "tier": "gold"}, east.Cluster.Labels)
	assert.Equal(t, api.Constant(time.Minute), east.Timing.PodStartup)
	assert.Equal(t, []api.NodePool{{Name: "default", Count: 4, Capacity: api.Resources{
		MilliCPU: 16000, Memory: 32 << 30, Pods: 100, Extended: []api.Quantity{{Name: "nvidia.com/gpu", Value: 2}},
	}}}, east.Pools)
	assert.Empty(t, s.Warnings)
}

func TestSetsOnAnExport(t *testing.T) {
	s := mustLoad(t, fmt.Sprintf(exportedFleet, 8))
	_, err := s.With(t.Context(), Variant{Settings: []Setting{{Path: "manifests.Cluster/east.spec.regoin", Value: "x"}}})
	assert.ErrorContains(t, err, `did you mean "region"?`)
	moved, err := s.With(t.Context(), Variant{Settings: []Setting{{Path: "manifests.Cluster/east.spec.region", Value: "x"}, {Path: "clusters.east.nodes.count", Value: "2"}}})
	require.NoError(t, err)
	assert.Equal(t, "x", moved.World.Members[0].Cluster.Spec.Region)
	assert.Equal(t, []string{"nodes-differ-from-export"}, codesOf(moved))
}

func TestExportKeepsEveryDevice(t *testing.T) {
	for _, devices := range []int64{1, 3, 9} {
		s := mustLoad(t, fmt.Sprintf(exportedFleet, devices))
		var total int64
		for _, pool := range s.World.Members[0].Pools {
			total += int64(pool.Count) * pool.Capacity.Amount("nvidia.com/gpu")
		}
		assert.Equal(t, devices, total)
		assert.Equal(t, 4, nodeCount(s.World.Members[0].Pools))
		assert.Equal(t, []string{"nodes-guessed"}, codesOf(s))
	}
}

func BenchmarkLoad(b *testing.B) {
	const head = "clusters: [{name: member, count: 100, nodes: {count: 5000}}]\ntimeline: [{fail: 'member-?[05]'}, {scale: {workload: 'web-*', replicas: 9}}]\n"
	for _, count := range []int{1_000, 10_000} {
		var text strings.Builder
		for i := range count {
			text.WriteString(strings.ReplaceAll(webManifests, "name: web", fmt.Sprint("name: web-", i)) + "---\n")
		}
		files := filesWith(fmt.Sprintf("%smanifests: [{count: %d, manifests: apps/}]", head, count))
		files["all.yaml"] = &fstest.MapFile{Data: []byte(text.String())}
		files["from-file.yaml"] = &fstest.MapFile{Data: []byte(head + "manifests: all.yaml")}
		for _, way := range [][2]string{{"count", "s.yaml"}, {"file", "from-file.yaml"}} {
			b.Run(fmt.Sprint(way[0], "/", count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					_, err := fromFS(files, way[1], nil)
					require.NoError(b, err)
				}
			})
		}
	}
}
