package words

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/karmasim/karmasim/internal/series"
)

const day = 24 * time.Hour

// Duration gives a length of time to about three digits: 12ms, 46.3s, 2m45s, 1h5m, 3d4h.
func Duration(d time.Duration) string {
	switch {
	case d < 0:
		return "-" + Duration(-max(d, -math.MaxInt64))
	case d == 0:
		return "0s"
	case d < time.Millisecond:
		return "<1ms"
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < time.Minute:
		return Exact(d.Round(100 * time.Millisecond))
	case d < time.Hour:
		return Exact(d.Round(time.Second))
	case d < day:
		return Exact(d.Round(time.Minute))
	}
	return Exact(d.Round(time.Hour))
}

// Exact gives a time in full, without the parts that are zero: 1m, 1m1.25s, 2d3h.
func Exact(d time.Duration) string {
	if d < time.Minute {
		return d.String()
	}
	text := ""
	for _, unit := range []struct {
		size time.Duration
		name string
	}{{day, "d"}, {time.Hour, "h"}, {time.Minute, "m"}} {
		if d >= unit.size {
			text += strconv.FormatInt(int64(d/unit.size), 10) + unit.name
			d %= unit.size
		}
	}
	if d > 0 {
		text += Number(series.Seconds(d)) + "s"
	}
	return text
}

// Clock gives a moment of a run with a fixed number of decimals, so that a column of them lines up: 1m01.2s.
func Clock(at time.Duration, decimals int) string {
	if at < 0 {
		return "before"
	}
	at = at.Truncate(time.Duration(math.Pow10(9 - decimals)))
	seconds := strconv.FormatFloat(series.Seconds(at%time.Minute), 'f', decimals, 64) + "s"
	if at >= time.Minute && at%time.Minute < 10*time.Second {
		seconds = "0" + seconds
	}
	minutes, hours := int(at/time.Minute%60), int(at/time.Hour%24)
	switch {
	case at < time.Minute:
		return seconds
	case at < time.Hour:
		return fmt.Sprintf("%dm%s", minutes, seconds)
	case at < day:
		return fmt.Sprintf("%dh%02dm%s", hours, minutes, seconds)
	}
	return fmt.Sprintf("%dd%02dh%02dm%s", at/day, hours, minutes, seconds)
}

// RoundTimes lists the ticks of an axis from zero to an end, which they divide into at most so many parts.
func RoundTimes(end time.Duration, parts int) []time.Duration {
	steps := []time.Duration{
		time.Millisecond, 10 * time.Millisecond, 50 * time.Millisecond, 100 * time.Millisecond, 500 * time.Millisecond,
		time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 15 * time.Second, 30 * time.Second,
		time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 30 * time.Minute,
		time.Hour, 2 * time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour, day, 2 * day, 5 * day,
	}
	least := end / time.Duration(max(parts, 1))
	step := (least/(10*day) + 1) * 10 * day
	if i, _ := slices.BinarySearch(steps, least); i < len(steps) {
		step = steps[i]
	}
	times := make([]time.Duration, end/step+1)
	for i := range times {
		times[i] = time.Duration(i) * step
	}
	return times
}

// Seconds is Duration for a figure, which as a sum over a fleet can exceed a time.Duration.
func Seconds(seconds float64) string {
	if math.Abs(seconds) > 1e9 {
		return fmt.Sprintf("%.0fd", seconds/day.Seconds())
	}
	return Duration(series.Duration(seconds))
}
