// Package words puts times, figures and events into plain English, the same way in every report.
// What it returns is raw text, for a document to escape.
package words

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Number gives a number in full, for programs to read. It is empty for a figure that is null.
func Number(value float64) string {
	if figure.Never(value) {
		return ""
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// Figure gives a value, or a mean of values, in a unit that suits the reader.
func Figure(unit figure.Unit, value float64) string {
	switch {
	case figure.Never(value):
		return "never"
	case unit == figure.Seconds:
		return Seconds(value)
	case unit == figure.Share:
		return Percent(value)
	case unit == figure.ReplicaSeconds:
		return rounded(value) + " pod·s"
	}
	return rounded(value)
}

// Interval gives its two ends with as many digits as it takes to tell them apart.
func Interval(unit figure.Unit, low, high float64) string {
	const finest = 1e-9
	if high-low < finest {
		return "no spread"
	}
	if unit == figure.Seconds && slices.ContainsFunc([]float64{low, high}, func(end float64) bool { return end != 0 && math.Abs(end) < 0.001 }) {
		// "-<1ms" would not read as an end.
		low, high = math.Floor(low*1000)/1000, math.Ceil(high*1000)/1000
	}
	switch from, to := Figure(unit, low), Figure(unit, high); {
	case from != to:
		return from + " to " + to
	case unit == figure.Seconds && max(-low, high) > 1e9:
		return "about " + from // too long for a time.Duration
	}
	step := math.Pow10(int(math.Floor(math.Log10(high - low))))
	if unit == figure.Seconds {
		step = max(step, time.Millisecond.Seconds())
	}
	exact := func(steps float64) string {
		sign, value := "", math.Abs(steps*step)
		if steps < 0 {
			sign = "-"
		}
		switch unit {
		case figure.Seconds:
			return sign + Exact(series.Duration(value).Round(time.Millisecond))
		case figure.Share:
			return sign + Number(math.Round(100*value/finest)/1e9) + "%"
		default:
			return sign + Number(math.Round(value/finest)/1e9)
		}
	}
	return exact(math.Floor(low/step)) + " to " + exact(math.Ceil(high/step))
}

func rounded(value float64) string {
	if math.Abs(value) >= 100 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64)
	return Number(short)
}

// Percent gives a share with as many decimals as it takes not to round it to none or all.
func Percent(share float64) string {
	decimals := 1
	for edge := min(math.Abs(share), math.Abs(1-share)) * 100; edge > 0 && edge < 1 && decimals < 8; edge *= 10 {
		decimals++
	}
	text := strconv.FormatFloat(share*100, 'f', decimals, 64)
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".") + "%"
}

// Count gives a number with its noun: 1 replica, 2 replicas, 2 losses.
func Count[N int | int32](n N, noun string) string {
	if n != 1 && strings.HasSuffix(noun, "s") {
		noun += "es"
	} else if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// HowOften says in how many of some runs something happens: "every run", or "2 of 10 runs".
func HowOften(runs, of int) string {
	if runs == of {
		return "every run"
	}
	return fmt.Sprintf("%d of %d runs", runs, of)
}

// List joins names with commas and "and", giving only the number of those beyond the first few.
func List(names []string, most int) string { return join(names, most, " and ") }

// Either is List with "or".
func Either(names []string, most int) string { return join(names, most, " or ") }

func join(names []string, most int, conjunction string) string {
	switch {
	case len(names) < 2:
		return strings.Join(names, "")
	case len(names) > most:
		return fmt.Sprintf("%s%s%d more", strings.Join(names[:most-1], ", "), conjunction, len(names)-most+1)
	}
	return strings.Join(names[:len(names)-1], ", ") + conjunction + names[len(names)-1]
}

// Placement says where replicas are: "member1 (2) and member2 (1)", or "no cluster".
func Placement(counts series.Counts, clusters []trace.Cluster) string {
	if len(counts) == 0 {
		return "no cluster"
	}
	names, counted := make([]string, len(counts)), counts.Total() > 0
	for i, entry := range counts {
		names[i] = clusters[entry.Cluster].Name
		if counted {
			names[i] += fmt.Sprintf(" (%d)", entry.Count)
		}
	}
	return List(names, 4)
}

// Path gives the values that a count went through: "2 → 4 → 2". Of a long path it keeps the ends and the extremes.
func Path[N int32 | int64](values []N, most int) string {
	if len(values) == 0 {
		return ""
	}
	low, high := slices.Index(values, slices.Min(values)), slices.Index(values, slices.Max(values))
	text, skipped := fmt.Sprint(values[0]), false
	for i := 1; i < len(values); i++ {
		switch {
		case len(values) > most && i != low && i != high && i != len(values)-1:
			skipped = true
		case skipped:
			text, skipped = fmt.Sprint(text, " … ", values[i]), false
		default:
			text = fmt.Sprint(text, " → ", values[i])
		}
	}
	return text
}
