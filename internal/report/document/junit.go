package document

import (
	"encoding/xml"
	"io"
	"strings"
)

// JUnit is the XML that CI systems read. It has no times, so that it is the same on every machine.
type JUnit struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type (
	junitCounts struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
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

// Suite starts one, to which the following cases belong.
func (j *JUnit) Suite(name string) { j.Suites = append(j.Suites, &junitSuite{Name: name}) }

// Case adds one that has passed or, given any lines, has failed.
func (j *JUnit) Case(name string, failure ...string) {
	j.add(junitCase{Name: name, Failure: faultOf(strings.Join(failure, "\n"))})
}

// Error adds a case that could not be tested.
func (j *JUnit) Error(name, message string) { j.add(junitCase{Name: name, Error: faultOf(message)}) }

func faultOf(text string) *junitFault {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	first, _, _ := strings.Cut(text, "\n")
	return &junitFault{first, text}
}

func (j *JUnit) add(one junitCase) {
	suite := j.Suites[len(j.Suites)-1]
	one.Class = suite.Name
	suite.Cases = append(suite.Cases, one)
	for _, counts := range []*junitCounts{&j.junitCounts, &suite.junitCounts} {
		counts.Tests++
		if one.Failure != nil {
			counts.Failures++
		}
		if one.Error != nil {
			counts.Errors++
		}
	}
}

// Write writes the report.
func (j *JUnit) Write(out io.Writer) error {
	text, err := xml.MarshalIndent(j, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, xml.Header+string(text)+"\n")
	return err
}
