package figure

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

func hasTraffic(workload *trace.Workload) bool { return workload.Traffic != nil }

var traffic = Need{
	Text: "traffic; pick it in an entry of `traffic`", OfEach: true,
	Met: func(run *trace.Trace, _ *Sheet, i int) bool { return hasTraffic(&run.Workloads[i]) },
}

// failedRequests rounds up, so that no failure passes for none.
func failedRequests(run *trace.Trace, workload *trace.Workload) (failed float64) {
	for _, span := range failureRates(run, workload) {
		// The conversion forbids a fused multiply-add, which only some processors would use.
		failed += float64(span.perSecond * series.Seconds(span.To-span.From))
	}
	return math.Ceil(nineDecimals(failed) * (1 - 1e-12))
}

func firstFailedRequest(run *trace.Trace, workload *trace.Workload, _ float64) time.Duration {
	for _, span := range failureRates(run, workload) {
		if span.perSecond > 0 {
			return span.From
		}
	}
	return trace.None
}

func stillFailsRequests(run *trace.Trace, workload *trace.Workload) bool {
	spans := failureRates(run, workload)
	return len(spans) > 0 && spans[len(spans)-1].perSecond > 0
}

// failureRate is how many requests fail in each second of a period.
type failureRate struct {
	series.Period
	perSecond float64
}

// failureRates covers the time in which requests are counted. The last period may have no length.
func failureRates(run *trace.Trace, workload *trace.Workload) (spans []failureRate) {
	t := workload.Traffic
	if t == nil {
		return nil
	}
	stale, times := staleRoutes(run, workload), series.Times(t.Rate)
	for _, change := range workload.Serving {
		times = append(times, change.At)
	}
	for _, route := range stale {
		times = append(times, route.From, route.To)
	}
	times = append(series.Within(times, 0, t.Until), t.Until)
	var cursor series.Cursor
	var open []staleRoute
	for i, at := range times[:len(times)-1] {
		for ; len(stale) > 0 && stale[0].From <= at; stale = stale[1:] {
			open = append(open, stale[0])
		}
		open = slices.DeleteFunc(open, func(route staleRoute) bool { return route.To <= at })
		// Requests are spread evenly over the endpoints, of which the live ones have a pod behind them.
		serving, endpoints := cursor.At(workload.Serving, at), 0
		for _, entry := range serving {
			if provides(t, &run.Clusters[entry.Cluster]) {
				endpoints += int(entry.Count)
			}
		}
		live := endpoints
		for _, route := range open {
			pods := serving.In(route.cluster)
			endpoints += int(route.endpoints - pods)
			live += int(min(route.endpoints, pods) - pods)
		}
		failing := failingOf(float64(series.ValueAt(t.Rate, at)), float64(t.PerPod), float64(endpoints), float64(live))
		spans = append(spans, failureRate{series.Period{From: at, To: times[i+1]}, failing / 1000})
	}
	return spans
}

func failingOf(rate, perPod, endpoints, live float64) float64 {
	if live == 0 {
		return rate
	}
	var excess float64
	if perPod > 0 {
		excess = max(rate-float64(perPod*endpoints), 0)
	}
	return (float64(rate*(endpoints-live)) + float64(excess*live)) / endpoints
}

func provides(t *trace.Traffic, cluster *trace.Cluster) bool {
	return len(t.Providers) == 0 || slices.Contains(t.Providers, cluster.Name)
}

// staleRoute is a time in which a cluster gets the share of the pods that it once had.
type staleRoute struct {
	series.Period
	cluster, endpoints int32
}

// staleRoutes lists them by their start. A balancer finds out by itself that a cluster is dead. A MultiClusterService
// has the endpoints that Karmada last collected, and Karmada keeps those of a cluster that it cannot reach.
// Upstream: retrieveMultiClusterService, since #6258
func staleRoutes(run *trace.Trace, workload *trace.Workload) (routes []staleRoute) {
	t := workload.Traffic
	byKarmada := t.MultiClusterService != ""
	for i := range run.Clusters {
		cluster, was := &run.Clusters[i], false
		for state := range series.States(cluster) {
			is := provides(t, cluster) && (state.Value == trace.Failed || byKarmada && state.Value == trace.Disconnected)
			switch {
			case is && !was:
				route := staleRoute{Period: series.Period{From: state.At, To: math.MaxInt64}, cluster: int32(i)}
				if !byKarmada {
					route.To = state.At + t.Reroute
				}
				routes = append(routes, route)
			case was && !is:
				last := &routes[len(routes)-1]
				last.To = min(last.To, state.At)
			}
			was = is
		}
	}
	slices.SortStableFunc(routes, func(a, b staleRoute) int { return cmp.Compare(a.From, b.From) })
	var serving series.Cursor
	for i := range routes {
		route := &routes[i]
		route.endpoints = serving.At(workload.Serving, max(route.From-1, 0)).In(route.cluster)
		if route.From == 0 && series.ValueAt(run.Clusters[route.cluster].State, 0) == trace.Failed {
			// The series do not show what served before time zero.
			route.endpoints = series.At(workload.Deployed, 0).In(route.cluster)
		}
	}
	return routes
}
