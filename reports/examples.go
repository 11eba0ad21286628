package reports

import (
	"io"

	"github.com/karmasim/karmasim/internal/report/document"
)

// Example is one scenario of the library, with the question that it asks.
type Example struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Examples lists the library.
type Examples []Example

// examplesFile is the shape of the JSON.
type examplesFile struct {
	FormatVersion int      `json:"formatVersion"`
	Examples      Examples `json:"examples"`
}

var examplesFormats = formatsOf((*examplesFile).document, nil)

func (f *examplesFile) document() *document.Document {
	list := make(document.List, len(f.Examples))
	for i, example := range f.Examples {
		list[i] = document.Item{Label: example.Name, Text: example.Description}
	}
	return &document.Document{Blocks: []document.Block{
		list, document.Text(document.Normal, "To play one:"), document.Command("sim examples failback | sim run -"),
	}}
}

// Formats lists the formats in which the list can be written.
func (Examples) Formats() []Format { return examplesFormats.list() }

// Write writes the list in a format.
func (all Examples) Write(out io.Writer, format Format, view View) error {
	return examplesFormats.write(out, &examplesFile{1, all}, format, view)
}
