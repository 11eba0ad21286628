package resultfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// rebuilder turns a file back into a trace, checking all that renderings rely on. The first problem sticks.
type rebuilder struct {
	clusters, workloads map[string]int32
	events              int
	// subject names what is being read, for messages.
	subject string
	err     error
}

func rebuild(saved *file) (*trace.Trace, error) {
	run := &trace.Trace{
		Scenario: saved.Scenario, Description: saved.Description, Karmada: saved.Karmada,
		Proposals: saved.Proposals, Extensions: saved.Extensions,
		Duration: time.Duration(*saved.DurationSeconds), Settled: saved.Settled, Warnings: saved.Warnings,
	}
	if saved.Seed != nil {
		run.Seed = *saved.Seed
	}
	r := &rebuilder{clusters: map[string]int32{}, workloads: map[string]int32{}, events: len(saved.Events), subject: "durationSeconds"}
	if run.Duration < 0 {
		r.fail("is negative")
	}
	for _, c := range saved.Clusters {
		r.declare("cluster", c.Cluster, r.clusters)
		run.Clusters = append(run.Clusters, trace.Cluster{
			Name: c.Cluster, State: values(r, "state", c.State), Ready: values(r, "ready", c.Ready), Taints: values(r, "taints", c.Taints),
		})
	}
	for i := range saved.Workloads {
		run.Workloads = append(run.Workloads, r.workload(&saved.Workloads[i]))
	}
	for _, g := range saved.Groups {
		r.subject = "group " + g.Group
		members := make([]int32, len(g.Workloads))
		for i, name := range g.Workloads {
			members[i] = r.index("workloads", name, r.workloads)
		}
		run.Groups = append(run.Groups, trace.Group{Name: g.Group, Workloads: members})
	}
	for i, s := range saved.Steps {
		r.subject = "steps"
		if s.T < 0 || i > 0 && s.T < saved.Steps[i-1].T {
			r.fail("are not in order of time")
		}
		run.Steps = append(run.Steps, trace.Step{At: time.Duration(s.T), Text: s.Step, Turn: s.Turn, Event: r.cause(s.Event)})
	}
	for i := range saved.Events {
		run.Events = append(run.Events, r.event(i+1, &saved.Events[i]))
	}
	for i := range saved.Holds {
		run.Holds = append(run.Holds, r.hold(i+1, &saved.Holds[i]))
	}
	return run, r.err
}

func (r *rebuilder) fail(problem string) {
	if r.err == nil {
		r.err = fmt.Errorf("%s %s", r.subject, problem)
	}
}

func (r *rebuilder) declare(kind, name string, indexes map[string]int32) {
	r.subject = kind + " " + name
	if name == "" {
		r.subject = "a " + kind
		r.fail("has no name")
	}
	if _, twice := indexes[name]; twice {
		r.fail("is listed twice")
	}
	indexes[name] = int32(len(indexes))
}

func (r *rebuilder) index(list, name string, indexes map[string]int32) int32 {
	index, listed := indexes[name]
	if !listed {
		r.fail(fmt.Sprintf("names %q, which is not among the %s", name, list))
	}
	return index
}

func (r *rebuilder) cause(id trace.EventID) trace.EventID {
	if id < 0 || int(id) > r.events {
		r.fail(fmt.Sprintf("names event %d, which is not among the events", id))
	}
	return id
}

func (r *rebuilder) workload(w *workload) trace.Workload {
	r.declare("workload", w.Workload, r.workloads)
	if !w.Plain && (len(w.Replicas) == 0 || len(w.Scheduled) == 0 || len(w.Deployed) == 0 || len(w.Serving) == 0) {
		r.fail("lacks one of the series replicas, scheduled, deployed and serving")
	}
	evicting := make([]point[counts], len(w.Evicting))
	for i, p := range w.Evicting {
		evicting[i] = point[counts]{T: p.T, Value: counts{}, Cause: p.Cause}
		for _, name := range p.Value {
			evicting[i].Value[name] = 0
		}
	}
	if slices.ContainsFunc(w.Replicas, func(p point[int32]) bool { return p.Value < 0 }) {
		r.fail("has a negative count in replicas")
	}
	if slices.ContainsFunc(w.ReportedReady, func(p point[int32]) bool { return p.Value < 0 }) {
		r.fail("has a negative count in reportedReady")
	}
	var newest []trace.Change
	if len(w.ServingNewest) > 0 {
		newest = append([]trace.Change{}, r.changes("servingNewest", w.ServingNewest)...)
	}
	return trace.Workload{
		Name: w.Workload, Labels: w.Labels, Services: w.Services, Plain: w.Plain, Replicas: values(r, "replicas", w.Replicas),
		Scheduled: r.changes("scheduled", w.Scheduled), Deployed: r.changes("deployed", w.Deployed),
		Serving: r.changes("serving", w.Serving), Pending: r.changes("pending", w.Pending),
		Evicting: r.changes("evicting", evicting), Finished: r.changes("finished", w.Finished),
		ServingNewest: newest, ReportedReady: values(r, "reportedReady", w.ReportedReady), Loads: r.loads(w),
		Traffic: r.traffic(w.Traffic),
	}
}

// times checks the times of a series. A recording's clock can give two points one time;
// the second is put a nanosecond later, since the first value did exist.
func times[V bool | int32 | string | []string | counts | amounts](r *rebuilder, name string, points []point[V]) []time.Duration {
	all := make([]time.Duration, len(points))
	for i, p := range points {
		switch {
		case i == 0 && p.T != 0:
			r.fail("has a series " + name + " that does not start at t 0")
		case i > 0 && p.T < points[i-1].T:
			r.fail("has a series " + name + " that is not in order of time")
		case i > 0:
			all[i] = max(time.Duration(p.T), all[i-1]+1)
		}
	}
	return all
}

func values[V bool | int32 | string | []string](r *rebuilder, name string, points []point[V]) []trace.Point[V] {
	var all []trace.Point[V]
	for i, at := range times(r, name, points) {
		all = append(all, trace.Point[V]{At: at, Value: points[i].Value, Cause: r.cause(points[i].Cause)})
	}
	return all
}

func (r *rebuilder) changes(name string, points []point[counts]) []trace.Change {
	var all []trace.Change
	var before counts
	for i, at := range times(r, name, points) {
		now, cause := points[i].Value, r.cause(points[i].Cause)
		for _, cluster := range slices.Sorted(maps.Keys(before)) {
			if _, stays := now[cluster]; !stays {
				all = append(all, trace.Change{At: at, Cluster: r.clusters[cluster], Count: trace.None, Cause: cause})
			}
		}
		for _, cluster := range slices.Sorted(maps.Keys(now)) {
			if now[cluster] < 0 {
				r.fail("has a negative count in " + name)
			}
			if was, listed := before[cluster]; !listed || was != now[cluster] {
				all = append(all, trace.Change{At: at, Cluster: r.index("clusters", cluster, r.clusters), Count: now[cluster], Cause: cause})
			}
		}
		before = now
	}
	return all
}

func (r *rebuilder) loads(w *workload) []trace.Load {
	var metrics []string
	for _, p := range w.Demand {
		metrics = slices.AppendSeq(metrics, maps.Keys(p.Value))
	}
	slices.Sort(metrics)
	var loads []trace.Load
	for _, metric := range slices.Compact(metrics) {
		pick := func(name string, points []point[amounts]) (all []trace.Point[int64]) {
			for i, at := range times(r, name, points) {
				all = append(all, trace.Point[int64]{At: at, Value: int64(points[i].Value[metric])})
			}
			return all
		}
		loads = append(loads, trace.Load{
			Metric: metric, Demand: pick("demand", w.Demand), Request: pick("podRequest", w.PodRequest), Target: pick("podTarget", w.PodTarget),
		})
	}
	return loads
}

func (r *rebuilder) event(id int, e *event) trace.Event {
	r.subject = fmt.Sprint("event ", id)
	if e.ID != id {
		r.fail(fmt.Sprintf("has the id %d, but ids must count from 1", e.ID))
	}
	if e.Reason == "" {
		r.fail("has no reason")
	}
	if int(e.Cause) >= id {
		r.fail("has a cause that comes after it")
	}
	rebuilt := trace.Event{
		At: time.Duration(e.T), Began: time.Duration(e.T), Cause: r.cause(e.Cause), Workload: trace.None, Cluster: trace.None,
		From: e.From, To: e.To, Component: e.Component, Reason: e.Reason, Detail: e.Detail, Decision: e.Decision,
		Fact: factWith(trace.Fact.String, e.Fact), About: e.About,
	}
	migrate(&rebuilt)
	if e.Began != nil {
		rebuilt.Began = time.Duration(*e.Began)
	}
	if e.Workload != "" {
		rebuilt.Workload = r.index("workloads", e.Workload, r.workloads)
	}
	if e.Cluster != "" {
		rebuilt.Cluster = r.index("clusters", e.Cluster, r.clusters)
	}
	return rebuilt
}

// factWith finds the fact that a function spells in some way. A name from a later sim is no fact.
func factWith(spelling func(trace.Fact) string, text string) trace.Fact {
	for fact := trace.NoFact + 1; text != "" && fact.String() != ""; fact++ {
		if spelling(fact) == text {
			return fact
		}
	}
	return trace.NoFact
}

// migrate types an event of the first release, which has only a detail. Nothing else reads a detail for its meaning.
func migrate(event *trace.Event) {
	if event.Fact != trace.NoFact || event.About != nil {
		return
	}
	switch event.Reason {
	case trace.Evicted, trace.EvictionEnded, trace.HealthReported, trace.HealthGathered:
		event.Fact = factWith(trace.Fact.Detail, event.Detail)
	case trace.ScheduleFailed:
		failure, _, _ := strings.Cut(event.Detail, ":")
		event.Fact = factWith(trace.Fact.Detail, failure)
	case trace.Delayed:
		sort, object, _ := strings.Cut(event.Detail, " for ")
		event.About = &trace.Subject{Kind: sort, Name: object}
	case trace.StaleRead:
		kind, object, _ := strings.Cut(event.Detail, " ")
		event.About = &trace.Subject{Kind: kind, Name: object}
	default: // no other detail had a meaning
	}
}
