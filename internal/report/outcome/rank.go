package outcome

import (
	"slices"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Ranked lists the indexes of the workloads, those that fared worst first.
func (r *Run) Ranked() []int { return r.Figures.Ranked() }

// Featured picks the workloads that a report for people has room for: all of a small run, the worst few of a large one.
// A plain object that never moved is left out unless it was asked for or there is nothing else.
func (r *Run) Featured() []int {
	room, few := 8, 5
	if r.Narrowed {
		room, few = 20, 20
	}
	ranked := r.Ranked()
	if lively := slices.DeleteFunc(slices.Clone(ranked), r.inert); len(lively) > 0 && !r.Narrowed {
		ranked = lively
	}
	if len(ranked) > room {
		return ranked[:few]
	}
	return ranked
}

func (r *Run) inert(workload int) bool {
	return r.Workloads[workload].Plain && series.LastChange(series.Listed(r.Workloads[workload].Deployed)) == 0
}

// Troubled returns the first few of the shown clusters that were ever not up or not Ready, and the number of the rest.
func (r *Run) Troubled(most int) (clusters []*trace.Cluster, others int) {
	for i := range r.Clusters {
		cluster := &r.Clusters[i]
		states, ready := slices.Collect(series.States(cluster)), slices.Collect(series.Values(cluster.Ready))
		if r.Shows(int32(i)) && (len(states) > 1 || len(ready) > 1 || !ready[0].Value || states[0].Value != trace.Up && states[0].Value != "") {
			clusters = append(clusters, cluster)
		}
	}
	shown := min(len(clusters), most)
	return clusters[:shown], len(clusters) - shown
}
