package study

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Verdict answers the drill's question. It opens with the worst, and has the tone Good only if nothing qualifies it.
func (m *Matrix) Verdict() document.Paragraph {
	if len(m.Objectives) == 0 {
		return append(m.RecoveryVerdict(), sentences(document.Caution, m.absent())...)
	}
	var missed, lucky, caveats []string
	for _, o := range m.Objectives {
		if !o.OK {
			missed = append(missed, o.Name)
		} else if len(o.Excused) > 0 {
			lucky = append(lucky, o.Name)
		}
	}
	if len(missed) > 0 {
		return document.Text(document.Bad, fmt.Sprintf("Missed: %s (%d of %s).", words.List(missed, mostNamed), len(missed), words.Count(len(m.Objectives), "objective")))
	}
	met := fmt.Sprintf("All %d objectives are met.", len(m.Objectives))
	if len(m.Objectives) == 1 {
		met = "The objective " + m.Objectives[0].Name + " is met."
	}
	if len(lucky) > 0 {
		caveats = append(caveats, "Some runs miss "+words.List(lucky, mostNamed)+".")
	}
	if slices.ContainsFunc(m.Warnings, func(w trace.Warning) bool { return w.Code == warn.ObjectiveNotJudged.String() }) {
		caveats = append(caveats, "Not every objective was judged.")
	}
	caveats = slices.Concat(caveats, m.failures(), m.absent())
	if len(caveats) == 0 {
		return document.Text(document.Good, met)
	}
	return append(document.Text(document.Strong, met), sentences(document.Caution, caveats)...)
}

// RecoveryVerdict is Verdict with no regard to objectives.
func (m *Matrix) RecoveryVerdict() document.Paragraph {
	if failures := m.failures(); len(failures) > 0 {
		return sentences(document.Bad, failures)
	}
	short := m.those(func(i *Impact) bool { return i.Outcome == Recovers }, func(i *Impact) float64 { return *i.RecoverySeconds })
	down := m.those((*Impact).Dark, func(i *Impact) float64 { return *i.DowntimeSeconds })
	stranded := m.those(func(i *Impact) bool { return i.Stranded }, nil)
	recovers := "Every workload recovers from " + m.losses()
	switch {
	case down.workloads > 0:
		return document.Text(document.Caution, fmt.Sprintf("%s, with an outage for %d of %d. The longest is that of %s.", recovers, down.workloads, len(m.Workloads), down.worst))
	case short.workloads > 0:
		return document.Text(document.Good, fmt.Sprintf("%s. The slowest is %s.", recovers, short.worst))
	case stranded.workloads > 0:
		return document.Text(document.Caution, fmt.Sprintf("No workload loses a pod in %s, but old pods run on for %d of %d.", m.losses(), stranded.workloads, len(m.Workloads)))
	}
	return document.Text(document.Good, fmt.Sprintf("No workload loses a pod in %s.", m.losses()))
}

// failures has a sentence for each outcome that does not mend itself.
func (m *Matrix) failures() (all []string) {
	for _, failure := range []struct{ outcome, format string }{
		{Never, "No recovery for %d of %s, in %d of %s."},
		{Unplaced, "No place for %d of %s, in %d of %s: pods are lost when the link is back."},
	} {
		if hit := m.those(func(i *Impact) bool { return i.Outcome == failure.outcome }, nil); hit.workloads > 0 {
			all = append(all, fmt.Sprintf(failure.format, hit.workloads, words.Count(len(m.Workloads), "workload"), hit.losses, m.losses()))
		}
	}
	return all
}

// reach counts the workloads and the losses that some impacts are of. Worst words the one that lasts longest.
type reach struct {
	workloads, losses int
	worst             string
}

// those finds the impacts that pass a test. Without seconds, none is the worst.
func (m *Matrix) those(test func(*Impact) bool, seconds func(*Impact) float64) (r reach) {
	names, workloads, losses, longest := m.names(), map[string]bool{}, map[int]bool{}, -1.0
	for i := range m.Losses {
		for j := range m.Losses[i].Impacts {
			impact := &m.Losses[i].Impacts[j]
			if !test(impact) {
				continue
			}
			workloads[impact.Workload], losses[i] = true, true
			if seconds != nil && seconds(impact) > longest {
				longest = seconds(impact)
				r.worst = fmt.Sprintf("%s, %s on losing %s", names[impact.Workload], words.Seconds(longest), m.Losses[i].Name)
			}
		}
	}
	r.workloads, r.losses = len(workloads), len(losses)
	return r
}

func (m *Matrix) losses() string { return words.Count(len(m.Losses), "loss") }

func sentences(tone document.Tone, texts []string) (paragraph document.Paragraph) {
	for _, text := range texts {
		paragraph = append(paragraph, document.Span{Text: text, Tone: tone})
	}
	return paragraph
}
