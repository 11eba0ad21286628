package svg

import (
	"image/color"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// shading gives a cluster one colour in every panel, for as long as the palette lasts.
type shading map[int32]int

func (s shading) of(bundles []outcome.Bundle) []color.Color {
	shades, taken := make([]color.Color, len(bundles)), make([]bool, len(palette))
	for i, bundle := range bundles {
		if len(bundle.Clusters) > 1 {
			shades[i] = pale
			continue
		}
		index, known := s[bundle.Clusters[0]]
		if !known {
			index = len(s) % len(palette)
			s[bundle.Clusters[0]] = index
		}
		if taken[index] {
			index = slices.Index(taken, false)
		}
		shades[i], taken[index] = palette[index], true
	}
	return shades
}

// panel stacks a workload's serving pods by cluster, against the number that was wanted.
type panel struct {
	run     *outcome.Run
	bundles []outcome.Bundle
	shades  []color.Color
	// tops holds the upper edge of each bundle's layer.
	tops    [][]trace.Point[int64]
	wanted  []trace.Point[int64]
	outages []figure.Shortage
	detours []figure.Detour
}

func newPanel(run *outcome.Run, workload *trace.Workload, shades shading) *panel {
	p := &panel{run: run, bundles: run.Bundles(workload, len(palette)), detours: figure.Detours(run.Trace, workload.Deployed)}
	p.shades = shades.of(p.bundles)
	counted := workload.Serving
	if workload.Plain {
		counted = slices.Clone(workload.Deployed)
		for i := range counted {
			counted[i].Count = min(counted[i].Count, 0) + 1
		}
	}
	for i := range p.bundles {
		p.tops = append(p.tops, series.Sum(series.Pods(counted), func(cluster int32) bool {
			return slices.ContainsFunc(p.bundles[:i+1], func(b outcome.Bundle) bool { return b.Includes(cluster) })
		}))
	}
	stretches := figure.Segments(run.Trace, workload)
	for _, stretch := range stretches {
		p.wanted = append(p.wanted, trace.Point[int64]{At: stretch.From, Value: int64(stretch.Wanted)})
	}
	p.wanted = slices.Collect(series.Values(p.wanted))
	p.outages = figure.Shortages(stretches, figure.Segment.Down)
	return p
}

func panelBand(run *outcome.Run, workload int, name string, shades shading) band {
	w := &run.Workloads[workload]
	p := newPanel(run, w, shades)
	return band{panelHeight, func(c draw.Canvas) {
		title := lettering(11, ink)
		c.FillText(title, vg.Point{X: xOf(run, 0), Y: c.Max.Y - 24}, fit(title, name+caption(w, &run.Figures.Workloads[workload]), c.Max.X-xOf(run, 0)))
		area := draw.Crop(c, 0, -legendWidth, 0, -28)
		chart := p.axes(w.Plain)
		chart.Add(p)
		// The axis is as wide as its numbers, so the plot is moved to put time zero where the other bands have it.
		area.Min.X += xOf(run, 0) - chart.DataCanvas(area).Min.X
		area.Max.X += width - margin - legendWidth - chart.DataCanvas(area).Max.X
		chart.Draw(area)
		p.legend(draw.Crop(c, c.Size().X-legendWidth+12, 0, 0, -32), w.Plain)
	}}
}

func caption(w *trace.Workload, figures *figure.Set) (text string) {
	switch {
	case w.Plain:
	case figures.DowntimeSeconds > 0:
		text = ": down for " + words.Seconds(figures.DowntimeSeconds)
	case figures.DegradedSeconds > 0:
		text = ": degraded for " + words.Seconds(figures.DegradedSeconds)
	default:
		text = ": never short of pods"
	}
	if figures.Churn.Excess > 0 {
		text += ", excess churn " + strconv.Itoa(figures.Churn.Excess)
	}
	return text
}

func (p *panel) axes(plain bool) *plot.Plot {
	chart := plot.New()
	chart.BackgroundColor = nil
	most := int64(1)
	for _, point := range slices.Concat(slices.Concat(p.tops...), p.wanted) {
		most = max(most, point.Value)
	}
	chart.X.Min, chart.X.Max = 0, float64(max(p.run.Duration, 1))
	chart.Y.Min, chart.Y.Max = 0, float64(most)*1.12
	var times, counts plot.ConstantTicks
	for _, at := range words.RoundTimes(p.run.Duration, 10) {
		times = append(times, plot.Tick{Value: float64(at), Label: words.Exact(at)})
	}
	for _, count := range slices.Compact([]int64{0, most / 2, most}) {
		counts = append(counts, plot.Tick{Value: float64(count), Label: strconv.FormatInt(count, 10)})
	}
	chart.X.Tick.Marker, chart.Y.Tick.Marker = times, counts
	if chart.Y.Label.Text = "serving pods"; plain {
		chart.Y.Label.Text = "copies"
	}
	for _, axis := range []*plot.Axis{&chart.X, &chart.Y} {
		axis.Padding, axis.Color, axis.Tick.Color, axis.Tick.Length = 0, grey, grey, 3
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color, axis.Label.Padding = lettering(9, grey).Font, grey, 4
		axis.Tick.Label.Font, axis.Tick.Label.Color = lettering(9, grey).Font, grey
	}
	return chart
}

// Plot implements plot.Plotter.
func (p *panel) Plot(c draw.Canvas, chart *plot.Plot) {
	_, y := chart.Transforms(&c)
	x := func(at time.Duration) vg.Length { return xOf(p.run, at) }
	for _, outage := range p.outages {
		from, to := x(outage.From), max(x(outage.To), x(outage.From)+1)
		box(c, vg.Rectangle{Min: vg.Point{X: from, Y: y(0)}, Max: vg.Point{X: to, Y: c.Max.Y}}, wash)
		box(c, vg.Rectangle{Min: vg.Point{X: from, Y: y(0)}, Max: vg.Point{X: to, Y: y(0) + 3}}, trouble)
		style, label := lettering(9, ink), "down "+words.Duration(outage.Length())
		if style.XAlign = text.XCenter; style.Width(label) < to-from {
			c.FillText(style, vg.Point{X: (from + to) / 2, Y: y(0) + 6}, label)
		}
	}
	stairs := func(points []trace.Point[int64]) (corners []vg.Point) {
		for i, point := range points {
			until := p.run.Duration
			if i+1 < len(points) {
				until = points[i+1].At
			}
			level := y(float64(max(point.Value, 0)))
			corners = append(corners, vg.Point{X: x(point.At), Y: level}, vg.Point{X: x(until), Y: level})
		}
		return corners
	}
	for i, top := range slices.Backward(p.tops) {
		c.FillPolygon(p.shades[i], append(stairs(top), vg.Point{X: x(p.run.Duration), Y: y(0)}, vg.Point{X: x(0), Y: y(0)}))
	}
	drawn := vg.Length(0)
	for _, step := range p.run.Steps {
		if x(step.At) >= drawn+2 {
			drawn = x(step.At)
			c.StrokeLine2(draw.LineStyle{Color: grey, Width: 0.5, Dashes: []vg.Length{1, 2}}, drawn, y(0), drawn, c.Max.Y)
		}
	}
	c.StrokeLines(wantedLine, stairs(p.wanted))
	for _, detour := range p.detours {
		c.DrawGlyphNoClip(detourGlyph, vg.Point{X: x(detour.From), Y: c.Max.Y - 3})
	}
}

var (
	wantedLine  = draw.LineStyle{Color: ink, Width: 1.2, Dashes: []vg.Length{4, 2}}
	detourGlyph = draw.GlyphStyle{Color: trouble, Radius: 3.5, Shape: draw.PyramidGlyph{}}
)

// thumbnail draws the sample beside an entry of a legend.
type thumbnail func(draw.Canvas)

func (t thumbnail) Thumbnail(c *draw.Canvas) { t(*c) }

func (p *panel) legend(c draw.Canvas, plain bool) {
	legend := plot.NewLegend()
	legend.Top, legend.Left, legend.ThumbnailWidth, legend.Padding, legend.TextStyle = true, true, 14, 4, lettering(9, ink)
	if !plain {
		legend.Add("wanted", thumbnail(func(c draw.Canvas) { c.StrokeLine2(wantedLine, c.Min.X, c.Center().Y, c.Max.X, c.Center().Y) }))
	}
	for i, bundle := range slices.Backward(p.bundles) {
		legend.Add(fit(legend.TextStyle, bundle.Name, c.Size().X-16), thumbnail(func(c draw.Canvas) { box(c, c.Rectangle, p.shades[i]) }))
	}
	if len(p.detours) > 0 {
		legend.Add("change undone", thumbnail(func(c draw.Canvas) { c.DrawGlyphNoClip(detourGlyph, c.Center()) }))
	}
	legend.Draw(c)
}
