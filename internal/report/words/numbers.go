// Package words puts times, figures and events into plain English, the same way in every report.
// What it returns is raw text, for a document to escape.
package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/figure"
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

// Count gives a number with its noun, whose plural must end in s: 1 replica, 2 replicas.
func Count[N int | int32](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
