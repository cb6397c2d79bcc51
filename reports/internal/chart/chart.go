// Package chart draws with gonum/plot, in one style: large type, few lines, and names beside the things that they name,
// so that no reader has to tell colours apart. It knows nothing of results.
package chart

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Chart is a figure with a title above it and, for what could not be named in place, a key below.
type Chart struct {
	Title, XLabel, YLabel string
	Look

	body body
}

// Look is how a chart is drawn, whatever it shows.
type Look struct {
	Slide bool // 16:9, with type as large as fits
	Dark  bool
	Log   bool // a logarithmic axis of cost
}

// body is what tells one kind of chart from another.
type body interface {
	// extent returns the room that it needs if it is given a width, and the height at which it looks best.
	extent(s *sheet, width vg.Length) (least vg.Point, best vg.Length)

	// key may depend on the width, since a name that fits in place needs no entry.
	key(s *sheet, width vg.Length) []keyEntry

	paint(s *sheet, canvas draw.Canvas)
}

type keyEntry struct {
	name  string
	glyph draw.GlyphStyle
}

// Type has one size throughout. A slide makes it larger by being narrower, and is then scaled up to the screen.
const (
	usualWidth  vg.Length = 960
	pageWidth   vg.Length = 600
	slideWidth  vg.Length = 720
	usualHeight vg.Length = 440
	margin      vg.Length = 20
	typeSize    vg.Length = 20
	noteSize              = 0.85 * typeSize
	gap                   = typeSize / 2
	keyRow                = 1.4 * typeSize

	pixelsAcross = 1920 // of a slide as a PNG
)

// sheet is a chart laid out at one size.
type sheet struct {
	*Chart
	theme
	size        vg.Point
	dotsPerInch int
	titleSize   vg.Length
	title       []string
	entries     []keyEntry
	places      []vg.Point // of those, from the key's top left
	keyHeight   vg.Length
}

// layOut gives a chart a width. It returns the least size that it could have, and gives it the best.
func (c *Chart) layOut(width vg.Length) (s *sheet, least vg.Point) {
	s = &sheet{Chart: c, theme: light, dotsPerInch: 144, titleSize: 1.4 * typeSize}
	if c.Dark {
		s.theme = dark
	}
	if c.Slide {
		s.titleSize = 1.3 * typeSize * width / slideWidth
	}
	inner := width - 2*margin
	s.title = wrap(c.Title, s.bold(s.titleSize), inner, 3)
	s.layKey(c.body.key(s, inner), inner)
	least, best := c.body.extent(s, inner)
	around := vg.Point{X: 2 * margin, Y: 2*margin + s.titleHeight() + s.keyHeight}
	s.size = vg.Point{X: width, Y: best + around.Y}
	return s, least.Add(around)
}

// fitted lays a chart out as wide as is usual, or as it must be.
func (c *Chart) fitted(usual vg.Length) *sheet {
	if c.Slide {
		return c.onSlide()
	}
	s, least := c.layOut(usual)
	if least.X > usual {
		s, _ = c.layOut(least.X)
	}
	return s
}

// onSlide widens the sheet, and so shrinks the type, until all fits. Each width that it tries is a whole number of dots an inch.
func (c *Chart) onSlide() *sheet {
	const pointsPerInch, coarsest = 72, 12
	for dots := int(pixelsAcross * pointsPerInch / slideWidth); ; dots -= 4 {
		width := pixelsAcross * pointsPerInch / vg.Length(dots)
		s, least := c.layOut(width)
		s.size.Y = width * 9 / 16
		s.dotsPerInch = dots
		if least.X <= s.size.X && least.Y <= s.size.Y || dots <= coarsest {
			return s
		}
	}
}

// SlideType returns the size of the type in points, on the usual slide of 960 by 540.
func (c *Chart) SlideType() float64 { return float64(typeSize * usualWidth / c.onSlide().size.X) }

func (s *sheet) layKey(entries []keyEntry, width vg.Length) {
	style := s.plain(noteSize)
	var at vg.Point
	for _, entry := range entries {
		entry.name = fit(entry.name, style, width-2*typeSize)
		needs := style.Width(entry.name) + 2.2*typeSize
		if at.X > 0 && at.X+needs > width+typeSize {
			at = vg.Point{Y: at.Y + keyRow}
		}
		s.entries = append(s.entries, entry)
		s.places = append(s.places, at)
		s.keyHeight = at.Y + keyRow + gap/2
		at.X += needs
	}
}

func (s *sheet) titleHeight() vg.Length {
	if len(s.title) == 0 {
		return 0
	}
	return vg.Length(len(s.title))*1.2*s.titleSize + gap
}

func (s *sheet) draw(canvas vg.CanvasSizer) {
	page := draw.Crop(draw.New(canvas), margin, -margin, margin, -margin)
	for i, line := range s.title {
		write(page, s.bold(s.titleSize), vg.Point{X: page.Min.X, Y: page.Max.Y - (1.2*vg.Length(i)+0.4)*s.titleSize}, line)
	}
	for i, entry := range s.entries {
		at := vg.Point{X: page.Min.X + s.places[i].X + gap, Y: page.Min.Y + s.keyHeight - s.places[i].Y - 0.8*keyRow}
		page.DrawGlyphNoClip(entry.glyph, at)
		write(page, s.plain(noteSize), at.Add(vg.Point{X: 1.5 * gap}), entry.name)
	}
	s.body.paint(s, draw.Crop(page, 0, 0, s.keyHeight, -s.titleHeight()))
}

func fill(canvas draw.Canvas, color color.Color, left, right, middle, height vg.Length) {
	canvas.SetColor(color)
	canvas.Fill(vg.Rectangle{Min: vg.Point{X: left, Y: middle - height/2}, Max: vg.Point{X: right, Y: middle + height/2}}.Path())
}

func swatch(name string, color color.Color) keyEntry {
	return keyEntry{name, draw.GlyphStyle{Color: color, Radius: 9, Shape: draw.BoxGlyph{}}}
}
