package document

import (
	"bufio"
	"io"
	"strings"
)

// WriteMarkdown writes the document in GitHub's flavour of Markdown.
func (d *Document) WriteMarkdown(out io.Writer) error {
	buffered := bufio.NewWriter(out)
	gap := ""
	for _, block := range d.Blocks {
		if lines := markdownLines(block); len(lines) > 0 {
			_, _ = buffered.WriteString(gap + strings.Join(lines, "\n") + "\n")
			gap = "\n"
		}
	}
	return buffered.Flush()
}

func markdownLines(block Block) (lines []string) {
	switch block := block.(type) {
	case Heading:
		return []string{strings.Repeat("#", max(block.Level, 1)) + " " + markdownText(block.Text)}
	case Paragraph:
		var words []string
		for _, span := range block {
			words = append(words, markdownSpan(span.Text, span.Tone))
		}
		return []string{strings.Join(words, " ")}
	case Note:
		return []string{"> " + markdownText(string(block))}
	case List:
		for _, item := range block {
			line := "- " + strings.TrimSpace(markdownSpan(item.Label, Strong)+" "+markdownText(item.Text))
			if item.Detail != "" {
				line += "\\\n  " + markdownText(item.Detail)
			}
			lines = append(lines, line)
		}
	case Drawing:
		for _, line := range block {
			lines = append(lines, strings.TrimRight(Printable(line.String()), " "))
		}
		return fenced("text", lines)
	case Command:
		return fenced("sh", []string{Printable(string(block))})
	case *Table:
		return markdownTable(block)
	}
	return lines
}

func markdownSpan(text string, tone Tone) string {
	text = markdownText(text)
	if text != "" && (tone == Strong || tone == Bad) {
		return "**" + text + "**"
	}
	return text
}

// fenced uses a fence longer than any inside, so that the text cannot close it.
func fenced(language string, lines []string) []string {
	text, fence := strings.Join(lines, "\n"), "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return []string{fence + language, text, fence}
}

func markdownTable(table *Table) []string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	var titles, rules []string
	for i, column := range table.Columns {
		titles = append(titles, markdownText(column.Title))
		rules = append(rules, "---")
		if column.Numeric {
			rules[i] += ":"
		}
	}
	lines := []string{line(titles), line(rules)}
	for _, row := range table.Rows {
		cells := make([]string, len(table.Columns))
		for i := range cells {
			cells[i] = markdownSpan(CellOf(row, i).Text, CellOf(row, i).Tone)
		}
		lines = append(lines, line(cells))
	}
	return lines
}
