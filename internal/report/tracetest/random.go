package tracetest

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// Random makes a run that is well formed and makes no sense: its series move freely, on whole seconds,
// with repeated values and several changes at one time.
func Random(seed uint64) *trace.Trace {
	dice := rand.New(rand.NewPCG(seed, 0))
	run := &trace.Trace{Scenario: "random", Karmada: "v1.18", Seed: seed, Duration: time.Duration(dice.IntN(60)) * time.Second, Clusters: Clusters(1 + dice.IntN(8))}
	times := func() (all []time.Duration) {
		for at := time.Duration(0); at <= run.Duration && dice.IntN(12) > 0; at += time.Duration(dice.IntN(4)*dice.IntN(6)) * time.Second {
			all = append(all, at)
		}
		return all
	}
	changes := func(most int32) (all []trace.Change) {
		for _, at := range times() {
			all = append(all, trace.Change{At: at, Cluster: dice.Int32N(int32(len(run.Clusters))), Count: dice.Int32N(most+2) - 1})
		}
		return all
	}
	amounts := func() (all []trace.Point[int64]) {
		for _, at := range times() {
			all = append(all, trace.Point[int64]{At: at, Value: dice.Int64N(4) * 250})
		}
		return all
	}
	for i := range dice.IntN(4) {
		w := trace.Workload{Name: fmt.Sprint("Deployment/default/w", i), Scheduled: changes(3), Deployed: changes(3), Serving: changes(3), Pending: changes(1), Evicting: changes(0)}
		for _, at := range times() {
			w.Replicas = append(w.Replicas, trace.Point[int32]{At: at, Value: dice.Int32N(4)})
		}
		if dice.IntN(3) == 0 {
			w.Loads = []trace.Load{{Metric: "cpu", Demand: amounts(), Request: amounts(), Target: amounts()}}
		}
		run.Workloads = append(run.Workloads, w)
	}
	if len(run.Workloads) > 1 {
		run.Groups = []trace.Group{{Name: "pair", Workloads: []int32{0, 1}}}
	}
	for _, at := range times() {
		cluster := &run.Clusters[dice.IntN(len(run.Clusters))]
		state := []string{trace.Up, trace.Failed, trace.Disconnected}[dice.IntN(3)]
		cluster.State = append(cluster.State, trace.Point[string]{At: at, Value: state})
		cluster.Ready = append(cluster.Ready, trace.Point[bool]{At: at, Value: state == trace.Up})
		run.Steps = append(run.Steps, trace.Step{At: at, Text: state + " " + cluster.Name})
	}
	return run
}
