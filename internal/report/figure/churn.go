package figure

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// oneStepWithin is the gap under which two steps count as one change of intent.
const oneStepWithin = 10 * time.Second

// churnMeter measures deployed series, one after the other, with one set of buffers.
type churnMeter struct {
	legs   []time.Duration
	end    time.Duration
	counts []int32
	// instant and leg remember the counts as they were when the present one of each began.
	instant, leg baseline
}

func newChurnMeter(run *trace.Trace) churnMeter {
	n := len(run.Clusters)
	buffer := make([]int32, 5*n)
	return churnMeter{
		legs:    legStarts(run),
		end:     run.Duration,
		counts:  buffer[:n],
		instant: baseline{was: buffer[n : 2*n], touched: buffer[2*n : 2*n : 3*n]},
		leg:     baseline{was: buffer[3*n : 4*n], touched: buffer[4*n : 4*n : 5*n]},
	}
}

// legStarts lists the times at which a step starts a new leg of the journey. Time zero starts the first.
func legStarts(run *trace.Trace) (starts []time.Duration) {
	for i, step := range run.Steps {
		if i == 0 || step.At-run.Steps[i-1].At >= oneStepWithin {
			starts = append(starts, step.At)
		}
	}
	return starts
}

// legOf counts the legs that have started by a time.
func legOf(starts []time.Duration, at time.Duration) int {
	started, _ := slices.BinarySearch(starts, at+1)
	return started
}

func (m *churnMeter) measure(deployed []trace.Change, set *Set) {
	total, straight, next := 0, 0, 0
	for ; next < len(deployed) && deployed[next].At <= 0; next++ {
		total += replace(&m.counts[deployed[next].Cluster], deployed[next].Count)
	}
	set.MaxDeployed = total
	legs := m.legs
	for next < len(deployed) && deployed[next].At <= m.end {
		at := deployed[next].At
		if len(legs) > 0 && legs[0] <= at {
			legs = legs[legOf(legs, at):]
			rise, fall := m.leg.settle(m.counts)
			straight += rise + fall
		}
		for ; next < len(deployed) && deployed[next].At == at; next++ {
			cluster := deployed[next].Cluster
			m.instant.note(cluster, m.counts[cluster])
			m.leg.note(cluster, m.counts[cluster])
			total += replace(&m.counts[cluster], deployed[next].Count)
		}
		rise, fall := m.instant.settle(m.counts)
		set.Churn.Created += rise
		set.Churn.Deleted += fall
		set.MaxDeployed = max(set.MaxDeployed, total)
	}
	rise, fall := m.leg.settle(m.counts)
	set.Churn.Excess = set.Churn.Created + set.Churn.Deleted - straight - rise - fall
	for i := range deployed {
		m.counts[deployed[i].Cluster] = 0
	}
}

// baseline keeps the earlier counts of just the clusters that have changed since.
type baseline struct {
	// was holds a count plus one, so that zero means untouched.
	was     []int32
	touched []int32
}

func (b *baseline) note(cluster, count int32) {
	if b.was[cluster] == 0 {
		b.was[cluster] = count + 1
		b.touched = append(b.touched, cluster)
	}
}

// settle returns how far the counts have risen and fallen, and makes them the baseline.
func (b *baseline) settle(counts []int32) (rise, fall int) {
	for _, cluster := range b.touched {
		change := int(counts[cluster]) - int(b.was[cluster]-1)
		rise += max(change, 0)
		fall += max(-change, 0)
		b.was[cluster] = 0
	}
	b.touched = b.touched[:0]
	return rise, fall
}
