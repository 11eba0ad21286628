package scenarios_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTraps(t *testing.T) {
	web, anywhere := deploymentOf("web", 2, "v1"), policyOf("web", "web", "")
	const (
		fail       = "timeline: [{at: 10s, fail: a}]\n"
		drain      = "timeline: [{at: 10s, taint: {cluster: a, key: drain, effect: NoExecute}}]\n"
		directly   = "failover: {cluster: {purgeMode: Directly}}"
		impatient  = "propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: 20}}}"
		preemption = "priority: 5, preemption: Always"
	)
	const federated = "autoscaling.karmada.io/v1alpha1, kind: FederatedHPA"
	autoscaler := func(kind, target string) string {
		return "{apiVersion: " + kind + ", metadata: {name: web}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: " + target + "}}}"
	}
	under := func(placement string, more ...string) string { return policyOf("web", "web", placement, more...) }
	for name, c := range map[string]struct {
		scenario string
		codes    []string
		says     []string
	}{
		"no trap":                     {scenario: twoClusters + manifestsOf(web, anywhere)},
		"failover that works":         {scenario: switchesOn + twoClusters + fail + manifestsOf(web, anywhere, taintOnLoss)},
		"a drain needs no policy":     {scenario: switchesOn + twoClusters + drain + manifestsOf(web, anywhere)},
		"Directly in a drain is fine": {scenario: switchesOn + twoClusters + drain + manifestsOf(web, under("", directly))},
		"a loss under the defaults": {twoClusters + fail + manifestsOf(web, anywhere), []string{"failover-off"},
			[]string{"gate Failover", "enable-no-execute-taint-eviction", "no ClusterTaintPolicy", "allow-no-execute-taint-policy"}},
		"a gate alone":               {"karmada: {featureGates: {Failover: true}}\n" + twoClusters + manifestsOf(web, anywhere), []string{"failover-off"}, []string{"enable-no-execute"}},
		"a drain under the defaults": {twoClusters + drain + manifestsOf(web, anywhere), []string{"failover-off"}, []string{"gate Failover"}},
		"a Pull cluster is never False": {switchesOn + "clusters: [{name: a, syncMode: Pull}, {name: b}]\n" + manifestsOf(web, anywhere, taintOnLoss),
			[]string{"failover-misses-cluster"}, []string{"Cluster/a", "Unknown"}},
		"a toleration without end":    {switchesOn + twoClusters + manifestsOf(web, under("clusterTolerations: [{operator: Exists}]"), taintOnLoss), []string{"failover-tolerated"}, []string{"down"}},
		"a toleration with an end":    {scenario: switchesOn + twoClusters + manifestsOf(web, under("clusterTolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 9}]"), taintOnLoss)},
		"Directly":                    {switchesOn + twoClusters + manifestsOf(web, under("", directly), taintOnLoss), []string{"purge-directly"}, []string{"10m"}},
		"one cluster":                 {switchesOn + twoClusters + manifestsOf(web, under("clusterAffinity: {clusterNames: [a]}"), taintOnLoss), []string{"no-spare-cluster"}, []string{"only a"}},
		"one cluster that stays up":   {scenario: switchesOn + twoClusters + fail + manifestsOf(web, under("clusterAffinity: {clusterNames: [b]}"), taintOnLoss)},
		"a slow start":                {"clusters: [{name: a}, {name: b, podStartup: 30s}]\n" + manifestsOf(web, under("", impatient)), []string{"toleration-too-short"}, []string{"30s to start in b", "20s"}},
		"a slow start elsewhere":      {scenario: "clusters: [{name: a}, {name: b, podStartup: 30s}]\n" + manifestsOf(web, under("clusterAffinity: {clusterNames: [a]}", impatient))},
		"a misspelt workload":         {twoClusters + manifestsOf(web, policyOf("web", "wbe", "")), []string{"policy-selects-nothing", "no-policy"}, []string{"test.yaml:4"}},
		"a workload that comes later": {scenario: twoClusters + manifestsOf(anywhere) + "timeline: [{at: 1s, apply: [" + web + "]}]"},
		"a lower rank":                {twoClusters + manifestsOf(anywhere, policyOf("top", "web", "", "priority: 5"), web), []string{"policy-shadowed"}, []string{"goes to PropagationPolicy/default/top"}},
		"a higher rank, too late":     {twoClusters + manifestsOf(web, anywhere, policyOf("top", "web", "", preemption)), []string{"policy-shadowed"}, []string{"claimed it first"}},
		"a policy that takes over":    {scenario: twoClusters + manifestsOf(web, anywhere, policyOf("next", "web", "")) + "timeline: [{at: 1s, delete: PropagationPolicy/web}]"},
		"a misspelt cluster":          {twoClusters + manifestsOf(web, under("clusterAffinity: {clusterNames: [aa]}")), []string{"nowhere-to-go", "unknown-cluster"}, []string{`"aa"`}},
		"too few groups":              {twoClusters + manifestsOf(web, under("spreadConstraints: [{spreadByField: cluster, minGroups: 3, maxGroups: 3}]")), []string{"nowhere-to-go"}, []string{"asks for 3 clusters and the filters leave 2"}},
		"too little room":             {twoClusters + manifestsOf(deploymentOf("web", 49, "v1"), anywhere), []string{"nowhere-to-go"}, []string{"48 of its 49"}},
		"a label that comes later": {scenario: twoClusters + manifestsOf(web, under("clusterAffinity: {labelSelector: {matchLabels: {env: prod}}}")) +
			"timeline: [{at: 1s, patch: {object: Cluster/a, merge: {metadata: {labels: {env: prod}}}}}]"},
		"a misspelt code":                      {"silence: failover-of\n" + twoClusters, []string{"unknown-code"}, []string{`test.yaml:1`, `did you mean "failover-off"`}},
		"an autoscaler with its target":        {scenario: twoClusters + manifestsOf(web, anywhere, autoscaler(federated, "web"))},
		"an autoscaler without it":             {twoClusters + manifestsOf(web, anywhere, autoscaler(federated, "wbe")), []string{"autoscaler-without-target"}, []string{"wbe"}},
		"an autoscaler that reaches no member": {twoClusters + manifestsOf(web, anywhere, autoscaler("autoscaling/v2, kind: HorizontalPodAutoscaler", "web")), []string{"no-policy"}, nil},
		"silenced":                             {scenario: "silence: failover-off\n" + twoClusters + fail + manifestsOf(web, anywhere)},
	} {
		t.Run(name, func(t *testing.T) {
			scenario := parsed(t, c.scenario)
			var codes []string
			messages := ""
			for _, warning := range scenario.Warnings() {
				codes, messages = append(codes, warning.Code), messages+warning.Message
			}
			assert.ElementsMatch(t, c.codes, codes, messages)
			for _, words := range c.says {
				assert.Contains(t, messages, words)
			}
			if result, err := scenario.Run(); assert.NoError(t, err) {
				assert.Subset(t, result.Trace().Warnings, scenario.Warnings())
			}
		})
	}
}

func TestLikeTrapsAreFolded(t *testing.T) {
	warnings := parsed(t, twoClusters+manifestsOf("{count: 2000, manifests: ["+deploymentOf("web", 1, "v1")+"]}")).Warnings()
	require.Len(t, warnings, 5)
	assert.Contains(t, warnings[4].Message, "(and 1995 more like it)")
}
