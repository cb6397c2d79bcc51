package chart

import (
	"image/color"
	"math"
	"slices"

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

// These show on a pale cell, and on either background.
var stallColor, arrowColor = Color(0xd55e00), Color(0x1a85c7)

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
	cellWidth  vg.Length = 48
	numberRoom vg.Length = 36
	widestCode vg.Length = 330
	nameMargin vg.Length = 7         // on each side of a stage's name, for arrows to pass
	between              = 2.6 * gap // two timelines
)

// Pipeline draws stages against time, with one timeline above another and their cycles aligned.
func Pipeline(timelines []Timeline) *Chart { return &Chart{body: &pipeline{timelines: timelines}} }

type pipeline struct{ timelines []Timeline }

// cellHeight is greater where one program has a slide, since then it is the width that runs out, and notes take two lines.
func (p *pipeline) cellHeight(s *sheet) vg.Length {
	const mostRows = 8
	if s.Slide && len(p.timelines) == 1 && len(p.timelines[0].Rows) <= mostRows {
		return 2*noteSize + 6
	}
	return noteSize + 11
}

func (p *pipeline) noteLines(s *sheet, row TimelineRow) []string {
	const noteRoom = 7.5 * typeSize
	if p.cellHeight(s) < 2*noteSize || s.plain(noteSize).Width(row.Note) > 1.6*noteRoom {
		return []string{row.Note}
	}
	return wrap(row.Note, s.plain(noteSize), noteRoom, 2)
}

// codeRoom is the width of the instructions.
func (p *pipeline) codeRoom(s *sheet) (room vg.Length) {
	for _, t := range p.timelines {
		for _, row := range t.Rows {
			room = max(room, numberRoom+min(s.mono(typeSize).Width(row.Label), widestCode)+gap)
		}
	}
	return room
}

// noteBefore reports whether a row's note fits where the row has not yet begun, and so takes no width.
func (row TimelineRow) noteBefore(s *sheet, codeRoom vg.Length) bool {
	room := vg.Length(row.start()) * cellWidth
	if row.Label == "" {
		room += codeRoom
	}
	return s.plain(noteSize).Width(row.Note)+gap <= room
}

func (row TimelineRow) start() int {
	return slices.IndexFunc(row.Cells, func(stage Stage) bool { return stage != Empty })
}

func (p *pipeline) extent(s *sheet, _ vg.Length) (least vg.Point, best vg.Length) {
	left := p.codeRoom(s)
	least.Y = -between
	for _, t := range p.timelines {
		least.X = max(least.X, s.bold(typeSize).Width(t.Heading))
		least.Y += t.height(p.cellHeight(s))
		for _, row := range t.Rows {
			width := left + vg.Length(len(row.Cells))*cellWidth
			least.X = max(least.X, width)
			for _, line := range p.noteLines(s, row) {
				if !row.noteBefore(s, left) {
					least.X = max(least.X, width+gap+s.plain(noteSize).Width(line))
				}
			}
		}
	}
	return least, least.Y
}

func (p *pipeline) key(*sheet, vg.Length) (key []keyEntry) {
	var has [LostFetch + 1]bool
	forwards := false
	for _, t := range p.timelines {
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
	*sheet
	*pipeline
	height vg.Length // of a cell
	canvas draw.Canvas
	left   vg.Length // the room for the instructions
	top    vg.Length // of the first row of the timeline in hand
}

func (t Timeline) headingHeight() vg.Length {
	if t.Heading == "" {
		return 0
	}
	return 1.4 * typeSize
}

func (t Timeline) height(cellHeight vg.Length) vg.Length {
	return t.headingHeight() + vg.Length(1+len(t.Rows))*cellHeight + between
}

// middle returns the centre of a cell. Row -1 has the numbers of the cycles.
func (d *pipelineDrawing) middle(row, column int) vg.Point {
	return vg.Point{X: d.canvas.Min.X + d.left + (vg.Length(column)+0.5)*cellWidth, Y: d.top - (vg.Length(row)+0.5)*d.height}
}

func (p *pipeline) paint(s *sheet, canvas draw.Canvas) {
	d := &pipelineDrawing{sheet: s, pipeline: p, height: p.cellHeight(s), canvas: canvas, left: p.codeRoom(s)}
	_, height := p.extent(s, 0)
	top := canvas.Max.Y - (canvas.Size().Y-height)/2
	for _, t := range p.timelines {
		write(canvas, s.bold(typeSize), vg.Point{X: canvas.Min.X, Y: top - typeSize/2}, t.Heading)
		d.top = top - t.headingHeight() - d.height
		for column, name := range t.Columns {
			d.centre(s.quiet, d.middle(-1, column), name)
		}
		for i, row := range t.Rows {
			d.row(i, row)
		}
		for _, arrow := range t.Arrows {
			d.arrow(arrow)
		}
		top -= t.height(d.height)
	}
}

func (d *pipelineDrawing) centre(color color.Color, at vg.Point, word string) {
	const room = cellWidth - 2*nameMargin
	style := aligned(colored(d.plain(noteSize), color), draw.XCenter)
	if style.Width(word) > room {
		style.Font.Size *= room / style.Width(word)
	}
	write(d.canvas, style, at, word)
}

func (d *pipelineDrawing) row(i int, row TimelineRow) {
	y := d.middle(i, 0).Y
	code, note := d.mono(typeSize), colored(d.plain(noteSize), d.accent)
	if row.Faint {
		code.Color, note.Color = d.quiet, d.quiet
	}
	number := aligned(colored(d.plain(noteSize), d.quiet), draw.XRight)
	write(d.canvas, number, vg.Point{X: d.canvas.Min.X + numberRoom - gap, Y: y}, row.Number)
	write(d.canvas, code, vg.Point{X: d.canvas.Min.X + numberRoom, Y: y}, fit(row.Label, code, widestCode))
	for column, stage := range row.Cells {
		d.cell(d.middle(i, column), stage)
	}
	if row.noteBefore(d.sheet, d.left) {
		write(d.canvas, aligned(note, draw.XRight), d.middle(i, row.start()).Sub(vg.Point{X: cellWidth/2 + gap/2}), row.Note)
		return
	}
	lines := d.noteLines(d.sheet, row)
	for n, line := range lines {
		offset := vg.Point{X: gap/2 - cellWidth/2, Y: vg.Length(len(lines)-1-2*n) * noteSize / 2}
		write(d.canvas, note, d.middle(i, len(row.Cells)).Add(offset), line)
	}
}

func (d *pipelineDrawing) cell(at vg.Point, stage Stage) {
	switch stage {
	case Empty:
	case Bubble:
		d.canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: stallColor, Radius: 9, Shape: draw.CircleGlyph{}}, at)
	case LostFetch:
		d.canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: stallColor, Radius: 9, Shape: cross{}}, at)
	default:
		half := vg.Point{X: cellWidth/2 - 3, Y: d.height/2 - 2}
		d.canvas.SetColor(stageLooks[stage].fill)
		d.canvas.Fill(vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}.Path())
		d.centre(inkOn(stageLooks[stage].fill), at, stageLooks[stage].name)
	}
}

// arrow goes from the end of one cycle to the start of the next, in the margins that the cells' names leave.
func (d *pipelineDrawing) arrow(a Arrow) {
	const inset, head = cellWidth/2 - 3, 9
	from := d.middle(a.FromRow, a.Column-1).Add(vg.Point{X: inset, Y: -d.height / 6})
	to := d.middle(a.ToRow, a.Column).Sub(vg.Point{X: inset, Y: -d.height / 7})
	along := to.Sub(from)
	along = along.Scale(head / vg.Length(math.Hypot(float64(along.X), float64(along.Y))))
	across, neck := vg.Point{X: -along.Y, Y: along.X}.Scale(0.5), to.Sub(along)
	d.canvas.StrokeLine2(draw.LineStyle{Color: arrowColor, Width: 2.5}, from.X, from.Y, neck.X, neck.Y)
	d.canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: arrowColor, Radius: 3, Shape: draw.CircleGlyph{}}, from)
	d.canvas.FillPolygon(arrowColor, []vg.Point{to, neck.Add(across), neck.Sub(across)})
}
