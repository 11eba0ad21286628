package reports

import (
	"errors"
	"fmt"
	"io"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// Validation is the verdict on some scenarios and manifests.
type Validation struct {
	// Scenarios and Objects count what was taken.
	Scenarios int `json:"scenarios"`
	Objects   int `json:"objects"`
	// Problems are what is refused, each with its place, cause and cure.
	Problems []string        `json:"problems"`
	Warnings []trace.Warning `json:"warnings"`
	// Notes say how a repository was understood: its environments, and what was passed over.
	Notes []string `json:"notes,omitempty"`
}

// Err returns the problems, one to a line, or nil if there are none.
func (v *Validation) Err() error {
	faults := make([]error, len(v.Problems))
	for i, problem := range v.Problems {
		faults[i] = errors.New(problem)
	}
	return errors.Join(faults...)
}

var validationFormats = formatsOf((*Validation).verdict, writers[Validation]{
	Markdown: func(out io.Writer, v *Validation) error { return v.document().WriteMarkdown(out) },
	JSON:     writeValidationJSON, CSV: writeValidationCSV,
})

// Formats lists the formats in which a validation can be written. The table has only the verdict.
func (*Validation) Formats() []Format { return validationFormats.list() }

// Write writes the validation in a format.
func (v *Validation) Write(out io.Writer, format Format, view View) error {
	return validationFormats.write(out, v, format, view)
}

func (v *Validation) verdict() *document.Document {
	taken := words.Count(v.Objects, "object")
	if v.Scenarios > 0 {
		taken = words.Count(v.Scenarios, "scenario") + " and " + taken
	}
	line := document.Text(document.Good, "Valid: "+taken+", with no warning.")
	if len(v.Problems) > 0 {
		line = document.Text(document.Bad, "Refused: "+words.Count(len(v.Problems), "problem")+".")
	} else if len(v.Warnings) > 0 {
		line = document.Text(document.Caution, fmt.Sprintf("Valid: %s, with %s.", taken, words.Count(len(v.Warnings), "warning")))
	}
	return &document.Document{Blocks: []document.Block{line}}
}

func (v *Validation) document() *document.Document {
	d := v.verdict()
	var list document.List
	for _, problem := range v.Problems {
		list = append(list, document.Item{Label: "refused", Text: problem})
	}
	for _, warning := range v.Warnings {
		list = append(list, document.Item{Label: warning.Code, Text: warning.Message})
	}
	for _, note := range v.Notes {
		list = append(list, document.Item{Label: "note", Text: note})
	}
	d.Add(list)
	return d
}

func writeValidationJSON(out io.Writer, v *Validation) error {
	return writeJSON(out, &struct {
		FormatVersion int  `json:"formatVersion"`
		OK            bool `json:"ok"`
		Validation
	}{1, len(v.Problems) == 0, Validation{v.Scenarios, v.Objects, append([]string{}, v.Problems...), append([]trace.Warning{}, v.Warnings...), v.Notes}})
}

func writeValidationCSV(out io.Writer, v *Validation) error {
	file := document.NewCSV(out, "level", "code", "message")
	for _, problem := range v.Problems {
		file.Record("problem", "", problem)
	}
	for _, warning := range v.Warnings {
		file.Record("warning", warning.Code, warning.Message)
	}
	return file.Close()
}
