package reports

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/model/trace"
)

// Schedule is where the scheduler puts some bindings, and why.
type Schedule struct {
	Bindings []trace.Scheduling
	Warnings []trace.Warning
}

var scheduleFormats = formatsOf((*Schedule).document, writers[Schedule]{JSON: writeScheduleJSON, CSV: tablesAsCSV((*Schedule).records)})

// Formats lists the formats in which a schedule can be written.
func (*Schedule) Formats() []Format { return scheduleFormats.list() }

// Write writes the schedule in a format.
func (s *Schedule) Write(out io.Writer, format Format, view View) error {
	return scheduleFormats.write(out, s, format, view)
}

func writeScheduleJSON(out io.Writer, s *Schedule) error {
	type entry struct {
		Binding  string           `json:"binding"`
		Clusters map[string]int32 `json:"clusters"`
		Affinity string           `json:"affinity"`
		Reason   string           `json:"reason"`
		Failure  string           `json:"failure,omitempty"`
		*trace.Decision
	}
	entries := make([]entry, len(s.Bindings))
	for i, b := range s.Bindings {
		entries[i] = entry{b.Binding, map[string]int32{}, b.Affinity, b.Reason, b.Failure, b.Decision}
		for _, share := range b.After {
			entries[i].Clusters[share.Cluster] = share.Replicas
		}
	}
	return writeJSON(out, &entries)
}

func (s *Schedule) document() *document.Document {
	d := &document.Document{}
	for _, b := range s.Bindings {
		d.Add(document.Heading{Level: 2, Text: b.Binding + ": " + b.Reason}, document.List{
			{Label: "why", Text: b.Decision.Trigger},
			{Label: "replicas", Text: strconv.Itoa(int(b.Replicas))},
			{Label: "before", Text: listShares(b.Before)},
			{Label: "after", Text: listShares(b.After), Tone: document.Strong},
		})
		explain.AddAttempts(d, b.Decision)
	}
	return d
}

// records has the document's facts in three tables, since CSV has nothing else.
func (s *Schedule) records() *document.Document {
	binding := document.Column{Title: "binding", Key: true}
	outcomes := &document.Table{Name: "bindings", Columns: []document.Column{
		binding, {Title: "reason"}, {Title: "affinity"}, {Title: "trigger"}, {Title: "failure"},
	}}
	shares := &document.Table{Name: "clusters", Columns: []document.Column{binding, explain.VerdictColumns[0], {Title: "replicas", Numeric: true}}}
	verdicts := &document.Table{Name: "attempts", Columns: append([]document.Column{binding, {Title: "term", Key: true}}, explain.VerdictColumns...)}
	for _, b := range s.Bindings {
		outcomes.TextRow(b.Binding, b.Reason, b.Affinity, b.Decision.Trigger, b.Failure)
		for _, share := range b.After {
			shares.TextRow(b.Binding, share.Cluster, strconv.Itoa(int(share.Replicas)))
		}
		for _, attempt := range b.Decision.Attempts {
			for _, verdict := range attempt.Clusters {
				verdicts.Row(append([]document.Cell{{Text: b.Binding}, {Text: attempt.Affinity}}, explain.VerdictCells(&attempt, &verdict)...)...)
			}
		}
	}
	return &document.Document{Blocks: []document.Block{outcomes, shares, verdicts}}
}

func listShares(shares []trace.Share) string {
	if len(shares) == 0 {
		return "no cluster"
	}
	parts := make([]string, len(shares))
	for i, share := range shares {
		parts[i] = fmt.Sprintf("%s=%d", share.Cluster, share.Replicas)
	}
	return strings.Join(parts, ", ")
}
