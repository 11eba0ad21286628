package demand

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/scenario/grammar"
)

var quantitySuffixes = map[string]string{
	"": "", "cores": "", "core": "", "vcpu": "", "bytes": "", "b": "", "millicores": "m",
	"ki": "Ki", "mi": "Mi", "gi": "Gi", "ti": "Ti", "kib": "Ki", "mib": "Mi", "gib": "Gi", "tib": "Ti", "kb": "k", "mb": "M", "gb": "G", "tb": "T",
}

// suffixOf returns what the unit in a heading adds to each plain number under it.
func suffixOf(heading column) (string, error) {
	if heading.unit == "m" {
		return "m", nil
	}
	suffix, known := quantitySuffixes[strings.ToLower(heading.unit)]
	if !known && (heading.name == "cpu" || heading.name == "memory") {
		return "", fmt.Errorf("the unit %q of %s is not known; give the total in cores, millicores, bytes, Mi or Gi", heading.unit, heading.name)
	}
	return suffix, nil
}

func (n notation) readAmount(cell string, heading column) (int64, error) {
	if cell == "" {
		return blank, nil
	}
	text, err := n.withPoint(cell)
	if err != nil {
		return 0, err
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(number) < 1e18 {
		suffix, _ := suffixOf(heading)
		// Rounding takes off the noise of binary fractions, which a quantity would round up.
		text = strconv.FormatFloat(number, 'f', 6, 64) + suffix
	}
	return grammar.ParseQuantity(text)
}

var timeUnits = map[string]time.Duration{
	"": time.Second, "utc": time.Second, "s": time.Second, "sec": time.Second, "seconds": time.Second,
	"ms": time.Millisecond, "m": time.Minute, "min": time.Minute, "minutes": time.Minute, "h": time.Hour, "hours": time.Hour,
}

func timeUnit(heading column) (time.Duration, error) {
	if unit, named := timeUnits[strings.ToLower(heading.name)]; named && heading.unit == "" {
		return unit, nil
	}
	unit, known := timeUnits[strings.ToLower(heading.unit)]
	if !known {
		return 0, fmt.Errorf("the unit %q of %s is not known; use ms, s, min or h", heading.unit, heading.name)
	}
	return unit, nil
}

// clock reads the times of one trace, which are all offsets or all dates.
type clock struct {
	started, absolute, onlyNumbers bool
	first                          time.Duration
}

// A plain number from here on is Unix time, in seconds and then in milliseconds. No offset is that long.
const (
	unixSecondsFrom      = 1e9
	unixMillisecondsFrom = 1e12
)

var (
	clockTime    = regexp.MustCompile(`^([0-9]{1,5}):([0-5][0-9]):([0-5][0-9](\.[0-9]+)?)$`)
	twoPartClock = regexp.MustCompile(`^[0-9]+:[0-9]+$`)
	dayFirst     = regexp.MustCompile(`^[0-9]{1,2}[/.-][0-9]{1,2}[/.-][0-9]{2,4}`)
)

// yearFirst rewrites the other dates that have only one reading.
func yearFirst(cell string) string {
	if len(cell) < len("1.1.2026") {
		return cell
	}
	for _, date := range []string{"2 Jan 2006", "2-Jan-2006", "Jan 2, 2006", "2.1.2006"} {
		for _, clock := range []string{" 15:04:05", " 15:04", ""} {
			if moment, err := time.Parse(date+clock, cell); err == nil {
				return moment.Format(time.RFC3339Nano)
			}
		}
	}
	return cell
}

// read returns an offset, or the time since 1970. The error completes a sentence that starts with the cell.
func (c *clock) read(cell string, heading column, n notation) (time.Duration, error) {
	at, absolute, err := n.readTime(cell, heading)
	switch {
	case err != nil:
		return 0, err
	case !c.started:
		*c = clock{started: true, absolute: absolute, onlyNumbers: true, first: at}
	case absolute != c.absolute:
		return 0, errors.New("is not of the same sort as the first; use dates in all rows, or in none")
	case (at - c.first).Abs() > grammar.MaxDuration:
		return 0, fmt.Errorf("is past the limit of %s from the first", grammar.FormatDuration(grammar.MaxDuration))
	}
	c.onlyNumbers = c.onlyNumbers && strings.Trim(cell, "0123456789.,") == ""
	return at, nil
}

func (n notation) readTime(cell string, heading column) (at time.Duration, absolute bool, err error) {
	if moment, err := grammar.ParseTimestamp(yearFirst(cell)); err == nil {
		return time.Duration(moment.UnixNano()), true, nil
	}
	switch {
	case twoPartClock.MatchString(cell):
		return 0, false, errors.New("could be hours or minutes; write h:mm:ss, or 1m30s")
	case dayFirst.MatchString(cell):
		return 0, false, errors.New("could have its day or its month first; write it as 2026-01-05 08:00:00")
	}
	text, err := n.withPoint(clockTime.ReplaceAllString(cell, "${1}h${2}m${3}s"))
	if err != nil {
		return 0, false, err
	}
	unit, _ := timeUnit(heading)
	switch number, notNumber := strconv.ParseFloat(text, 64); {
	case notNumber != nil:
	case number >= unixMillisecondsFrom && number < 7*unixMillisecondsFrom:
		return time.Duration(number) * time.Millisecond, true, nil
	case number >= unixSecondsFrom && number < 7*unixSecondsFrom && unit == time.Second:
		return time.Duration(math.Round(number*1000)) * time.Millisecond, true, nil
	default:
		text = strconv.FormatFloat(number*unit.Seconds(), 'f', 6, 64)
	}
	at, err = grammar.ParseDuration(text)
	return at, false, err
}
