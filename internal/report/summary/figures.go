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

// dispensable lists the figures that give way, in turn, where the table is too wide.
var dispensable = []string{"maxDeployed", "minServing", "recoverySeconds", "strandedSeconds"}

func figures(run *outcome.Run, featured []int, names []string, width int) document.Block {
	columns := slices.DeleteFunc(slices.Clone(figure.All), func(f figure.Figure) bool { return !worthShowing(run, f) })
	table := tabulate(run, featured, names, columns)
	for _, name := range dispensable {
		if table.Width() > width {
			columns = slices.DeleteFunc(columns, func(f figure.Figure) bool { return f.Name == name })
			table = tabulate(run, featured, names, columns)
		}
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
	add := func(name document.Cell, set *figure.Set) {
		cells := []document.Cell{name}
		for _, f := range columns {
			cells = append(cells, document.Cell{Text: words.Figure(f.Unit, f.Of(set)), Tone: toneOf(f, set)})
		}
		table.Row(cells...)
	}
	for _, i := range featured {
		if !run.Workloads[i].Plain {
			add(document.Cell{Text: names[i]}, &run.Figures.Workloads[i])
		}
	}
	withPods := 0
	for i := range run.Workloads {
		if !run.Workloads[i].Plain {
			withPods++
		}
	}
	if withPods > 1 {
		add(document.Cell{Text: fmt.Sprintf("total of %d", withPods), Tone: document.Strong}, &run.Figures.Totals)
	}
	return table
}

// worthShowing leaves out the figures that say nothing about this run. The JSON has them all.
func worthShowing(run *outcome.Run, f figure.Figure) bool {
	totals := &run.Figures.Totals
	loaded := slices.ContainsFunc(run.Workloads, func(w trace.Workload) bool { return len(w.Loads) > 0 })
	switch f.Name {
	case "recoverySeconds":
		return slices.ContainsFunc(run.Figures.Workloads, func(s figure.Set) bool { return s.RecoverySeconds != s.DegradedSeconds })
	case "strandedSeconds":
		// Every move leaves the old pods serving for an instant.
		return slices.ContainsFunc(run.Figures.Workloads, func(s figure.Set) bool { return s.StrandedSeconds >= 1 })
	case "apartSeconds":
		return len(run.Groups) > 0
	case "availability":
		return totals.DowntimeSeconds > 0 && run.Duration.Hours() >= 1
	case "minServing":
		return slices.ContainsFunc(run.Figures.Workloads, func(s figure.Set) bool { return s.DegradedSeconds > 0 && s.MinServing > 0 })
	case "maxDeployed":
		return !loaded && totals.DowntimeSeconds == 0
	case "peakReplicas", "surplusReplicaSeconds", "secondsAboveTarget":
		return loaded
	}
	return true
}

func toneOf(f figure.Figure, set *figure.Set) document.Tone {
	switch value := f.Of(set); {
	case value == 0 && !f.LowerIsWorse:
		return document.Faint
	case f.Name == "downtimeSeconds" || figure.Never(value):
		return document.Bad
	case f.Name == "churn.excess":
		return document.Caution
	}
	return document.Normal
}
