package demand

import (
	"cmp"
	"regexp"
	"strings"
	"time"
)

// readings are a cell rewritten in the two ways in which countries read it. One that does not fit is empty.
type readings [2]string

// notation holds which of the two ways some cell of a file can only be read in.
type notation [2]bool

func (n *notation) learn(cell readings) {
	n[0] = n[0] || cell[0] != "" && cell[1] == ""
	n[1] = n[1] || cell[1] != "" && cell[0] == ""
}

// choose returns the reading that the file means, or the cell itself if it has none.
func (n notation) choose(cell string, of readings) (text string, settled bool) {
	switch {
	case of[0] == "" || of[1] == "" || of[0] == of[1]:
		return cmp.Or(of[0], of[1], cell), true
	case n[0]:
		return of[0], !n[1]
	}
	return of[1], n[1]
}

func (r *reader) learn(cells []string) {
	r.dates.learn(monthOrDayFirst(cells[r.times[0].index]))
	r.numbers.learn(pointOrComma(cells[r.times[0].index]))
	for _, metric := range r.metrics {
		r.numbers.learn(pointOrComma(cells[metric.index]))
	}
}

var (
	numeral       = regexp.MustCompile(`^(-?)\+?([0-9.,]+)([a-zA-Z]*)$`)
	pointNotation = regexp.MustCompile(`^([0-9]*|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]*)?$`)
	commaNotation = regexp.MustCompile(`^([0-9]*|[1-9][0-9]{0,2}(\.[0-9]{3})+)(,[0-9]*)?$`)
	spaces        = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "")
	fromComma     = strings.NewReplacer(".", "", ",", ".")
)

// pointOrComma reads a number with either decimal mark, where the other separates thousands.
func pointOrComma(cell string) (of readings) {
	if parts := numeral.FindStringSubmatch(spaces.Replace(cell)); parts != nil {
		if pointNotation.MatchString(parts[2]) {
			of[0] = parts[1] + strings.ReplaceAll(parts[2], ",", "") + parts[3]
		}
		if commaNotation.MatchString(parts[2]) {
			of[1] = parts[1] + fromComma.Replace(parts[2]) + parts[3]
		}
	}
	return of
}

var (
	yearLast  = regexp.MustCompile(`^([0-9]{1,2}[/.-][0-9]{1,2}[/.-]|[0-9]{1,2}[ -]+[a-zA-Z]{3}[ -]+|[a-zA-Z]{3} +[0-9]{1,2}, *)[0-9]{2}`)
	slashDate = [2][]string{{"1/2/2006", "1-2-2006"}, {"2/1/2006", "2-1-2006"}}
)

// monthOrDayFirst reads a date whose year is last. Dots and the names of months leave only one order.
func monthOrDayFirst(cell string) (of readings) {
	if !yearLast.MatchString(cell) {
		return of
	}
	cell = strings.ReplaceAll(strings.Join(strings.Fields(cell), " "), ", ", " ")
	for order := range of {
		for _, day := range append(slashDate[order], "2 Jan 2006", "2-Jan-2006", "Jan 2 2006", "2.1.2006") {
			for _, hour := range []string{" 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM", ""} {
				if at, err := time.Parse(day+hour, cell); err == nil {
					of[order] = at.Format(time.RFC3339Nano)
				}
			}
		}
	}
	return of
}
