package chart

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bar is one row of a bar chart.
type Bar struct {
	Caption
	Parts []Part
}

// Part is a stretch of a bar. Its name is written on it if it fits, and is otherwise in the key.
type Part struct {
	Name   string
	Length float64
	Color  color.Color // nil for that of the series
	Series int
	Muted  bool // it is grey, so that another stands out
}

func (b Bar) length() (sum float64) {
	for _, part := range b.Parts {
		sum += part.Length
	}
	return sum
}

type bars struct {
	rows
	bars    []Bar
	lengths []float64
}

// Bars draws stacked bars. On a logarithmic axis a bar is not divided, since its parts would not be in proportion.
func Bars(list []Bar, unit string) *Chart {
	b := &bars{bars: list}
	var captions []Caption
	for _, bar := range list {
		captions = append(captions, bar.Caption)
		b.lengths = append(b.lengths, bar.length())
	}
	b.rows = newRows(captions)
	return &Chart{XLabel: unit, body: b}
}

func (s *sheet) colorOf(part Part) color.Color {
	if part.Muted {
		return s.muted
	}
	return cmp.Or(part.Color, s.seriesColor(part.Series))
}

// nameOn returns the lines of a part's name, or nil if they do not fit on it.
// It errs a little on the safe side, since the axis takes a few points of the width.
func (b *bars) nameOn(s *sheet, part Part, width vg.Length) []string {
	left, _, right := b.margins(s, width)
	room := vg.Length(part.Length/slices.Max(b.lengths))*(width-left-right-2*gap) - gap/2
	if lines := wrap(part.Name, s.plain(noteSize), room, b.linesOnABar()); room > noteSize && strings.Join(lines, " ") == part.Name {
		return lines
	}
	return nil
}

// key has the parts that are named on no bar, in the order in which the bars have them.
func (b *bars) key(s *sheet, width vg.Length) (entries []keyEntry) {
	if s.Log {
		return nil
	}
	named := map[string]bool{"": true}
	for _, bar := range b.bars {
		next := 0
		for _, part := range bar.Parts {
			named[part.Name] = named[part.Name] || part.Muted || b.nameOn(s, part, width) != nil
			if i := slices.IndexFunc(entries, func(e keyEntry) bool { return e.name == part.Name }); i >= 0 {
				next = i + 1
			} else if part.Length > slices.Max(b.lengths)/300 {
				entries = slices.Insert(entries, next, swatch(part.Name, s.colorOf(part)))
				next++
			}
		}
	}
	return slices.DeleteFunc(entries, func(e keyEntry) bool { return named[e.name] })
}

func (b *bars) paint(s *sheet, canvas draw.Canvas) {
	const seam = 2 // between parts, so that they need not differ in colour to be seen apart
	b.rows.paint(s, canvas, b.lengths, func(row int, in lane) vg.Length {
		parts, start := b.bars[row].Parts, 0.0
		if s.Log && len(parts) > 0 && parts[0].Name != "" {
			parts = []Part{{Length: b.lengths[row]}}
		}
		for _, part := range parts {
			left, right := in.x(start), in.x(start+part.Length)
			if start > 0 {
				left += min(seam, (right-left)/3)
			}
			fill(canvas, s.colorOf(part), left, right, in.middle, in.height)
			style := aligned(colored(s.plain(noteSize), inkOn(s.colorOf(part))), draw.XCenter)
			lines := b.nameOn(s, part, canvas.Size().X)
			for i, line := range lines {
				write(canvas, style, vg.Point{X: (left + right) / 2, Y: in.middle + vg.Length(len(lines)-1-2*i)*noteSize/2}, line)
			}
			start += part.Length
		}
		return in.x(start)
	})
}

type boxes struct {
	rows
	boxes []*plotter.BoxPlot
}

// Boxes draws the range, quartiles and median of each row's values, and writes the median and the range.
func Boxes(labels []string, values [][]float64, unit string) (*Chart, error) {
	b, median := &boxes{}, "median "
	if len(values) > mostAbove { // the labels then take the room
		unit, median = unit+": median and range", ""
	}
	var captions []Caption
	for i, row := range values {
		box, err := plotter.NewBoxPlot(typeSize, 0, plotter.Values(row))
		if err != nil {
			return nil, err
		}
		b.boxes = append(b.boxes, box)
		note := "always"
		if box.Min != box.Max {
			note = Number(box.Min) + "–" + Number(box.Max)
		}
		captions = append(captions, Caption{Label: labels[i], Value: median + Number(box.Median), Note: note})
	}
	b.rows = newRows(captions)
	return &Chart{XLabel: unit, body: b}, nil
}

func (*boxes) key(*sheet, vg.Length) []keyEntry { return nil }

// paint gives a box no outline, and a least width, and has the median stand out above and below it. So a thin one still reads.
func (b *boxes) paint(s *sheet, canvas draw.Canvas) {
	const leastHalf = 5
	var ends []float64
	for _, box := range b.boxes {
		ends = append(ends, box.Min, box.Max)
	}
	b.rows.paint(s, canvas, ends, func(row int, in lane) vg.Length {
		box := b.boxes[row]
		median := in.x(box.Median)
		fill(canvas, s.quiet, in.x(box.Min), in.x(box.Max), in.middle, 3)
		fill(canvas, Color(0x56b4e9), min(in.x(box.Quartile1), median-leastHalf), max(in.x(box.Quartile3), median+leastHalf),
			in.middle, 0.65*in.height)
		fill(canvas, s.ink, median-1.5, median+1.5, in.middle, in.height)
		return max(in.x(box.Max), median+leastHalf)
	})
}
