package svg

import (
	_ "embed"
	"fmt"
	"io"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
)

const (
	pictureWidth = 960
	margin       = 20
	rowHeight    = 22
	// The sizes of the classes "headline" and "heading" in picture.css.
	headlineSize, headingSize = 17, 15
)

//go:embed picture.css
var styles string

// picture is a file of SVG, which is filled from the top down.
type picture struct {
	canvas
	height float64
}

func newPicture(headline, subtitle string) *picture {
	p := &picture{canvas: canvas{Markup: &document.Markup{}}, height: margin}
	p.paragraph("headline", headlineSize, headline)
	p.note(subtitle)
	p.row(rowHeight / 2)
	return p
}

// row makes room at the bottom, and returns the y of its middle.
func (p *picture) row(height float64) float64 {
	p.Raw("\n")
	p.height += height
	return p.height - height/2
}

func (p *picture) note(text string) { p.paragraph("faint", fontSize, text) }

func (p *picture) paragraph(class string, size float64, text string) {
	room := (pictureWidth - 2*margin) * fontSize / size
	var lines []string
	for word := range strings.FieldsSeq(document.Printable(text)) {
		if last := len(lines) - 1; last >= 0 && textWidth(lines[last]+" "+word) <= room {
			lines[last] += " " + word
		} else {
			lines = append(lines, fit(word, room))
		}
	}
	for _, line := range lines {
		p.text("start "+class, margin, p.row(1.4*size), line)
	}
}

// box fills a rectangle around a y, and writes into it the first caption that fits.
func (p *picture) box(class string, x, y, width, height float64, captions ...string) {
	p.rect(class, x, y-height/2, width, height)
	for _, caption := range captions {
		if textWidth(caption) <= width {
			p.text("on-"+class, x+width/2, y, caption)
			return
		}
	}
}

func (p *picture) write(out io.Writer) error {
	// A background of its own keeps the picture legible on a dark site.
	const frame = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%.0[2]f" viewBox="0 0 %[1]d %.0[2]f">
<style>%[3]s</style>
<rect width="100%%" height="100%%" fill="#fff"/>%[4]s
</svg>
`
	// Git may have changed the line ends of the style sheet, and the bytes must be the same on every machine.
	_, err := fmt.Fprintf(out, frame, pictureWidth, p.height+margin, strings.ReplaceAll(styles, "\r", ""), p.String())
	return err
}
