package checks

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
)

// Document lays out a row for each scenario, and then each failure.
func (s *Summary) Document() *document.Document {
	d := &document.Document{}
	d.Add(s.table())
	var unsaved []string
	for _, scenario := range s.Scenarios {
		if scenario.Trace != nil && scenario.Trace.Status == Missing {
			unsaved, scenario.Trace = append(unsaved, scenario.Trace.Path), nil
		}
		for _, one := range scenario.cases() {
			if one.failure == "" {
				continue
			}
			d.Add(document.Text(document.Bad, one.failure))
			if len(one.details) > 0 {
				var drawing document.Drawing
				for _, line := range one.details {
					drawing = append(drawing, document.Line{{Text: line}})
				}
				d.Add(drawing)
			}
			if one.command != "" {
				d.Add(document.Command(one.command))
			}
		}
	}
	if len(unsaved) > 0 {
		d.Add(document.Text(document.Bad, missingText(words.List(unsaved, 3))))
	}
	tone := document.Good
	if !s.OK {
		tone = document.Bad
	}
	d.Add(document.Text(tone, s.verdict()))
	return d
}

func (s *Summary) table() *document.Table {
	table := &document.Table{Name: "checks", Columns: []document.Column{
		{Title: "scenario", Key: true}, {Title: "status"}, {Title: "runs", Numeric: true}, {Title: "expectations"}, {Title: "saved trace", Name: "trace"},
	}}
	if slices.ContainsFunc(s.Scenarios, func(one Scenario) bool { return one.Recording != nil }) {
		table.Columns[4] = document.Column{Title: "recording"}
	}
	for _, scenario := range s.Scenarios {
		row := []document.Cell{{Text: scenario.Path}, {Text: scenario.Status, Tone: document.Bad}}
		if scenario.Status == passed {
			row[1].Tone = document.Good
		}
		if scenario.Status != refused {
			row = append(row, document.Cell{Text: strconv.Itoa(scenario.Runs)}, document.Cell{Text: scenario.held()}, document.Cell{Text: scenario.baseline()})
		}
		table.Row(row...)
	}
	return table
}

func (s *Scenario) held() string {
	if len(s.Expectations) == 0 {
		return "none"
	}
	held := 0
	for _, e := range s.Expectations {
		if e.OK {
			held++
		}
	}
	return fmt.Sprintf("%d of %d hold", held, len(s.Expectations))
}

func (s *Scenario) baseline() string {
	switch r := s.Recording; {
	case r != nil:
		return fmt.Sprintf("%d of %d reproduced in %s", r.Reproduced, r.Subjects, words.Count(r.Seeds, "seed"))
	case s.Trace != nil:
		return s.Trace.Status
	}
	return "not compared"
}
