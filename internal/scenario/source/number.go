package source

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// Int reads a whole number, however YAML spells it.
func Int(node *yaml.Node) (int64, bool) {
	if !IsNumber(node) {
		return 0, false
	}
	if value, err := strconv.ParseInt(strings.ReplaceAll(node.Value, "_", ""), 0, 64); err == nil {
		return value, true
	}
	value, ok := Float(node)
	return int64(value), ok && value == math.Trunc(value) && math.Abs(value) < 1<<53
}

// Float reads a finite number.
func Float(node *yaml.Node) (float64, bool) {
	if !IsNumber(node) {
		return 0, false
	}
	digits := strings.ReplaceAll(node.Value, "_", "")
	if value, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return float64(value), true
	}
	value, err := strconv.ParseFloat(digits, 64)
	return value, err == nil && !math.IsInf(value, 0) && !math.IsNaN(value)
}

// DurationCure says how to write a duration.
const DurationCure = "write it like 90s, 1m30s, 2d or as plain seconds"

var (
	plainSeconds = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	leadingDays  = regexp.MustCompile(`^(\d+\.?\d*)d(\d.*)?$`)
)

// ParseDuration reads 90s, 1m30s, 2d, 1d12h or plain seconds. It refuses a negative length and one over a century.
func ParseDuration(text string) (time.Duration, bool) {
	const day, century = 24 * time.Hour, 36525 * 24 * time.Hour
	count, unit, rest := "0", day, strings.TrimSpace(text)
	if plainSeconds.MatchString(rest) {
		count, unit, rest = rest, time.Second, ""
	} else if parts := leadingDays.FindStringSubmatch(rest); parts != nil {
		count, rest = parts[1], parts[2]
	} else if rest == "" {
		return 0, false
	}
	units, err := strconv.ParseFloat(count, 64)
	if err != nil || units*float64(unit) > float64(century) {
		return 0, false
	}
	var tail time.Duration
	if rest != "" {
		if tail, err = time.ParseDuration(rest); err != nil || tail < 0 || tail > century {
			return 0, false
		}
	}
	total := time.Duration(math.Round(units*float64(unit))) + tail
	return total, total <= century
}
