package reports

import (
	"io"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/webpage"
	"github.com/karmasim/karmasim/model/trace"
)

// Diff says which risks a change of a fleet brings, and which it mends.
type Diff struct{ box[study.Diff] }

// Risk is an entry of a diff's lists, with fields named as in the JSON: a Workload, a Loss, the harm Before and After, and the Cause.
type Risk = study.Risk

var diffFormats = formatsOf(func(s *study.DiffSummary) *document.Document { return s.Document(false) }, writers[study.DiffSummary]{
	CSV: ownCSV[*study.DiffSummary], HTML: webpage.WriteDiff,
})

// New lists the risks that the change brings and no waiver accepts, the gravest first.
func (d *Diff) New() []Risk { return sealed.State(d).Summarise().New }

// Fixed lists the risks that the change takes away.
func (d *Diff) Fixed() []Risk { return sealed.State(d).Summarise().Fixed }

// Known lists the risks that were there before, and still are.
func (d *Diff) Known() []Risk { return sealed.State(d).Summarise().Known }

// OK reports whether nothing is new.
func (d *Diff) OK() bool { return len(d.New()) == 0 }

// Warnings returns those that only the later fleet has.
func (d *Diff) Warnings() []trace.Warning { return sealed.State(d).Warnings }

// Formats lists the formats in which a diff can be written.
func (*Diff) Formats() []Format { return diffFormats.list() }

// Write writes the diff in a format.
func (d *Diff) Write(out io.Writer, format Format, view View) error {
	return writeStudy(out, &d.box, "diff", sealed.State(d).Summarise, diffFormats, format, view)
}
