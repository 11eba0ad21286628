package model_test

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/warn"
)

// check is a line of a story that holds its runs to something.
type check struct {
	line string
	// premise is nil but for a line with "if". applied says that some run has met it.
	premise, claim condition
	applied        bool
	// seeds bounds the number of runs in which the claim holds. Nil stands for all.
	seeds *bounds
	// differing is set in place of a claim.
	differing value
}

// condition says whether it holds in a run, and what it saw. It is an error if the run cannot show either.
type condition func(*storyRun) (holds bool, seen string, err error)

type bounds struct{ low, high float64 }

func (b bounds) hold(number float64) bool { return b.low <= number && number <= b.high }

func parseBounds(text string) (*bounds, error) {
	ends, err := numbersOf(strings.Split(text, ".."))
	if err != nil || len(ends) != 2 {
		return nil, fmt.Errorf("%q is no range such as 1..2", text)
	}
	return &bounds{ends[0], ends[1]}, nil
}

// wordPattern keeps together what stands in quotes or brackets.
var wordPattern = regexp.MustCompile(`(?:"[^"]*"|\([^)]*\)|\[[^\]]*\]|\{[^}]*\}|\S)+`)

func splitWords(text string) []string { return wordPattern.FindAllString(text, -1) }

func parseCheck(line string) (c *check, err error) {
	c = &check{line: line}
	words := splitWords(line)
	then := slices.Index(words, "then")
	switch {
	case strings.HasPrefix(line, "differs by seed: "):
		c.differing, err = parseValue(words[3:])
		return c, err
	case words[0] == "in" && len(words) > 3 && words[2] == "seeds:":
		c.seeds, err = parseBounds(words[1])
		words = words[3:]
	case words[0] == "if" && then > 0:
		c.premise, err = parseCondition(words[1:then])
		words = words[then+1:]
	}
	if err == nil {
		c.claim, err = parseCondition(words)
	}
	return c, err
}

func (c *check) judge(runs []*storyRun) error {
	if c.differing != nil {
		return allDiffer(c.differing, runs)
	}
	if c.seeds != nil && c.seeds.hold(0) && c.seeds.hold(float64(len(runs))) {
		return fmt.Errorf("any outcome of %d seeds would pass", len(runs))
	}
	held := 0
	for _, run := range runs {
		holds, seen, err := c.holdsIn(run)
		switch {
		case err != nil:
			return fmt.Errorf("seed %d: %w", run.Seed, err)
		case holds:
			held++
		case c.seeds == nil:
			return fmt.Errorf("seed %d gives %s", run.Seed, seen)
		}
	}
	if c.seeds != nil && !c.seeds.hold(float64(held)) {
		return fmt.Errorf("it holds in %d of %d seeds", held, len(runs))
	}
	return nil
}

func (c *check) holdsIn(run *storyRun) (bool, string, error) {
	if c.premise != nil {
		if met, _, err := c.premise(run); err != nil || !met {
			return true, "", err
		}
		c.applied = true
	}
	return c.claim(run)
}

func allDiffer(measure value, runs []*storyRun) error {
	if len(runs) < 2 {
		return errors.New("it needs two seeds or more")
	}
	seen := map[string]bool{}
	for _, run := range runs {
		items, err := measure(run)
		if err != nil {
			return err
		}
		if seen[fmt.Sprint(items)] {
			return fmt.Errorf("two seeds give %q", items)
		}
		seen[fmt.Sprint(items)] = true
	}
	return nil
}

func parseCondition(words []string) (condition, error) {
	and := slices.Index(words, "and")
	if and < 0 {
		return parseComparison(words)
	}
	first, firstErr := parseComparison(words[:and])
	rest, restErr := parseCondition(words[and+1:])
	return func(run *storyRun) (bool, string, error) {
		if holds, seen, err := first(run); err != nil || !holds {
			return false, seen, err
		}
		return rest(run)
	}, errors.Join(firstErr, restErr)
}

// operator holds the two sides of a comparison against each other.
type operator func(left, right []string) (bool, error)

var operators = map[string]operator{
	"==":    func(left, right []string) (bool, error) { return slices.Equal(left, right), nil },
	"!=":    func(left, right []string) (bool, error) { return !slices.Equal(left, right), nil },
	"<":     forEachNumber(func(a, b float64) bool { return a < b }),
	"<=":    forEachNumber(func(a, b float64) bool { return a <= b }),
	">":     forEachNumber(func(a, b float64) bool { return a > b }),
	">=":    forEachNumber(func(a, b float64) bool { return a >= b }),
	"has":   withOneItem(slices.Contains[[]string]),
	"lacks": withOneItem(func(items []string, item string) bool { return !slices.Contains(items, item) }),
	"mentions": withOneItem(func(items []string, part string) bool {
		return slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, part) })
	}),
}

func parseComparison(words []string) (condition, error) {
	at := slices.IndexFunc(words, func(word string) bool { return word == "in" || operators[word] != nil })
	if at < 0 {
		return nil, errors.New("this is no line of a story; the top of stories_test.go lists them")
	}
	before, name, after := words[:at], words[at], words[at+1:]
	compare := operators[name]
	switch last := len(after) - 1; {
	case name == "in":
		low, high, _ := strings.Cut(strings.Join(after, " "), "..")
		return parseCondition(slices.Concat(before, []string{">=", low, "and"}, before, []string{"<=", high}))
	case name == "==" && last > 1 && after[last-1] == "±":
		tolerance, err := strconv.ParseFloat(after[last], 64)
		if err != nil {
			return nil, err
		}
		compare, after = within(tolerance), after[:last-1]
	case name == "lacks":
		// Only a warning's code can be checked for its spelling, and a misspelt item would always be lacking.
		if !slices.Equal(before, []string{"warnings"}) || last != 0 || !slices.Contains(warn.Names(), strings.Trim(after[0], `"`)) {
			return nil, errors.New("lacks takes warnings and a known code")
		}
	case slices.Equal(before, after):
		return nil, errors.New("its two sides are the same")
	}
	saysEmpty := slices.Equal(after, []string{"[]"}) || slices.Equal(after, []string{"{}"})
	left, leftErr := parseValue(before)
	right, rightErr := parseValue(after)
	return func(run *storyRun) (bool, string, error) {
		measured := run.measured
		a, leftErr := left(run)
		b, rightErr := right(run)
		switch err := errors.Join(leftErr, rightErr); {
		case err != nil:
			return false, "", err
		case run.measured == measured:
			return false, "", errors.New("it reads nothing of the run")
		case len(a)+len(b) == 0 && !saysEmpty:
			return false, "", errors.New("both sides are empty; compare each with []")
		}
		holds, err := compare(a, b)
		if holds {
			return true, "", err
		}
		return false, fmt.Sprintf("%.300s against %.300s", fmt.Sprintf("%q", a), fmt.Sprintf("%q", b)), err
	}, errors.Join(leftErr, rightErr)
}

func forEachNumber(holds func(a, b float64) bool) operator {
	return func(left, right []string) (bool, error) {
		numbers, leftErr := numbersOf(left)
		limit, rightErr := oneNumber(right)
		return !slices.ContainsFunc(numbers, func(n float64) bool { return !holds(n, limit) }), errors.Join(leftErr, rightErr)
	}
}

func within(tolerance float64) operator {
	return func(left, right []string) (bool, error) {
		a, leftErr := numbersOf(left)
		b, rightErr := numbersOf(right)
		return slices.EqualFunc(a, b, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }), errors.Join(leftErr, rightErr)
	}
}

func withOneItem(holds func(items []string, item string) bool) operator {
	return func(left, right []string) (bool, error) {
		if len(right) != 1 {
			return false, fmt.Errorf("%q is not one item", right)
		}
		return holds(left, right[0]), nil
	}
}
