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

// The errors of this file complete a sentence that starts with the cell.

// withPoint rewrites a number as Go reads it.
func (r *reader) withPoint(cell string) (string, error) {
	cell = strings.TrimPrefix(spaces.Replace(cell), "+")
	// A point is a decimal point, unless the file has decimal commas or the semicolons that go with them.
	if !strings.Contains(cell, ",") && !r.numbers[1] && r.separator != ';' {
		return cell, nil
	}
	text, settled := r.numbers.choose(cell, pointOrComma(cell))
	if !settled {
		return "", errors.New("could be a decimal or a thousand; write it like 1500, or like 1.5")
	}
	return text, nil
}

var quantitySuffixes = map[string]string{
	"": "", "cores": "", "core": "", "vcpu": "", "bytes": "", "b": "", "millicores": "m",
	"ki": "Ki", "mi": "Mi", "gi": "Gi", "ti": "Ti", "kib": "Ki", "mib": "Mi", "gib": "Gi", "tib": "Ti", "kb": "k", "mb": "M", "gb": "G", "tb": "T",
}

// suffixOf spells a unit as Kubernetes does.
func suffixOf(unit string) (suffix string, known bool) {
	if unit == "m" {
		return unit, true
	}
	suffix, known = quantitySuffixes[strings.ToLower(unit)]
	return suffix, known
}

// blank marks an empty cell, which leaves the demand as it was.
const blank = -1

func (r *reader) readAmount(cell string, metric heading) (int64, error) {
	if cell == "" {
		return blank, nil
	}
	text, err := r.withPoint(cell)
	if err != nil {
		return 0, err
	}
	if amount, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(amount) < 1e18 {
		suffix, _ := suffixOf(metric.unit)
		// Rounding takes off the noise of binary fractions, which a quantity would round up.
		text = strconv.FormatFloat(amount, 'f', 6, 64) + suffix
	} else if parts := numeral.FindStringSubmatch(text); parts != nil && len(parts[3]) > 1 { // a lone B may be billions
		if suffix, known := suffixOf(parts[3]); known {
			text = parts[1] + parts[2] + suffix
		}
	}
	return grammar.ParseQuantity(text)
}

var timeUnits = map[string]time.Duration{
	"": time.Second, "utc": time.Second, "s": time.Second, "sec": time.Second, "seconds": time.Second,
	"ms": time.Millisecond, "m": time.Minute, "min": time.Minute, "minutes": time.Minute, "h": time.Hour, "hours": time.Hour,
}

// moment is an offset or, for a date, the time since 1970.
type moment struct {
	at   time.Duration
	form int
}

// The forms in which a time is written. Unix time is a date.
const (
	number = iota
	duration
	clock
	date
)

// A plain number from here on is Unix time, in seconds and then in milliseconds. No offset is that long.
const unixSecondsFrom, unixMillisecondsFrom = 1e9, 1e12

var (
	clockTime    = regexp.MustCompile(`^([0-9]{1,5}):([0-5][0-9]):([0-5][0-9](\.[0-9]+)?)$`)
	twoPartClock = regexp.MustCompile(`^[0-9]+:[0-9]+$`)
)

func (r *reader) readTime(cell string) (moment, error) {
	text, settled := r.dates.choose(cell, monthOrDayFirst(cell))
	switch at, err := grammar.ParseTimestamp(text); {
	case !settled:
		return moment{}, errors.New("could have its day or its month first; write it as 2026-01-05 08:00:00")
	case err == nil:
		return moment{time.Duration(at.UnixNano()), date}, nil
	case yearLast.MatchString(cell):
		return moment{}, errors.New("cannot be read as a date; write it with the whole year first, as 2026-01-05 08:00:00")
	case twoPartClock.MatchString(cell):
		return moment{}, errors.New("could be hours or minutes; write h:mm:ss, or 1m30s")
	case clockTime.MatchString(cell):
		offset, err := grammar.ParseDuration(clockTime.ReplaceAllString(cell, "${1}h${2}m${3}s"))
		return moment{offset, clock}, err
	}
	text, err := r.withPoint(cell)
	if err != nil {
		return moment{}, err
	}
	form, unit := duration, timeUnits[strings.ToLower(r.times[0].unit)]
	switch count, notNumber := strconv.ParseFloat(text, 64); {
	case notNumber != nil:
	case count >= unixMillisecondsFrom && count < 7*unixMillisecondsFrom:
		return moment{time.Duration(count) * time.Millisecond, date}, nil
	case count >= unixSecondsFrom && count < 7*unixSecondsFrom && unit == time.Second:
		return moment{time.Duration(math.Round(count*1000)) * time.Millisecond, date}, nil
	default:
		form, text = number, strconv.FormatFloat(count*unit.Seconds(), 'f', 6, 64)
	}
	offset, err := grammar.ParseDuration(text)
	return moment{offset, form}, err
}

// follows checks a time against those of the first row and of the row above.
func (m moment) follows(first, above *moment) error {
	switch {
	case (m.form == date) != (first.form == date):
		return errors.New("is not of the same sort as the first; use dates in all rows, or in none")
	case (m.at - first.at).Abs() > grammar.MaxDuration:
		return fmt.Errorf("is past the limit of %s from the first", grammar.FormatDuration(grammar.MaxDuration))
	case m.form == clock && above.form == clock && above.at < 24*time.Hour && above.at-m.at >= 12*time.Hour:
		return errors.New("could be before the row above, or after midnight; add the dates, or count on from 24:00:00")
	}
	return nil
}

// mayBeDate is true for seconds that spell a day of 2000 to 2099: as yyyymmdd, or as a spreadsheet's count of days from 1900.
func mayBeDate(at time.Duration) bool {
	day, err := time.Parse("20060102", strconv.Itoa(int(at.Seconds())))
	return err == nil && day.Year()/100 == 20 || at > 36_526*time.Second && at < 73_051*time.Second
}
