package scenarios_test

import (
	"testing"

	"github.com/karmasim/karmasim/scenarios"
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
	const (
		weighted    = "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted"
		oneCluster  = "spreadConstraints: [{spreadByField: cluster, maxGroups: 1}]"
		twoTerms    = "clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}]"
		onlyA       = "clusterAffinity: {clusterNames: [a]}"
		crash       = "timeline: [{at: 10s, crash: web}]\n"
		jobIsJudged = "{apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: job}, spec: {target: {apiVersion: batch/v1, kind: Job}, " +
			"customizations: {healthInterpretation: {luaScript: 'function InterpretHealth(o) return true end'}}}}"
	)
	weightOf := func(target string) string {
		return weighted + ", weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [a]}, weight: 1}, {targetCluster: {" + target + "}, weight: 1}]}}"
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
		"static weights with a spread":  {twoClusters + manifestsOf(web, under(weightOf("clusterNames: [b]")+", "+oneCluster)), []string{"spread-ignored"}, []string{"maxGroups"}},
		"default weights with a spread": {twoClusters + manifestsOf(web, under(weighted+"}, "+oneCluster)), []string{"spread-ignored"}, nil},
		"dynamic weights with a spread": {scenario: twoClusters + manifestsOf(web, under(weighted+", weightPreference: {dynamicWeight: AvailableReplicas}}, "+oneCluster))},
		"no maxGroups": {twoClusters + manifestsOf(web, under("spreadConstraints: [{spreadByField: cluster, minGroups: 2}]")),
			[]string{"spread-without-max-groups", "nowhere-to-go"}, []string{"selects no cluster"}},
		"no maxGroups for regions": {twoClusters + manifestsOf(web, under("spreadConstraints: [{spreadByField: region}, {spreadByField: cluster, maxGroups: 2}]")),
			[]string{"spread-without-max-groups", "nowhere-to-go"}, []string{"by region has no maxGroups"}},
		"maxGroups for regions alone": {twoClusters + manifestsOf(web, under("spreadConstraints: [{spreadByField: region, maxGroups: 2}, {spreadByField: cluster}]")),
			[]string{"spread-without-max-groups"}, []string{"just one cluster in each region"}},
		"no maxGroups where none is read":   {twoClusters + manifestsOf(web, under(weighted+"}, spreadConstraints: [{spreadByField: cluster}]")), []string{"spread-ignored"}, nil},
		"application failover of a Job":     {twoClusters + manifestsOf(batchJob, policyFor("job", []string{aJob}, "", impatient)), []string{"always-healthy"}, []string{"Job/default/web"}},
		"a Job with a script for health":    {scenario: twoClusters + manifestsOf(jobIsJudged, batchJob, policyFor("job", []string{aJob}, "", impatient))},
		"application failover of a Service": {twoClusters + manifestsOf(webService, policyFor("web", []string{aService}, "", impatient)), []string{"always-healthy"}, nil},
		"a Service that is everywhere":      {scenario: twoClusters + manifestsOf(web, webService, policyFor("web", []string{aDeployment, aService}, "", impatient))},
		"a Service that fails over too":     {scenario: twoClusters + manifestsOf(web, webService, policyFor("web", []string{aDeployment, aService}, twoTerms))},
		"a Service that stays Healthy": {twoClusters + manifestsOf(web, webService, policyFor("web", []string{aDeployment, aService}, twoTerms, impatient)),
			[]string{"left-behind"}, []string{"Service/default/web", "may go to b"}},
		"a Service that is spread by itself": {twoClusters + manifestsOf(web, webService, policyFor("web", []string{aDeployment, aService}, oneCluster)), []string{"left-behind"}, []string{"places it by itself"}},
		"a Service without a policy":         {twoClusters + manifestsOf(web, webService, under("", "propagateDeps: true")), []string{"left-behind"}, []string{"no policy selects it"}},
		"a Service of other pods":            {scenario: twoClusters + manifestsOf(deploymentOf("api", 1, "v1"), webService, policyOf("api", "api", ""))},
		"a Service where the weights are":    {scenario: twoClusters + manifestsOf(web, webService, under(weightOf("clusterNames: [a]")), policyFor("service", []string{aService}, onlyA))},
		"a pinned ConfigMap": {twoClusters + manifestsOf(configuredWeb, webConfig, anywhere, policyFor("conf", []string{aConfigMap}, onlyA)),
			[]string{"left-behind"}, []string{"ConfigMap/default/conf", "may run in b", "propagateDeps"}},
		"a ConfigMap that is taken along": {scenario: twoClusters + manifestsOf(configuredWeb, webConfig, under("", "propagateDeps: true"))},
		"a ConfigMap that is not given":   {scenario: twoClusters + manifestsOf(configuredWeb, anywhere)},
		"a misspelt weight":               {twoClusters + manifestsOf(web, under(weightOf("clusterNames: [bb]"))), []string{"unknown-cluster"}, []string{`"bb"`}},
		"a weight for no label":           {twoClusters + manifestsOf(web, under(weightOf("labelSelector: {matchLabels: {env: prod}}"))), []string{"unknown-cluster"}, []string{"staticWeightList[1]"}},
		"a misspelt exclusion":            {twoClusters + manifestsOf(web, under("clusterAffinity: {exclude: [bb]}")), []string{"unknown-cluster"}, []string{`"bb"`}},
		"a misspelt override":             {twoClusters + manifestsOf(web, anywhere, resizing("OverridePolicy", "o", "bb", 1)), []string{"unknown-cluster"}, []string{"OverridePolicy/default/o"}},
		"a run that loses nothing":        {scenario: switchesOn + twoClusters + crash + manifestsOf(web, anywhere)},
		"a loss that no policy allows":    {scenario: twoClusters + fail + manifestsOf(web, under("clusterAffinity: {clusterNames: [b]}"))},
		"Directly, and nothing lost":      {scenario: switchesOn + twoClusters + crash + manifestsOf(web, under("", directly), taintOnLoss)},
		"too large but for an override":   {scenario: twoClusters + manifestsOf(deploymentOf("web", 49, "v1"), anywhere, resizing("OverridePolicy", "o", "a, b", 1))},
		"a taint without its plugin": {scenario: "karmada: {flags: {scheduler: {plugins: '*,-TaintToleration'}}}\n" +
			"clusters: [{name: a, taints: [{key: x, effect: NoSchedule}]}]\n" + manifestsOf(web, anywhere)},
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

func TestAPolicyThatKeepsToALostRegion(t *testing.T) {
	for name, c := range map[string]struct {
		placement, objective string
		warns                bool
	}{
		"its region":          {"clusterAffinity: {clusterNames: [a]}", "lose: {region: east}", true},
		"each region":         {"clusterAffinity: {clusterNames: [a]}", "lose: region", true},
		"another region":      {"clusterAffinity: {clusterNames: [a]}", "lose: {region: west}", false},
		"a blip":              {"clusterAffinity: {clusterNames: [a]}", "lose: {region: east}, for: 20s", false},
		"a cut link":          {"clusterAffinity: {clusterNames: [a]}", "disconnect: {region: east}", false},
		"another's objective": {"clusterAffinity: {clusterNames: [a]}", "lose: {region: east}, workload: api", false},
		"a further term":      {firstAThenB, "lose: {region: east}", false},
	} {
		text := twoClusters + "objectives: [{name: up, downtimeSeconds: '<= 90', " + c.objective + "}]\n" +
			manifestsOf(deploymentOf("web", 2, "v1"), policyOf("web", "web", c.placement), deploymentOf("api", 2, "v1"), policyOf("api", "api", ""))
		verdict := scenarios.Validate([]string{saved(t, "s.yaml", text)}, scenarios.ValidateOptions{})
		require.Empty(t, verdict.Problems, name)
		if !c.warns {
			assert.Empty(t, verdict.Warnings, name)
		} else if assert.Len(t, verdict.Warnings, 1, name) {
			assert.Equal(t, "confined-to-loss", verdict.Warnings[0].Code, name)
			assert.Contains(t, verdict.Warnings[0].Message, "PropagationPolicy/default/web: it allows no cluster outside region east", name)
		}
	}
}

func TestLikeTrapsAreFolded(t *testing.T) {
	warnings := parsed(t, twoClusters+manifestsOf("{count: 2000, manifests: ["+deploymentOf("web", 1, "v1")+"]}")).Warnings()
	require.Len(t, warnings, 5)
	assert.Contains(t, warnings[4].Message, "(and 1995 more like it)")
}
