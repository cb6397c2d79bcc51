package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Listing is one version of some code. Lines at the same index in two listings are drawn level.
type Listing struct {
	Caption
	Lines []CodeLine
}

// CodeLine is a line of a listing, with its cost as a bar behind it. The zero value is a blank.
type CodeLine struct {
	Label, Text string
	Cost        float64
	Marked      bool // it is the lesson
	Remark      bool // it is no code, but stands for some, and has no bar
}

func (l CodeLine) cost() string {
	if l.Cost > 0 && l.Cost < 0.01 {
		return "<0.01"
	}
	return Number(l.Cost)
}

type listings []Listing

// Listings draws versions side by side, on one scale.
func Listings(list []Listing, unit string) *Chart { return &Chart{XLabel: unit, body: listings(list)} }

const (
	gutter       = 2.4 * gap
	headingRoom  = 3.5 * typeSize
	widestUnit   = 14 * typeSize
	widestLine   = 20 * typeSize
	widestTag    = 4.5 * typeSize
	markerWidth  = 5
	tightPitch   = 1.25 * typeSize
	roomyPitch   = 1.7 * typeSize
	markerIndent = markerWidth + gap/2
)

func (listings) key(*sheet, vg.Length) []keyEntry { return nil }

// columns returns the widths of a listing's labels, and the least of the whole of it. They are the same for all.
func (l listings) columns(s *sheet) (tags, whole vg.Length) {
	for _, listing := range l {
		for _, line := range listing.Lines {
			if line.Label != "" {
				tags = max(tags, min(s.mono(noteSize).Width(line.Label), widestTag)+gap/2)
			}
			whole = max(whole, min(s.mono(typeSize).Width(line.Text), widestLine)+s.bold(typeSize).Width(line.cost()))
		}
	}
	return tags, tags + markerIndent + whole + 1.5*gap
}

func (l listings) height() (lines vg.Length) {
	for _, listing := range l {
		lines = max(lines, vg.Length(len(listing.Lines)))
	}
	return lines
}

func (l listings) extent(s *sheet, _ vg.Length) (least vg.Point, best vg.Length) {
	_, each := l.columns(s)
	for _, listing := range l {
		unit := min(s.plain(noteSize).Width(s.XLabel), widestUnit)
		each = max(each, s.bold(1.4*typeSize).Width(listing.Value+listing.Ratio)+unit+2*gap)
	}
	least.X = vg.Length(len(l))*(each+gutter) - gutter
	least.Y = headingRoom + l.height()*tightPitch
	return least, headingRoom + l.height()*roomyPitch
}

func (l listings) paint(s *sheet, canvas draw.Canvas) {
	var costliest float64
	for _, listing := range l {
		for _, line := range listing.Lines {
			if !line.Remark {
				costliest = max(costliest, line.Cost)
			}
		}
	}
	width := (canvas.Size().X+gutter)/vg.Length(len(l)) - gutter
	pitch := min((canvas.Size().Y-headingRoom)/max(l.height(), 1), 2.2*typeSize)
	tags, _ := l.columns(s)
	for i, listing := range l {
		left := canvas.Min.X + vg.Length(i)*(width+gutter)
		column := draw.Crop(canvas, left-canvas.Min.X, left+width-canvas.Max.X, 0, 0)
		listing.paintHeading(s, column)
		for row, line := range listing.Lines {
			line.paint(s, column, tags, column.Max.Y-headingRoom-(vg.Length(row)+0.5)*pitch, pitch, costliest)
		}
	}
}

func (l Listing) paintHeading(s *sheet, column draw.Canvas) {
	at := vg.Point{X: column.Min.X, Y: column.Max.Y - 0.6*typeSize}
	write(column, s.plain(typeSize), at, fit(l.Label, s.plain(typeSize), column.Size().X))
	at.Y -= 1.5 * typeSize
	at.X = write(column, s.bold(1.4*typeSize), at, l.Value) + gap/2
	unit := colored(s.plain(noteSize), s.quiet)
	const toBaseline = halfCapital * (1.4*typeSize - noteSize)
	at.X = write(column, unit, at.Sub(vg.Point{Y: toBaseline}), fit(s.XLabel, unit, widestUnit)) + 1.5*gap
	write(column, colored(s.bold(1.4*typeSize), s.accent), at, l.Ratio)
	fill(column, s.quiet, column.Min.X, column.Max.X, column.Max.Y-headingRoom+gap/2, 1)
}

func (l CodeLine) paint(s *sheet, column draw.Canvas, tags, middle, pitch vg.Length, costliest float64) {
	if l.Text == "" {
		return
	}
	left := column.Min.X + tags + markerIndent
	code, cost, bar := s.mono(typeSize), s.plain(typeSize), s.cool
	switch {
	case l.Remark:
		code, cost = colored(s.plain(noteSize), s.quiet), colored(cost, s.quiet)
	case l.Marked: // by weight and a stripe too, for grey print
		code, cost, bar = emboldened(code), emboldened(cost), s.warm
		fill(column, s.accent, left-markerIndent, left-gap/2, middle, pitch-3)
	}
	if !l.Remark && costliest > 0 {
		fill(column, bar, left-gap/2, left-gap/2+vg.Length(l.Cost/costliest)*(column.Max.X-left+gap/2), middle, pitch-3)
	}
	tag := colored(s.mono(noteSize), s.quiet)
	write(column, tag, vg.Point{X: column.Min.X, Y: middle}, fit(l.Label, tag, widestTag))
	write(column, code, vg.Point{X: left, Y: middle}, fit(l.Text, code, widestLine))
	write(column, aligned(cost, draw.XRight), vg.Point{X: column.Max.X - gap/2, Y: middle}, l.cost())
}
