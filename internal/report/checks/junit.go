package checks

import (
	"io"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
)

// WriteJUnit writes a suite for each scenario, with a case for each expectation, saved trace and recording.
func WriteJUnit(out io.Writer, s *Summary) error {
	var report document.JUnit
	for i := range s.Scenarios {
		scenario := &s.Scenarios[i]
		report.Suite(scenario.Path)
		if scenario.Status == refused {
			report.Error("input", scenario.Error)
		}
		for _, one := range scenario.cases() {
			var failure []string
			if one.failure != "" {
				failure = slices.Concat([]string{one.failure}, one.details, []string{one.command})
			}
			report.Case(one.name, failure...)
		}
	}
	return report.Write(out)
}
