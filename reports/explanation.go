package reports

import (
	"fmt"
	"io"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// Explanation says why one workload is where it is, what holds it back, and where its downtime went.
type Explanation struct{ account *explain.Account }

// Explain accounts for a workload up to a time. The run needs its events, and the scheduler's decisions for that workload.
func (r *Result) Explain(workload string, at time.Duration, settings Settings) (*Explanation, error) {
	index, err := r.run.FindWorkload(workload)
	if err != nil {
		return nil, err
	}
	if at < 0 || at > r.run.Duration {
		return nil, fmt.Errorf("%s is outside the run, which ends at %s; give an earlier time, or a longer duration", words.Exact(at), words.Exact(r.run.Duration))
	}
	return &Explanation{explain.NewAccount(&r.run, index, at, settings)}, nil
}

// Warnings returns those of the run.
func (e *Explanation) Warnings() []trace.Warning { return e.account.Warnings }

var explanationRenderings = renderings[*Explanation]{
	fromDocument(Table, (*Explanation).document),
	{JSON, func(e *Explanation, out io.Writer, _ View) error { return writeJSON(out, e.account) }},
	fromDocument(CSV, func(e *Explanation, _ View) (*document.Document, error) { return e.account.Records(), nil }),
	fromDocument(Markdown, (*Explanation).document),
}

func (e *Explanation) document(View) (*document.Document, error) { return e.account.Document(), nil }

// Formats lists the formats in which an explanation can be written.
func (*Explanation) Formats() []Format { return explanationRenderings.formats() }

// Write writes the explanation in a format.
func (e *Explanation) Write(out io.Writer, format Format, view View) error {
	return explanationRenderings.write(e, out, format, view)
}
