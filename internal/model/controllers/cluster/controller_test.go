package cluster

import (
	"testing"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/stretchr/testify/assert"
)

func TestTaintClusterByCondition(t *testing.T) {
	const notReady, unreachable = object.NotReadyTaint, object.UnreachableTaint
	type keys = []string
	for name, c := range map[string]struct {
		ready        string
		before, want keys
	}{
		"no condition yet":       {"", nil, keys{notReady}},
		"False":                  {"False", keys{unreachable}, keys{notReady}},
		"Unknown":                {"Unknown", keys{notReady}, keys{unreachable}},
		"True":                   {"True", keys{notReady, unreachable}, nil},
		"a user's taint is kept": {"True", keys{"maintenance", notReady}, keys{"maintenance"}},
	} {
		cluster := object.NewCluster(0, &api.Cluster{})
		cluster.SetCondition(api.Condition{Type: "Ready", Status: c.ready})
		for _, key := range c.before {
			cluster.Spec.Taints = append(cluster.Spec.Taints, api.Taint{Key: key, Effect: api.NoSchedule})
		}
		controller := &controller{Context: &control.Context{Env: &machinery.Env{}}}
		var got keys
		for _, taint := range controller.taintClusterByCondition(cluster) {
			assert.Equal(t, api.NoSchedule, taint.Effect, name)
			got = append(got, taint.Key)
		}
		assert.Equal(t, c.want, got, name)
	}
}
