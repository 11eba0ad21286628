package trap_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/trap"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	webName = "Deployment/default/web"
	web     = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {app: web}}, spec: {replicas: 2,
  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}}}`
	taintOnLoss = `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {
  taints: [{key: down, effect: NoExecute}], addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["False"]}]}}`
	switchesOn = `karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}}
`
	twoClusters = "clusters: [{name: a}, {name: b}]\n"
)

// policyOf selects Deployments. The selector and the spec are further keys.
func policyOf(kind, name, selector, spec string) string {
	return fmt.Sprintf("{apiVersion: policy.karmada.io/v1alpha1, kind: %s, metadata: {name: %s}, "+
		"spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, %s}], %s}}", kind, name, selector, spec)
}

func placing(placement string) string {
	return policyOf("PropagationPolicy", "web", "name: web", "placement: {"+placement+"}")
}

func manifests(objects ...string) string {
	return "manifests:\n- " + strings.Join(objects, "\n- ") + "\n"
}

func loaded(t require.TestingT, text string) *load.Scenario {
	s, err := load.Bytes(context.Background(), "test.yaml", []byte(text), nil)
	require.NoError(t, err, text)
	return s
}

func codes(s *load.Scenario) (all []string) {
	for _, warning := range s.Analysis.Warnings() {
		all = append(all, warning.Code)
	}
	return all
}

func placedReplicas(run *trace.Trace) int {
	return series.At(run.Workloads[0].Scheduled, 0).Total()
}

func TestATaintIsNoTrapWhileItsPluginIsOff(t *testing.T) {
	text, err := os.ReadFile("testdata/plugin-off.yaml")
	require.NoError(t, err)
	s := loaded(t, string(text))
	assert.Empty(t, s.Warnings)
	run, err := model.Run(t.Context(), s.World, model.Options{})
	require.NoError(t, err)
	assert.Equal(t, 2, placedReplicas(run))

	pluginOn := strings.Replace(string(text), ",-TaintToleration", "", 1)
	assert.Equal(t, []string{"nowhere-to-go"}, codes(loaded(t, pluginOn)))
}

func TestAWorkloadHasNowhereToGoJustWhenARunPlacesNone(t *testing.T) {
	placed := map[bool]int{}
	rapid.Check(t, func(r *rapid.T) {
		oneOf := func(what string, choices ...string) string { return rapid.SampledFrom(choices).Draw(r, what) }
		text := fmt.Sprintf("karmada: {version: %s, flags: {scheduler: {plugins: %q}}}\nclusters:\n",
			oneOf("version", "v1.14.0", "v1.18.2"), oneOf("plugins", "*", "*,-TaintToleration", "*,-ClusterAffinity", "*,-SpreadConstraint"))
		for _, name := range []string{"a", "b", "c"} {
			text += fmt.Sprintf("- {name: %s%s%s}\n", name,
				oneOf("region", ", region: east", ", region: west", ""), oneOf("taints", "", ", taints: [{key: busy, effect: NoSchedule}]"))
		}
		text += manifests(web, placing(
			oneOf("affinity", "", "clusterAffinity: {clusterNames: [a]},",
				"clusterAffinities: [{affinityName: one, clusterNames: [a]}, {affinityName: two, clusterNames: [b]}],",
				"clusterAffinities: [{affinityName: one, clusterNames: [a]}, {affinityName: two, clusterNames: [b, c]}],")+
				oneOf("tolerations", "", "clusterTolerations: [{key: busy, operator: Exists}],")+
				oneOf("strategy", "", "replicaScheduling: {replicaDivisionPreference: Weighted},", "replicaScheduling: {replicaDivisionPreference: Aggregated},")+
				oneOf("spread", "", "spreadConstraints: [{minGroups: 2, maxGroups: 2}]", "spreadConstraints: [{minGroups: 1}]",
					"spreadConstraints: [{spreadByField: region, minGroups: 2, maxGroups: 2}, {minGroups: 2, maxGroups: 3}]")))
		s := loaded(r, text)
		run, err := model.Run(t.Context(), s.World, model.Options{})
		require.NoError(r, err)
		require.Equal(r, placedReplicas(run) == 0, slices.Contains(codes(s), "nowhere-to-go"), text)
		placed[placedReplicas(run) > 0]++
	})
	assert.Len(t, placed, 2, "both outcomes came up")
}

func TestTheHolderIsThePolicyThatARunPicks(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		oneOf := func(what string, choices ...string) string { return rapid.SampledFrom(choices).Draw(r, what) }
		objects := []string{web}
		for i := range rapid.IntRange(1, 4).Draw(r, "policies") {
			selector := oneOf("selector", "name: web", "name: other", "labelSelector: {matchLabels: {app: web}}", "")
			preemption := "Never"
			if strings.HasPrefix(selector, "name") {
				preemption = oneOf("preemption", "Always", "Never")
			}
			objects = append(objects, policyOf(oneOf("kind", "PropagationPolicy", "ClusterPropagationPolicy"), fmt.Sprint("p", i),
				oneOf("namespace", "namespace: default, ", "")+selector,
				fmt.Sprintf("placement: {}, priority: %s, preemption: %s", oneOf("priority", "0", "1", "2"), preemption)))
		}
		text := "karmada: {featureGates: {PropagationPolicyPreemption: " + oneOf("gate", "true", "false") + "}}\n" +
			twoClusters + manifests(rapid.Permutation(objects).Draw(r, "order")...)
		s := loaded(r, text)
		run, err := model.Run(t.Context(), s.World, model.Options{Events: true, Explain: func(string) bool { return true }})
		require.NoError(r, err)
		holder := ""
		for _, event := range run.Events {
			if event.Reason == trace.PolicyClaimed || event.Reason == trace.PolicyPreempted {
				holder = event.Detail
			}
		}
		require.Equal(r, holder, s.Analysis.Policy(webName), text)
	})
}

func TestAPatchCountsForWhatItDoes(t *testing.T) {
	patch := func(object, merge string) string {
		return "timeline: [{at: 1s, patch: {object: " + object + ", merge: " + merge + "}}]"
	}
	byTier := manifests(web, policyOf("PropagationPolicy", "web", "labelSelector: {matchLabels: {tier: front}}", "placement: {}"))
	anywhere := manifests(web, placing(""))
	for name, c := range map[string]struct {
		scenario string
		codes    []string
	}{
		"a label that the policy selects": {byTier + patch("Deployment/web", "{metadata: {labels: {tier: front}}}"), nil},
		"another label": {byTier + patch("Deployment/web", "{metadata: {labels: {tier: back}}}"),
			[]string{"policy-selects-nothing", "no-policy"}},
		"the label, but on the pods": {byTier + patch("Deployment/web", "{spec: {template: {metadata: {labels: {tier: front}}}}}"),
			[]string{"policy-selects-nothing", "no-policy"}},
		"a selector that finds it": {byTier + patch("PropagationPolicy/web", "{spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]}}"), nil},
		"a misspelt cluster": {anywhere + patch("PropagationPolicy/web", "{spec: {placement: {clusterAffinity: {clusterNames: [bb]}}}}"),
			[]string{"unknown-cluster"}},
		"a taint that evicts":     {anywhere + patch("Cluster/a", "{spec: {taints: [{key: drain, effect: NoExecute}]}}"), []string{"failover-off"}},
		"only the word NoExecute": {anywhere + patch("Cluster/a", "{metadata: {labels: {next: NoExecute}}}"), nil},
	} {
		assert.Equal(t, c.codes, codes(loaded(t, twoClusters+c.scenario)), name)
	}
}

func TestSettings(t *testing.T) {
	const terms = "clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}]"
	const taintedB = "clusters: [{name: a}, {name: b, taints: [{key: busy, effect: NoSchedule}]}]\n"
	pluginOff := strings.Replace(switchesOn, "flags: {", "flags: {scheduler: {plugins: '*,-TaintToleration'}, ", 1)
	fleetOf := func(placement string) string {
		return switchesOn + twoClusters + manifests(web, placing(placement), taintOnLoss)
	}
	type analysis = *trap.Analysis
	for name, c := range map[string]struct {
		scenario string
		ask      func(a analysis, workload, cluster string) []string
		cluster  string
		says     []string
	}{
		"nothing in the way": {fleetOf(""), analysis.OnLoss, "a", nil},
		"the defaults": {twoClusters + manifests(web, placing("")), analysis.OnLoss, "a",
			[]string{"gate Failover is off", "enable-no-execute-taint-eviction is off", "no ClusterTaintPolicy", "allow-no-execute-taint-policy is off"}},
		"a toleration without end":  {fleetOf("clusterTolerations: [{operator: Exists}]"), analysis.OnLoss, "a", []string{"the taint down for ever"}},
		"a tainted spare":           {switchesOn + taintedB + manifests(web, placing("")), analysis.OnTaint, "a", []string{"no cluster but a"}},
		"that with the plugin off":  {pluginOff + taintedB + manifests(web, placing("")), analysis.OnTaint, "a", nil},
		"a spare for a tainted one": {switchesOn + taintedB + manifests(web, placing("")), analysis.OnTaint, "b", nil},
		"a later term to go to":     {fleetOf(terms), analysis.OnTaint, "a", nil},
		"the last term":             {fleetOf(terms), analysis.OnTaint, "b", []string{"in the affinity term second or a later one"}},
		"in the first term":         {fleetOf(terms), analysis.OnBackup, "a", nil},
		"in a later term":           {fleetOf(terms), analysis.OnBackup, "b", []string{"back to the affinity term first"}},
		"back to the first term":    {fleetOf(terms), analysis.OnReturn, "a", []string{"back to the affinity term first"}},
		"back to any cluster":       {fleetOf(""), analysis.OnReturn, "a", []string{"moves nothing back to a"}},
		"back to a barred cluster":  {fleetOf("clusterAffinity: {exclude: [a]}"), analysis.OnReturn, "a", nil},
		"no application failover":   {fleetOf(""), analysis.OnUnhealthy, "a", []string{"has no application failover"}},
		"a policy that changes": {fleetOf(terms) + "timeline: [{at: 1s, patch: {object: PropagationPolicy/web, merge: {spec: {priority: 1}}}}]",
			analysis.OnBackup, "b", nil},
	} {
		sentences := c.ask(loaded(t, c.scenario).Analysis, webName, c.cluster)
		if assert.Len(t, sentences, len(c.says), name) {
			for i, words := range c.says {
				assert.Contains(t, sentences[i], words, name)
			}
		}
	}
}

func BenchmarkTraps(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		s := loaded(b, switchesOn+"clusters: [{name: m, count: 100}]\n"+
			manifests(taintOnLoss, fmt.Sprintf("{count: %d, manifests: [%s, %s]}", count, web, placing(""))))
		b.Run(fmt.Sprint(count, " workloads"), func(b *testing.B) {
			for b.Loop() {
				trap.Analyze(s.World, nil, trap.Beside{}).Warnings()
			}
		})
	}
}
