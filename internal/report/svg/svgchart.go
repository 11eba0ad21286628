// Package svg draws a run as one SVG picture: a lane for each troubled cluster, and a panel for each workload.
// It draws a comparison too.
package svg

import (
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/summary"
)

// Sizes are in points.
const (
	width       vg.Length = 720
	margin      vg.Length = 16
	gutter      vg.Length = 84
	legendWidth vg.Length = 104
	panelHeight vg.Length = 140
	lineHeight  vg.Length = 16
)

// palette is Okabe and Ito's, which colour-blind readers can tell apart. Their vermilion is kept for trouble.
var (
	palette = []color.Color{rgb(0x0072b2), rgb(0x56b4e9), rgb(0x009e73), rgb(0xe69f00), rgb(0xcc79a7), rgb(0xf0e442)}
	trouble = rgb(0xd55e00)
	wash    = rgb(0xfbe3d4)
	ink     = rgb(0x222222)
	grey    = rgb(0x666666)
	pale    = rgb(0xbbbbbb)
)

func rgb(hex uint32) color.Color {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func lettering(size vg.Length, shade color.Color) text.Style {
	return text.Style{Color: shade, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

// fit makes text safe, and cuts it to a width.
func fit(style text.Style, words string, room vg.Length) string {
	words = document.Printable(words)
	for columns := min(document.Width(words), int(room)); style.Width(words) > room && columns > 1; columns-- {
		words = strings.TrimRight(document.Fit(words, columns), " ")
	}
	return words
}

// band is a strip of the picture, across its width.
type band struct {
	height vg.Length
	draw   func(draw.Canvas)
}

// Write draws the same workloads as the terminal's report does.
func Write(out io.Writer, run *outcome.Run) error {
	names := run.ShortNames()
	bands := paragraph(lettering(13, ink), verdictText(summary.Verdict(run, names)))
	bands = append(bands, paragraph(lettering(10, grey), summary.Title(run))...)
	bands = append(bands, stepBand(run))
	bands = append(bands, laneBands(run)...)
	shades := shading{}
	for _, workload := range run.Featured() {
		bands = append(bands, panelBand(run, workload, names[workload], shades))
	}
	return writeBands(out, bands)
}

func writeBands(out io.Writer, bands []band) error {
	height := 2 * margin
	for _, b := range bands {
		height += b.height
	}
	picture := vgsvg.New(width, height)
	page := draw.New(picture)
	// A page of its own keeps the picture legible on a dark site.
	box(page, page.Rectangle, color.White)
	top := height - margin
	for _, b := range bands {
		b.draw(draw.Canvas{Canvas: picture, Rectangle: vg.Rectangle{Min: vg.Point{X: margin, Y: top - b.height}, Max: vg.Point{X: width - margin, Y: top}}})
		top -= b.height
	}
	var encoded strings.Builder
	if _, err := picture.WriteTo(&encoded); err != nil {
		return err
	}
	// The library names only its own font. Arial and Helvetica have the same widths.
	_, err := io.WriteString(out, strings.ReplaceAll(encoded.String(), `style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`))
	return err
}

func verdictText(verdict document.Paragraph) string {
	sentences := make([]string, len(verdict))
	for i, span := range verdict {
		sentences[i] = span.Text
	}
	return strings.Join(sentences, " ")
}

func paragraph(style text.Style, words string) (bands []band) {
	const room = width - 2*margin
	var lines []string
	for word := range strings.FieldsSeq(document.Printable(words)) {
		if last := len(lines) - 1; last >= 0 && style.Width(lines[last]+" "+word) <= room {
			lines[last] += " " + word
		} else {
			lines = append(lines, fit(style, word, room))
		}
	}
	for _, line := range lines {
		bands = append(bands, band{style.Font.Size * 1.4, func(c draw.Canvas) { c.FillText(style, c.Min, line) }})
	}
	return bands
}

func box(c draw.Canvas, r vg.Rectangle, shade color.Color) {
	c.SetColor(shade)
	c.Fill(r.Path())
}
