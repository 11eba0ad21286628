package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// overcomeBy gives, for each event in which a controller declines to act, the events that make it a thing of the past.
// EvictionOff is not here, as it names only the first switch that is off, and the settings name them all.
var overcomeBy = map[trace.Reason][]trace.Reason{
	trace.NoPolicy:        {trace.PolicyClaimed},
	trace.PolicyReleased:  {trace.PolicyClaimed, trace.NoPolicy},
	trace.ObjectRefused:   {trace.ObjectApplied},
	trace.BindingHeld:     {trace.BindingUpdated, trace.PolicyReleased},
	trace.ScheduleFailed:  {trace.Scheduled, trace.ScheduleKept},
	trace.ScheduleKept:    {trace.Scheduled, trace.ScheduleFailed},
	trace.AutoscalerHeld:  {trace.Autoscaled},
	trace.AutoscalerError: {trace.Autoscaled, trace.AutoscalerHeld},
	trace.TaintTolerated:  {trace.EvictionQueued, trace.Evicted},
	trace.EvictionQueued:  {trace.Evicted, trace.EvictionFailed},
	trace.EvictionFailed:  {trace.Evicted},
	trace.UnhealthyNoted:  {trace.Evicted},
	trace.EvictionWaiting: {trace.EvictionEnded},
	trace.WorkHeld:        {trace.WorkCreated, trace.WorkUpdated, trace.WorkDeleted},
	trace.DispatchHeld:    {trace.CopyCreated, trace.CopyUpdated, trace.CopyDeleted, trace.CopyAbandoned},
	trace.CopyAbandoned:   {trace.CopyUpdated, trace.CopyDeleted, trace.WorkCreated},
}

// inquiry collects the obstacles of one workload at one time.
type inquiry struct {
	*Examiner
	State
	workload int
	name     string
	at       time.Duration
	found    []string
}

// Obstacles lists everything that holds a workload back at a time, or has held it back during an outage that is over.
func (e *Examiner) Obstacles(workload int, at time.Duration) []string {
	return e.inquire(workload, at, true)
}

// Causes is Obstacles for a workload that lacks pods, without what has no bearing on that.
func (e *Examiner) Causes(workload int, at time.Duration) []string {
	return e.inquire(workload, at, false)
}

func (e *Examiner) inquire(workload int, at time.Duration, all bool) []string {
	w := &e.run.Workloads[workload]
	q := inquiry{Examiner: e, State: StateAt(w, at), workload: workload, name: w.Name, at: at}
	for _, target := range q.Scheduled {
		if q.ofTarget(target.Cluster); all {
			q.add(e.settings.OnBackup(q.name, e.run.Clusters[target.Cluster].Name)...)
		}
	}
	short := len(q.Scheduled) == 0 || q.Serving.Total() < max(q.Scheduled.Total(), int(series.ValueAt(w.Replicas, at)))
	for _, left := range q.left() {
		switch cluster := &e.run.Clusters[left]; {
		case Lost(cluster, at) && short:
			q.add(e.settings.OnLoss(q.name, cluster.Name)...)
		case all && !Lost(cluster, at) && series.ValueAt(cluster.Ready, at) && len(series.ValueAt(cluster.Taints, at)) == 0 && !lists(q.Evicting, left):
			q.add(e.settings.OnReturn(q.name, cluster.Name)...)
		}
	}
	for _, event := range q.standing() {
		if q.bears(event, all) {
			q.add(words.Event(e.run.Trace, event))
		}
	}
	return q.found
}

func (q *inquiry) add(sentences ...string) {
	for _, sentence := range sentences {
		if !slices.Contains(q.found, sentence) {
			q.found = append(q.found, sentence)
		}
	}
}

// left lists the clusters from which the workload was evicted, and to which it has not returned.
func (q *inquiry) left() (clusters []int32) {
	for _, change := range q.run.Workloads[q.workload].Evicting {
		if change.At <= q.at && !lists(q.Scheduled, change.Cluster) && !slices.Contains(clusters, change.Cluster) {
			clusters = append(clusters, change.Cluster)
		}
	}
	return clusters
}

// ofTarget looks at a cluster to which the workload is scheduled.
func (q *inquiry) ofTarget(index int32) {
	cluster := &q.run.Clusters[index]
	tainted := hasNoExecute(series.ValueAt(cluster.Taints, q.at))
	switch outage, stayed := q.outageSatOut(index); {
	case tainted:
		q.add(q.settings.OnTaint(q.name, cluster.Name)...)
	case Lost(cluster, q.at):
		if series.ValueAt(cluster.Ready, q.at) {
			q.add("Karmada has not yet noticed the loss of " + cluster.Name + ", and still holds it Ready")
		}
		q.add(q.settings.OnLoss(q.name, cluster.Name)...)
	case stayed:
		why := "it ended before any eviction"
		if !slices.ContainsFunc(cluster.Ready, func(p trace.Point[bool]) bool { return !p.Value && p.At >= outage.From && p.At <= q.at }) {
			why = "Karmada never marked it not Ready"
		}
		q.add(fmt.Sprintf("it stayed in %s through the outage of %s from %s: %s", cluster.Name, words.Duration(outage.To-outage.From), words.Duration(outage.From), why))
		q.add(q.settings.OnLoss(q.name, cluster.Name)...)
	}
	if !Lost(cluster, q.at) {
		q.ofPods(index)
	}
}

// outageSatOut returns the last outage of a cluster, if the workload has been scheduled there ever since it began.
func (q *inquiry) outageSatOut(index int32) (outage series.Period, stayed bool) {
	for _, state := range [...]string{trace.Failed, trace.Disconnected} {
		for period := range series.Periods(q.run.Clusters[index].State, state, q.at) {
			if period.From <= q.at && period.To > outage.To {
				outage = period
			}
		}
	}
	scheduled := q.run.Workloads[q.workload].Scheduled
	return outage, outage.To > 0 && lists(series.At(series.Listed(scheduled), outage.From), index) &&
		!slices.ContainsFunc(scheduled, func(c trace.Change) bool {
			return c.Cluster == index && c.Count == trace.None && c.At >= outage.From && c.At <= q.at
		})
}

func (q *inquiry) ofPods(index int32) {
	cluster, pending := q.run.Clusters[index].Name, count(q.Pending, index)
	unready := count(q.Deployed, index) - count(q.Serving, index) - pending -
		count(series.At(series.Listed(q.run.Workloads[q.workload].Finished), q.at), index)
	if pending > 0 {
		q.add(fmt.Sprintf("%s has no room for %s, and the scheduler does not look at Pending pods (add nodes, or install the descheduler)",
			cluster, words.Count(pending, "pod")))
	}
	if unready <= 0 {
		return
	}
	if q.starting(index) {
		q.add(fmt.Sprintf("%s is still starting %s", cluster, words.Count(unready, "pod")))
		return
	}
	q.add(fmt.Sprintf("%s has %s that cannot get Ready", cluster, words.Count(unready, "pod")))
	q.add(q.settings.OnUnhealthy(q.name, cluster)...)
}

// starting reports whether pods in a cluster get Ready later on with no further step.
func (q *inquiry) starting(cluster int32) bool {
	for _, event := range q.events[q.workload][len(q.EventsUpTo(q.workload, q.at)):] {
		if event.Reason == trace.PodsReady && event.Cluster == cluster {
			return !slices.ContainsFunc(q.Chain(event), func(cause *trace.Event) bool { return cause.Reason == trace.StepPlayed && cause.At > q.at })
		}
	}
	return false
}

// standing lists the latest refusal of each sort that nothing has overcome.
func (q *inquiry) standing() (refusals []*trace.Event) {
	for _, event := range q.EventsUpTo(q.workload, q.at) {
		refusals = slices.DeleteFunc(refusals, func(earlier *trace.Event) bool {
			healed := earlier.Reason == trace.UnhealthyNoted && event.Reason == trace.HealthGathered && event.Fact != trace.Unhealthy
			return (earlier.Cluster == event.Cluster || earlier.Cluster == trace.None) &&
				(healed || earlier.Reason == event.Reason || slices.Contains(overcomeBy[earlier.Reason], event.Reason))
		})
		if overcomeBy[event.Reason] != nil {
			refusals = append(refusals, event)
		}
	}
	return refusals
}

// bears reports whether a refusal still matters, and if not all are wanted, whether it keeps pods from serving.
func (q *inquiry) bears(event *trace.Event, all bool) bool {
	switch event.Reason {
	case trace.TaintTolerated, trace.EvictionQueued, trace.EvictionFailed:
		return lists(q.Scheduled, event.Cluster) && hasNoExecute(series.ValueAt(q.run.Clusters[event.Cluster].Taints, q.at))
	case trace.UnhealthyNoted, trace.WorkHeld:
		return event.Cluster == trace.None || lists(q.Scheduled, event.Cluster)
	case trace.DispatchHeld:
		return all || lists(q.Scheduled, event.Cluster)
	case trace.ScheduleKept:
		// Nobody expects a move from a pass that only follows up a move, or the loss of a cluster.
		return all && event.At >= 0 && !slices.ContainsFunc(q.Chain(event), func(cause *trace.Event) bool {
			return cause.Reason == trace.ClusterNotReady || cause.Workload == event.Workload && (cause.Reason == trace.Scheduled || cause.Reason == trace.Evicted)
		})
	case trace.EvictionWaiting, trace.CopyAbandoned:
		return all
	}
	return true
}

func hasNoExecute(taints []string) bool {
	return slices.ContainsFunc(taints, func(taint string) bool { return strings.HasSuffix(taint, ":NoExecute") })
}
