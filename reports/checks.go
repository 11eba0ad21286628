package reports

import (
	"io"
	"time"

	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/model/trace"
)

// Checks holds the verdicts on some scenarios' expectations, saved traces and recordings.
type Checks struct {
	part  Part
	state *checks.State
}

// Check is the part of Checks that is about one scenario. Its methods may be called concurrently.
type Check struct{ file *checks.File }

// NewChecks starts a report without scenarios.
func NewChecks(part Part) *Checks { return &Checks{part, &checks.State{}} }

// Add adds a scenario, by its path and the command that plays it.
func (c *Checks) Add(path, command string) Check {
	file := &checks.File{Path: path, Command: command}
	c.state.Files = append(c.state.Files, file)
	return Check{file}
}

// AddRun counts the verdicts of one run.
func (c Check) AddRun(result *Result) { c.file.Add(&result.run) }

// AddError records bad input that showed under a seed, or under 0 before any run.
func (c Check) AddError(seed uint64, err error) { c.file.Refuse(seed, err.Error()) }

// AddTrace holds a run against the trace saved at a path. If save is not nil, it is called
// for a trace that is missing, damaged or different, and its error is returned.
func (c Check) AddTrace(result *Result, path string, tolerance time.Duration, save func(path string, content []byte) error) error {
	return c.file.CompareTrace(result.Trace(), path, tolerance, save)
}

// AddAgreement records how well the scenario matches the recording at a path.
func (c Check) AddAgreement(path string, found Agreement) {
	verdict := &checks.Recording{Path: path, Subjects: found.Subjects, Reproduced: found.Reproduced, Seeds: found.Seeds, Disagreements: found.Disagreements}
	c.file.Recording = verdict
}

// OK reports whether every scenario passed.
func (c *Checks) OK() bool { return c.state.Summarise().OK }

// Err returns what kept scenarios from being checked, or nil.
func (c *Checks) Err() error { return c.state.Err() }

// Warnings returns those of the runs, each once.
func (c *Checks) Warnings() []trace.Warning { return c.state.Warnings() }

var checksRenderings = renderings[*Checks]{
	fromDocument(Table, (*Checks).document),
	{JSON, func(c *Checks, out io.Writer, _ View) error { return writeJSON(out, c.state.Summarise()) }},
	fromDocument(CSV, (*Checks).document),
	fromDocument(Markdown, (*Checks).document),
	{JUnit, func(c *Checks, out io.Writer, _ View) error { return c.state.Summarise().WriteJUnit(out) }},
}

func (c *Checks) document(View) (*document.Document, error) {
	return c.state.Summarise().Document(), nil
}

// Formats lists the formats in which checks can be written.
func (*Checks) Formats() []Format { return checksRenderings.formats() }

// Write writes the verdicts in a format.
func (c *Checks) Write(out io.Writer, format Format, view View) error {
	return writeStudy(checksRenderings, c, c.part, "check", c.state, out, format, view)
}

func mergeChecks(files []*tally.ShardFile) (Study, error) {
	state, err := tally.FoldShards(files, (*checks.State).Merge)
	if err != nil {
		return nil, err
	}
	return &Checks{state: state}, nil
}
