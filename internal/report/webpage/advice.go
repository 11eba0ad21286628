package webpage

import (
	"io"

	"github.com/karmasim/karmasim/internal/report/study"
)

// WriteAdvice writes the page of an advice.
func WriteAdvice(out io.Writer, advice *study.Advice) error {
	p := newStudyPage("advise", advice.Title(), advice.Verdict(), advice.Warnings)
	p.sections(advice.Document(true).Blocks[2:]...)
	p.warnings(advice.Warnings, advice.File)
	return p.write(out)
}
