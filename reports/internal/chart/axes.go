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
		axis.Label.TextStyle.Color, axis.Label.TextStyle.Font = s.ink, s.plain(typeSize).Font
		axis.Tick.Label.Color, axis.Tick.Label.Font = s.quiet, s.plain(noteSize).Font
		axis.Color, axis.Tick.Color = s.quiet, s.quiet
		axis.Label.Padding, axis.Padding = gap/2, 0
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

// drawAxes returns the area within them, and where a pair of values lies in it.
func drawAxes(p *plot.Plot, canvas draw.Canvas) (area draw.Canvas, at func(x, y float64) vg.Point) {
	if label := &p.Y.Label; label.TextStyle.Width(label.Text) > canvas.Size().Y-3*typeSize {
		label.Text = strings.Join(wrap(label.Text, label.TextStyle, canvas.Size().Y-3*typeSize, 2), "\n")
	}
	p.Draw(canvas)
	area = p.DataCanvas(canvas)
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
