package scenarios_test

import (
	"math"
	"strings"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// played is a run, with questions about what happened in it.
type played struct{ *trace.Trace }

// perCluster is a series' value at one time.
type perCluster = map[string]int32

// theEnd is a time, in seconds, after everything in a run.
const theEnd = math.MaxFloat64

func (r played) workload(name string) int32 {
	for i := range r.Workloads {
		if strings.HasSuffix(r.Workloads[i].Name, "/"+name) {
			return int32(i)
		}
	}
	return trace.None
}

func (r played) series(name string) *trace.Workload { return &r.Workloads[r.workload(name)] }

func (r played) countsAt(series []trace.Change, seconds float64) map[string]int32 {
	counts := map[string]int32{}
	for _, change := range series {
		if name := r.Clusters[change.Cluster].Name; change.At.Seconds() <= seconds {
			if counts[name] = change.Count; change.Count == trace.None {
				delete(counts, name)
			}
		}
	}
	return counts
}

// shares returns a workload's spec.clusters at the end.
func (r played) shares(name string) perCluster { return r.countsAt(r.series(name).Scheduled, theEnd) }

func (r played) servingAt(workload string, seconds float64) map[string]int32 {
	return r.countsAt(r.series(workload).Serving, seconds)
}

// deployedAt returns the first workload's count in each member at a time.
func (r played) deployedAt(at time.Duration) (counts [2]int32) {
	for _, change := range r.Workloads[0].Deployed {
		if change.At <= at {
			counts[change.Cluster] = max(change.Count, 0)
		}
	}
	return counts
}

// eventsOf picks by reason and workload. An empty name is any.
func (r played) eventsOf(reason trace.Reason, workload string) (events []trace.Event) {
	for _, event := range r.Events {
		if event.Reason == reason && (workload == "" || event.Workload == r.workload(workload)) {
			events = append(events, event)
		}
	}
	return events
}

func (r played) details(reason trace.Reason) (details []string) {
	for _, event := range r.eventsOf(reason, "") {
		details = append(details, strings.Replace(event.Detail, "/default/", "/", 1))
	}
	return details
}
