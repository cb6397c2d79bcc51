package chart

import (
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Caption is the text of one row.
type Caption struct {
	Label string
	Code  string // the instructions that set it apart, after the label
	Value string // at the row's end
	Ratio string // after that, to the best
	Note  string // or in lighter type
}

// rows lie down the page, so that long names and many of them never collide.
// A few have their labels above them, which leaves them the whole width.
type rows []Caption

const (
	axisRoom  = 2.8 * typeSize
	labelLine = 1.35 * typeSize
	mostAbove = 4
)

func newRows(captions []Caption) rows {
	longestLabel := 40
	if rows(captions).labelsAbove() {
		longestLabel = 70
	}
	if len(captions) > 1 && slices.ContainsFunc(captions, func(c Caption) bool { return len(c.Label) > longestLabel }) {
		dropSharedWords(captions)
	}
	return captions
}

// dropSharedWords shortens labels by the words that all start with, and those that all end with.
func dropSharedWords(captions []Caption) {
	words := make([][]string, len(captions))
	for i, c := range captions {
		words[i] = strings.Fields(c.Label)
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
		captions[i].Label = before + strings.Join(w, " ") + after
	}
}

func (r rows) labelsAbove() bool { return len(r) <= mostAbove }

// linesOnABar is how many lines of text each row has the height for.
func (r rows) linesOnABar() int {
	if len(r) < mostAbove {
		return 2
	}
	return 1
}

func (r rows) extent(*sheet, vg.Length) (least vg.Point, best vg.Length) {
	n := vg.Length(len(r))
	if r.labelsAbove() {
		lines := vg.Length(r.linesOnABar())
		return vg.Point{Y: axisRoom + n*(labelLine+lines*noteSize+1.5*gap)}, axisRoom + n*(labelLine+3*typeSize)
	}
	return vg.Point{Y: axisRoom + n*1.3*typeSize}, axisRoom + n*1.8*typeSize
}

// margins returns the room for labels on the left, of which the code takes the last part, and for values on the right.
func (r rows) margins(s *sheet, width vg.Length) (left, code, right vg.Length) {
	var label vg.Length
	for _, c := range r {
		label = max(label, s.plain(typeSize).Width(c.Label)+gap)
		right = max(right, s.bold(typeSize).Width(c.Value+c.Ratio)+s.plain(typeSize).Width(c.Note)+2*gap)
		if c.Code != "" {
			code = max(code, s.mono(typeSize).Width(c.Code)+1.5*gap)
		}
	}
	right = min(right, 0.45*width)
	if r.labelsAbove() {
		return 0, 0, right
	}
	label = min(label, 0.4*width)
	code = min(code, 0.6*width-label)
	return label + code, code, right
}

// lane is where one row is drawn.
type lane struct {
	x              func(cost float64) vg.Length
	middle, height vg.Length
}

// paint draws the axis and the captions. mark draws one row, and returns where it ends.
func (r rows) paint(s *sheet, canvas draw.Canvas, costs []float64, mark func(row int, in lane) vg.Length) {
	left, code, right := r.margins(s, canvas.Size().X)
	p := s.newPlot(false, !r.labelsAbove())
	p.HideY()
	p.Y.Min, p.Y.Max = 0, 1
	s.spanCosts(&p.X, costs, 1)
	area, at := s.drawAxes(p, canvas, left, right, 0)
	pitch := (area.Size().Y - gap/2) / vg.Length(len(r))
	for i, c := range r {
		top := area.Max.Y - vg.Length(i)*pitch
		in := lane{x: func(cost float64) vg.Length { return at(cost, 0).X }, middle: top - pitch/2, height: 0.8 * pitch}
		if r.labelsAbove() {
			in.height = min(pitch-labelLine-0.3*typeSize, 0.62*pitch, 3*typeSize)
			top -= (pitch - labelLine - in.height) / 2
			in.middle = top - labelLine - in.height/2
			r.labelAbove(s, canvas, c, vg.Point{X: in.x(0), Y: top - labelLine/2})
		} else {
			style := aligned(s.plain(typeSize), draw.XRight)
			write(canvas, style, vg.Point{X: canvas.Min.X + left - code - gap, Y: in.middle}, fit(c.Label, style, left-code-gap+1))
			style = s.mono(typeSize)
			write(canvas, style, vg.Point{X: canvas.Min.X + left - code + gap/2, Y: in.middle}, fit(c.Code, style, code-gap))
		}
		end := write(canvas, s.bold(typeSize), vg.Point{X: mark(i, in) + gap, Y: in.middle}, c.Value) + gap
		end = write(canvas, colored(s.bold(typeSize), s.accent), vg.Point{X: end, Y: in.middle}, c.Ratio)
		if c.Ratio != "" {
			end += gap
		}
		style := colored(s.plain(typeSize), s.quiet)
		write(canvas, style, vg.Point{X: end, Y: in.middle}, fit(c.Note, style, canvas.Max.X+margin-end))
	}
}

func (rows) labelAbove(s *sheet, canvas draw.Canvas, c Caption, at vg.Point) {
	style := s.plain(typeSize)
	at.X = write(canvas, style, at, fit(c.Label, style, canvas.Max.X-at.X)) + 2*gap
	style = colored(emboldened(s.mono(typeSize)), s.accent)
	write(canvas, style, at, fit(c.Code, style, canvas.Max.X-at.X))
}
