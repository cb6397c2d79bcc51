package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Curve has a value for each of a chart's steps. NaN leaves one out.
type Curve struct {
	Name   string
	Values []float64
}

type curves struct {
	onAxes
	steps  []string
	curves []Curve
	suffix string
}

// Curves draws values over evenly spaced steps, such as sizes that double. Each value is written by its point, with a suffix.
func Curves(steps []string, list []Curve, xLabel, yLabel, suffix string) *Chart {
	return &Chart{XLabel: xLabel, YLabel: yLabel, body: &curves{steps: steps, curves: list, suffix: suffix}}
}

// namesAtEnds reports whether there is room to name each curve where it ends.
func (c *curves) namesAtEnds() bool {
	const most = 4
	return len(c.curves) > 1 && len(c.curves) <= most
}

func (c *curves) key(s *sheet, _ vg.Length) (entries []keyEntry) {
	if len(c.curves) == 1 || c.namesAtEnds() {
		return nil
	}
	for i, curve := range c.curves {
		entries = append(entries, keyEntry{curve.Name, s.markOf(i)})
	}
	return entries
}

// endName is a curve's name, and the height at which that curve ends.
type endName struct {
	curve int
	lines []string
	y     vg.Length
}

func (c *curves) paint(s *sheet, canvas draw.Canvas) {
	var names []endName
	var values []float64
	var right vg.Length
	for i, curve := range c.curves {
		values = append(values, curve.Values...)
		names = append(names, endName{curve: i, lines: wrap(curve.Name, s.plain(typeSize), 0.27*canvas.Size().X, 2)})
		for _, line := range names[i].lines {
			if c.namesAtEnds() {
				right = max(right, s.plain(typeSize).Width(line)+3*gap)
			}
		}
	}
	p := s.newPlot(false, false)
	p.NominalX(c.steps...)
	p.X.Padding, p.Y.Padding = 0, 0
	p.X.Width = 0.5
	p.X.Tick.Label.Color, p.X.Tick.Label.Font = s.ink, s.plain(typeSize).Font
	p.X.Min, p.X.Max = -0.5, float64(len(c.steps))-0.5
	s.spanCosts(&p.Y, values, 1.12)
	ticker := p.Y.Tick.Marker
	p.Y.Tick.Marker = plot.TickerFunc(func(least, most float64) []plot.Tick {
		ticks := ticker.Ticks(least, most)
		for i := range ticks {
			ticks[i].Label += c.suffix
		}
		return ticks
	})
	area, at := s.drawAxes(p, canvas, 0, right, 0)
	labels := &labeller{area: area}
	for i, curve := range c.curves {
		var points []vg.Point
		for step, value := range curve.Values {
			if !math.IsNaN(value) {
				points = append(points, at(float64(step), value))
			}
		}
		area.StrokeLines(draw.LineStyle{Color: s.seriesColor(i), Width: 3}, points)
		for j, point := range points {
			area.DrawGlyphNoClip(s.markOf(i), point)
			labels.avoidMark(point)
			labels.avoidLine(points[max(0, j-1)], point)
			names[i].y = point.Y
		}
	}
	c.writeValues(s, labels, at)
	if c.namesAtEnds() {
		writeEndNames(s, area, names)
	}
}

// writeValues writes a value that curves share once, and leaves out one that has no room.
func (c *curves) writeValues(s *sheet, labels *labeller, at func(x, y float64) vg.Point) {
	for step := range c.steps {
		var values []float64
		for _, curve := range c.curves {
			if !math.IsNaN(curve.Values[step]) {
				values = append(values, curve.Values[step])
			}
		}
		slices.Sort(values)
		for _, value := range slices.Backward(slices.CompactFunc(values, func(x, y float64) bool { return Number(x) == Number(y) })) {
			labels.label(s.plain(noteSize), at(float64(step), value), Number(value)+c.suffix, aboveFirst, markRadius+3)
		}
	}
}

// writeEndNames goes from the bottom up, and lifts a name that would meet the one below.
func writeEndNames(s *sheet, area draw.Canvas, names []endName) {
	const leading = 1.1 * typeSize
	slices.SortStableFunc(names, func(x, y endName) int { return cmp.Compare(x.y, y.y) })
	floors := make([]vg.Length, len(names))
	floor := area.Min.Y
	for i, name := range names {
		height := vg.Length(len(name.lines)) * leading
		floors[i] = max(floor, name.y-height/2)
		floor = floors[i] + height + gap/2
	}
	ceiling := area.Max.Y + gap
	for i, name := range slices.Backward(names) {
		top := min(ceiling, floors[i]+vg.Length(len(name.lines))*leading)
		area.DrawGlyphNoClip(s.markOf(name.curve), vg.Point{X: area.Max.X + gap, Y: top - leading/2})
		for _, line := range name.lines {
			write(area, s.plain(typeSize), vg.Point{X: area.Max.X + 2.5*gap, Y: top - leading/2}, line)
			top -= leading
		}
		ceiling = top - gap/2
	}
}
