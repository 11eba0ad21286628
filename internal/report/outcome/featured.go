package outcome

import (
	"cmp"
	"fmt"
	"maps"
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

// Bundle is what a chart draws as one: a cluster, or all those for which it has no room.
type Bundle struct {
	Name     string
	Clusters []int32
}

// Includes reports whether a cluster is in the bundle.
func (b Bundle) Includes(cluster int32) bool {
	_, found := slices.BinarySearch(b.Clusters, cluster)
	return found
}

// ClustersOf lists, in order, the clusters to which a workload was ever scheduled or in which it ever existed.
func ClustersOf(workload *trace.Workload) []int32 {
	var clusters []int32
	add := func(changes []trace.Change, least int32) {
		for change := range series.Net(changes) {
			if change.Count >= least {
				clusters = append(clusters, change.Cluster)
			}
		}
	}
	add(workload.Scheduled, 0)
	add(workload.Deployed, 0)
	add(workload.Serving, 1)
	slices.Sort(clusters)
	return slices.Compact(clusters)
}

// Bundles divides a workload's shown clusters into at most so many. Those where it lost or gained most stand alone.
func (r *Run) Bundles(workload *trace.Workload, most int) []Bundle {
	return r.BundlesOfAll([]*trace.Workload{workload}, most)
}

// BundlesOfAll is Bundles for the sum of some workloads.
func (r *Run) BundlesOfAll(workloads []*trace.Workload, most int) []Bundle {
	used := map[int32]bool{}
	for _, workload := range workloads {
		for _, cluster := range ClustersOf(workload) {
			used[cluster] = true
		}
	}
	clusters := slices.DeleteFunc(slices.Sorted(maps.Keys(used)), func(c int32) bool { return !r.Shows(c) })
	var rest []int32
	if len(clusters) > most {
		moved := map[int32]int64{}
		for _, workload := range workloads {
			for at, change := range series.Differences(series.Pods(workload.Serving)) {
				if rise := int64(change.Rise()); at > 0 {
					moved[change.Cluster] += max(rise, -rise)
				}
			}
		}
		slices.SortStableFunc(clusters, func(a, b int32) int { return cmp.Compare(moved[b], moved[a]) })
		clusters, rest = clusters[:most-1], clusters[most-1:]
		slices.Sort(clusters)
		slices.Sort(rest)
	}
	var bundles []Bundle
	for _, cluster := range clusters {
		bundles = append(bundles, Bundle{r.Clusters[cluster].Name, []int32{cluster}})
	}
	if len(rest) > 0 {
		bundles = append(bundles, Bundle{fmt.Sprintf("%d others", len(rest)), rest})
	}
	return bundles
}
