package checks

import (
	"fmt"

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
			scenario = Scenario{f.Path, passed, "", f.Command, f.Runs, f.Expectations, f.Trace, f.Recording, f.Warnings.List(f.Runs)}
			for _, one := range scenario.cases() {
				if one.failure != "" {
					scenario.Status = failed
				}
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
	switch t := s.Trace; {
	case t.ok():
	case t.Status == Missing:
		one.failure = missingText(t.Path)
	default:
		d := t.Difference
		one.failure = fmt.Sprintf("%s:%d: %s; if that is intended, save it with --update", t.Path, d.Line, d.What)
		one.details = append(append(append([]string{"saved:"}, d.Saved...), "now:"), d.Now...)
		one.command = s.repeat(t.Seed)
	}
	return one
}

func missingText(paths string) string {
	return "There is no saved trace at " + paths + ". Add --update to save what happens now, or --no-trace to test only the expectations."
}

func (s *Summary) verdict() string {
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
