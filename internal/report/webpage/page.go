// Package webpage writes reports as HTML: one file that loads nothing.
package webpage

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
)

//go:embed assets
var assets embed.FS

// page is a report that is being written.
type page struct {
	document.Markup
	// command names the kind of report.
	command, title  string
	styles, scripts []string
	err             error
}

func newPage(command, title string) *page {
	return &page{command: command, title: title, styles: []string{"page.css"}, scripts: []string{"page.js"}}
}

func (p *page) asset(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		content, err := assets.ReadFile("assets/" + name)
		p.err = cmp.Or(p.err, err)
		all.Write(content)
		all.WriteByte('\n')
	}
	// A browser checks a hash after it has made line ends alike, and git may have changed them.
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}

func (p *page) write(out io.Writer) error {
	style, script := p.asset(p.styles...), p.asset(p.scripts...)
	if p.err != nil {
		return p.err
	}
	var m document.Markup
	m.Raw("<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n")
	// Only our own style and script may run, and nothing may be fetched.
	m.Raw(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; ` +
		"style-src " + hashSource(style) + "; script-src " + hashSource(script) + "\">\n")
	m.Raw("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n")
	m.Element("title", p.title)
	m.Raw("\n<style>" + style + "</style>\n</head>\n<body>\n<header>")
	m.Element("span", "sim "+p.command, "class", "brand")
	m.Element("span", p.title, "class", "subject")
	m.Raw(`<button class="copy-link" hidden>Copy link</button><button id="theme" hidden></button></header>` + "\n<main>\n")
	_, err := fmt.Fprintf(out, "%s%s</main>\n<script type=\"module\">%s</script>\n</body>\n</html>\n", m.String(), p.String(), script)
	return err
}

func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
