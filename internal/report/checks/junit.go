package checks

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"
)

// The report has no times, so that it is the same on every machine.
type (
	junitCounts struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
	}
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string      `xml:"name,attr"`
		Class   string      `xml:"classname,attr"`
		Failure *junitFault `xml:"failure"`
		Error   *junitFault `xml:"error"`
	}
	junitFault struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

// WriteJUnit writes a suite for each scenario, with a case for each expectation, saved trace and recording.
func WriteJUnit(out io.Writer, s *Summary) error {
	var all junitSuites
	for i := range s.Scenarios {
		suite := s.Scenarios[i].suite()
		all.Suites = append(all.Suites, suite)
		all.Tests += suite.Tests
		all.Failures += suite.Failures
		all.Errors += suite.Errors
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, xml.Header+string(text)+"\n")
	return err
}

func (s *Scenario) suite() junitSuite {
	suite := junitSuite{Name: s.Path}
	if s.Status == refused {
		first, _, _ := strings.Cut(s.Error, "\n")
		suite.Cases, suite.Errors = []junitCase{{Name: "input", Class: s.Path, Error: &junitFault{first, s.Error}}}, 1
	}
	for _, one := range s.cases() {
		added := junitCase{Name: one.name, Class: s.Path}
		if one.failure != "" {
			lines := slices.Concat([]string{one.failure}, one.details, []string{one.command})
			added.Failure = &junitFault{one.failure, strings.TrimSpace(strings.Join(lines, "\n"))}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, added)
	}
	suite.Tests = len(suite.Cases)
	return suite
}
