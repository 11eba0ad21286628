package document

import (
	"slices"
	"strings"
)

const (
	columnGap = 2
	// wrapTo is the least width to which a column of text is squeezed.
	wrapTo = 24
)

// table wraps long text, and where that is not enough, splits the columns over several tables.
func (t Terminal) table(table *Table) []string {
	natural := table.columnWidths()
	var lines []string
	for i, columns := range t.split(table, natural) {
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, t.pad(table.wrapped(columns, t.squeeze(table, columns, natural)))...)
	}
	return lines
}

func (t *Table) columnWidths() []int {
	widths := make([]int, len(t.Columns))
	for i, column := range t.Columns {
		widths[i] = Width(column.Title)
		for _, row := range t.Rows {
			widths[i] = max(widths[i], Width(CellOf(row, i).Text))
		}
	}
	return widths
}

// Width is the number of columns that a terminal needs to show the table whole and unwrapped.
func (t *Table) Width() int {
	width := -columnGap
	for _, column := range t.columnWidths() {
		width += column + columnGap
	}
	return width
}

// split deals the columns into parts that can be made to fit, each with all the key columns.
func (t Terminal) split(table *Table, natural []int) [][]int {
	least := func(i int) int {
		if table.Columns[i].Numeric {
			return natural[i] + columnGap
		}
		return min(natural[i], wrapTo) + columnGap
	}
	var keys []int
	room := t.Columns() + columnGap
	for i, column := range table.Columns {
		if column.Key {
			keys = append(keys, i)
			room -= least(i)
		}
	}
	parts, used := [][]int{slices.Clone(keys)}, 0
	for i, column := range table.Columns {
		if column.Key {
			continue
		}
		if used > 0 && used+least(i) > room {
			parts = append(parts, slices.Clone(keys))
			used = 0
		}
		last := len(parts) - 1
		parts[last] = append(parts[last], i)
		slices.Sort(parts[last])
		used += least(i)
	}
	return parts
}

// squeeze narrows the widest columns of text until all fit.
func (t Terminal) squeeze(table *Table, columns, natural []int) []int {
	widths := slices.Clone(natural)
	over := -t.Columns() - columnGap
	for _, i := range columns {
		over += widths[i] + columnGap
	}
	for ; over > 0; over-- {
		widest := -1
		for _, i := range columns {
			if !table.Columns[i].Numeric && widths[i] > wrapTo/2 && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

// wrapped returns some of the columns, with a row for each line on the screen. The first are the titles.
func (t *Table) wrapped(columns, widths []int) *Table {
	part := &Table{}
	var titles []Cell
	for _, column := range t.Columns {
		titles = append(titles, Cell{Text: column.Title, Tone: Faint})
	}
	for _, column := range columns {
		part.Columns = append(part.Columns, Column{Numeric: t.Columns[column].Numeric})
	}
	for _, row := range append([][]Cell{titles}, t.Rows...) {
		first := len(part.Rows)
		for i, column := range columns {
			whole := CellOf(row, column)
			lines := []Line{{{whole.Text, whole.Tone}}}
			if Width(whole.Text) > widths[column] {
				lines = wrap(lines[0], widths[column])
			}
			for j, line := range lines {
				if first+j == len(part.Rows) {
					part.Row(make([]Cell, len(columns))...)
				}
				part.Rows[first+j][i] = Cell{Text: line.String(), Tone: whole.Tone}
			}
		}
	}
	return part
}

func (t Terminal) pad(table *Table) (lines []string) {
	widths := table.columnWidths()
	for _, row := range table.Rows {
		cells := make([]string, len(row))
		for i, c := range row {
			text, padding := t.paint(c.Text, c.Tone), strings.Repeat(" ", widths[i]-Width(c.Text))
			if table.Columns[i].Numeric {
				cells[i] = padding + text
			} else {
				cells[i] = text + padding
			}
		}
		lines = append(lines, strings.Join(cells, strings.Repeat(" ", columnGap)))
	}
	return lines
}
