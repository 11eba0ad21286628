package webpage

import (
	"fmt"
	"io"
	"strconv"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/svg"
	"github.com/karmasim/karmasim/internal/report/words"
)

// The limits keep the page of a fleet small, and quick to lay out.
const (
	mostLosses      = 120
	mostCells       = 20_000
	mostDetailBytes = 1_000_000
)

// WriteDrill writes the page of a drill: a heat map of workloads against losses.
func WriteDrill(out io.Writer, matrix *study.Matrix) error {
	p := newPage("drill", matrix.Title())
	p.styles = append(p.styles, "heatmap.css")
	p.scripts = append(p.scripts, "heatmap.js")
	p.spans("h1", document.Text(matrix.Verdict()), "")
	if len(matrix.Objectives) > 0 {
		p.blocks(matrix.ObjectiveBlocks()...)
		p.blocks(document.Heading{Level: 2, Text: "Every workload under every loss"}, document.Text(matrix.RecoveryVerdict()))
	}
	grid := matrix.Worst(mostCells/max(min(len(matrix.Losses), mostLosses), 20), mostLosses)
	p.Open("section", "class", "card", "aria-label", "Heat map")
	p.heatKey()
	p.heatMap(grid)
	p.Close("section")
	for _, note := range append([]string{study.Legend}, matrix.Notes(grid)...) {
		if note != "" {
			p.blocks(document.Note(note))
		}
	}
	p.blocks(matrix.Spread...)
	p.blocks(matrix.ReasonBlocks()...)
	p.blocks(matrix.RoomBlocks(mostLosses)...)
	p.warnings(matrix.Warnings)
	return p.write(out)
}

func (p *page) heatKey() {
	p.Raw(`<div id="heat-bar"><input id="search" type="search" placeholder="Search workloads" aria-label="Search workloads" hidden><ul id="heat-key">`)
	p.Element("li", "Recovers in")
	for i, step := range svg.HeatSteps {
		p.Element("li", "< "+words.Seconds(step), "class", "heat-"+strconv.Itoa(i))
	}
	p.Element("li", "longer", "class", "heat-"+strconv.Itoa(len(svg.HeatSteps)))
	p.Element("li", "never", "class", "never")
	p.Close("ul", "div")
}

func (p *page) heatMap(grid study.Grid) {
	p.Raw(`<div id="heat-scroll"><table id="heat"><thead><tr><th scope="col">workload \ loss</th>`)
	for _, loss := range grid.Losses {
		p.Element("th", study.Heading(loss.Loss), "scope", "col", "data-command", loss.Command)
	}
	p.Raw("</tr></thead><tbody>\n")
	details := details{numbers: map[string]int{}}
	for row, workload := range grid.Workloads {
		p.Open("tr")
		p.Element("th", workload.Name, "scope", "row", "title", workload.Workload)
		for _, impact := range grid.Cells[row] {
			p.Element("td", impact.Label(), "class", svg.HeatClass(impact), "data-detail", strconv.Itoa(details.numberOf(impact)))
		}
		p.Raw("</tr>\n")
	}
	p.Raw(`</tbody></table></div><div id="cell" role="status"></div><div id="details" hidden>`)
	p.blocks(details.lists...)
	p.Close("div")
}

// details holds what is told of a cell when it is picked, each text once.
type details struct {
	lists   []document.Block
	numbers map[string]int
	bytes   int
}

func (d *details) numberOf(impact *study.Impact) int {
	lines := []string{"This loss does not touch it."}
	if impact != nil {
		lines = append([]string{fmt.Sprintf("Pods serving: %d at the worst, and %d of %d at the end.", impact.MinServing, impact.Serving, impact.Wanted)}, impact.Why...)
	}
	key := fmt.Sprint(lines)
	if _, known := d.numbers[key]; !known && d.bytes+len(key) > mostDetailBytes {
		lines, key = []string{"The details are left out to keep this file small; the command gives them."}, ""
	}
	if _, known := d.numbers[key]; !known {
		var list document.List
		for _, line := range lines {
			list = append(list, document.Item{Text: line})
		}
		d.numbers[key] = len(d.lists)
		d.lists = append(d.lists, list)
		d.bytes += len(key)
	}
	return d.numbers[key]
}
