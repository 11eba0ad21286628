package figure

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// failedSecondBySecond follows the manual: in every second it deals the requests out to the clusters.
func failedSecondBySecond(run *trace.Trace, w *trace.Workload) (failed float64) {
	t := w.Traffic
	believed, lastAlive := make([]int, len(run.Clusters)), make([]time.Duration, len(run.Clusters))
	for at := time.Duration(0); at < t.Until; at += time.Second {
		serving, _ := countsAt(w.Serving, at)
		endpoints := 0
		for i, cluster := range run.Clusters {
			state := series.ValueAt(cluster.State, at)
			if state != trace.Failed {
				lastAlive[i] = at
			}
			fresh := state != trace.Failed || at-lastAlive[i] > t.Reroute
			if t.MultiClusterService != "" {
				fresh = state == trace.Up
			}
			if fresh && provides(t, &cluster) {
				believed[i] = serving[int32(i)]
			}
			endpoints += believed[i]
		}
		rate := float64(valueAt(t.Rate, at)) / 1000
		failed += rate
		for i, pods := range believed {
			for range min(pods, serving[int32(i)]) {
				failed -= min(rate/float64(endpoints), float64(t.PerPod)/1000)
			}
		}
	}
	return failed
}

func TestFailedRequestsEqualTheObviousWay(t *testing.T) {
	var total float64
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := trace.Workload{Traffic: &trace.Traffic{
			Rate:   []trace.Point[int64]{{Value: 100_000}, tracetest.Value(50, random.Int64N(300_000))},
			PerPod: 1 + random.Int64N(50_000), Reroute: time.Duration(random.IntN(30)) * time.Second, Until: 110 * time.Second,
		}}
		if seed%2 == 0 {
			w.Traffic.MultiClusterService = "web"
		}
		run := runOf()
		if seed%4 == 0 {
			w.Traffic.Providers = []string{run.Clusters[0].Name, run.Clusters[2].Name}
		}
		for i := range run.Clusters {
			run.Clusters[i].State = []trace.Point[string]{{Value: trace.Up}}
			w.Serving = append(w.Serving, set(0, int32(i), random.Int32N(5)))
		}
		for at := 1; at < 100; at += 1 + random.IntN(15) {
			cluster, state, pods := random.Int32N(3), []string{trace.Up, trace.Failed, trace.Disconnected}[random.IntN(3)], random.Int32N(5)
			if state == trace.Failed {
				pods = 0
			}
			run.Clusters[cluster].State = append(run.Clusters[cluster].State, tracetest.Value(float64(at), state))
			w.Serving = append(w.Serving, set(float64(at), cluster, pods))
		}
		failed := failedRequests(run, &w)
		require.InDelta(t, math.Ceil(failedSecondBySecond(run, &w)-1e-7), failed, 0, "seed %d", seed)
		total += failed
	}
	require.Positive(t, total)
}
