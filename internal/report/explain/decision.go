package explain

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/model/trace"
)

// AddAttempts adds, for each affinity term that was tried, its outcome and a table of the clusters.
func AddAttempts(d *document.Document, decision *trace.Decision) {
	for _, attempt := range decision.Attempts {
		switch {
		case attempt.Affinity != "" && attempt.Failure != "":
			d.Add(document.Text(document.Bad, fmt.Sprintf("Affinity term %s: %s", attempt.Affinity, attempt.Failure)))
		case attempt.Affinity != "":
			d.Add(document.Text(document.Good, fmt.Sprintf("Affinity term %s: Success", attempt.Affinity)))
		case attempt.Failure != "":
			d.Add(document.Text(document.Bad, attempt.Failure))
		}
		table := &document.Table{Columns: VerdictColumns}
		for _, verdict := range attempt.Clusters {
			table.Row(VerdictCells(&attempt, &verdict)...)
		}
		if len(table.Rows) > 0 {
			d.Add(table)
		}
	}
}

// VerdictColumns are those of a table of clusters.
var VerdictColumns = []document.Column{
	{Title: "Cluster", Name: "cluster", Key: true},
	{Title: "Score", Name: "score", Numeric: true},
	{Title: "Free", Name: "free", Numeric: true},
	{Title: "Share", Name: "share", Numeric: true},
	{Title: "Refused by", Name: "refusedBy"},
}

// VerdictCells makes the row of one cluster.
func VerdictCells(attempt *trace.Attempt, v *trace.ClusterVerdict) []document.Cell {
	cells := make([]document.Cell, len(VerdictColumns))
	name, score, free, share, refusals := &cells[0], &cells[1], &cells[2], &cells[3], &cells[4]
	name.Text = v.Cluster
	if v.Share > 0 || v.Selected && attempt.Failure == "" {
		share.Text = strconv.Itoa(int(v.Share))
	}
	if len(v.Refusals) > 0 {
		var parts []string
		for _, refusal := range v.Refusals {
			parts = append(parts, refusal.Filter+": "+refusal.Detail)
		}
		refusals.Text, refusals.Tone = strings.Join(parts, "; "), document.Caution
		return cells
	}
	score.Text, free.Text = strconv.Itoa(int(v.Score)), strconv.FormatInt(v.Free, 10)
	if v.Free == math.MaxInt32 {
		free.Text, free.Exact = "any", free.Text
	}
	if !v.Selected && slices.ContainsFunc(attempt.Clusters, func(other trace.ClusterVerdict) bool { return other.Selected }) {
		refusals.Text, refusals.Tone = "not selected by the spread constraints", document.Faint
	}
	return cells
}
