package taintpolicy

import (
	"testing"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/stretchr/testify/assert"
)

func in(condition string, statuses ...string) api.ConditionTest {
	return api.ConditionTest{ConditionType: condition, Operator: "In", StatusValues: statuses}
}

func notIn(condition string, statuses ...string) api.ConditionTest {
	return api.ConditionTest{ConditionType: condition, Operator: "NotIn", StatusValues: statuses}
}

func notReadyCluster() *object.Cluster {
	cluster := object.NewCluster(0, &api.Cluster{})
	cluster.SetCondition(api.Condition{Type: "Ready", Status: "False"})
	cluster.SetCondition(api.Condition{Type: "Network", Status: "True"})
	return cluster
}

func TestConditionMatches(t *testing.T) {
	type tests = []api.ConditionTest
	for name, c := range map[string]struct {
		tests tests
		want  bool
	}{
		"no tests":                     {nil, false},
		"In, listed":                   {tests{in("Ready", "Unknown", "False")}, true},
		"In, not listed":               {tests{in("Ready", "Unknown")}, false},
		"NotIn, listed":                {tests{notIn("Ready", "False")}, false},
		"NotIn, not listed":            {tests{notIn("Ready", "True")}, true},
		"In, of a missing condition":   {tests{in("Disk", "True")}, false},
		"NotIn, of a missing one, too": {tests{notIn("Disk", "True")}, false},
		"two that hold":                {tests{in("Ready", "False"), in("Network", "True")}, true},
		"one of two that holds":        {tests{in("Ready", "False"), in("Network", "False")}, false},
	} {
		assert.Equal(t, c.want, conditionMatches(c.tests, notReadyCluster()), name)
	}
}

func TestApply(t *testing.T) {
	const now = time.Minute
	type taints = []api.Taint
	holds, fails := []api.ConditionTest{in("Ready", "False")}, []api.ConditionTest{in("Ready", "True")}
	earlier := api.Taint{Key: "down", Effect: api.NoExecute, TimeAdded: object.Wall(time.Second)}
	added := api.Taint{Key: "down", Effect: api.NoExecute, TimeAdded: object.Wall(now)}
	otherEffect := api.Taint{Key: "down", Effect: api.NoSchedule}
	for name, c := range map[string]struct {
		add, remove  []api.ConditionTest
		before, want taints
	}{
		"adds as of now":                 {holds, fails, nil, taints{added}},
		"keeps the time of one it finds": {holds, fails, taints{earlier}, taints{earlier}},
		"adds beside another effect":     {holds, fails, taints{otherEffect}, taints{otherEffect, added}},
		"removes only its own effect":    {fails, holds, taints{otherEffect, earlier}, taints{otherEffect}},
		"leaves one when neither holds":  {fails, fails, taints{earlier}, taints{earlier}},
		"removes when both hold":         {holds, holds, taints{earlier}, taints{}},
	} {
		policy := &api.ClusterTaintSpec{
			AddOnConditions: c.add, RemoveOnConditions: c.remove, Taints: taints{{Key: "down", Effect: api.NoExecute}},
		}
		assert.Equal(t, c.want, Apply(policy, notReadyCluster(), c.before, now), name)
	}
}
