package grammar

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// MaxDuration bounds every length of time, so that sums and random multiples of them cannot overflow.
const MaxDuration = 1000 * day

const day = 24 * time.Hour

// Text is any scalar.
func Text() *Shape { return Checked("text", nil) }

// Checked is a scalar that check accepts. The error completes a sentence that starts with the value.
func Checked(noun string, check func(text string) error) *Shape {
	return &Shape{noun: noun, check: check, keywords: keywords{"type": []string{"string", "number", "boolean", "null"}}}
}

// Enum is one of these words.
func Enum(words ...string) *Shape {
	shape := Checked("one of "+strings.Join(words, ", "), func(text string) error {
		if slices.Contains(words, text) {
			return nil
		}
		return fmt.Errorf("is not known; %s", source.Suggest(text, words))
	})
	shape.keywords = enumOf([]any{nil}, words)
	shape.words = words
	return shape
}

func enumOf(allowed []any, words []string) keywords {
	for _, word := range words {
		allowed = append(allowed, word)
	}
	return keywords{"enum": allowed}
}

// Switch is true, false or one of these words.
func Switch(words ...string) *Shape {
	shape := Enum(append([]string{"true", "false"}, words...)...)
	shape.keywords = enumOf([]any{nil, true, false}, words)
	checkWord := shape.check
	shape.check = func(text string) error {
		if _, ok := parseBool(text); ok {
			return nil
		}
		return checkWord(text)
	}
	return shape
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// Integer is a whole number within bounds.
func Integer(lowest, highest int64) *Shape {
	return &Shape{
		noun:     "a whole number",
		keywords: keywords{"type": []string{"integer", "null"}, "minimum": lowest, "maximum": highest},
		check: func(text string) error {
			n, err := parseInteger(text)
			switch {
			case errors.Is(err, strconv.ErrSyntax):
				return errors.New("is not a whole number")
			case n < lowest:
				return fmt.Errorf("is too low; the least is %d", lowest)
			case n > highest || err != nil:
				return fmt.Errorf("is past the limit of %d", highest)
			}
			return nil
		},
	}
}

func parseInteger(text string) (int64, error) {
	return strconv.ParseInt(strings.TrimSuffix(strings.ReplaceAll(text, "_", ""), ".0"), 10, 64)
}

const (
	numberPattern   = `([0-9]+\.?[0-9]*|\.[0-9]+)`
	durationPattern = `^(` + numberPattern + `|(` + numberPattern + `(ns|us|µs|ms|s|m|h|d))+)$`
)

// parsed is a scalar that parse accepts.
func parsed[T any](noun string, parse func(string) (T, error), schema keywords) *Shape {
	return &Shape{noun: noun, keywords: schema, check: func(text string) error {
		_, err := parse(text)
		return err
	}}
}

// amount is the schema of a number that may have a unit.
func amount(pattern string) keywords {
	return keywords{"type": []string{"string", "number", "null"}, "pattern": pattern, "minimum": 0}
}

// Duration is a length of time.
func Duration() *Shape {
	return parsed("a duration such as 90s", ParseDuration, amount(durationPattern)).Defined("duration")
}

// ParseDuration reads 90s, 1m30s, 2d or plain seconds. Its error completes a sentence that starts with the text.
func ParseDuration(text string) (time.Duration, error) {
	unsigned, negative := strings.CutPrefix(text, "-")
	length, ok := source.ParseDuration(unsigned)
	switch {
	case !ok:
		return 0, errors.New("is not a duration; " + source.DurationCure)
	case negative:
		return 0, errors.New("is negative; times count up from 0")
	case length > MaxDuration:
		return 0, fmt.Errorf("is past the limit of %s", FormatDuration(MaxDuration))
	}
	return length, nil
}

// FormatDuration is the shortest spelling that ParseDuration reads back.
func FormatDuration(d time.Duration) string {
	if d >= day && d%day == 0 {
		return fmt.Sprintf("%dd", d/day)
	}
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// The exponent is short because the library takes time in line with its value.
const quantityPattern = `^` + numberPattern + `([eE][-+]?[0-9]{1,2}|[numkMGTPE]|[KMGTPE]i)?$`

var (
	quantitySyntax = regexp.MustCompile(quantityPattern)
	// largestQuantity still fits an int64 when counted in thousandths.
	largestQuantity = resource.MustParse("4Pi")
)

// Quantity is an amount in Kubernetes' notation.
func Quantity() *Shape {
	return parsed("a quantity such as 500m or 32Gi", ParseQuantity, amount(quantityPattern)).Defined("quantity")
}

// ParseQuantity returns an amount in thousandths. Its error completes a sentence that starts with the text.
func ParseQuantity(text string) (int64, error) {
	malformed := errors.New("is not a quantity; write it as Kubernetes does, such as 2, 1.5, 500m or 32Gi")
	unsigned, negative := strings.CutPrefix(text, "-")
	if len(text) > 64 || !quantitySyntax.MatchString(unsigned) {
		return 0, malformed
	}
	if negative {
		return 0, errors.New("is negative")
	}
	quantity, err := resource.ParseQuantity(text)
	if err != nil {
		return 0, malformed
	}
	if quantity.Cmp(largestQuantity) > 0 {
		return 0, fmt.Errorf("is past the limit of %s", &largestQuantity)
	}
	return quantity.MilliValue(), nil
}

// Timestamp is a date, or a date and time.
func Timestamp() *Shape {
	return parsed("a time such as 2026-01-05T08:00:00Z", ParseTimestamp, keywords{"type": []string{"string", "null"}})
}

// ParseTimestamp reads a year-first date with an optional time, in UTC unless it gives an offset.
func ParseTimestamp(text string) (time.Time, error) {
	joined := strings.ReplaceAll(strings.Replace(strings.TrimSuffix(text, " UTC"), " ", "T", 1), "/", "-")
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-1-2T15:04:05", "2006-1-2T15:04", "2006-1-2"} {
		if moment, err := time.Parse(layout, joined); err == nil && moment.Year() >= 1970 && moment.Year() < 2200 {
			return moment.UTC(), nil
		}
	}
	return time.Time{}, errors.New("is not a time from 1970 to 2199; write it as 2026-01-05T08:00:00Z")
}
