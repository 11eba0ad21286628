package figure

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Shortage is an unbroken time for which a workload was down, or degraded.
type Shortage struct {
	From, To time.Duration
	// Open is true if it still lasted when the run ended.
	Open bool
	// Fewest is the lowest number of serving pods in it, and Wanted the number that was wanted then.
	Fewest, Wanted int
}

// Length is how long the shortage lasted.
func (s Shortage) Length() time.Duration { return s.To - s.From }

// Shortages joins the segments of which something holds, such as Segment.Down.
func Shortages(segments []Segment, holds func(Segment) bool) []Shortage {
	var shortages []Shortage
	for i, segment := range segments {
		if !holds(segment) {
			continue
		}
		if i == 0 || !holds(segments[i-1]) {
			shortages = append(shortages, Shortage{From: segment.From, Fewest: segment.Serving, Wanted: segment.Wanted})
		}
		shortage := &shortages[len(shortages)-1]
		shortage.To, shortage.Open = segment.To, i == len(segments)-1
		if segment.Serving < shortage.Fewest {
			shortage.Fewest, shortage.Wanted = segment.Serving, segment.Wanted
		}
	}
	return shortages
}

// Detour is a quick series of changes to the replicas in one cluster that does not go one way: 2, 4, 2.
type Detour struct {
	Cluster  int32
	From, To time.Duration
	Counts   []int32
}

// Detours finds the detours in a deployed series that no two steps of the timeline account for.
func Detours(run *trace.Trace, deployed []trace.Change) []Detour {
	var bursts []Detour
	latest := map[int32]int{}
	for at, change := range series.Differences(series.Listed(upTo(deployed, run.Duration))) {
		if at == 0 || change.Rise() == 0 {
			continue
		}
		i, known := latest[change.Cluster]
		if !known || at-bursts[i].To >= oneStepWithin {
			i = len(bursts)
			latest[change.Cluster] = i
			bursts = append(bursts, Detour{Cluster: change.Cluster, From: at, Counts: []int32{max(change.Before, 0)}})
		}
		bursts[i].To = at
		bursts[i].Counts = append(bursts[i].Counts, max(change.After, 0))
	}
	intents := intentsOf(run)
	return slices.DeleteFunc(bursts, func(d Detour) bool { return !d.turns() || intents.latest(d.From) != intents.latest(d.To) })
}

func (d Detour) turns() bool {
	for i := 2; i < len(d.Counts); i++ {
		if (d.Counts[i] > d.Counts[i-1]) != (d.Counts[1] > d.Counts[0]) {
			return true
		}
	}
	return false
}
