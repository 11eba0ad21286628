// Package demand reads load traces: CSV files with a column of times and a column for each metric.
//
// Three rules cover what spreadsheets and dashboards export. The header is the first row that names a time and a
// metric, and that settles the separator. A cell with two readings follows the other cells of the file. Whatever
// then still has two readings is refused.
package demand

import (
	"bytes"
	"cmp"
	"encoding/csv"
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
	// ClockStart is the earliest time if that is written h:mm:ss, which may have been meant as a time of day.
	ClockStart time.Duration
}

// Column is the demand for one metric, in order of time.
type Column struct {
	Metric string
	Points []api.LoadPoint
}

type reader struct {
	Table
	header
	separator      rune
	numbers, dates notation
	// first and above are the times of the first row and of the last one read, or nil.
	first, above *moment
	problems     source.Problems
}

// row is one sample: its cells, and then what they say.
type row struct {
	line  int
	cells []string
	moment
	values []int64
}

var paddedQuote = regexp.MustCompile(`"[ ]+([,;\t|\n])`)

// Read reads the columns whose headings are among the metrics. Its error is source.Problems.
func Read(file source.File, metrics []string) (Table, error) {
	for _, separator := range ",;\t| " {
		text := file.Text()
		if separator != ' ' {
			text = paddedQuote.ReplaceAll(text, []byte(`"$1`))
		}
		// With these options the only error is the end of the text.
		records := csv.NewReader(bytes.NewReader(text))
		records.Comma, records.FieldsPerRecord, records.LazyQuotes = separator, -1, true
		records.TrimLeadingSpace = separator != '\t'
		for range headerWithin {
			cells, err := records.Read()
			if err != nil {
				break
			}
			if h := parseHeader(cells, metrics); len(h.times) > 0 && len(h.metrics) > 0 {
				line, _ := records.FieldPos(0)
				r := reader{Table: Table{Header: api.Position{File: file.Name, Line: line}, Unread: h.unread}, header: h, separator: separator}
				r.read(records)
				return r.Table, r.problems.Err()
			}
		}
	}
	return Table{}, source.Problems{{
		Position: api.Position{File: file.Name, Line: 1}, Cause: "the trace has no header",
		Cure: "start with a row that names the column time and at least one of " + strings.Join(metrics, ", "),
	}}
}

func (r *reader) fail(line int, cause, cure string) {
	r.problems.Add(api.Position{File: r.Header.File, Line: line}, cause, cure)
}

// read goes over the rows twice, since any of them may show the file's notation.
func (r *reader) read(records *csv.Reader) {
	r.checkHeader()
	if len(r.problems) > 0 {
		return
	}
	var rows []row
	for cells, err := records.Read(); err == nil; cells, err = records.Read() {
		line, _ := records.FieldPos(0)
		if len(rows) == maxRows {
			r.fail(line, fmt.Sprintf("the trace is past the limit of %d rows", maxRows), "sample it less often")
			return
		}
		if cells := r.sampleIn(cells); cells != nil {
			rows = append(rows, row{line: line, cells: cells})
			r.learn(cells)
		}
	}
	for i := 0; i < len(rows) && len(r.problems) < enoughFaults; i++ {
		r.readRow(&rows[i])
	}
	if len(r.problems) == 0 {
		r.fillColumns(rows)
	}
}

// comment leaves out a spreadsheet's errors, such as #N/A.
var comment = regexp.MustCompile(`^#($|[^A-Z]|[A-Z][a-z])`)

// sampleIn returns a row's cells, at least one for each heading; nil for an empty row, a comment, a total or the header again.
func (r *reader) sampleIn(cells []string) []string {
	cells = tidy(cells)
	if len(cells) == 0 || comment.MatchString(cells[0]) || strings.EqualFold(cells[0], "total") || slices.Equal(cells, r.cells) {
		return nil
	}
	return append(cells, make([]string, max(0, len(r.cells)-len(cells)))...)
}

func (r *reader) readRow(row *row) {
	if len(row.cells) > len(r.cells) {
		r.fail(row.line, fmt.Sprintf("the row has %d cells under %d headings", len(row.cells), len(r.cells)), "write decimals with a point, and no separators of thousands")
		return
	}
	var err error
	cell := row.cells[r.times[0].index]
	row.moment, err = r.readTime(cell)
	if err == nil {
		r.first = cmp.Or(r.first, &row.moment)
		err = row.follows(r.first, cmp.Or(r.above, r.first))
		r.above = &row.moment
	}
	if err != nil {
		r.fail(row.line, fmt.Sprintf("the time %s %v", source.Quote(cell), err), "")
	}
	for _, metric := range r.metrics {
		value, err := r.readAmount(row.cells[metric.index], metric)
		if err != nil {
			r.fail(row.line, fmt.Sprintf("the %s %s %v", metric.name, source.Quote(row.cells[metric.index]), err), "")
		}
		row.values = append(row.values, value)
	}
}

func (r *reader) fillColumns(rows []row) {
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.at, b.at) })
	var origin time.Duration
	switch {
	case len(rows) == 0:
	case rows[0].form == date:
		origin = rows[0].at
	case rows[0].form == clock:
		r.ClockStart = rows[0].at
	case r.times[0].unit == "" && mayBeDate(rows[0].at) && !slices.ContainsFunc(rows, func(row row) bool { return row.form != number }):
		r.fail(rows[0].line, "the earliest time could be seconds or a spreadsheet's number for a date", "save dates as 2026-01-05 08:00:00, or name the column time (s)")
	}
	for i, metric := range r.metrics {
		var points []api.LoadPoint
		for _, row := range rows {
			point := api.LoadPoint{Offset: row.at - origin, Value: row.values[i]}
			switch last := len(points) - 1; {
			case point.Value == blank || last >= 0 && points[last] == point:
			case last >= 0 && points[last].Offset == point.Offset:
				r.fail(row.line, "an earlier row has another "+metric.name+" for this time", "remove one of the two")
			default:
				points = append(points, point)
			}
		}
		if len(points) == 0 {
			r.fail(r.Header.Line, "the column "+metric.name+" has no values", "add rows, or remove it")
		}
		r.Columns = append(r.Columns, Column{metric.name, points})
	}
}
