package webpage

import (
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
)

func is[B document.Block](block document.Block) bool {
	_, ok := block.(B)
	return ok
}

func (p *page) blocks(blocks ...document.Block) {
	for _, block := range blocks {
		switch block := block.(type) {
		case document.Heading:
			p.Element("h"+strconv.Itoa(min(max(block.Level, 1), 6)), block.Text)
		case document.Paragraph:
			p.spans("p", block, " ")
		case document.Note:
			p.Element("p", string(block), "class", "note")
		case document.List:
			p.list(block)
		case document.Drawing:
			p.Open("pre", "tabindex", "0")
			for _, line := range block {
				p.spans("div", line, "")
			}
			p.Close("pre")
		case document.Command:
			p.Open("div", "class", "command")
			p.Element("code", string(block))
			p.Close("div")
		case *document.Table:
			p.table(block)
		}
		p.Raw("\n")
	}
}

func (p *page) spans(tag string, spans []document.Span, between string) {
	p.Open(tag)
	for i, span := range spans {
		if i > 0 {
			p.Raw(between)
		}
		p.Element("span", span.Text, "class", span.Tone.Class())
	}
	p.Close(tag)
}

// list ends each item that has one of the views with a link to it.
func (p *page) list(list document.List, views ...string) {
	if len(list) == 0 {
		return
	}
	class := "bullets"
	if list[0].Label != "" {
		class = "labelled"
	}
	p.Open("ul", "class", class)
	for i, item := range list {
		p.Open("li")
		if class == "labelled" {
			p.Element("span", item.Label, "class", "label")
		}
		p.Open("div")
		p.Element("span", item.Text, "class", item.Tone.Class())
		if i < len(views) && views[i] != "" {
			p.Raw(" ")
			p.Element("a", "Show in the chart", "class", "view", "href", "#"+views[i])
		}
		if item.Detail != "" {
			p.Element("div", item.Detail, "class", "detail")
		}
		p.Close("div", "li")
	}
	p.Close("ul")
}

func (p *page) table(table *document.Table) {
	classOf := func(column document.Column, tone document.Tone) string {
		if column.Numeric {
			return strings.TrimSpace("number " + tone.Class())
		}
		return tone.Class()
	}
	// A table that scrolls must take the focus, or a keyboard cannot scroll it.
	p.Raw(`<div class="scroll" tabindex="0"><table><thead><tr>`)
	for _, column := range table.Columns {
		p.Element("th", column.Title, "scope", "col", "class", classOf(column, document.Normal))
	}
	p.Raw("</tr></thead><tbody>\n")
	for _, row := range table.Rows {
		p.Open("tr")
		for i, column := range table.Columns {
			cell := document.CellOf(row, i)
			p.Element("td", cell.Text, "class", classOf(column, cell.Tone))
		}
		p.Raw("</tr>\n")
	}
	p.Close("tbody", "table", "div")
}
