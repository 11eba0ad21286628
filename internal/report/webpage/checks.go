package webpage

import (
	"io"

	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/internal/report/svg"
	"github.com/karmasim/karmasim/model/trace"
)

// WriteChecks writes the page of a check: what failed, the verdicts, and then a recording over the band of simulated runs.
func WriteChecks(out io.Writer, summary *checks.Summary) error {
	var warnings []trace.Warning
	for _, scenario := range summary.Scenarios {
		warnings = append(warnings, withRelativePaths(scenario.Warnings, scenario.Path)...)
	}
	p := newStudyPage("check", summary.Verdict(), summary.Headline(), warnings)
	p.sections(summary.PageBlocks()...)
	if drawn := summary.Drawn(); drawn != nil {
		p.styles = append(p.styles, "bands.css")
		p.Open("section", "class", "card scroll", "tabindex", "0")
		svg.Bands(&p.Markup, drawn.Drawing)
		p.Close("section")
	}
	p.warnings(warnings, "")
	return p.write(out)
}
