package chart

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"perf/internal/source"
)

// Number writes a number with commas between its thousands, and one decimal place unless it is whole.
// Below 1 it keeps two figures, so that nothing shows as 0 which is not.
func Number(x float64) string {
	if x > 0 && x < 1 {
		places := min(1-int(math.Floor(math.Log10(x))), 9)
		return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.*f", places, x), "0"), ".")
	}
	return source.Grouped(strings.TrimSuffix(fmt.Sprintf("%.1f", x), ".0"))
}

func (s *sheet) newPlot(gridAcross, gridUp bool) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = s.XLabel, s.YLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Tick.Label.Color, axis.Tick.Label.Font = s.quiet, s.plain(noteSize).Font
		axis.Color, axis.Tick.Color = s.quiet, s.quiet
		axis.Padding = 0
		axis.Tick.Length = gap / 2
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	grid := &plotter.Grid{}
	if gridAcross {
		grid.Horizontal = draw.LineStyle{Color: s.rule, Width: 1}
	}
	if gridUp {
		grid.Vertical = draw.LineStyle{Color: s.rule, Width: 1}
	}
	p.Add(grid)
	return p
}

// drawAxes returns the area within them, and where a pair of values lies in it. The plot takes the canvas less some margins.
// Its labels are written here, since they may be longer than it is, and gonum would shrink it or let them leave the page.
func (s *sheet) drawAxes(p *plot.Plot, canvas draw.Canvas, left, right, top vg.Length) (area draw.Canvas, at func(x, y float64) vg.Point) {
	const leading = 1.15 * typeSize
	style := aligned(s.plain(typeSize), draw.XCenter)
	below, beside := wrap(p.X.Label.Text, style, canvas.Size().X, 2), wrap(p.Y.Label.Text, style, canvas.Size().Y, 2)
	p.X.Label.Text, p.Y.Label.Text = "", ""
	plotted := draw.Crop(canvas, left+vg.Length(len(beside))*(leading+gap/2), -right, vg.Length(len(below))*leading+gap/4, -top)
	p.Draw(plotted)
	area = p.DataCanvas(plotted)
	for i, line := range below {
		half := style.Width(line) / 2
		x := max(canvas.Min.X+half, min(area.Center().X, canvas.Max.X-half))
		write(canvas, style, vg.Point{X: x, Y: canvas.Min.Y + (vg.Length(len(below)-i)-0.7)*leading}, line)
	}
	for i, line := range beside {
		y := min(area.Center().Y, canvas.Max.Y-style.Width(line)/2)
		canvas.Push()
		canvas.Rotate(math.Pi / 2)
		write(canvas, style, vg.Point{X: y, Y: -canvas.Min.X - (vg.Length(i)+0.4)*leading}, line)
		canvas.Pop()
	}
	across, up := p.Transforms(&area)
	return area, func(x, y float64) vg.Point { return vg.Point{X: across(max(x, p.X.Min)), Y: up(max(y, p.Y.Min))} }
}

// spanCosts gives the axis of cost its range: from 0, or if it is logarithmic from the power of ten below the least.
func (s *sheet) spanCosts(axis *plot.Axis, costs []float64, headroom float64) {
	least, most := math.Inf(1), 0.0
	for _, cost := range costs {
		if cost > 0 {
			least, most = min(least, cost), max(most, cost)
		}
	}
	switch {
	case most == 0:
		axis.Min, axis.Max = 0, 1
	case s.Log:
		axis.Min = math.Pow(10, math.Floor(math.Log10(least/1.5)))
		axis.Max = axis.Min * math.Pow(max(most/axis.Min, 10), headroom)
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(powerTicks)
		axis.Label.Text += " (log scale)"
	default:
		axis.Min, axis.Max = 0, headroom*most
	}
}

// roundStep returns a step of 1, 2 or 5 times a power of ten that cuts a span into at most so many parts. It is at least 1.
func roundStep(span float64, parts int) float64 {
	power := math.Pow(10, math.Floor(math.Log10(math.Max(span/float64(parts), 1))))
	for _, factor := range []float64{1, 2, 5} {
		if span/(factor*power) <= float64(parts) {
			return factor * power
		}
	}
	return 10 * power
}

func roundTicks(least, most float64) (ticks []plot.Tick) {
	parts := 5
	if most >= 1e5 && most < 1e6 { // the longest labels
		parts = 4
	}
	step := roundStep(most-least, parts)
	if most < 1 {
		step = roundStep(1000*(most-least), parts) / 1000
	}
	for value := math.Abs(math.Ceil(least/step)) * step; value <= most; value += step {
		label := Number(value)
		if most >= 1e6 && value != 0 && step >= 1e5 {
			label = Number(value/1e6) + " M"
		}
		ticks = append(ticks, plot.Tick{Value: value, Label: label})
	}
	return ticks
}

func powerTicks(least, most float64) (ticks []plot.Tick) {
	for value := least; value <= most; value *= 10 {
		label := Number(value)
		if value >= 1e6 {
			label = Number(value/1e6) + " M"
		}
		ticks = append(ticks, plot.Tick{Value: value, Label: label})
	}
	return ticks
}
