// Package taintpolicy is the ClusterTaintPolicy controller.
//
// Upstream: pkg/controllers/taint/clustertaintpolicy_controller.go
package taintpolicy

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

type controller struct {
	*control.Context
	clusters control.Client[*object.Cluster]
	policies *machinery.Cache[*object.TaintPolicy]
}

// Start runs the controller, if the gate Failover is on.
func Start(p *control.Process) control.Controller {
	if !p.Karmada.Gates.Failover || p.Karmada.Manager.Disabled["clustertaintpolicy"] {
		return nil
	}
	c := &controller{
		Context:  p.Context,
		clusters: control.ClientOf[*object.Cluster](p),
		policies: control.CacheOf[*object.TaintPolicy](p),
	}
	queue := p.NewController(machinery.Config{
		Name: "cluster-taint-policy-controller", Space: &p.ClusterNames, Workers: p.Karmada.Manager.ClusterSyncs, WorkersFlag: "concurrent-cluster-syncs",
		Reconcile: c.Reconcile,
	})
	c.clusters.On(func(old, updated *object.Cluster) {
		if updated != nil && (old == nil || !slices.Equal(old.Status.Conditions, updated.Status.Conditions)) {
			queue.Add(updated.ID)
		}
	})
	c.policies.On(func(old, updated *object.TaintPolicy) {
		if updated != nil && machinery.SpecChanged(old, updated) {
			for _, cluster := range c.clusters.All() {
				if cluster != nil && updated.Spec.Spec.TargetClusters.Matches(&cluster.Cluster, p.Release) {
					queue.Add(cluster.ID)
				}
			}
		}
	})
	return c
}

func (c *controller) Reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	cluster := c.clusters.Get(id)
	if cluster == nil {
		return machinery.Result{}
	}
	taints := cluster.Spec.Taints
	for _, policy := range c.policiesFor(cluster) {
		taints = Apply(&policy.Spec.Spec, cluster, taints, c.Stamp())
	}
	if slices.Equal(taints, cluster.Spec.Taints) {
		return machinery.Result{}
	}
	clusters, err := c.clusters.Request(pass, &c.Latency.ClusterWrite)
	if err != nil {
		return machinery.Outcome(err)
	}
	pass.Post("TaintClusterSucceed", "cluster")
	if live := clusters.Get(id); live != nil && !c.Release.LockedTaintPolicyPatch {
		if slices.ContainsFunc(live.Spec.Taints, func(t api.Taint) bool { return !slices.Contains(cluster.Spec.Taints, t) && !slices.Contains(taints, t) }) {
			c.Bug(&c.Release.LockedTaintPolicyPatch, c.ClusterName(id), "a ClusterTaintPolicy's patch drops a taint that was written at the same moment")
		}
		cluster = live
	}
	return machinery.Outcome(c.SetTaints(clusters, cluster, taints))
}

// policiesFor lists the policies that match, oldest first, so that the newer wins.
func (c *controller) policiesFor(cluster *object.Cluster) (policies []*object.TaintPolicy) {
	for _, policy := range c.policies.All() {
		if policy != nil && policy.Spec.Spec.TargetClusters.Matches(&cluster.Cluster, c.Release) {
			policies = append(policies, policy)
		}
	}
	slices.SortStableFunc(policies, func(a, b *object.TaintPolicy) int {
		return cmp.Or(cmp.Compare(a.Created, b.Created), a.Spec.Created.Compare(b.Spec.Created))
	})
	return policies
}

// Apply returns the taints as one policy leaves them under a cluster's conditions. Removal wins over addition.
// Upstream: addTaintsOnCluster, removeTaintsFromCluster
func Apply(policy *api.ClusterTaintSpec, cluster *object.Cluster, taints []api.Taint, now sim.Time) []api.Taint {
	for _, taint := range policy.Taints {
		if conditionMatches(policy.AddOnConditions, cluster) {
			taints = control.WithTaint(taints, taint, now)
		}
		if conditionMatches(policy.RemoveOnConditions, cluster) {
			taints = control.WithoutTaint(taints, taint.Key, taint.Effect)
		}
	}
	return taints
}

// conditionMatches is false for an empty list, and for a test of a condition that the cluster lacks.
func conditionMatches(tests []api.ConditionTest, cluster *object.Cluster) bool {
	for _, test := range tests {
		status := cluster.Condition(test.ConditionType)
		if status == "" || slices.Contains(test.StatusValues, status) != (test.Operator == "In") {
			return false
		}
	}
	return len(tests) > 0
}
