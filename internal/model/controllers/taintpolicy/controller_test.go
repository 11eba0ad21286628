package taintpolicy

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

func TestApply(t *testing.T) {
	type (
		tests  = []api.ConditionTest
		taints = []api.Taint
	)
	test := func(condition, operator, status string) api.ConditionTest {
		return api.ConditionTest{ConditionType: condition, Operator: operator, StatusValues: []string{status}}
	}
	notReady, ready := test("Ready", "In", "False"), test("Ready", "In", "True")
	old := api.Taint{Key: "down", Effect: api.NoExecute, TimeAdded: object.Wall(time.Second)}
	fresh := api.Taint{Key: "down", Effect: api.NoExecute, TimeAdded: object.Wall(time.Minute)}
	other := api.Taint{Key: "down", Effect: api.NoSchedule}
	cluster := object.NewCluster(0, &api.Cluster{})
	cluster.SetCondition(api.Condition{Type: "Ready", Status: "False"})
	for name, c := range map[string]struct {
		add, remove   tests
		before, after taints
	}{
		"In":                                 {add: tests{notReady}, after: taints{fresh}},
		"NotIn":                              {add: tests{test("Ready", "NotIn", "True")}, after: taints{fresh}},
		"another status":                     {add: tests{ready}},
		"no test at all":                     {before: taints{old}, after: taints{old}},
		"every test must hold":               {add: tests{notReady, ready}},
		"a condition that the cluster lacks": {add: tests{test("Network", "NotIn", "True")}},
		"a taint keeps its time":             {add: tests{notReady}, before: taints{old}, after: taints{old}},
		"removal goes by key and effect":     {remove: tests{notReady}, before: taints{old, other}, after: taints{other}},
		"removal wins":                       {add: tests{notReady}, remove: tests{notReady}},
	} {
		policy := &api.ClusterTaintSpec{AddOnConditions: c.add, RemoveOnConditions: c.remove, Taints: taints{{Key: "down", Effect: api.NoExecute}}}
		assert.ElementsMatch(t, c.after, Apply(policy, cluster, c.before, time.Minute), name)
	}
}
