package document

import (
	"bufio"
	"io"
	"strings"
)

// Terminal says what the reader's screen can show.
type Terminal struct {
	// Width is in columns. Zero stands for DefaultWidth.
	Width int
	Color bool
}

// DefaultWidth is used where there is no screen to measure.
const DefaultWidth = 100

const (
	narrowest = 40
	endColor  = "\x1b[0m"
)

// Columns returns the width to lay out for.
func (t Terminal) Columns() int {
	if t.Width <= 0 {
		return DefaultWidth
	}
	return max(t.Width, narrowest)
}

// The terminal's own palette is used, so that its theme, light or dark, decides the shades.
var toneCodes = [...]string{Strong: "1", Faint: "2", Good: "32", Caution: "33", Bad: "1;31", Data: "36"}

func (t Terminal) paint(text string, tone Tone) string {
	if !t.Color || tone == Normal || strings.TrimSpace(text) == "" {
		return text
	}
	return "\x1b[" + toneCodes[tone] + "m" + text + endColor
}

// WriteTerminal writes the document as text that fits the terminal.
func (d *Document) WriteTerminal(out io.Writer, terminal Terminal) error {
	buffered := bufio.NewWriter(out)
	gap := ""
	for _, block := range d.Blocks {
		lines, err := terminal.lines(block)
		if err != nil {
			return err
		}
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

func (t Terminal) lines(block Block) (lines []string, err error) {
	switch block := block.(type) {
	case Heading:
		return t.wrap(Line{{block.Text, Strong}}, t.Columns()), nil
	case Paragraph:
		return t.wrap(Line(block), t.Columns()), nil
	case Note:
		return t.wrap(Line{{string(block), Faint}}, t.Columns()), nil
	case List:
		return t.list(block), nil
	case Drawing:
		for _, line := range block {
			lines = append(lines, t.line(line))
		}
	case Command:
		return []string{"  " + Printable(string(block))}, nil
	case *Table:
		return t.table(block)
	}
	return lines, nil
}

func (t Terminal) line(line Line) string {
	var text strings.Builder
	for _, span := range line {
		text.WriteString(t.paint(Printable(span.Text), span.Tone))
	}
	return text.String()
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
			lead = t.paint(PadLeft(item.Label, labelWidth+2), Faint) + "  "
		}
		width := max(t.Columns()-indent, narrowest/2)
		for _, line := range append(t.wrap(Line{{item.Text, item.Tone}}, width), t.wrap(Line{{item.Detail, Normal}}, width)...) {
			lines = append(lines, lead+line)
			lead = strings.Repeat(" ", indent)
		}
	}
	return lines
}

// wrap breaks at spaces, and inside a word only if it is longer than a line. Spans are set a space apart.
func (t Terminal) wrap(text Line, width int) []string {
	var lines []string
	var line Line
	used := 0
	for _, span := range text {
		for word := range strings.FieldsSeq(Printable(span.Text)) {
			for word != "" {
				piece := head(word, width)
				// A path reads better when it breaks between its parts.
				if cut := strings.LastIndexAny(piece, "./="); len(piece) < len(word) && cut >= len(piece)/3 {
					piece = piece[:cut+1]
				}
				word = word[len(piece):]
				if used > 0 && used+1+Width(piece) > width {
					lines, line, used = append(lines, t.line(line)), nil, 0
				}
				if used > 0 {
					piece = " " + piece
				}
				if last := len(line) - 1; last >= 0 && line[last].Tone == span.Tone {
					line[last].Text += piece
				} else {
					line = append(line, Span{piece, span.Tone})
				}
				used += Width(piece)
			}
		}
	}
	if used > 0 {
		lines = append(lines, t.line(line))
	}
	return lines
}
