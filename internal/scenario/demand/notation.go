package demand

import (
	"errors"
	"regexp"
	"strings"
)

// notation is what the numbers of one file show about its decimal mark. It settles cells such as 1,500 and 1.500.
type notation struct{ point, comma bool }

var (
	numeral = regexp.MustCompile(`^[-+]?([0-9.,]+)[a-zA-Z]*$`)
	// eitherWay is a decimal in some countries and a thousand in others.
	eitherWay     = regexp.MustCompile(`^[1-9][0-9]{0,2}[.,][0-9]{3}$`)
	pointNotation = regexp.MustCompile(`^([0-9]*|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]*)?$`)
	commaNotation = regexp.MustCompile(`^([0-9]*|[1-9][0-9]{0,2}(\.[0-9]{3})+)(,[0-9]*)?$`)
	spaces        = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "")
	fromComma     = strings.NewReplacer(".", "", ",", ".")
)

// digitsOf returns the digits and marks of a number that has a mark.
func digitsOf(cell string) string {
	if !strings.ContainsAny(cell, ".,") {
		return ""
	}
	if parts := numeral.FindStringSubmatch(spaces.Replace(cell)); parts != nil {
		return parts[1]
	}
	return ""
}

func (n *notation) learn(cell string) {
	if digits := digitsOf(cell); digits != "" && !eitherWay.MatchString(digits) {
		n.point, n.comma = n.point || pointNotation.MatchString(digits), n.comma || commaNotation.MatchString(digits)
	}
}

// withPoint rewrites a number as Go reads it. The error completes a sentence that starts with the cell.
func (n notation) withPoint(cell string) (string, error) {
	digits := digitsOf(cell)
	cell = strings.TrimPrefix(spaces.Replace(cell), "+")
	asPoint, asComma := pointNotation.MatchString(digits), commaNotation.MatchString(digits)
	if eitherWay.MatchString(digits) {
		if n.point == n.comma && (n.comma || strings.Contains(digits, ",")) {
			return "", errors.New("could be a decimal or a thousand; write decimals with a point, and no separators of thousands")
		}
		asPoint = !n.comma
	}
	switch {
	case digits == "":
	case asPoint:
		return strings.ReplaceAll(cell, ",", ""), nil
	case asComma:
		return fromComma.Replace(cell), nil
	}
	return cell, nil
}
