package webpage

import (
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
)

func toneClass(tone document.Tone) string {
	switch tone {
	case document.Strong:
		return "strong"
	case document.Faint:
		return "faint"
	case document.Good:
		return "good"
	case document.Caution:
		return "caution"
	case document.Bad:
		return "bad"
	}
	return ""
}

func (m *markup) blocks(blocks ...document.Block) {
	for _, block := range blocks {
		switch block := block.(type) {
		case document.Heading:
			m.element("h"+strconv.Itoa(min(max(block.Level, 1), 6)), block.Text)
		case document.Paragraph:
			m.spans("p", block, " ")
		case document.Note:
			m.element("p", string(block), "class", "note")
		case document.List:
			m.list(block)
		case document.Drawing:
			m.open("pre", "tabindex", "0")
			for _, line := range block {
				m.spans("div", line, "")
			}
			m.close("pre")
		case document.Command:
			m.open("div", "class", "command")
			m.element("code", string(block))
			m.close("div")
		case *document.Table:
			m.table(block)
		}
		m.raw("\n")
	}
}

func (m *markup) spans(tag string, spans []document.Span, between string) {
	m.open(tag)
	for i, span := range spans {
		if i > 0 {
			m.raw(between)
		}
		m.element("span", span.Text, "class", toneClass(span.Tone))
	}
	m.close(tag)
}

func (m *markup) list(list document.List) {
	if len(list) == 0 {
		return
	}
	class := "bullets"
	if list[0].Label != "" {
		class = "labelled"
	}
	m.open("ul", "class", class)
	for _, item := range list {
		m.open("li")
		if class == "labelled" {
			m.element("span", item.Label, "class", "label")
		}
		m.open("div")
		m.element("span", item.Text, "class", toneClass(item.Tone))
		if item.Detail != "" {
			m.element("div", item.Detail, "class", "detail")
		}
		m.close("div", "li")
	}
	m.close("ul")
}

func (m *markup) table(table *document.Table) {
	classOf := func(column document.Column, tone document.Tone) string {
		if column.Numeric {
			return strings.TrimSpace("number " + toneClass(tone))
		}
		return toneClass(tone)
	}
	// A table that scrolls must take the focus, or a keyboard cannot scroll it.
	m.raw(`<div class="scroll" tabindex="0"><table><thead><tr>`)
	for _, column := range table.Columns {
		m.element("th", column.Title, "scope", "col", "class", classOf(column, document.Normal))
	}
	m.raw("</tr></thead><tbody>\n")
	for _, row := range table.Rows {
		m.open("tr")
		for i, column := range table.Columns {
			var cell document.Cell
			if i < len(row) {
				cell = row[i]
			}
			m.element("td", cell.Text, "class", classOf(column, cell.Tone))
		}
		m.raw("</tr>\n")
	}
	m.close("tbody", "table", "div")
}
