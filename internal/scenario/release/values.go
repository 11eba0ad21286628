package release

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
)

// setter parses a flag's value into one component's settings.
type setter func(k *api.Karmada, c component, value string) error

// These bounds keep sums of times and tables of workers far from overflow.
const (
	longestDuration = 365 * 24 * time.Hour
	largestCount    = 1_000_000
	slowestRate     = 0.001
)

func parseBool(value string) (bool, error) {
	on, err := strconv.ParseBool(value)
	if err != nil {
		return false, errors.New("write true or false")
	}
	return on, nil
}

func durationFrom(least time.Duration) func(string) (time.Duration, error) {
	return func(value string) (time.Duration, error) {
		d, err := time.ParseDuration(value)
		if err != nil || d < least || d > longestDuration {
			return 0, fmt.Errorf("write a duration with its unit, such as 30s, from %v to 8760h", least)
		}
		return d, nil
	}
}

func numberIn(least, most float64) func(string) (float64, error) {
	return func(value string) (float64, error) {
		number, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(number) || number < least || number > most {
			return 0, fmt.Errorf("write a number from %s to %s", plain(least), plain(most))
		}
		return number, nil
	}
}

func plain(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

var (
	parseWait     = durationFrom(0)
	parsePeriod   = durationFrom(time.Millisecond)
	parseRate     = numberIn(slowestRate, largestCount)
	parseFraction = numberIn(0.001, 0.999)
)

// parseEvictionRate also takes 0, which stops evictions.
func parseEvictionRate(value string) (float64, error) {
	if rate, err := strconv.ParseFloat(value, 64); err == nil && rate == 0 {
		return 0, nil
	}
	rate, err := parseRate(value)
	if err != nil {
		return 0, fmt.Errorf("%w, or 0", err)
	}
	return rate, nil
}

func parseCount(value string) (int, error) {
	count, err := strconv.Atoi(value)
	if err != nil || count < 1 || count > largestCount {
		return 0, fmt.Errorf("write a whole number from 1 to %d", largestCount)
	}
	return count, nil
}

func parseSeconds(value string) (int64, error) {
	seconds, err := strconv.ParseInt(value, 10, 32)
	if err != nil || seconds < 0 {
		return 0, errors.New("write a whole number of seconds, 0 or more")
	}
	return seconds, nil
}

func parseName(value string) (string, error) {
	if value == "" {
		return "", errors.New("write a name")
	}
	return value, nil
}

func parsePurgeMode(value string) (api.PurgeMode, error) {
	valid := []string{string(api.Gracefully), string(api.Directly)}
	if !slices.Contains(valid, value) {
		return "", unknown("purge mode", value, valid)
	}
	return api.PurgeMode(value), nil
}

// into stores a parsed value in a field of the component's flags, such as KubeAPI.QPS.
// Resolve stores every default, so a wrong name or type fails every test.
func into[Value any](path string, parse func(string) (Value, error)) setter {
	return func(k *api.Karmada, c component, value string) error {
		parsed, err := parse(value)
		if err != nil {
			return err
		}
		field := fieldOf(k, flagsOf[c])
		for name := range strings.SplitSeq(path, ".") {
			field = field.FieldByName(name)
		}
		field.Set(reflect.ValueOf(parsed))
		return nil
	}
}

// flagsOf names each component's field in api.Karmada.
var flagsOf = map[component]string{manager: "Manager", scheduler: "Scheduler", webhook: "Webhook", agent: "Agent", descheduler: "Descheduler"}

// checked only tests that the real component would start with the value.
func checked[Value any](parse func(string) (Value, error)) setter {
	return func(_ *api.Karmada, _ component, value string) error {
		_, err := parse(value)
		return err
	}
}
