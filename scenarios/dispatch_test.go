package scenarios_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
)

const editWebInA = `{at: 20s, editInMember: {cluster: a, object: Deployment/web, merge: {spec: {replicas: 6}}}}`

func webWith(metadata string) string {
	return strings.Replace(oneCPUPods("web", 2), "labels: {group: shop}", metadata, 1)
}

func TestAnObjectThatKarmadaDidNotMakeIsTakenOverOnlyWithOverwrite(t *testing.T) {
	for name, c := range map[string]struct {
		policy, annotation string
		replicas           int32
	}{
		"Abort":                      {"Abort", "", 5},
		"Overwrite":                  {"Overwrite", "", 2},
		"the annotation overwrites":  {"Abort", "work.karmada.io/conflict-resolution: overwrite", 2},
		"the annotation holds it up": {"Overwrite", "work.karmada.io/conflict-resolution: abort", 5},
	} {
		t.Run(name, func(t *testing.T) {
			run := storyline{clusters: threeClusters, manifests: []string{webWith("annotations: {" + c.annotation + "}")}}.then(
				`{at: 5s, createInMember: {cluster: a, manifests: [`+oneCPUPods("web", 5)+`]}}`,
				applyAt("10s", webTo("p", "a", "conflictResolution: "+c.policy)), `{at: 60s, delete: Deployment/web}`).play(t)
			assert.Equal(t, perCluster{"a": c.replicas}, run.copiesOf("web", 59))
			assert.Equal(t, c.replicas == 5, len(run.copiesOf("web", theEnd)) > 0, "only its own objects are deleted")
		})
	}
}

func TestPreservedCopiesOutliveTheirTemplateAndAMove(t *testing.T) {
	const preserve = "preserveResourcesOnDeletion: true"
	deletion := `{at: 10s, delete: Deployment/web}`
	assert.Empty(t, webStory(webTo("p", "a")).then(deletion).play(t).servingAt("web", theEnd))
	assert.Equal(t, perCluster{"a": 2}, webStory(webTo("p", "a", preserve)).then(deletion).play(t).servingAt("web", theEnd))

	run := webStory(webTo("p", "a", preserve)).then(patchAt("10s", "PropagationPolicy/p", "placement: {"+onlyIn("b")+"}"),
		patchAt("20s", "PropagationPolicy/p", "placement: {"+onlyIn("a")+"}"), `{at: 30s, scale: {workload: web, replicas: 3}}`).play(t)
	assert.Equal(t, perCluster{"a": 2, "b": 2}, run.copiesOf("web", theEnd), "what was let go of is in the way on the return")
}

func TestAWorkWithNothingToPreserveBlocksItsCluster(t *testing.T) {
	moveTo := func(at, cluster string) string {
		return patchAt(at, "PropagationPolicy/p", "placement: {"+onlyIn(cluster)+"}")
	}
	run := webStory(webTo("p", "a", "preserveResourcesOnDeletion: true")).then(`{at: 0s, disconnect: b}`,
		moveTo("1s", "b"), moveTo("2s", "c"), `{at: 10s, reconnect: b}`, moveTo("60s", "b")).play(t)
	assert.Equal(t, perCluster{"b": 2}, run.shares("web"))
	assert.NotContains(t, run.copiesOf("web", theEnd), "b")
	assert.Contains(t, run.warningCodes(), "preserved-work-stuck")
}

func TestATemplateThatIsMadeAgainGetsNewCopies(t *testing.T) {
	webStory(webTo("p", "a")).then(`{at: 10s, delete: Deployment/web}`, applyAt("10.02s", oneCPUPods("web", 3))).forSeeds(t, func(run played) {
		run.onceBetween(t, trace.CopyDeleted, "a", 10, 11)
		assert.Equal(t, perCluster{"a": 3}, run.servingAt("web", 17))
	})
}

func TestDriftIsRepaired(t *testing.T) {
	for version, component := range map[string]string{"v1.18": "work-status-controller", "v1.19": "execution-controller"} {
		t.Run(version, func(t *testing.T) {
			story := webStory(webTo("p", "a")).then(editWebInA, `{at: 40s, deleteInMember: {cluster: a, object: Deployment/web}}`)
			run := story.play(t, "karmada.version="+version)
			assert.Equal(t, perCluster{"a": 2}, run.copiesOf("web", 21))
			assert.Equal(t, component, run.lastEvent("web", "a", trace.CopyUpdated).Component)
			assert.Equal(t, component, run.lastEvent("web", "a", trace.CopyCreated).Component)
			assert.Empty(t, run.servingAt("web", 44))
			assert.Equal(t, perCluster{"a": 2}, run.servingAt("web", 46))
		})
	}
}

func TestOnlyOlderReleasesRepairDriftInAClusterThatIsNotReady(t *testing.T) {
	story := webStory(webTo("p", "a")).then(`{at: 0s, disconnect: a}`, editWebInA, `{at: 60s, reconnect: a}`)
	const slowToTrust = "karmada.flags.cluster-success-threshold=5m"
	assert.Equal(t, perCluster{"a": 2}, story.play(t, slowToTrust).copiesOf("web", 121))
	run := story.play(t, slowToTrust, "karmada.version=v1.19")
	assert.Equal(t, perCluster{"a": 6}, run.copiesOf("web", 360))
	assert.Equal(t, perCluster{"a": 2}, run.copiesOf("web", theEnd))
}

func TestSuspensionStopsRepairs(t *testing.T) {
	story := webStory(webTo("p", "a")).then(patchAt("10s", "PropagationPolicy/p", "suspension: {dispatching: true}"),
		editWebInA, `{at: 40s, deleteInMember: {cluster: a, object: Deployment/web}}`)
	for version, recreated := range map[string]bool{"v1.14.1": true, "v1.14.2": false, "v1.19": false} {
		run := story.play(t, "karmada.version="+version)
		assert.Equal(t, perCluster{"a": 6}, run.copiesOf("web", 39), version)
		assert.Equal(t, recreated, len(run.copiesOf("web", theEnd)) > 0, version)
	}
}

func TestRetainedReplicasAreSetOnlyAtCreation(t *testing.T) {
	run := storyline{clusters: threeClusters, manifests: []string{webWith(`labels: {resourcetemplate.karmada.io/retain-replicas: "true"}`), webTo("p", "a")}}.
		then(editWebInA, `{at: 30s, scale: {workload: web, replicas: 3}}`, patchAt("40s", "PropagationPolicy/p", "placement: {"+onlyIn("a, b")+"}")).play(t)
	assert.Equal(t, perCluster{"a": 6, "b": 3}, run.copiesOf("web", theEnd))
}

func TestWhichScalesReachMembersWithoutTheScheduler(t *testing.T) {
	for name, c := range map[string]struct {
		policy, before, after string
		replicas              int32
	}{
		"a duplicated workload": {webTo("web", "a"), "v1.14.0", "v1.14.1", 4},
		"a scale to zero":       {policyPlacing("web", onlyIn("a")+", "+placeEvenly), "v1.16", "v1.17", 0},
	} {
		t.Run(name, func(t *testing.T) {
			story := webStory(c.policy).then(`{at: 0s, restart: {component: scheduler, downtime: 1m}}`, fmt.Sprintf(`{at: 10s, scale: {workload: web, replicas: %d}}`, c.replicas))
			assert.Equal(t, perCluster{"a": c.replicas}, story.play(t, "karmada.version="+c.before).copiesOf("web", 59))
			assert.Equal(t, perCluster{"a": 2}, story.play(t, "karmada.version="+c.after).copiesOf("web", 59))
		})
	}
}

func TestDirectlyWaitsForADeadClusterFromV115(t *testing.T) {
	story := webStory(taintWhileDown, policyPlacing("web", `clusterAffinities: [{affinityName: one, clusterNames: [a]}, {affinityName: two, clusterNames: [b]}]`)).then(`{at: 0s, fail: a}`)
	story.karmada = evictionOn
	const directly = "karmada.flags.no-execute-taint-eviction-purge-mode=Directly"
	story.play(t, directly, "karmada.version=v1.14").onceBetween(t, trace.CopyCreated, "b", 30, 41)
	story.play(t, directly, "karmada.version=v1.15").onceBetween(t, trace.CopyCreated, "b", 629, 641)
}

func TestRecoveryDoesNotWakeDispatch(t *testing.T) {
	webStory(webTo("p", "a")).then(`{at: 0s, fail: a}`, `{at: 50s, scale: {workload: web, replicas: 4}}`, `{at: 200s, recover: a}`).forSeeds(t, func(run played) {
		run.onceBetween(t, trace.ClusterReady, "a", 230, 241)
		assert.Equal(t, perCluster{"a": 2}, run.copiesOf("web", 300))
		assert.Equal(t, perCluster{"a": 4}, run.copiesOf("web", theEnd))
	})
}

func TestAConflictInAMemberIsRetriedQuicklyFromV117(t *testing.T) {
	// The Work changes twice, with the template and with the schedule. The second update is sent from a cache that lacks the first.
	story := webStory(webTo("p", "a")).then(`{at: 10s, scale: {workload: web, replicas: 3}}`)
	for version, replicas := range map[string]int32{"v1.16": 2, "v1.17": 3} {
		run := story.play(t, "timing={memberWatch: 700ms, memberRequest: 300ms, scheduling: 200ms}", "karmada.flags.rate-limiter-base-delay=1m", "karmada.version="+version)
		assert.Equal(t, perCluster{"a": replicas}, run.copiesOf("web", 60), version)
	}
}

func TestHealthIsFrozenWhileAClusterIsAway(t *testing.T) {
	run := webStory(webTo("p", "a")).then(`{at: 0s, disconnect: a}`, `{at: 10s, crash: web}`, `{at: 300s, reconnect: a}`).play(t)
	resumed := run.onceBetween(t, trace.WatchResumed, "a", 300, 360)
	run.onceBetween(t, trace.HealthGathered, "a", resumed, resumed+1)
}

func TestCapacityIsSeenLateAfterAnOutage(t *testing.T) {
	story := webStory(policyPlacing("web", onlyIn("a")+", "+placeByRoom)).then(`{at: 0s, disconnect: a}`, `{at: 10s, nodes: {cluster: a, count: 5}}`,
		`{at: 20s, scale: {workload: web, replicas: 35}}`, `{at: 300s, reconnect: a}`)
	var late int
	story.forSeeds(t, func(run played) {
		ready := run.onceBetween(t, trace.ClusterReady, "a", 300, 311)
		assert.Equal(t, perCluster{"a": 35}, run.shares("web"))
		assert.Less(t, run.since("web"), 373.0)
		if run.since("web") > ready+5 {
			late++
		}
	}, "karmada.flags.cluster-success-threshold=0s", "karmada.flags.rate-limiter-max-delay=1s")
	assert.Positive(t, late, "the watch on nodes resumes on its own, up to a minute after the link")
}

func batchStory(spec, placement string) storyline {
	return storyline{karmada: evictionOn, clusters: threeClusters, manifests: []string{
		`{apiVersion: batch/v1, kind: Job, metadata: {name: batch}, spec: {` + spec + `, template: {spec: {containers: [{name: app, image: app}]}}}}`,
		karmadaPolicy("PropagationPolicy", "batch", `resourceSelectors: [{apiVersion: batch/v1, kind: Job}], placement: {`+placement+`}`),
	}}
}

func staticWeights(weights ...string) string {
	var list []string
	for _, weight := range weights {
		cluster, value, _ := strings.Cut(weight, "=")
		list = append(list, fmt.Sprintf("{targetCluster: {clusterNames: [%s]}, weight: %s}", cluster, value))
	}
	return strings.TrimSuffix(placeEvenly, "}") + ", weightPreference: {staticWeightList: [" + strings.Join(list, ", ") + "]}}"
}

// tenSecondPods makes each wave of a Job take ten seconds.
var tenSecondPods = []string{"workloads=[{workload: batch, runTime: 10s, podStartup: 0s}]"}

func TestADividedJobSharesItsCompletions(t *testing.T) {
	// The quotas are 1.8 and 7.2. Rounding down gives the rest to the heavier, and Webster's method to the nearer.
	for version, inA := range map[string]float64{"v1.15": 1, "v1.16": 2} {
		divided := batchStory("parallelism: 5, completions: 9", staticWeights("a=1", "b=4")).play(t, append(tenSecondPods, "karmada.version="+version)...)
		assert.Equal(t, perCluster{"a": 1, "b": 4}, divided.copiesOf("batch", 0))
		divided.onceBetween(t, trace.JobFinished, "a", 10*inA, 10*inA+1)
		divided.onceBetween(t, trace.JobFinished, "b", 20, 21)
	}
	duplicated := batchStory("parallelism: 2, completions: 12", onlyIn("a, b")).play(t, tenSecondPods...)
	duplicated.onceBetween(t, trace.JobFinished, "a", 60, 61)
}

func TestCompletionsGoByPositionInOlderReleases(t *testing.T) {
	// The division lists its shares by name, and spec.clusters need not.
	story := batchStory("parallelism: 4, completions: 12", staticWeights("a=1", "b=3")).then(
		patchAt("1s", "ResourceBinding/batch-job", "clusters: [{name: b, replicas: 3}, {name: a, replicas: 1}]"))
	assert.Contains(t, story.play(t, "karmada.version=v1.17.1").warningCodes(), "member-refuses-update")
	assert.NotContains(t, story.play(t, "karmada.version=v1.17.2").warningCodes(), "member-refuses-update")
}

func TestASurvivorRefusesTheCompletionsOfAnEvictedJob(t *testing.T) {
	drain := `{at: 5s, taint: {cluster: a, key: drain, effect: NoExecute}}`
	for spec, survivor := range map[string]int32{
		"parallelism: 4, completions: 12":                         2,
		"parallelism: 4":                                          4,
		"parallelism: 4, completions: 4, completionMode: Indexed": 4,
	} {
		run := batchStory(spec, staticWeights("a=1", "b=1")).then(drain).play(t)
		assert.Equal(t, perCluster{"b": 4}, run.shares("batch"), spec)
		assert.Equal(t, perCluster{"b": survivor}, run.copiesOf("batch", theEnd), spec)
		if survivor == 2 {
			assert.Contains(t, run.warningCodes(), "member-refuses-update")
		}
	}
}

func TestAMemberRefusesOverridesOfWhatCannotChange(t *testing.T) {
	override := func(overriders string) string {
		return applyAt("10s", karmadaPolicy("OverridePolicy", "o", "overrideRules: [{overriders: {"+overriders+"}}]"))
	}
	newImage := override(`imageOverrider: [{component: Tag, operator: replace, value: v2}]`)
	assert.Contains(t, batchStory("parallelism: 1", onlyIn("a")).then(newImage).play(t).warningCodes(), "member-refuses-update")

	pod := storyline{clusters: threeClusters, manifests: []string{
		`{apiVersion: v1, kind: Pod, metadata: {name: one}, spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}]}}`,
		karmadaPolicy("PropagationPolicy", "p", `resourceSelectors: [{apiVersion: v1, kind: Pod}], placement: {`+onlyIn("a")+`}`),
	}}
	pod.then(newImage).play(t).onceBetween(t, trace.CopyUpdated, "a", 10, 11)
	larger := override(`plaintext: [{path: /spec/containers/0/resources/requests/cpu, operator: replace, value: 2}]`)
	assert.Contains(t, pod.then(larger).play(t).warningCodes(), "member-refuses-update")
}

func TestThirdPartyKindsFailOver(t *testing.T) {
	const pods = `template: {spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}]}}`
	const flink = `spec: {jobManager: {resource: {cpu: 1, memory: 1024m}}, taskManager: {replicas: 3, resource: {cpu: 2, memory: 1024m}}}`
	const onOne = placeAggregated + `, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]`
	const components = "karmada.featureGates.MultiplePodTemplatesScheduling=true"
	for name, c := range map[string]struct{ apiVersion, kind, body, setting string }{
		"Kruise":              {"apps.kruise.io/v1alpha1", "CloneSet", "spec: {replicas: 4, " + pods + "}", "seed=1"},
		"Flink":               {"flink.apache.org/v1beta1", "FlinkDeployment", flink, "seed=1"},
		"Flink by components": {"flink.apache.org/v1beta1", "FlinkDeployment", flink, components},
		"PyTorch":             {"kubeflow.org/v1", "PyTorchJob", "spec: {pytorchReplicaSpecs: {Master: {replicas: 1, " + pods + "}, Worker: {replicas: 3, " + pods + "}}}", components},
		"a custom kind":       {"example.com/v1", "Thing", "spec: {replicas: 4, " + pods + "}", "kinds=[{apiVersion: example.com/v1, kind: Thing}]"},
	} {
		t.Run(name, func(t *testing.T) {
			kind := fmt.Sprintf("apiVersion: %s, kind: %s", c.apiVersion, c.kind)
			run := storyline{karmada: evictionOn, clusters: `{name: a, nodes: {count: 5}}, {name: b}`, manifests: []string{
				taintWhileDown, "{" + kind + ", metadata: {name: job}, " + c.body + "}",
				karmadaPolicy("PropagationPolicy", "p", "resourceSelectors: [{"+kind+"}], placement: {"+onOne+"}"),
			}}.then(`{at: 10s, fail: a}`, `{at: 100s, recover: a}`).play(t, c.setting)
			require.Equal(t, perCluster{"a": 4}, run.servingAt("job", 0))
			assert.Empty(t, run.servingAt("job", 44))
			assert.Equal(t, perCluster{"b": 4}, run.servingAt("job", 57))
			assert.Equal(t, perCluster{"b": 4}, run.copiesOf("job", theEnd))
		})
	}
}

func namespaceStory(labels, policy string) storyline {
	return storyline{clusters: `{name: a}, {name: b, syncMode: Pull}, {name: c, joined: false}`, manifests: []string{
		`{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {` + labels + `}}}`,
		webWith("namespace: shop"), webTo("p, namespace: shop", "a", policy),
	}}
}

func TestANamespaceGoesEverywhereWithNoPolicy(t *testing.T) {
	run := namespaceStory("", "").then(`{at: 10s, join: c}`).play(t)
	assert.Equal(t, perCluster{"a": 0, "b": 0}, run.copiesOf("shop", 0))
	assert.Equal(t, perCluster{"a": 0, "b": 0, "c": 0}, run.copiesOf("shop", 11))

	for _, run := range []played{
		namespaceStory(`namespace.karmada.io/skip-auto-propagation: "true"`, "").play(t),
		namespaceStory("", "").play(t, `karmada.flags.controllers="*,-namespace"`),
	} {
		assert.Empty(t, run.copiesOf("shop", theEnd))
		assert.Contains(t, run.warningCodes(), "namespace-not-propagated")
	}
}

func TestDeletingANamespaceDeletesWhatItHolds(t *testing.T) {
	deletion := `{at: 10s, delete: Namespace/shop}`
	run := namespaceStory("", "").then(deletion).play(t)
	assert.Equal(t, perCluster{"a": 2}, run.servingAt("web", 14))
	assert.Empty(t, run.servingAt("web", 16))
	assert.Empty(t, run.copiesOf("shop", theEnd))

	preserved := namespaceStory("", "preserveResourcesOnDeletion: true").then(deletion).play(t)
	assert.Equal(t, perCluster{"a": 2}, preserved.servingAt("web", 27))
	assert.Empty(t, preserved.servingAt("web", 29), "it goes with the member's namespace")
}

func TestControllersCanBeSwitchedOff(t *testing.T) {
	story := webStory().then(applyAt("10s", webTo("p", "a")), `{at: 30s, fail: a}`)
	for controller, reason := range map[string]trace.Reason{
		"binding": trace.WorkCreated, "execution": trace.CopyCreated, "workStatus": trace.HealthReported,
		"bindingStatus": trace.HealthGathered, "cluster": trace.TaintAdded, "clusterStatus": trace.ClusterNotReady,
	} {
		assert.NotEmpty(t, story.play(t).times(reason, "", "a"), controller)
		assert.Empty(t, story.play(t, `karmada.flags.controllers="*,-`+controller+`"`).times(reason, "", "a"), controller)
	}
}
