package document

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	columnGap = 2
	// wrapTo is the least width to which a column of text is squeezed.
	wrapTo = 24
)

// table wraps long text, and where that is not enough, splits the columns over several tables.
func (t Terminal) table(table *Table) ([]string, error) {
	natural := table.columnWidths()
	var lines []string
	for i, columns := range t.split(table, natural) {
		part, err := t.layOut(table, columns, t.squeeze(table, columns, natural))
		if err != nil {
			return nil, err
		}
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, part...)
	}
	return lines, nil
}

func (t *Table) columnWidths() []int {
	widths := make([]int, len(t.Columns))
	for i, column := range t.Columns {
		widths[i] = Width(column.Title)
		for _, row := range t.Rows {
			widths[i] = max(widths[i], Width(cell(row, i).Text))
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
			keys, room = append(keys, i), room-least(i)
		}
	}
	parts, used := [][]int{slices.Clone(keys)}, 0
	for i, column := range table.Columns {
		if column.Key {
			continue
		}
		if used > 0 && used+least(i) > room {
			parts, used = append(parts, slices.Clone(keys)), 0
		}
		last := len(parts) - 1
		parts[last], used = append(parts[last], i), used+least(i)
		slices.Sort(parts[last])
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

func (t Terminal) layOut(table *Table, columns, widths []int) ([]string, error) {
	texts := func(of func(column int) Cell) []string {
		cells := make([]string, len(columns))
		for i, column := range columns {
			c := of(column)
			if cells[i] = t.paint(Printable(c.Text), c.Tone); Width(c.Text) > widths[column] {
				cells[i] = strings.Join(t.wrap(Line{{c.Text, c.Tone}}, widths[column]), "\n")
			}
		}
		return cells
	}
	var alignment tw.Alignment
	for _, column := range columns {
		if table.Columns[column].Numeric {
			alignment = append(alignment, tw.AlignRight)
		} else {
			alignment = append(alignment, tw.AlignLeft)
		}
	}
	var text strings.Builder
	writer := tablewriter.NewTable(&text,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone, Symbols: tw.NewSymbols(tw.StyleNone),
			Settings: tw.Settings{Lines: tw.LinesNone, Separators: tw.SeparatorsNone},
		})),
		// The library would otherwise take widths from the locale, and output must not depend on it.
		tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithPadding(tw.Padding{Right: strings.Repeat(" ", columnGap), Overwrite: true}),
		tablewriter.WithAlignment(alignment), tablewriter.WithTrimSpace(tw.Off), tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
	)
	writer.Header(texts(func(i int) Cell { return Cell{Text: table.Columns[i].Title, Tone: Faint} }))
	for _, row := range table.Rows {
		if err := writer.Append(texts(func(i int) Cell { return cell(row, i) })); err != nil {
			return nil, err
		}
	}
	if err := writer.Render(); err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimRight(text.String(), "\n"), "\n")
	for i, line := range lines {
		// The library pads inside a colour, where the spaces would escape trimming.
		if painted, ok := strings.CutSuffix(strings.TrimRight(line, " "), endColor); ok {
			lines[i] = strings.TrimRight(painted, " ") + endColor
		}
	}
	return lines, nil
}
