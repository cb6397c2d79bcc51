package chart

import (
	"image/color"
	"math"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// theme is the colours that depend on the background.
type theme struct {
	paper, ink, quiet, rule color.Color
	muted                   color.Color // for what is not highlighted
	warm, cool              color.Color // bars that have text on them
	accent                  color.Color // text and marks that go with warm
	series                  []color.Color
}

// The series have Okabe and Ito's colours, in an order in which dark and pale alternate.
var (
	light = theme{
		paper: color.White, ink: Color(0x1b1b1b), quiet: Color(0x5f6670), rule: color.NRGBA{0x80, 0x80, 0x80, 0x50},
		muted: Color(0xd3d6da), warm: Color(0xf7ab6b), cool: Color(0xcfe3f3), accent: Color(0xb84a00),
		series: []color.Color{Color(0x0072b2), Color(0xe69f00), Color(0x007a59), Color(0xcc79a7), Color(0xb84a00), Color(0x56b4e9)},
	}
	dark = theme{
		paper: Color(0x14171c), ink: Color(0xf0f2f4), quiet: Color(0xa9b1bb), rule: light.rule,
		muted: Color(0x3d444e), warm: Color(0xa8480a), cool: Color(0x24405a), accent: Color(0xffa45c),
		series: []color.Color{Color(0x3d9bd9), Color(0xf5c04a), Color(0x1fae85), Color(0xe6a3c8), Color(0xe8702a), Color(0xa5d8f5)},
	}
)

func (t theme) seriesColor(i int) color.Color { return t.series[i%len(t.series)] }

// Color makes a colour of 0xRRGGBB.
func Color(rgb uint32) color.Color {
	return color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff}
}

// Luminance is how bright a colour is in grey print, from 0 to 1, as WCAG defines it.
func Luminance(c color.Color) float64 {
	linear := func(channel uint32) float64 {
		v := float64(channel) / 0xffff
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	r, g, b, _ := c.RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

// inkOn is never the theme's ink, which a web page replaces by its own.
func inkOn(background color.Color) color.Color {
	const equalContrast = 0.19
	if Luminance(background) > equalContrast {
		return Color(0x111111)
	}
	return color.White
}

func (t theme) plain(size vg.Length) text.Style {
	return text.Style{Color: t.ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

func (t theme) bold(size vg.Length) text.Style { return emboldened(t.plain(size)) }

func (t theme) mono(size vg.Length) text.Style {
	style := t.plain(size)
	style.Font.Variant = "Mono"
	return style
}

func emboldened(style text.Style) text.Style {
	style.Font.Weight = xfont.WeightBold
	return style
}

func colored(style text.Style, color color.Color) text.Style {
	style.Color = color
	return style
}

func aligned(style text.Style, align text.XAlignment) text.Style {
	style.XAlign = align
	return style
}

// halfCapital is half the height of a capital, as a share of the type's size.
const halfCapital = 0.34

// write centres text on a height by its capitals, so that different sizes and faces line up. It returns where the text ends.
func write(canvas draw.Canvas, style text.Style, at vg.Point, words string) vg.Length {
	width := style.Width(words)
	at.X += vg.Length(style.XAlign) * width
	if words != "" {
		canvas.SetColor(style.Color)
		canvas.FillString(font.DefaultCache.Lookup(style.Font, style.Font.Size), at.Sub(vg.Point{Y: halfCapital * style.Font.Size}), words)
	}
	return at.X + width
}

// fit shortens text in the middle, where names that share a folder or an extension differ least.
func fit(s string, style text.Style, room vg.Length) string {
	letters := []rune(s)
	for kept := min(len(letters), 200); style.Width(s) > room && kept > 2; kept-- {
		s = string(letters[:kept/2]) + "…" + string(letters[len(letters)-kept/2:])
	}
	return s
}

// wrap breaks text between words. Only what is too much for the last line is cut.
func wrap(s string, style text.Style, room vg.Length, mostLines int) (lines []string) {
	for word := range strings.FieldsSeq(s) {
		last := len(lines) - 1
		if last >= 0 && (len(lines) == mostLines || style.Width(lines[last]+" "+word) <= room) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	for i, line := range lines {
		lines[i] = fit(line, style, room)
	}
	return lines
}
