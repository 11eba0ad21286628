package model_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// value is one side of a story's condition. A number is a list of one, in its shortest spelling.
type value func(*storyRun) ([]string, error)

func spell[N int | int32 | int64 | float64](numbers ...N) []string {
	items := make([]string, len(numbers))
	for i, number := range numbers {
		items[i] = strconv.FormatFloat(float64(number), 'f', -1, 64)
	}
	return items
}

// numbersOf refuses an empty list, of which anything would hold.
func numbersOf(items []string) (numbers []float64, err error) {
	if len(items) == 0 {
		return nil, errors.New("there is no number to test")
	}
	numbers = make([]float64, len(items))
	for i, item := range items {
		if numbers[i], err = strconv.ParseFloat(item, 64); err != nil {
			return nil, fmt.Errorf("%q is no number", item)
		}
	}
	return numbers, nil
}

func oneNumber(items []string) (float64, error) {
	numbers, err := numbersOf(items)
	if err != nil || len(numbers) != 1 {
		return 0, fmt.Errorf("%q is not one number", items)
	}
	return numbers[0], nil
}

func parseValue(words []string) (value, error) {
	last := len(words) - 1
	if last == 0 {
		return parseTerm(words[0])
	}
	if last < 2 || words[last-1] != "+" && words[last-1] != "-" {
		return nil, fmt.Errorf("%q is no value", strings.Join(words, " "))
	}
	left, leftErr := parseValue(words[:last-1])
	right, rightErr := parseTerm(words[last])
	return func(run *storyRun) ([]string, error) {
		a, leftErr := run.number(left)
		b, rightErr := run.number(right)
		if words[last-1] == "-" {
			b = -b
		}
		return spell(a + b), errors.Join(leftErr, rightErr)
	}, errors.Join(leftErr, rightErr)
}

func (r *storyRun) number(of value) (float64, error) {
	items, err := of(r)
	if err != nil {
		return 0, err
	}
	return oneNumber(items)
}

var (
	suffixedPattern = regexp.MustCompile(`^(\w.*)(\[-?\d+\]|\.len|\.max|\.gaps)$`)
	measurePattern  = regexp.MustCompile(`^(?:(\w+):)?([a-z][\w.]*)(?:\((.*)\))?$`)
)

func parseTerm(word string) (value, error) {
	if parts := suffixedPattern.FindStringSubmatch(word); parts != nil {
		inner, err := parseTerm(parts[1])
		return func(run *storyRun) ([]string, error) {
			items, err := inner(run)
			if err != nil {
				return nil, err
			}
			return applySuffix(items, parts[2])
		}, err
	}
	if parts := measurePattern.FindStringSubmatch(word); parts != nil {
		return func(run *storyRun) ([]string, error) { return run.measure(parts[1], parts[2], parts[3]) }, nil
	}
	items, err := parseLiteral(word)
	return func(run *storyRun) ([]string, error) {
		for _, item := range items {
			if cluster, _, _ := strings.Cut(item, ":"); word[0] == '{' && run.cluster(cluster) == nil {
				return nil, fmt.Errorf("there is no cluster %s", cluster)
			}
		}
		return items, nil
	}, err
}

func parseLiteral(word string) (items []string, err error) {
	if number, err := strconv.ParseFloat(word, 64); err == nil {
		return spell(number), nil
	}
	switch {
	case strings.HasPrefix(word, `"`):
		text, err := strconv.Unquote(word)
		return []string{text}, err
	case strings.HasPrefix(word, "["):
		err = yaml.Unmarshal([]byte(word), &items)
		return items, err
	case strings.HasPrefix(word, "{"):
		var counts map[string]int32
		err = yaml.Unmarshal([]byte(word), &counts)
		return spellCounts(counts), err
	}
	return nil, fmt.Errorf("%q is no value", word)
}

func spellCounts(counts map[string]int32) (items []string) {
	for cluster, count := range counts {
		items = append(items, fmt.Sprintf("%s: %d", cluster, count))
	}
	slices.Sort(items)
	return items
}

func applySuffix(items []string, suffix string) ([]string, error) {
	if suffix == ".len" {
		return spell(len(items)), nil
	}
	if index, err := strconv.Atoi(strings.Trim(suffix, "[]")); err == nil {
		if index < 0 {
			index += len(items)
		}
		if index < 0 || index >= len(items) {
			return nil, fmt.Errorf("%q has no item %s", items, suffix)
		}
		return items[index : index+1], nil
	}
	numbers, err := numbersOf(items)
	if err != nil {
		return nil, err
	}
	if suffix == ".max" {
		return spell(slices.Max(numbers)), nil
	}
	var gaps []float64
	for i := 1; i < len(numbers); i++ {
		gaps = append(gaps, numbers[i]-numbers[i-1])
	}
	return spell(gaps...), nil
}
