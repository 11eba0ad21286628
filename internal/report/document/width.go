package document

import (
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

// Width is the number of columns that text takes once it has been made Printable.
func Width(text string) int { return displaywidth.String(Printable(text)) }

// PadLeft aligns text to the right of a width.
func PadLeft(text string, width int) string {
	return strings.Repeat(" ", max(width-Width(text), 0)) + Printable(text)
}

// Fit pads text to a width, or cuts it to that width and marks the cut.
func Fit(text string, width int) string {
	if text = Printable(text); Width(text) > width {
		text = head(text, width-1) + "…"
	}
	return text + strings.Repeat(" ", max(width-Width(text), 0))
}

// head returns as much of the start of a text as fits, and at least one character.
func head(text string, width int) string {
	if start := displaywidth.TruncateString(text, width, ""); start != "" {
		return start
	}
	_, size := utf8.DecodeRuneInString(text)
	return text[:size]
}
