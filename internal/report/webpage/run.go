package webpage

import (
	"cmp"
	"encoding/base64"
	"io"

	"github.com/karmasim/karmasim/internal/report/document"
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
	p.firstFew(parts.Findings)
	if len(run.Warnings) > 0 {
		p.Open("p", "class", "note")
		p.Element("a", words.Count(len(run.Warnings), "warning"), "href", "#warnings")
		p.Text(" may bear on this answer.")
		p.Close("p")
	}
	p.Close("section")
	p.explorer(run, explorerFocus{})
	p.blocks(parts.Spread...)
	p.blocks(parts.Runbook...)
	p.blocks(parts.Timeline...)
	if table, ok := parts.Figures.(*document.Table); ok {
		p.blocks(document.Heading{Level: 2, Text: "Figures"}, table)
	}
	p.expectations(run)
	p.warnings(run.Warnings)
	return p.write(out)
}

// firstFew folds away the lesser findings, which would push the chart off the first screen.
func (p *page) firstFew(findings document.List) {
	const few = 3
	if len(findings) <= few+1 {
		p.list(findings)
		return
	}
	p.list(findings[:few])
	p.Open("details")
	p.Element("summary", words.Count(len(findings)-few, "more finding"))
	p.list(findings[few:])
	p.Close("details")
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
		"run/marks.js", "run/readout.js", "run/events.js", "run/picker.js", "run/main.js")
	p.Raw("<!-- The chart is drawn by uPlot, under this licence:\n\n" + p.asset("uplot/LICENSE") + "-->\n")
	p.Raw(p.asset("run/explorer.html"))
	for _, note := range packed.Notes {
		p.Element("p", note, "class", "note left-out")
	}
	for _, chunk := range packed.Chunks {
		p.Raw("\n" + `<script type="application/gzip" class="chunk">` + base64.StdEncoding.EncodeToString(chunk) + "</script>")
	}
}
