package scenarios_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
)

var evenPolicy = stagedPolicy("web", 1, 1, "")

func inWave(name string, wave int) string {
	return fmt.Sprintf(`%s, annotations: {argocd.argoproj.io/sync-wave: "%d"}`, name, wave)
}

func settingsMap(name string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}"
}

func TestEachToolSendsInItsOwnOrderAndKeepsTheGap(t *testing.T) {
	for tool, first := range map[string]string{"kubectl": "PropagationPolicy/web", "argocd": "Deployment/web", "flux": "Deployment/web", "helm": "Deployment/web"} {
		run := stage{"", []string{stagedWeb(4), evenPolicy}, []string{
			stagedApply("1s", "gap: 500ms, tool: "+tool, stagedPolicy("web", 1, 10000, ""), stagedWeb(2)),
		}}.play(t)

		applied := run.eventsOf(trace.ObjectApplied, "", "")
		require.Len(t, applied, 2, tool)
		assert.Equal(t, first, run.details(trace.ObjectApplied)[0], tool)
		assert.InDelta(t, 0.55, (applied[1].At - applied[0].At).Seconds(), 0.05, tool)
		mixed := [2]int32{1, 1}
		if tool == "kubectl" {
			mixed = [2]int32{0, 4}
		}
		assert.Equal(t, mixed, run.deployedAt(applied[1].At), tool)
		assert.Equal(t, [2]int32{0, 2}, run.deployedAt(time.Hour), tool)
	}
}

func TestToolsDifferInHowMuchTheySendAtOnce(t *testing.T) {
	const constant = "duration: 1m\ntiming: {client: 0s, templateRead: 0s, templateWrite: 1s}"
	var many []string
	for i := range 40 {
		many = append(many, settingsMap(fmt.Sprint("settings-", i)))
	}
	// Flux first tries them four at a time.
	for tool, seconds := range map[string]float64{"kubectl": 40, "argocd": 2, "helm": 1, "flux": 50} {
		applied := stage{constant, nil, []string{stagedApply("0s", "gap: 0s, tool: "+tool, many...)}}.play(t).eventsOf(trace.ObjectApplied, "", "")
		require.Len(t, applied, 40, tool)
		assert.InDelta(t, seconds, applied[39].At.Seconds(), 0.01, tool)
	}
}

func TestArgoWaitsForAWaveToBeHealthy(t *testing.T) {
	run := stage{"", []string{stagedWeb(2), evenPolicy}, []string{
		stagedApply("0s", "tool: argocd", settingsMap(inWave("third", 2)), settingsMap(inWave("second", 1)), stagedWeb(4), evenPolicy),
	}}.play(t)

	applied := run.eventsOf(trace.ObjectApplied, "", "")
	require.Equal(t, []string{"Deployment/web", "ConfigMap/second", "ConfigMap/third"}, run.details(trace.ObjectApplied))
	assert.Equal(t, []string{"Deployment/web"}, run.details(trace.SyncWaiting))
	assert.InDelta(t, 5.4, applied[1].At.Seconds(), 0.4, "the new pods take 5 s")
	assert.InDelta(t, 2, (applied[2].At - applied[1].At).Seconds(), 0.1, "the wave delay")
	assert.NotContains(t, run.warningCodes(), "sync-stuck")
}

func TestAGapLongerThanTheWaveDelayHoldsBetweenWaves(t *testing.T) {
	step := stagedApply("0s", "tool: argocd, gap: 7s", settingsMap("first"), settingsMap(inWave("second", 1)))
	applied := stage{"", nil, []string{step}}.play(t).eventsOf(trace.ObjectApplied, "", "")

	require.Len(t, applied, 2)
	assert.InDelta(t, 7, (applied[1].At - applied[0].At).Seconds(), 0.1)
}

func TestAWorkloadInAnEarlierWaveThanItsFirstPolicyBlocksTheSync(t *testing.T) {
	run := stage{"", nil, []string{stagedApply("0s", "tool: argocd", stagedWeb(2), stagedPolicy(inWave("web", 1), 1, 1, ""))}}.play(t)

	assert.Equal(t, []string{"Deployment/web"}, run.details(trace.ObjectApplied))
	assert.True(t, run.Settled)
	assert.Contains(t, run.warningCodes(), "sync-stuck")
}

func TestACutOffMemberHoldsUpTheNextWave(t *testing.T) {
	run := stage{"", []string{stagedWeb(2), evenPolicy}, []string{
		"{at: 0s, disconnect: member1}", stagedApply("1s", "tool: argocd", stagedWeb(4), settingsMap(inWave("next", 1))), "{at: 20s, reconnect: member1}",
	}}.play(t)

	applied := run.eventsOf(trace.ObjectApplied, "", "")
	require.Len(t, applied, 2)
	assert.Greater(t, applied[1].At, 25*time.Second)
}

func TestAPreSyncHookRunsToItsEndFirst(t *testing.T) {
	const hook = `{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: {argocd.argoproj.io/hook: PreSync}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: "migrate:1"}]}}}}`
	const jobs = `{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: jobs},
  spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job}], placement: {clusterAffinity: {clusterNames: [member1]}}}}`
	run := stage{"workloads: [{workload: migrate, runTime: 30s}]", []string{stagedWeb(2), evenPolicy, jobs}, []string{
		stagedApply("0s", "tool: argocd, app: shop", stagedWeb(4), hook), stagedApply("100s", "tool: argocd, app: shop", stagedWeb(6), hook),
	}}.play(t)

	require.Equal(t, []int32{2, 4, 6}, run.counts())
	assert.InDelta(t, 35.5, run.countedAt(1), 0.5)
	assert.InDelta(t, 136, run.countedAt(2), 1, "the hook runs again")
}

func TestPruningComesFirstInArgoAndLastInTheOthers(t *testing.T) {
	for tool, first := range map[string]bool{"argocd": true, "flux": false, "helm": false} {
		run := stage{"", []string{stagedWeb(2), evenPolicy}, []string{
			stagedApply("0s", "prune: true, owns: [PropagationPolicy/web], tool: "+tool, stagedWeb(2), stagedPolicy("renamed", 1, 1, "")),
		}}.play(t)

		require.Equal(t, []string{"PropagationPolicy/web"}, run.details(trace.ObjectDeleted), tool)
		require.Equal(t, []string{"PropagationPolicy/renamed"}, run.details(trace.ObjectApplied), tool)
		assert.Equal(t, first, run.eventsOf(trace.ObjectDeleted, "", "")[0].At < run.eventsOf(trace.ObjectApplied, "", "")[0].At, tool)
	}
}

func TestSelfHealBacksOff(t *testing.T) {
	run := stage{"duration: 100s", []string{stagedWeb(2), evenPolicy}, []string{
		stagedApply("0s", "tool: argocd, selfHeal: true", stagedWeb(2)), "{at: 10s, every: 700ms, scale: {workload: web, replicas: 5}}",
	}}.play(t)

	reverts := run.eventsOf(trace.DriftReverted, "", "")
	require.Len(t, reverts, 5)
	for i, seconds := range []float64{10, 12, 18, 36, 90} {
		assert.InDelta(t, seconds, reverts[i].At.Seconds(), 0.2)
	}
}

func TestWhatBecomesOfACountThatWasChangedByHand(t *testing.T) {
	// The count is changed at 10s, and the same commit is synced again at 200s.
	for options, want := range map[string]float64{
		"tool: kubectl":                200,
		"tool: argocd":                 200,
		"tool: helm":                   200,
		"tool: argocd, selfHeal: true": 10,
		"tool: argocd, selfHeal: true, ignoreReplicas: true":                 200,
		"tool: argocd, ignoreReplicas: true, respectIgnoreDifferences: true": 0,
		"tool: flux, interval: 1m":                                           60,
		"tool: flux, interval: 1m, ignoreReplicas: true":                     0,
	} {
		run := stage{"", []string{stagedWeb(2), evenPolicy}, []string{
			stagedApply("0s", "app: shop, "+options, stagedWeb(2)), "{at: 10s, scale: {workload: web, replicas: 5}}",
			stagedApply("200s", "app: shop, "+options, stagedWeb(2)),
		}}.play(t)

		assert.True(t, run.Settled, options)
		if want == 0 {
			assert.Equal(t, []int32{2, 5}, run.counts(), options)
			continue
		}
		require.Equal(t, []int32{2, 5, 2}, run.counts(), options)
		assert.InDelta(t, want, run.countedAt(2), 3.1, options)
	}
}

func TestDroppingTheCountFromAManifestResetsItOnce(t *testing.T) {
	run := stage{"", []string{stagedWeb(4), evenPolicy}, []string{
		stagedApply("0s", "tool: kubectl", stagedWeb(-1)), "{at: 10s, scale: {workload: web, replicas: 5}}", stagedApply("20s", "tool: kubectl", stagedWeb(-1)),
	}}.play(t)

	assert.Equal(t, []int32{4, 1, 5}, run.counts())
	assert.Contains(t, run.warningCodes(), "replicas-dropped")
}

func TestAnApplyRemovesOnlyFieldsThatItOnceSet(t *testing.T) {
	const suspended = "suspension: {dispatching: true},"
	commit := stagedApply("10s", "tool: kubectl", stagedPolicy("web", 1, 3, ""))

	byHand := stage{"", []string{stagedWeb(4), evenPolicy}, []string{
		"{at: 1s, patch: {object: PropagationPolicy/web, merge: {spec: {" + suspended + "}}}}", commit,
	}}.play(t)
	assert.NotEmpty(t, byHand.eventsOf(trace.Scheduled, "", ""))
	assert.Equal(t, [2]int32{2, 2}, byHand.deployedAt(time.Hour))

	inGit := stage{"", []string{stagedWeb(4), evenPolicy}, []string{
		stagedApply("1s", "tool: kubectl", stagedPolicy("web", 1, 1, suspended)),
		"{at: 5s, patch: {object: PropagationPolicy/web, merge: {spec: {priority: 3}}}}", commit,
	}}.play(t)
	assert.Equal(t, [2]int32{1, 3}, inGit.deployedAt(time.Hour))
}

func TestOnlyArgoTriesAgainAfterAnOutage(t *testing.T) {
	for tool, want := range map[string][]int32{"kubectl": {2}, "helm": {2}, "flux": {2}, "argocd": {2, 4}} {
		run := stage{"", []string{stagedWeb(2), evenPolicy}, []string{
			"{at: 0s, controlPlaneOutage: 10s}", stagedApply("1s", "tool: "+tool, stagedWeb(4)),
		}}.play(t)

		assert.Equal(t, want, run.counts(), tool)
		assert.Contains(t, strings.Join(run.details(trace.ObjectRefused), ""), "refused", tool)
		assert.Contains(t, run.warningCodes(), "apply-failed", tool)
	}
}

func TestArgoWaitsForEachKindOfWorkload(t *testing.T) {
	const everything = `{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: all},
  spec: {resourceSelectors: [{apiVersion: %s, kind: %s}], placement: {}}}`
	const rollouts = "kinds: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout}]"
	for _, c := range []struct{ apiVersion, kind, workload string }{
		{"apps/v1", "StatefulSet", stagedWorkload("StatefulSet", "web", 1)},
		{"apps/v1", "ReplicaSet", stagedWorkload("ReplicaSet", "web", 2)},
		{"apps/v1", "DaemonSet", stagedWorkload("DaemonSet", "web", -1)},
		{"argoproj.io/v1alpha1", "Rollout", strings.Replace(stagedWorkload("Rollout", "web", 2), "apps/v1", "argoproj.io/v1alpha1", 1)},
		{"v1", "Pod", `{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: "app:1"}]}}`},
	} {
		run := stage{rollouts + "\nduration: 1m", []string{fmt.Sprintf(everything, c.apiVersion, c.kind)}, []string{
			stagedApply("0s", "tool: argocd", c.workload, settingsMap(inWave("next", 1))),
		}}.play(t)

		applied := run.eventsOf(trace.ObjectApplied, "", "")
		if assert.Len(t, applied, 2, c.kind) {
			assert.InDelta(t, 5.4, applied[1].At.Seconds(), 0.4, c.kind)
		}
	}
}

func TestSelfHealFightsAnAutoscaler(t *testing.T) {
	fight := func(options string) played {
		return balanced("duration: 10m", 5, stagedApply("0s", "tool: argocd, selfHeal: true"+options, stagedWeb(10)), loadOf("1s", "cpu: 1")).play(t)
	}
	run := fight("")
	assert.GreaterOrEqual(t, len(run.eventsOf(trace.DriftReverted, "", "")), 6)
	assert.GreaterOrEqual(t, len(run.eventsOf(trace.Autoscaled, "", "")), 7)
	assert.Equal(t, []int32{10, 20}, fight(", ignoreReplicas: true").counts())
}

func TestAHandEditOfAPolicySurvivesOnlyAHelmUpgrade(t *testing.T) {
	const running = "suspension: {dispatching: false},"
	for tool, want := range map[string][2]int32{"helm": {2, 2}, "kubectl": {1, 3}} {
		run := stage{"", []string{stagedWeb(4), stagedPolicy("web", 1, 1, running)}, []string{
			"{at: 1s, patch: {object: PropagationPolicy/web, merge: {spec: {suspension: {dispatching: true}}}}}",
			stagedApply("10s", "tool: "+tool, stagedPolicy("web", 1, 3, running)),
		}}.play(t)

		assert.NotEmpty(t, run.eventsOf(trace.Scheduled, "", ""), tool)
		assert.Equal(t, want, run.deployedAt(time.Hour), tool)
	}
}
