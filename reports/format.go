package reports

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
)

// Format names a way to write a report.
type Format string

// The formats. No report has them all.
const (
	// Table is text for a terminal.
	Table Format = "table"
	JSON  Format = "json"
	// CSV is in long form: one value to a record.
	CSV      Format = "csv"
	Markdown Format = "markdown"
	SVG      Format = "svg"
	HTML     Format = "html"
	// Perfetto is Trace Event JSON.
	Perfetto Format = "perfetto"
	// JUnit is the XML that CI systems read.
	JUnit Format = "junit"
)

// Report is an answer that can be written in several formats.
type Report interface {
	// Formats lists those that Write accepts, the default first. It may be called on a nil pointer.
	Formats() []Format
	Write(out io.Writer, format Format, view View) error
}

// View says how to show a report. The zero value gives plain text of everything that matters.
type View struct {
	// Width is that of the terminal, in columns. Zero stands for 100.
	Width int
	// Color allows colour in the Table format.
	Color bool
	// Workloads and Clusters narrow the report of a run, by names or globs.
	Workloads, Clusters []string
	// Events lists every action of every controller in place of a run's short timeline.
	Events bool
}

func (v View) terminal() document.Terminal { return document.Terminal{Width: v.Width, Color: v.Color} }

// Printable makes text from a user's files safe to show on a terminal, keeping its line breaks.
func Printable(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = document.Printable(line)
	}
	return strings.Join(lines, "\n")
}

// rendering is one format of one kind of report.
type rendering[R Report] struct {
	format Format
	write  func(report R, out io.Writer, view View) error
}

// renderings lists the formats of a kind of report, and so implements Report for it.
type renderings[R Report] []rendering[R]

func (all renderings[R]) formats() []Format {
	formats := make([]Format, len(all))
	for i, one := range all {
		formats[i] = one.format
	}
	return formats
}

func (all renderings[R]) write(report R, out io.Writer, format Format, view View) error {
	for _, one := range all {
		if one.format == format {
			return one.write(report, out, view)
		}
	}
	return fmt.Errorf("this report has no format %q; use one of %v", format, all.formats())
}

// fromDocument makes the Table, Markdown or CSV rendering of a report that fills a document.
func fromDocument[R Report](format Format, fill func(R, View) (*document.Document, error)) rendering[R] {
	return rendering[R]{format, func(report R, out io.Writer, view View) error {
		filled, err := fill(report, view)
		switch {
		case err != nil:
			return err
		case format == Markdown:
			return filled.WriteMarkdown(out)
		case format == CSV:
			return filled.WriteCSV(out)
		}
		return filled.WriteTerminal(out, view.terminal())
	}}
}

func writeJSON[V any](out io.Writer, value *V) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
