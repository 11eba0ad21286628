package webpage

import (
	"io"

	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/svg"
	"github.com/karmasim/karmasim/model/trace"
)

// WriteChecks writes the page of a check: the verdicts, and then a recording over the band of simulated runs.
func WriteChecks(out io.Writer, summary *checks.Summary) error {
	p, drawn := newPage("check", summary.Verdict()), summary.Drawn()
	if drawn != nil {
		p.blocks(document.Heading{Level: 1, Text: drawn.Recording.Headline()})
	} else {
		p.blocks(document.Heading{Level: 1, Text: summary.Verdict()})
	}
	p.blocks(summary.Document().Blocks...)
	if drawn != nil {
		p.styles = append(p.styles, "bands.css")
		p.Open("section", "class", "card scroll", "tabindex", "0")
		svg.Bands(&p.Markup, drawn.Drawing)
		p.Close("section")
	}
	var warnings []trace.Warning
	for _, scenario := range summary.Scenarios {
		warnings = append(warnings, scenario.Warnings...)
	}
	p.warnings(warnings)
	return p.write(out)
}
