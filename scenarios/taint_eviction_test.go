package scenarios_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
)

func toleratingThen(tolerations, placement string) string {
	return "clusterTolerations: [" + tolerations + "], " + placement
}

// manyOnA is a counted group of workloads that start in a.
func manyOnA(name string, count int, placement string) string {
	return fmt.Sprintf(`{count: %d, manifests: [%s, %s]}`, count, stagedWorkload("Deployment", name, 1), policyPlacing(name, placement))
}

func TestTheEarliestTolerationToRunOutDecides(t *testing.T) {
	const second = `{at: 40s, taint: {cluster: a, key: other, effect: NoExecute}}`
	for tolerations, want := range map[string][]float64{
		`{key: drain, operator: Exists}`:                               {40},
		`{operator: Exists}`:                                           nil,
		`{operator: Exists, effect: NoExecute, tolerationSeconds: 60}`: {70},
		`{key: drain, operator: Exists, effect: NoExecute, tolerationSeconds: 90}, {key: other, operator: Exists, effect: NoExecute, tolerationSeconds: 5}`: {45},
		// The second taint brings in the catch-all, whose time then counts from the first.
		`{key: drain, operator: Exists}, {operator: Exists, effect: NoExecute, tolerationSeconds: 60}`: {70},
	} {
		run := webOnABC(toleratingThen(tolerations, aThenB), "", drainA, second).once(t)
		require.Len(t, run.times(trace.Evicted, "web", "a"), len(want), tolerations)
		assert.InDeltaSlice(t, want, run.times(trace.Evicted, "web", "a"), 1.1, tolerations)
		assert.True(t, run.Settled, tolerations)
	}
}

const toleratesAMinute = `{key: drain, operator: Exists, effect: NoExecute, tolerationSeconds: 60}`

func TestATaintRemovedInTimeEvictsNothing(t *testing.T) {
	run := webOnABC(toleratingThen(toleratesAMinute, aThenB), "", drainA, `{at: 1m, untaint: {cluster: a, key: drain}}`).once(t)
	assert.NotEmpty(t, run.said("web", trace.TaintTolerated))
	assert.Empty(t, run.said("web", trace.Evicted))
}

func TestADuplicateWhoseTolerationRanOutIsEvictedAtEveryRescan(t *testing.T) {
	for _, version := range []string{"v1.14", "v1.16.0", "v1.18"} {
		evictions := webOnABC(toleratingThen(toleratesAMinute, copiedToAB), "", drainA).once(t, "duration=3m", "karmada.version="+version).times(trace.Evicted, "web", "a")
		require.GreaterOrEqual(t, len(evictions), 10, version)
		for i := 1; i < len(evictions); i++ {
			assert.LessOrEqual(t, evictions[i]-evictions[i-1], 10.5, version)
		}
	}
}

func TestEvictionsArePaced(t *testing.T) {
	last := func(count int, settings ...string) float64 {
		story := webOnABC(aThenB, "", drainA).alsoHaving(manyOnA("app", count-1, aThenB))
		evictions := story.once(t, append(settings, "karmada.flags.kube-api-qps=1000")...).times(trace.Evicted, "", "a")
		require.Len(t, evictions, count)
		return slices.Max(evictions) - 10
	}
	assert.Less(t, last(12, "karmada.version=v1.15"), 0.5)
	assert.InDelta(t, 6, last(12, "karmada.version=v1.16"), 0.5, "three at once, then three every 2 s")
	assert.InDelta(t, 1800, last(4, "karmada.flags.resource-eviction-rate=0"), 0.5)
	assert.InDelta(t, 4, last(12, "karmada.flags.resource-eviction-rate=1000", "karmada.flags.controller-manager.rate-limiter-qps=1", "karmada.flags.controller-manager.rate-limiter-bucket-size=5"),
		0.5, "the rate limiter caps the rate: the twelfth goes after the ninth pause, and five were free")
}

func TestTolerantBindingsOnceHeldUpTheOthers(t *testing.T) {
	story := webOnABC(aThenB, "", drainA).alsoHaving(manyOnA("tolerant", 20, toleratingThen(`{operator: Exists}`, aThenB)))
	latest := func(version string) (seconds float64) {
		for _, run := range story.underSeeds(t, 5, "karmada.version="+version) {
			require.Len(t, run.times(trace.Evicted, "", "a"), 1)
			assert.True(t, run.Settled)
			seconds = max(seconds, run.first(t, trace.Evicted, "web", "a"))
		}
		return seconds
	}
	assert.Greater(t, latest("v1.18.1"), 14.0)
	assert.Less(t, latest("v1.18.2"), 10.2)
}

func TestWhereThePurgeFlagOnceHadNoEffect(t *testing.T) {
	const directly = "karmada.flags.no-execute-taint-eviction-purge-mode=Directly"
	tolerant := webOnABC(toleratingThen(toleratesAMinute, aThenB), "", drainA)
	assert.Equal(t, []string{"Gracefully"}, tolerant.once(t, directly, "karmada.version=v1.14.3").said("web", trace.Evicted)[:1])
	assert.Equal(t, []string{"Directly"}, tolerant.once(t, directly, "karmada.version=v1.14.4").said("web", trace.Evicted)[:1])

	role := webOnABC(aThenB, "", drainA).alsoHaving(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}}`,
		strings.NewReplacer("kind: PropagationPolicy", "kind: ClusterPropagationPolicy", "apps/v1, kind: Deployment", "rbac.authorization.k8s.io/v1, kind: ClusterRole").
			Replace(policyPlacing("reader", copiedToAB)))
	assert.Equal(t, []string{"Gracefully"}, role.once(t, directly, "karmada.version=v1.14.0").said("reader", trace.Evicted))
	assert.Equal(t, []string{"Directly"}, role.once(t, directly, "karmada.version=v1.14.1").said("reader", trace.Evicted))

	stated := webOnABC(aThenB, "failover: {cluster: {}}", drainA).once(t, directly)
	assert.Equal(t, []string{"Gracefully"}, stated.said("web", trace.Evicted), "an empty block still overrules the flag")
}

func TestEachSwitchStopsItsPartOfAnEviction(t *testing.T) {
	story := webOnABC(aThenB, "", drainA)
	for _, setting := range []string{
		"featureGates.Failover=false", "flags.enable-no-execute-taint-eviction=false", "flags.enable-taint-manager=false", "flags.controller-manager.controllers='*,-cluster'",
	} {
		run := story.once(t, "karmada."+setting)
		assert.Empty(t, run.said("web", trace.Evicted), setting)
		assert.Len(t, run.times(trace.EvictionOff, "", "a"), 1, setting)
	}
	kept := story.once(t, "karmada.flags.controller-manager.controllers='*,-gracefulEviction'", "duration=20m")
	assert.Equal(t, []string{"a", "b"}, kept.copiesAt("web", theEnd))
}

func TestARestartAtAnyMomentLosesNoEviction(t *testing.T) {
	for _, version := range []string{"v1.14", "v1.18"} {
		for _, at := range []string{"9s", "10.01s", "10.03s", "10.06s", "10.1s", "11s", "15.15s"} {
			run := webWithSettings(aThenB, "", drainA, "{at: "+at+", restart: {component: controller-manager}}").alsoHaving(manyOnA("app", 4, aThenB)).once(t, "karmada.version="+version)
			require.Len(t, run.times(trace.ProcessUp, "", ""), 1)
			assert.Len(t, run.times(trace.Evicted, "", "a"), 5, at)
			for _, name := range []string{"web", "settings", "app-1", "app-4"} {
				assert.Equal(t, []string{"b"}, run.copiesAt(name, theEnd), "%s, restart at %s on %s", name, at, version)
			}
			assert.Zero(t, run.totals().DegradedSeconds, at)
		}
	}
}

func TestTimesThatAreStoredSurviveARestart(t *testing.T) {
	const restart = `{at: 30s, restart: {component: controller-manager}}`
	assert.InDelta(t, 70, webOnABC(toleratingThen(toleratesAMinute, aThenB), "", drainA, restart).once(t, "duration=80s").first(t, trace.Evicted, "web", "a"), 1.1)
	assert.InDelta(t, 610, webOnABC(confinedToA, "", drainA, restart).once(t).first(t, trace.EvictionEnded, "web", "a"), 1.1)
}

func taintPolicyNamed(name, spec string) string {
	return `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: ` + name + `}, spec: {taints: [{key: down, effect: NoExecute}], ` + spec + `}}`
}

const (
	addWhileNotReady = `addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}]`
	removeOnceReady  = `removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]`
)

func TestATaintPolicyAddsAndRemovesOnlyAsItSays(t *testing.T) {
	outage := webOnABC(aThenB, "", `{at: 1s, fail: a}`, `{at: 2m, recover: a}`)
	both := outage.alsoHaving(taintPolicyNamed("p", addWhileNotReady+", "+removeOnceReady)).once(t)
	assert.InDelta(t, both.first(t, trace.ClusterNotReady, "", "a"), both.first(t, trace.Evicted, "web", "a"), 0.2)
	assert.Empty(t, both.taintsAt(0, theEnd))

	addOnly := outage.alsoHaving(taintPolicyNamed("p", addWhileNotReady))
	assert.Equal(t, []string{"down:NoExecute"}, addOnly.once(t).taintsAt(0, theEnd))
	assert.Empty(t, addOnly.once(t, "karmada.flags.controller-manager.controllers='*,-clustertaintpolicy'").taintsAt(0, theEnd))
	assert.Empty(t, outage.alsoHaving(taintPolicyNamed("p", strings.Replace(addWhileNotReady, "Type: Ready", "Type: Absent", 1))).once(t).taintsAt(0, theEnd))
}

func TestATaintRemovedByHandStaysOffUntilItsClustersNextTrigger(t *testing.T) {
	another := func(at, cluster string) string {
		return "{at: " + at + ", apply: [" + taintPolicyNamed("for-"+cluster, "targetClusters: {clusterNames: ["+cluster+"]}, "+removeOnceReady) + "]}"
	}
	run := webOnABC(aThenB, "", `{at: 1s, fail: a}`, `{at: 1m, untaint: {cluster: a, key: down}}`, another("2m", "b"), another("3m", "a")).
		alsoHaving(taintPolicyNamed("p", addWhileNotReady)).once(t)
	added := run.times(trace.TaintAdded, "", "a")
	require.Len(t, added, 3)
	assert.InDelta(t, 180, added[2], 0.2)
}

func TestAnUnlockedTaintPatchDropsTheAutomaticTaint(t *testing.T) {
	story := webOnABC(aThenB, "", `{at: 1s, fail: a}`).alsoHaving(taintPolicyNamed("p", addWhileNotReady))
	removals := func(version string) []float64 {
		run := story.withSlowRequest(t, "cluster-taint-policy-controller", time.Second, "karmada.version="+version)
		assert.Len(t, run.taintsAt(0, theEnd), 2, version)
		return run.times(trace.TaintRemoved, "", "a")
	}
	assert.Len(t, removals("v1.17"), 1)
	assert.Empty(t, removals("v1.18"))
}

func TestARebalancerActsOnceUnlessItWasDeleted(t *testing.T) {
	asked := func(spec string, settings ...string) played {
		apply := `apply: [{apiVersion: apps.karmada.io/v1alpha1, kind: WorkloadRebalancer, metadata: {name: again}, spec: {` + spec +
			` workloads: [{apiVersion: apps/v1, kind: Deployment, namespace: default, name: web}, {apiVersion: apps/v1, kind: Deployment, namespace: default, name: api}]}}]`
		return webOnABC(splitOverAB, "", "{at: 10s, "+apply+"}", `{at: 20s, restart: {component: controller-manager}}`, "{at: 2m, "+apply+"}").
			alsoHaving(oneCPUPods("api", 1)).once(t, settings...)
	}
	kept := asked("")
	assert.Len(t, kept.said("web", trace.RebalanceAsked), 1)
	assert.Contains(t, kept.warningCodes(), "rebalance-fails", "api has no binding")
	assert.Len(t, asked("ttlSecondsAfterFinished: 100,").said("web", trace.RebalanceAsked), 2)
	assert.Len(t, asked("ttlSecondsAfterFinished: 120,").said("web", trace.RebalanceAsked), 1)
	assert.Empty(t, asked("", "karmada.flags.controller-manager.controllers='*,-workloadRebalancer'").said("web", trace.RebalanceAsked))
}
