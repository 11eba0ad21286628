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
	// pattern is what findings of one sort and cause have in common, and size is how grave this one is.
	pattern string
	size    float64
}

// Like reports whether telling one of two findings tells the other well enough.
func (f Finding) Like(other Finding) bool {
	const closeEnough = 0.8
	return f.pattern == other.pattern && min(f.size, other.size) >= closeEnough*max(f.size, other.size)
}

// shortagesTold bounds the outages that are told one by one.
const shortagesTold = 2

// Findings says what went wrong for a workload, the gravest first.
func (t *Engine) Findings(workload int) []Finding {
	w, figures := &t.run.Workloads[workload], &t.run.Figures.Workloads[workload]
	segments := figure.Segments(t.run.Trace, w)
	findings := t.ofShortages(workload, "down", document.Bad, figure.Shortages(segments, figure.Segment.Down))
	if degraded := degradedShortages(segments); len(findings) == 0 {
		if figures.Churn.Excess > 0 {
			// The instants of a race are told with its churn.
			degraded = slices.DeleteFunc(degraded, func(s figure.Shortage) bool { return s.Length() < together && !s.Open })
		}
		findings = t.ofShortages(workload, "degraded", document.Caution, degraded)
	} else if last := degraded[len(degraded)-1]; last.Open && !segments[len(segments)-1].Down() {
		end := segments[len(segments)-1]
		findings = append(findings, exactly(fmt.Sprintf("is still degraded at the end, with %d of %d pods", end.Serving, end.Wanted), t.obstacle(workload, last).text))
	}
	if excess := figures.Churn.Excess; excess > 0 {
		finding := exactly("had excess churn of "+words.Count(excess, "replica"), "")
		if detours := figure.Detours(t.run.Trace, w.Deployed); len(detours) > 0 {
			finding.Why = t.detourWords(detours[0]) + " at " + words.Duration(detours[0].From)
			finding.pattern += fmt.Sprint(detours[0].Cluster, detours[0].Counts)
		}
		// A recording has no steps to tell a move and its return from a detour.
		if finding.Why != "" || !t.run.Recorded {
			findings = append(findings, finding)
		}
	}
	return slices.Concat(findings, t.ofScaling(workload), t.ofRebalances(workload))
}

// ofScaling tells of an autoscaler that went well past what the demand ever called for.
func (t *Engine) ofScaling(workload int) []Finding {
	w, peak := &t.run.Workloads[workload], t.run.Figures.Workloads[workload].PeakReplicas
	needed := int64(0)
	for _, point := range figure.Needed(w.Loads) {
		needed = max(needed, point.Value)
	}
	if needed == 0 || 4*int64(peak) <= 5*needed || peak == int(series.ValueAt(w.Replicas, 0)) {
		return nil
	}
	return []Finding{exactly(fmt.Sprintf("was scaled up to %d replicas, while its demand never called for more than %d", peak, needed), "")}
}

// exactly makes a finding that is like only those with the same words.
func exactly(what, why string) Finding {
	return Finding{What: what, Why: why, Tone: document.Caution, pattern: what + why}
}

// ofRebalances tells of a rebalancer that moved nothing, which no figure shows.
func (t *Engine) ofRebalances(workload int) []Finding {
	for _, event := range t.between(int32(workload), 0, t.run.Duration) {
		if event.Reason == trace.ScheduleKept && t.wasAskedToMove(event) {
			return []Finding{exactly("was not moved at "+words.Duration(event.At), event.Detail)}
		}
	}
	return nil
}

func (t *Engine) ofShortages(workload int, state string, tone document.Tone, shortages []figure.Shortage) (findings []Finding) {
	lead := ""
	if len(shortages) > shortagesTold {
		var total time.Duration
		for _, shortage := range shortages {
			total += shortage.Length()
		}
		lead = fmt.Sprintf("%d times, %s in all, the longest ", len(shortages), words.Duration(total))
		shortages = []figure.Shortage{slices.MaxFunc(shortages, func(a, b figure.Shortage) int { return cmp.Compare(a.Length(), b.Length()) })}
	}
	for _, shortage := range shortages {
		what := fmt.Sprintf("was %s %sfor %s from %s", state, lead, words.Duration(shortage.Length()), words.Duration(shortage.From))
		if shortage.Open {
			what = fmt.Sprintf("was %s %sfrom %s to the end (%s)", state, lead, words.Duration(shortage.From), words.Duration(shortage.Length()))
		}
		if shortage.Fewest > 0 {
			what += fmt.Sprintf(", with as few as %d of %d pods", shortage.Fewest, shortage.Wanted)
		}
		onset := t.onset(workload, shortage)
		course, since := t.course(workload, shortage)
		ending := t.ending(workload, shortage, since)
		clauses := []string{onset}
		for _, link := range course {
			clauses = append(clauses, link.text)
		}
		clauses = append(clauses, ending)
		pattern := fmt.Sprint(state, shortage.Open, shortage.Fewest, shortage.Wanted, lead != "",
			strings.ReplaceAll(onset, t.names[workload], ""), t.obstacle(workload, shortage).text, t.clustersIn(ending))
		why := strings.Join(slices.DeleteFunc(clauses, func(c string) bool { return c == "" }), "; ")
		findings = append(findings, Finding{What: what, Why: why, Tone: tone, Extent: words.Duration(shortage.Length()), pattern: pattern, size: shortage.Length().Seconds()})
	}
	return findings
}

// clustersIn picks the names of clusters out of a clause.
func (t *Engine) clustersIn(clause string) []string {
	return slices.DeleteFunc(strings.Fields(clause), func(word string) bool {
		return !slices.ContainsFunc(t.run.Clusters, func(c trace.Cluster) bool { return c.Name == word })
	})
}
