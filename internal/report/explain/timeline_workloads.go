package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// notable gives the tone of each action that is no obstacle, and that no series shows as well.
var notable = map[trace.Reason]document.Tone{
	trace.Descheduled: document.Normal, trace.Autoscaled: document.Normal, trace.RebalanceAsked: document.Normal,
	trace.PolicyPreempted: document.Normal, trace.PolicyReleased: document.Normal, trace.CopyAbandoned: document.Normal,
	trace.JobHeld: document.Normal, trace.JobsMissed: document.Normal, trace.JobExpired: document.Normal,
	trace.RolloutStarted: document.Normal, trace.JobFinished: document.Normal, trace.DriftReverted: document.Normal,
	trace.ClusterRemoved: document.Normal, trace.ProcessDown: document.Normal, trace.ProcessUp: document.Normal,
	trace.NodesAdded: document.Normal, trace.PodsPreempted: document.Caution,
	trace.Delayed: document.Normal, trace.NoCommonTarget: document.Caution, trace.SyncWaiting: document.Caution,
	trace.SyncHeld: document.Caution, trace.ObjectSkipped: document.Normal, trace.ObjectRecreated: document.Caution,
	trace.StatusRefused: document.Caution, trace.ShareOverruled: document.Caution, trace.BugStruck: document.Caution,
}

// addEvents tells why something moved, or why it did not. The workload may be trace.None.
func (t *timeline) addEvents(workload int, matters func(*trace.Event) bool) {
	wording := words.NewWording(t.run.Trace)
	for _, event := range t.engine.Events(workload, 0, t.run.Duration) {
		tone, isNotable := notable[event.Reason]
		d := draft{at: event.At, order: ofEvent, subjects: []string{""}, tone: tone, weight: normal}
		switch {
		case event.Reason == trace.Evicted:
			d.weight = essential
		case t.engine.ignoresRebalance(event):
			d.tone, d.weight = document.Caution, essential
		case isNotable:
		case !matters(event):
			continue
		case event.Reason == trace.AutoscalerHeld:
			// Its numbers differ from pass to pass.
			d.retry, d.weight = string(event.Reason), detail
		case event.Reason != trace.EvictionEnded:
			d.tone = document.Caution
		}
		d.after = wording.Event(event)
		if workload != trace.None {
			d.subjects, d.after = []string{t.names[workload]}, ": "+d.after
		}
		if d.tone == document.Caution && d.weight == normal {
			d.retry = d.after
		}
		t.drafts = append(t.drafts, d)
	}
}

// matters is true of an obstacle to pods that was not gone at once, and of an eviction that ended before its new pods all served.
func (h *history) matters(event *trace.Event) bool {
	h.moveTo(event.At)
	switch event.Reason {
	case trace.PodsPending:
		return event.To > 0
	case trace.TaintTolerated:
		_, stands := h.obstacleOf(event)
		return stands && !h.endsBy(event, event.At+together)
	case trace.CopyRetained:
		return true
	case trace.EvictionEnded:
		short := func(share series.Entry) bool { return h.serving.In(share.Cluster) < share.Count }
		return event.Fact != trace.TaskReplaced || slices.ContainsFunc(h.scheduled, short)
	default:
		o, stands := h.obstacleOf(event)
		return stands && o.scope < onMove && !h.endsBy(event, event.At+together)
	}
}

// add returns the draft, which reads "name: text", for any further change.
func (t *timeline) add(h *history, at time.Duration, text string, weight weight) *draft {
	t.drafts = append(t.drafts, draft{at: at, order: ofSeries, subjects: []string{t.names[h.index]}, after: ": " + text, weight: weight})
	return &t.drafts[len(t.drafts)-1]
}

func (t *timeline) addWorkload(h *history) {
	t.addEvents(h.index, h.matters)
	before := int32(0)
	for point := range series.Values(h.workload.Replicas) {
		if point.At > 0 && !t.engine.happened(h.index, point.At-together, point.At+together, trace.Autoscaled) {
			d := t.add(h, point.At, fmt.Sprintf("replicas go from %d to %d", before, point.Value), normal)
			if t.byStep(point.Cause) {
				d.weight = detail
			}
		}
		before = point.Value
	}
	// The series stands in for the events where a run has none.
	for _, task := range h.changes.evicting {
		if len(t.run.Events) == 0 && task.at > 0 && task.Before == trace.None && t.run.Shows(task.Cluster) {
			t.add(h, task.at, "evicted from "+t.run.Clusters[task.Cluster].Name, essential).order = ofEvent
		}
	}
	t.addPlacements(h)
	t.addCopies(h)
	t.addService(h)
}

func (t *timeline) addPlacements(h *history) {
	for point := range series.Listed(h.workload.Scheduled) {
		moves := h.changes.scheduled.at(point.At)
		evicted := slices.ContainsFunc(h.changes.evicting.at(point.At), func(c change) bool { return c.Before == trace.None }) ||
			t.engine.happened(h.index, point.At, point.At, trace.Evicted, trace.Descheduled)
		switch {
		case point.At == 0 || evicted || !slices.ContainsFunc(moves, func(c change) bool { return t.run.Shows(c.Cluster) }):
		case slices.ContainsFunc(moves, func(c change) bool { return c.Before == trace.None || c.After == trace.None }):
			t.add(h, point.At, t.placementWords(point.Counts, moves), essential)
		case !t.engine.happened(h.index, point.At-promptly, point.At, trace.Autoscaled):
			t.add(h, point.At, t.placementWords(point.Counts, moves), detail)
		}
	}
}

// placementWords gives the whole of a small placement, and of a large one what has changed.
func (t *timeline) placementWords(placement series.Counts, moves changes) string {
	const small = 4
	if len(placement) <= small {
		return "scheduled to " + words.Placement(placement, t.run.Clusters)
	}
	var parts []string
	for _, c := range moves {
		parts = append(parts, fmt.Sprintf("%s (%d → %d)", t.run.Clusters[c.Cluster].Name, max(c.Before, 0), max(c.After, 0)))
	}
	return "rescheduled in " + words.List(parts, small)
}

// addCopies tells what members did that the binding does not imply: detours, and what came late.
func (t *timeline) addCopies(h *history) {
	// detourEnds gives, by cluster and time, the end of the latest detour that has begun.
	detourEnds := map[int32][]trace.Point[int64]{}
	for _, detour := range figure.Detours(t.run.Trace, h.workload.Deployed) {
		detourEnds[detour.Cluster] = append(detourEnds[detour.Cluster], trace.Point[int64]{At: detour.From, Value: int64(detour.To)})
		if t.run.Shows(detour.Cluster) {
			t.add(h, detour.From, h.detourWords(detour), essential).tone = document.Caution
		}
	}
	for _, c := range h.changes.deployed {
		inDetour := c.at <= time.Duration(series.ValueAt(detourEnds[c.Cluster], c.at))
		if c.at == 0 || inDetour || !t.run.Shows(c.Cluster) || t.engine.happened(h.index, c.at-together, c.at, trace.Autoscaled) {
			continue
		}
		decided := h.changes.scheduled.last(c.at, c.Cluster).at
		event, prefix := trace.Event{Reason: trace.CopyUpdated, Cluster: c.Cluster, From: c.Before, To: c.After}, ""
		switch {
		case decided > 0 && c.at-decided <= promptly:
			continue
		case c.Before == trace.None:
			event.Reason = trace.CopyCreated
		case c.After == trace.None && decided > 0:
			event.Reason, prefix = trace.CopyDeleted, "old "
		case c.After == trace.None:
			event.Reason = trace.CopyDeleted
		}
		t.add(h, c.at, prefix+words.Event(t.run.Trace, &event), normal)
	}
}

func (t *timeline) addService(h *history) {
	add := func(at time.Duration, text string, tone document.Tone, weight weight) {
		d := t.add(h, at, text, weight)
		d.order, d.tone = ofService, tone
	}
	var cursor series.Cursor
	servingAt := func(at time.Duration) int { return cursor.At(h.workload.Serving, at).Total() }
	segments := figure.Segments(t.run.Trace, h.workload)
	starts, ends := map[time.Duration]bool{}, map[time.Duration]bool{}
	for _, outage := range figure.Shortages(segments, figure.Segment.Down) {
		add(outage.From, "DOWN, no pod serves", document.Bad, essential)
		if !outage.Open && servingAt(outage.To) > 0 {
			add(outage.To, "serving again", document.Good, essential)
		}
		starts[outage.From.Truncate(together)], ends[outage.To.Truncate(together)] = true, true
	}
	near := func(times map[time.Duration]bool, at, towards time.Duration) bool {
		return times[at.Truncate(together)] || times[(at+towards).Truncate(together)]
	}
	for _, s := range degradedShortages(segments) {
		scalingUp := !s.Open && s.From > 0 && s.Length() < time.Minute && s.Fewest >= servingAt(s.From-1)
		if s.Length() < together || scalingUp {
			continue
		}
		if !near(starts, s.From, together) {
			add(s.From, fmt.Sprintf("degraded, as few as %d of %d pods serve", s.Fewest, s.Wanted), document.Caution, normal)
		}
		if !s.Open && !near(ends, s.To, -together) {
			add(s.To, "at full strength again", document.Good, normal)
		}
	}
}
