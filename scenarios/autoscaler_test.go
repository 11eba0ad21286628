package scenarios_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/model/trace"
)

const halfTheCPU = "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}"

// stagedHPA scales a workload between 2 and 100. The spec may have more fields after its metrics.
func stagedHPA(kind, name, metrics, spec string) string {
	return fmt.Sprintf(`{apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: %s}, spec: {
  scaleTargetRef: {apiVersion: apps/v1, kind: %s, name: %[1]s}, minReplicas: 2, maxReplicas: 100, metrics: [%[3]s], %[4]s}}`, name, kind, metrics, spec)
}

func loadOf(at, demand string) string {
	return "{at: " + at + ", load: {workload: Deployment/web, " + demand + "}}"
}

// balanced has 10 replicas at their target, a number of them in member1.
func balanced(top string, inFirst int, actions ...string) stage {
	return stage{
		top, []string{stagedWeb(10), stagedPolicy("web", inFirst, 10-inFirst, ""), stagedHPA("Deployment", "web", halfTheCPU, "")},
		append([]string{loadOf("0s", "cpu: 500m")}, actions...),
	}
}

func TestAnAutoscalerFollowsTheLoadAndTheRunSettles(t *testing.T) {
	run := balanced("", 5, loadOf("10s", "cpu: 1500m"), loadOf("200s", "cpu: 500m")).play(t)

	require.Equal(t, []int32{10, 20, 30, 10}, run.counts())
	assert.InDelta(t, 17.5, run.countedAt(1), 7.6, "within one period")
	assert.InDelta(t, 492.5, run.countedAt(3), 7.7, "one window after the last high proposal, whose poll was skipped")
	assert.Contains(t, run.details(trace.Autoscaled)[0], "at most double")
	assert.Contains(t, strings.Join(run.details(trace.AutoscalerHeld), ""), "scale-down window")
	assert.True(t, run.Settled)
	assert.Empty(t, run.Warnings)

	load := run.Workloads[0].Loads[0]
	assert.Len(t, load.Demand, 3)
	assert.Equal(t, []trace.Point[int64]{{Value: 100}}, load.Request)
	assert.Equal(t, []trace.Point[int64]{{Value: 50}}, load.Target)
}

func TestARampAtTimeZeroStartsThere(t *testing.T) {
	demand := balanced("", 5, loadOf("0s", "cpu: 1500m, over: 100s")).play(t).Workloads[0].Loads[0].Demand

	require.Len(t, demand, 101)
	for i, point := range demand {
		assert.Equal(t, time.Duration(i)*time.Second, point.At)
		assert.EqualValues(t, 500+10*i, point.Value)
	}
}

func TestEveryMetricType(t *testing.T) {
	const ingress = "describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: web}, metric: {name: hits}"
	for metric, demand := range map[string][2]string{
		"{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 50}}}":                                {"memory: 500Mi", "memory: 750Mi"},
		"{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 200m}}}":                                      {"cpu: 2", "cpu: 3"},
		"{type: ContainerResource, containerResource: {name: cpu, container: app, target: {type: Utilization, averageUtilization: 50}}}": {"cpu: 500m", "cpu: 750m"},
		"{type: Pods, pods: {metric: {name: hits}, target: {type: AverageValue, averageValue: 10}}}":                                     {"metrics: {hits: 100}", "metrics: {hits: 150}"},
		"{type: Object, object: {" + ingress + ", target: {type: AverageValue, averageValue: 10}}}":                                      {"metrics: {hits: 100}", "metrics: {hits: 150}"},
		"{type: Object, object: {" + ingress + ", target: {type: Value, value: 100}}}":                                                   {"metrics: {hits: 100}", "metrics: {hits: 150}"},
	} {
		run := stage{"duration: 40s", []string{stagedWeb(10), evenPolicy, stagedHPA("Deployment", "web", metric, "")}, []string{
			loadOf("0s", demand[0]), loadOf("10s", demand[1]),
		}}.play(t)

		require.Greater(t, len(run.counts()), 1, metric)
		assert.Equal(t, []int32{10, 15}, run.counts()[:2], metric)
	}
}

func TestAFailingMetricAllowsOnlyScalingUp(t *testing.T) {
	const unserved = ", {type: Pods, pods: {metric: {name: hits}, target: {type: AverageValue, averageValue: 10}}}"
	for demand, want := range map[string][]int32{"cpu: 750m": {10, 15}, "cpu: 200m": {10}} {
		run := stage{"duration: 1h", []string{stagedWeb(10), evenPolicy, stagedHPA("Deployment", "web", halfTheCPU+unserved, "")}, []string{
			loadOf("0s", "cpu: 500m"), loadOf("1s", demand),
		}}.play(t)

		assert.Equal(t, want, run.counts(), demand)
		assert.Contains(t, run.warningCodes(), "autoscaler-without-load")
	}
}

func TestWhatABlindAutoscalerDoes(t *testing.T) {
	dead := []string{"{at: 10s, fail: member1}"}
	cutOffAndIdle := []string{"{at: 10s, disconnect: member1}", loadOf("11s", "cpu: 200m")}
	for _, c := range []struct {
		policy  string
		inFirst int
		actions []string
		want    []int32
	}{
		{"off", 5, dead, []int32{10, 20}},
		{"off", 9, dead, []int32{10, 20, 40, 80, 100}},
		{"off", 5, cutOffAndIdle, []int32{10, 4}},
		{"hold", 9, dead, []int32{10}},
		{"hold", 5, dead, []int32{10, 20}},
		{"noScaleDown", 5, dead, []int32{10, 20}},
		{"noScaleDown", 5, cutOffAndIdle, []int32{10}},
		{"countAsMissing", 5, dead, []int32{10}},
		{"countAsMissing", 5, cutOffAndIdle, []int32{10}},
	} {
		run := balanced("duration: 6m\nkarmada: {proposals: {autoscalerWhenBlind: "+c.policy+"}}", c.inFirst, c.actions...).play(t)
		assert.Equal(t, c.want, run.counts(), "%+v", c)
	}
}

func TestPodsWithoutSamplesDampTheAutoscaler(t *testing.T) {
	run := balanced("", 5, "{at: 1s, metricsOutage: member1}", loadOf("2s", "cpu: 1"), "{at: 100s, metricsRestored: member1}").play(t)

	require.Equal(t, []int32{10, 20}, run.counts())
	assert.InDelta(t, 107.5, run.countedAt(1), 7.6)
}

func TestAnAutoscalerSleepsThroughARecovery(t *testing.T) {
	run := balanced("", 5, `{at: 10s, disconnect: "*"}`, loadOf("30s", "cpu: 1"), `{at: 200s, reconnect: "*"}`).play(t)

	failures := run.eventsOf(trace.AutoscalerError, "", "")
	require.Len(t, failures, 1)
	require.Equal(t, []int32{10, 20}, run.counts())
	assert.InDelta(t, 327.7, run.countedAt(1)-failures[0].At.Seconds(), 0.5, "the sixteenth retry")
}

func TestLostPacketsHoldUpEveryAutoscaler(t *testing.T) {
	const elsewhere = `{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: api},
  spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: api}], placement: {clusterAffinity: {clusterNames: [member2]}}}}`
	reaction := func(mode string) float64 {
		s := balanced("karmada: {flags: {cluster-failure-threshold: 1h}}", 5, "{at: 0s, load: {workload: Deployment/api, cpu: 200m}}",
			"{at: 1s, disconnect: {cluster: member1, mode: "+mode+"}}", "{at: 17s, load: {workload: Deployment/api, cpu: 400m}}")
		s.objects = append(s.objects, stagedWorkload("Deployment", "api", 4), elsewhere, stagedHPA("Deployment", "api", halfTheCPU, ""))
		moves := s.play(t).eventsOf(trace.Autoscaled, "", "")
		require.Len(t, moves, 1)
		return moves[0].At.Seconds()
	}
	assert.Less(t, reaction("refuse"), 33.0)
	assert.Greater(t, reaction("drop"), 64.0)
}

func TestARestartStartsTheWindowAgain(t *testing.T) {
	run := balanced("", 5, loadOf("1s", "cpu: 200m"), "{at: 200s, restart: controller-manager}").play(t)

	require.Equal(t, []int32{10, 4}, run.counts())
	assert.Greater(t, run.countedAt(1), 505.0)
}

func TestAStatefulSetsPodsShareTheirSamples(t *testing.T) {
	// The pods in member1 have no samples of their own, and pass for their namesakes in member2.
	run := stage{"", []string{stagedWorkload("StatefulSet", "web", 10), evenPolicy, stagedHPA("StatefulSet", "web", halfTheCPU, "")}, []string{
		"{at: 0s, load: {workload: StatefulSet/web, cpu: 500m}}", "{at: 1s, metricsOutage: member1}", "{at: 2s, load: {workload: StatefulSet/web, cpu: 1}}",
	}}.play(t)

	require.Greater(t, len(run.counts()), 1)
	assert.Equal(t, []int32{10, 20}, run.counts()[:2])
}

func TestTwoAutoscalersOfOneWorkloadBothFail(t *testing.T) {
	s := balanced("", 5, loadOf("10s", "cpu: 1"))
	s.objects = append(s.objects, strings.Replace(s.objects[2], "{name: web}", "{name: second}", 1))
	run := s.play(t)

	assert.Equal(t, []int32{10}, run.counts())
	assert.Contains(t, run.warningCodes(), "autoscaler-cannot-work")
}

func stagedCron(target, rules string) string {
	return "{apiVersion: autoscaling.karmada.io/v1alpha1, kind: CronFederatedHPA, metadata: {name: clock}, spec: {scaleTargetRef: {name: web, " +
		target + "}, rules: [" + rules + "]}}"
}

func TestCronRules(t *testing.T) {
	nightly := stagedCron("apiVersion: apps/v1, kind: Deployment",
		`{name: night, schedule: "1 * * * *", targetReplicas: 0}, {name: day, schedule: "5 * * * *", targetReplicas: 6}`)
	objects := []string{stagedWeb(4), evenPolicy, nightly}

	run := stage{"duration: 70m", objects, nil}.play(t)
	require.Equal(t, []int32{4, 0, 6, 0, 6}, run.counts())
	assert.InDelta(t, 3900, run.countedAt(4), 0.1)

	run = stage{"duration: 10m\nkarmada: {version: v1.14.5}", objects, nil}.play(t)
	assert.Equal(t, []int32{4, 0}, run.counts())
	assert.Contains(t, run.warningCodes(), "cron-from-zero")

	run = stage{"duration: 10m", objects, []string{"{at: 50s, controlPlaneOutage: 20s}"}}.play(t)
	assert.Equal(t, []int32{4, 6}, run.counts(), "a missed firing is not made up")

	run = stage{"", objects, nil}.play(t)
	assert.True(t, run.Settled)
	assert.Contains(t, run.warningCodes(), "cron-without-duration")
}

func TestACronRuleMovesAnAutoscalersBounds(t *testing.T) {
	s := balanced("duration: 10m", 5)
	s.objects = append(s.objects, stagedCron("apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA",
		`{name: peak, schedule: "1 * * * *", targetMinReplicas: 30}, {name: crossed, schedule: "2 * * * *", targetMaxReplicas: 20}`))
	run := s.play(t)

	require.Equal(t, []int32{10, 30}, run.counts())
	assert.InDelta(t, 60, run.countedAt(1), 0.3, "the change starts a pass at once")
	assert.Contains(t, run.warningCodes(), "cron-rule-failed")
}

func inMembers(top, metadata string, actions ...string) stage {
	const hpa = `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 1, maxReplicas: 20, metrics: [` + halfTheCPU + `]}}`
	const everywhere = `{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: hpa},
  spec: {resourceSelectors: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler}], placement: {}}}`
	return stage{top, []string{stagedWorkload("Deployment", "web"+metadata, 4), evenPolicy, hpa, everywhere}, append([]string{loadOf("0s", "cpu: 200m")}, actions...)}
}

const retained = `, labels: {resourcetemplate.karmada.io/retain-replicas: "true"}`

func TestAutoscalersInsideMembers(t *testing.T) {
	total := func(run played) int32 { return run.deployedAt(time.Hour)[0] + run.deployedAt(time.Hour)[1] }
	doubled := loadOf("10s", "cpu: 400m")

	run := inMembers("duration: 2m", "", doubled).play(t)
	assert.Greater(t, len(run.eventsOf(trace.Autoscaled, "", "")), 10, "Karmada undoes each move")
	assert.Contains(t, run.warningCodes(), "replicas-not-retained")

	run = inMembers("", retained, doubled).play(t)
	assert.GreaterOrEqual(t, total(run), int32(8))
	assert.Equal(t, []int32{4}, run.counts())
	assert.True(t, run.Settled)
	assert.Empty(t, run.Warnings)

	run = inMembers("", retained, "{at: 1s, disconnect: member1}", doubled).play(t)
	assert.Greater(t, run.deployedAt(time.Hour)[0], int32(2), "it needs no control plane")

	run = inMembers(`karmada: {flags: {controllers: "*,hpaScaleTargetMarker,deploymentReplicasSyncer"}}`, "", doubled).play(t)
	assert.GreaterOrEqual(t, total(run), int32(8))
	assert.Equal(t, total(run), run.counts()[len(run.counts())-1])
	assert.Empty(t, run.Warnings)
}

// troubled has two autoscaled workloads under random loads and faults, of which the last may never be mended.
func troubled(seed uint64) stage {
	const behavior = "behavior: {scaleUp: {stabilizationWindowSeconds: 30}, scaleDown: {policies: [{type: Pods, value: 2, periodSeconds: 60}]}}"
	random := rand.New(rand.NewPCG(seed, 0))
	s := balanced("karmada: {version: "+[]string{"v1.14", "v1.18"}[seed%2]+"}", 1+random.IntN(9))
	switch seed % 3 {
	case 1:
		s.objects[2] = stagedHPA("Deployment", "web", halfTheCPU, behavior)
	case 2:
		s = inMembers(s.top, retained)
	}
	s.objects = append(s.objects, stagedWorkload("Deployment", "api", 4), strings.ReplaceAll(evenPolicy, "web", "api"), stagedHPA("Deployment", "api", halfTheCPU, ""))
	s.actions = append(s.actions, "{at: 0s, load: {workload: Deployment/api, cpu: 200m}}")
	for at := 1; at < 3000; at += 1 + random.IntN(700) {
		member := fmt.Sprint("member", 1+random.IntN(2))
		pairs := [][2]string{
			{"fail: " + member, "recover: " + member},
			{"disconnect: " + member, "reconnect: " + member},
			{"disconnect: {mode: drop, cluster: " + member + "}", "reconnect: " + member},
			{"metricsOutage: " + member, "metricsRestored: " + member},
			{"crash: {workload: Deployment/web, cluster: " + member + "}", "heal: Deployment/web"},
			{"restart: controller-manager", "scale: {workload: Deployment/web, replicas: 7}"},
			{"patch: {object: FederatedHPA/api, merge: {spec: {minReplicas: 6}}}", "patch: {object: FederatedHPA/api, merge: {spec: {minReplicas: 1}}}"},
		}
		pair := pairs[random.IntN(len(pairs))]
		s.actions = append(s.actions, fmt.Sprintf("{at: %d, %s}", at, pair[0]),
			fmt.Sprintf(`{at: %d, load: {workload: "Deployment/*", cpu: %dm}}`, at+random.IntN(400), 100+random.IntN(900)))
		if at < 2500 {
			s.actions = append(s.actions, fmt.Sprintf("{at: %d, %s}", at+1+random.IntN(400), pair[1]))
		}
	}
	return s
}

const troubledSeeds = 24

func TestSkippingAnAutoscalersIdlePollsChangesNothing(t *testing.T) {
	uncaused := func(run *trace.Trace) []trace.Event {
		events := slices.Clone(run.Events)
		for i := range events {
			events[i].Cause = 0
		}
		return events
	}
	moves := 0
	for seed := range uint64(troubledSeeds) {
		world := troubled(seed).world(t)
		skipping := playWorld(t, world, seed)
		polling, err := model.Run(t.Context(), world, model.Options{Seed: seed, Events: true, EveryPoll: true})

		require.NoError(t, err)
		require.Equal(t, polling.Duration, skipping.Duration, "seed %d", seed)
		require.Equal(t, uncaused(polling), uncaused(skipping.Trace), "seed %d", seed)
		moves += len(skipping.eventsOf(trace.Autoscaled, "", ""))
	}
	assert.Greater(t, moves, 10*troubledSeeds)
}

func TestNoAutoscalerMovesAfterARunHasSettled(t *testing.T) {
	settled := 0
	for seed := range uint64(troubledSeeds) {
		world := troubled(seed).world(t)
		if short := playWorld(t, world, seed); short.Settled {
			settled++
			longer := *world
			longer.Duration = short.Duration + time.Hour
			assert.Equal(t, len(short.eventsOf(trace.Autoscaled, "", "")), len(playWorld(t, &longer, seed).eventsOf(trace.Autoscaled, "", "")), "seed %d", seed)
		}
	}
	assert.Greater(t, settled, troubledSeeds*2/3)
}

func BenchmarkAutoscalerIdleMonth(b *testing.B) {
	world := balanced("duration: 30d", 5, loadOf("1h", "cpu: 1"), loadOf("20d", "cpu: 500m")).world(b)
	for b.Loop() {
		_, err := model.Run(b.Context(), world, model.Options{})
		require.NoError(b, err)
	}
}
