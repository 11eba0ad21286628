// Package svg draws charts: as pictures of their own, and as parts of a page.
// A shape has only a place and a class, so a style sheet decides how it looks: picture.css, or the page's.
package svg

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/karmasim/karmasim/internal/report/document"
)

// fontSize is in pixels, as are all sizes here.
const fontSize = 12

// canvas draws shapes, with y growing downwards.
type canvas struct {
	*document.Markup
	// xUnit is "%" in a chart that stretches to the width of a page.
	xUnit string
}

func number(value float64) string {
	return strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64)
}

func (c canvas) x(value float64) string { return number(value) + c.xUnit }

func (c canvas) line(class string, x1, y1, x2, y2 float64) {
	c.Element("line", "", "class", class, "x1", c.x(x1), "y1", number(y1), "x2", c.x(x2), "y2", number(y2))
}

func (c canvas) rect(class string, x, y, width, height float64) {
	c.Element("rect", "", "class", class, "x", c.x(x), "y", number(y), "width", c.x(width), "height", number(height))
}

// text is centred on its place, unless it has the class "start" or "end".
func (c canvas) text(class string, x, y float64, text string) {
	c.Element("text", text, "class", class, "x", c.x(x), "y", number(y+fontSize/3))
}

// withTooltip gives what is drawn a text that shows under the pointer.
func (c canvas) withTooltip(text string, draw func()) {
	c.Open("g")
	c.Element("title", text)
	draw()
	c.Close("g")
}

// textWidth is an estimate for a font like Helvetica, since only the reader's program knows the real one.
func textWidth(text string) float64 {
	ems := 0.0
	for _, r := range document.Printable(text) {
		switch {
		case strings.ContainsRune(" fijlrtI.,:;!'|/()[]-", r):
			ems += 0.3
		case strings.ContainsRune("mwMW@%…", r) || document.Width(string(r)) > 1:
			ems++
		case unicode.IsUpper(r):
			ems += 0.72
		default:
			ems += 0.56
		}
	}
	return ems * fontSize
}

// fit cuts text to a width, and marks the cut.
func fit(text string, room float64) string {
	for columns := min(document.Width(text), int(room)); textWidth(text) > room && columns > 1; columns-- {
		text = strings.TrimRight(document.Fit(text, columns), " ")
	}
	return text
}

// fitName is fit with the cut in the middle, as long names tend to differ only at their ends.
func fitName(name string, room float64) string {
	if textWidth(name) <= room {
		return name
	}
	tail := []rune(document.Printable(name))
	tail = tail[max(len(tail)-int(room), 0):]
	for len(tail) > 0 && textWidth(string(tail)) > room*0.6 {
		tail = tail[1:]
	}
	return fit(name, room-textWidth(string(tail))) + string(tail)
}
