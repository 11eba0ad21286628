package summary

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

func figures(run *outcome.Run, featured []int, names []string, width int) document.Block {
	columns := run.Figures.Shown(run.Trace)
	table := tabulate(run, featured, names, columns)
	for turn := 1; turn <= len(figure.All) && table.Width() > width; turn++ {
		columns = slices.DeleteFunc(columns, func(f figure.Figure) bool { return f.GivesWay == turn })
		table = tabulate(run, featured, names, columns)
	}
	if len(table.Rows) == 0 {
		return document.List{}
	}
	return table
}

func tabulate(run *outcome.Run, featured []int, names []string, columns []figure.Figure) *document.Table {
	table := &document.Table{Columns: []document.Column{{Title: "workload", Key: true}}}
	for _, f := range columns {
		table.Columns = append(table.Columns, document.Column{Title: f.Label, Numeric: true})
	}
	add := func(name document.Cell, set *figure.Set, of []trace.Workload) {
		cells := []document.Cell{name}
		for _, f := range columns {
			cell := document.Cell{Text: words.Figure(f.Unit, f.Of(set)), Tone: toneOf(f, set)}
			if !f.AppliesTo(of) {
				cell.Text = "-"
			}
			cells = append(cells, cell)
		}
		table.Row(cells...)
	}
	for _, i := range featured {
		if !run.Workloads[i].Plain {
			add(document.Cell{Text: names[i]}, &run.Figures.Workloads[i], run.Workloads[i:i+1])
		}
	}
	withPods := 0
	for i := range run.Workloads {
		if !run.Workloads[i].Plain {
			withPods++
		}
	}
	if withPods > 1 {
		add(document.Cell{Text: fmt.Sprintf("total of %d", withPods), Tone: document.Strong}, &run.Figures.Totals, run.Workloads)
	}
	return table
}

func toneOf(f figure.Figure, set *figure.Set) document.Tone {
	switch value := f.Of(set); {
	case value == 0 && !f.LowerIsWorse:
		return document.Faint
	case figure.Never(value):
		return document.Bad
	}
	return f.Tone
}
