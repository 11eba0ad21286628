package svg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	plotHeight = 130
	// paletteSize counts the classes "band-N" in picture.css.
	paletteSize = 6
)

// layer is one colour of a stack. Its top is the sum of itself and those below.
type layer struct {
	name, class string
	top         []trace.Point[int64]
}

// panel stacks a workload's serving pods by cluster, against the number that was wanted.
func (p runPicture) panel(index int, name string) {
	w := &p.run.Workloads[index]
	layers, segments := p.layers(w), figure.Segments(p.run.Trace, w)
	var wanted []trace.Point[int64]
	for _, segment := range segments {
		wanted = append(wanted, trace.Point[int64]{At: segment.From, Value: int64(segment.Wanted)})
	}
	highest := max(series.Highest(wanted), 1)
	for _, layer := range layers {
		highest = max(highest, series.Highest(layer.top))
	}

	heading := fit(name+caption(w, &p.run.Figures.Workloads[index]), (pictureWidth-margin-timeLeft)*fontSize/headingSize)
	p.text("start heading", timeLeft, p.row(36)+4, heading)
	top := p.row(plotHeight) - plotHeight/2
	y := func(count int64) float64 { return top + plotHeight*(1-float64(max(count, 0))/float64(highest)/1.12) }
	p.outages(segments, top)
	for _, layer := range slices.Backward(layers) {
		p.Element("path", "", "class", layer.class, "d", p.stairs(layer.top, y)+"V"+number(y(0))+"H"+number(timeLeft)+"Z")
	}
	drawn := 0.0
	for _, step := range p.run.Steps {
		if x := p.xOf(step.At); x >= drawn+3 {
			p.line("step", x, top, x, y(0))
			drawn = x
		}
	}
	p.Element("path", "", "class", "wanted", "d", p.stairs(wanted, y))
	detours := figure.Detours(p.run.Trace, w.Deployed)
	for _, detour := range detours {
		p.text("trouble", p.xOf(detour.From), top+4, "▲")
	}
	p.axes(w, highest, top, y)
	p.legend(w, layers, len(detours) > 0, top+8)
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
		text += fmt.Sprint(", excess churn ", figures.Churn.Excess)
	}
	return text
}

// layers counts copies for an object without pods.
func (p runPicture) layers(w *trace.Workload) (layers []layer) {
	counted := w.Serving
	if w.Plain {
		counted = slices.Clone(w.Deployed)
		for i := range counted {
			counted[i].Count = min(counted[i].Count, 0) + 1
		}
	}
	bundles, taken := p.run.Bundles(w, paletteSize), make([]bool, paletteSize)
	for i, bundle := range bundles {
		top := series.Sum(series.Pods(counted), func(cluster int32) bool {
			return slices.ContainsFunc(bundles[:i+1], func(b outcome.Bundle) bool { return b.Includes(cluster) })
		})
		layers = append(layers, layer{bundle.Name, p.colour(bundle, taken), top})
	}
	return layers
}

// colour picks a class that the panel has not taken yet.
func (p runPicture) colour(bundle outcome.Bundle, taken []bool) string {
	if len(bundle.Clusters) > 1 {
		return "others"
	}
	colour, known := p.colours[bundle.Clusters[0]]
	if !known {
		colour = len(p.colours) % paletteSize
		p.colours[bundle.Clusters[0]] = colour
	}
	if taken[colour] {
		colour = slices.Index(taken, false)
	}
	taken[colour] = true
	return fmt.Sprint("band-", colour)
}

// stairs is a path along a series to the end of the run.
func (p runPicture) stairs(points []trace.Point[int64], y func(int64) float64) string {
	var path strings.Builder
	path.WriteString("M" + number(timeLeft) + " " + number(y(series.ValueAt(points, 0))))
	for point := range series.Values(points) {
		path.WriteString("H" + number(p.xOf(point.At)) + "V" + number(y(point.Value)))
	}
	return path.String() + "H" + number(timeRight)
}

func (p runPicture) outages(segments []figure.Segment, top float64) {
	for _, outage := range figure.Shortages(segments, figure.Segment.Down) {
		x := p.xOf(outage.From)
		width := max(p.xOf(outage.To)-x, 1)
		p.box("wash", x, top+plotHeight/2, width, plotHeight, "down "+words.Duration(outage.Length()))
		p.rect("trouble", x, top+plotHeight-4, width, 4)
	}
}

func (p runPicture) axes(w *trace.Workload, highest int64, top float64, y func(int64) float64) {
	p.line("axis", timeLeft, top, timeLeft, y(0))
	for _, count := range slices.Compact([]int64{0, highest / 2, highest}) {
		p.line("axis", timeLeft-4, y(count), timeLeft, y(count))
		p.text("tick end", timeLeft-7, y(count), fmt.Sprint(count))
	}
	counted := "serving pods"
	if w.Plain {
		counted = "copies"
	}
	x := timeLeft - 16 - textWidth(fmt.Sprint(highest))
	p.Element("text", counted, "class", "tick", "transform", "translate("+number(x)+" "+number(top+plotHeight/2)+") rotate(-90)")

	p.line("axis", timeLeft, y(0), timeRight, y(0))
	below := p.row(rowHeight) + 2
	for _, at := range words.RoundTimes(p.run.Duration, 10) {
		p.line("axis", p.xOf(at), y(0), p.xOf(at), y(0)+4)
		p.text("tick", p.xOf(at), below, words.Exact(at))
	}
}

func (p runPicture) legend(w *trace.Workload, layers []layer, detours bool, y float64) {
	const x, sampleWidth = timeRight + 16, 18
	label := func(text string) {
		p.text("start", x+sampleWidth+4, y, fit(text, pictureWidth-margin-x-sampleWidth))
		y += 17
	}
	if !w.Plain {
		p.line("wanted", x, y, x+sampleWidth, y)
		label("wanted")
	}
	for _, layer := range slices.Backward(layers) {
		p.box(layer.class, x, y, sampleWidth, fontSize)
		label(layer.name)
	}
	if detours {
		p.text("trouble", x+sampleWidth/2, y, "▲")
		label("change undone")
	}
}
