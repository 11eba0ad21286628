package advise

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// ofShortage has the figures and series that get worse with the time for which pods are missing.
var ofShortage = []string{
	"downtimeSeconds", "degradedSeconds", "recoverySeconds", "availability", "failedRequests", "secondsAboveTarget", "serving", "servingNewest", "pending",
}

// cause says why a workload misses. It is empty if that is not known.
func (a *adviser) cause(p plan, m miss) (string, []explain.Limit) {
	run, workloads := a.replay(p, []miss{m})
	if run == nil {
		return "", nil
	}
	engine, loss, index := explain.New(run), &a.Losses[m.trial.loss], workloads[0]
	limits, w := engine.Limits(workloads), &run.Workloads[index]
	obstacles := func(at time.Duration) []string { return engine.Obstacles(index, at, a.playerOf(p).Analysis) }
	timed := slices.Contains(ofShortage, m.claim.Tests[0].Name)
	if segments := figure.Segments(run.Trace, w); len(segments) > 0 && segments[0].Down() {
		return m.workload + " has no serving pod even before a loss" + afterColon(obstacles(0)) + ".", limits
	}
	var why []string
	// Behind a cut link pods serve on, so all harm begins with the eviction.
	if !timed || loss.Disconnected {
		why = eviction(run, engine.Events(index, 0, run.Duration))
	}
	switch struck := struckAtOnce(run, w, loss, m.claim); {
	case struck != "":
		why = []string{struck}
	case !timed:
	case m.forGood || m.claim.When != "" && figure.Never(run.Figures.Workloads[index].RecoverySeconds):
		why = append(why, obstacles(run.Duration)...)
	case len(limits) > 0:
		why = append(why, explain.Bottleneck(limits))
	}
	if len(why) == 0 {
		return "", limits
	}
	return m.workload + ", on losing " + study.Heading(*loss) + afterColon(why) + ".", limits
}

func afterColon(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return ": " + strings.Join(parts, "; ")
}

// lostAt is when a cluster is struck, if it is.
func lostAt(run *outcome.Run, cluster int32) (time.Duration, bool) {
	for _, state := range run.Clusters[cluster].State {
		if state.Value != trace.Up {
			return state.At, true
		}
	}
	return 0, false
}

// struckAtOnce tells of a claim that the pods which die with their clusters break by themselves. No wait is to blame for that.
func struckAtOnce(run *outcome.Run, w *trace.Workload, loss *study.Loss, claim *outcome.Claim) string {
	var at time.Duration
	serving, dead := series.At(w.Serving, 0), 0
	for _, entry := range serving {
		if when, lost := lostAt(run, entry.Cluster); lost && !loss.Disconnected {
			at, dead = when, dead+int(entry.Count)
		}
	}
	test, left := &claim.Tests[0], serving.Total()-dead
	isFloor := test.Name == "minServing" || test.Name == "serving" && claim.When == "always" && claim.From <= at && claim.Cluster == ""
	if dead > 0 && (isFloor && !series.Accepts(test, float64(left)) || test.Name == "downtimeSeconds" && test.Number == 0 && left == 0) {
		return fmt.Sprintf("that takes %d of its %s at once, and no failover is instant", dead, words.Count(serving.Total(), "pod"))
	}
	return ""
}

// eviction tells how a workload came to leave a lost cluster, if it did.
func eviction(run *outcome.Run, events []*trace.Event) []string {
	first := slices.IndexFunc(events, func(e *trace.Event) bool { return e.Reason == trace.Evicted && e.Cluster != trace.None })
	if first < 0 {
		return nil
	}
	evicted := events[first]
	cluster := &run.Clusters[evicted.Cluster]
	began, lost := lostAt(run, evicted.Cluster)
	marked := slices.IndexFunc(cluster.Ready, func(p trace.Point[bool]) bool { return !p.Value && began <= p.At && p.At <= evicted.At })
	if !lost || marked < 0 {
		return nil
	}
	toleration := "with no toleration to wait for"
	if slices.ContainsFunc(events[:first], func(e *trace.Event) bool { return e.Reason == trace.TaintTolerated && e.Cluster == evicted.Cluster }) {
		toleration = "when its toleration has run out"
	} else if !slices.ContainsFunc(events[:first], func(e *trace.Event) bool { return e.Reason == trace.EvictionQueued }) {
		return nil
	}
	return []string{fmt.Sprintf("Karmada marks %s not Ready after %s and evicts the workload %s later, %s",
		cluster.Name, words.Duration(cluster.Ready[marked].At-began), words.Duration(evicted.At-cluster.Ready[marked].At), toleration)}
}
