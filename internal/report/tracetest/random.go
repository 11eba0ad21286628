package tracetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// Random makes a run that is well formed and makes no sense: its series move freely, on whole seconds,
// with repeated values and several changes at one time.
func Random(seed uint64) *trace.Trace {
	random := rand.New(rand.NewPCG(seed, 0))
	run := &trace.Trace{Scenario: "random", Karmada: "v1.18", Seed: seed, Duration: time.Duration(random.IntN(60)) * time.Second, Clusters: Clusters(1 + random.IntN(8))}
	times := func() (all []time.Duration) {
		for at := time.Duration(0); at <= run.Duration && random.IntN(12) > 0; at += time.Duration(random.IntN(4)*random.IntN(6)) * time.Second {
			all = append(all, at)
		}
		return all
	}
	changes := func(most int32) (all []trace.Change) {
		for _, at := range times() {
			all = append(all, trace.Change{At: at, Cluster: random.Int32N(int32(len(run.Clusters))), Count: random.Int32N(most+2) - 1})
		}
		return all
	}
	amounts := func() (all []trace.Point[int64]) {
		for _, at := range times() {
			all = append(all, trace.Point[int64]{At: at, Value: random.Int64N(4) * 250})
		}
		return all
	}
	for i := range random.IntN(4) {
		w := trace.Workload{Name: fmt.Sprint("Deployment/default/w", i), Scheduled: changes(3), Deployed: changes(3), Serving: changes(3), Pending: changes(1), Evicting: changes(0)}
		for _, at := range times() {
			w.Replicas = append(w.Replicas, trace.Point[int32]{At: at, Value: random.Int32N(4)})
		}
		if random.IntN(3) == 0 {
			w.Loads = []trace.Load{{Metric: "cpu", Demand: amounts(), Request: amounts(), Target: amounts()}}
		}
		run.Workloads = append(run.Workloads, w)
	}
	if len(run.Workloads) > 1 {
		run.Groups = []trace.Group{{Name: "pair", Workloads: []int32{0, 1}}}
	}
	for _, at := range times() {
		cluster := &run.Clusters[random.IntN(len(run.Clusters))]
		state := []string{trace.Up, trace.Failed, trace.Disconnected}[random.IntN(3)]
		cluster.State = append(cluster.State, trace.Point[string]{At: at, Value: state})
		cluster.Ready = append(cluster.Ready, trace.Point[bool]{At: at, Value: state == trace.Up})
		run.Steps = append(run.Steps, trace.Step{At: at, Text: state + " " + cluster.Name})
	}
	for i := range run.Workloads {
		w := &run.Workloads[i]
		for _, change := range w.Serving {
			change.Count = min(change.Count, random.Int32N(3))
			w.ServingNewest = append(w.ServingNewest, change)
		}
		for _, at := range times() {
			w.ReportedReady = append(w.ReportedReady, trace.Point[int32]{At: at, Value: random.Int32N(4)})
		}
	}
	return run
}

// WideFleet makes a run that is hard to compress. Each workload is in every cluster, with counts at random;
// a fifth of the clusters die, and each of the others takes more replicas at a moment of its own.
func WideFleet(workloads, clusters int) *trace.Trace {
	run, random := Fleet(0, clusters), rand.New(rand.NewPCG(1, 2))
	for i := range workloads {
		w := trace.Workload{Name: fmt.Sprint("Deployment/default/app-", i), Replicas: []trace.Point[int32]{{}}}
		for cluster := range int32(clusters) {
			w.Serving = append(w.Serving, Set(0, cluster, 1+random.Int32N(9)))
			w.Replicas[0].Value += w.Serving[cluster].Count
		}
		w.Scheduled, w.Deployed = slices.Clone(w.Serving), slices.Clone(w.Serving)
		moved := time.Minute + time.Duration(random.Int64N(int64(50*time.Minute)))
		for cluster := int32(0); cluster < int32(clusters); cluster += 5 {
			w.Serving = append(w.Serving, Set(20, cluster, trace.None))
			w.Scheduled = append(w.Scheduled, trace.Change{At: moved, Cluster: cluster, Count: trace.None})
		}
		sent, ready := moved, moved+5*time.Second
		for cluster := range int32(clusters) {
			if cluster%5 == 0 {
				continue
			}
			count := w.Serving[cluster].Count + 1 + random.Int32N(3)
			sent, ready = sent+time.Duration(random.Int64N(1e8)), ready+time.Duration(random.Int64N(1e9))
			w.Scheduled = append(w.Scheduled, trace.Change{At: moved, Cluster: cluster, Count: count})
			w.Deployed = append(w.Deployed, trace.Change{At: sent, Cluster: cluster, Count: count})
			w.Serving = append(w.Serving, trace.Change{At: ready, Cluster: cluster, Count: count})
		}
		run.Workloads = append(run.Workloads, w)
	}
	return run
}
