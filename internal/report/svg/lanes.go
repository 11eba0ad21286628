package svg

import (
	"fmt"
	"image/color"
	"time"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

const mostLanes = 6

// xOf places a time across the picture, the same in every band.
func xOf(run *outcome.Run, at time.Duration) vg.Length {
	const left, right = margin + gutter, width - margin - legendWidth
	return left + (right-left)*vg.Length(float64(min(at, run.Duration))/float64(max(run.Duration, 1)))
}

// stepBand names each step for which there is room before the next.
func stepBand(run *outcome.Run) band {
	return band{lineHeight * 1.8, func(c draw.Canvas) {
		style := lettering(9, ink)
		for i := 0; i < len(run.Steps); {
			x, label, first := xOf(run, run.Steps[i].At), run.Steps[i].Text, i
			for i++; i < len(run.Steps) && xOf(run, run.Steps[i].At) < x+6; {
				i++
			}
			room := c.Max.X - x
			if i < len(run.Steps) {
				room = xOf(run, run.Steps[i].At) - x - 10
			}
			if i-first > 1 {
				label += fmt.Sprintf(" +%d", i-first-1)
			}
			c.FillPolygon(ink, []vg.Point{{X: x - 3, Y: c.Min.Y + 9}, {X: x + 3, Y: c.Min.Y + 9}, {X: x, Y: c.Min.Y + 3}})
			if room > 24 {
				c.FillText(style, vg.Point{X: x + 5, Y: c.Min.Y + 2}, fit(style, label, room))
			}
		}
	}}
}

// laneBands sets the real state of each cluster that had trouble above what Karmada believed.
func laneBands(run *outcome.Run) (bands []band) {
	troubled, others := run.Troubled(mostLanes)
	for _, cluster := range troubled {
		label := cluster.Name
		if len(cluster.State) > 0 {
			bands = append(bands, lane(run, label, func(c draw.Canvas) {
				periods(c, run, cluster.State, trace.Failed, "failed", trouble, color.White)
				periods(c, run, cluster.State, trace.Disconnected, "cut off", grey, color.White)
			}))
			label = "to Karmada"
		}
		bands = append(bands, lane(run, label, func(c draw.Canvas) { periods(c, run, cluster.Ready, false, "not Ready", wash, ink) }))
	}
	if others > 0 {
		bands = append(bands, paragraph(lettering(9, grey), "and "+words.Count(others, "more cluster"))...)
	}
	return bands
}

func lane(run *outcome.Run, label string, fill func(draw.Canvas)) band {
	return band{lineHeight, func(c draw.Canvas) {
		style := lettering(9, ink)
		style.XAlign, style.YAlign = text.XRight, text.YCenter
		c.FillText(style, vg.Point{X: xOf(run, 0) - 6, Y: c.Center().Y}, fit(style, label, gutter-6))
		c.StrokeLine2(draw.LineStyle{Color: pale, Width: 0.5}, xOf(run, 0), c.Center().Y, width-margin-legendWidth, c.Center().Y)
		fill(c)
	}}
}

func periods[V bool | string](c draw.Canvas, run *outcome.Run, points []trace.Point[V], value V, caption string, fill, shade color.Color) {
	for period := range series.Periods(points, value, run.Duration) {
		from, to := xOf(run, period.From), xOf(run, period.To)
		area := vg.Rectangle{Min: vg.Point{X: from, Y: c.Min.Y + 1.5}, Max: vg.Point{X: max(to, from+1), Y: c.Max.Y - 1.5}}
		box(c, area, fill)
		style := lettering(9, shade)
		style.XAlign, style.YAlign = text.XCenter, text.YCenter
		for _, label := range []string{caption + " " + words.Duration(period.To-period.From), caption} {
			if style.Width(label) < to-from-4 {
				c.FillText(style, vg.Point{X: (from + to) / 2, Y: c.Center().Y}, label)
				break
			}
		}
	}
}
