package svg

import (
	"image/color"
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/words"
)

// The columns of a comparison: the variant's name, its bar, and its mean with the verdict.
const (
	barLeft  vg.Length = 210
	barRight vg.Length = 540
)

// WriteComparison draws, for each figure that varies, a bar for each variant.
func WriteComparison(out io.Writer, summary *study.ComparisonSummary) error {
	bands := paragraph(lettering(13, ink), summary.Title())
	varying, _ := summary.Groups()
	legend := "A bar is the mean, a line its 95% interval, and a cross the worst run. ~ marks a difference that the sample cannot support."
	if len(varying) == 0 {
		legend = "Every figure is the same in every run of every variant."
	}
	bands = append(bands, paragraph(lettering(10, grey), legend)...)
	for _, group := range varying {
		scale := newBarScale(summary, group[0])
		bands = append(bands, band{lineHeight, func(draw.Canvas) {}})
		bands = append(bands, paragraph(lettering(11, ink), group.Title())...)
		for i := range summary.Variants {
			bands = append(bands, scale.bar(&summary.Variants[i]))
		}
		bands = append(bands, scale.axis())
	}
	return writeBands(out, bands)
}

// barScale runs from zero to the highest finite value of a figure.
type barScale struct {
	figure  figure.Figure
	highest float64
}

func newBarScale(summary *study.ComparisonSummary, f figure.Figure) barScale {
	scale := barScale{figure: f}
	for _, variant := range summary.Variants {
		for _, bin := range variant.Figures[f.Name].Histogram {
			scale.highest = max(scale.highest, bin.To)
		}
	}
	if scale.highest == 0 {
		scale.highest = 1
	}
	return scale
}

// x puts what is beyond the scale, such as a recovery that never came, at its end.
func (s barScale) x(value float64) vg.Length {
	return barLeft + (barRight-barLeft)*vg.Length(min(value/s.highest, 1))
}

func (s barScale) bar(variant *study.VariantSummary) band {
	st := variant.Figures[s.figure.Name]
	return band{lineHeight, func(c draw.Canvas) {
		middle, label := c.Center().Y, lettering(10, ink)
		label.YAlign = text.YCenter
		c.FillText(label, vg.Point{X: margin, Y: middle}, fit(label, variant.Name, barLeft-2*margin))
		verdict := study.DifferenceCell(st.Difference, s.figure)
		if !figure.Never(float64(st.Mean)) {
			box(c, vg.Rectangle{Min: vg.Point{X: barLeft, Y: middle - 5}, Max: vg.Point{X: s.x(float64(st.Mean)), Y: middle + 5}}, shadeOf(verdict.Tone))
		}
		if st.CI95 != nil {
			c.StrokeLine2(draw.LineStyle{Color: ink, Width: 1.5}, s.x(st.CI95[0]), middle, s.x(st.CI95[1]), middle)
		}
		c.DrawGlyph(draw.GlyphStyle{Color: ink, Radius: 3, Shape: draw.CrossGlyph{}}, vg.Point{X: s.x(float64(st.Worst)), Y: middle})
		c.FillText(label, vg.Point{X: barRight + 12, Y: middle}, words.Figure(s.figure.Unit, float64(st.Mean)))
		c.FillText(label, vg.Point{X: barRight + 70, Y: middle}, fit(label, verdict.Text, width-barRight-74))
	}}
}

func shadeOf(tone document.Tone) color.Color {
	switch tone {
	case document.Good:
		return palette[0]
	case document.Bad:
		return trouble
	}
	return pale
}

func (s barScale) axis() band {
	return band{lineHeight, func(c draw.Canvas) {
		line, label := draw.LineStyle{Color: grey, Width: 0.5}, lettering(8, grey)
		label.XAlign = text.XCenter
		c.StrokeLine2(line, barLeft, c.Max.Y, barRight, c.Max.Y)
		for _, tick := range (plot.DefaultTicks{}).Ticks(0, s.highest) {
			if !tick.IsMinor() {
				c.StrokeLine2(line, s.x(tick.Value), c.Max.Y, s.x(tick.Value), c.Max.Y-3)
				c.FillText(label, vg.Point{X: s.x(tick.Value), Y: c.Min.Y + 2}, words.Figure(s.figure.Unit, tick.Value))
			}
		}
	}}
}
