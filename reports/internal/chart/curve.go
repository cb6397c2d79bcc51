package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Curve has a value for each of a chart's steps. NaN leaves one out.
type Curve struct {
	Name   string
	Values []float64
}

// Curves draws values over evenly spaced steps, such as sizes that double. Each value is written by its point, with a suffix.
func Curves(steps []string, curves []Curve, xLabel, yLabel, suffix string) (*Chart, error) {
	c := newChart(xLabel, yLabel)
	c.addGrid(false, true)
	for i, curve := range curves {
		var points plotter.XYs
		for step, value := range curve.Values {
			if !math.IsNaN(value) {
				points = append(points, plotter.XY{X: float64(step), Y: value})
			}
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return nil, err
		}
		marks.GlyphStyle = draw.GlyphStyle{Color: palette[i%len(palette)], Radius: 7, Shape: shapes[i%len(shapes)]}
		line.LineStyle = draw.LineStyle{Color: marks.Color, Width: 3}
		c.plot.Add(line, marks)
		if len(curves) > 1 {
			c.key = append(c.key, keyEntry{curve.Name, marks.GlyphStyle})
		}
	}
	const headroom = 1.12
	c.plot.Add(curveValues{curves, suffix})
	c.plot.NominalX(steps...)
	c.plot.X.Padding, c.plot.Y.Padding = 0, 0
	c.plot.X.Min, c.plot.X.Max = -0.5, float64(len(steps))-0.5
	c.plot.Y.Min, c.plot.Y.Max = 0, max(1, headroom*c.plot.Y.Max)
	return c, nil
}

type curveValues struct {
	curves []Curve
	suffix string
}

// Plot leaves out a value that would be written over a higher one.
func (v curveValues) Plot(canvas draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&canvas)
	label := lettering(noteSize)
	label.XAlign = draw.XCenter
	for step := range v.curves[0].Values {
		var values []float64
		for _, curve := range v.curves {
			if !math.IsNaN(curve.Values[step]) {
				values = append(values, curve.Values[step])
			}
		}
		slices.Sort(values)
		above := vg.Length(math.Inf(1))
		for _, value := range slices.Backward(values) {
			if above-y(value) > 2.2*noteSize {
				canvas.FillText(label, vg.Point{X: x(float64(step)), Y: y(value) + 12}, Number(value)+v.suffix)
			}
			above = y(value)
		}
	}
}
