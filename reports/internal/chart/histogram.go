package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Mark is a value to point out on a histogram.
type Mark struct {
	Name  string
	Value float64
}

type histogram struct {
	onAxes
	start, step float64
	counts      []float64
	marks       []Mark
}

// Histogram counts values in bins of a round width. There must be at least one.
func Histogram(values []float64, marks []Mark, unit, things string) *Chart {
	least, most := slices.Min(values), slices.Max(values)
	for _, mark := range marks {
		least, most = min(least, mark.Value), max(most, mark.Value)
	}
	h := &histogram{step: roundStep(max(most-least, most/10), 18), marks: marks}
	h.start = math.Floor(least/h.step) * h.step
	h.counts = make([]float64, 1+int((most-h.start)/h.step))
	for _, value := range values {
		h.counts[int((value-h.start)/h.step)]++
	}
	return &Chart{XLabel: unit, YLabel: things, body: h}
}

func (*histogram) key(*sheet, vg.Length) []keyEntry { return nil }

// paint names each mark at the top of its line, in a strip above the bars.
func (h *histogram) paint(s *sheet, canvas draw.Canvas) {
	p := s.newPlot(true, false)
	p.X.Min, p.X.Max = max(0, h.start-h.step), h.start+h.step*float64(len(h.counts)+1)
	p.Y.Min, p.Y.Max = 0, 1.15*slices.Max(h.counts)
	area, at := s.drawAxes(p, canvas, 0, 0, vg.Length(len(h.marks))*labelLine)
	for i, count := range h.counts {
		if count == 0 {
			continue
		}
		foot, top := at(h.start+h.step*float64(i), 0), at(h.start+h.step*float64(i+1), count)
		fill(area, s.seriesColor(0), foot.X+1, top.X-1, (foot.Y+top.Y)/2, top.Y-foot.Y)
		style := aligned(s.plain(noteSize), draw.XCenter)
		write(area, style, vg.Point{X: (foot.X + top.X) / 2, Y: top.Y + 0.6*noteSize}, Number(count))
	}
	for i, mark := range h.marks {
		foot, y := at(mark.Value, 0), canvas.Max.Y-(vg.Length(i)+0.5)*labelLine
		canvas.StrokeLine2(draw.LineStyle{Color: s.accent, Width: 3, Dashes: []vg.Length{8, 5}}, foot.X, y+gap, foot.X, foot.Y)
		style, x := colored(s.plain(typeSize), s.accent), foot.X+gap
		if foot.X > area.Center().X {
			style, x = aligned(style, draw.XRight), foot.X-gap
		}
		write(canvas, style, vg.Point{X: x, Y: y}, fit(mark.Name+": "+Number(mark.Value), style, area.Size().X/2))
	}
}
