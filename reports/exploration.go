package reports

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/webpage"
	"github.com/karmasim/karmasim/model/trace"
)

// Search holds the bounds of a search for delays, and what it covered.
type Search = study.Search

// Exploration is the outcome of a search for delays that break a scenario.
type Exploration struct {
	// ReplayPath is where the report says that Replay is saved. It starts as NAME.replay.json.
	ReplayPath string

	part  Part
	state *study.Exploration
	// broken is the run of the failure. Shards do not hold it.
	broken *outcome.Run
}

// NewExploration starts one in which nothing has broken.
func NewExploration(part Part, search Search) *Exploration {
	return newExploration(part, study.NewExploration(search))
}

var unfitForFileName = regexp.MustCompile(`[^\pL\pN_]+`)

func newExploration(part Part, state *study.Exploration) *Exploration {
	name := strings.Trim(unfitForFileName.ReplaceAllString(fmt.Sprintf("%.50s", state.Scenario), "-"), "-")
	return &Exploration{ReplayPath: cmp.Or(name, "scenario") + ".replay.json", part: part, state: state}
}

// Fail records the try that broke an expectation: its run, with events, and the JSON that repeats it.
func (e *Exploration) Fail(try int, result *Result, replay []byte) {
	e.broken = &result.run
	e.state.Fail(try, e.broken, replay)
}

// OK reports whether nothing broke.
func (e *Exploration) OK() bool { return e.state.Failure == nil }

// Replay returns the content of the file that repeats the failure, or nil if there is none.
func (e *Exploration) Replay() []byte {
	if e.OK() {
		return nil
	}
	var text bytes.Buffer
	_ = writeJSON(&text, &e.state.Failure.Replay) // it was JSON when it came in
	return text.Bytes()
}

// Warnings returns those of the first undisturbed run, and those of the search.
func (e *Exploration) Warnings() []trace.Warning { return e.state.Warnings }

var explorationRenderings = renderings[*Exploration]{
	fromDocument(Table, (*Exploration).document),
	{JSON, func(e *Exploration, out io.Writer, _ View) error { return writeJSON(out, e.state) }},
	fromDocument(Markdown, (*Exploration).document),
	{HTML, func(e *Exploration, out io.Writer, view View) error {
		findings, err := e.document(view)
		if err != nil {
			return err
		}
		return webpage.WriteExploration(out, e.state, findings, e.broken)
	}},
}

func (e *Exploration) document(View) (*document.Document, error) {
	return e.state.Document(e.state.Command + " " + ShellWords("--replay", e.ReplayPath)), nil
}

// Formats lists the formats in which an exploration can be written.
func (*Exploration) Formats() []Format { return explorationRenderings.formats() }

// Write writes the exploration in a format.
func (e *Exploration) Write(out io.Writer, format Format, view View) error {
	return writeStudy(explorationRenderings, e, e.part, "explore", e.state, out, format, view)
}

func mergeExplorations(files []*tally.ShardFile) (Study, error) {
	state, err := tally.FoldShards(files, (*study.Exploration).Merge)
	if err != nil {
		return nil, err
	}
	return newExploration(Part{}, state), nil
}
