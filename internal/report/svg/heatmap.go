package svg

import (
	"image/color"
	"io"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/karmasim/karmasim/internal/report/study"
)

const (
	mostHeatRows              = 60
	mostHeatColumns           = 9
	heatGutter      vg.Length = 124
)

// WriteHeatMap draws a drill: the darker a cell, the longer the recovery.
func WriteHeatMap(out io.Writer, matrix *study.Matrix) error {
	grid := matrix.Worst(mostHeatRows, mostHeatColumns)
	_, verdict := matrix.Verdict()
	bands := append(paragraph(lettering(13, ink), verdict), paragraph(lettering(10, grey), matrix.Title())...)
	cellWidth := min((width-2*margin-heatGutter)/vg.Length(len(grid.Losses)), 110)
	cell := func(c draw.Canvas, column int) vg.Rectangle {
		left := c.Min.X + heatGutter + vg.Length(column)*cellWidth
		return vg.Rectangle{Min: vg.Point{X: left + 1, Y: c.Min.Y + 1}, Max: vg.Point{X: left + cellWidth - 1, Y: c.Max.Y - 1}}
	}
	bands = append(bands, band{2.6 * lineHeight, func(c draw.Canvas) {
		for column, loss := range grid.Losses {
			area, name, kind := cell(c, column), loss.Name, ""
			if loss.Disconnected {
				kind = "cut off"
			}
			area.Max.Y = area.Min.Y + lineHeight
			centre(c, area, lettering(9, ink), name)
			centre(c, area.Add(vg.Point{Y: 11}), lettering(8, grey), kind)
		}
	}})
	for row, workload := range grid.Workloads {
		bands = append(bands, band{1.4 * lineHeight, func(c draw.Canvas) {
			style := lettering(9, ink)
			style.XAlign, style.YAlign = text.XRight, text.YCenter
			c.FillText(style, vg.Point{X: c.Min.X + heatGutter - 6, Y: c.Center().Y}, fit(style, workload.Name, heatGutter-6))
			for column, impact := range grid.Cells[row] {
				fill, shade := heat(impact)
				box(c, cell(c, column), fill)
				centre(c, cell(c, column), lettering(9, shade), impact.Label())
			}
		}})
	}
	bands = append(bands, band{lineHeight / 2, func(draw.Canvas) {}})
	for _, note := range []string{study.Legend, matrix.Omission(grid), matrix.ShortBefore()} {
		bands = append(bands, paragraph(lettering(9, grey), note)...)
	}
	return writeBands(out, bands)
}

func centre(c draw.Canvas, area vg.Rectangle, style text.Style, label string) {
	style.XAlign, style.YAlign = text.XCenter, text.YCenter
	c.FillText(style, area.Min.Add(area.Size().Scale(0.5)), fit(style, label, area.Size().X))
}

// heat is on a logarithmic scale that ends at a quarter of an hour, so that pictures of two drills can be compared.
func heat(impact *study.Impact) (fill, shade color.Color) {
	switch {
	case impact == nil:
		return rgb(0xf4f4f4), grey
	case impact.Outcome == study.Never:
		return trouble, color.White
	}
	depth := min(math.Log1p(*impact.RecoverySeconds/10)/math.Log1p(90), 1)
	blend := func(light, dark float64) uint8 { return uint8(math.Round(light + float64(depth*(dark-light)))) }
	if fill = (color.RGBA{R: blend(0xe3, 0x08), G: blend(0xf0, 0x45), B: blend(0xfa, 0x7e), A: 0xff}); depth > 0.55 {
		return fill, color.White
	}
	return fill, ink
}
