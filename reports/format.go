package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/words"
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
	// Selector narrows it by labels, as for kubectl -l.
	Selector string
	// GroupBy is a label's key, or "namespace". A run, a comparison or a drill then gives the worst and the typical workload of each group.
	GroupBy string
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

// ShellWords joins the words of a command, quoted where a POSIX shell needs it.
func ShellWords(command ...string) string { return words.Shell(command...) }

// box is all that a report holds. Its name hides it from users.
type box[S any] = sealed.Box[S]

type writers[S any] map[Format]func(io.Writer, *S) error

// formats are the ways to write one kind of report.
type formats[S any] struct {
	layOut func(*S) *document.Document
	own    writers[S]
	// group is nil if the report has no groups of workloads.
	group func(report *S, key string) error
}

// formatsOf gives a kind of report its document as Table and Markdown, and its fields as JSON.
// Its own writers add other formats, or replace these.
func formatsOf[S any](layOut func(*S) *document.Document, own writers[S]) formats[S] {
	return formats[S]{layOut: layOut, own: own}
}

func (f formats[S]) groupedBy(group func(report *S, key string) error) formats[S] {
	f.group = group
	return f
}

func (f formats[S]) list() []Format {
	return slices.DeleteFunc([]Format{Table, JSON, CSV, Markdown, SVG, HTML, Perfetto, JUnit}, func(format Format) bool {
		return f.own[format] == nil && format != Table && format != JSON && format != Markdown
	})
}

func (f formats[S]) write(out io.Writer, report *S, format Format, view View) error {
	if f.group != nil {
		if err := f.group(report, view.GroupBy); err != nil {
			return err
		}
	}
	switch {
	case f.own[format] != nil:
		return f.own[format](out, report)
	case format == Table:
		return f.layOut(report).WriteTerminal(out, view.terminal())
	case format == Markdown:
		return f.layOut(report).WriteMarkdown(out)
	case format == JSON:
		return writeJSON(out, report)
	}
	return fmt.Errorf("this report has no format %q; use one of %v", format, f.list())
}

func ownCSV[S interface{ WriteCSV(io.Writer) error }](out io.Writer, report S) error {
	return report.WriteCSV(out)
}

func tablesAsCSV[S any](layOut func(*S) *document.Document) func(io.Writer, *S) error {
	return func(out io.Writer, report *S) error { return layOut(report).WriteCSV(out) }
}

func writeJSON[V any](out io.Writer, value *V) error {
	encoder := document.NewJSON(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
