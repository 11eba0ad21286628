package figure

import (
	"cmp"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// presence is a workload's starting or ceasing to serve in one cluster, or with trace.None anywhere.
type presence struct {
	at            time.Duration
	cluster, step int32
}

// timeApart is the time for which no cluster served all those of a group's workloads that served at all.
// A workload that serves nowhere is down, which has a figure of its own.
func timeApart(run *trace.Trace, group trace.Group) time.Duration {
	changes := presences(run, group)
	servedIn := make([]int32, len(run.Clusters))
	serving := int32(0)
	var apart time.Duration
	for i, change := range changes {
		if change.cluster == trace.None {
			serving += change.step
		} else {
			servedIn[change.cluster] += change.step
		}
		until := run.Duration
		if i+1 < len(changes) {
			until = min(until, changes[i+1].at)
		}
		if until > change.at && serving > 1 && !slices.Contains(servedIn, serving) {
			apart += until - change.at
		}
	}
	return apart
}

func presences(run *trace.Trace, group trace.Group) []presence {
	var changes []presence
	note := func(at time.Duration, counts, other series.Counts, step int32) {
		if len(counts) > 0 && len(other) == 0 {
			changes = append(changes, presence{at, trace.None, step})
		}
		for _, entry := range counts {
			if _, both := other.Of(entry.Cluster); !both {
				changes = append(changes, presence{at, entry.Cluster, step})
			}
		}
	}
	for _, member := range group.Workloads {
		for point := range series.Pods(run.Workloads[member].Serving) {
			note(point.At, point.Counts, point.Before, +1)
			note(point.At, point.Before, point.Counts, -1)
		}
	}
	slices.SortFunc(changes, func(a, b presence) int { return cmp.Compare(a.at, b.at) })
	return changes
}
