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

var examplesRenderings = renderings[Examples]{
	fromDocument(Table, Examples.document),
	{JSON, func(all Examples, out io.Writer, _ View) error {
		return writeJSON(out, &struct {
			FormatVersion int      `json:"formatVersion"`
			Examples      Examples `json:"examples"`
		}{1, all})
	}},
	fromDocument(Markdown, Examples.document),
}

func (all Examples) document(View) (*document.Document, error) {
	list := make(document.List, len(all))
	for i, example := range all {
		list[i] = document.Item{Label: example.Name, Text: example.Description}
	}
	return &document.Document{Blocks: []document.Block{
		list, document.Text(document.Normal, "To play one:"), document.Command("sim examples failback | sim run -"),
	}}, nil
}

// Formats lists the formats in which the list can be written.
func (Examples) Formats() []Format { return examplesRenderings.formats() }

// Write writes the list in a format.
func (all Examples) Write(out io.Writer, format Format, view View) error {
	return examplesRenderings.write(all, out, format, view)
}
