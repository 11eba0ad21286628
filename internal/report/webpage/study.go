package webpage

import (
	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/model/trace"
)

// newStudyPage opens with the verdict, and points to the warnings that the page must end with.
func newStudyPage(command, title string, verdict document.Paragraph, warnings []trace.Warning) *page {
	p := newPage(command, title)
	p.styles = append(p.styles, "study.css")
	p.spans("h1", verdict, " ")
	p.pointToWarnings(warnings)
	return p
}

// sections writes a document's blocks under a verdict: each heading starts a section, and each table gets a card.
func (p *page) sections(blocks ...document.Block) {
	for _, block := range blocks {
		switch block := block.(type) {
		case document.Heading:
			p.Element("h2", block.Text)
		case *document.Table:
			p.Open("div", "class", "card fitted", "data-table", block.Name)
			p.table(block)
			p.Close("div")
		case document.Paragraph, document.Note, document.List, document.Drawing, document.Command:
			p.blocks(block)
		}
	}
}
