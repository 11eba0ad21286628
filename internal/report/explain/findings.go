package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Finding is one thing that went wrong for a workload.
type Finding struct {
	// What follows the workload's name: "was down for 46.3s from 20s". Why is a few clauses, or empty.
	What, Why string
	Tone      document.Tone
	// Extent is the gist of What, for telling it beside a like finding: "46.3s". It may be empty.
	Extent string
	// Episode has no Sort if the finding is of no one time. That of a shortage has only its sort and times.
	Episode
	// pattern is what findings of one sort and cause have in common, and size is how grave this one is.
	pattern string
	size    float64
}

// Like reports whether telling one of two findings tells the other well enough.
func (f Finding) Like(other Finding) bool {
	const closeEnough = 0.8
	return f.pattern == other.pattern && min(f.size, other.size) >= closeEnough*max(f.size, other.size)
}

// Findings says what went wrong for a workload, the gravest first.
func (e *Engine) Findings(workload int) []Finding {
	return e.historyOf(workload).findings(figure.Segments(e.run.Trace, &e.run.Workloads[workload]))
}

// Facts are the worst shortages of a workload without their causes, which cost far more to find.
func Facts(segments []figure.Segment) []Finding {
	unexplained := func(figure.Shortage) (why, cause string) { return "", "" }
	if down := figure.Shortages(segments, figure.Segment.Down); len(down) > 0 {
		return ofShortages(wasDown, document.Bad, down, unexplained)
	}
	return ofShortages(wasDegraded, document.Caution, degradedShortages(segments), unexplained)
}

func (h *history) findings(segments []figure.Segment) []Finding {
	if h.workload.Plain {
		return append(h.engine.ofObject(h.index), h.ofRebalances()...)
	}
	excess := h.run.Figures.Workloads[h.index].Churn.Excess
	findings := ofShortages(wasDown, document.Bad, figure.Shortages(segments, figure.Segment.Down), h.why)
	if degraded := degradedShortages(segments); len(findings) == 0 {
		// The instants of a race are told with its churn.
		degraded = slices.DeleteFunc(degraded, func(s figure.Shortage) bool { return excess > 0 && s.Length() < together && !s.Open })
		var started []Finding
		if start, ok := figure.FirstStart(segments); ok && len(degraded) > 0 && degraded[0] == start {
			started, degraded = []Finding{h.ofFirstStart(start)}, degraded[1:]
		}
		findings = append(ofShortages(wasDegraded, document.Caution, degraded, h.why), started...)
	} else if end := segments[len(segments)-1]; end.Degraded() && !end.Down() {
		waits, blamed := h.split(degraded[len(degraded)-1])
		why := course(h.sum(waits[len(waits)-1:]), blamed)
		what := fmt.Sprintf("is still degraded at the end, with %d of %d pods", end.Serving, end.Wanted)
		finding := exactly(what, strings.Join(why, "; "))
		finding.Episode = Episode{Sort: wasDegraded, From: degraded[len(degraded)-1].From, To: end.To}
		findings = append(findings, finding)
	}
	if excess > 0 {
		finding := exactly("had excess churn of "+words.Count(excess, "replica"), "")
		if detours := h.detours(); len(detours) > 0 {
			finding.Episode = h.detourEpisode(detours[0])
			finding.Why = h.detourWords(detours[0]) + " at " + words.Duration(detours[0].From)
			finding.pattern += fmt.Sprint(detours[0].Cluster, detours[0].Counts)
		}
		// A recording has no steps to tell a move and its return from a detour.
		if finding.Why != "" || !h.run.Recorded {
			findings = append(findings, finding)
		}
	}
	return slices.Concat(findings, h.ofScaling(), h.ofRebalances())
}

// ofScaling tells of an autoscaler that went well past what the demand ever called for.
func (h *history) ofScaling() []Finding {
	w, peak := h.workload, h.run.Figures.Workloads[h.index].PeakReplicas
	needed := int64(0)
	for _, point := range figure.Needed(w.Loads) {
		needed = max(needed, point.Value)
	}
	if needed == 0 || 4*int64(peak) <= 5*needed || peak == int(series.ValueAt(w.Replicas, 0)) {
		return nil
	}
	finding := exactly(fmt.Sprintf("was scaled up to %d replicas, while its demand never called for more than %d", peak, needed), "")
	finding.Episode, finding.Why = h.overshoot(needed, peak)
	return []Finding{finding}
}

// exactly makes a finding that is like only those with the same words.
func exactly(what, why string) Finding {
	return Finding{What: what, Why: why, Tone: document.Caution, pattern: what + why}
}

// ofRebalances tells of a rebalancer that moved nothing, which no figure shows.
func (h *history) ofRebalances() []Finding {
	for _, event := range h.engine.Events(h.index, 0, h.run.Duration) {
		if h.engine.ignoresRebalance(event) {
			finding := exactly("was not moved at "+words.Duration(event.At), event.Detail)
			finding.Episode = Episode{Sort: unmoved, Label: "not moved", From: event.At, To: event.At, Events: []*trace.Event{event}}
			return []Finding{finding}
		}
	}
	return nil
}

// ofFirstStart is no fault, though it may have been held up by one.
func (h *history) ofFirstStart(start figure.Shortage) Finding {
	waits, blamed := h.split(start)
	length, why := words.Duration(start.Length()), strings.Join(course(h.sum(waits), blamed), "; ")
	what := fmt.Sprintf("was new at %s, and took %s to start", words.Duration(start.From), length)
	return Finding{
		What: what, Why: why, Tone: document.Normal, Extent: length, pattern: fmt.Sprint("new", blamed.rank), size: start.Length().Seconds(),
		Episode: Episode{Sort: wasDegraded, From: start.From, To: start.To},
	}
}

// ofShortages tells of one or two in full, and of more by the longest.
func ofShortages(state string, tone document.Tone, shortages []figure.Shortage, explain func(figure.Shortage) (why, cause string)) (findings []Finding) {
	lead := ""
	if len(shortages) > 2 {
		var total time.Duration
		for _, shortage := range shortages {
			total += shortage.Length()
		}
		lead = fmt.Sprintf("%d times, %s in all, the longest ", len(shortages), words.Duration(total))
		longest := slices.MaxFunc(shortages, func(a, b figure.Shortage) int { return cmp.Compare(a.Length(), b.Length()) })
		shortages = []figure.Shortage{longest}
	}
	for _, s := range shortages {
		from, length := words.Duration(s.From), words.Duration(s.Length())
		what := fmt.Sprintf("was %s %sfor %s from %s", state, lead, length, from)
		if s.Open {
			what = fmt.Sprintf("was %s %sfrom %s to the end (%s)", state, lead, from, length)
		}
		if s.Fewest > 0 {
			what += fmt.Sprintf(", with as few as %d of %d pods", s.Fewest, s.Wanted)
		}
		why, cause := explain(s)
		pattern := fmt.Sprint(state, s.Open, s.Fewest, s.Wanted, lead != "", cause)
		findings = append(findings, Finding{
			What: what, Why: why, Tone: tone, Extent: length, pattern: pattern, size: s.Length().Seconds(),
			Episode: Episode{Sort: state, From: s.From, To: s.To},
		})
	}
	return findings
}

// why words a shortage from its onset to its end. The cause is the same for shortages that differ only in their times.
func (h *history) why(shortage figure.Shortage) (why, cause string) {
	waits, blamed := h.split(shortage)
	h.nameLimits(shortage, waits)
	sums := h.sum(waits)
	onset, gist := h.onset(shortage)
	clauses := slices.Concat([]string{onset}, course(sums, blamed), []string{h.ending(shortage, waits[len(waits)-1])})
	longest := slices.MaxFunc(sums, func(a, b wait) int { return cmp.Compare(a.length, b.length) })
	cause = fmt.Sprint(gist, longest.rank, sums[len(sums)-1].clusters)
	if blamed.rule != nil {
		cause += blamed.text()
	}
	return strings.Join(slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" }), "; "), cause
}

// sum adds up the waits of each rule, in the order of the first of each.
func (h *history) sum(waits []wait) (sums []wait) {
	for _, w := range waits {
		awaited := map[Phase]changes{Scheduling: h.changes.deployed, Startup: h.changes.serving}[w.phase]
		if arrival := awaited.at(w.to).next(w.to-1, trace.None, change.rises); arrival.at == w.to {
			w.fulfilled, w.place = true, h.placeIn(arrival.Cluster, nil)
		}
		w.began, w.length = w.from, w.to-w.from
		w.clusters = []string{w.name}
		i := slices.IndexFunc(sums, func(sum wait) bool { return sum.sameAs(w.obstacle) })
		if i < 0 {
			sums = append(sums, w)
			continue
		}
		earlier := sums[i]
		w.began = earlier.began
		if earlier.length > w.length {
			w.limit = earlier.limit
		}
		w.length += earlier.length
		w.clusters = append(slices.DeleteFunc(earlier.clusters, func(name string) bool { return name == w.name || name == "" }), w.name)
		w.repeated = earlier.repeated || w.from-earlier.to >= together
		sums[i] = w
	}
	return sums
}

// course words the waits that are worth a mention, and puts the refusal that is blamed where it came.
func course(sums []wait, blamed obstacle) (clauses []string) {
	for _, w := range sums {
		if blamed.rule != nil && blamed.event.At < w.began+together && w.phase != Detection {
			clauses = append(clauses, blamed.text())
			blamed.rule = nil
		}
		if w.took != nil && (w.length > together || w.phase == Startup) {
			clauses = append(clauses, w.limited(w.took(&w)))
		}
	}
	if blamed.rule != nil {
		clauses = append(clauses, blamed.text())
	}
	return slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" })
}

// ending says how a shortage ended, unless its last wait does, or whether Karmada did anything about one that never did.
func (h *history) ending(shortage figure.Shortage, last wait) string {
	gained := h.changes.serving.next(shortage.To-1, trace.None, change.rises)
	switch moved := len(h.changes.scheduled.upTo(max(shortage.From-together, 0))) < len(h.changes.scheduled); {
	case shortage.Open && (shortage.From == 0 || moved || last.phase == Startup):
		return ""
	case shortage.Open:
		return "Karmada did not move it"
	case gained.at != shortage.To:
		return "it ended when fewer replicas were wanted"
	case last.phase == Startup:
		return ""
	}
	return "it lasted until the pods in " + h.run.Clusters[gained.Cluster].Name + " were ready"
}

// degradedShortages bridges the instants for which a count happens to be right on its way elsewhere.
func degradedShortages(segments []figure.Segment) (shortages []figure.Shortage) {
	for _, shortage := range figure.Shortages(segments, figure.Segment.Degraded) {
		if len(shortages) == 0 || shortage.From-shortages[len(shortages)-1].To >= together {
			shortages = append(shortages, shortage)
			continue
		}
		last := &shortages[len(shortages)-1]
		last.To, last.Open = shortage.To, shortage.Open
		if shortage.Fewest < last.Fewest {
			last.Fewest, last.Wanted = shortage.Fewest, shortage.Wanted
		}
	}
	return shortages
}

func (h *history) detourWords(detour figure.Detour) string {
	cluster := h.run.Clusters[detour.Cluster].Name
	return fmt.Sprintf("%s goes %s within %s", cluster, words.Path(detour.Counts, 6), words.Duration(detour.To-detour.From))
}
