// Package chart draws a run in characters: clusters, workloads and steps along one axis of time.
// Shapes carry the meaning, so that it reads without colour.
package chart

import (
	"math"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// mark is what one column of a row shows.
type mark struct {
	glyph string
	tone  document.Tone
}

var (
	blank    = mark{" ", document.Normal}
	fine     = mark{"─", document.Faint}
	absent   = mark{"·", document.Faint}
	idle     = mark{"░", document.Faint}
	failed   = mark{"×", document.Bad}
	cutOff   = mark{"/", document.Caution}
	notReady = mark{"?", document.Caution}
	down     = mark{"!", document.Bad}
	degraded = mark{"~", document.Caution}
	detour   = mark{"↕", document.Caution}
	exists   = mark{"═", document.Data}
)

// bars stops short of the full block, which would touch the row above.
const bars = "▁▂▃▄▅▆▇"

// bar is a column as high as a value is of the greatest. Anything above zero shows.
func bar(value, greatest int64) mark {
	heights := []rune(bars)
	level := int(math.Ceil(float64(value) * float64(len(heights)) / float64(max(greatest, 1))))
	return mark{string(heights[min(max(level, 1), len(heights))-1]), document.Data}
}

// row is one line of the chart: a label, a mark for each column of time, and a remark.
type row struct {
	label  document.Span
	marks  []mark
	remark string
}

// axis divides a run's time into columns.
type axis struct {
	end     time.Duration
	columns int
}

func (a axis) column(at time.Duration) int {
	if a.end <= 0 {
		return 0
	}
	return min(max(int(float64(at)/float64(a.end)*float64(a.columns)), 0), a.columns-1)
}

// last is the time whose value a column shows: its end, so that a change shows in the column in which it falls.
func (a axis) last(column int) time.Duration {
	if column == a.columns-1 {
		return a.end
	}
	return max(time.Duration(float64(a.end)*float64(column+1)/float64(a.columns))-1, 0)
}

func (a axis) fill(of func(at time.Duration) mark) []mark {
	marks := make([]mark, a.columns)
	for i := range marks {
		marks[i] = of(a.last(i))
	}
	return marks
}

// span gives the columns of a period: at least one, however short it was. The column in which it ends is left out.
func (a axis) span(from, to time.Duration) (first, after int) {
	first, after = a.column(from), a.column(to)
	if to >= a.end {
		after = a.columns
	}
	return first, max(after, first+1)
}

// band marks a period, and writes into it the first caption that fits.
func (a axis) band(marks []mark, from, to time.Duration, with mark, captions ...string) {
	first, after := a.span(from, to)
	for i := first; i < after; i++ {
		marks[i] = with
	}
	for _, caption := range captions {
		if spare := after - first - len(caption) - 2; spare >= 2 {
			write(marks, first+spare/2, " "+caption+" ", with.tone)
			return
		}
	}
}

// bands marks each period in which a series has a value.
func bands[V bool | string](a axis, marks []mark, points []trace.Point[V], value V, with mark, caption string) {
	for period := range series.Periods(points, value, a.end) {
		a.band(marks, period.From, period.To, with, caption+" "+words.Duration(period.To-period.From), caption)
	}
}

// write puts text over some marks. It must fit. A wide character leaves the next mark empty.
func write(marks []mark, column int, text string, tone document.Tone) {
	for _, r := range document.Printable(text) {
		cells := []mark{{string(r), tone}, {"", tone}}[:min(document.Width(string(r)), 2)]
		column += copy(marks[min(column, len(marks)):], cells)
	}
}

func (r row) line(labelWidth, remarkWidth int) document.Line {
	line := document.Line{{Text: document.Fit(r.label.Text, labelWidth), Tone: r.label.Tone}, {Text: " "}}
	for _, m := range r.marks {
		line.Add(m.glyph, m.tone)
	}
	if r.remark != "" && remarkWidth > 0 {
		line = append(line, document.Span{Text: " " + strings.TrimRight(document.Fit(r.remark, remarkWidth), " ")})
	}
	return line
}
