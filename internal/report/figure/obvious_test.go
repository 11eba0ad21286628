package figure

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/model/trace"
)

func countsAt(changes []trace.Change, at time.Duration) (counts map[int32]int, total int) {
	counts = map[int32]int{}
	for _, change := range changes {
		if change.At <= at && change.Count == trace.None {
			delete(counts, change.Cluster)
		} else if change.At <= at {
			counts[change.Cluster] = int(change.Count)
		}
	}
	for _, count := range counts {
		total += count
	}
	return counts, total
}

func valueAt[V int32 | int64](points []trace.Point[V], at time.Duration) (value int) {
	for _, point := range points {
		if point.At <= at {
			value = int(point.Value)
		}
	}
	return value
}

// secondBySecond follows the manual's definitions by looking at every second of a run.
func secondBySecond(run *trace.Trace, w *trace.Workload) Set {
	s := Set{MinServing: math.MaxInt}
	moved := func(from, to time.Duration) (up, down int) {
		before, _ := countsAt(w.Deployed, from)
		after, _ := countsAt(w.Deployed, to)
		for cluster := range int32(len(run.Clusters)) {
			up, down = up+max(after[cluster]-before[cluster], 0), down+max(before[cluster]-after[cluster], 0)
		}
		return up, down
	}
	// A workload that is nowhere at first is not down before its first pod serves, if one does.
	var startedAt time.Duration
	scheduledAtFirst, _ := countsAt(w.Scheduled, 0)
	deployedAtFirst, _ := countsAt(w.Deployed, 0)
	for at := run.Duration; at >= 0 && valueAt(w.Replicas, 0)+len(scheduledAtFirst)+len(deployedAtFirst) == 0; at -= time.Second {
		if _, serving := countsAt(w.Serving, at); serving > 0 {
			startedAt = at
		}
	}
	firstDegraded, wantedSeconds := time.Duration(-1), 0.0
	for at := time.Duration(0); at <= run.Duration; at += time.Second {
		scheduled, scheduledTotal := countsAt(w.Scheduled, at)
		serving, servingTotal := countsAt(w.Serving, at)
		_, deployedTotal := countsAt(w.Deployed, at)
		replicas := valueAt(w.Replicas, at)
		wanted := max(replicas, scheduledTotal)
		s.MinServing, s.MaxDeployed, s.PeakReplicas = min(s.MinServing, servingTotal), max(s.MaxDeployed, deployedTotal), max(s.PeakReplicas, replicas)
		if at == run.Duration {
			if servingTotal < wanted {
				s.RecoverySeconds = math.Inf(1)
			}
			break
		}
		up, down := moved(at, at+time.Second)
		s.Churn.Created, s.Churn.Deleted = s.Churn.Created+up, s.Churn.Deleted+down
		if replicas > 0 {
			if wantedSeconds++; servingTotal == 0 && at >= startedAt {
				s.DowntimeSeconds++
			}
		}
		if servingTotal < wanted {
			if s.DegradedSeconds++; firstDegraded < 0 {
				firstDegraded = at
			}
			s.RecoverySeconds = (at - firstDegraded).Seconds() + 1
		}
		for cluster, pods := range serving {
			if _, listed := scheduled[cluster]; pods > 0 && !listed {
				s.StrandedSeconds++
				break
			}
		}
		for _, load := range w.Loads {
			if demand, target := valueAt(load.Demand, at), valueAt(load.Target, at); target > 0 {
				s.SurplusReplicaSeconds += max(float64(max(wanted, servingTotal))-math.Ceil(float64(demand)/float64(target)), 0)
				if demand > target*servingTotal {
					s.SecondsAboveTarget++
				}
			}
		}
	}
	s.Availability = availability(s.DowntimeSeconds, wantedSeconds)
	marks := []time.Duration{0}
	for i, step := range run.Steps {
		if i == 0 || step.At-run.Steps[i-1].At >= 10*time.Second {
			marks = append(marks, max(step.At-1, 0))
		}
	}
	marks = append(marks, run.Duration)
	s.Churn.Excess = s.Churn.Created + s.Churn.Deleted
	for i := range marks[1:] {
		up, down := moved(marks[i], marks[i+1])
		s.Churn.Excess -= up + down
	}
	return s
}

func TestFiguresEqualTheObviousWay(t *testing.T) {
	seen := map[string]float64{}
	for seed := range uint64(500) {
		run := tracetest.Random(seed)
		run.Groups = nil
		sheet := Measure(run)
		for i := range run.Workloads {
			require.Equal(t, secondBySecond(run, &run.Workloads[i]), sheet.Workloads[i], "seed %d, workload %d", seed, i)
		}
		for _, f := range All {
			seen[f.Name] += f.Of(&sheet.Totals)
		}
	}
	for _, name := range []string{"downtimeSeconds", "strandedSeconds", "surplusReplicaSeconds", "secondsAboveTarget", "churn.excess"} {
		require.Positive(t, seen[name], name)
	}
}
