package model_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/scenario/load"
)

var limitWorlds = flag.Uint64("limit-worlds", 40, "how many random worlds of each sort TestEveryOutageHasALimitThatShortensIt plays")

// rareCauses are later worlds, each with a cause that the first few lack or with a timer that sets no length.
var rareCauses = map[string][]uint64{"worlds": {240, 446, 666, 801, 880}, "evictions": {171, 309, 334, 386, 453, 625}}

// drawCrowd has enough workloads behind one tight flag for queues to form, which the other random worlds lack.
func drawCrowd(seed uint64) *sketch {
	s := newSketch(seed)
	tight := s.pick("resource-eviction-rate: 0.3", "rate-limiter-qps: 0.5, rate-limiter-bucket-size: 1, resource-eviction-rate: 100",
		"kube-api-qps: 3, kube-api-burst: 3", "cluster-api-qps: 0.3, cluster-api-burst: 1", "scheduler: {kube-api-qps: 0.5, kube-api-burst: 1}",
		"concurrent-work-syncs: 1", "cluster-status-update-frequency: 2m", "cluster-monitor-grace-period: 2m")
	s.karmada = fmt.Sprintf(`version: %s, featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, %s}`,
		s.pick("v1.16.0", "v1.17", "v1.18.1", "v1.18", "v1.19"), tight)
	for _, name := range []string{"a", "b", "c"} {
		s.clusters = append(s.clusters, fmt.Sprintf("{name: %s, syncMode: %s, timing: {memberRequest: %s}}", name, s.pick("Push", "Push", "Pull"), s.pick("5ms", "2s")))
	}
	s.add("taint-while-down.yaml", karmadaPolicy("PropagationPolicy", "all", fmt.Sprintf(
		"resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}, {apiVersion: v1, kind: ConfigMap}], placement: {%s, %s%s}",
		"clusterAffinities: [{affinityName: first, clusterNames: ["+s.pick("a", "a, b")+"]}, {affinityName: second, clusterNames: [c]}]", placeEvenly,
		s.pick("", ", clusterTolerations: [{key: example.com/down, operator: Exists, effect: NoExecute, tolerationSeconds: 50}]"))))
	s.add(fmt.Sprintf("{count: %d, manifests: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}]}", 15+s.IntN(15)))
	s.add(fmt.Sprintf("{count: %d, manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}]}", 1+s.IntN(15)))
	s.at(10, fmt.Sprintf("fail: {cluster: %s, mode: %s}", s.pick("a", "[a, b]"), s.pick("refuse", "refuse", "drop")))
	return s
}

// lifted gives the settings that take a limit away, or none for one that no setting governs.
func lifted(fleet lever.Fleet, workload string, limit *explain.Limit) []load.Setting {
	fully := func(l lever.Lever) []load.Setting { return lever.Settings(l.At(l.Rungs)) }
	switch {
	case limit.Name == "leader-elect-lease-duration":
		return []load.Setting{{Path: "karmada.flags.leader-elect", Value: "false"}}
	case limit.Kind == explain.ByFlag:
		return fully(fleet.Flag(limit.Name, lever.Quicker(limit.Name)))
	case limit.Kind == explain.ByStartup:
		return []load.Setting{{Path: "clusters.*.podStartup", Value: "0s"}}
	case limit.Name == explain.TaintToleration:
		return fully(fleet.Tolerations([]string{workload}, lever.Down))
	case limit.Name == explain.ApplicationToleration:
		return fully(fleet.ApplicationFailover([]string{workload}, 1))
	}
	return nil
}

// partOf measures the part of the time that a limit lies in. That is told without the holds, so it is a witness of its own.
func partOf(limit *explain.Limit, parts *explain.Parts) float64 {
	detection := []string{"cluster-failure-threshold", "cluster-status-update-frequency", "cluster-monitor-grace-period", "cluster-monitor-period"}
	switch {
	case limit.Kind == explain.ByStartup:
		return parts.Startup
	case limit.Kind == explain.ByToleration:
		return parts.Toleration
	case slices.Contains(detection, limit.Name):
		return parts.Detection
	case limit.Queue == "eviction-worker":
		return parts.Queueing
	case limit.Name == "leader-elect-lease-duration":
		return parts.Seconds
	}
	return parts.Scheduling + parts.Blocked
}

func TestEveryOutageHasALimitThatShortensIt(t *testing.T) {
	t.Parallel()
	lifts, all := map[string]int{}, true
	for name, draw := range map[string]func(uint64) *sketch{
		"worlds": func(seed uint64) *sketch { return drawWorld(seed).sketch }, "evictions": drawEvictions, "crowds": drawCrowd,
	} {
		ran := false
		t.Run(name, func(t *testing.T) {
			ran = eachSeed(t, *limitWorlds, func(t *testing.T, seed uint64) { checkLimits(t, draw(seed), seed, lifts) })
			for _, seed := range rareCauses[name] {
				t.Run(fmt.Sprint("rare ", seed), func(t *testing.T) { checkLimits(t, draw(seed), seed, lifts) })
			}
		})
		all = all && ran
	}
	t.Log("lifted: ", lifts)
	for _, name := range []string{
		"resource-eviction-rate", "rate-limiter-qps", "kube-api-qps", "cluster-api-qps", "concurrent-work-syncs", "cluster-failure-threshold",
		"cluster-status-update-frequency", "cluster-monitor-grace-period", "graceful-eviction-timeout", "podStartup", explain.TaintToleration,
	} {
		assert.True(t, !all || lifts[name] > 0, "%s was never the longest part, so the worlds do not test it", name)
	}
}

// checkLimits lifts a limit only for a workload's first outage, as the run is no longer the same after it.
func checkLimits(t *testing.T, drawn *sketch, seed uint64, lifts map[string]int) {
	const instant = 3 * time.Second
	loaded := drawn.load(t)
	// A run that goes on for hours shows nothing new.
	play := func(loaded *load.Scenario) *outcome.Run {
		world := *loaded.World
		world.Duration = min(world.Steps[len(world.Steps)-1].At, time.Hour) + 15*time.Minute
		return outcome.Measure(mustPlay(t, &world, seed, plainly).Trace)
	}
	run, replays := play(loaded), map[string]*outcome.Run{}
	account := func(run *outcome.Run, name string, at time.Duration) *explain.Account {
		a, err := explain.AccountFor(run, name, at, loaded.Analysis)
		require.NoError(t, err)
		return a
	}
	for i := range run.Workloads {
		name := run.Workloads[i].Name
		outages := figure.Shortages(figure.Segments(run.Trace, &run.Workloads[i]), figure.Segment.Degraded)
		if len(outages) == 0 {
			continue
		}
		whole, sum := account(run, name, run.Duration), 0.0
		for _, limit := range whole.Limits {
			sum += limit.Seconds
			assert.NotEmpty(t, limit.Awaited, "%s: %+v", name, limit)
			if limit.Kind == explain.ByOther {
				assert.Less(t, limit.Seconds, max(instant.Seconds()*float64(len(outages)), whole.Degraded.Seconds/4), "%s: time without a cause, of %v", name, whole.Degraded.Seconds)
			}
		}
		assert.InDelta(t, whole.Degraded.Seconds, sum, 0.01, "%s: the limits do not add up", name)

		first := account(run, name, outages[0].To)
		if len(first.Limits) == 0 || first.Limits[0].Seconds < instant.Seconds() {
			continue
		}
		limit := &first.Limits[0]
		settings := lifted(lever.Fleet{Scenario: loaded}, name, limit)
		if len(settings) == 0 {
			continue
		}
		key := fmt.Sprint(settings)
		if replays[key] == nil {
			changed, err := loaded.With(t.Context(), load.Variant{Settings: settings})
			require.NoError(t, err)
			replays[key] = play(changed)
		}
		lifts[limit.Name]++
		until := outages[0].To
		for _, outage := range figure.Shortages(figure.Segments(replays[key].Trace, &replays[key].Workloads[i]), figure.Segment.Degraded) {
			if outage.To > outages[0].From {
				until = min(until, outage.To)
				break
			}
		}
		after := account(replays[key], name, until)
		assert.Less(t, partOf(limit, &after.Degraded), partOf(limit, &first.Degraded)-0.5, "%s with %v, by %v: %s", name, settings, until, first.Bottleneck)
	}
}
