package checks

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// Summary is a finished check, in the shape of its JSON.
type Summary struct {
	FormatVersion int        `json:"formatVersion"`
	OK            bool       `json:"ok"`
	Scenarios     []Scenario `json:"scenarios"`
}

// Scenario is the verdict on one file.
type Scenario struct {
	Path         string              `json:"file"`
	Status       string              `json:"status"`
	Error        string              `json:"error,omitempty"`
	Command      string              `json:"command,omitempty"`
	Runs         int                 `json:"runs,omitempty"`
	Expectations []tally.Expectation `json:"expectations,omitempty"`
	Trace        *Trace              `json:"trace,omitempty"`
	Recording    *Recording          `json:"recording,omitempty"`
	Warnings     []trace.Warning     `json:"warnings,omitempty"`
	Drawing      *Drawing            `json:"-"`
}

// The statuses of a scenario.
const (
	passed  = "ok"
	failed  = "broken"
	refused = "error"
)

// Summarise gives each scenario its verdict.
func (s *State) Summarise() *Summary {
	summary := &Summary{FormatVersion: 1, OK: true}
	for _, f := range s.Files {
		scenario := Scenario{Path: f.Path, Status: refused}
		if f.Refusal != nil {
			scenario.Error = f.Refusal.Message
		} else {
			scenario = Scenario{f.Path, passed, "", f.Command, f.Runs, f.Expectations, f.Trace, f.Recording, f.Warnings.List(f.Runs), f.Drawing}
			if slices.ContainsFunc(scenario.cases(), func(one checkCase) bool { return one.failure != "" }) {
				scenario.Status = failed
			}
		}
		summary.OK = summary.OK && scenario.Status == passed
		summary.Scenarios = append(summary.Scenarios, scenario)
	}
	return summary
}

// checkCase is one thing that was checked, in words.
type checkCase struct {
	name string
	// failure is empty if it passed. Details are lines to be shown as they are.
	failure, command string
	details          []string
}

func (s *Scenario) cases() []checkCase {
	var cases []checkCase
	for _, e := range s.Expectations {
		one := checkCase{name: e.Expect}
		if !e.OK {
			one.failure = fmt.Sprintf("%s: expected %s; actual %s", e.Place, e.Expect, e.FirstBreak.Actual)
			if e.Runs > 1 {
				one.failure += fmt.Sprintf(" with seed %d; held in %s", e.FirstBreak.Seed, tally.Score(e))
			}
			one.command = s.repeat(e.FirstBreak.Seed)
		}
		cases = append(cases, one)
	}
	if s.Trace != nil {
		cases = append(cases, s.traceCase())
	}
	if r := s.Recording; r != nil {
		one := checkCase{name: "recording"}
		if len(r.Disagreements) > 0 {
			one.failure = r.Path + ": the model disagrees with the recording:"
			one.details = r.Disagreements
		}
		cases = append(cases, one)
	}
	return cases
}

func (s *Scenario) repeat(seed uint64) string { return fmt.Sprintf("%s --seed %d", s.Command, seed) }

func (s *Scenario) traceCase() checkCase {
	one := checkCase{name: "saved trace"}
	switch t := s.Trace; t.Status {
	case Missing:
		one.failure = missingText(t.Path)
	case Differs:
		d := t.Difference
		one.failure = fmt.Sprintf("%s:%d: %s; if that is intended, save it with --update", t.Path, d.Line, d.What)
		one.details = slices.Concat([]string{"saved:"}, d.Saved, []string{"now:"}, d.Now)
		one.command = s.repeat(t.Seed)
	}
	return one
}

func missingText(paths string) string {
	return "There is no saved trace at " + paths + ". Add --update to save what happens now, or --no-trace to test only the expectations."
}

// Drawn returns the scenario that was held against a recording, or nil.
func (s *Summary) Drawn() *Scenario {
	if len(s.Scenarios) == 1 && s.Scenarios[0].Drawing != nil {
		return &s.Scenarios[0]
	}
	return nil
}

// Verdict counts the scenarios that passed.
func (s *Summary) Verdict() string {
	count := map[string]int{}
	for _, scenario := range s.Scenarios {
		count[scenario.Status]++
	}
	text := fmt.Sprintf("%d of %s passed", count[passed], words.Count(len(s.Scenarios), "scenario"))
	if count[refused] > 0 {
		text += fmt.Sprintf("; %d could not be checked", count[refused])
	}
	return text + "."
}

// Document lays out a row for each scenario, and then each failure.
func (s *Summary) Document() *document.Document {
	d := &document.Document{}
	tone := document.Good
	if !s.OK {
		tone = document.Bad
	}
	d.Add(s.table())
	d.Add(s.findings()...)
	d.Add(document.Text(tone, s.Verdict()))
	return d
}

// Headline is the verdict of a page, which opens with what did not pass.
func (s *Summary) Headline() document.Paragraph {
	headline := document.Text(document.Good, s.Verdict())
	if drawn := s.Drawn(); drawn != nil {
		headline[0].Text = drawn.Recording.Headline()
	}
	if s.OK {
		return headline
	}
	var names []string
	for _, scenario := range s.Scenarios {
		if scenario.Status != passed {
			names = append(names, scenario.Path)
		}
	}
	headline[0].Tone = document.Normal
	return append(document.Text(document.Bad, "Not passed: "+words.List(names, 3)+"."), headline...)
}

// PageBlocks has the failures before the table, as a page is read from the top and a terminal from the bottom.
func (s *Summary) PageBlocks() []document.Block {
	var blocks []document.Block
	for _, scenario := range s.Scenarios {
		if scenario.Status == refused {
			blocks = append(blocks, document.Text(document.Bad, scenario.Error))
		}
	}
	return append(append(blocks, s.findings()...), s.table())
}

func (s *Summary) findings() []document.Block {
	d := &document.Document{}
	var unsaved []string
	for _, scenario := range s.Scenarios {
		if scenario.Trace != nil && scenario.Trace.Status == Missing {
			// These get one sentence together.
			unsaved = append(unsaved, scenario.Trace.Path)
			scenario.Trace = nil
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
		if r := scenario.Recording; r != nil && len(r.NotCompared) > 0 {
			d.Add(document.Note("Not recorded, and so not compared: " + words.List(r.NotCompared, 8) + "."))
		}
		if r := scenario.Recording; r != nil && r.Fit != nil {
			d.Add(r.Fit.blocks()...)
		}
	}
	if len(unsaved) > 0 {
		d.Add(document.Text(document.Bad, missingText(words.List(unsaved, 3))))
	}
	return d.Blocks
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
	held := slices.DeleteFunc(slices.Clone(s.Expectations), func(e tally.Expectation) bool { return !e.OK })
	return fmt.Sprintf("%d of %d hold", len(held), len(s.Expectations))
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
