package webpage

import (
	"io"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/model/trace"
)

// WritePreview writes what a change will do. Its verdict becomes the heading, and its title goes above that.
func WritePreview(out io.Writer, summary *study.PreviewSummary) error {
	p := newPage("preview", summary.Title())
	for i, block := range summary.Document(false).Blocks {
		paragraph, isParagraph := block.(document.Paragraph)
		heading, isHeading := block.(document.Heading)
		switch {
		case isParagraph && i == 0:
			p.spans("h1", paragraph, " ")
		case isParagraph && document.Line(paragraph).String() == p.title:
		case isHeading:
			p.Element("h2", heading.Text)
		case is[*document.Table](block):
			p.Open("div", "class", "card")
			p.blocks(block)
			p.Close("div")
		default:
			p.blocks(block)
		}
	}
	p.warnings(summary.Warnings)
	return p.write(out)
}

// WriteExploration writes what a search found, and the run that broke.
func WriteExploration(out io.Writer, state *study.Exploration, findings *document.Document) error {
	p, blocks := newPage("explore", state.Scenario), findings.Blocks
	if state.Failure != nil {
		// The chart goes between what broke and the story of how.
		story := max(slices.IndexFunc(blocks, is[document.List]), 0)
		p.blocks(blocks[:story]...)
		var delays document.List
		for _, line := range state.Failure.Story {
			if line.Reason == trace.Delayed {
				delays = append(delays, document.Item{Text: "The delay:", Tone: document.Strong, Detail: line.Text + "."})
			}
		}
		p.list(delays)
		if run := state.Failure.Run; run == nil {
			p.blocks(document.Note("Shards do not hold the run. For its chart, add --out run.html to the command below."))
		} else {
			p.explorer(run, focusOf(state.Failure))
		}
		p.Element("h2", "How it broke")
		blocks = blocks[story:]
	}
	p.blocks(blocks...)
	p.warnings(state.Warnings)
	return p.write(out)
}

func focusOf(failure *study.Failure) (focus explorerFocus) {
	if len(failure.Broken) > 0 {
		focus.Workload = failure.Broken[0].Subject
	}
	if story := failure.Story; len(story) > 0 {
		focus.FromSeconds, focus.ToSeconds = story[0].At, story[len(story)-1].At
	}
	return focus
}

// WriteDiff writes the page of a diff.
func WriteDiff(out io.Writer, summary *study.DiffSummary) error {
	p := newPage("diff", summary.Title())
	p.spans("h1", summary.Verdict(), " ")
	p.blocks(summary.Document(true).Blocks[1:]...)
	return p.write(out)
}
