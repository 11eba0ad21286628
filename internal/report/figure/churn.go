package figure

import (
	"slices"
	"sort"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// oneStepWithin is the time under which two steps count as one change of intent.
const oneStepWithin = 10 * time.Second

// churnMeter measures deployed series, one after the other.
type churnMeter struct {
	intents intents
	// copies is indexed by cluster, and is all zero between two series.
	copies []copyCount
}

// copyCount is a cluster's replicas now, and before the present period.
type copyCount struct {
	period      time.Duration
	now, before int32
}

func newChurnMeter(run *trace.Trace) churnMeter {
	return churnMeter{intentsOf(run), make([]copyCount, len(run.Clusters))}
}

// intents lists the times at which the timeline asks for something new.
type intents []time.Duration

func intentsOf(run *trace.Trace) (all intents) {
	for i, step := range run.Steps {
		if i == 0 || step.At-run.Steps[i-1].At >= oneStepWithin {
			all = append(all, step.At)
		}
	}
	return all
}

// latest is the time of the intent that is in force. Time zero is the first.
func (all intents) latest(at time.Duration) time.Duration {
	if begun, _ := slices.BinarySearch(all, at+1); begun > 0 {
		return all[begun-1]
	}
	return 0
}

func (m churnMeter) measure(deployed []trace.Change) Churn {
	if len(deployed) == 0 || deployed[len(deployed)-1].At <= 0 {
		return Churn{}
	}
	created, deleted := m.movement(deployed, func(at time.Duration) time.Duration { return at })
	neededUp, neededDown := m.movement(deployed, m.intents.latest)
	return Churn{created, deleted, created + deleted - neededUp - neededDown}
}

// movement adds up how far each cluster's count rises and falls between the ends of one period and the next.
func (m churnMeter) movement(deployed []trace.Change, periodOf func(time.Duration) time.Duration) (rise, fall int) {
	endPeriod := func(c *copyCount) {
		rise += int(max(c.now-c.before, 0))
		fall += int(max(c.before-c.now, 0))
		c.before = c.now
	}
	for _, change := range deployed {
		c := &m.copies[change.Cluster]
		if change.At <= 0 {
			c.now, c.before = max(change.Count, 0), max(change.Count, 0)
			continue
		}
		if period := periodOf(change.At); period != c.period {
			endPeriod(c)
			c.period = period
		}
		c.now = max(change.Count, 0)
	}
	for _, change := range deployed {
		endPeriod(&m.copies[change.Cluster])
		m.copies[change.Cluster] = copyCount{}
	}
	return rise, fall
}

// peak is the highest total that a moment ends with.
func (m churnMeter) peak(deployed []trace.Change) (peak int) {
	total := 0
	for i, change := range deployed {
		total += replace(&m.copies[change.Cluster].now, change.Count)
		if i+1 == len(deployed) || deployed[i+1].At > max(change.At, 0) {
			peak = max(peak, total)
		}
	}
	for _, change := range deployed {
		m.copies[change.Cluster] = copyCount{}
	}
	return peak
}

func upTo(changes []trace.Change, end time.Duration) []trace.Change {
	return changes[:sort.Search(len(changes), func(i int) bool { return changes[i].At > end })]
}

// Detour is a quick series of changes to the replicas in one cluster that does not go one way: 2, 4, 2.
type Detour struct {
	Cluster  int32
	From, To time.Duration
	Counts   []int32
}

// Detours finds the detours in a deployed series that no two steps of the timeline account for.
func Detours(run *trace.Trace, deployed []trace.Change) []Detour {
	return detours(run, deployed, func(last, at time.Duration) bool { return at-last < oneStepWithin })
}

// SlowDetours is Detours for changes of any pace.
func SlowDetours(run *trace.Trace, deployed []trace.Change) []Detour {
	intents := intentsOf(run)
	return detours(run, deployed, func(last, at time.Duration) bool { return intents.latest(last) == intents.latest(at) })
}

func detours(run *trace.Trace, deployed []trace.Change, follows func(last, at time.Duration) bool) []Detour {
	var bursts []Detour
	latest := map[int32]int{}
	for at, change := range series.Differences(series.Listed(upTo(deployed, run.Duration))) {
		if at == 0 || change.Rise() == 0 {
			continue
		}
		i, known := latest[change.Cluster]
		if !known || !follows(bursts[i].To, at) {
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
