package reports

import (
	"io"

	"github.com/karmasim/karmasim/reports/internal/resultfile"
)

var resultRenderings = renderings[*Result]{
	{JSON, func(r *Result, out io.Writer, _ View) error { return resultfile.Write(out, &r.run) }},
}

// Formats lists the formats in which a run can be written.
func (*Result) Formats() []Format { return resultRenderings.formats() }

// Write writes the run in a format.
func (r *Result) Write(out io.Writer, format Format, view View) error {
	return resultRenderings.write(r, out, format, view)
}
