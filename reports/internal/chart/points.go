package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// onAxes is a body with two axes, which takes what room it is given.
type onAxes struct{}

func (onAxes) extent(_ *sheet, width vg.Length) (least vg.Point, best vg.Length) {
	return vg.Point{Y: 12 * typeSize}, min(usualHeight, 0.6*width)
}

// Cloud is some points under one name, and perhaps a curve through them.
type Cloud struct {
	Name  string
	X, Y  []float64
	Curve func(x float64) float64
}

const markRadius vg.Length = 7

// With the six colours, these make thirty marks that differ. All are solid: outlines vanish on a projector.
var shapes = []draw.GlyphDrawer{
	draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{},
	polygon{{Y: 1.2}, {X: 1}, {Y: -1.2}, {X: -1}}, polygon{{X: -1, Y: 0.7}, {X: 1, Y: 0.7}, {Y: -1.1}},
}

func (s *sheet) markOf(series int) draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.seriesColor(series), Radius: markRadius, Shape: shapes[series%len(shapes)]}
}

type polygon []vg.Point

func (p polygon) DrawGlyph(canvas *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	corners := make([]vg.Point, len(p))
	for i, corner := range p {
		corners[i] = at.Add(corner.Scale(style.Radius))
	}
	canvas.FillPolygon(style.Color, corners)
}

type points struct {
	onAxes
	clouds []Cloud
}

// Points draws clouds. Lone points are named where they lie, and other clouds in the key.
func Points(clouds []Cloud, xLabel, yLabel string) *Chart {
	return &Chart{XLabel: xLabel, YLabel: yLabel, body: &points{clouds: clouds}}
}

func (p *points) namedInPlace() bool {
	const most = 16
	return len(p.clouds) <= most && !slices.ContainsFunc(p.clouds, func(c Cloud) bool { return len(c.X) != 1 })
}

func (p *points) key(s *sheet, _ vg.Length) (entries []keyEntry) {
	for i, cloud := range p.clouds {
		if cloud.Name != "" && !p.namedInPlace() {
			entries = append(entries, keyEntry{cloud.Name, s.markOf(i)})
		}
	}
	return entries
}

func (p *points) paint(s *sheet, canvas draw.Canvas) {
	const headroom = 1.08
	axes := s.newPlot(true, true)
	axes.X.Min, axes.X.Max = 0, 1
	var costs []float64
	for _, cloud := range p.clouds {
		axes.X.Max = max(axes.X.Max, headroom*slices.Max(cloud.X))
		costs = append(costs, cloud.Y...)
	}
	s.spanCosts(&axes.Y, costs, headroom)
	area, at := s.drawAxes(axes, canvas, 0, 0, 0)
	labels := &labeller{area: area}
	for i, cloud := range p.clouds {
		if cloud.Curve != nil {
			area.StrokeLines(draw.LineStyle{Color: s.seriesColor(i), Width: 2}, area.ClipLinesXY(cloud.trace(at))...)
		}
		for j := range cloud.X {
			labels.avoidMark(at(cloud.X[j], cloud.Y[j]))
		}
	}
	for i, cloud := range p.clouds {
		if cloud.Name != "" && p.namedInPlace() {
			labels.name(s, at(cloud.X[0], cloud.Y[0]), cloud.Name)
		}
		for j := range cloud.X {
			area.DrawGlyphNoClip(s.markOf(i), at(cloud.X[j], cloud.Y[j]))
		}
	}
}

func (c Cloud) trace(at func(x, y float64) vg.Point) (line []vg.Point) {
	const samples = 100
	from, to := slices.Min(c.X), slices.Max(c.X)
	for i := range samples + 1 {
		x := from + (to-from)*float64(i)/samples
		line = append(line, at(x, c.Curve(x)))
	}
	return line
}
