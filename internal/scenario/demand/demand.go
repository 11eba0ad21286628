// Package demand reads load traces: CSV files with a column of times and a column for each metric.
package demand

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const (
	maxRows = 1_000_000
	// headerWithin is how many rows of titles and notes may stand above the header.
	headerWithin = 30
	enoughFaults = 100
)

// Table is what one CSV file says of the demand over time.
type Table struct {
	Header  api.Position
	Columns []Column
	// Unread lists the headings that are neither the time nor a wanted metric.
	Unread []string
}

// Column is the demand for one metric, in order of time.
type Column struct {
	Metric string
	Points []api.LoadPoint
}

// Read reads the columns whose headings are among the metrics. Its error is source.Problems.
func Read(file source.File, metrics []string) (Table, error) {
	for _, separator := range ",;\t| " {
		r := reader{file: file.Name, metrics: metrics, rows: newRows(file.Text(), separator)}
		if r.findHeader() {
			r.readRows()
			return r.table(), r.problems.Err()
		}
	}
	return Table{}, source.Problems{{
		Position: api.Position{File: file.Name, Line: 1}, Cause: "the trace has no header",
		Cure: "start with a row that names the column time and at least one of " + strings.Join(metrics, ", "),
	}}
}

var paddedQuote = regexp.MustCompile(`"[ ]+([,;\t|\n])`)

func newRows(text []byte, separator rune) *csv.Reader {
	if separator != ' ' {
		text = paddedQuote.ReplaceAll(text, []byte(`"$1`))
	}
	rows := csv.NewReader(bytes.NewReader(text))
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = separator, -1, true
	rows.TrimLeadingSpace = separator != '\t'
	return rows
}

type reader struct {
	file     string
	metrics  []string
	rows     *csv.Reader
	problems source.Problems

	header   api.Position
	width    int
	time     column
	values   []column
	unread   []string
	headings []string

	samples  []sample
	notation notation
	clock    clock
}

// column is a heading, such as "CPU (cores)", taken apart.
type column struct {
	index      int
	name, unit string
}

type sample struct {
	line   int
	at     time.Duration
	values []int64
}

// blank marks an empty cell, which leaves the demand as it was.
const blank = -1

var (
	headingWithUnit = regexp.MustCompile(`^(.*?)\s*[(\[]\s*(.*?)\s*[)\]]$`)
	// comment leaves out a spreadsheet's errors, such as #N/A.
	comment      = regexp.MustCompile(`^#($|[^A-Z]|[A-Z][a-z])`)
	timeHeadings = []string{"time", "t", "at", "offset", "timestamp", "datetime", "date", "seconds", "minutes", "hours"}
)

func (r *reader) line() int {
	line, _ := r.rows.FieldPos(0)
	return line
}

func (r *reader) fail(line int, cause, cure string) {
	r.problems.Add(api.Position{File: r.file, Line: line}, cause, cure)
}

func (r *reader) findHeader() bool {
	for range headerWithin {
		cells, err := r.rows.Read()
		if err != nil {
			return false
		}
		if r.takeHeader(cells) {
			r.header, r.headings = api.Position{File: r.file, Line: r.line()}, cells
			return true
		}
	}
	return false
}

func (r *reader) takeHeader(cells []string) bool {
	r.values, r.unread, r.problems = nil, nil, nil
	var times []column
	for i, cell := range cells {
		heading := column{index: i, name: tidy(strings.TrimPrefix(cell, "#"))}
		if parts := headingWithUnit.FindStringSubmatch(heading.name); parts != nil {
			heading.name, heading.unit = parts[1], parts[2]
		}
		metric := slices.IndexFunc(r.metrics, func(metric string) bool { return plain(metric) == plain(heading.name) })
		switch {
		case heading.name == "":
			continue
		case metric >= 0:
			heading.name = r.metrics[metric]
			if slices.ContainsFunc(r.values, func(earlier column) bool { return earlier.name == heading.name }) {
				r.fail(r.line(), "two columns are named "+heading.name, "remove one")
			}
			r.values = append(r.values, heading)
		case slices.Contains(timeHeadings, plain(heading.name)):
			times = append(times, heading)
		default:
			r.unread = append(r.unread, heading.name)
		}
		r.width = i + 1
	}
	if len(times) == 0 || len(r.values) == 0 {
		return false
	}
	if r.time = times[0]; len(times) > 1 {
		r.fail(r.line(), fmt.Sprintf("both %s and %s could be the time", times[0].name, times[1].name), "keep one column, with the whole time in it")
	}
	if _, err := timeUnit(r.time); err != nil {
		r.fail(r.line(), err.Error(), "")
	}
	for _, heading := range r.values {
		if _, err := suffixOf(heading); err != nil {
			r.fail(r.line(), err.Error(), "")
		}
	}
	return true
}

// tidy strips the spaces and marks that spreadsheets leave around a cell.
func tidy(cell string) string {
	cell = strings.Trim(strings.TrimSpace(cell), "\ufeff\u200b\x1a")
	if formula, ok := strings.CutPrefix(cell, `="`); ok {
		cell = strings.TrimSuffix(formula, `"`)
	}
	return strings.TrimSpace(strings.Trim(cell, "'"))
}

var wordBreaks = strings.NewReplacer("_", "", "-", "", " ", "", "\n", "")

func plain(heading string) string { return wordBreaks.Replace(strings.ToLower(heading)) }

type row struct {
	line  int
	cells []string
}

// readRows goes over the rows twice, since any of them may show the file's decimal mark.
func (r *reader) readRows() {
	var rows []row
	for len(r.problems) == 0 {
		cells, err := r.rows.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			r.fail(malformed.StartLine, malformed.Err.Error(), "check the quotes")
		} else if err != nil {
			break
		} else if len(rows) == maxRows {
			r.fail(r.line(), fmt.Sprintf("the trace is past the limit of %d rows", maxRows), "sample it less often")
		} else if cells = r.dataIn(cells); cells != nil {
			rows = append(rows, row{r.line(), cells})
			r.notation.learn(cells[r.time.index])
			for _, heading := range r.values {
				r.notation.learn(cells[heading.index])
			}
		}
	}
	for i := 0; i < len(rows) && len(r.problems) < enoughFaults; i++ {
		r.readRow(rows[i].line, rows[i].cells)
	}
}

// dataIn returns a row's cells, at least one for each heading; nil for a row that holds no sample.
func (r *reader) dataIn(cells []string) []string {
	if slices.EqualFunc(cells, r.headings, func(a, b string) bool { return tidy(a) == tidy(b) }) {
		return nil
	}
	for i := range cells {
		cells[i] = tidy(cells[i])
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 0 || comment.MatchString(cells[0]) || strings.EqualFold(cells[0], "total") {
		return nil
	}
	return append(cells, make([]string, max(0, r.width-len(cells)))...)
}

func (r *reader) readRow(line int, cells []string) {
	if len(cells) > r.width {
		r.fail(line, fmt.Sprintf("the row has %d cells under %d headings", len(cells), r.width), "write decimals with a point, and no separators of thousands")
		return
	}
	at, err := r.clock.read(cells[r.time.index], r.time, r.notation)
	if err != nil {
		r.fail(line, fmt.Sprintf("the time %s %v", source.Quote(cells[r.time.index]), err), "")
		return
	}
	read := sample{line: line, at: at}
	for _, heading := range r.values {
		value, err := r.notation.readAmount(cells[heading.index], heading)
		if err != nil {
			r.fail(line, fmt.Sprintf("the %s %s %v", heading.name, source.Quote(cells[heading.index]), err), "")
		}
		read.values = append(read.values, value)
	}
	r.samples = append(r.samples, read)
}

func (r *reader) table() Table {
	table := Table{Header: r.header, Unread: r.unread}
	if len(r.problems) > 0 {
		return table
	}
	slices.SortStableFunc(r.samples, func(a, b sample) int { return cmp.Compare(a.at, b.at) })
	var origin time.Duration
	if r.clock.absolute && len(r.samples) > 0 {
		origin = r.samples[0].at
	}
	if len(r.samples) > 0 && r.mayBeDayNumber(r.samples[0].at) {
		r.fail(r.samples[0].line, "the earliest time could be seconds or a spreadsheet's number for a date", "save dates as 2026-01-05 08:00:00, or name the column time (s)")
	}
	for i, heading := range r.values {
		var points []api.LoadPoint
		for _, s := range r.samples {
			point := api.LoadPoint{Offset: s.at - origin, Value: s.values[i]}
			switch last := len(points) - 1; {
			case point.Value == blank || last >= 0 && points[last] == point:
			case last >= 0 && points[last].Offset == point.Offset:
				r.fail(s.line, "an earlier row has another "+heading.name+" for this time", "remove one of the two")
			default:
				points = append(points, point)
			}
		}
		if len(points) == 0 {
			r.fail(r.header.Line, "the column "+heading.name+" has no values", "add rows, or remove it")
		}
		table.Columns = append(table.Columns, Column{heading.name, points})
	}
	return table
}

// mayBeDayNumber is true for the days from 1900 to the years 2000 to 2100, which is how a spreadsheet holds a date.
func (r *reader) mayBeDayNumber(earliest time.Duration) bool {
	_, unitInName := timeUnits[strings.ToLower(r.time.name)]
	return r.clock.onlyNumbers && r.time.unit == "" && !unitInName && earliest > 36_526*time.Second && earliest < 73_051*time.Second
}
