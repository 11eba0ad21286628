package core

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/model/trace"
)

// The real scheduler's answers are checked in package scenarios. These tests cover what those cases leave out.

func cpus(count int64) *api.Requirements {
	return &api.Requirements{Request: api.Resources{MilliCPU: 1000 * count}}
}

func twoClusters() *Fleet { return fleetOf(newestKarmada(), clusterOf("a", 1), clusterOf("b", 2)) }

func shares(a, b int32) []Share {
	var list []Share
	for cluster, replicas := range []int32{a, b} {
		if replicas > 0 {
			list = append(list, Share{Cluster: int32(cluster), Replicas: replicas})
		}
	}
	return list
}

func freeIn(f *Fleet, b Binding) (free []int64) {
	b.API = deployments
	for _, verdict := range f.Explain(&b).Decision.Attempts[0].Clusters {
		free = append(free, verdict.Free)
	}
	return free
}

func TestAChangedClusterIsJudgedAgain(t *testing.T) {
	fleet, binding := twoClusters(), &Binding{API: deployments, Replicas: 3, Placement: byRoom()}
	require.Equal(t, shares(1, 2), fleet.Schedule(binding).Clusters)

	tainted := clusterOf("b", 2)
	tainted.Spec.Taints = []api.Taint{{Key: "down", Effect: api.NoSchedule}}
	fleet.Set(1, tainted, false)
	result := fleet.Explain(binding)
	assert.Equal(t, shares(3, 0), result.Clusters)
	assert.Equal(t, []trace.Refusal{{Filter: "TaintToleration", Detail: "taint down:NoSchedule is not tolerated"}}, result.Decision.Attempts[0].Clusters[1].Refusals)

	fleet.Set(0, nil, false)
	assert.Equal(t, "every cluster is refused: 1 by TaintToleration (b: taint down:NoSchedule is not tolerated)", fleet.Schedule(binding).Why)

	fleet.Set(0, clusterOf("a", 4), false)
	fleet.Set(1, clusterOf("b", 2), false)
	assert.Equal(t, shares(2, 1), fleet.Schedule(binding).Clusters)
}

func TestReservationsLowerEstimatesUntilReleased(t *testing.T) {
	fleet := fleetOf(newestKarmada(), clusterOf("a", 3), withModels(clusterOf("b", 3)))
	binding := Binding{Replicas: 1, Requirements: cpus(2), Placement: byRoom()}
	require.Equal(t, []int64{10, 3}, freeIn(fleet, binding))
	for cluster := range int32(2) {
		fleet.Reserve(cluster, 7, []api.Component{{Replicas: 3, Requirements: cpus(1)}})
	}
	assert.Equal(t, []int64{9, 1}, freeIn(fleet, binding), "three pods spoil two modelled nodes")
	fleet.Release(1, 7)
	assert.Equal(t, []int64{9, 3}, freeIn(fleet, binding))
}

func TestPackingRunsEqualsPackingNodeByNode(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 2000 {
		var runs []nodeRun
		var single []api.Resources
		for range 1 + random.IntN(3) {
			run := nodeRun{1 + random.Int64N(4), api.Resources{MilliCPU: 1000 * random.Int64N(9), Pods: 1 + random.Int64N(6)}}
			runs = append(runs, run)
			for range run.count {
				single = append(single, run.free)
			}
		}
		for range 4 {
			needs, pods := cpus(random.Int64N(4)), random.Int64N(7)
			left := pods
			for i := range single {
				for node := &single[i]; left > 0 && node.Pods > 0 && node.MilliCPU >= needs.Request.MilliCPU; left-- {
					node.Pods, node.MilliCPU = node.Pods-1, node.MilliCPU-needs.Request.MilliCPU
				}
			}
			var whole bool
			runs, whole = pack(runs, needs, pods)
			var unrolled []api.Resources
			for _, run := range runs {
				for range run.count {
					unrolled = append(unrolled, run.free)
				}
			}
			require.Equal(t, left == 0, whole)
			require.Equal(t, single, unrolled)
		}
	}
}

func TestCountingSetsEqualsPackingEachOfThem(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 400 {
		var runs []nodeRun
		var components []api.Component
		for range 1 + random.IntN(3) {
			runs = append(runs, nodeRun{1 + random.Int64N(150), api.Resources{MilliCPU: 1000 * random.Int64N(9), Pods: 1 + random.Int64N(6)}})
			components = append(components, api.Component{Replicas: 1 + random.Int32N(3), Requirements: cpus(random.Int64N(4))})
		}
		limit, want := random.Int64N(400), int64(0)
		for nodes, whole := packSet(slices.Clone(runs), components); whole && want < limit; nodes, whole = packSet(nodes, components) {
			want++
		}
		require.Equal(t, want, setsOn(runs, components, limit), "%v", runs)
	}
}

func TestPlacementsWithoutAHashAreToldApart(t *testing.T) {
	fleet := twoClusters()
	for cluster, name := range []string{"a", "b"} {
		placement := &api.Placement{ClusterAffinity: &api.ClusterAffinity{ClusterNames: []string{name}}}
		assert.Equal(t, []Share{{Cluster: int32(cluster), Replicas: 1}}, fleet.Schedule(&Binding{API: deployments, Replicas: 1, Placement: placement}).Clusters)
	}
}

func TestComponentsGoWholeToAClusterWithRoomForOneSet(t *testing.T) {
	placement := byRoom()
	placement.SpreadConstraints = []api.SpreadConstraint{{SpreadByField: "cluster", MinGroups: 1, MaxGroups: 1}}
	binding := Binding{API: deployments, Placement: placement, Components: []api.Component{{Replicas: 1, Requirements: cpus(2)}, {Replicas: 4, Requirements: cpus(2)}}}
	fleet := twoClusters()
	assert.Equal(t, []int64{0, 1}, freeIn(fleet, binding))
	assert.Equal(t, []Share{{Cluster: 1}}, fleet.Schedule(&binding).Clusters)

	binding.Components[1].Replicas = 7
	assert.Equal(t, SchedulerError, fleet.Schedule(&binding).Reason)
	fleet.release.ComponentsNeedOneSet = false
	assert.Equal(t, Success, fleet.Schedule(&binding).Reason)
}

func TestWorkloadAffinitySparesCurrentClusters(t *testing.T) {
	for name, c := range map[string]struct {
		peers, rivals [][]Share
		current, want []Share
	}{
		"with a peer":          {peers: [][]Share{shares(1, 0), nil}, want: shares(3, 0)},
		"peers that are apart": {peers: [][]Share{shares(1, 0), shares(0, 1)}},
		"away from a rival":    {rivals: [][]Share{shares(1, 0)}, want: shares(0, 3)},
		"already with a rival": {rivals: [][]Share{shares(1, 1)}, current: shares(1, 0), want: shares(3, 0)},
	} {
		binding := &Binding{API: deployments, Replicas: 3, Placement: byRoom(), AffinityGroup: c.peers, AntiAffinityGroup: c.rivals, Clusters: c.current}
		assert.Equal(t, c.want, twoClusters().Schedule(binding).Clusters, name)
	}
}

func TestEmptyWorkloadPropagationListsEverySelectedCluster(t *testing.T) {
	fleet := twoClusters()
	fleet.karmada.Scheduler.EmptyWorkloadPropagation = true
	assert.Equal(t, []Share{{Cluster: 1, Replicas: 1}, {Cluster: 0}}, fleet.Schedule(&Binding{API: deployments, Replicas: 1, Placement: byRoom()}).Clusters)
}

func TestADisabledPluginRefusesNothing(t *testing.T) {
	karmada := newestKarmada()
	binding := &Binding{API: api.API{APIVersion: "example.com/v1", Kind: "Widget"}, Replicas: 1, Placement: byRoom()}
	require.Equal(t, NoClusterFit, fleetOf(karmada, clusterOf("a", 1)).Schedule(binding).Reason)
	karmada.Scheduler.DisabledPlugins = map[string]bool{"APIEnablement": true}
	assert.Equal(t, Success, fleetOf(karmada, clusterOf("a", 1)).Schedule(binding).Reason)
}

func TestOldReleasesCrashOnARegionWithoutRoom(t *testing.T) {
	small, large := clusterOf("a", 1), clusterOf("b", 2)
	small.Spec.Region, large.Spec.Region = "east", "west"
	binding := &Binding{API: deployments, Replicas: 10, Requirements: cpus(1), Placement: &api.Placement{SpreadConstraints: []api.SpreadConstraint{
		{SpreadByField: "region", MinGroups: 1, MaxGroups: 1}, {SpreadByField: "cluster", MinGroups: 1, MaxGroups: 1},
	}}}
	fleet := fleetOf(newestKarmada(), small, large)
	assert.Equal(t, shares(0, 10), fleet.Schedule(binding).Clusters)
	fleet.release.SpreadSurvivesEmptyGroup = false
	assert.True(t, fleet.Schedule(binding).Crashed)
}
