package webpage

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/summary"
	"github.com/karmasim/karmasim/internal/report/words"
)

// WriteRun writes the page of a run: the answer, then the evidence.
func WriteRun(out io.Writer, run *outcome.Run) error {
	p, parts := newPage("run", summary.Title(run)), summary.PartsOf(run)
	p.Open("section", "id", "answer")
	if run.Description != "" {
		p.Element("p", run.Description, "class", "description")
	}
	p.spans("h1", parts.Verdict, " ")
	p.list(parts.Broken)
	p.findings(run, &parts)
	if run.Narrowed {
		p.Element("p", "This page has only the workloads and clusters that were asked for. Others may have fared worse.", "class", "caution")
	}
	p.pointToWarnings(run.Warnings)
	p.Close("section")
	p.explorer(run, explorerFocus{})
	p.blocks(parts.Spread...)
	p.blocks(parts.Runbook...)
	if len(parts.Timeline) > 0 {
		p.blocks(parts.Timeline[0])
		p.onlyFeatured("The timeline covers", run, &parts)
		p.blocks(parts.Timeline[1:]...)
	}
	p.figures(run, &parts)
	p.expectations(run)
	p.warnings(run.Warnings, run.File)
	return p.write(out)
}

// findings folds away the lesser ones, which would push the chart off the first screen.
func (p *page) findings(run *outcome.Run, parts *summary.Parts) {
	const few = 3
	var views []string
	for _, subject := range parts.Subjects {
		views = append(views, viewOf(run, subject))
	}
	if len(parts.Findings) <= few+1 {
		p.list(parts.Findings, views...)
	} else {
		p.list(parts.Findings[:few], views...)
		p.Open("details")
		p.Element("summary", words.Count(len(parts.Findings)-few, "more finding"))
		p.list(parts.Findings[few:], views[few:]...)
		p.Close("details")
	}
	if len(parts.Findings) > 0 {
		p.onlyFeatured("The findings cover", run, parts)
	}
}

// viewOf makes the fragment that zooms to an episode, as run/main.js reads it.
func viewOf(run *outcome.Run, subject summary.Subject) string {
	if w := &run.Workloads[subject.Workload]; subject.Sort != "" && !w.Plain {
		seconds := func(at time.Duration) string { return strconv.FormatFloat(at.Seconds(), 'f', 6, 64) }
		return url.Values{"workload": {w.Name}, "why": {subject.Sort + "@" + seconds(subject.To)}, "frame": {seconds(subject.From) + "," + seconds(subject.To)}}.Encode()
	}
	return ""
}

// onlyFeatured says so if a part of the page leaves out workloads that have pods.
func (p *page) onlyFeatured(part string, run *outcome.Run, parts *summary.Parts) {
	for i := range run.Workloads {
		if !run.Workloads[i].Plain && !slices.Contains(parts.Featured, i) {
			p.blocks(document.Note(fmt.Sprintf("%s only the %d workloads that fared worst, of %d. The chart's list has them all.", part, len(parts.Featured), len(run.Workloads))))
			return
		}
	}
}

func (p *page) figures(run *outcome.Run, parts *summary.Parts) {
	table, ok := parts.Figures.(*document.Table)
	if !ok {
		return
	}
	p.blocks(document.Heading{Level: 2, Text: "Figures"})
	p.onlyFeatured("The rows cover", run, parts)
	notes := parts.Notes
	// The total's name is the only one in a tone.
	if total := table.Rows[len(table.Rows)-1]; total[0].Tone == document.Strong {
		figures := run.Figures.Shown(run.Trace)
		for i, f := range figures {
			total[1+i].Text += ofOne(f)
		}
		if slices.ContainsFunc(figures, func(f figure.Figure) bool { return f.OfOne }) {
			notes = append(notes, document.Note(ofOneNote))
		}
	}
	p.blocks(table)
	p.blocks(notes...)
}

func (p *page) expectations(run *outcome.Run) {
	if len(run.Expectations) == 0 {
		return
	}
	table := &document.Table{Columns: []document.Column{{Title: "verdict"}, {Title: "expected"}, {Title: "actual"}}}
	for _, expectation := range run.Expectations {
		verdict := document.Cell{Text: "holds", Tone: document.Good}
		if !expectation.OK && outcome.Excusable(expectation) {
			verdict = document.Cell{Text: "unmet, as some runs may be", Tone: document.Caution}
		} else if !expectation.OK {
			verdict = document.Cell{Text: "broken", Tone: document.Bad}
		}
		table.Row(verdict, document.Cell{Text: expectation.Expect}, document.Cell{Text: expectation.Actual})
	}
	p.blocks(document.Heading{Level: 2, Text: "Expectations"}, table)
}

// explorer adds the chart of a run, with its lanes, events and search. A page has room for one.
func (p *page) explorer(run *outcome.Run, focus explorerFocus) {
	if len(run.Workloads) == 0 {
		return
	}
	packed, err := packRun(run, focus, chunkBudget)
	p.err = cmp.Or(p.err, err)
	p.styles = append(p.styles, "uplot/uPlot.min.css", "run/explorer.css")
	p.scripts = append(p.scripts, "uplot/uPlot.iife.min.js", "run/time.js", "run/data.js", "run/viewport.js", "run/chart.js",
		"run/marks.js", "run/readout.js", "run/events.js", "run/picker.js", "run/address.js", "run/main.js")
	p.Raw("<!-- The chart is drawn by uPlot, under this licence:\n\n" + p.asset("uplot/LICENSE") + "-->\n")
	p.Raw(p.asset("run/explorer.html"))
	for _, note := range packed.Notes {
		p.Element("p", note, "class", "note left-out")
	}
	for _, chunk := range packed.Chunks {
		p.Raw("\n" + `<script type="application/gzip" class="chunk">` + base64.StdEncoding.EncodeToString(chunk) + "</script>")
	}
}
