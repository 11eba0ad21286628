package explain

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

func measured(run *trace.Trace) *outcome.Run {
	slices.SortStableFunc(run.Events, func(a, b trace.Event) int { return cmp.Compare(a.At, b.At) })
	return outcome.Measure(run)
}

func linesOf(run *trace.Trace, most int) (texts []string) {
	whole := measured(run)
	lines, _ := New(whole).Timeline(whole.Ranked(), whole.ShortNames(), most)
	for _, line := range lines {
		texts = append(texts, words.Clock(line.At, 1)+" "+line.Text)
	}
	return texts
}

func finding(run *trace.Trace) string {
	first := New(measured(run)).Findings(0)[0]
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
	}, linesOf(run, 40))
	assert.Equal(t, "was down for 46.3s from 20s: member1 failed; Karmada noticed after 41.1s; new pods in member2 took 5s to start", finding(run))
}

func TestWaitForEvictionIsAccountedFor(t *testing.T) {
	run := stuck(event(61.2, trace.EvictionQueued, ""))
	run.Workloads[0] = tracetest.Moved("web", 0, 1, 91.1)
	run.Clusters[0].Taints[1].Value = []string{"down:NoExecute"}
	assert.Contains(t, finding(run), "noticed after 41.1s; it waited 30s in the eviction queue; new pods in member2 took 5s to start")
	run.Events = nil
	assert.Contains(t, finding(run), "noticed after 41.1s; it was evicted 30s later; new pods")
}

func TestShorteningDropsTheLeastImportantFirst(t *testing.T) {
	whole := linesOf(tracetest.Failover(), 40)
	assert.Equal(t, slices.Delete(slices.Clone(whole), 3, 4), linesOf(tracetest.Failover(), len(whole)-1))
	assert.Equal(t, whole[:2], linesOf(tracetest.Failover(), 2))
}

func TestRetriesAreFoldedAndExplainTheOutage(t *testing.T) {
	run := stuck(event(70, trace.ScheduleFailed, "no room"), event(80, trace.ScheduleFailed, "no room"), event(100, trace.ScheduleFailed, "no room"))
	assert.Equal(t, []string{"1m10.0s web: cannot be scheduled: no room (3 times, the last at 1m40s)"}, linesOf(run, 40)[4:])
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

func TestATolerationThatHasRunOutIsTimeInTheQueue(t *testing.T) {
	tolerated := event(61.2, trace.TaintTolerated, "down")
	tolerated.To = 10
	run := stuck(tolerated)
	run.Workloads[0] = tracetest.Moved("web", 0, 1, 91.2)
	run.Clusters[0].Taints[1].Value = []string{"down:NoExecute"}
	assert.Contains(t, finding(run), "it tolerated down in member1 for 10.1s; it waited 20s in the eviction queue")
}

func TestAnExtensionIsBlamedOnlyIfItHoldsUpReplicas(t *testing.T) {
	acted := event(22, trace.ExtensionActed, "more may follow")
	acted.Cluster, acted.To, acted.About = trace.None, 5000, &trace.Subject{Kind: trace.Extension, Name: "slow"}
	findingWith := func(fact trace.Fact, replicas int32) string {
		acted.Fact = fact
		run := stuck(acted)
		run.Workloads[0].Replicas[0].Value = replicas
		return finding(run)
	}
	assert.Contains(t, findingWith(trace.Held, 3), "the extension slow delays its scheduling by 5s: more may follow")
	assert.NotContains(t, findingWith(trace.Held, 2), "slow", "every replica has its place")
	assert.NotContains(t, findingWith(trace.Ranked, 3), "slow")
}

func TestTheStepsOfAnInstantShareALine(t *testing.T) {
	run := tracetest.Failover()
	for _, text := range []string{"b", "c", "d", "e"} {
		run.Steps = append(run.Steps, trace.Step{At: tracetest.At(20), Text: text})
	}
	assert.Equal(t, "20.0s fail member1; b; c; and 2 more steps", linesOf(run, 40)[0])
}

func TestAStepWithNoSequelIsTheFirstToMakeRoom(t *testing.T) {
	run := tracetest.Failover()
	whole := linesOf(run, 40)
	run.Steps = append(run.Steps, trace.Step{At: tracetest.At(30), Text: "idle"})
	assert.Contains(t, linesOf(run, 40), "30.0s idle")
	assert.Equal(t, whole, linesOf(run, len(whole)))
}

// The waits of a shortage cover it without a gap, so the parts of an account add up, whatever the series are.
func TestWaitsCoverEveryShortage(t *testing.T) {
	phases := map[Phase]bool{}
	for seed := range uint64(300) {
		run := measured(tracetest.Random(seed))
		engine := New(run)
		for i := range run.Workloads {
			h := engine.historyOf(i)
			for _, shortage := range figure.Shortages(figure.Segments(run.Trace, h.workload), figure.Segment.Degraded) {
				waits, _ := h.split(shortage)
				at := shortage.From
				for _, w := range waits {
					require.Equal(t, at, w.from, "seed %d", seed)
					require.GreaterOrEqual(t, w.to, w.from, "seed %d", seed)
					at, phases[w.phase] = w.to, true
				}
				require.Equal(t, shortage.To, at, "seed %d", seed)
			}
			for _, found := range engine.Findings(i) {
				require.NotContains(t, found.Why, "$", "seed %d", seed)
			}
		}
	}
	assert.False(t, phases[noPhase])
	assert.True(t, phases[Blocked] && phases[Scheduling] && phases[Startup], phases)
}

func TestRulesForOneEventShareTheirEnd(t *testing.T) {
	for i, r := range rules {
		if first := firstRule(&trace.Event{Reason: r.raisedBy}); first >= 0 && first != i {
			assert.Nil(t, r.endedBy, "a later rule for %s has an endedBy that nothing reads", r.raisedBy)
			assert.NotNil(t, rules[i-1].holds, "a rule for %s can never be reached", r.raisedBy)
		}
		assert.True(t, r.raisedBy != "" || r.holds != nil, "rule %d has neither an event nor a test", i)
	}
}
