package reports

import (
	"io"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/svg"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/webpage"
	"github.com/karmasim/karmasim/model/trace"
)

type (
	// Loss is one column of a Drill, with fields named as in the JSON: Name, Kind, Clusters, Disconnected and Command.
	Loss = study.Loss
	// Settings tells a report what a scenario's settings rule out, which no event shows. Package scenarios provides it.
	Settings = explain.Settings
)

// Drill says how each workload comes through each of some losses.
type Drill struct {
	part  Part
	state *study.Drill
}

// NewDrill starts a drill in which no loss has been played.
func NewDrill(part Part, scenario, karmada string, seed uint64, losses []Loss) *Drill {
	state := &study.Drill{Scenario: scenario, Karmada: karmada, Seed: seed, Trials: make([]study.Trial, len(losses))}
	for i, loss := range losses {
		state.Trials[i].Loss = loss
	}
	return &Drill{part, state}
}

// Add takes the run, with its events, whose last step is the loss with this index. It is safe for concurrent use.
func (d *Drill) Add(loss int, result *Result, settings Settings) {
	d.state.Add(loss, &result.run, settings)
}

// OK reports whether every workload recovers from every loss.
func (d *Drill) OK() bool { return d.state.Summarise().OK }

// Warnings returns those of the runs, each once.
func (d *Drill) Warnings() []trace.Warning { return d.state.Warnings() }

var drillRenderings = renderings[*Drill]{
	fromDocument(Table, (*Drill).document),
	{JSON, func(d *Drill, out io.Writer, _ View) error { return writeJSON(out, d.state.Summarise()) }},
	{CSV, func(d *Drill, out io.Writer, _ View) error { return d.state.Summarise().WriteCSV(out) }},
	fromDocument(Markdown, (*Drill).document),
	{SVG, func(d *Drill, out io.Writer, _ View) error { return svg.WriteDrill(out, d.state.Summarise()) }},
	{HTML, func(d *Drill, out io.Writer, _ View) error { return webpage.WriteDrill(out, d.state.Summarise()) }},
}

func (d *Drill) document(View) (*document.Document, error) {
	return d.state.Summarise().Document(), nil
}

// Formats lists the formats in which a drill can be written.
func (*Drill) Formats() []Format { return drillRenderings.formats() }

// Write writes the drill in a format.
func (d *Drill) Write(out io.Writer, format Format, view View) error {
	return writeStudy(drillRenderings, d, d.part, "drill", d.state, out, format, view)
}

func mergeDrills(files []*tally.ShardFile) (Study, error) {
	state, err := tally.FoldShards(files, (*study.Drill).Merge)
	if err != nil {
		return nil, err
	}
	return &Drill{state: state}, nil
}
