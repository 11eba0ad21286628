package reports

import (
	"io"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/webpage"
	"github.com/karmasim/karmasim/model/trace"
)

// Change is what a Preview is about, with fields named as in the JSON.
type Change = study.Change

// Preview says what a change creates, moves, restarts and deletes, and the dips and surges on the way.
type Preview struct{ state *study.Preview }

// NewPreview starts from a run without the change.
func NewPreview(change Change, undisturbed *trace.Trace) *Preview {
	return &Preview{study.NewPreview(change, undisturbed)}
}

// Add takes a run, with its events, whose first step after time zero begins the change. It is safe for concurrent use.
func (p *Preview) Add(result *Result, settings Settings) { p.state.Add(&result.run, settings) }

// OK is always true: what a change may do is for its reviewer to judge.
func (*Preview) OK() bool { return true }

// Warnings returns those of the runs, each once.
func (p *Preview) Warnings() []trace.Warning { return p.state.Warnings() }

var previewRenderings = renderings[*Preview]{
	fromDocument(Table, func(p *Preview, _ View) (*document.Document, error) { return p.state.Summarise().Document(false), nil }),
	{JSON, func(p *Preview, out io.Writer, _ View) error { return writeJSON(out, p.state.Summarise()) }},
	{CSV, func(p *Preview, out io.Writer, _ View) error { return p.state.Summarise().WriteCSV(out) }},
	fromDocument(Markdown, func(p *Preview, _ View) (*document.Document, error) { return p.state.Summarise().Document(true), nil }),
	{HTML, func(p *Preview, out io.Writer, _ View) error { return webpage.WritePreview(out, p.state.Summarise()) }},
}

// Formats lists the formats in which a preview can be written.
func (*Preview) Formats() []Format { return previewRenderings.formats() }

// Write writes the preview in a format.
func (p *Preview) Write(out io.Writer, format Format, view View) error {
	return previewRenderings.write(p, out, format, view)
}
