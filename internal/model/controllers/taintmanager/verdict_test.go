package taintmanager

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
)

func TestSwitchesOff(t *testing.T) {
	k := &api.Karmada{Manager: api.ControllerFlags{Disabled: map[string]bool{"cluster": true}}}
	assert.Equal(t, "[the feature gate Failover the flag enable-no-execute-taint-eviction the flag enable-taint-manager the controller cluster]",
		fmt.Sprint(SwitchesOff(k)))
	k.Gates.Failover, k.Manager.TaintManager, k.Manager.Disabled = true, true, nil
	assert.Equal(t, []Switch{{Flag, "enable-no-execute-taint-eviction"}}, SwitchesOff(k))
	k.Manager.NoExecuteEviction = true
	assert.Empty(t, SwitchesOff(k))
}

func TestTolerates(t *testing.T) {
	type (
		tolerations = []api.Toleration
		taints      = []api.Taint
	)
	down, drain := api.Taint{Key: "down", Effect: api.NoExecute}, api.Taint{Key: "drain", Effect: api.NoExecute}
	always := api.Toleration{Key: "down", Operator: "Exists"}
	briefly := api.Toleration{Operator: "Exists", TolerationSeconds: new(int64(30))}
	for name, c := range map[string]struct {
		tolerations        tolerations
		taints             taints
		tolerated, forEver bool
	}{
		"no taint that evicts":         {tolerations{always}, taints{{Key: "down", Effect: api.NoSchedule}}, false, false},
		"no toleration":                {nil, taints{down}, false, false},
		"one without an end":           {tolerations{always}, taints{down}, true, true},
		"one with an end":              {tolerations{briefly}, taints{down}, true, false},
		"the first that covers counts": {tolerations{always, briefly}, taints{down}, true, true},
		"a second taint with an end":   {tolerations{always, briefly}, taints{down, drain}, true, false},
		"a second taint, not covered":  {tolerations{always}, taints{down, drain}, false, false},
	} {
		tolerated, forEver := Tolerates(&api.Placement{ClusterTolerations: c.tolerations}, c.taints)
		assert.Equal(t, c.tolerated, tolerated, name)
		assert.Equal(t, c.forEver, forEver, name)
	}
}

func TestGetPurgeMode(t *testing.T) {
	newest := api.Behaviours{PurgeModeAfterToleration: true, PurgeFlagForClusterScoped: true}
	graceful := &api.PropagationSpec{Failover: &api.Failover{Cluster: &api.ClusterFailover{PurgeMode: api.Gracefully}}}
	for name, c := range map[string]struct {
		release   api.Behaviours
		policy    *api.PropagationSpec
		namespace string
		tolerated bool
		want      api.PurgeMode
	}{
		"the flag, without a policy":            {newest, nil, "", true, api.Directly},
		"the flag, under a policy with no mode": {newest, &api.PropagationSpec{Failover: &api.Failover{}}, "shop", false, api.Directly},
		"the policy before the flag":            {newest, graceful, "shop", false, api.Gracefully},
		"an old release":                        {api.Behaviours{}, nil, "shop", false, api.Directly},
		"an old release, after a toleration":    {api.Behaviours{}, nil, "shop", true, api.Gracefully},
		"an old release, cluster-scoped":        {api.Behaviours{}, nil, "", false, api.Gracefully},
	} {
		k := &api.Karmada{Behaviours: c.release, Manager: api.ControllerFlags{PurgeMode: api.Directly}}
		assert.Equal(t, c.want, GetPurgeMode(k, c.policy, c.namespace, c.tolerated), name)
	}
}
