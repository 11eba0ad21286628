package document

import (
	"html"
	"strings"
)

// Markup builds HTML or SVG. Every text and attribute value goes through it, and so is escaped.
type Markup struct{ source strings.Builder }

// String returns what has been built.
func (m *Markup) String() string { return m.source.String() }

// Raw is only for source that we wrote ourselves.
func (m *Markup) Raw(source string) { m.source.WriteString(source) }

// Text adds text that stays text.
func (m *Markup) Text(text string) { m.Raw(html.EscapeString(Printable(text))) }

// Open starts an element. Attributes come as names and values in turn, and one with no value is left out.
func (m *Markup) Open(tag string, attributes ...string) {
	m.Raw("<" + tag)
	for i := 0; i+1 < len(attributes); i += 2 {
		if attributes[i+1] != "" {
			m.Raw(" " + attributes[i] + `="`)
			m.Text(attributes[i+1])
			m.Raw(`"`)
		}
	}
	m.Raw(">")
}

// Close ends elements, the innermost first.
func (m *Markup) Close(tags ...string) {
	for _, tag := range tags {
		m.Raw("</" + tag + ">")
	}
}

// Element adds a whole element that holds only text.
func (m *Markup) Element(tag, text string, attributes ...string) {
	m.Open(tag, attributes...)
	m.Text(text)
	m.Close(tag)
}

// Class names a tone for a style sheet.
func (t Tone) Class() string {
	return [...]string{Strong: "strong", Faint: "faint", Good: "good", Caution: "caution", Bad: "bad", Data: ""}[t]
}
