package scenarios_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/model/trace"
)

const pullsA = "clusters.a.syncMode=Pull"

func TestWhenALostClusterTurnsNotReady(t *testing.T) {
	const notReady, unreachable = "cluster.karmada.io/not-ready:NoSchedule", "cluster.karmada.io/unreachable:NoSchedule"
	const refuse, drop = "disconnect: a", "disconnect: {cluster: a, mode: drop}"
	for name, c := range map[string]struct {
		step             string
		settings         []string
		earliest, latest float64
		taint            string
	}{
		"Push, dead":                 {"fail: a", nil, 30, 40.5, notReady},
		"Push, refused":              {refuse, nil, 30, 40.5, notReady},
		"Push, a shorter threshold":  {refuse, []string{"karmada.flags.cluster-failure-threshold=5s"}, 10, 20.5, notReady},
		"Push, lost packets":         {drop, nil, 72, 84.5, notReady},
		"Push, lost packets, v1.15":  {drop, []string{"karmada.version=v1.15"}, 114, 116, notReady},
		"Pull, dead":                 {"fail: a", []string{pullsA}, 29, 45.5, unreachable},
		"Pull, lost packets":         {drop, []string{pullsA}, 29, 45.5, unreachable},
		"Pull ignores the threshold": {refuse, []string{pullsA, "karmada.flags.cluster-failure-threshold=5m"}, 29, 45.5, unreachable},
		"Pull, a longer grace":       {refuse, []string{pullsA, "karmada.flags.cluster-monitor-grace-period=2m"}, 109, 125.5, unreachable},
	} {
		t.Run(name, func(t *testing.T) {
			webStory(webTo("p", "a")).then("{at: 100s, "+c.step+"}").forSeeds(t, func(run played) {
				run.onceBetween(t, trace.ClusterNotReady, "a", 100+c.earliest, 100+c.latest)
				assert.Equal(t, []string{c.taint}, run.taintsAt(0, theEnd))
				assert.Equal(t, perCluster{"a": 2}, run.shares("web"), "with defaults nothing fails over")
			}, c.settings...)
		})
	}
}

func TestAShortOutageIsNeverSeen(t *testing.T) {
	webStory().then(`{at: 0s, every: 45s, times: 5, disconnect: a}`, `{at: 29s, every: 45s, times: 5, reconnect: a}`).forSeeds(t, func(run played) {
		assert.Len(t, run.times(trace.ProbeFailed, "", "a"), 5)
		assert.Empty(t, run.times(trace.ClusterNotReady, "", "a"))
	})
}

func TestAnAgentOutlivesOnlyAShortCut(t *testing.T) {
	cutFor := func(end string) storyline {
		return webStory(webTo("p", "a")).then(`{at: 0s, disconnect: a}`, `{at: 1s, scale: {workload: web, replicas: 3}}`, `{at: `+end+`, reconnect: a}`)
	}
	cutFor("8s").forSeeds(t, func(run played) {
		assert.Empty(t, run.times(trace.ProcessDown, "", "a"))
		run.onceBetween(t, trace.CopyUpdated, "a", 8, 25)
	}, pullsA)
	// The kubelet starts it again 0, 10, 30, 70 and 150 s after its exit, and then it waits for its own old lock.
	cutFor("100s").forSeeds(t, func(run played) {
		exit := run.onceBetween(t, trace.ProcessDown, "a", 10, 12)
		back := run.onceBetween(t, trace.ProcessUp, "a", exit+150+15, exit+150+20)
		run.onceBetween(t, trace.ClusterReady, "a", back, back+1)
		run.onceBetween(t, trace.CopyUpdated, "a", back, back+1)
		assert.Equal(t, perCluster{"a": 2}, run.servingAt("web", back), "its pods ran on")
	}, pullsA)
	cutFor("100s").forSeeds(t, func(run played) {
		assert.Empty(t, run.times(trace.ProcessDown, "", "a"))
		assert.Len(t, run.times(trace.ClusterNotReady, "", "a"), 1)
		run.onceBetween(t, trace.ClusterReady, "a", 100, 171)
	}, pullsA, "karmada.flags.leader-elect=false")
}

func TestAnAgentThatIsDiallingGetsThroughWhenPacketsFlowAgain(t *testing.T) {
	// Its starts are 0, 40, 90 and 160 s after its exit at 10 to 12 s, and each dials for 30 s.
	webStory().then(`{at: 0s, disconnect: {cluster: a, mode: drop}}`, `{at: 180s, reconnect: a}`).forSeeds(t, func(run played) {
		run.onceBetween(t, trace.ProcessUp, "a", 195, 210)
	}, pullsA)
}

func TestARecoveredPullClusterIsReadyWithoutTheSuccessThreshold(t *testing.T) {
	story := webStory().then(`{at: 0s, fail: a}`, `{at: 300s, recover: a}`)
	const slowToTrust = "karmada.flags.cluster-success-threshold=2m"
	story.play(t, slowToTrust, pullsA).onceBetween(t, trace.ClusterReady, "a", 320, 325)
	story.play(t, slowToTrust).onceBetween(t, trace.ClusterReady, "a", 420, 431)
}

func TestAnAgentsRestartIsSeenOnlyPastTheGracePeriod(t *testing.T) {
	restartFor := func(downtime string) storyline {
		return webStory().then(`{at: 0s, restart: {component: agent, cluster: a, downtime: ` + downtime + `}}`)
	}
	restartFor("5s").forSeeds(t, func(run played) { assert.Empty(t, run.times(trace.ClusterNotReady, "", "a")) }, pullsA)
	restartFor("1m").forSeeds(t, func(run played) {
		run.onceBetween(t, trace.ClusterNotReady, "a", 29, 45.5)
		run.onceBetween(t, trace.ClusterReady, "a", 75, 80)
	}, pullsA)
}

func TestARestartedManagerBelievesItsFirstProbeAndForgetsItsBackOff(t *testing.T) {
	restart := `{at: 610s, restart: {component: controller-manager, downtime: 5s}}`
	run := webStory(webTo("p", "a")).then(`{at: 0s, fail: a}`, `{at: 50s, scale: {workload: web, replicas: 3}}`,
		`{at: 620s, recover: a}`, `{at: 620s, fail: b}`, restart).play(t)
	up := run.onceBetween(t, trace.ProcessUp, "", 630, 635)
	run.onceBetween(t, trace.ClusterReady, "a", up, up+1)
	run.onceBetween(t, trace.ClusterNotReady, "b", up, up+1)
	assert.Equal(t, perCluster{"a": 3}, run.copiesOf("web", up+1))
}

func TestAControlPlaneOutageLeavesPodsAloneAndCanTakePullClustersOut(t *testing.T) {
	run := webStory(webTo("p", "a, b")).then(`{at: 0s, controlPlaneOutage: 200s}`, `{at: 10s, scale: {workload: web, replicas: 9}}`).play(t, pullsA)
	assert.Contains(t, run.warningCodes(), "step-failed")
	assert.Equal(t, perCluster{"a": 2, "b": 2}, run.servingAt("web", theEnd))
	assert.Empty(t, run.times(trace.PodsLost, "", ""))
	// The manager is back at about 217 s, but the agent not before its start 310 s after its exit.
	run.onceBetween(t, trace.ClusterNotReady, "a", 255, 266)
	run.onceBetween(t, trace.ClusterReady, "a", 335, 343)
	assert.Empty(t, run.times(trace.ClusterNotReady, "", "b"))
}

func TestAReadyConditionSetByHandLastsUntilTheNextProbe(t *testing.T) {
	webStory().then(`{at: 0s, condition: {cluster: a, type: Ready, status: "False"}}`).forSeeds(t, func(run played) {
		run.onceBetween(t, trace.ClusterReady, "a", 0, 10.5)
		assert.Empty(t, run.taintsAt(0, theEnd))
	})
}

func TestTheAutomaticTaintsArePutRight(t *testing.T) {
	const key = "cluster.karmada.io/not-ready"
	run := webStory().then(`{at: 0s, fail: a}`, `{at: 60s, untaint: {cluster: a, key: `+key+`}}`, `{at: 60s, taint: {cluster: b, key: `+key+`, effect: NoSchedule}}`).play(t)
	run.onceBetween(t, trace.TaintRemoved, "a", 60, 61)
	assert.Equal(t, []string{key + ":NoSchedule"}, run.taintsAt(0, 61))
	run.onceBetween(t, trace.TaintRemoved, "b", 60, 61)
}

func TestANewSyncModeGetsAWarning(t *testing.T) {
	assert.Contains(t, webStory().then(patchAt("1s", "Cluster/a", "syncMode: Pull")).play(t).warningCodes(), "sync-mode-changed")
	assert.NotContains(t, webStory().then(patchAt("1s", "Cluster/a", "region: east")).play(t, pullsA).warningCodes(), "sync-mode-changed")
}
