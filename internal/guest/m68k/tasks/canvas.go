package tasks

import (
	"image"
	"math"

	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

const white = 0xffffff

var smallest = image.Pt(640, 480)

// canvas draws as EASy68K 5.16 does: a line has both its ends, and a shape both its corners.
type canvas struct {
	size          image.Point
	pixels, shown []uint32 // nil while black; shown is what the window has while drawing is buffered
	buffered      bool
	painted       int

	pen, fill, ink uint32
	width          int
	mode           uint8
	position       image.Point
}

// mixes are the drawing modes, as truth tables: bit 2p+s is the result for a bit p of the pen and s of the screen.
var mixes = [16]uint8{
	0b0000, 0b1111, 0b1010, 0b0101, 0b1100, 0b0011, 0b1101, 0b0100,
	0b1011, 0b0010, 0b1110, 0b0001, 0b1000, 0b0111, 0b0110, 0b1001,
}

const copyPen = 4

func newCanvas() canvas {
	return canvas{size: smallest, pen: white, ink: white, width: 1, mode: copyPen}
}

func (c *canvas) bounds() image.Rectangle { return image.Rectangle{Max: c.size} }

func (c *canvas) resize(size image.Point) {
	c.size, c.pixels, c.shown = size, nil, nil
}

func (c *canvas) at(p image.Point) uint32 {
	if c.pixels == nil || !p.In(c.bounds()) {
		return 0
	}
	return c.pixels[p.Y*c.size.X+p.X]
}

func (c *canvas) put(p image.Point, pixel uint32) {
	c.painted++
	if !p.In(c.bounds()) {
		return
	}
	if c.pixels == nil {
		c.pixels = make([]uint32, c.size.X*c.size.Y)
		c.painted += len(c.pixels)
	}
	c.pixels[p.Y*c.size.X+p.X] = pixel
}

// paint mixes a colour with the screen's, as the mode says.
func (c *canvas) paint(p image.Point, pen uint32) {
	if c.mode != copyPen {
		screen, mixed := c.at(p), uint32(0)
		for bit, term := range [...]uint32{^pen & ^screen, ^pen & screen, pen & ^screen, pen & screen} {
			mixed |= term * uint32(mixes[c.mode]>>bit&1)
		}
		pen = mixed & white
	}
	c.put(p, pen)
}

// each visits the pixels of a rectangle that are on the screen.
func (c *canvas) each(r image.Rectangle, visit func(image.Point)) {
	r = r.Intersect(c.bounds())
	c.painted += r.Dx() * r.Dy()
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			visit(image.Pt(x, y))
		}
	}
}

// line is as wide as the pen across its longer direction.
func (c *canvas) line(from, to image.Point) {
	c.position = to
	d := to.Sub(from)
	steps, across := max(d.X, -d.X, d.Y, -d.Y), image.Pt(0, 1)
	if max(d.X, -d.X) < steps {
		across = image.Pt(1, 0)
	}
	for i := range steps + 1 {
		along := func(length int) int { return int(math.Round(float64(length) * float64(i) / float64(max(steps, 1)))) }
		for offset := range c.width {
			c.paint(from.Add(image.Pt(along(d.X), along(d.Y))).Add(across.Mul(offset-c.width/2)), c.pen)
		}
	}
}

func rectangle(r image.Rectangle, p image.Point) bool { return p.In(r) }

func ellipse(r image.Rectangle, p image.Point) bool {
	x, y := float64(2*p.X+1-r.Min.X-r.Max.X)/float64(r.Dx()), float64(2*p.Y+1-r.Min.Y-r.Max.Y)/float64(r.Dy())
	return p.In(r) && float64(x*x)+float64(y*y) <= 1 // the conversions forbid a fused multiply, which some hosts would use
}

// shape draws the outline with the pen, centred on the shape's edge.
func shape(holds func(image.Rectangle, image.Point) bool, filled bool) func(*canvas, image.Point, image.Point) {
	return func(c *canvas, corner, opposite image.Point) {
		outer := image.Rectangle{Min: corner, Max: opposite}.Canon()
		outer.Max = outer.Max.Add(image.Pt(1, 1))
		outer = outer.Inset(-(c.width / 2))
		inner := outer.Inset(c.width)
		c.each(outer, func(p image.Point) {
			switch {
			case !holds(outer, p):
			case !holds(inner, p):
				c.paint(p, c.pen)
			case filled:
				c.paint(p, c.fill)
			}
		})
	}
}

// flood fills the area that has the colour of its starting point.
func (c *canvas) flood(start, _ image.Point) {
	old := c.at(start)
	for work := []image.Point{start}; len(work) > 0 && old != c.fill; {
		p := work[len(work)-1]
		work = work[:len(work)-1]
		if p.In(c.bounds()) && c.at(p) == old {
			c.put(p, c.fill)
			work = append(work, image.Pt(p.X-1, p.Y), image.Pt(p.X+1, p.Y), image.Pt(p.X, p.Y-1), image.Pt(p.X, p.Y+1))
		}
	}
}

// text writes on a background of the fill colour, from its top left corner.
func (c *canvas) text(corner image.Point, text []byte) {
	const width, height = 8, 16
	face := basicfont.Face7x13
	c.painted += len(text)
	for _, character := range text {
		glyph, mask, origin, _, ok := face.Glyph(fixed.P(corner.X, corner.Y+face.Ascent+1), rune(character))
		c.each(image.Rectangle{Min: corner, Max: corner.Add(image.Pt(width, height))}, func(p image.Point) {
			c.put(p, c.fill)
			if inMask := p.Sub(glyph.Min).Add(origin); ok && p.In(glyph) {
				if _, _, _, alpha := mask.At(inMask.X, inMask.Y).RGBA(); alpha > 0 {
					c.put(p, c.ink)
				}
			}
		})
		corner.X += width
	}
}
