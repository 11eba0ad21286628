package svg

import (
	"math"
	"slices"
)

// point is a place in a plot of gain against price.
type point struct{ x, y float64 }

// label names a dot. It is centred on its place.
type label struct {
	point
	text string
	dot  point
}

const (
	// dotRoom is what a label leaves free around the middle of a dot.
	dotRoom = 8
	// labelStep is how much further out a label goes when it finds no room.
	labelStep = 12
)

func (l label) halfWidth() float64 {
	const bold = 1.15
	return bold * textWidth(l.text) / 2
}

// covers reports whether the label reaches into a box around a point.
func (l label) covers(p point, halfWidth, halfHeight float64) bool {
	return math.Abs(p.x-l.x) < l.halfWidth()+halfWidth && math.Abs(p.y-l.y) < fontSize/2+halfHeight
}

// edge is the point of the label that is nearest to its dot.
func (l label) edge() point {
	return point{min(max(l.dot.x, l.x-l.halfWidth()), l.x+l.halfWidth()), min(max(l.dot.y, l.y-fontSize/2), l.y+fontSize/2)}
}

// placeLabel finds the place nearest to a dot that is clear of all dots and of the labels before. Failing that, it overlaps them.
func placeLabel(placed []label, dots []point, text string, dot point) label {
	const rings = 8
	at := func(ring float64, way point) label {
		l := label{text: text, dot: dot}
		gap := dotRoom + 1 + ring*labelStep
		l.point = point{dot.x + way.x*(gap+l.halfWidth()), dot.y + way.y*(gap+fontSize/2)}
		return l
	}
	for ring := range rings {
		for _, way := range []point{{1, 0}, {0, -1}, {-1, 0}, {0, 1}, {1, -1}, {1, 1}, {-1, -1}, {-1, 1}} {
			l := at(float64(ring), way)
			inside := l.x-l.halfWidth() >= plotLeft-dotRoom && l.x+l.halfWidth() <= plotWidth && l.y >= plotTop-fontSize && l.y <= plotBottom
			if inside && !slices.ContainsFunc(dots, func(p point) bool { return l.covers(p, dotRoom, dotRoom) }) &&
				!slices.ContainsFunc(placed, func(other label) bool { return l.covers(other.point, other.halfWidth()+3, fontSize/2+1) }) {
				return l
			}
		}
	}
	return at(0, point{0, -1})
}

// labelDots gives each dot its name, on a line that leads to it. With share, dots that cannot be told apart have one label.
func (c canvas) labelDots(dots []point, names []string, share bool) {
	var labels, placed []label
	for i, dot := range dots {
		twin := slices.IndexFunc(labels, func(l label) bool {
			return math.Hypot(l.dot.x-dot.x, l.dot.y-dot.y) < dotRoom && l.halfWidth() < plotWidth/6
		})
		if share && twin >= 0 {
			labels[twin].text += ", " + names[i]
		} else {
			labels = append(labels, label{text: names[i], dot: dot})
		}
	}
	for _, l := range labels {
		placed = append(placed, placeLabel(placed, dots, l.text, l.dot))
	}
	for _, l := range placed {
		c.line("leader", l.dot.x, l.dot.y, l.edge().x, l.edge().y)
	}
	for _, l := range placed {
		c.text("name", l.x, l.y, l.text)
	}
}
