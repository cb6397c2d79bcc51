package chart

import (
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// labeller writes text beside points, where it covers no line, mark or other text.
type labeller struct {
	area  draw.Canvas
	taken []vg.Rectangle
}

func around(at vg.Point, halfWidth, halfHeight vg.Length) vg.Rectangle {
	half := vg.Point{X: halfWidth, Y: halfHeight}
	return vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}
}

func (l *labeller) avoidMark(at vg.Point) {
	l.taken = append(l.taken, around(at, markRadius, markRadius))
}

func (l *labeller) avoidLine(from, to vg.Point) {
	const spacing = 5
	along := to.Sub(from)
	steps := 1 + int(math.Hypot(float64(along.X), float64(along.Y))/spacing)
	for i := range steps {
		l.taken = append(l.taken, around(from.Add(along.Scale(vg.Length(i)/vg.Length(steps))), 2, 2))
	}
}

func (l *labeller) isFree(box vg.Rectangle) bool {
	for _, other := range l.taken {
		if box.Min.X < other.Max.X && other.Min.X < box.Max.X && box.Min.Y < other.Max.Y && other.Min.Y < box.Max.Y {
			return false
		}
	}
	return box.Min.X >= l.area.Min.X && box.Max.X <= l.area.Max.X+margin && box.Min.Y >= l.area.Min.Y && box.Max.Y <= l.area.Max.Y+gap
}

// The sides of a point, in the order that they are tried.
var (
	aboveFirst  = []vg.Point{{Y: 1}, {X: 0.8, Y: 1}, {X: -0.8, Y: 1}, {Y: -1}, {X: -0.8, Y: -1}, {X: 0.8, Y: -1}}
	besideFirst = append([]vg.Point{{X: 1}, {X: -1}}, aboveFirst...)
)

// label writes text on the first side that is free at a distance, and returns the middle of its near edge.
func (l *labeller) label(style text.Style, at vg.Point, words string, sides []vg.Point, distance vg.Length) (vg.Point, bool) {
	half := vg.Point{X: style.Width(words)/2 + 1, Y: 0.5 * style.Font.Size}
	for _, side := range sides {
		edge := at.Add(side.Scale(distance))
		middle := edge.Add(vg.Point{X: side.X * half.X, Y: side.Y * half.Y})
		if box := around(middle, half.X, half.Y); l.isFree(box) {
			write(l.area, aligned(style, draw.XCenter), middle, words)
			l.taken = append(l.taken, box)
			return edge, true
		}
	}
	return at, false
}

// name looks further and further away if it must, and then draws a line from the text to its point.
func (l *labeller) name(s *sheet, at vg.Point, words string) {
	const near, farthest = markRadius + 5, 20 * typeSize
	style := s.plain(typeSize)
	words = fit(words, style, l.area.Size().X/2)
	for distance := near; distance < farthest; distance += gap {
		if edge, ok := l.label(style, at, words, besideFirst, distance); ok {
			if distance > near {
				l.area.StrokeLine2(draw.LineStyle{Color: s.quiet, Width: 1}, at.X, at.Y, edge.X, edge.Y)
				l.avoidLine(at, edge)
			}
			return
		}
	}
}
