// Package chart draws with gonum/plot, in one style: large type, few lines, and colours that colour-blind readers can tell apart.
// It knows nothing of results.
package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"math"
	"regexp"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Chart is a figure with a title above it and a key below.
type Chart struct {
	Title, XLabel, YLabel string

	plot   *plot.Plot
	key    []keyEntry
	paint  func(draw.Canvas) // in place of a plot, for a figure with no axes
	width  vg.Length
	height vg.Length // of the plot alone
}

type keyEntry struct {
	name  string
	glyph draw.GlyphStyle
}

// A slide of 16:9.
const (
	usualWidth  vg.Length = 960
	usualHeight vg.Length = 440
	margin      vg.Length = 20
	typeSize    vg.Length = 20
	keyRow                = 1.5 * typeSize
)

var (
	ink      = color.RGBA{0x1b, 0x1b, 0x1b, 0xff}
	quietInk = Color(0x777777)
	rule     = color.NRGBA{0x80, 0x80, 0x80, 0x50}
)

// Color makes a colour of 0xRRGGBB.
func Color(rgb uint32) color.Color {
	return color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff}
}

// Okabe and Ito's palette, without its black and yellow.
var palette = []color.Color{Color(0x0072b2), Color(0xd55e00), Color(0x009e73), Color(0xcc79a7), Color(0xe69f00), Color(0x56b4e9)}

func lettering(size vg.Length) text.Style {
	return text.Style{Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

func newChart(xLabel, yLabel string) *Chart {
	p := plot.New()
	p.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		for _, style := range []*text.Style{&axis.Label.TextStyle, &axis.Tick.Label} {
			style.Color, style.Font = ink, lettering(typeSize).Font
		}
		axis.Color, axis.Tick.Color, axis.Label.Padding, axis.Padding = ink, ink, typeSize/2, 0
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	return &Chart{XLabel: xLabel, YLabel: yLabel, plot: p, width: usualWidth, height: usualHeight}
}

func (c *Chart) addGrid(vertical, horizontal bool) {
	grid := &plotter.Grid{}
	if vertical {
		grid.Vertical = draw.LineStyle{Color: rule, Width: 1}
	}
	if horizontal {
		grid.Horizontal = draw.LineStyle{Color: rule, Width: 1}
	}
	c.plot.Add(grid)
}

// roundStep returns a step of 1, 2 or 5 times a power of ten that cuts a span into at most so many parts.
func roundStep(span float64, parts int) float64 {
	power := math.Pow(10, math.Floor(math.Log10(math.Max(span/float64(parts), 1))))
	for _, factor := range []float64{1, 2, 5} {
		if span/(factor*power) <= float64(parts) {
			return factor * power
		}
	}
	return 10 * power
}

func roundTicks(least, most float64) []plot.Tick {
	step := roundStep(most-least, 5)
	var ticks []plot.Tick
	for value := math.Abs(math.Ceil(least/step)) * step; value <= most; value += step {
		label := Number(value)
		if most >= 1e6 && value != 0 && step >= 1e5 {
			label = Number(value/1e6) + " M"
		}
		ticks = append(ticks, plot.Tick{Value: value, Label: label})
	}
	return ticks
}

// Number writes a number with commas between its thousands, and one decimal place unless it is whole.
func Number(x float64) string {
	whole, tenths, _ := strings.Cut(fmt.Sprintf("%.1f", x), ".")
	if whole = Grouped(whole); tenths == "0" {
		return whole
	}
	return whole + "." + tenths
}

// Grouped puts commas between the thousands of a whole number.
func Grouped(digits string) string {
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// fit shortens text in the middle, where names that share a folder or an extension differ least.
func fit(s string, style text.Style, room vg.Length) string {
	letters := []rune(s)
	for kept := min(len(letters), 200); style.Width(s) > room && kept > 2; kept-- {
		s = string(letters[:kept/2]) + "…" + string(letters[len(letters)-kept/2:])
	}
	return s
}

// layKey places the key's entries in rows, from the top left.
func (c *Chart) layKey() (places []vg.Point, height vg.Length) {
	var at vg.Point
	for i := range c.key {
		c.key[i].name = fit(c.key[i].name, lettering(typeSize), c.width-6*margin)
		needs := lettering(typeSize).Width(c.key[i].name) + 2.4*typeSize
		if at.X > 0 && at.X+needs > c.width-2*margin {
			at = vg.Point{Y: at.Y + keyRow}
		}
		places, height = append(places, at), at.Y+keyRow+margin/2
		at.X += needs
	}
	return places, height
}

func (c *Chart) titleHeight() vg.Length {
	if c.Title == "" {
		return 0
	}
	return 2.6 * typeSize
}

func (c *Chart) size() (w, h vg.Length) {
	_, keyHeight := c.layKey()
	return c.width, c.titleHeight() + c.height + keyHeight + 2*margin
}

func (c *Chart) draw(canvas vg.CanvasSizer) {
	page := draw.Crop(draw.New(canvas), margin, -2*margin, margin, -margin)
	places, keyHeight := c.layKey()
	if heading := lettering(1.4 * typeSize); c.Title != "" {
		heading.YAlign = draw.YTop
		page.FillText(heading, vg.Point{X: page.Min.X, Y: page.Max.Y}, fit(c.Title, heading, c.width-2*margin))
	}
	label := lettering(typeSize)
	label.YAlign = draw.YCenter
	for i, entry := range c.key {
		at := vg.Point{X: page.Min.X + places[i].X + typeSize/2, Y: page.Min.Y + keyHeight - places[i].Y - keyRow}
		page.DrawGlyphNoClip(entry.glyph, at)
		page.FillText(label, at.Add(vg.Point{X: 0.8 * typeSize, Y: 2}), entry.name)
	}
	body := draw.Crop(page, 0, 0, keyHeight, -c.titleHeight())
	if c.paint != nil {
		c.paint(body)
		return
	}
	c.plot.X.Label.Text, c.plot.Y.Label.Text = c.XLabel, c.YLabel
	c.plot.Draw(body)
}

// Formats lists what Write can make.
var Formats = []string{"svg", "png", "pdf"}

// Write draws the chart on white.
func (c *Chart) Write(to io.Writer, format string) error {
	var canvas vg.CanvasWriterTo
	switch w, h := c.size(); format {
	case "svg":
		_, err := io.WriteString(to, c.svg(true))
		return err
	case "png":
		const dotsPerInch = 144
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(dotsPerInch))}
	default:
		canvas = vgpdf.New(w, h)
	}
	c.draw(canvas)
	_, err := canvas.WriteTo(to)
	return err
}

func (c *Chart) svg(white bool) string {
	canvas := vgsvg.New(c.size())
	if white {
		canvas.SetColor(color.White)
		canvas.Fill(draw.New(canvas).Path())
	}
	c.draw(canvas)
	var out bytes.Buffer
	_, _ = canvas.WriteTo(&out) // a buffer takes anything
	return svgFonts.Replace(out.String())
}

// Arial and Courier New have the same widths as ours, and nearly everyone has one or the other.
var svgFonts = strings.NewReplacer(
	"font-family:Liberation Sans;", "font-family:Liberation Sans,Arial,sans-serif;",
	"font-family:Liberation Mono;", "font-family:Liberation Mono,Courier New,monospace;")

// PageWidth is the width in pixels at which its type is about as large as a web page's.
func (c *Chart) PageWidth() float64 { return 0.8 * float64(c.width) }

var (
	svgPreamble = regexp.MustCompile(`(?s)^.*?<svg [^>]*?(viewBox="[^"]*")[^>]*>`)
	svgInk      = strings.NewReplacer("fill:#1B1B1B", "fill:currentColor", "stroke:#1B1B1B", "stroke:currentColor")
)

// Inline returns SVG for a web page: as wide as its place, with no background, and in the colour of the page's text.
func (c *Chart) Inline() string {
	drawn := c.svg(false)
	preamble := svgPreamble.FindStringSubmatch(drawn)
	return `<svg role="img" ` + preamble[1] + ">" + svgInk.Replace(drawn[len(preamble[0]):])
}
