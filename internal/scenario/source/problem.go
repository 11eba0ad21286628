// Package source turns the files that people save into YAML nodes, and nodes into Go values.
//
// The nodes that it returns are plain trees: no aliases, no merge keys, no repeated keys, and every
// key a scalar. Parts of a tree may be shared, so callers must not change one in place.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/karmasim/karmasim/internal/api"
)

// Problem is one fault in a user's input.
type Problem struct {
	Position    api.Position
	Cause, Cure string
}

func (p Problem) Error() string {
	text := p.Cause
	if p.Position.File != "" {
		text = oneLine(p.Position.String()) + ": " + text
	}
	if p.Cure != "" {
		text += "; " + p.Cure
	}
	return text
}

// oneLine keeps a line break in a path from starting what looks like another message.
func oneLine(path string) string { return strings.ReplaceAll(path, "\n", `\n`) }

// Problems is every fault found, in the order of the input.
type Problems []Problem

// Add records a fault.
func (ps *Problems) Add(at api.Position, cause, cure string) {
	*ps = append(*ps, Problem{at, cause, cure})
}

// Include records the problems in err, which may be nil. Those with no position are placed at the given one.
func (ps *Problems) Include(at api.Position, err error) {
	var many Problems
	var one Problem
	switch {
	case err == nil:
	case errors.As(err, &many):
	case errors.As(err, &one):
		many = Problems{one}
	default:
		many = Problems{{Cause: err.Error()}}
	}
	for _, p := range many {
		if p.Position.File == "" {
			p.Position = at
		}
		*ps = append(*ps, p)
	}
}

// Err returns the problems as an error, or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return ps
}

const problemsShown = 100

func (ps Problems) Error() string {
	var lines []string
	for _, p := range ps[:min(len(ps), problemsShown)] {
		lines = append(lines, p.Error())
	}
	if len(ps) > problemsShown {
		lines = append(lines, fmt.Sprintf("and %d more problems", len(ps)-problemsShown))
	}
	return strings.Join(lines, "\n")
}

// Nearest returns the valid name that name is probably a slip for, or "" if none is close.
func Nearest(name string, valid []string) string {
	const longestName = 320 // edit distance is quadratic
	if len(name) > longestName {
		return ""
	}
	lower := strings.ToLower(name)
	length := utf8.RuneCountInString(name)
	best, least := "", max(2, length/3)+1
	for _, candidate := range valid {
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		if distance >= max(length, len(candidate)) {
			continue
		}
		if distance < least || distance == least && best != "" && candidate < best {
			best, least = candidate, distance
		}
	}
	return best
}

// SlipFor returns the valid name from which another differs only in case, by one letter or in the order of its letters, or "".
// It is strict enough for where not all the valid names are known.
func SlipFor(name string, valid []string) string {
	const shortest = 5
	letters := func(text string) []byte { return slices.Sorted(slices.Values([]byte(strings.ToLower(text)))) }
	nearest := Nearest(name, valid)
	oneOff := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(nearest)) <= 1
	if slices.Contains(valid, name) || len(nearest) < shortest || !oneOff && !bytes.Equal(letters(name), letters(nearest)) {
		return ""
	}
	return nearest
}

// Suggest words a cure for an unknown name: the nearest valid one, or else what there is to choose from.
func Suggest(name string, valid []string) string {
	const shown = 20
	if len(valid) == 0 {
		return "remove it"
	}
	choices := strings.Join(slices.Sorted(slices.Values(valid))[:min(len(valid), shown)], ", ")
	if len(valid) > shown {
		choices += fmt.Sprintf(" and %d more", len(valid)-shown)
	}
	return DidYouMean(name, valid, "use one of "+choices)
}

// DidYouMean words a cure that names the nearest valid name, if one is close.
func DidYouMean(name string, valid []string, otherwise string) string {
	if nearest := Nearest(name, valid); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return otherwise
}

// Quote quotes a piece of input for a message, shortened if it is long.
func Quote(text string) string {
	const shown = 80
	if len(text) > shown {
		return fmt.Sprintf("%q...", strings.ToValidUTF8(text[:shown], ""))
	}
	return fmt.Sprintf("%q", text)
}

// Distinct drops the repeats among some items, in place, and keeps their order.
func Distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
