// Package summary lays out the report of one run for people: the answer first, then the evidence.
package summary

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/chart"
	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/spread"
	"github.com/karmasim/karmasim/internal/report/words"
)

const (
	mostLines = 40
	// mostMissing is how many objects without pods get a finding beside the featured workloads.
	mostMissing = 3
	// widestChart keeps a row short enough for the eye to follow from its label to its end.
	widestChart = 160
)

// Parts are the pieces of a report, for a rendering that draws its own chart and has its own layout.
type Parts struct {
	Verdict                   document.Paragraph
	Findings, Broken          document.List
	Figures                   document.Block
	Spread, Runbook, Timeline []document.Block
	// Notes say what the figures leave out.
	Notes []document.Block
	// Subjects says what each of the Findings is about. Those, but for some missing objects, the Figures and the Timeline are of the Featured workloads only.
	Subjects []Subject
	Featured []int
}

// Subject is a workload's episode.
type Subject struct {
	Workload int
	explain.Episode
}

// PartsOf fills in the parts.
func PartsOf(run *outcome.Run) Parts {
	return partsOf(run, run.Featured(), run.ShortNames(), math.MaxInt, false)
}

func partsOf(run *outcome.Run, featured []int, names []string, width int, allEvents bool) Parts {
	engine := explain.New(run)
	missing, told := engine.MissingObjects(), slices.Clone(featured)
	for _, object := range missing[:min(len(missing), mostMissing)] {
		if !slices.Contains(told, object.Workload) {
			told = append(told, object.Workload)
		}
	}
	found, subjects := findings(engine, told, names)
	return Parts{
		Verdict: verdictOf(run, missing, names), Findings: found, Broken: expectations(run),
		Notes: notes(run, featured, names), Subjects: subjects, Featured: featured,
		Spread:  spread.Blocks("Downtime", run.GroupBy, spread.Sample{Members: spread.Downtimes(run)}),
		Figures: figures(run, featured, names, width), Runbook: runbook(run, names), Timeline: timeline(run, engine, featured, names, allEvents),
	}
}

// Document fills in the report of a run, with a chart of some width. With allEvents, they replace the timeline.
func Document(run *outcome.Run, width int, allEvents bool) *document.Document {
	names, featured := run.ShortNames(), run.Featured()
	parts := partsOf(run, featured, names, width, allEvents)
	d := &document.Document{}
	d.Add(parts.Verdict, parts.Findings, parts.Broken, document.Heading{Level: 2, Text: Title(run)})
	if run.Description != "" {
		d.Add(document.Note(run.Description))
	}
	d.Add(chart.Draw(run, featured, names, min(width, widestChart)))
	d.Add(parts.Spread...)
	d.Add(parts.Figures)
	d.Add(parts.Notes...)
	d.Add(parts.Runbook...)
	d.Add(parts.Timeline...)
	return d
}

// Title names a run: its scenario, release, proposals, extensions, seed and length.
func Title(run *outcome.Run) string {
	parts := []string{"Karmada " + run.Karmada}
	if changes := slices.Concat(run.Proposals, run.Extensions); len(changes) > 0 {
		parts[0] += " with " + strings.Join(changes, ", ")
	}
	if run.Recorded {
		parts = append(parts, "recorded")
	} else {
		parts = append(parts, fmt.Sprint("seed ", run.Seed))
	}
	return run.Scenario + ": " + strings.Join(append(parts, words.Duration(run.Duration)), ", ")
}

// findings puts outages first, and tells once what befell several workloads alike.
func findings(engine *explain.Engine, featured []int, names []string) (list document.List, subjects []Subject) {
	type told struct {
		explain.Finding
		workload int
		likewise []string
	}
	var all []told
	for _, workload := range featured {
		for _, finding := range engine.Findings(workload) {
			i := slices.IndexFunc(all, func(t told) bool { return t.workload != workload && t.Like(finding) })
			switch {
			case i < 0:
				all = append(all, told{Finding: finding, workload: workload})
			case finding.Extent == all[i].Extent:
				all[i].likewise = append(all[i].likewise, names[workload])
			default:
				all[i].likewise = append(all[i].likewise, names[workload]+" ("+finding.Extent+")")
			}
		}
	}
	slices.SortStableFunc(all, func(a, b told) int { return cmp.Compare(b.Tone, a.Tone) })
	for _, t := range all {
		item := document.Item{Text: names[t.workload] + " " + t.What, Tone: document.Strong, Detail: t.Why}
		if len(t.likewise) > 0 {
			item.Text += "; likewise " + words.List(t.likewise, 4)
		}
		if t.Why != "" {
			item.Text, item.Detail = item.Text+":", t.Why+"."
		}
		list, subjects = append(list, item), append(subjects, Subject{t.workload, t.Episode})
	}
	return list, subjects
}

func expectations(run *outcome.Run) (list document.List) {
	const most = 10
	broken := run.Broken()
	for _, expectation := range broken[:min(len(broken), most)] {
		list = append(list, document.Item{Text: "expected " + expectation.Expect + ", got " + expectation.Actual, Tone: document.Bad})
	}
	if len(broken) > most {
		list = append(list, document.Item{Text: fmt.Sprintf("and %d more, which -o json lists", len(broken)-most)})
	}
	excused := run.Excused()
	for _, expectation := range excused[:min(len(excused), most)] {
		list = append(list, document.Item{
			Text: fmt.Sprintf("expected %s in %s of runs, got %s", expectation.Expect, words.Percent(expectation.Share), expectation.Actual), Tone: document.Caution,
		})
	}
	return list
}

func notes(run *outcome.Run, featured []int, names []string) (blocks []document.Block) {
	var sentences []string
	if left := len(run.Workloads) - len(featured); left > 0 {
		sentences = append(sentences, fmt.Sprintf("%s not shown; --workload picks by name or glob.", words.Count(left, "other object")))
	}
	var countless []string
	for i, figures := range run.Figures.Workloads {
		if figure.Uncounted(&figures) {
			countless = append(countless, names[i])
		}
	}
	if len(countless) > 0 {
		sentences = append(sentences, "Never counted as down, for want of a replica count: "+words.List(countless, 4)+".")
	}
	if run.Recorded && run.Figures.Totals.Churn.Excess > 0 {
		sentences = append(sentences, "A recording has no steps, so a move and its return count as excess churn.")
	}
	if len(sentences) > 0 {
		blocks = append(blocks, document.Note(strings.Join(sentences, " ")))
	}
	return blocks
}

func timeline(run *outcome.Run, engine *explain.Engine, featured []int, names []string, whole bool) []document.Block {
	if whole && len(run.Events) > 0 {
		return []document.Block{document.Heading{Level: 2, Text: "Events"}, events(run, names)}
	}
	most := mostLines
	if whole {
		most = math.MaxInt
	}
	lines, omitted := engine.Timeline(featured, names, most)
	if len(lines) == 0 {
		return nil
	}
	// A race is over in a tenth of a second, so its story needs milliseconds.
	decimals := 1
	brief := func(d figure.Detour) bool { return d.To-d.From < time.Second }
	raced := func(i int) bool {
		return slices.ContainsFunc(figure.Detours(run.Trace, run.Workloads[i].Deployed), brief)
	}
	if troubled, _ := run.Troubled(1); len(troubled) == 0 && run.Figures.Totals.DowntimeSeconds < 1 && slices.ContainsFunc(featured, raced) {
		decimals = 3
	}
	var list document.List
	for _, line := range lines {
		list = append(list, document.Item{Label: words.Clock(line.At, decimals), Text: line.Text, Tone: line.Tone})
	}
	blocks := []document.Block{document.Heading{Level: 2, Text: "Timeline"}, list}
	if omitted > 0 {
		blocks = append(blocks, document.Note(words.Count(omitted, "line")+" left out; --workload narrows the story and --events tells it all."))
	}
	// Every step makes an event, while a run with no step may simply have none.
	if whole && !run.Recorded && len(run.Steps) > 0 {
		blocks = append(blocks, document.Note("This result was saved without its events; `sim run --events` records them."))
	}
	return blocks
}

func events(run *outcome.Run, names []string) (list document.List) {
	wording := words.NewWording(run.Trace)
	for i := range run.Events {
		event := &run.Events[i]
		list = append(list, document.Item{
			Label: words.Clock(event.At, 3), Text: wording.Sentence(event, names) + " [" + event.Component + "]",
		})
	}
	return list
}
