package reports

import (
	"io"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/webpage"
	"github.com/karmasim/karmasim/model/trace"
)

// Advice is the least change that meets a scenario's objectives, with what it gains and costs.
type Advice struct{ box[study.Advice] }

// AdvisedChange is an entry of an advice's `changes`, with fields named as in the JSON: a Path as for a Setting, and its Old and New value as JSON.
type AdvisedChange = study.AdvisedChange

var adviceFormats = formatsOf(func(a *study.Advice) *document.Document { return a.Document(false) }, writers[study.Advice]{
	CSV: tablesAsCSV((*study.Advice).Records), HTML: webpage.WriteAdvice,
})

// Changes lists the settings, in an order in which they can be made.
func (a *Advice) Changes() []AdvisedChange { return slices.Clone(sealed.State(a).Changes) }

// OK reports whether the changes meet the objectives. If not, they come nearest.
func (a *Advice) OK() bool { return sealed.State(a).OK }

// Warnings returns those of the scenario with the changes.
func (a *Advice) Warnings() []trace.Warning { return sealed.State(a).Warnings }

// Formats lists the formats in which advice can be written.
func (*Advice) Formats() []Format { return adviceFormats.list() }

// Write writes the advice in a format.
func (a *Advice) Write(out io.Writer, format Format, view View) error {
	return adviceFormats.write(out, sealed.State(&a.box), format, view)
}
