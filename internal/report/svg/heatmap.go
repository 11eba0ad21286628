package svg

import (
	"io"
	"strconv"

	"github.com/karmasim/karmasim/internal/report/study"
)

// HeatSteps are the recovery times, in seconds, at which a cell gets darker. They are fixed, so that two drills compare.
var HeatSteps = [...]float64{10, 60, 180, 600}

// HeatClass gives a cell its colour, in a picture or on a page.
func HeatClass(impact *study.Impact) string {
	switch {
	case impact == nil:
		return "untouched"
	case impact.Outcome == study.Never:
		return "never"
	case impact.Outcome == study.Unplaced:
		return "unplaced"
	case impact.Outcome == study.Moved:
		return "moved"
	}
	step := 0
	for step < len(HeatSteps) && *impact.RecoverySeconds >= HeatSteps[step] {
		step++
	}
	return "heat-" + strconv.Itoa(step)
}

// WriteDrill draws a heat map of workloads against losses.
func WriteDrill(out io.Writer, matrix *study.Matrix) error {
	const mostRows, mostColumns, left, cellHeight = 60, 9, 186, 36
	grid := matrix.Worst(mostRows, mostColumns)
	p := newPicture(matrix.Verdict().String(), matrix.Title())
	width := min((pictureWidth-margin-left)/float64(len(grid.Losses)), 146)
	y := p.row(2*rowHeight) + rowHeight/2
	for column, loss := range grid.Losses {
		x := left + (float64(column)+0.5)*width
		p.text("", x, y, fitName(loss.Name, width-2))
		if loss.Disconnected {
			p.text("faint", x, y-15, "cut off")
		}
	}
	for row, workload := range grid.Workloads {
		y := p.row(cellHeight)
		p.text("end", left-8, y, fitName(workload.Name, left-margin-8))
		for column, cell := range grid.Cells[row] {
			p.heatCell(cell.Impact, left+float64(column)*width+1, y, width-2, cellHeight-2)
		}
	}
	p.row(rowHeight / 2)
	p.note(study.Legend)
	p.note(matrix.Omission(grid))
	p.note(matrix.ShortBefore())
	return p.write(out)
}

// heatCell gives an outage a band of its own, as the colour of a cell stands for its recovery.
func (p *picture) heatCell(impact *study.Impact, x, y, width, height float64) {
	switch outage, rest := impact.Labels(); {
	case outage == "":
		p.box(HeatClass(impact), x, y, width, height, fit(rest, width))
	case rest == "":
		p.box("outage", x, y, width, height, fit(outage, width))
	default:
		p.box("outage", x, y-height/4, width, height/2, fit(outage, width))
		p.box(HeatClass(impact), x, y+height/4, width, height/2, fit(rest, width))
	}
}
