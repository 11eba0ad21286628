// Package sweep turns the paths to vary into variants.
package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// mostVariants bounds a grid, as each variant is a whole scenario in memory.
const mostVariants = 1000

// Grid gives every combination of the values of some axes, each written PATH=A,B,C. The last varies fastest.
func Grid(axes []string) ([]load.Variant, error) {
	variants := []load.Variant{{}}
	var paths []string
	for _, axis := range axes {
		path, list, found := strings.Cut(axis, "=")
		values := split(list)
		refuse := func(cause, cure string) ([]load.Variant, error) {
			return nil, source.Problem{Position: api.Position{File: "--vary " + source.Quote(axis)}, Cause: cause, Cure: cure}
		}
		switch {
		case !found || path == "":
			return refuse("this is not PATH=A,B,C", "write it as debounce=0s,2s")
		case slices.Contains(values, ""):
			return refuse("a value is empty", "write null to leave the path unset")
		case len(slices.Compact(slices.Sorted(slices.Values(values)))) < len(values):
			return refuse("a value is given twice", "give each once")
		case slices.Contains(paths, load.FullPath(path)):
			return refuse("the path is varied twice", "list all its values in one --vary")
		case len(variants)*len(values) > mostVariants:
			return refuse(fmt.Sprintf("the grid is past the limit of %d variants", mostVariants), "vary fewer values at a time")
		}
		paths, variants = append(paths, load.FullPath(path)), cross(variants, path, values)
	}
	return variants, nil
}

func cross(variants []load.Variant, path string, values []string) []load.Variant {
	var crossed []load.Variant
	for _, variant := range variants {
		for _, value := range values {
			name := path + "=" + value
			set := load.Set{Path: path, Value: value, Position: api.Position{File: "--vary " + name}}
			crossed = append(crossed, load.Variant{Name: strings.TrimSpace(variant.Name + " " + name), Sets: append(slices.Clip(variant.Sets), set)})
		}
	}
	return crossed
}

// split cuts at the commas that are outside brackets and quotes, so that a value can be any YAML on one line.
func split(list string) []string {
	var values []string
	start, depth, quote := 0, 0, rune(0)
	for i, r := range list {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '[' || r == '{':
			depth++
		case r == ']' || r == '}':
			depth--
		case r == ',' && depth == 0:
			values, start = append(values, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return append(values, strings.TrimSpace(list[start:]))
}

// CheckPaths refuses a variant that sets what all variants must share, which would have no effect.
func CheckPaths(variant load.Variant) error {
	for _, set := range variant.Sets {
		if key, _, _ := strings.Cut(set.Path, "."); key == "seed" || key == "seeds" || key == "variants" {
			return source.Problem{Position: set.Position, Cause: key + " cannot vary, as all variants share it", Cure: "choose the seeds with --seed and --seeds"}
		}
	}
	return nil
}
