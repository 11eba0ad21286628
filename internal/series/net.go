package series

import (
	"iter"

	"github.com/karmasim/karmasim/model/trace"
)

// Net walks each cluster's last change of each moment, with the cause that a Snapshot of the moment has.
// Unlike a walk of snapshots it takes no longer for a workload that is in many clusters.
func Net(changes []trace.Change) iter.Seq[trace.Change] {
	return func(yield func(trace.Change) bool) {
		var lastOf []int
		for first, end := 0, 0; first < len(changes); first = end {
			at := max(changes[first].At, 0)
			for ; end < len(changes) && changes[end].At <= at; end++ {
				cluster := int(changes[end].Cluster)
				lastOf = append(lastOf, make([]int, max(cluster+1-len(lastOf), 0))...)
				lastOf[cluster] = end
			}
			for i := first; i < end; i++ {
				change := changes[i]
				if change.At, change.Cause = at, changes[end-1].Cause; at == 0 {
					change.Cause = 0
				}
				if lastOf[change.Cluster] == i && !yield(change) {
					return
				}
			}
		}
	}
}
