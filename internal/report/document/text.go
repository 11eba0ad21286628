package document

import (
	"encoding/json"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

// Printable makes text safe to show on one line. Line breaks and tabs become spaces. Whatever else
// could steer a terminal, reorder the text or is not allowed in XML is spelled out, as in \x1b.
func Printable(text string) string {
	if !strings.ContainsFunc(text, unprintable) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			safe.WriteByte(' ')
		case r != utf8.RuneError && unprintable(r):
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func unprintable(r rune) bool {
	if r < 0x7f {
		return r < ' '
	}
	return r <= 0x9f || r >= utf8.RuneError && r <= 0xffff || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// markdownText escapes what Markdown or the HTML inside it would act on, with the links,
// mentions and emoji that code hosts make of plain text.
func markdownText(text string) string {
	text = strings.TrimSpace(Printable(text))
	var safe strings.Builder
	for i, r := range text {
		if strings.ContainsRune("\\`*_[]<>|~&#$@", r) || startsBlock(text, i) || joinsLink(text, i) {
			safe.WriteByte('\\')
		}
		safe.WriteRune(r)
		if mention.MatchString(text[i:]) {
			// A code host looks for these after it has taken the backslash away.
			safe.WriteString("&#8203;")
		}
	}
	return safe.String()
}

var mention = regexp.MustCompile(`^(@\w|#\d)`)

// startsBlock reports whether the byte at i would make a list item or a rule of its line.
func startsBlock(text string, i int) bool {
	alone := i+1 == len(text) || text[i+1] == ' '
	switch text[i] {
	case '-', '+', '=':
		return i == 0 && (alone || text[1] == text[0])
	case '.', ')':
		return i > 0 && alone && strings.Trim(text[:i], "0123456789") == ""
	}
	return false
}

func joinsLink(text string, i int) bool {
	return strings.HasPrefix(text[i:], "://") || text[i] == '.' && i >= 3 && strings.EqualFold(text[i-3:i], "www")
}

// csvText keeps a spreadsheet from taking text for a formula. A number stays a number.
func csvText(text string) string {
	text = Printable(text)
	trimmed := strings.TrimLeft(text, " ")
	if trimmed == "" || !strings.Contains("=+-@", trimmed[:1]) {
		return text
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, "+-.0123456789e") == "" {
		return text
	}
	return "'" + text
}

// NewJSON leaves < and > alone, as the output is for programs and never part of a page.
func NewJSON(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}

// Width is the number of columns that text takes once it has been made Printable.
func Width(text string) int { return displaywidth.String(Printable(text)) }

// Fit pads text to a width, or cuts it to that width and marks the cut.
func Fit(text string, width int) string {
	text = Printable(text)
	if Width(text) > width {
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
