package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Cloud is some points under one name, and perhaps a curve through them.
type Cloud struct {
	Name  string
	X, Y  []float64
	Curve func(x float64) float64
}

// With the palette's six colours, these make thirty marks that differ. All are solid: outlines vanish on a projector.
var shapes = []draw.GlyphDrawer{
	draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{},
	polygon{{Y: 1.2}, {X: 1}, {Y: -1.2}, {X: -1}}, polygon{{X: -1, Y: 0.7}, {X: 1, Y: 0.7}, {Y: -1.1}},
}

type polygon []vg.Point

func (p polygon) DrawGlyph(canvas *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	corners := make([]vg.Point, len(p))
	for i, corner := range p {
		corners[i] = at.Add(corner.Scale(style.Radius))
	}
	canvas.FillPolygon(style.Color, corners)
}

// Points draws clouds. Their names go in the key, where they cannot overlap.
func Points(clouds []Cloud, xLabel, yLabel string) (*Chart, error) {
	c := newChart(xLabel, yLabel)
	c.addGrid(true, true)
	for i, cloud := range clouds {
		points := make(plotter.XYs, len(cloud.X))
		for j := range points {
			points[j] = plotter.XY{X: cloud.X[j], Y: cloud.Y[j]}
		}
		scatter, err := plotter.NewScatter(points)
		if err != nil {
			return nil, err
		}
		scatter.GlyphStyle = draw.GlyphStyle{Color: palette[i%len(palette)], Radius: 8, Shape: shapes[i%len(shapes)]}
		c.key = append(c.key, keyEntry{cloud.Name, scatter.GlyphStyle})
		if cloud.Curve != nil {
			scatter.Radius = 5
			c.plot.Add(&plotter.Function{
				F: cloud.Curve, XMin: slices.Min(cloud.X), XMax: slices.Max(cloud.X), Samples: 100,
				LineStyle: draw.LineStyle{Color: scatter.Color, Width: 2},
			})
		}
		c.plot.Add(scatter)
	}
	const headroom = 1.05
	c.plot.X.Min, c.plot.X.Max, c.plot.Y.Min, c.plot.Y.Max = 0, max(1, headroom*c.plot.X.Max), 0, max(1, headroom*c.plot.Y.Max)
	return c, nil
}

// Mark is a value to point out on a histogram.
type Mark struct {
	Name  string
	Value float64
}

// Histogram counts values in bins of a round width. There must be at least one.
func Histogram(values []float64, marks []Mark, unit, things string) *Chart {
	least, most := slices.Min(values), slices.Max(values)
	for _, mark := range marks {
		least, most = min(least, mark.Value), max(most, mark.Value)
	}
	h := &histogram{step: roundStep(max(most-least, most/10), 24)}
	h.start = math.Floor(least/h.step) * h.step
	h.counts = make([]float64, 1+int((most-h.start)/h.step))
	for _, value := range values {
		h.counts[int((value-h.start)/h.step)]++
	}
	c := newChart(unit, things)
	c.addGrid(false, true)
	c.plot.Add(h)
	top := 1.15 * slices.Max(h.counts)
	for i, mark := range marks {
		style := draw.LineStyle{Color: palette[1+i%(len(palette)-1)], Width: 3, Dashes: []vg.Length{8, 5}}
		c.plot.Add(&plotter.Line{XYs: plotter.XYs{{X: mark.Value}, {X: mark.Value, Y: top}}, LineStyle: style})
		c.key = append(c.key, keyEntry{mark.Name + ": " + Number(mark.Value), draw.GlyphStyle{Color: style.Color, Radius: 8, Shape: draw.BoxGlyph{}}})
	}
	c.plot.X.Min, c.plot.X.Max = max(0, h.start-h.step), h.start+h.step*float64(len(h.counts)+1)
	c.plot.Y.Min, c.plot.Y.Max = 0, top
	return c
}

type histogram struct {
	start, step float64
	counts      []float64
}

func (h *histogram) Plot(canvas draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&canvas)
	label := lettering(noteSize)
	label.XAlign = draw.XCenter
	for i, count := range h.counts {
		if count == 0 {
			continue
		}
		left, right := x(h.start+h.step*float64(i))+1, x(h.start+h.step*float64(i+1))-1
		canvas.SetColor(palette[0])
		canvas.Fill(vg.Rectangle{Min: vg.Point{X: left, Y: y(0)}, Max: vg.Point{X: right, Y: y(count)}}.Path())
		canvas.FillText(label, vg.Point{X: (left + right) / 2, Y: y(count) + 4}, Number(count))
	}
}
