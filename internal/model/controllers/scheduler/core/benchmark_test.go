package core

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/karmasim/karmasim/internal/api"
)

const gi = 1 << 30

func newestKarmada() *api.Karmada {
	return &api.Karmada{
		Gates: api.Gates{CustomizedClusterResourceModeling: true, MultiplePodTemplatesScheduling: true, WorkloadAffinity: true},
		Behaviours: api.Behaviours{
			WebsterDivision: true, ZeroReplicasIsWorkload: true, ScaleDownUsesSelected: true, ShortageIsUnschedulable: true,
			CurrentClustersPassAPIFilter: true, AnyZoneMatches: true, ModelsCapPodsPerNode: true, OverflowAffinities: true,
			SpreadSurvivesEmptyGroup: true, EstimatorsAskedOnce: true, ComponentsScheduled: true, ComponentsNeedOneSet: true,
			ComponentsRescheduleWhenEmpty: true, SingleComponentSetEstimate: true,
		},
	}
}

var deployments = api.API{APIVersion: "apps/v1", Kind: "Deployment"}

// clusterOf has nodes of 8 CPU and 32Gi, of which 1 CPU and 2Gi are in use.
func clusterOf(name string, nodes int64) *api.Cluster {
	c := &api.Cluster{Status: api.ClusterStatus{APIs: []api.API{deployments}, APIsKnown: true, Summary: &api.ResourceSummary{
		Allocatable: api.Resources{MilliCPU: 8000 * nodes, Memory: 32 * gi * nodes, Pods: 110 * nodes},
		Allocated:   api.Resources{MilliCPU: 1000 * nodes, Memory: 2 * gi * nodes, Pods: 10 * nodes},
	}}}
	c.Name = name
	return c
}

// withModels puts the nodes of clusterOf in grade 2 of the default models.
func withModels(c *api.Cluster) *api.Cluster {
	cpu, memory := []int64{0, 1, 2, 4, 8, 16, 32, 64, 128}, []int64{0, 4, 16, 32, 64, 128, 256, 512, 1024}
	summary := c.Status.Summary
	for grade := range cpu {
		c.Spec.ResourceModels = append(c.Spec.ResourceModels, api.Grade{Grade: grade, Min: []api.Quantity{
			{Name: "cpu", Value: 1000 * cpu[grade]}, {Name: "memory", Value: gi * memory[grade]}}})
		summary.Modelings = append(summary.Modelings, api.GradeCount{Grade: grade})
	}
	summary.Modelings[2].Count = int(summary.Allocatable.Pods / 110)
	return c
}

func fleetOf(karmada *api.Karmada, clusters ...*api.Cluster) *Fleet {
	var names []string
	for _, c := range clusters {
		names = append(names, c.Name)
	}
	fleet := NewFleet(karmada, names)
	for i, c := range clusters {
		fleet.Set(int32(i), c, false)
	}
	return fleet
}

func weighted(hash uint64, preference api.WeightPreference) *api.Placement {
	return &api.Placement{Hash: hash, ReplicaScheduling: &api.ReplicaScheduling{
		ReplicaSchedulingType: "Divided", ReplicaDivisionPreference: "Weighted", WeightPreference: &preference}}
}

func byRoom() *api.Placement {
	return weighted(1, api.WeightPreference{DynamicWeight: "AvailableReplicas"})
}

func byTier() *api.Placement {
	var preference api.WeightPreference
	for tier := range 3 {
		preference.StaticWeightList = append(preference.StaticWeightList, api.StaticWeight{Weight: int64(tier + 1),
			TargetCluster: &api.ClusterAffinity{LabelSelector: &api.LabelSelector{MatchLabels: map[string]string{"tier": strconv.Itoa(tier)}}}})
	}
	return weighted(2, preference)
}

// BenchmarkPlacement is the first scheduling of 100 replicas, on which the real scheduler was measured too.
// Each call filters, estimates and divides; which clusters a selector matches is remembered.
func BenchmarkPlacement(b *testing.B) {
	for _, strategy := range []struct {
		name      string
		placement *api.Placement
		models    bool
	}{{"static", byTier(), false}, {"dynamic", byRoom(), false}, {"models", byRoom(), true}} {
		for _, size := range []int{10, 100, 1000} {
			b.Run(fmt.Sprintf("%s/%d", strategy.name, size), func(b *testing.B) {
				clusters := make([]*api.Cluster, size)
				for i := range clusters {
					clusters[i] = clusterOf(fmt.Sprintf("member%d", i), int64(3+i%8))
					clusters[i].Labels = map[string]string{"tier": strconv.Itoa(i % 3)}
					if strategy.models {
						withModels(clusters[i])
					}
				}
				fleet := fleetOf(newestKarmada(), clusters...)
				binding := &Binding{API: deployments, Replicas: 100, Placement: strategy.placement,
					Requirements: &api.Requirements{Request: api.Resources{MilliCPU: 250, Memory: gi / 2}}}
				b.ReportAllocs()
				for b.Loop() {
					if result := fleet.Schedule(binding); result.Reason != Success {
						b.Fatal(result.Why)
					}
				}
			})
		}
	}
}

// BenchmarkComponentSets counts the sets of two components that fit on the modelled nodes of one large cluster.
func BenchmarkComponentSets(b *testing.B) {
	nodes := []nodeRun{{5000, api.Resources{MilliCPU: 8000, Pods: podsPerModelledNode}}}
	components := []api.Component{{Replicas: 1, Requirements: cpus(1)}, {Replicas: 2, Requirements: cpus(3)}}
	for b.Loop() {
		setsOn(nodes, components, 1<<30)
	}
}
