package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Stage is what fills one cell of a pipeline diagram.
type Stage uint8

// The stages, and the other things that a cell can hold.
const (
	Empty Stage = iota
	Fetch
	Decode
	Execute
	Memory
	WriteBack
	Bubble
	LostFetch
)

// Pale enough for black type, and darker from stage to stage in grey print.
var stageLooks = [...]struct {
	name string
	fill color.Color
}{
	Fetch:     {"IF", Color(0xf3f1e4)},
	Decode:    {"ID", Color(0xd6e9f5)},
	Execute:   {"EX", Color(0xa9d3ee)},
	Memory:    {"MEM", Color(0x9fd6c2)},
	WriteBack: {"WB", Color(0xc3b3dc)},
}

var (
	cellInk    = Color(0x111111) // not the page's ink, since a cell is pale on a dark page too
	stallColor = Color(0xd55e00)
	arrowColor = Color(0x0072b2)
)

// Timeline is one program's part of a pipeline diagram.
type Timeline struct {
	Heading string
	Columns []string
	Rows    []TimelineRow
	Arrows  []Arrow
}

// TimelineRow is one instruction, or the fetches that were thrown away after one.
type TimelineRow struct {
	Number, Label string
	Cells         []Stage // by column
	Note          string  // why it waits
	Faint         bool
}

// Arrow is a forwarded result, which arrives at the start of a column.
type Arrow struct{ FromRow, ToRow, Column int }

const (
	cellWidth, cellHeight vg.Length = 56, 30
	cellType              vg.Length = 15
	numberRoom            vg.Length = 44
	widestCode            vg.Length = 330
)

func codeLettering() text.Style {
	style := lettering(cellType + 1)
	style.Font.Variant = "Mono"
	style.YAlign = draw.YCenter
	return style
}

// Pipeline draws stages against time, with one timeline above another and their cycles aligned.
func Pipeline(timelines []Timeline) *Chart {
	d := &pipelineDrawing{timelines: timelines}
	c := &Chart{paint: d.paint}
	for _, t := range timelines {
		c.height += d.heightOf(t)
		for _, row := range t.Rows {
			d.left = max(d.left, numberRoom+min(codeLettering().Width(row.Label), widestCode)+2*gap)
		}
	}
	for _, t := range timelines {
		c.width = max(c.width, lettering(typeSize).Width(t.Heading))
		for _, row := range t.Rows {
			c.width = max(c.width, d.left+vg.Length(len(row.Cells))*cellWidth+gap+lettering(cellType).Width(row.Note))
		}
	}
	c.width = max(c.width+3*margin, usualWidth*2/3)
	c.key = keyOf(timelines)
	return c
}

func keyOf(timelines []Timeline) (key []keyEntry) {
	var has [LostFetch + 1]bool
	forwards := false
	for _, t := range timelines {
		forwards = forwards || len(t.Arrows) > 0
		for _, row := range t.Rows {
			for _, stage := range row.Cells {
				has[stage] = true
			}
		}
	}
	add := func(shown bool, name string, color color.Color, shape draw.GlyphDrawer) {
		if shown {
			key = append(key, keyEntry{name, draw.GlyphStyle{Color: color, Radius: 9, Shape: shape}})
		}
	}
	add(has[Bubble], "bubble", stallColor, draw.CircleGlyph{})
	add(has[LostFetch], "fetch thrown away", stallColor, cross{})
	add(forwards, "forwarding", arrowColor, polygon{{X: -1, Y: 0.7}, {X: -1, Y: -0.7}, {X: 1}})
	return key
}

// cross is heavier than gonum's, which vanishes on a projector.
type cross struct{}

func (cross) DrawGlyph(canvas *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	line, r := draw.LineStyle{Color: style.Color, Width: 3}, 0.8*style.Radius
	canvas.StrokeLine2(line, at.X-r, at.Y-r, at.X+r, at.Y+r)
	canvas.StrokeLine2(line, at.X-r, at.Y+r, at.X+r, at.Y-r)
}

type pipelineDrawing struct {
	timelines []Timeline
	left      vg.Length // the room for the instructions

	canvas draw.Canvas
	top    vg.Length // of the first row of the timeline in hand
}

func (*pipelineDrawing) headingHeight(t Timeline) vg.Length {
	if t.Heading == "" {
		return 0
	}
	return 1.6 * typeSize
}

func (d *pipelineDrawing) heightOf(t Timeline) vg.Length {
	return d.headingHeight(t) + vg.Length(1+len(t.Rows))*cellHeight + margin
}

// middle returns the centre of a cell. Row -1 has the numbers of the cycles.
func (d *pipelineDrawing) middle(row, column int) vg.Point {
	return vg.Point{X: d.canvas.Min.X + d.left + (vg.Length(column)+0.5)*cellWidth, Y: d.top - (vg.Length(row)+0.5)*cellHeight}
}

func (d *pipelineDrawing) paint(canvas draw.Canvas) {
	d.canvas = canvas
	top := canvas.Max.Y
	for _, t := range d.timelines {
		heading := lettering(typeSize)
		heading.YAlign = draw.YTop
		canvas.FillText(heading, vg.Point{X: canvas.Min.X, Y: top}, t.Heading)
		d.top = top - d.headingHeight(t) - cellHeight
		for column, name := range t.Columns {
			d.centre(quietInk, d.middle(-1, column), name)
		}
		for i, row := range t.Rows {
			d.row(i, row)
		}
		for _, arrow := range t.Arrows {
			d.arrow(arrow)
		}
		top -= d.heightOf(t)
	}
}

func (d *pipelineDrawing) centre(color color.Color, at vg.Point, word string) {
	style := lettering(cellType)
	style.Color = color
	style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
	if style.Width(word) > cellWidth-2 {
		style.Font.Size *= (cellWidth - 2) / style.Width(word)
	}
	d.canvas.FillText(style, at.Add(vg.Point{Y: 1.5}), word)
}

func (d *pipelineDrawing) row(i int, row TimelineRow) {
	y := d.middle(i, 0).Y
	code, number := codeLettering(), codeLettering()
	number.Color, number.XAlign = quietInk, draw.XRight
	if row.Faint {
		code.Color = quietInk
	}
	d.canvas.FillText(number, vg.Point{X: d.canvas.Min.X + numberRoom - gap, Y: y + 2}, row.Number)
	d.canvas.FillText(code, vg.Point{X: d.canvas.Min.X + numberRoom, Y: y + 2}, fit(row.Label, code, widestCode))
	for column, stage := range row.Cells {
		d.cell(d.middle(i, column), stage)
	}
	note := lettering(cellType)
	note.Color, note.YAlign = stallColor, draw.YCenter
	d.canvas.FillText(note, d.middle(i, len(row.Cells)).Add(vg.Point{X: gap - cellWidth/2, Y: 1.5}), row.Note)
}

func (d *pipelineDrawing) cell(at vg.Point, stage Stage) {
	switch stage {
	case Empty:
	case Bubble:
		d.canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: stallColor, Radius: 9, Shape: draw.CircleGlyph{}}, at)
	case LostFetch:
		d.canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: stallColor, Radius: 9, Shape: cross{}}, at)
	default:
		half := vg.Point{X: cellWidth/2 - 2, Y: cellHeight/2 - 2}
		d.canvas.SetColor(stageLooks[stage].fill)
		d.canvas.Fill(vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}.Path())
		d.centre(cellInk, at, stageLooks[stage].name)
	}
}

// arrow goes from the end of one cycle to the start of the next, in the margins that the cells' names leave.
func (d *pipelineDrawing) arrow(a Arrow) {
	const inset, head = cellWidth/2 - 6, 10
	from := d.middle(a.FromRow, a.Column-1).Add(vg.Point{X: inset, Y: -5})
	to := d.middle(a.ToRow, a.Column).Sub(vg.Point{X: inset - 2, Y: -4})
	along := to.Sub(from)
	along = along.Scale(head / vg.Length(math.Hypot(float64(along.X), float64(along.Y))))
	across, neck := vg.Point{X: -along.Y, Y: along.X}.Scale(0.5), to.Sub(along)
	d.canvas.StrokeLine2(draw.LineStyle{Color: arrowColor, Width: 2.5}, from.X, from.Y, neck.X, neck.Y)
	d.canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: arrowColor, Radius: 3, Shape: draw.CircleGlyph{}}, from)
	d.canvas.FillPolygon(arrowColor, []vg.Point{to, neck.Add(across), neck.Sub(across)})
}
