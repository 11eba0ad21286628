package webpage

import (
	"fmt"
	"io"
	"slices"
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
	p := newStudyPage("drill", matrix.Title(), matrix.Verdict(), matrix.Warnings)
	p.styles = append(p.styles, "heatmap.css")
	p.scripts = append(p.scripts, "heatmap.js")
	if len(matrix.Objectives) > 0 {
		p.sections(matrix.ObjectiveBlocks(len(matrix.Workloads))...)
		p.blocks(document.Heading{Level: 2, Text: "Every workload under every loss"}, matrix.RecoveryVerdict())
	}
	grid := matrix.Worst(mostCells/max(min(len(matrix.Losses), mostLosses), 20), mostLosses)
	p.Open("section", "id", "map", "class", "card", "aria-label", "Heat map")
	p.Raw(p.asset("heatmap.html"))
	p.heatMap(grid, matrix.Seeds)
	p.heatKey()
	p.Close("section")
	for _, note := range append([]string{study.Legend}, matrix.Notes(grid)...) {
		if note != "" {
			p.blocks(document.Note(note))
		}
	}
	p.blocks(matrix.Spread...)
	p.blocks(matrix.ReasonBlocks()...)
	p.blocks(matrix.RoomBlocks(mostLosses)...)
	p.warnings(matrix.Warnings, matrix.File)
	return p.write(out)
}

func (p *page) heatKey() {
	p.Open("ul", "id", "heat-key")
	p.Element("li", "never", "class", "never")
	p.Element("li", "no place", "class", "unplaced")
	p.Element("li", "down", "class", "outage")
	p.Element("li", "Recovers in", "class", "faint")
	for i, step := range svg.HeatSteps {
		p.Element("li", "< "+words.Seconds(step), "class", "heat-"+strconv.Itoa(i))
	}
	p.Element("li", "longer", "class", "heat-"+strconv.Itoa(len(svg.HeatSteps)))
	p.Close("ul")
}

func (p *page) heatMap(grid study.Grid, seeds int) {
	p.Raw(`<div id="heat-scroll"><table id="heat"><thead><tr><th scope="col">workload \ loss</th>`)
	for _, loss := range grid.Losses {
		p.Element("th", study.Heading(loss.Loss), "scope", "col", "data-command", loss.Command)
	}
	p.Raw("</tr></thead><tbody>\n")
	details, ranked := details{numbers: map[string]int{}}, slices.Concat(grid.Cells...)
	slices.SortFunc(ranked, study.Cell.Compare)
	for row, workload := range grid.Workloads {
		p.Open("tr")
		p.Element("th", workload.Name, "scope", "row", "title", workload.Workload)
		for _, cell := range grid.Cells[row] {
			rank, _ := slices.BinarySearchFunc(ranked, cell, study.Cell.Compare)
			p.heatCell(cell, rank, details.numberOf(cell.Details(seeds)))
		}
		p.Raw("</tr>\n")
	}
	p.Raw(`</tbody></table></div><div id="cell" role="status"></div><div id="details" hidden>`)
	p.blocks(details.lists...)
	p.Close("div")
}

// heatCell takes a rank that is higher for a worse cell, so that the script needs no rule of its own.
func (p *page) heatCell(cell study.Cell, rank, detail int) {
	var seed string
	if worst := cell.WorstSeed(); worst != nil {
		seed = strconv.FormatUint(*worst, 10)
	}
	p.Open("td", "class", svg.HeatClass(cell.Impact), "data-rank", strconv.Itoa(rank), "data-detail", strconv.Itoa(detail), "data-seed", seed)
	outage, rest := cell.Labels()
	if outage != "" {
		p.Element("b", outage, "class", "outage")
	}
	p.Text(rest)
	if len(cell.Misses) > 0 {
		p.Element("b", "misses "+words.Count(len(cell.Misses), "objective"), "class", "missed")
	}
	p.Close("td")
}

// details holds what is told of a cell when it is picked, each text once.
type details struct {
	lists   []document.Block
	numbers map[string]int
	bytes   int
}

func (d *details) numberOf(lines []string) int {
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
