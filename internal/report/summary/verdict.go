package summary

import (
	"fmt"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
)

// Verdict answers "what happened?" in a line, under the names given for the workloads.
func Verdict(run *outcome.Run, names []string) document.Paragraph {
	return verdictOf(run, explain.New(run).MissingObjects(), names)
}

func verdictOf(run *outcome.Run, missing []explain.Missing, names []string) document.Paragraph {
	var verdict document.Paragraph
	broken := len(run.Broken())
	if broken > 0 {
		verdict = append(verdict, document.Span{
			Text: fmt.Sprintf("BROKEN: %d of %s.", broken, words.Count(len(run.Expectations), "expectation")), Tone: document.Bad,
		})
	}
	verdict = append(verdict, harm(run, missing, names)...)
	switch excused := len(run.Excused()); {
	case broken > 0 || len(run.Expectations) == 0:
	case excused > 0:
		verdict = append(verdict, document.Span{
			Text: fmt.Sprintf("Unmet, as some runs may be: %d of %s.", excused, words.Count(len(run.Expectations), "expectation")), Tone: document.Caution,
		})
	case len(run.Expectations) == 1:
		verdict = append(verdict, document.Span{Text: "The expectation holds.", Tone: document.Good})
	default:
		verdict = append(verdict, document.Span{Text: fmt.Sprintf("All %d expectations hold.", len(run.Expectations)), Tone: document.Good})
	}
	return verdict
}

// victims are the workloads for which a figure is above zero.
type victims struct {
	count, of int
	// worst names the one for which it is highest, and value is that.
	worst string
	value float64
}

func victimsOf(run *outcome.Run, names []string, value func(*figure.Set) float64) (v victims) {
	for i := range run.Workloads {
		if run.Workloads[i].Plain {
			continue
		}
		v.of++
		own := value(&run.Figures.Workloads[i])
		if own > 0 {
			v.count++
		}
		if own > v.value {
			v.worst, v.value = names[i], own
		}
	}
	return v
}

func (v victims) subject() string {
	switch {
	case v.count == 1:
		return v.worst
	case v.of == 2:
		return "both workloads"
	case v.count == v.of:
		return fmt.Sprintf("all %d workloads", v.count)
	}
	return fmt.Sprintf("%d of %d workloads", v.count, v.of)
}

func (v victims) were(state string) string {
	if v.count == 1 {
		return fmt.Sprintf("%s was %s for %s.", v.worst, state, words.Seconds(v.value))
	}
	return fmt.Sprintf("%s were %s, %s the longest, for %s.", v.subject(), state, v.worst, words.Seconds(v.value))
}

func harm(run *outcome.Run, missing []explain.Missing, names []string) (spans []document.Span) {
	add := func(tone document.Tone, text string) { spans = append(spans, document.Span{Text: text, Tone: tone}) }
	down := victimsOf(run, names, func(s *figure.Set) float64 { return s.DowntimeSeconds })
	degraded := victimsOf(run, names, func(s *figure.Set) float64 { return s.DegradedSeconds })
	podless := victimsOf(run, names, func(s *figure.Set) float64 { return series.OneIf(figure.Uncounted(s) && s.MinServing == 0) })
	totals := &run.Figures.Totals
	switch {
	case down.of == 0 && len(missing) > 0:
	case down.of == 0:
		add(document.Strong, "No workload has pods, so nothing could be down.")
	case down.count > 0:
		add(document.Bad, "Outage: "+down.were("down"))
	case degraded.count > 0 && onlyStarted(run):
		add(document.Good, "No downtime: only the first start of "+degraded.subject()+".")
	case degraded.count > 0:
		add(document.Caution, "No downtime, but "+degraded.were("degraded"))
	case podless.count > 0:
		add(document.Caution, "At times no pod of "+podless.subject()+" served, which is not counted as downtime.")
	case totals.Churn.Excess > 0:
		add(document.Good, "No downtime.")
	case totals.Churn.Created+totals.Churn.Deleted > 0:
		add(document.Good, "No downtime, and no excess churn.")
	default:
		add(document.Good, "No downtime, and no replica moved.")
	}
	if len(missing) == 1 {
		add(document.Caution, fmt.Sprintf("%s was missing for %s.", names[missing[0].Workload], words.Duration(missing[0].Length)))
	} else if len(missing) > 1 {
		add(document.Caution, fmt.Sprintf("%d objects without pods were missing, %s the longest, for %s.",
			len(missing), names[missing[0].Workload], words.Duration(missing[0].Length)))
	}
	if down.count > 0 && run.Duration >= 24*time.Hour {
		add(document.Strong, "Availability: "+words.Percent(totals.Availability)+".")
	}
	if totals.FailedRequests > 0 {
		add(document.Bad, "Failed requests: "+words.Number(totals.FailedRequests)+".")
	}
	unrecovered := victimsOf(run, names, func(s *figure.Set) float64 { return series.OneIf(figure.Never(s.RecoverySeconds)) })
	if unrecovered.count > 0 {
		add(document.Bad, "Not recovered at the end: "+unrecovered.subject()+".")
	}
	if totals.Churn.Excess > 0 && (down.count == 0 || !run.Recorded) {
		add(document.Caution, "Excess churn: "+words.Count(totals.Churn.Excess, "replica")+".")
	}
	if totals.ApartSeconds > 0 {
		add(document.Caution, "Related workloads were apart for "+words.Seconds(totals.ApartSeconds)+".")
	}
	return spans
}

// onlyStarted reports whether no workload lacked pods but for its first start.
func onlyStarted(run *outcome.Run) bool {
	for i := range run.Workloads {
		if degraded := run.Figures.Workloads[i].DegradedSeconds; degraded > 0 {
			if start, ok := figure.FirstStart(figure.Segments(run.Trace, &run.Workloads[i])); !ok || series.Seconds(start.Length()) < degraded {
				return false
			}
		}
	}
	return true
}
