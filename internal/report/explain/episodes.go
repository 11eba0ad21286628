package explain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Episode is a stretch of a run in which something went wrong for a workload.
type Episode struct {
	// Sort is one of the constants below, and Label a few words for it: "down 46.3s".
	Sort, Label string
	From, To    time.Duration
	// Open is true if it still lasted when the run ended.
	Open bool
	// Events began it, held up its repair or ended it. Some may be nil.
	Events []*trace.Event
}

// The sorts of episode.
const (
	wasDown     = "down"
	wasDegraded = "degraded"
	wasMissing  = "missing"
	detoured    = "detour"
	overshot    = "scaling"
	unmoved     = "unmoved"
)

// Episodes gives a workload's findings with all of its episodes, the gravest first. Each finding is about one of them.
func (e *Engine) Episodes(workload int, segments []figure.Segment) (findings []Finding, all []Episode) {
	h := e.historyOf(workload)
	findings = h.findings(segments)
	all = h.shortageEpisodes(wasDown, figure.Shortages(segments, figure.Segment.Down))
	for _, d := range h.detours() {
		if e.run.Shows(d.Cluster) {
			all = append(all, h.detourEpisode(d))
		}
	}
	all = append(all, h.shortageEpisodes(wasDegraded, figure.Shortages(segments, func(s figure.Segment) bool { return s.Degraded() && !s.Down() }))...)
	for _, finding := range findings {
		if finding.Sort == overshot || finding.Sort == unmoved || finding.Sort == wasMissing {
			all = append(all, finding.Episode)
		}
	}
	if len(findings) > 0 {
		// The findings know whether a detour or a lack of pods is the story.
		later := func(e Episode) float64 { return series.OneIf(e.Sort != findings[0].Sort) }
		slices.SortStableFunc(all, func(a, b Episode) int { return cmp.Compare(later(a), later(b)) })
	}
	return findings, all
}

func (h *history) shortageEpisodes(sort string, shortages []figure.Shortage) (all []Episode) {
	for _, s := range shortages {
		all = append(all, Episode{sort, sort + " " + words.Duration(s.Length()), s.From, s.To, s.Open, h.eventsOf(s)})
	}
	slices.SortStableFunc(all, func(a, b Episode) int { return cmp.Compare(b.To-b.From, a.To-a.From) })
	return all
}

// eventsOf picks the turning points of a shortage. The causes of its end alone would miss a repair that stalled.
func (h *history) eventsOf(shortage figure.Shortage) []*trace.Event {
	if len(h.run.Events) == 0 {
		return nil
	}
	var events []*trace.Event
	note := func(at time.Duration, all ...changes) {
		for _, each := range all {
			// A workload in a hundred clusters has as many changes at once, for one reason.
			if now := each.at(at); len(now) > 0 {
				events = append(events, now[0].event)
			}
		}
	}
	note(shortage.From, h.changes.serving)
	events = append(events, h.causeAt(h.workload.Replicas, shortage.From))
	waits, blamed := h.split(shortage)
	for _, w := range h.sum(waits) {
		events = append(events, w.event)
		note(w.began, h.changes.scheduled, h.changes.deployed, h.changes.pending)
		if w.lost && !w.ready {
			ready := w.member().Ready
			if i := slices.IndexFunc(ready, func(p trace.Point[bool]) bool { return p.At >= shortage.From && !p.Value }); i >= 0 && ready[i].At <= shortage.To {
				events = append(events, h.run.Event(ready[i].Cause))
			}
		}
	}
	if blamed.rule != nil {
		events = append(events, blamed.event)
	}
	if !shortage.Open {
		note(shortage.To, h.changes.serving)
		events = append(events, h.causeAt(h.workload.Replicas, shortage.To))
	}
	return events
}

func (h *history) causeAt(counts []trace.Point[int32], at time.Duration) *trace.Event {
	if i, found := slices.BinarySearchFunc(counts, at, func(p trace.Point[int32], at time.Duration) int { return cmp.Compare(p.At, at) }); found && at > 0 {
		return h.run.Event(counts[i].Cause)
	}
	return nil
}

// detours falls back on the slow ones, if nothing else accounts for excess churn.
// A recording has no steps to tell those from a move and its return.
func (h *history) detours() []figure.Detour {
	quick := figure.Detours(h.run.Trace, h.workload.Deployed)
	if len(quick) > 0 || h.run.Recorded || h.run.Figures.Workloads[h.index].Churn.Excess == 0 {
		return quick
	}
	return figure.SlowDetours(h.run.Trace, h.workload.Deployed)
}

func (h *history) detourEpisode(d figure.Detour) Episode {
	label := fmt.Sprintf("%s in %s within %s", words.Path(d.Counts, 5), h.run.Clusters[d.Cluster].Name, words.Duration(d.To-d.From))
	episode := Episode{Sort: detoured, Label: label, From: d.From, To: d.To}
	for _, c := range h.changes.deployed.upTo(d.To)[len(h.changes.deployed.upTo(d.From-1)):] {
		if c.Cluster == d.Cluster {
			episode.Events = append(episode.Events, c.event)
		}
	}
	return episode
}

// overshoot is the time around the peak for which the count was above what the demand ever needed.
// The reason is that of the autoscaler's first pass beyond.
func (h *history) overshoot(needed int64, peak int) (episode Episode, why string) {
	episode = Episode{Sort: overshot, Label: fmt.Sprint("scaled up to ", peak), To: h.run.Duration, Open: true}
	var above bool
	peakAt := never
	for point := range series.Values(h.workload.Replicas) {
		if !above {
			episode.From = point.At
		}
		if above = int64(point.Value) > needed; !above && peakAt < never {
			episode.To, episode.Open = point.At, false
			break
		}
		if int(point.Value) == peak {
			peakAt = min(peakAt, point.At)
		}
	}
	var rises []*trace.Event
	for _, event := range h.engine.Events(h.index, episode.From-together, episode.To) {
		if event.Reason == trace.Autoscaled || event.Reason == trace.AutoscalerHeld {
			episode.Events = append(episode.Events, event)
		}
		if event.Reason == trace.Autoscaled && event.To > event.From && event.At <= peakAt {
			rises = append(rises, event)
		}
	}
	if len(rises) == 0 {
		return episode, ""
	}
	why = "at " + words.Duration(rises[0].At) + " it was " + words.Event(h.run.Trace, rises[0])
	if last := rises[len(rises)-1]; last != rises[0] {
		why += fmt.Sprintf("; %d passes in all took it to %d by %s", len(rises), last.To, words.Duration(last.At))
	}
	return episode, why
}
