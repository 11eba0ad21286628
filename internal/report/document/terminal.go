package document

import (
	"bufio"
	"io"
	"strings"
)

// Terminal says what the reader's screen can show.
type Terminal struct {
	// Width is in columns. Zero stands for 100, where there is no screen to measure.
	Width int
	Color bool
}

const defaultWidth, narrowest = 100, 40

// Columns returns the width to lay out for.
func (t Terminal) Columns() int {
	if t.Width <= 0 {
		return defaultWidth
	}
	return max(t.Width, narrowest)
}

// The terminal's own palette is used, so that its theme, light or dark, decides the shades.
var toneCodes = [...]string{Strong: "1", Faint: "2", Good: "32", Caution: "33", Bad: "1;31", Data: "36"}

// paint makes text printable, too.
func (t Terminal) paint(text string, tone Tone) string {
	text = Printable(text)
	if !t.Color || tone == Normal || strings.TrimSpace(text) == "" {
		return text
	}
	return "\x1b[" + toneCodes[tone] + "m" + text + "\x1b[0m"
}

// WriteTerminal writes the document as text that fits the terminal.
func (d *Document) WriteTerminal(out io.Writer, terminal Terminal) error {
	buffered := bufio.NewWriter(out)
	gap := ""
	for _, block := range d.Blocks {
		lines := terminal.lines(block)
		for _, line := range lines {
			_, _ = buffered.WriteString(gap + strings.TrimRight(line, " ") + "\n")
			gap = ""
		}
		if _, heading := block.(Heading); !heading && len(lines) > 0 {
			gap = "\n"
		}
	}
	return buffered.Flush()
}

func (t Terminal) lines(block Block) []string {
	switch block := block.(type) {
	case Heading:
		return t.paintLines(wrap(Line{{block.Text, Strong}}, t.Columns()))
	case Paragraph:
		return t.paintLines(wrap(Line(block), t.Columns()))
	case Note:
		return t.paintLines(wrap(Line{{string(block), Faint}}, t.Columns()))
	case List:
		return t.list(block)
	case Drawing:
		return t.paintLines(block)
	case Command:
		return []string{"  " + Printable(string(block))}
	case *Table:
		return t.table(block)
	}
	return nil
}

func (t Terminal) paintLines(lines []Line) []string {
	painted := make([]string, len(lines))
	for i, line := range lines {
		for _, span := range line {
			painted[i] += t.paint(span.Text, span.Tone)
		}
	}
	return painted
}

func (t Terminal) list(list List) []string {
	labelWidth := 0
	for _, item := range list {
		labelWidth = max(labelWidth, Width(item.Label))
	}
	var lines []string
	for _, item := range list {
		lead, indent := "  - ", 4
		if labelWidth > 0 {
			indent = labelWidth + 4
			lead = t.paint(strings.Repeat(" ", labelWidth+2-Width(item.Label))+item.Label, Faint) + "  "
		}
		width := max(t.Columns()-indent, narrowest/2)
		for _, line := range t.paintLines(append(wrap(Line{{item.Text, item.Tone}}, width), wrap(Line{{item.Detail, Normal}}, width)...)) {
			lines = append(lines, lead+line)
			lead = strings.Repeat(" ", indent)
		}
	}
	return lines
}

// wrap breaks at spaces, and inside a word only if it is longer than a line. Spans are set a space apart.
func wrap(text Line, width int) (lines []Line) {
	used := 0
	for _, span := range text {
		for _, piece := range pieces(span.Text, width) {
			if len(lines) > 0 && used+1+Width(piece) <= width {
				piece = " " + piece
			} else {
				lines = append(lines, nil)
				used = 0
			}
			lines[len(lines)-1].Add(piece, span.Tone)
			used += Width(piece)
		}
	}
	return lines
}

// pieces splits text into words, none of them wider than a width.
func pieces(text string, width int) (all []string) {
	for word := range strings.FieldsSeq(Printable(text)) {
		for word != "" {
			piece := head(word, width)
			// A path reads better when it breaks between its parts.
			if cut := strings.LastIndexAny(piece, "./="); len(piece) < len(word) && cut >= len(piece)/3 {
				piece = piece[:cut+1]
			}
			all = append(all, piece)
			word = word[len(piece):]
		}
	}
	return all
}
