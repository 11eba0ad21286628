package svg

import (
	"io"

	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/words"
)

// The columns of a comparison: the variant's name, its strip, its mean, and the verdict.
const stripLeft, stripRight, meanLeft, verdictLeft = 270, 660, 684, 750

// WriteComparison draws, for each figure that varies, each variant's histogram over a bar as long as its mean.
func WriteComparison(out io.Writer, summary *study.ComparisonSummary) error {
	varying, constant := summary.Groups()
	key := "A bar is the mean, the line under it its 95% interval, and the dark columns the runs. ~ marks a difference that the sample cannot support."
	if len(varying) == 0 {
		key = "Every figure is the same in every run of every variant."
	}
	p := newPicture(summary.Title(), key)
	p.paragraph("bad", fontSize, summary.SharedHarm(constant).String())
	for _, group := range varying {
		f, histograms := group[0], NewHistograms(summary, group[0], true)
		p.paragraph("heading", headingSize, group.Title())
		for i, variant := range summary.Variants {
			statistics := variant.Figures[f.Name]
			verdict := study.DifferenceInFull(statistics.Difference, f)
			y := p.stripRow(stripHeight+2, func() {
				if statistics.NeverShare == 0 {
					canvas{p.Markup, "%"}.rect("mean-bar "+verdict.Tone.Class(), 0, barsHeight-20, histograms.x(float64(statistics.Mean)), 20)
				}
				histograms.Strip(p.Markup, i)
			})
			p.text("start", margin, y, fitName(variant.Name, stripLeft-2*margin))
			p.text("start", meanLeft, y, words.Figure(f.Unit, float64(statistics.Mean)))
			p.text("start "+verdict.Tone.Class(), verdictLeft, y, fit(verdict.Text, pictureWidth-verdictLeft-10))
			if statistics.NeverShare > 0 {
				p.text("start bad", meanLeft, y+14, "in "+words.Percent(statistics.NeverShare)+" of runs")
			}
		}
		p.stripRow(1.5*rowHeight, func() { histograms.Axis(p.Markup) })
	}
	return p.write(out)
}

// stripRow is row, with a frame for something that takes the width of what holds it.
func (p *picture) stripRow(height float64, draw func()) float64 {
	p.Open("svg", "x", number(stripLeft), "y", number(p.height), "width", number(stripRight-stripLeft), "height", number(height))
	draw()
	p.Close("svg")
	return p.row(height)
}
