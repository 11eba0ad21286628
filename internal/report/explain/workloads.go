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

// promptly is the time within which a member that follows its binding is not worth a line of its own.
const promptly = 3 * time.Second

// about starts a draft that reads "name: text".
func (t *Engine) about(workload int, at time.Duration, text string) draft {
	return draft{at: at, order: ofSeries, subjects: []string{t.names[workload]}, after: ": " + text, weight: normal}
}

func (t *Engine) draftWorkload(workload int) {
	t.draftReasons(int32(workload))
	t.draftReplicas(workload)
	t.draftEvictions(workload)
	t.draftPlacements(workload)
	t.draftCopies(workload)
	t.draftService(workload)
}

// happened reports whether a workload has an event of some sort at a time.
func (t *Engine) happened(workload int, from, to time.Duration, reasons ...trace.Reason) bool {
	return slices.ContainsFunc(t.between(int32(workload), from, to), func(e *trace.Event) bool { return slices.Contains(reasons, e.Reason) })
}

func (t *Engine) draftReplicas(workload int) {
	before := int32(0)
	for point := range series.Values(t.run.Workloads[workload].Replicas) {
		if point.At > 0 && !t.happened(workload, point.At-together, point.At+together, trace.Autoscaled) &&
			!t.said(point.At, t.names[workload], fmt.Sprint(point.Value)) {
			t.drafts = append(t.drafts, t.about(workload, point.At, fmt.Sprintf("replicas go from %d to %d", before, point.Value)))
		}
		before = point.Value
	}
}

// draftEvictions stands in for the events where a run has none.
func (t *Engine) draftEvictions(workload int) {
	if len(t.run.Events) > 0 {
		return
	}
	for at, change := range series.Differences(series.Listed(t.run.Workloads[workload].Evicting)) {
		if at > 0 && change.Before == trace.None && t.run.Shows(change.Cluster) {
			d := t.about(workload, at, "evicted from "+t.run.Clusters[change.Cluster].Name)
			d.order, d.weight = ofEvent, essential
			t.drafts = append(t.drafts, d)
		}
	}
}

func (t *Engine) draftPlacements(workload int) {
	w := &t.run.Workloads[workload]
	evictions := map[time.Duration]bool{}
	for at, change := range series.Differences(series.Listed(w.Evicting)) {
		evictions[at] = evictions[at] || change.Before == trace.None
	}
	for point := range series.Listed(w.Scheduled) {
		changes := point.Changes()
		evicted := evictions[point.At] || t.happened(workload, point.At, point.At, trace.Evicted, trace.Descheduled)
		if point.At == 0 || evicted || !slices.ContainsFunc(changes, func(d series.Difference) bool { return t.run.Shows(d.Cluster) }) {
			continue
		}
		d := t.about(workload, point.At, t.placementWords(point))
		d.weight = detail
		if slices.ContainsFunc(changes, func(d series.Difference) bool { return d.Before == trace.None || d.After == trace.None }) {
			d.weight = essential
		} else if t.happened(workload, point.At-promptly, point.At, trace.Autoscaled) {
			continue
		}
		t.drafts = append(t.drafts, d)
	}
}

// placementWords gives the whole of a small placement, and of a large one what has changed.
func (t *Engine) placementWords(point series.Snapshot) string {
	const small = 4
	if len(point.Counts) <= small {
		return "scheduled to " + words.Placement(point.Counts, t.run.Clusters)
	}
	var changes []string
	for _, change := range point.Changes() {
		changes = append(changes, fmt.Sprintf("%s (%d → %d)", t.run.Clusters[change.Cluster].Name, max(change.Before, 0), max(change.After, 0)))
	}
	return "rescheduled in " + words.List(changes, small)
}

// draftCopies tells what members did that the binding does not imply: detours, and what came late.
func (t *Engine) draftCopies(workload int) {
	w := &t.run.Workloads[workload]
	// detourEnds gives, by cluster and time, the end of the latest detour that has begun.
	detourEnds := map[int32][]trace.Point[int64]{}
	for _, detour := range figure.Detours(t.run.Trace, w.Deployed) {
		detourEnds[detour.Cluster] = append(detourEnds[detour.Cluster], trace.Point[int64]{At: detour.From, Value: int64(detour.To)})
		if t.run.Shows(detour.Cluster) {
			d := t.about(workload, detour.From, t.detourWords(detour))
			d.tone, d.weight = document.Caution, essential
			t.drafts = append(t.drafts, d)
		}
	}
	decided := map[int32][]trace.Point[int64]{}
	for at, change := range series.Differences(series.Listed(w.Scheduled)) {
		decided[change.Cluster] = append(decided[change.Cluster], trace.Point[int64]{At: at, Value: int64(at)})
	}
	for at, change := range series.Differences(series.Listed(w.Deployed)) {
		lastDecided := time.Duration(series.ValueAt(decided[change.Cluster], at))
		prompt := lastDecided > 0 && at-lastDecided <= promptly
		inDetour := at <= time.Duration(series.ValueAt(detourEnds[change.Cluster], at))
		if at > 0 && !prompt && !inDetour && t.run.Shows(change.Cluster) && !t.happened(workload, at-together, at, trace.Autoscaled) {
			text := t.copyWords(change)
			if change.After == trace.None && lastDecided > 0 {
				text = "old " + text
			}
			t.drafts = append(t.drafts, t.about(workload, at, text))
		}
	}
}

func (t *Engine) detourWords(detour figure.Detour) string {
	return fmt.Sprintf("%s goes %s within %s", t.run.Clusters[detour.Cluster].Name, words.Path(detour.Counts, 6), words.Duration(detour.To-detour.From))
}

func (t *Engine) copyWords(change series.Difference) string {
	event := trace.Event{Reason: trace.CopyUpdated, Cluster: change.Cluster, From: change.Before, To: change.After}
	switch {
	case change.Before == trace.None:
		event.Reason = trace.CopyCreated
	case change.After == trace.None:
		event.Reason = trace.CopyDeleted
	}
	return words.Event(t.run.Trace, &event)
}

func (t *Engine) draftService(workload int) {
	add := func(at time.Duration, text string, tone document.Tone, weight weight) {
		d := t.about(workload, at, text)
		d.order, d.tone, d.weight = ofService, tone, weight
		t.drafts = append(t.drafts, d)
	}
	segments := figure.Segments(t.run.Trace, &t.run.Workloads[workload])
	outages := figure.Shortages(segments, figure.Segment.Down)
	starts, ends := map[time.Duration]bool{}, map[time.Duration]bool{}
	for _, outage := range outages {
		add(outage.From, "DOWN, no pod serves", document.Bad, essential)
		if !outage.Open && t.servingAt(workload, outage.To).Total() > 0 {
			add(outage.To, "serving again", document.Good, essential)
		}
		starts[outage.From.Truncate(together)], ends[outage.To.Truncate(together)] = true, true
	}
	near := func(times map[time.Duration]bool, at, towards time.Duration) bool {
		return times[at.Truncate(together)] || times[(at+towards).Truncate(together)]
	}
	for _, shortage := range degradedShortages(segments) {
		if shortage.Length() < together || t.onlyGrows(workload, shortage) {
			continue
		}
		if !near(starts, shortage.From, together) {
			add(shortage.From, fmt.Sprintf("degraded, as few as %d of %d pods serve", shortage.Fewest, shortage.Wanted), document.Caution, normal)
		}
		if !shortage.Open && !near(ends, shortage.To, -together) {
			add(shortage.To, "at full strength again", document.Good, normal)
		}
	}
}

// degradedShortages bridges the instants for which a count happens to be right on its way elsewhere.
func degradedShortages(segments []figure.Segment) (shortages []figure.Shortage) {
	for _, shortage := range figure.Shortages(segments, figure.Segment.Degraded) {
		if len(shortages) == 0 || shortage.From-shortages[len(shortages)-1].To >= together {
			shortages = append(shortages, shortage)
			continue
		}
		last := &shortages[len(shortages)-1]
		if last.To, last.Open = shortage.To, shortage.Open; shortage.Fewest < last.Fewest {
			last.Fewest, last.Wanted = shortage.Fewest, shortage.Wanted
		}
	}
	return shortages
}

func (t *Engine) servingAt(workload int, at time.Duration) series.Counts {
	return t.serving[workload].At(t.run.Workloads[workload].Serving, at)
}

func (t *Engine) scheduledAt(workload int, at time.Duration) series.Counts {
	return t.scheduled[workload].At(t.run.Workloads[workload].Scheduled, at)
}

// onlyGrows reports whether a shortage is just the wait for the pods of a scale-up.
func (t *Engine) onlyGrows(workload int, shortage figure.Shortage) bool {
	return !shortage.Open && shortage.From > 0 && shortage.Length() < time.Minute && shortage.Fewest >= t.servingAt(workload, shortage.From-1).Total()
}
