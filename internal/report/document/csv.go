package document

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
)

// CSV writes records whose text is never taken for a formula.
// It serves data that is too long to hold in a Table.
type CSV struct {
	out    *csv.Writer
	record []string
}

// NewCSV starts a file with its header.
func NewCSV(out io.Writer, header ...string) *CSV {
	c := &CSV{out: csv.NewWriter(out)}
	c.Record(header...)
	return c
}

// Record writes one line. Close reports any error.
func (c *CSV) Record(fields ...string) {
	c.record = c.record[:0]
	for _, field := range fields {
		c.record = append(c.record, csvText(field))
	}
	_ = c.out.Write(c.record)
}

// Close writes what is buffered, and returns the first error.
func (c *CSV) Close() error {
	c.out.Flush()
	return c.out.Error()
}

// WriteCSV writes the document's tables in long form: a record for each cell that is not a key or empty,
// with its table, its row's keys, its column and its value.
func (d *Document) WriteCSV(out io.Writer) error {
	var tables []*Table
	var keys []string
	for _, block := range d.Blocks {
		if table, ok := block.(*Table); ok {
			tables = append(tables, table)
			for _, column := range table.Columns {
				if column.Key && !slices.Contains(keys, column.name()) {
					keys = append(keys, column.name())
				}
			}
		}
	}
	file := NewCSV(out, slices.Concat([]string{"table"}, keys, []string{"name", "value"})...)
	for _, table := range tables {
		for _, row := range table.Rows {
			lead := make([]string, 1+len(keys))
			lead[0] = table.Name
			for i, column := range table.Columns {
				if column.Key {
					lead[1+slices.Index(keys, column.name())] = CellOf(row, i).exact()
				}
			}
			for i, column := range table.Columns {
				if value := CellOf(row, i).exact(); !column.Key && value != "" {
					file.Record(append(lead, column.name(), value)...)
				}
			}
		}
	}
	return file.Close()
}

func (c Column) name() string { return cmp.Or(c.Name, c.Title) }

func (c Cell) exact() string { return cmp.Or(c.Exact, c.Text) }
