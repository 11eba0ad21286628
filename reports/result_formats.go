package reports

import (
	"io"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/resultfile"
	"github.com/karmasim/karmasim/internal/report/summary"
	"github.com/karmasim/karmasim/internal/report/svg"
	"github.com/karmasim/karmasim/internal/report/webpage"
)

var resultRenderings = renderings[*Result]{
	fromDocument(Table, (*Result).document),
	{JSON, func(r *Result, out io.Writer, _ View) error { return resultfile.WriteJSON(out, &r.run) }},
	{CSV, func(r *Result, out io.Writer, view View) error { return resultfile.WriteCSV(out, &r.run, view.Events) }},
	fromDocument(Markdown, (*Result).document),
	{SVG, func(r *Result, out io.Writer, _ View) error { return svg.WriteRun(out, &r.run) }},
	{HTML, func(r *Result, out io.Writer, _ View) error { return webpage.WriteRun(out, &r.run) }},
	{Perfetto, func(r *Result, out io.Writer, _ View) error { return resultfile.WritePerfetto(out, &r.run) }},
}

// Formats lists the formats in which a run can be written.
func (*Result) Formats() []Format { return resultRenderings.formats() }

// Write writes the run in a format. If the view picks workloads or clusters, totals are over the workloads that are left.
func (r *Result) Write(out io.Writer, format Format, view View) error {
	part, err := r.run.Narrow(view.Workloads, view.Clusters)
	if err != nil {
		return err
	}
	return resultRenderings.write(&Result{run: *part}, out, format, view)
}

func (r *Result) document(view View) (*document.Document, error) {
	return summary.Document(&r.run, view.terminal().Columns(), view.Events), nil
}
