// Package tracetest builds traces for the tests of figures and renderings.
package tracetest

import (
	"fmt"
	"math"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// At converts seconds.
func At(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }

// Set gives a cluster a count from a time on.
func Set(seconds float64, cluster, count int32) trace.Change {
	return trace.Change{At: At(seconds), Cluster: cluster, Count: count}
}

// Value gives a series a value from a time on.
func Value[V bool | int32 | int64 | string | []string](seconds float64, value V) trace.Point[V] {
	return trace.Point[V]{At: At(seconds), Value: value}
}

// Clusters makes healthy clusters, named from member1 up.
func Clusters(count int) []trace.Cluster {
	clusters := make([]trace.Cluster, count)
	for i := range clusters {
		clusters[i] = trace.Cluster{
			Name: fmt.Sprint("member", i+1), State: []trace.Point[string]{{Value: trace.Up}}, Ready: []trace.Point[bool]{{Value: true}},
		}
	}
	return clusters
}

// Steady makes a Deployment that serves from one cluster throughout.
func Steady(name string, cluster, replicas int32) trace.Workload {
	start := func() []trace.Change { return []trace.Change{Set(0, cluster, replicas)} }
	return trace.Workload{
		Name: "Deployment/default/" + name, Replicas: []trace.Point[int32]{{Value: replicas}},
		Scheduled: start(), Deployed: start(), Serving: start(),
	}
}

// Moved makes a Deployment of 2 replicas whose cluster dies at 20 s, and which is evicted at a later time.
func Moved(name string, from, to int32, evicted float64) trace.Workload {
	w := Steady(name, from, 2)
	w.Scheduled = append(w.Scheduled, Set(evicted, from, trace.None), Set(evicted+0.03, to, 2))
	w.Deployed = append(w.Deployed, Set(evicted+0.1, to, 2))
	w.Serving = append(w.Serving, Set(20, from, trace.None), Set(evicted+5.1, to, 2))
	w.Evicting = []trace.Change{Set(evicted, from, 0), Set(evicted+5.2, from, trace.None)}
	return w
}

// Failover makes a run in which member1 dies at 20 s, and web serves from member2 46.3 s later.
func Failover() *trace.Trace {
	const taint = "cluster.karmada.io/not-ready:NoSchedule"
	run := &trace.Trace{
		Scenario: "failover", Description: "Does it move?", Karmada: "v1.18", Seed: 1, Duration: 2 * time.Minute, Settled: true,
		Clusters: Clusters(2), Workloads: []trace.Workload{Moved("web", 0, 1, 61.2)},
		Steps: []trace.Step{{At: At(20), Text: "fail member1", Event: 1}},
	}
	dead := &run.Clusters[0]
	dead.State = append(dead.State, Value(20, trace.Failed))
	dead.Ready = append(dead.Ready, Value(61.1, false))
	dead.Taints = []trace.Point[[]string]{{}, Value(61.15, []string{taint})}
	add := func(seconds float64, cause trace.EventID, component string, reason trace.Reason, workload, cluster int32, detail string) {
		run.Events = append(run.Events, trace.Event{
			At: At(seconds), Began: At(seconds - 0.01), Cause: cause, Component: component, Reason: reason,
			Workload: workload, Cluster: cluster, Detail: detail,
		})
	}
	add(20, 0, "timeline", trace.StepPlayed, trace.None, trace.None, "fail member1")
	add(61.1, 1, "cluster-status-controller", trace.ClusterNotReady, trace.None, 0, "False")
	add(61.15, 2, "cluster-controller", trace.TaintAdded, trace.None, 0, taint)
	add(61.2, 3, "taint-manager", trace.Evicted, 0, 0, "Gracefully")
	add(61.23, 4, "scheduler", trace.Scheduled, 0, trace.None, "backup")
	add(66.4, 5, "graceful-eviction-controller", trace.EvictionEnded, 0, 0, trace.EndedHealthy)
	run.Events[3].Fact, run.Events[5].Fact = trace.PurgeGracefully, trace.TaskReplaced
	web := &run.Workloads[0]
	web.Scheduled[1].Cause, web.Scheduled[2].Cause, web.Serving[1].Cause = 4, 5, 1
	return run
}

// Fleet makes a run in which each workload is spread over ten clusters, and a fifth of the clusters die.
func Fleet(workloads, clusters int) *trace.Trace {
	run := &trace.Trace{Scenario: "fleet", Karmada: "v1.18", Duration: time.Hour, Clusters: Clusters(clusters)}
	for i := 0; i < clusters; i += 5 {
		run.Clusters[i].State = append(run.Clusters[i].State, Value(20, trace.Failed))
		run.Steps = append(run.Steps, trace.Step{At: At(20), Text: "fail " + run.Clusters[i].Name})
	}
	for i := range workloads {
		w := trace.Workload{Name: fmt.Sprint("Deployment/default/app-", i), Replicas: []trace.Point[int32]{{Value: 200}}}
		each := func(changes *[]trace.Change, seconds float64, dead, alive int32) {
			for j := range 10 {
				cluster, count := int32((i+j)%clusters), alive
				if cluster%5 == 0 {
					count = dead
				}
				*changes = append(*changes, Set(seconds, cluster, count))
			}
		}
		moved := 60 + float64(i)*0.123456789
		each(&w.Scheduled, 0, 20, 20)
		each(&w.Scheduled, moved, trace.None, 25)
		each(&w.Deployed, 0, 20, 20)
		each(&w.Deployed, moved+0.1, 20, 25)
		each(&w.Serving, 0, 20, 20)
		each(&w.Serving, 20, trace.None, 20)
		each(&w.Serving, moved+5.1, trace.None, 25)
		run.Workloads = append(run.Workloads, w)
	}
	return run
}
