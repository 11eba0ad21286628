package core

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
)

func TestFeasibleTerm(t *testing.T) {
	only := func(name string) api.ClusterAffinity { return api.ClusterAffinity{ClusterNames: []string{name}} }
	elsewhere := api.Placement{ClusterAffinity: new(only("b"))}
	byRegion := api.Placement{SpreadConstraints: []api.SpreadConstraint{{SpreadByField: "region"}}}
	second := api.Placement{ClusterAffinities: []api.AffinityTerm{{ClusterAffinity: only("b")}, {ClusterAffinity: only("a")}}}
	overflow := api.Placement{ClusterAffinities: []api.AffinityTerm{
		{ClusterAffinity: only("b"), OverflowAffinities: []api.OverflowAffinity{{ClusterAffinity: only("a")}}},
	}}
	for name, c := range map[string]struct {
		placement api.Placement
		tainted   bool
		disabled  string
		want      int
	}{
		"anywhere":                      {},
		"another cluster":               {placement: elsewhere, want: -1},
		"that without ClusterAffinity":  {placement: elsewhere, disabled: "ClusterAffinity"},
		"a taint":                       {tainted: true, want: -1},
		"that without TaintToleration":  {tainted: true, disabled: "TaintToleration"},
		"that with a toleration":        {tainted: true, placement: api.Placement{ClusterTolerations: []api.Toleration{{Operator: "Exists"}}}},
		"no region to spread by":        {placement: byRegion, want: -1},
		"that without SpreadConstraint": {placement: byRegion, disabled: "SpreadConstraint"},
		"the second term":               {placement: second, want: 1},
		"an overflow group":             {placement: overflow},
	} {
		karmada, cluster := newestKarmada(), clusterOf("a", 1)
		karmada.Scheduler.DisabledPlugins = map[string]bool{c.disabled: true}
		if c.tainted {
			cluster.Spec.Taints = []api.Taint{{Key: "busy", Effect: api.NoSchedule}}
		}
		assert.Equal(t, c.want, FeasibleTerm(karmada, &c.placement, cluster), name)
		result := fleetOf(karmada, cluster).Schedule(&Binding{API: deployments, Replicas: 1, Placement: &c.placement})
		assert.Equal(t, c.want < 0, result.Reason == NoClusterFit, "%s: a whole pass agrees", name)
	}
}

func TestPodsPerNode(t *testing.T) {
	gpus := func(count int64) []api.Quantity { return []api.Quantity{{Name: "gpu", Value: count}} }
	pool := &api.NodePool{
		Capacity: api.Resources{MilliCPU: 8000, Memory: 32 * gi, Pods: 110, Extended: gpus(4)},
		Used:     api.Resources{MilliCPU: 1000, Memory: 2 * gi, Pods: 10, Extended: gpus(1)},
	}
	for name, c := range map[string]struct {
		request api.Resources
		want    int64
	}{
		"pod slots":               {api.Resources{}, 100},
		"CPU":                     {api.Resources{MilliCPU: 2000, Memory: gi}, 3},
		"memory":                  {api.Resources{MilliCPU: 100, Memory: 16 * gi}, 1},
		"an extended resource":    {api.Resources{Extended: gpus(1)}, 3},
		"one that the nodes lack": {api.Resources{Extended: []api.Quantity{{Name: "tpu", Value: 1}}}, 0},
	} {
		assert.Equal(t, c.want, PodsPerNode(pool, &c.request), name)
	}
}
