package svg

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	bandHeight          = 46
	bandLeft, bandRight = 210, pictureWidth - margin - 10
)

type bandPicture struct {
	*picture
	*checks.Drawing
}

// WriteBands draws a recording's series over the band of the simulated ones.
func WriteBands(out io.Writer, summary *checks.Summary) error {
	scenario := summary.Drawn()
	if scenario == nil {
		return errors.New("only a check against a recording has a picture; add --against, or pick another format")
	}
	p := bandPicture{newPicture(scenario.Recording.Headline(), scenario.Path+" against "+scenario.Recording.Path), scenario.Drawing}
	p.draw()
	return p.write(out)
}

// Bands is the same picture as a part of a page.
func Bands(m *document.Markup, drawing *checks.Drawing) {
	p := bandPicture{&picture{canvas: canvas{Markup: &document.Markup{}}}, drawing}
	p.draw()
	m.Open("svg", "class", "bands", "viewBox", fmt.Sprintf("0 0 %d %.0f", pictureWidth, p.height), "role", "img",
		"aria-label", "The recorded series over the range of the simulated ones")
	m.Raw(p.String())
	m.Close("svg")
}

func (p bandPicture) draw() {
	y := p.row(rowHeight)
	p.line("recorded", bandLeft, y, bandLeft+18, y)
	p.text("start", bandLeft+24, y, "recorded")
	p.box("range", bandLeft+100, y, 18, fontSize)
	p.text("start", bandLeft+124, y, fmt.Sprintf("simulated: lowest to highest of %d seeds", checks.BandSeeds))
	p.box("unseen", bandLeft+400, y, 18, fontSize)
	p.text("start", bandLeft+424, y, "not seen")
	for _, panel := range p.Panels {
		class, verdict := "start heading", ""
		if !panel.Reproduced {
			class, verdict = "start heading bad", ": not reproduced"
		}
		p.text(class, margin, p.row(36)+4, fit(panel.Subject, 600)+verdict)
		for _, band := range panel.Bands {
			p.band(band)
		}
		below := p.row(rowHeight) - 2
		for _, at := range words.RoundTimes(p.Duration, 10) {
			p.text("tick", p.xOf(at), below, words.Exact(at))
		}
	}
	if p.Others > 0 {
		p.note(fmt.Sprintf("Not drawn: %d more.", p.Others))
	}
}

func (p bandPicture) xOf(at time.Duration) float64 {
	return bandLeft + (bandRight-bandLeft)*float64(min(at, p.Duration))/float64(max(p.Duration, 1))
}

func (p bandPicture) band(b checks.Band) {
	middle := p.row(bandHeight)
	top, bottom := middle-bandHeight/2+8, middle+bandHeight/2-6
	highest := max(series.Highest(b.Recorded), series.Highest(b.High), 1)
	y := func(value int64) float64 { return bottom - (bottom-top)*float64(value)/float64(highest) }
	label := b.Series
	if b.Cluster != "" {
		label += " in " + b.Cluster
	}
	p.text("end", bandLeft-36, middle, fit(label, bandLeft-36-margin))
	p.text("tick end", bandLeft-7, top, fmt.Sprint(highest))
	p.text("tick end", bandLeft-7, bottom, "0")
	for _, u := range b.Unseen {
		p.rect("unseen", p.xOf(u.From), top-4, max(p.xOf(u.To)-p.xOf(u.From), 1), bottom-top+8)
	}
	for _, at := range words.RoundTimes(p.Duration, 10) {
		p.line("grid", p.xOf(at), top-4, p.xOf(at), bottom+4)
	}
	whole := series.Period{To: p.Duration}
	low := p.corners(b.Low, whole, y)
	slices.Reverse(low)
	p.Element("polygon", "", "class", "range", "points", strings.Join(append(p.corners(b.High, whole, y), low...), " "))
	from := time.Duration(0)
	for _, u := range append(slices.Clip(b.Unseen), series.Period{From: p.Duration}) {
		if from < u.From {
			p.Element("polyline", "", "class", "recorded", "points", strings.Join(p.corners(b.Recorded, series.Period{From: from, To: u.From}, y), " "))
		}
		from = u.To
	}
}

// corners are those of a series' stairs within a period.
func (p bandPicture) corners(points []trace.Point[int64], within series.Period, y func(int64) float64) (corners []string) {
	value := series.ValueAt(points, within.From)
	add := func(at time.Duration) { corners = append(corners, number(p.xOf(at))+","+number(y(value))) }
	add(within.From)
	for _, point := range points {
		if within.From < point.At && point.At < within.To {
			add(point.At)
			value = point.Value
			add(point.At)
		}
	}
	add(within.To)
	return corners
}
