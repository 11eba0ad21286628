package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// onset says what began a shortage. The gist leaves out the words of a step, which may name the workload.
func (h *history) onset(shortage figure.Shortage) (text, gist string) {
	from := shortage.From
	h.moveTo(from)
	var failed, emptied, shrunk, other []string
	var step *trace.Event
	var after string
	had := series.At(h.workload.Deployed, max(from-together, 0))
	for _, c := range h.podsLostAt(from) {
		switch cluster := &h.run.Clusters[c.Cluster]; {
		case series.ValueAt(cluster.State, from) == trace.Failed:
			failed = append(failed, cluster.Name)
		case !h.deployed.Has(c.Cluster):
			emptied, after = append(emptied, cluster.Name), h.after(c)
		case h.deployed.In(c.Cluster) < had.In(c.Cluster):
			shrunk, after = append(shrunk, cluster.Name), h.after(c)
		default:
			other, step = append(other, cluster.Name), h.engine.nearestCause(c.event, math.MinInt64, trace.StepPlayed)
		}
	}
	early := func(what string) (string, string) {
		if after != "" {
			after += ","
		}
		return what + after + " before other pods were ready", what
	}
	purged := slices.ContainsFunc(h.engine.Events(h.index, from-promptly, from), func(e *trace.Event) bool { return e.Fact == trace.PurgeDirectly })
	switch {
	case len(failed) > 0:
		text = words.List(failed, 3) + " failed"
	case len(emptied) > 0 && purged:
		text = "purge mode Directly deleted its copy in " + words.List(emptied, 3) + " before other pods were ready"
	case len(emptied) > 0:
		return early("its copy in " + words.List(emptied, 3) + " was deleted")
	case len(shrunk) > 0:
		return early("its copy in " + words.List(shrunk, 3) + " was scaled down")
	case len(other) > 0 && step != nil && step.At == from:
		return step.Detail, fmt.Sprint(from, other)
	case len(other) > 0 && strings.HasPrefix(h.workload.Name, "Job/"):
		text = "its pods in " + words.List(other, 3) + " ended with work still to do"
	case len(other) > 0 && step != nil:
		text = fmt.Sprintf("its pods in %s stopped after “%s”", words.List(other, 3), step.Detail)
	case len(other) > 0:
		text = "its pods in " + words.List(other, 3) + " stopped"
	case from == 0:
		text = h.atTimeZero()
	default:
		return h.moreWanted()
	}
	return text, text
}

// podsLostAt lists the falls of serving pods at a moment. The series has none at time zero, where it begins after the steps.
func (h *history) podsLostAt(at time.Duration) (lost changes) {
	if at > 0 {
		return slices.DeleteFunc(slices.Clone(h.changes.serving.at(at)), change.rises)
	}
	for _, share := range h.deployed {
		events := h.engine.Events(h.index, 0, 0)
		i := slices.IndexFunc(events, func(e *trace.Event) bool { return e.Reason == trace.PodsLost && e.Cluster == share.Cluster })
		c := change{Difference: series.Difference{Cluster: share.Cluster}}
		if i >= 0 {
			c.event = events[i]
		}
		if i >= 0 || series.ValueAt(h.run.Clusters[c.Cluster].State, 0) == trace.Failed {
			lost = append(lost, c)
		}
	}
	return lost
}

func (h *history) atTimeZero() string {
	switch {
	case len(h.scheduled) == 0:
		return "it began in no cluster"
	case h.pending.Total() > 0:
		pending := slices.DeleteFunc(slices.Clone(h.pending), func(entry series.Entry) bool { return entry.Count == 0 })
		return "it began with pods Pending in " + words.Placement(pending, h.run.Clusters)
	}
	return ""
}

// moreWanted is the onset of a shortage in which no pod was lost.
func (h *history) moreWanted() (text, gist string) {
	const moreAsked = "more replicas were asked for"
	had, has := series.ValueAt(h.workload.Replicas, h.at-1), series.ValueAt(h.workload.Replicas, h.at)
	finished := h.engine.changesOf(h.workload.Finished, 1).at(h.at)
	undone, placed := slices.IndexFunc(finished, change.falls), slices.IndexFunc(h.changes.scheduled.at(h.at), change.rises)
	switch {
	case has > had && had > 0:
		gist = moreAsked
	case has > had || len(h.changes.deployed.upTo(h.at-1)) == 0:
		gist = "it was just starting"
	case undone >= 0:
		c := finished[undone]
		gist = "it had finished in " + h.run.Clusters[c.Cluster].Name + ", and runs again"
		return gist + h.after(c), gist
	case placed >= 0:
		c := h.changes.scheduled.at(h.at)[placed]
		where := words.Placement(h.scheduled, h.run.Clusters)
		if c.event != nil && c.event.Fact == trace.PlacementChanged {
			return "its placement changed" + h.after(c) + ", and it was scheduled to " + where, "its placement changed"
		}
		// A duplicated workload wants more pods only once the scheduler has followed its template.
		if series.ValueAt(h.workload.Replicas, h.changes.scheduled.last(h.at-1, c.Cluster).at) < has && c.Before != trace.None {
			return moreAsked, moreAsked
		}
		return "it was scheduled to " + where + h.after(c), "it was scheduled"
	}
	return gist, gist
}

// after names what led to a change, in words that can follow its verb. It is empty if the run does not tell.
func (h *history) after(c change) string {
	cause := h.engine.nearestCause(c.event, math.MinInt64,
		trace.StepPlayed, trace.Evicted, trace.Descheduled, trace.Autoscaled, trace.PolicyPreempted, trace.JobExpired, trace.DriftReverted)
	_, evicted := h.evictedFrom(c.Cluster)
	switch {
	case evicted && !h.deployed.Has(c.Cluster):
		return " after its eviction"
	case cause == nil:
		return ""
	case cause.Reason == trace.Evicted && int(cause.Workload) == h.index && cause.Cluster == c.Cluster && !h.deployed.Has(c.Cluster):
		return " after its eviction"
	case cause.Reason == trace.Evicted && int(cause.Workload) == h.index:
		return " after its eviction from " + h.run.Clusters[cause.Cluster].Name
	case cause.Reason != trace.StepPlayed && int(cause.Workload) != h.index:
		return ""
	}
	return " after “" + words.Event(h.run.Trace, cause) + "”"
}
