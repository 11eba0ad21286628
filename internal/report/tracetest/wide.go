package tracetest

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// WideFleet makes a run that is hard to compress. Each workload is in every cluster, with counts at random;
// a fifth of the clusters die, and each of the others takes more replicas at a moment of its own.
func WideFleet(workloads, clusters int) *trace.Trace {
	run, luck := Fleet(0, clusters), rand.New(rand.NewPCG(1, 2))
	for i := range workloads {
		w, counts, total := trace.Workload{Name: fmt.Sprint("Deployment/default/app-", i)}, make([]int32, clusters), int32(0)
		for cluster := range int32(clusters) {
			counts[cluster] = 1 + luck.Int32N(9)
			start := Set(0, cluster, counts[cluster])
			w.Scheduled, w.Deployed, w.Serving, total = append(w.Scheduled, start), append(w.Deployed, start), append(w.Serving, start), total+start.Count
		}
		w.Replicas = []trace.Point[int32]{{Value: total}}
		moved := time.Minute + time.Duration(luck.Int64N(int64(50*time.Minute)))
		for cluster := int32(0); cluster < int32(clusters); cluster += 5 {
			w.Serving = append(w.Serving, Set(20, cluster, trace.None))
			w.Scheduled = append(w.Scheduled, trace.Change{At: moved, Cluster: cluster, Count: trace.None})
		}
		sent, ready := moved, moved+5*time.Second
		for cluster := range int32(clusters) {
			if cluster%5 == 0 {
				continue
			}
			count := counts[cluster] + 1 + luck.Int32N(3)
			sent, ready = sent+time.Duration(luck.Int64N(1e8)), ready+time.Duration(luck.Int64N(1e9))
			w.Scheduled = append(w.Scheduled, trace.Change{At: moved, Cluster: cluster, Count: count})
			w.Deployed = append(w.Deployed, trace.Change{At: sent, Cluster: cluster, Count: count})
			w.Serving = append(w.Serving, trace.Change{At: ready, Cluster: cluster, Count: count})
		}
		run.Workloads = append(run.Workloads, w)
	}
	return run
}
