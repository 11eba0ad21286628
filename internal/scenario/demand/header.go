package demand

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// header is a row's cells, sorted by what they name.
type header struct {
	cells          []string
	times, metrics []heading
	unread         []string
}

// heading is a cell such as "CPU (cores)", taken apart.
type heading struct {
	index      int
	name, unit string
}

var (
	unitInBrackets = regexp.MustCompile(`^(.*?)\s*[(\[]\s*(.*?)\s*[)\]]$`)
	timeName       = regexp.MustCompile(`^(?:time|t|at|offset|timestamp|datetime|date|(seconds|minutes|hours))$`)
	timeAndUnit    = regexp.MustCompile(`^(?i:time|t|offset|timestamp)[_ -](\w+)$`)
	wordBreaks     = strings.NewReplacer("_", "", "-", "", " ", "", "\n", "")
)

func plain(name string) string { return wordBreaks.Replace(strings.ToLower(name)) }

// tidy strips the spaces and marks that spreadsheets leave around cells, and the empty cells at a row's end.
func tidy(cells []string) []string {
	width := 0
	for i, cell := range cells {
		cell = strings.Trim(strings.TrimSpace(cell), "\ufeff\u200b\x1a")
		if formula, ok := strings.CutPrefix(cell, `="`); ok {
			cell = strings.TrimSuffix(formula, `"`)
		}
		cells[i] = strings.TrimSpace(strings.Trim(cell, "'"))
		if cells[i] != "" {
			width = i + 1
		}
	}
	return cells[:width]
}

func parseHeader(cells, metrics []string) header {
	h := header{cells: tidy(cells)}
	var timesWithUnits []heading
	for i, cell := range h.cells {
		column := heading{index: i, name: strings.TrimLeft(strings.TrimPrefix(cell, "#"), " \t'")}
		if parts := unitInBrackets.FindStringSubmatch(column.name); parts != nil {
			column.name, column.unit = parts[1], parts[2]
		}
		if i := slices.IndexFunc(metrics, func(metric string) bool { return plain(metric) == plain(column.name) }); i >= 0 {
			column.name = metrics[i]
			h.metrics = append(h.metrics, column)
		} else if parts := timeName.FindStringSubmatch(plain(column.name)); parts != nil {
			column.unit = cmp.Or(column.unit, parts[1])
			h.times = append(h.times, column)
		} else if column.name != "" {
			h.unread = append(h.unread, column.name)
		}
		if parts := timeAndUnit.FindStringSubmatch(column.name); parts != nil && timeUnits[strings.ToLower(parts[1])] != 0 {
			timesWithUnits = append(timesWithUnits, heading{i, column.name, parts[1]})
		}
	}
	// Beside a column time, one such as time_ms is something else that was measured.
	if h.times == nil && timesWithUnits != nil {
		h.times = timesWithUnits
		h.unread = slices.DeleteFunc(h.unread, func(name string) bool { return name == h.times[0].name })
	}
	return h
}

func (r *reader) checkHeader() {
	line, first := r.Header.Line, r.times[0]
	if len(r.times) > 1 {
		r.fail(line, fmt.Sprintf("both %s and %s could be the time", first.name, r.times[1].name), "keep one column, with the whole time in it")
	}
	if timeUnits[strings.ToLower(first.unit)] == 0 {
		r.fail(line, fmt.Sprintf("the unit %q of %s is not known", first.unit, first.name), "use ms, s, min or h")
	}
	for i, metric := range r.metrics {
		if slices.ContainsFunc(r.metrics[:i], func(earlier heading) bool { return earlier.name == metric.name }) {
			r.fail(line, "two columns are named "+metric.name, "remove one")
		}
		if _, known := suffixOf(metric.unit); !known && (metric.name == "cpu" || metric.name == "memory") {
			r.fail(line, fmt.Sprintf("the unit %q of %s is not known", metric.unit, metric.name), "give the total in cores, millicores, bytes, Mi or Gi")
		}
	}
}
