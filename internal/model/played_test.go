package model_test

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/model/trace"
)

// played is a run, with questions about what happened in it.
type played struct{ *trace.Trace }

// theEnd is a time, in seconds, after everything in a run.
const theEnd = math.MaxFloat64

// workload takes a bare name or Kind/namespace/name. It gives None unless just one workload has that name.
func (r *played) workload(name string) int32 {
	named := func(w trace.Workload) bool { return w.Name == name || strings.HasSuffix(w.Name, "/"+name) }
	i := slices.IndexFunc(r.Workloads, named)
	if i < 0 || slices.ContainsFunc(r.Workloads[i+1:], named) {
		return trace.None
	}
	return int32(i)
}

func (r *played) series(workload string) *trace.Workload { return &r.Workloads[r.workload(workload)] }

func (r *played) cluster(name string) *trace.Cluster {
	if i := slices.IndexFunc(r.Clusters, func(c trace.Cluster) bool { return c.Name == name }); i >= 0 {
		return &r.Clusters[i]
	}
	return nil
}

func (r *played) countsAt(series []trace.Change, seconds float64) map[string]int32 {
	counts := map[string]int32{}
	for _, change := range series {
		switch name := r.Clusters[change.Cluster].Name; {
		case change.At.Seconds() > seconds:
		case change.Count == trace.None:
			delete(counts, name)
		default:
			counts[name] = change.Count
		}
	}
	return counts
}

// eventsOf picks by workload, cluster and reasons. An empty name is any.
func (r *played) eventsOf(workload, cluster string, reasons ...trace.Reason) (events []trace.Event) {
	wanted := r.workload(workload)
	for _, event := range r.Events {
		ofWorkload := workload == "" || event.Workload == wanted
		inCluster := cluster == "" || event.Cluster != trace.None && r.Clusters[event.Cluster].Name == cluster
		if ofWorkload && inCluster && slices.Contains(reasons, event.Reason) {
			events = append(events, event)
		}
	}
	return events
}

// requestsOf needs a run with DelayPoints.
func (r *played) requestsOf(component string) []trace.DelayPoint {
	return slices.DeleteFunc(slices.Clone(r.DelayPoints), func(p trace.DelayPoint) bool {
		return p.Sort != trace.RequestDelay || p.Component != component
	})
}

func (r *played) warningCodes() []string {
	return mapped(r.Warnings, func(w trace.Warning) string { return w.Code })
}

// shareDown is the part of the run for which a cluster was not up.
func (r *played) shareDown(cluster string) float64 {
	var down float64
	states := r.cluster(cluster).State
	for i, point := range states {
		end := r.Duration
		if i+1 < len(states) {
			end = states[i+1].At
		}
		if point.Value != trace.Up {
			down += (end - point.At).Seconds()
		}
	}
	return down / r.Duration.Seconds()
}

func seriesByCluster(w *trace.Workload) [][]trace.Change {
	return [][]trace.Change{w.Scheduled, w.Deployed, w.Serving, w.Pending, w.Evicting, w.Finished}
}

// outcome lists the points of all series, without their causes.
func (r *played) outcome() (lines []string) {
	for _, w := range r.Workloads {
		for _, point := range w.Replicas {
			lines = append(lines, fmt.Sprintln(w.Name, point.At, point.Value))
		}
		for i, series := range seriesByCluster(&w) {
			for _, change := range series {
				lines = append(lines, fmt.Sprintln(w.Name, i, change.At, change.Cluster, change.Count))
			}
		}
	}
	for _, c := range r.Clusters {
		for _, point := range c.Ready {
			lines = append(lines, fmt.Sprintln(c.Name, point.At, point.Value))
		}
		for _, point := range c.Taints {
			lines = append(lines, fmt.Sprintln(c.Name, point.At, point.Value))
		}
	}
	return lines
}

// log has a line for each event.
func (r *played) log() string {
	var text strings.Builder
	for _, event := range r.Events {
		fmt.Fprintf(&text, "%10.3f  %s", event.At.Seconds(), event.Reason)
		if event.Workload != trace.None {
			fmt.Fprintf(&text, " %s", r.Workloads[event.Workload].Name)
		}
		if event.Cluster != trace.None {
			fmt.Fprintf(&text, " in %s", r.Clusters[event.Cluster].Name)
		}
		fmt.Fprintf(&text, " by %s: %d to %d %s %q\n", event.Component, event.From, event.To, event.Fact, event.Detail)
	}
	return text.String()
}

func mapped[T, U any](items []T, read func(T) U) []U {
	result := make([]U, len(items))
	for i, item := range items {
		result[i] = read(item)
	}
	return result
}
