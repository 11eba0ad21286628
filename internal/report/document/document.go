// Package document is a report before it has a format: fill one, and write it to a terminal,
// as Markdown or as CSV. Every string in it is plain text, which each writer escapes for itself.
package document

import "strings"

// Tone says how a piece of text should stand out. Words must carry the meaning without it.
type Tone uint8

// The tones. From Good to Bad they rise in gravity.
const (
	Normal Tone = iota
	Strong
	Faint
	Good
	Caution
	Bad
	// Data is the ink of a chart.
	Data
)

// Span is text in one tone.
type Span struct {
	Text string
	Tone Tone
}

// Line is a sequence of spans.
type Line []Span

// Add appends text, to the last span if that has the same tone.
func (l *Line) Add(text string, tone Tone) {
	if last := len(*l) - 1; last >= 0 && (*l)[last].Tone == tone {
		(*l)[last].Text += text
	} else {
		*l = append(*l, Span{text, tone})
	}
}

// String returns the line's text.
func (l Line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
}

// Document is a list of blocks. Its zero value is empty and ready to use.
type Document struct{ Blocks []Block }

// Block is a Heading, Paragraph, Note, List, Drawing, Command or *Table.
//
//sumtype:decl
type Block interface{ block() }

type (
	// Heading starts a section. Level 1 is the title.
	Heading struct {
		Level int
		Text  string
	}
	// Paragraph is wrapped to fit.
	Paragraph Line
	// Note is a caveat or a hint, set off from the findings.
	Note string
	// List is a series of items, each with a short label such as a time.
	List []Item
	// Drawing is laid out by its maker in characters of one width, and never wrapped.
	Drawing []Line
	// Command is for the reader to copy, so it is never wrapped.
	Command string
)

// Item is one entry of a List. Without a label it gets a bullet.
type Item struct {
	Label string
	Text  string
	Tone  Tone
	// Detail follows the text on a line of its own.
	Detail string
}

func (Heading) block()   {}
func (Paragraph) block() {}
func (Note) block()      {}
func (List) block()      {}
func (Drawing) block()   {}
func (Command) block()   {}
func (*Table) block()    {}

// Add appends blocks.
func (d *Document) Add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

// String returns the paragraph's text, in which spans are a space apart.
func (p Paragraph) String() string {
	texts := make([]string, len(p))
	for i, span := range p {
		texts[i] = span.Text
	}
	return strings.Join(texts, " ")
}

// Text makes a paragraph in one tone.
func Text(tone Tone, text string) Paragraph { return Paragraph{{Text: text, Tone: tone}} }

// Table is the only block that CSV has.
type Table struct {
	// Name tells a document's tables apart in CSV.
	Name    string
	Columns []Column
	Rows    [][]Cell
}

// Column describes one column of a Table.
type Column struct {
	Title string
	// Name stands for the title in CSV, if it is set.
	Name string
	// Key columns say what a row is about. CSV repeats them beside each other cell of the row,
	// and a narrow terminal beside each part of a table that it has to split.
	Key bool
	// Numeric columns are aligned to the right.
	Numeric bool
}

// Cell is one value of a Table.
type Cell struct {
	Text string
	// Exact stands for the text in CSV, if it is set: 61.25 for "1m1s".
	Exact string
	Tone  Tone
}

// Row appends a row of cells.
func (t *Table) Row(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// TextRow appends a row of plain cells.
func (t *Table) TextRow(texts ...string) {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	t.Row(cells...)
}

// CellOf lets a row stop short of the last columns.
func CellOf(row []Cell, column int) Cell {
	if column < len(row) {
		return row[column]
	}
	return Cell{}
}
