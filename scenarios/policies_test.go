package scenarios_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/model/trace"
)

const (
	selectsShop        = `resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {group: shop}}}]`
	selectsDeployments = `resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]`
	preemptionOn       = "karmada.featureGates.PropagationPolicyPreemption=true"
)

func policySending(kind, name, selectors, cluster, more string) string {
	return karmadaPolicy(kind, name, selectors+", placement: {"+onlyIn(cluster)+"}, "+more)
}

func TestTheBestPolicyClaimsATemplate(t *testing.T) {
	const namespaced, clusterWide = "PropagationPolicy", "ClusterPropagationPolicy"
	// In each pair the second, which sends web to b, is the better.
	for name, policies := range map[string][]string{
		"priority beats specificity": {webTo("p", "a"), policySending(namespaced, "q", selectsDeployments, "b", "priority: 1")},
		"a name beats labels":        {policySending(namespaced, "p", selectsShop, "a", ""), webTo("q", "b")},
		"labels beat the kind":       {policySending(namespaced, "p", selectsDeployments, "a", ""), policySending(namespaced, "q", selectsShop, "b", "")},
		"the first name wins a tie":  {webTo("q", "a"), webTo("p", "b")},
		"namespaced beats any other": {policySending(clusterWide, "p", selectsWeb, "a", "priority: 9"), policySending(namespaced, "q", selectsDeployments, "b", "")},
	} {
		t.Run(name, func(t *testing.T) {
			run := storyline{clusters: threeClusters, manifests: append(policies, oneCPUPods("web", 2))}.play(t)
			assert.Equal(t, perCluster{"b": 2}, run.copiesOf("web", theEnd))
		})
	}
}

func TestTheRightPolicyIsFoundAmongMany(t *testing.T) {
	story := storyline{clusters: threeClusters, manifests: []string{
		`{count: 30, manifests: [` + policyPlacing("other", onlyIn("a")) + `, ` + oneCPUPods("other", 0) + `]}`,
		policySending("PropagationPolicy", "shop", selectsShop, "b", ""), oneCPUPods("web", 2),
	}}
	run := story.play(t)
	assert.Equal(t, perCluster{"b": 2}, run.copiesOf("web", theEnd))
}

func TestAClaimSticksUnlessItIsPreempted(t *testing.T) {
	const always = "priority: 5, preemption: Always"
	clusterWide := func(cluster, more string) string {
		selectors := strings.Replace(selectsWeb, "name: web", "name: web, namespace: default", 1)
		return policySending("ClusterPropagationPolicy", "in-"+cluster, selectors, cluster, more)
	}
	for name, c := range map[string]struct {
		holder, rival, gate, ends string
	}{
		"a higher priority alone":          {webTo("p", "a"), webTo("q", "b", "priority: 5"), preemptionOn, "a"},
		"without the gate":                 {webTo("p", "a"), webTo("q", "b", always), "seed=1", "a"},
		"a higher priority that preempts":  {webTo("p", "a"), webTo("q", "b", always), preemptionOn, "b"},
		"an equal priority":                {webTo("p", "a", "priority: 5"), webTo("q", "b", always), preemptionOn, "a"},
		"namespaced over cluster-wide":     {clusterWide("a", "priority: 9"), webTo("q", "b", always), preemptionOn, "b"},
		"cluster-wide over namespaced":     {webTo("p", "a"), clusterWide("b", always), preemptionOn, "a"},
		"cluster-wide over a lower of its": {clusterWide("a", ""), clusterWide("b", always), preemptionOn, "b"},
	} {
		t.Run(name, func(t *testing.T) {
			run := webStory(c.holder).then(applyAt("10s", c.rival)).play(t, c.gate)
			assert.Equal(t, perCluster{c.ends: 2}, run.copiesOf("web", theEnd))
		})
	}
}

func TestLoweringAPriorityLetsAPreemptorIn(t *testing.T) {
	run := webStory(webTo("p", "a", "priority: 9"), webTo("q", "b", "priority: 5, preemption: Always")).
		then(patchAt("10s", "PropagationPolicy/p", "priority: 1")).play(t, preemptionOn)
	assert.Equal(t, perCluster{"a": 2}, run.copiesOf("web", 9))
	run.onceBetween(t, trace.PolicyPreempted, "", 10, 11)
	assert.Equal(t, perCluster{"b": 2}, run.copiesOf("web", 11))
}

func TestAReleasedTemplateKeepsItsCopiesUntilAnotherPolicyTakesIt(t *testing.T) {
	for name, release := range map[string]string{
		"deletion":     `{at: 10s, delete: PropagationPolicy/p}`,
		"new selector": patchAt("10s", "PropagationPolicy/p", strings.Replace(selectsWeb, "web", "other", 1)),
	} {
		t.Run(name, func(t *testing.T) {
			run := webStory(webTo("p", "a")).then(release, `{at: 20s, scale: {workload: web, replicas: 5}}`, applyAt("30s", webTo("q", "b"))).play(t)
			run.onceBetween(t, trace.PolicyReleased, "", 10, 11)
			assert.Equal(t, perCluster{"a": 2}, run.copiesOf("web", 29))
			assert.Equal(t, perCluster{"b": 5}, run.copiesOf("web", 31))

			waiting := webStory(webTo("p", "a"), webTo("q", "b")).then(release).play(t)
			assert.Equal(t, perCluster{"b": 2}, waiting.copiesOf("web", 11))
		})
	}
}

func TestATemplateThatLosesItsLabelFreezesUntilItsPolicyIsHandled(t *testing.T) {
	story := webStory(policySending("PropagationPolicy", "p", selectsShop, "a", "")).then(
		`{at: 10s, patch: {object: Deployment/web, merge: {metadata: {labels: {group: other}}, spec: {replicas: 4}}}}`,
		`{at: 20s, patch: {object: PropagationPolicy/p, merge: {metadata: {annotations: {note: x}}}}}`,
		patchAt("30s", "PropagationPolicy/p", "priority: 1"))
	run := story.play(t)
	assert.Equal(t, perCluster{"a": 2}, run.copiesOf("web", theEnd))
	run.onceBetween(t, trace.PolicyReleased, "", 30, 31)
	// Before v1.18 the annotation is enough to start a policy pass.
	story.play(t, "karmada.version=v1.17").onceBetween(t, trace.PolicyReleased, "", 20, 21)
}

func TestALazyPolicyWaitsForTheTemplate(t *testing.T) {
	const lazy = "activationPreference: Lazy"
	run := webStory().then(applyAt("10s", webTo("p", "a", lazy)),
		`{at: 20s, scale: {workload: web, replicas: 3}}`,
		patchAt("30s", "PropagationPolicy/p", "placement: {"+onlyIn("b")+"}"),
		`{at: 40s, patch: {object: Deployment/web, merge: {metadata: {labels: {note.karmada.io/x: z}}}}}`,
		`{at: 50s, patch: {object: Deployment/web, merge: {metadata: {labels: {note: z}}}}}`).play(t)
	assert.Empty(t, run.copiesOf("web", 19))
	assert.Equal(t, perCluster{"a": 3}, run.copiesOf("web", 49))
	assert.Equal(t, perCluster{"b": 3}, run.copiesOf("web", 51))

	policyFirst := storyline{clusters: threeClusters, manifests: []string{webTo("p", "a", lazy), oneCPUPods("web", 2)}}
	assert.Equal(t, perCluster{"a": 2}, policyFirst.play(t).copiesOf("web", 0))
}

func TestDeletingALazyPolicyReleasesATemplateWithNoBinding(t *testing.T) {
	story := webStory().then(applyAt("5s", webTo("p", "a", "activationPreference: Lazy")), `{at: 10s, delete: PropagationPolicy/p}`, applyAt("20s", webTo("q", "b")))
	assert.Equal(t, perCluster{"b": 2}, story.play(t, "karmada.version=v1.14.4").copiesOf("web", theEnd))
	assert.Empty(t, story.play(t, "karmada.version=v1.14.3").copiesOf("web", theEnd))
}

func TestWhatAPolicyDependsOnIsAwaitedWithBackOff(t *testing.T) {
	for name, c := range map[string]struct{ field, object string }{
		"an override": {"dependentOverrides: [more]", karmadaPolicy("OverridePolicy", "more", "overrideRules: ["+replicasRule("c", 7)+"]")},
		"a PriorityClass": {
			"schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: high}",
			`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 10}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			story := storyline{clusters: threeClusters, manifests: []string{webTo("p", "a", c.field)}}
			run := story.then(applyAt("0s", oneCPUPods("web", 2)), applyAt("50s", c.object)).play(t, "karmada.version=v1.19")
			// The object's arrival wakes nothing. The retries fall at about 41 and 82 s.
			run.onceBetween(t, trace.CopyCreated, "a", 81, 84)
		})
	}
}

func TestSuspensionHoldsUpdatesButNotDeletions(t *testing.T) {
	story := webStory(webTo("p", "a, b")).then(
		patchAt("10s", "PropagationPolicy/p", "suspension: {dispatchingOnClusters: {clusterNames: [a]}}"),
		`{at: 20s, scale: {workload: web, replicas: 4}}`,
		patchAt("30s", "PropagationPolicy/p", "suspension: null"))
	run := story.play(t, "karmada.version=v1.14.4")
	assert.Equal(t, perCluster{"a": 2, "b": 4}, run.copiesOf("web", 29))
	assert.Equal(t, perCluster{"a": 4, "b": 4}, run.copiesOf("web", 31))
	assert.Equal(t, perCluster{"a": 2, "b": 4}, story.play(t, "karmada.version=v1.14.3").copiesOf("web", theEnd), "it sticks")

	moved := webStory(webTo("p", "a")).then(patchAt("10s", "PropagationPolicy/p", "suspension: {dispatching: true}, placement: {"+onlyIn("b")+"}"))
	assert.Empty(t, moved.play(t).copiesOf("web", theEnd))
}

func TestPolicyAndTemplatePassesOverlapOnlyInOldReleases(t *testing.T) {
	story := webStory(webTo("p", "a")).then(patchAt("10s", "PropagationPolicy/p", "placement: {"+onlyIn("b")+"}"), `{at: 10.2s, scale: {workload: web, replicas: 3}}`)
	// The policy's pass is still writing when the template changes. If the next starts at once, its write conflicts.
	secondPassBegan := func(version string) float64 {
		run := story.play(t, "karmada.version="+version, "timing.bindingWrite=1s")
		return run.lastEvent("web", "", trace.BindingUpdated).Began.Seconds()
	}
	assert.Less(t, secondPassBegan("v1.14.3"), 10.5)
	assert.Greater(t, secondPassBegan("v1.14.4"), 11.0)
}

func TestAUsersChangeOvertakesAPolicysBacklogOnThePriorityQueue(t *testing.T) {
	story := webStory(webTo("p", "a"), policySending("PropagationPolicy", "many", selectsShop, "b", ""), `{count: 100, manifests: [`+oneCPUPods("other", 0)+`]}`).
		then(patchAt("0s", "PropagationPolicy/many", "placement: {"+onlyIn("c")+"}"), `{at: 100ms, scale: {workload: web, replicas: 3}}`)
	updatedAt := func(version string) float64 {
		run := story.play(t, "karmada.version="+version, "karmada.featureGates.ControllerPriorityQueue=true")
		return run.lastEvent("web", "", trace.BindingUpdated).At.Seconds()
	}
	assert.Greater(t, updatedAt("v1.15"), 2.0, "the gate does not reach the detector")
	assert.Less(t, updatedAt("v1.16"), 0.5)
}

func TestTheDetectorPassesOverSomeTemplates(t *testing.T) {
	everything := policySending("ClusterPropagationPolicy", "all", selectsDeployments, "a", "")
	for metadata, propagated := range map[string]bool{
		"namespace: shop": true, "namespace: kube-public": false, "namespace: karmada-system": false, "namespace: karmada-es-a": false,
		"labels: {resourcetemplate.karmada.io/claimed-by: x}": false,
	} {
		run := storyline{clusters: threeClusters, manifests: []string{everything, stagedWorkload("Deployment", "web, "+metadata, 1)}}.play(t)
		assert.Equal(t, propagated, len(run.copiesOf("web", theEnd)) > 0, metadata)
	}
}

func TestOverridesApplyInOrderAfterTheShare(t *testing.T) {
	override := func(kind, name, selectors string, replicas int) string {
		return karmadaPolicy(kind, name, selectors+", overrideRules: ["+replicasRule("a", replicas)+"]")
	}
	// In each pair the first, which gives 7, applies last.
	for name, overrides := range map[string][]string{
		"namespaced after cluster-wide": {override("OverridePolicy", "a", selectsDeployments, 7), override("ClusterOverridePolicy", "z", selectsWeb, 5)},
		"the more specific later":       {override("OverridePolicy", "a", selectsWeb, 7), override("OverridePolicy", "z", selectsShop, 5)},
		"then by name":                  {override("OverridePolicy", "z", selectsWeb, 7), override("OverridePolicy", "a", selectsWeb, 5)},
	} {
		t.Run(name, func(t *testing.T) {
			run := webStory(append(overrides, webTo("p", "a, b"))...).play(t)
			assert.Equal(t, perCluster{"a": 7, "b": 2}, run.copiesOf("web", theEnd))
			assert.Equal(t, perCluster{"a": 2, "b": 2}, run.shares("web"))
		})
	}
}

func TestAnOverrideActsWhenItComesAndGoes(t *testing.T) {
	rule := func(overriders string) string {
		return karmadaPolicy("OverridePolicy", "o", selectsWeb+", overrideRules: [{targetCluster: {clusterNames: [a]}, overriders: {"+overriders+"}}]")
	}
	story := webStory(webTo("p", "a, b"))

	image := story.then(applyAt("10s", rule(`imageOverrider: [{component: Tag, operator: replace, value: v2}]`)), `{at: 60s, delete: OverridePolicy/o}`).play(t)
	assert.Len(t, image.times(trace.RolloutStarted, "", "a"), 2)
	assert.Empty(t, image.times(trace.RolloutStarted, "", "b"))

	large := story.then(applyAt("10s", rule(`plaintext: [{path: /spec/template/spec/containers/0/resources/requests/cpu, operator: replace, value: "9"}]`))).play(t)
	assert.Equal(t, perCluster{"a": 1}, large.countsAt(large.Workloads[0].Pending, theEnd), "the surge pod fits on no node")

	broken := story.then(applyAt("10s", rule(`plaintext: [{path: /spec/no/such, operator: replace, value: 1}]`)), `{at: 20s, scale: {workload: web, replicas: 3}}`).play(t)
	assert.Equal(t, perCluster{"a": 2, "b": 3}, broken.copiesOf("web", theEnd))
	assert.Contains(t, broken.warningCodes(), "override-fails")
}

func TestNewClusterLabelsDoNotReapplyOverrides(t *testing.T) {
	rule := strings.Replace(replicasRule("a", 7), "clusterNames: [a]", "labelSelector: {matchLabels: {size: large}}", 1)
	run := webStory(policyPlacing("web", onlyIn("a")+", "+placeEvenly), karmadaPolicy("OverridePolicy", "o", "overrideRules: ["+rule+"]")).then(
		`{at: 10s, patch: {object: Cluster/a, merge: {metadata: {labels: {size: large}}}}}`, `{at: 20s, scale: {workload: web, replicas: 3}}`).play(t)
	assert.Equal(t, perCluster{"a": 2}, run.copiesOf("web", 19))
	assert.Equal(t, perCluster{"a": 7}, run.copiesOf("web", 21))
}
