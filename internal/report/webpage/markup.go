package webpage

import (
	"bytes"
	"html"

	"github.com/karmasim/karmasim/internal/report/document"
)

// markup writes HTML. Every text and attribute value goes through it, and so is escaped.
type markup struct{ out bytes.Buffer }

// raw is only for what we wrote ourselves.
func (m *markup) raw(source string) { m.out.WriteString(source) }

func (m *markup) text(text string) { m.raw(html.EscapeString(document.Printable(text))) }

// open starts an element. Attributes come as names and values in turn, and one with no value is left out.
func (m *markup) open(tag string, attributes ...string) {
	m.raw("<" + tag)
	for i := 0; i+1 < len(attributes); i += 2 {
		if attributes[i+1] != "" {
			m.raw(" " + attributes[i] + `="`)
			m.text(attributes[i+1])
			m.raw(`"`)
		}
	}
	m.raw(">")
}

// close ends elements, the innermost first.
func (m *markup) close(tags ...string) {
	for _, tag := range tags {
		m.raw("</" + tag + ">")
	}
}

func (m *markup) element(tag, text string, attributes ...string) {
	m.open(tag, attributes...)
	m.text(text)
	m.close(tag)
}
