package svg

import (
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
)

// scale is an axis that starts and ends on round values.
type scale struct {
	unit  figure.Unit
	ticks []float64
}

// newScale covers the values from low to high in about four parts.
func newScale(unit figure.Unit, low, high, leastStep float64) scale {
	const parts = 4
	step := max(roundStep(unit, high-low, parts), leastStep)
	first := math.Floor(low / step)
	s := scale{unit: unit}
	for i := range max(int(math.Ceil(high/step)-first), 1) + 1 {
		s.ticks = append(s.ticks, (first+float64(i))*step)
	}
	return s
}

func roundStep(unit figure.Unit, span float64, parts int) float64 {
	if span < 1e-9 {
		return 1
	}
	if unit == figure.Seconds && span > float64(parts) && span < 1e9 {
		if times := words.RoundTimes(time.Duration(span*1e9), parts); len(times) > 1 {
			return times[1].Seconds()
		}
	}
	least := span / float64(parts)
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	steps := []float64{power, 2 * power, 5 * power, 10 * power}
	enough, _ := slices.BinarySearch(steps[:3], least)
	return steps[enough]
}

// share says how far along the axis a value is, from 0 to 1.
func (s scale) share(value float64) float64 {
	return (value - s.ticks[0]) / (s.ticks[len(s.ticks)-1] - s.ticks[0])
}

// label is exact, since neighbouring ticks may differ only in their fourth digit.
func (s scale) label(value float64) string {
	trimmed := func(v float64) string { return words.Number(math.Round(v*1e7)/1e7 + 0) }
	switch {
	case value < 0:
		return "−" + s.label(-value)
	case s.unit == figure.Seconds && value < 1e9:
		return words.Exact(time.Duration(math.Round(value*1e6)) * time.Microsecond)
	case s.unit == figure.Seconds:
		return words.Seconds(value)
	case s.unit == figure.Share:
		return trimmed(100*value) + "%"
	}
	return trimmed(value)
}
