package summary

import (
	"slices"
	"strconv"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// runbook has a row for each cluster's turn.
func runbook(run *outcome.Run, names []string) []document.Block {
	turns := figure.Turns(run.Trace)
	if len(turns) == 0 {
		return nil
	}
	table := &document.Table{Columns: []document.Column{
		{Title: "Turn of", Key: true}, {Title: "From", Numeric: true}, {Title: "For", Numeric: true},
		{Title: "Down", Numeric: true}, {Title: "Degraded", Numeric: true}, {Title: "Worst"},
	}}
	for _, turn := range turns {
		worst := "-"
		switch i := slices.IndexFunc(run.Workloads, func(w trace.Workload) bool { return w.Name == turn.Worst }); {
		case turn.Down > 0:
			worst = names[i] + ", down " + words.Seconds(turn.DowntimeSeconds)
		case turn.Degraded > 0:
			worst = names[i] + ", degraded " + words.Seconds(turn.DegradedSeconds)
		}
		table.TextRow(turn.Cluster, words.Seconds(turn.StartSeconds), words.Seconds(turn.Seconds), strconv.Itoa(turn.Down), strconv.Itoa(turn.Degraded), worst)
	}
	return []document.Block{document.Heading{Level: 2, Text: "Runbook"}, table}
}
