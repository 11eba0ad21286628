package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
)

func TestPolicyDefaults(t *testing.T) {
	spec := one[api.PropagationPolicy](t, at(t, "v1.18"), policy(`propagateDeps: true,
		placement: {replicaScheduling: {}, spreadConstraints: [{maxGroups: 2}], clusterAffinity: {clusterNames: []}},
		failover: {application: {decisionConditions: {}}, cluster: {}}`)).Spec
	assert.NotZero(t, spec.Placement.Hash)
	spec.Placement.Hash = 0
	assert.Equal(t, api.PropagationSpec{
		ResourceSelectors: []api.ResourceSelector{{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "default", Name: "web"}},
		PropagateDeps:     true, Preemption: "Never", ConflictResolution: "Abort", SchedulerName: "default-scheduler",
		Placement: api.Placement{
			ClusterAffinity:   &api.ClusterAffinity{},
			SpreadConstraints: []api.SpreadConstraint{{SpreadByField: "cluster", MinGroups: 1, MaxGroups: 2}},
			ReplicaScheduling: &api.ReplicaScheduling{ReplicaSchedulingType: "Divided", ReplicaDivisionPreference: "Weighted"},
		},
		Failover: &api.Failover{
			Application: &api.ApplicationFailover{
				DecisionConditions: &api.DecisionConditions{TolerationSeconds: new(int32(300))}, PurgeMode: api.Gracefully, GracePeriodSeconds: new(int32(600)),
			},
			Cluster: &api.ClusterFailover{PurgeMode: api.Gracefully},
		},
	}, spec)
}

func TestAClusterPolicyHasNoNamespace(t *testing.T) {
	p := one[api.PropagationPolicy](t, at(t, "v1.18"), `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterPropagationPolicy,
		metadata: {name: all, namespace: shop}, spec: {resourceSelectors: [{apiVersion: multicluster.x-k8s.io/v1alpha1, kind: ServiceImport}]}}`)
	assert.Empty(t, p.Namespace)
	assert.Empty(t, p.Spec.ResourceSelectors[0].Namespace)
	assert.True(t, p.Spec.PropagateDeps)
	assert.Nil(t, p.Spec.Placement.ReplicaScheduling)
}

func TestOnlyTheOldestWebhookAddsTolerations(t *testing.T) {
	text := policy("placement: {clusterTolerations: [{key: cluster.karmada.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]}")
	own := api.Toleration{Key: "cluster.karmada.io/not-ready", Operator: "Exists", Effect: api.NoExecute, TolerationSeconds: new(int64(5))}
	added := api.Toleration{Key: "cluster.karmada.io/unreachable", Operator: "Exists", Effect: api.NoExecute, TolerationSeconds: new(int64(300))}
	assert.Equal(t, []api.Toleration{own, added}, one[api.PropagationPolicy](t, at(t, "v1.14"), text).Spec.Placement.ClusterTolerations)
	assert.Equal(t, []api.Toleration{own}, one[api.PropagationPolicy](t, at(t, "v1.15"), text).Spec.Placement.ClusterTolerations)
}

func TestHashesFollowMeaningAndNotSpelling(t *testing.T) {
	reader := at(t, "v1.18")
	short := one[api.PropagationPolicy](t, reader, policy("placement: {replicaScheduling: {}}"))
	long := one[api.PropagationPolicy](t, reader, policy("preemption: Never, placement: {clusterTolerations: [], replicaScheduling: {replicaSchedulingType: Divided}}"))
	urgent := one[api.PropagationPolicy](t, reader, policy("priority: 1, placement: {replicaScheduling: {}}"))
	other := one[api.PropagationPolicy](t, reader, policy("placement: {}"))
	assert.Equal(t, short.Content, long.Content)
	assert.NotEqual(t, short.Content, urgent.Content)
	assert.Equal(t, short.Spec.Placement.Hash, urgent.Spec.Placement.Hash)
	assert.NotEqual(t, short.Spec.Placement.Hash, other.Spec.Placement.Hash)
}

func applicationFailover(fields string) string {
	return policy("propagateDeps: true, failover: {application: {decisionConditions: {}, " + fields + "}}")
}

func overrideRule(overriders string) string {
	return policyKind("OverridePolicy", "overrideRules: [{overriders: {"+overriders+"}}]")
}

func TestRefusals(t *testing.T) {
	placement := func(fields string) string { return policy("placement: {" + fields + "}") }
	weights := func(list string) string {
		return placement("replicaScheduling: {weightPreference: {staticWeightList: [" + list + "]}}")
	}
	const aggregated = "replicaScheduling: {replicaDivisionPreference: Aggregated}, "
	taints := func(fields string) string { return policyKind("ClusterTaintPolicy", fields) }
	reader := at(t, "v1.18")
	for _, c := range []struct{ text, want string }{
		{policyKind("PropagationPolicy", ""), "spec.resourceSelectors: is required"},
		{policyKind("PropagationPolicy", "resourceSelectors: [{kind: Job}]"), "resourceSelectors[0].apiVersion: is required"},
		{policyKind("PropagationPolicy", "preemption: Always, resourceSelectors: [{apiVersion: v1, kind: Pod}]"), "name: is required with preemption Always"},
		{policy("placment: {}"), `spec: unknown field "placment"; did you mean "placement"?`},
		{policy("priority: high"), "spec.priority: expected a whole number"},
		{policy("activationPreference: lazy"), `"lazy" is not allowed; did you mean "Lazy"?`},
		{policy("conflictResolution: Merge"), "use one of Abort, Overwrite"},
		{policy("suspension: {dispatching: true, dispatchingOnClusters: {clusterNames: [a]}}"), "are both set"},
		{policy("suspension: {scheduling: true}"), `unknown field "scheduling"`},
		{policy("schedulePriority: {priorityClassName: a}"), "priorityClassSource: is required"},
		{placement("clusterAffinity: {}, clusterAffinities: [{affinityName: a}]"), "cannot be set together with clusterAffinity"},
		{placement("clusterAffinities: [{clusterNames: [a]}]"), "affinityName: is required"},
		{placement("clusterAffinities: [{affinityName: a}, {affinityName: a}]"), `[1].affinityName: "a" is already used`},
		{placement("clusterAffinities: [{affinityName: a b}]"), "is not a valid label key"},
		{placement("clusterAffinities: [{affinityName: abcdefghijklmnopqrstuvwxyz0123456}]"), "is too long"},
		{placement("clusterAffinity: {fieldSelector: {matchExpressions: [{key: zones, operator: In}]}}"), `did you mean "zone"?`},
		{placement("clusterAffinity: {fieldSelector: {matchExpressions: [{key: zone, operator: Exists}]}}"), `"Exists" is not allowed`},
		{placement("clusterAffinities: [{affinityName: a, clusterNames: [x], overflowAffinities: [{affinityName: b}]}]"), "divided by free capacity"},
		{placement(aggregated + "clusterAffinities: [{affinityName: a, overflowAffinities: [{affinityName: b}]}]"), "selects no clusters of its own"},
		{placement(aggregated + "clusterAffinities: [{affinityName: a, exclude: [x], overflowAffinities: [{affinityName: a}]}]"), "is already used"},
		{placement("replicaScheduling: {replicaSchedulingType: Split}"), `"Split" is not allowed`},
		{weights("{weight: 1}"), "targetCluster: is required"},
		{weights("{targetCluster: {}, weight: 0}"), "weight: must be at least 1"},
		{weights("{targetCluster: {}, weight: '2'}"), "expected a whole number"},
		{placement("spreadConstraints: [{spreadByField: cluster, spreadByLabel: a}]"), "are both set"},
		{placement("spreadConstraints: [{maxGroups: -1}]"), "cannot be negative"},
		{placement("spreadConstraints: [{minGroups: 3, maxGroups: 2}]"), "maxGroups 2 is below minGroups 3"},
		{placement("spreadConstraints: [{}, {spreadByField: cluster}]"), "a second constraint spreads by cluster"},
		{placement("spreadConstraints: [{spreadByField: region}]"), "needs a constraint on cluster too"},
		{placement("workloadAffinity: {affinity: {}}"), "groupByLabelKey: is required"},
		{placement("workloadAffinity: {affinity: {groupByLabelKey: a}, antiAffinity: {groupByLabelKey: a}}"), "group by the same label"},
		{policy("failover: {application: {decisionConditions: {}}}"), "spec.propagateDeps: must be true"},
		{policy("propagateDeps: true, failover: {application: {}}"), "decisionConditions: is required"},
		{policy("propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: -1}}}"), "-1 is out of range"},
		{policy("failover: {cluster: {purgeMode: Never}}"), `"Never" is not allowed`},
		{applicationFailover("gracePeriodSeconds: 0"), "0 is out of range"},
		{applicationFailover("purgeMode: Never, gracePeriodSeconds: 5"), "goes only with a graceful purgeMode"},
		{applicationFailover("purgeMode: Direct"), `did you mean "Directly"?`},
		{applicationFailover("statePreservation: {}"), "rules: is required"},
		{applicationFailover("statePreservation: {rules: [{aliasLabelName: a}]}"), "jsonPath: is required"},

		{policyKind("OverridePolicy", "overrideRules: [{}]"), "overriders: is required"},
		{policyKind("OverridePolicy", "targetCluster: {}, overrideRules: [{overriders: {}}]"), "cannot be set together"},
		{overrideRule("plaintext: [{operator: move, path: /a}]"), `"move" is not allowed`},
		{overrideRule("plaintext: [{operator: add}]"), "path: is required"},
		{overrideRule("argsOverrider: [{operator: replace, containerName: a}]"), `"replace" is not allowed`},
		{overrideRule("imageOverrider: [{operator: add, component: Host}]"), `"Host" is not allowed`},
		{overrideRule("imageOverrider: [{operator: add, component: Tag, predicate: {path: spec}}]"), "is not a JSON pointer"},
		{overrideRule("labelsOverrider: [{operator: add, value: {a: b c}}]"), "is not a valid label value"},
		{overrideRule("fieldOverrider: [{fieldPath: /a, json: [{operator: add, subPath: /b}]}]"), "json[0].value: is required"},
		{overrideRule("fieldOverrider: [{fieldPath: /a, yaml: [{operator: remove, subPath: /b, value: 1}]}]"), "cannot go with the operator remove"},

		{taints(""), "spec.taints: is required"},
		{taints("taints: [{key: a, effect: NoExecute}]"), "allow-no-execute-taint-policy"},
		{taints("taints: [{key: a, effect: NoSchedule}, {key: a, value: b, effect: NoSchedule}]"), "the same key and effect"},
		{taints("taints: [{key: a, effect: NoSchedule}], addOnConditions: [{conditionType: Ready, operator: In}]"), "statusValues: is required"},
		{object("apps.karmada.io/v1alpha1", "WorkloadRebalancer", ""), "spec.workloads: is required"},
		{object("apps.karmada.io/v1alpha1", "WorkloadRebalancer", "workloads: [{apiVersion: v1, kind: Pod}]"), "name: is required"},
	} {
		t.Run(c.want, func(t *testing.T) { assert.Contains(t, refusal(t, reader, c.text), c.want) })
	}
}

func TestAdmissionFollowsTheRelease(t *testing.T) {
	for _, c := range []struct{ text, accepts, refuses string }{
		{applicationFailover("purgeMode: Directly"), "v1.15", "v1.14"},
		{applicationFailover("purgeMode: Immediately"), "v1.18", "v1.19"},
		{applicationFailover("statePreservation: {rules: [{aliasLabelName: a b, jsonPath: x}]}"), "v1.14", "v1.15"},
		{policyKind("PropagationPolicy", "resourceSelectors: [{apiVersion: v1, kind: Pod, namespace: other}]"), "v1.16", "v1.17"},
		{policy("placement: {clusterTolerations: [{key: a, operator: Gt, value: '1'}]}"), "v1.17", "v1.18"},
		{overrideRule("fieldOverrider: [{fieldPath: /a}]"), "v1.17", "v1.18"},
	} {
		assert.Empty(t, read(t, at(t, c.accepts), c.text).Problems, c.text)
		assert.Len(t, read(t, at(t, c.refuses), c.text).Problems, 1, c.text)
	}
	old := one[api.PropagationPolicy](t, at(t, "v1.14"), applicationFailover("purgeMode: Immediately"))
	assert.Equal(t, api.Directly, old.Spec.Failover.Application.PurgeMode)
}

func TestAFieldThatTheReleaseLacksIsDropped(t *testing.T) {
	for _, c := range []struct{ version, with, without, field string }{
		{"v1.14", "failover: {cluster: {purgeMode: Directly}}", "failover: {}", "failover.cluster"},
		{"v1.16", "placement: {workloadAffinity: {affinity: {groupByLabelKey: a}}}", "", "workloadAffinity"},
		{"v1.17", "placement: {clusterAffinities: [{affinityName: a, overflowAffinities: [{affinityName: b}]}]}", "placement: {clusterAffinities: [{affinityName: a}]}", "overflowAffinities"},
	} {
		reader := at(t, c.version)
		assert.Regexp(t, "^not-in-release in.yaml:1: .* Karmada "+c.version+" has no "+c.field, warning(t, reader, policy(c.with)))
		assert.Equal(t, one[api.PropagationPolicy](t, reader, policy(c.without)).Spec, one[api.PropagationPolicy](t, reader, policy(c.with)).Spec)
	}
}

func TestAnInvalidLabelSelectorSelectsNothing(t *testing.T) {
	text := policy("placement: {clusterAffinity: {labelSelector: {matchExpressions: [{key: env, operator: NotIn}]}}}")
	assert.Contains(t, warning(t, at(t, "v1.18"), text), "matches-nothing")
	selector := one[api.PropagationPolicy](t, at(t, "v1.18"), text).Spec.Placement.ClusterAffinity.LabelSelector
	assert.False(t, selector.Matches(map[string]string{"env": "prod"}))
}

func TestAllProblemsComeAtOnceWithTheirLines(t *testing.T) {
	batch := read(t, at(t, "v1.18"), `# a policy
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  preemption: Sometimes
  resourceSelectors:
    - apiVersion: apps/v1
      kind: Deployment
    - apiVersion: v1
  propagateDep: true
---
`+deployment("replicas: -1"))
	var lines []int
	for _, problem := range batch.Problems {
		lines = append(lines, problem.Position.Line)
	}
	require.Equal(t, []int{6, 10, 11, 13}, lines)
	assert.EqualError(t, batch.Problems[1], "in.yaml:10: PropagationPolicy/default/web: spec.resourceSelectors[1].kind: is required; add it")
}

func TestTheDeprecatedOverrideIsOneRule(t *testing.T) {
	p := one[api.OverridePolicy](t, at(t, "v1.18"), policyKind("OverridePolicy",
		"targetCluster: {clusterNames: [a]}, overriders: {plaintext: [{operator: remove, path: /x}]}"))
	require.Len(t, p.Rules, 1)
	assert.Equal(t, []string{"a"}, p.Rules[0].TargetCluster.ClusterNames)
	assert.JSONEq(t, `{"plaintext":[{"operator":"remove","path":"/x"}]}`, string(p.Rules[0].Overriders.JSON))
}

func TestApplicationNeedsItsProposal(t *testing.T) {
	text := object("apps.karmada.io/v1alpha1", "Application", "relatedApplications: [cache, db, cache]")
	assert.Contains(t, warning(t, at(t, "v1.18"), text), "proposal-off")
	assert.Len(t, read(t, at(t, "v1.18"), text).Objects, 1, "its group is still measured")
	on := at(t, "v1.18", func(k *api.Karmada) { k.Proposals.RelatedApplications = api.AsPromised })
	assert.Equal(t, []string{"cache", "db"}, one[api.Application](t, on, text).RelatedApplications)
}
