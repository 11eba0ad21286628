package webpage

import (
	"io"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/study"
)

// WriteComparison writes the page of a comparison: its document, with a chart beside each table.
func WriteComparison(out io.Writer, summary *study.ComparisonSummary) error {
	p := newPage("compare", summary.Title())
	p.styles = append(p.styles, "comparison.css")
	varying, _ := summary.Groups()
	for blocks := summary.Document().Blocks; len(blocks) > 0; blocks = blocks[1:] {
		heading, _ := blocks[0].(document.Heading)
		var table *document.Table
		if len(blocks) > 1 {
			table, _ = blocks[1].(*document.Table)
		}
		switch group := slices.IndexFunc(varying, func(g study.Group) bool { return g.Title() == heading.Text }); {
		case table != nil && heading.Level == 1:
			p.blocks(heading)
			p.open("section", "id", "trade", "class", "card", "aria-label", "Gain against price")
			p.blocks(table)
			p.tradeOffs(summary, varying)
			p.close("section")
			blocks = blocks[1:]
		case table != nil && group >= 0:
			f := varying[group][0]
			p.open("section", "class", "card figure")
			p.blocks(heading)
			p.distribution(summary, f)
			p.blocks(table, document.Note("The worst run:"), document.Command(summary.WorstCommand(f)))
			p.close("section")
			blocks = blocks[1:]
		default:
			p.blocks(blocks[0])
		}
	}
	p.warnings(summary.Warnings)
	return p.write(out)
}
