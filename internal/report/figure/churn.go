package figure

import (
	"slices"
	"sort"
	"time"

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
		if period := periodOf(change.At); period != c.period {
			endPeriod(c)
			c.period = period
		}
		c.now = max(change.Count, 0)
		if change.At <= 0 {
			c.before = c.now
		}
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
