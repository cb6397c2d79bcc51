package chart

import (
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bar is one row of a bar chart.
type Bar struct {
	Label string
	Parts []Part
	Value string // written at its end
	Note  string // and in small type after that
}

// Part is a stretch of a bar. Named parts are in the key.
type Part struct {
	Name   string
	Length float64
	Color  color.Color // nil for the usual one
}

func (b Bar) length() (sum float64) {
	for _, part := range b.Parts {
		sum += part.Length
	}
	return sum
}

// Rows lie down the page, so that long names and many of them never collide.
func newRows(labels []string, unit string) *Chart {
	const roomy, tight, axis = 64, 34, 80
	c := newChart(unit, "")
	c.height = axis + vg.Length(len(labels))*min(roomy, max(tight, (usualHeight-axis)/vg.Length(len(labels))))
	labels = slices.Clone(labels)
	if len(labels) > 1 && slices.ContainsFunc(labels, func(label string) bool { return lettering(typeSize).Width(label) > labelRoom }) {
		dropSharedWords(labels)
	}
	for i, label := range labels {
		labels[i] = fit(label, lettering(typeSize), labelRoom) + "  "
	}
	slices.Reverse(labels)
	c.addGrid(true, false)
	c.plot.NominalY(labels...)
	c.plot.Y.Padding = 0
	return c
}

// dropSharedWords shortens labels by the words that all start with, and those that all end with.
func dropSharedWords(labels []string) {
	words := make([][]string, len(labels))
	for i, label := range labels {
		words[i] = strings.Fields(label)
	}
	shared := func(word func([]string) string) bool {
		return !slices.ContainsFunc(words, func(w []string) bool { return len(w) < 3 || word(w) != word(words[0]) })
	}
	before, after := "", ""
	for shared(func(w []string) string { return w[len(w)-1] }) {
		for i, w := range words {
			words[i], after = w[:len(w)-1], "…"
		}
	}
	for shared(func(w []string) string { return w[0] }) {
		for i, w := range words {
			words[i], before = w[1:], "…"
		}
	}
	for i, w := range words {
		labels[i] = before + strings.Join(w, " ") + after
	}
}

func (c *Chart) frameRows(rows int, longest float64) {
	c.plot.X.Min, c.plot.X.Max, c.plot.Y.Min, c.plot.Y.Max = 0, max(longest, 1), -0.5, float64(rows)-0.5
}

// Bars draws stacked bars.
func Bars(rows []Bar, unit string) *Chart {
	var labels []string
	longest := 0.0
	for _, row := range rows {
		labels, longest = append(labels, row.Label), max(longest, row.length())
	}
	c := newRows(labels, unit)
	for _, row := range rows {
		for _, part := range row.Parts {
			if part.Name != "" && part.Length > longest/500 && !slices.ContainsFunc(c.key, func(e keyEntry) bool { return e.name == part.Name }) {
				c.key = append(c.key, keyEntry{part.Name, draw.GlyphStyle{Color: part.Color, Radius: typeSize / 2, Shape: draw.BoxGlyph{}}})
			}
		}
	}
	c.plot.Add(bars(rows))
	c.frameRows(len(rows), longest)
	return c
}

type bars []Bar

const (
	noteSize  = 0.8 * typeSize
	noteRoom  = 0.36 * usualWidth
	labelRoom = 0.4 * usualWidth
	gap       = typeSize / 2
)

func (b bars) Plot(canvas draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&canvas)
	value, note := lettering(typeSize), lettering(noteSize)
	value.YAlign, note.YAlign = draw.YCenter, draw.YCenter
	for i, row := range b {
		middle, start := float64(len(b)-1-i), 0.0
		for _, part := range row.Parts {
			if part.Color == nil {
				part.Color = palette[0]
			}
			canvas.SetColor(part.Color)
			canvas.Fill(vg.Rectangle{
				Min: vg.Point{X: x(start), Y: y(middle - 0.36)}, Max: vg.Point{X: x(start + part.Length), Y: y(middle + 0.36)},
			}.Path())
			start += part.Length
		}
		end := vg.Point{X: x(start) + gap, Y: y(middle) + 2}
		canvas.FillText(value, end, row.Value)
		canvas.FillText(note, end.Add(vg.Point{X: value.Width(row.Value) + 1.5*gap}), fit(row.Note, note, noteRoom))
	}
}

// GlyphBoxes keeps room for the text after the bars.
func (b bars) GlyphBoxes(p *plot.Plot) []plot.GlyphBox {
	var widest vg.Length
	for _, row := range b {
		widest = max(widest, lettering(typeSize).Width(row.Value)+min(lettering(noteSize).Width(row.Note), noteRoom))
	}
	return []plot.GlyphBox{{X: p.X.Norm(p.X.Max), Y: 0.5, Rectangle: vg.Rectangle{Max: vg.Point{X: widest + 2*gap, Y: 1}}}}
}

// Boxes draws the range, quartiles and median of each row's values, and writes the median.
func Boxes(labels []string, values [][]float64, unit string) (*Chart, error) {
	c := newRows(labels, unit)
	ends, longest := make(bars, len(labels)), 0.0
	for i, row := range values {
		box, err := plotter.NewBoxPlot(typeSize*1.2, float64(len(labels)-1-i), plotter.Values(row))
		if err != nil {
			return nil, err
		}
		box.Horizontal, box.FillColor, box.Outside, box.AdjLow, box.AdjHigh = true, palette[5], nil, box.Min, box.Max
		box.BoxStyle, box.WhiskerStyle = draw.LineStyle{Color: ink, Width: 1}, draw.LineStyle{Color: ink, Width: 1}
		box.MedianStyle = draw.LineStyle{Color: ink, Width: 3}
		c.plot.Add(box)
		ends[i] = Bar{Parts: []Part{{Length: box.Max, Color: color.Transparent}}, Value: "median " + Number(box.Median)}
		longest = max(longest, box.Max)
	}
	c.plot.Add(ends)
	c.frameRows(len(labels), longest)
	return c, nil
}
