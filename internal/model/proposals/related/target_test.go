package related

import (
	"testing"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/stretchr/testify/assert"
)

func TestACommonTargetHasRoomForAll(t *testing.T) {
	fleet := core.NewFleet(&api.Karmada{Behaviours: api.Behaviours{WebsterDivision: true}}, []string{"a", "b"})
	for i, cpus := range []int64{7, 14} {
		summary := &api.ResourceSummary{Allocatable: api.Resources{MilliCPU: 1000 * cpus, Pods: 100}}
		fleet.Set(int32(i), &api.Cluster{Status: api.ClusterStatus{Summary: summary}}, false)
	}
	byRoom := &api.Placement{ReplicaScheduling: &api.ReplicaScheduling{
		ReplicaSchedulingType: "Divided", WeightPreference: &api.WeightPreference{DynamicWeight: "AvailableReplicas"},
	}}
	onA := [][]core.Share{{{Cluster: 0, Replicas: 1}}}
	for _, c := range []struct {
		each, target int32
		found        bool
	}{{3, 0, true}, {4, 1, true}, {8, 0, false}} {
		mover := core.Binding{Replicas: c.each, Requirements: &api.Requirements{Request: api.Resources{MilliCPU: 1000}}, Placement: byRoom}
		target, found := commonTarget(fleet, []core.Binding{mover, mover}, onA)
		assert.Equal(t, c.found, found, c.each)
		assert.Equal(t, c.target, target, c.each)
	}
}
