package scenarios_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karmasim/karmasim/reports"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	inA           = "clusterAffinity: {clusterNames: [a]}"
	dividedByRoom = "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}"
	aBeforeB      = "clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}]"
	smallPair     = "clusters: [{name: a, nodes: {count: 1, cpu: 4}}, {name: b, nodes: {count: 1, cpu: 4}}]\n"
)

func byWeights(entries string) string {
	return "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [" + entries + "]}}"
}

func weight(cluster string, weight int) string {
	return fmt.Sprintf("{targetCluster: {clusterNames: [%s]}, weight: %d}", cluster, weight)
}

func steps(all ...string) string { return "timeline: [" + strings.Join(all, ", ") + "]\n" }

// telling is a scenario with what must be said of it, and what must not.
type telling struct {
	scenario    string
	says, never []string
}

func (c telling) check(t *testing.T, text string) {
	t.Helper()
	text = strings.Join(strings.Fields(text), " ")
	for _, words := range c.says {
		assert.Contains(t, text, words)
	}
	for _, words := range c.never {
		assert.NotContains(t, text, words)
	}
}

func TestRunNamesTheTrueCause(t *testing.T) {
	web := deploymentOf("web", 2, "v1")
	under := func(placement string, more ...string) string { return policyOf("web", "web", placement, more...) }
	retaining := strings.Replace(web, "labels: {app: web}", "labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}", 1)
	const (
		drainA   = "{at: 1m, taint: {cluster: a, key: drain, effect: NoExecute}}"
		moreWere = "more replicas were asked for"
		noPolicy = "no propagation policy"
	)
	for name, c := range map[string]telling{
		"an override holds it at 0": {
			twoClusters + manifestsOf(resizing("ClusterOverridePolicy", "hold", "a", 0), web, under(inA)) +
				steps("{at: 10s, delete: PropagationPolicy/web}", "{at: 10s, delete: ClusterOverridePolicy/hold}"),
			[]string{"for 10s its copy in a was held below its share, at 0 replicas: ClusterOverridePolicy/hold overrides"}, []string{noPolicy, "replicas to reach"},
		},
		"an override caps a scale-up": {
			twoClusters + manifestsOf(web, under(inA), resizing("OverridePolicy", "cap", "a", 2)) + steps("{at: 10s, scale: {workload: web, replicas: 5}}"),
			[]string{moreWere, "at 2 replicas: OverridePolicy/default/cap overrides"}, nil,
		},
		"the last override is named": {
			twoClusters + manifestsOf(web, under(inA), resizing("OverridePolicy", "late", "a", 1), resizing("ClusterOverridePolicy", "early", "a", 0)),
			[]string{"at 1 replica: OverridePolicy/default/late"}, []string{"early"},
		},
		"an override fails": {
			twoClusters + manifestsOf(strings.Replace(resizing("OverridePolicy", "o", "a", 1), "/spec/replicas", "/spec/none/x", 1), web, under(inA)),
			[]string{"held up at a", "no such path"}, []string{noPolicy},
		},
		"replicas are retained for a while": {
			twoClusters + manifestsOf(retaining, under(inA)) + steps("{at: 10s, scale: {workload: web, replicas: 4}}",
				"{at: 40s, patch: {object: Deployment/web, merge: {metadata: {labels: {resourcetemplate.karmada.io/retain-replicas: null}}}}}"),
			[]string{"held below its share, at 2 replicas: it has the label resourcetemplate.karmada.io/retain-replicas"}, []string{"replicas to reach"},
		},
		"a stale claim": {
			"karmada: {version: v1.14.3}\n" + twoClusters + manifestsOf(web) + steps("{at: 10s, apply: ["+policyOf("lazy", "web", "", "activationPreference: Lazy")+"]}",
				"{at: 30s, delete: PropagationPolicy/lazy}", "{at: 50s, apply: ["+under("")+"]}"),
			[]string{"the claim of the deleted PropagationPolicy/default/lazy remains", "fixed in v1.14.4"}, nil,
		},
		"suspended from the start": {
			twoClusters + manifestsOf(web, under(inA, "suspension: {dispatching: true}")), []string{"spec.suspension", "PropagationPolicy/default/web"}, []string{noPolicy},
		},
		"another scheduler": {twoClusters + manifestsOf(web, under(inA, "schedulerName: mine")), []string{"its schedulerName is mine"}, []string{noPolicy}},
		"a dependent override is missing": {
			twoClusters + manifestsOf(web, under(inA, "dependentOverrides: [tuning]")), []string{"OverridePolicy/default/tuning, under dependentOverrides"}, []string{noPolicy},
		},
		"one that came before time zero is no cause": {
			twoClusters + manifestsOf(under(inA, "dependentOverrides: [tuning]"), web, resizing("OverridePolicy", "tuning", "b", 1)) + steps("{at: 0s, crash: web}"),
			[]string{"the pods of web crash"}, []string{"dependentOverrides"},
		},
		"a skipped namespace": {
			"karmada: {flags: {skipped-propagating-namespaces: default}}\n" + twoClusters + manifestsOf(web, under(inA)), []string{"skipped-propagating-namespaces"}, []string{noPolicy},
		},
		"a Job runs again": {
			switchesOn + twoClusters + "workloads: [{workload: web, runTime: 10s}]\n" + manifestsOf(batchJob, policyFor("job", []string{aJob}, aBeforeB)) + steps(drainA),
			[]string{"it had finished in a, and runs again after its eviction;"}, []string{moreWere},
		},
		"a Job is moved by its policy": {
			twoClusters + "workloads: [{workload: web, runTime: 10s}]\n" + manifestsOf(batchJob, policyFor("job", []string{aJob}, inA)) +
				steps("{at: 1m, patch: {object: PropagationPolicy/job, merge: {spec: {placement: {clusterAffinity: {clusterNames: [b]}}}}}}"),
			[]string{"runs again after “PropagationPolicy/job is patched”"}, []string{moreWere, "eviction"},
		},
		"the placement changes": {
			twoClusters + manifestsOf(web, under(inA)) + steps("{at: 10s, patch: {object: PropagationPolicy/web, merge: {spec: {placement: {clusterAffinity: null}}}}}"),
			[]string{"its placement changed after “PropagationPolicy/web is patched”, and it was scheduled to a (2) and b (2)"}, []string{moreWere},
		},
		"a duplicated workload is scaled": {
			twoClusters + manifestsOf(web, under("")) + steps("{at: 10s, scale: {workload: web, replicas: 3}}"), []string{moreWere}, []string{"was scheduled"},
		},
		"a cluster gets a label": {
			"clusters: [{name: a, labels: {env: prod}}, {name: b}]\n" + manifestsOf(web, under("clusterAffinity: {labelSelector: {matchLabels: {env: prod}}}")) +
				steps("{at: 10s, patch: {object: Cluster/b, merge: {metadata: {labels: {env: prod}}}}}"),
			[]string{"it was scheduled to a (2) and b (2) after “Cluster/b is patched”"}, []string{moreWere, "placement changed"},
		},
		"a crash at time zero":    {twoClusters + manifestsOf(web, under(inA)) + steps("{at: 0s, crash: web}"), []string{"the pods of web crash everywhere"}, nil},
		"a failure at time zero":  {twoClusters + manifestsOf(web, under(inA)) + steps("{at: 0s, fail: a}"), []string{"a failed; Karmada noticed"}, nil},
		"a scale-up at time zero": {twoClusters + manifestsOf(web, under(inA)) + steps("{at: 0s, scale: {workload: web, replicas: 3}}"), []string{moreWere}, nil},
		"the last term lacks room": {
			switchesOn + "clusters: [{name: a}, {name: b, nodes: {count: 1, cpu: 1500m}}]\n" + manifestsOf(web, under(aBeforeB+", "+dividedByRoom), taintOnLoss) + steps("{at: 10s, fail: a}"),
			[]string{"in the affinity term second the selected clusters have room for 1 of the 2 replicas"}, []string{"resourceModels"},
		},
		"resource models hide room": {
			"clusters: [{name: a, nodes: {count: 1, cpu: 3500m}}]\n" + manifestsOf(deploymentOf("web", 3, "v1"), under(dividedByRoom)),
			[]string{"room for 2 of the 3", "add up to 1 more, but resourceModels"}, nil,
		},
		"a held binding keeps its toleration": {
			switchesOn + twoClusters + manifestsOf(under(aBeforeB+", clusterTolerations: [{operator: Exists}]", "activationPreference: Lazy"), web, taintOnLoss) +
				steps("{at: 5s, patch: {object: PropagationPolicy/web, merge: {spec: {placement: {clusterTolerations: null}}}}}", "{at: 30s, fail: a}"),
			[]string{"PropagationPolicy/default/web has activationPreference Lazy", "as its binding stands, it stays in a"}, nil,
		},
		"a tolerated taint costs no pod": {
			switchesOn + twoClusters + manifestsOf(web, under(inA+", clusterTolerations: [{operator: Exists}]", "suspension: {dispatching: true}")) +
				steps("{at: 1s, taint: {cluster: a, key: drain, effect: NoExecute}}"),
			[]string{"dispatch is suspended"}, []string{"tolerates"},
		},
		"a burst overfills a cluster": {
			"clusters: [{name: a, nodes: {count: 2, cpu: 4}}, {name: b, nodes: {count: 1, cpu: 4}}]\n" +
				manifestsOf("{count: 10, manifests: ["+deploymentOf("web", 1, "v1")+"]}", policyFor("all", []string{aDeployment}, dividedByRoom)),
			[]string{"a was overfilled before time zero", "arrival: oneByOne"}, nil,
		},
		"a first start": {
			twoClusters + manifestsOf(under(inA)) + steps("{at: 10s, apply: ["+web+"]}"), []string{"No downtime", "web was new at 10s"}, []string{"Outage", "degraded"},
		},
		"a first start that never comes": {twoClusters + steps("{at: 10s, apply: ["+web+"]}"), []string{"Outage", noPolicy}, nil},
		"a second start": {
			twoClusters + manifestsOf(web, under(inA)) + steps("{at: 10s, delete: Deployment/web}", "{at: 20s, apply: ["+web+"]}"), []string{"Outage"}, []string{"was new"},
		},
		"the only ConfigMap is deleted": {
			strings.Replace(switchesOn, "flags: {", "flags: {graceful-eviction-timeout: 30s, ", 1) + twoClusters + manifestsOf(webConfig, policyFor("conf", []string{aConfigMap}, inA)) + steps(drainA),
			[]string{"ConfigMap/conf was missing", "its only copy, in a, was deleted, as it had been evicted from there at 1m", "taint drain:NoExecute"}, []string{"nothing could be down"},
		},
		"the only ConfigMap is in a dead cluster": {
			twoClusters + manifestsOf(webConfig, policyFor("conf", []string{aConfigMap}, inA)) + steps("{at: 10s, fail: a}"),
			[]string{"had no copy in a live cluster from 10s", "a failed; nothing is evicted from a"}, nil,
		},
		"a ConfigMap is deleted on purpose": {
			twoClusters + manifestsOf(webConfig, policyFor("conf", []string{aConfigMap}, inA)) + steps("{at: 10s, delete: ConfigMap/conf}"), []string{"nothing could be down"}, []string{"missing"},
		},
		"a ConfigMap moves": {
			switchesOn + twoClusters + manifestsOf(webConfig, policyFor("conf", []string{aConfigMap}, aBeforeB)) + steps(drainA), []string{"nothing could be down"}, []string{"missing"},
		},
		"a Service is left behind": {
			twoClusters + manifestsOf(web, webService, policyFor("web", []string{aDeployment, aService}, aBeforeB, "propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: 10}}}")) +
				steps("{at: 10s, crash: {workload: Deployment/web, cluster: a}}"),
			[]string{"Service/web was missing in b, where its pods served", "did not follow its pods, and was only in a"}, nil,
		},
		"a Service leaves first": {
			switchesOn + twoClusters + manifestsOf(web, webService, policyFor("web", []string{aDeployment, aService}, aBeforeB)) + steps(drainA),
			[]string{"was missing in a", "left ahead of its pods"}, []string{"did not follow"},
		},
		"a Service is everywhere": {
			switchesOn + twoClusters + manifestsOf(web, webService, under(aBeforeB), policyFor("service", []string{aService}, "clusterTolerations: [{operator: Exists}]")) + steps(drainA),
			[]string{"No downtime"}, []string{"missing"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := parsed(t, c.scenario).Run()
			require.NoError(t, err)
			findings, _, _ := strings.Cut(rendered(t, result, reports.Table), "test: Karmada")
			c.check(t, findings)
		})
	}
}

func TestExplainSaysWhatLosesToWhat(t *testing.T) {
	web := deploymentOf("web", 2, "v1")
	under := func(placement string, more ...string) string { return policyOf("web", "web", placement, more...) }
	imaging := func(name, selector, component string) string {
		return karmadaPolicy("OverridePolicy", name, "resourceSelectors: ["+selector+"], "+
			"overrideRules: [{overriders: {"+component+"}}]")
	}
	tag := func(tag string) string {
		return "imageOverrider: [{component: Tag, operator: replace, value: " + tag + "}]"
	}
	const (
		oneCluster = ", spreadConstraints: [{spreadByField: cluster, maxGroups: 1}]"
		byName     = "{apiVersion: apps/v1, kind: Deployment, name: web}"
	)
	tooLarge := deploymentOf("web", 5, "v1")
	shrinkA := steps("{at: 10s, nodes: {cluster: a, count: 0}}")
	for name, c := range map[string]telling{
		"nothing":           {twoClusters + manifestsOf(web, under(dividedByRoom+oneCluster)), nil, []string{" "}},
		"an ignored spread": {twoClusters + manifestsOf(web, under(byWeights(weight("a, b", 1))+oneCluster)), []string{"ignore spreadConstraints"}, nil},
		"one that is mended": {
			twoClusters + manifestsOf(web, under(byWeights(weight("a, b", 1))+oneCluster)) +
				steps("{at: 10s, patch: {object: PropagationPolicy/web, merge: {spec: {placement: {spreadConstraints: null}}}}}"), nil, []string{"ignore"},
		},
		"weights under Duplicated": {
			twoClusters + manifestsOf(web, under(strings.Replace(byWeights(weight("a", 1)), "Divided", "Duplicated", 1))), []string{"weightPreference is ignored, as Duplicated"}, nil,
		},
		"weights under Aggregated": {
			twoClusters + manifestsOf(web, under(strings.Replace(byWeights(weight("a", 1)), "Weighted", "Aggregated", 1))), []string{"weightPreference is ignored, as Aggregated"}, nil,
		},
		"a cluster without a weight":    {twoClusters + manifestsOf(web, under(byWeights(weight("a", 1)))), []string{"no entry for b"}, nil},
		"a weight that is too small":    {twoClusters + manifestsOf(web, under(byWeights(weight("a", 9)+", "+weight("b", 1)))), []string{"the weight of b comes to less than one"}, nil},
		"a weight outside the affinity": {twoClusters + manifestsOf(web, under(inA+", "+byWeights(weight("a, b", 1)))), []string{"the weight of b goes to the other clusters"}, nil},
		"minGroups under Aggregated": {
			twoClusters + manifestsOf(web, under("replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, "+
				"spreadConstraints: [{spreadByField: cluster, minGroups: 2, maxGroups: 2}]")), []string{"spreadConstraints only select clusters"}, nil,
		},
		"a lower priority": {
			twoClusters + manifestsOf(under(""), policyOf("top", "web", "", "priority: 5"), web),
			[]string{"PropagationPolicy/default/web selects it too, and loses to PropagationPolicy/default/top, which has the higher priority, 5 to 0"}, nil,
		},
		"a wider selector": {twoClusters + manifestsOf(policyFor("all", []string{aDeployment}, ""), under(""), web), []string{"default/all selects it too", "selects it more closely"}, nil},
		"a higher priority, too late": {
			twoClusters + manifestsOf(web, under("")) + steps("{at: 10s, apply: ["+policyOf("top", "web", "", "priority: 5, preemption: Always")+"]}"),
			[]string{"which claimed it first", "needs the feature gate PropagationPolicyPreemption"}, nil,
		},
		"a rival that is gone": {
			twoClusters + manifestsOf(web, under(""), policyOf("z", "web", "")) + steps("{at: 10s, delete: PropagationPolicy/z}"), nil, []string{" "},
		},
		"overrides by name": {
			twoClusters + manifestsOf(web, under(""), imaging("second", aDeployment, tag("two")), imaging("first", aDeployment, tag("one"))),
			[]string{"in a and b, OverridePolicy/default/second writes over what OverridePolicy/default/first made of spec.template.spec.containers[0].image", "its name comes later"}, nil,
		},
		"overrides by their selectors": {
			twoClusters + manifestsOf(web, under(""), imaging("wide", aDeployment, tag("two")),
				imaging("close", byName, "plaintext: [{path: /spec/template/spec/containers/0/image, operator: replace, value: other}]")),
			[]string{"default/close writes over what OverridePolicy/default/wide", "more closely"}, nil,
		},
		"overrides of different fields": {
			twoClusters + manifestsOf(web, under(""), imaging("first", aDeployment, tag("two")), imaging("second", aDeployment, "labelsOverrider: [{operator: add, value: {x: z}}]")),
			nil, []string{" "},
		},
		"more than its share": {
			twoClusters + manifestsOf(web, under(inA), resizing("OverridePolicy", "more", "a", 3)), []string{"a is sent 3 replicas, where its share is 2: OverridePolicy/default/more"}, nil,
		},
		"an override that is gone": {
			twoClusters + manifestsOf(web, under(inA), resizing("OverridePolicy", "less", "a", 1)) + steps("{at: 10s, delete: OverridePolicy/less}"), nil, []string{" "},
		},
		"a suspension that a bug keeps": {
			"karmada: {version: v1.14.3}\n" + twoClusters + manifestsOf(web, under(inA, "suspension: {dispatching: true}")) +
				steps("{at: 10s, patch: {object: PropagationPolicy/web, merge: {spec: {suspension: null}}}}"), []string{"stays suspended", "fixed in v1.14.4"}, nil,
		},
		"a scale-down into a refused cluster": {
			"karmada: {version: v1.16}\n" + twoClusters + manifestsOf(deploymentOf("web", 8, "v1"), under(dividedByRoom)) + steps(
				"{at: 10s, patch: {object: PropagationPolicy/web, merge: {spec: {activationPreference: Lazy, placement: {"+inA+"}}}}}", "{at: 20s, scale: {workload: web, replicas: 2}}"),
			[]string{"a scale-down leaves replicas in a cluster", "fixed in v1.17"}, nil,
		},
		"a cluster in two zones": {
			"karmada: {version: v1.17}\nclusters: [{name: a, zones: [x, z]}]\n" +
				manifestsOf(web, under("clusterAffinity: {fieldSelector: {matchExpressions: [{key: zone, operator: In, values: [x]}]}}")),
			[]string{"lists all of that cluster's zones", "fixed in v1.18"}, nil,
		},
		"no room under Duplicated":     {smallPair + manifestsOf(tooLarge, under(aBeforeB)), []string{"Duplicated ignores capacity"}, []string{"descheduler"}},
		"no room under static weights": {smallPair + manifestsOf(tooLarge, under(byWeights(weight("a", 1)))), []string{"static weights, which ignore capacity"}, []string{"descheduler"}},
		"no room for a StatefulSet": {
			smallPair + manifestsOf(strings.Replace(web, "Deployment", "StatefulSet", 1), policyFor("web", []string{"{apiVersion: apps/v1, kind: StatefulSet}"}, dividedByRoom)) + shrinkA,
			[]string{"the descheduler takes only Deployments"}, []string{"not installed"},
		},
		"no room for a Deployment": {smallPair + manifestsOf(web, under(dividedByRoom)) + shrinkA, []string{"only the descheduler moves Pending pods"}, []string{"capacity"}},
	} {
		t.Run(name, func(t *testing.T) {
			told := explained(t, parsed(t, c.scenario), "web", "end")
			c.check(t, strings.Join(append(told.Obstacles, told.Overruled...), "; "))
		})
	}
}

func TestARunSettlesWhileEveryWorkerProbesADeadCluster(t *testing.T) {
	result, err := parsed(t, "clusters: [{name: dead, count: 8}, {name: live, count: 2}]\n"+steps("{at: 10s, fail: {cluster: 'dead-*', mode: drop}}")).Run()
	require.NoError(t, err)
	run := result.Trace()
	assert.True(t, run.Settled)
	assert.Empty(t, run.Warnings)
	for _, cluster := range run.Clusters {
		assert.Equal(t, strings.HasPrefix(cluster.Name, "live"), cluster.Ready[len(cluster.Ready)-1].Value, cluster.Name)
	}
}

func TestTheExplanationOfAnObjectSaysWhenItWasMissing(t *testing.T) {
	scenario := parsed(t, twoClusters+manifestsOf(webConfig, policyFor("conf", []string{aConfigMap}, inA))+steps("{at: 10s, fail: a}", "{at: 1m, recover: a}"))
	for at, told := range map[string]bool{"5s": false, "end": true} {
		explanation, err := scenario.Explain("conf", at)
		require.NoError(t, err)
		assert.Equal(t, told, strings.Contains(rendered(t, explanation, reports.JSON), "it had no copy in a live cluster for 50s from 10s: a failed"), at)
	}
}
