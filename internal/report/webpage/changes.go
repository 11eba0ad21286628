package webpage

import (
	"io"

	"github.com/karmasim/karmasim/internal/report/study"
)

// WritePreview writes what a change will do.
func WritePreview(out io.Writer, summary *study.PreviewSummary) error {
	p := newStudyPage("preview", summary.Title(), summary.Verdict(), summary.Warnings)
	p.sections(summary.PageBlocks()...)
	p.warnings(summary.Warnings, summary.File)
	return p.write(out)
}

// WriteDiff writes the risks that a change brings. Its warnings are new ones, and so stand among those.
func WriteDiff(out io.Writer, summary *study.DiffSummary) error {
	p := newStudyPage("diff", summary.Title(), summary.Headline(), nil)
	summary = new(*summary)
	summary.Warnings = withRelativePaths(summary.Warnings, summary.After)
	p.sections(summary.Document(true).Blocks[1:]...)
	return p.write(out)
}
