package explain

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

func tellerOf(run *trace.Trace) *Engine {
	slices.SortStableFunc(run.Events, func(a, b trace.Event) int { return cmp.Compare(a.At, b.At) })
	whole := &outcome.Run{Trace: run, Figures: figure.Measure(run)}
	return New(whole, whole.Ranked(), whole.ShortNames())
}

func timeline(run *trace.Trace, most int) (lines []string) {
	beats, _ := tellerOf(run).Timeline(most)
	for _, beat := range beats {
		lines = append(lines, words.Clock(beat.At, 1)+" "+beat.Text)
	}
	return lines
}

func finding(run *trace.Trace) string {
	first := tellerOf(run).Findings(0)[0]
	return first.What + ": " + first.Why
}

func event(seconds float64, reason trace.Reason, detail string) trace.Event {
	return trace.Event{At: tracetest.At(seconds), Reason: reason, Detail: detail}
}

// stuck is a run in which member1 dies at 20 s, and web stays there.
func stuck(events ...trace.Event) *trace.Trace {
	run := tracetest.Failover()
	run.Workloads[0], run.Events = tracetest.Steady("web", 0, 2), events
	run.Workloads[0].Serving = append(run.Workloads[0].Serving, tracetest.Set(20, 0, trace.None))
	return run
}

func TestFailoverIsToldFromSeriesAlone(t *testing.T) {
	run := tracetest.Failover()
	run.Events = nil
	run.Workloads = append(run.Workloads, tracetest.Moved("api", 0, 1, 63.2))
	assert.Equal(t, []string{
		"20.0s fail member1",
		"20.0s api and web: DOWN, no pod serves",
		"1m01.1s Karmada marks member1 not Ready",
		"1m01.1s taint not-ready:NoSchedule added to member1",
		"1m01.2s web and api: evicted from member1, the last 2s later",
		"1m01.2s web and api: scheduled to member2 (2), the last 2s later",
		"1m06.3s web and api: serving again, the last 2s later",
	}, timeline(run, 40))
	assert.Equal(t, "was down for 46.3s from 20s: member1 failed; Karmada noticed after 41.1s; new pods in member2 took 5s to start", finding(run))
}

func TestWaitForEvictionIsAccountedFor(t *testing.T) {
	run := stuck(event(61.2, trace.EvictionQueued, ""))
	run.Workloads[0] = tracetest.Moved("web", 0, 1, 91.1)
	assert.Contains(t, finding(run), "noticed after 41.1s; it waited 30s in the eviction queue; new pods in member2 took 5s to start")
	run.Events = nil
	assert.Contains(t, finding(run), "noticed after 41.1s; it was evicted 30s later; new pods")
}

func TestShorteningDropsTheLeastImportantFirst(t *testing.T) {
	whole := timeline(tracetest.Failover(), 40)
	assert.Equal(t, slices.Delete(slices.Clone(whole), 3, 4), timeline(tracetest.Failover(), len(whole)-1))
	assert.Equal(t, whole[:2], timeline(tracetest.Failover(), 2))
}

func TestRetriesAreFoldedAndExplainTheOutage(t *testing.T) {
	run := stuck(event(70, trace.ScheduleFailed, "no room"), event(80, trace.ScheduleFailed, "no room"), event(100, trace.ScheduleFailed, "no room"))
	assert.Equal(t, []string{"1m10.0s web: cannot be scheduled: no room (3 times, the last at 1m40s)"}, timeline(run, 40)[4:])
	assert.Equal(t, "was down from 20s to the end (1m40s): member1 failed; Karmada noticed after 41.1s; cannot be scheduled: no room; Karmada did not move it", finding(run))
}

func TestObstacleThatIsGoneAtOnceIsNotBlamed(t *testing.T) {
	assert.Contains(t, finding(stuck(event(70, trace.WorkHeld, "the old copy"))), "the old copy")
	assert.NotContains(t, finding(stuck(event(70, trace.WorkHeld, "the old copy"), event(70.1, trace.WorkCreated, ""))), "the old copy")
}

func TestAnotherClustersObstacleIsNotBlamed(t *testing.T) {
	off := trace.Event{At: tracetest.At(62), Reason: trace.EvictionOff, Workload: trace.None, Detail: "the gate"}
	assert.Contains(t, finding(stuck(off)), "nothing is evicted from member1, as the gate is off")
	off.Cluster = 1
	assert.NotContains(t, finding(stuck(off)), "the gate")
}

func TestRaceIsToldWithItsCounts(t *testing.T) {
	run := tracetest.Failover()
	run.Workloads[0], run.Events = tracetest.Steady("web", 1, 2), nil
	run.Workloads[0].Deployed = append(run.Workloads[0].Deployed, tracetest.Set(30, 1, 4), tracetest.Set(30.05, 1, 2))
	assert.Equal(t, "had excess churn of 4 replicas: member2 goes 2 → 4 → 2 within 50ms at 30s", finding(run))
}

func TestAJobBetweenWavesIsNotSaidToHaveStopped(t *testing.T) {
	run := tracetest.Failover()
	batch := tracetest.Steady("batch", 1, 2)
	batch.Name, batch.Serving = "Job/default/batch", append(batch.Serving, tracetest.Set(30, 1, trace.None), tracetest.Set(35, 1, 2))
	run.Workloads, run.Events = []trace.Workload{batch}, nil
	assert.Contains(t, finding(run), "its pods in member2 ended with work still to do")
}
