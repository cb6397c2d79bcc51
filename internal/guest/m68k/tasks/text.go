package tasks

import (
	"bytes"
	"image"
)

// The most text that EASy68K's window can hold.
const textColumns, textRows = 256, 128

// textScreen remembers the characters in the window, for programs that read them back.
type textScreen struct {
	cursor image.Point
	rows   [][]byte // only as far as they have been written
}

func (t *textScreen) clone() textScreen {
	clone := textScreen{cursor: t.cursor}
	for _, row := range t.rows {
		clone.rows = append(clone.rows, bytes.Clone(row))
	}
	return clone
}

func (t *textScreen) place(text string) {
	for _, c := range []byte(text) {
		switch c {
		case '\n':
			t.cursor = image.Pt(0, t.cursor.Y+1)
		case '\r':
			t.cursor.X = 0
		default:
			t.setCell(t.cursor, c)
			t.cursor.X++
		}
	}
}

func (t *textScreen) cell(p image.Point) byte {
	if p.Y >= len(t.rows) || p.X >= len(t.rows[p.Y]) {
		return ' '
	}
	return t.rows[p.Y][p.X]
}

func (t *textScreen) setCell(p image.Point, c byte) {
	if p.X >= textColumns || p.Y >= textRows {
		return
	}
	for len(t.rows) <= p.Y {
		t.rows = append(t.rows, nil)
	}
	for len(t.rows[p.Y]) <= p.X {
		t.rows[p.Y] = append(t.rows[p.Y], ' ')
	}
	t.rows[p.Y][p.X] = c
}

// rowAndColumn has the row in the high word, and the column in the low.
func rowAndColumn(value uint32) image.Point { return image.Pt(int(uint16(value)), int(value>>16)) }

func (s *Simulator) readCell() error {
	s.set(d1, 1, uint32(s.cell(rowAndColumn(s.m.Regs[d1]))))
	return nil
}

// scrollText moves the characters of a rectangle by one place: up, down, left or right.
func (s *Simulator) scrollText() error {
	sources := []image.Point{{Y: 1}, {Y: -1}, {X: 1}, {X: -1}}
	corner, direction := rowAndColumn(s.m.Regs[d1]), int(uint16(s.m.Regs[d3]))
	area := image.Rectangle{Min: corner, Max: corner.Add(rowAndColumn(s.m.Regs[d2]))}
	if direction >= len(sources) || area.Max.X >= textColumns || area.Max.Y >= textRows {
		return nil
	}
	s.painted += textColumns * textRows
	before := s.textScreen.clone()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			c := byte(' ')
			if from := image.Pt(x, y).Add(sources[direction]); from.In(area) {
				c = before.cell(from)
			}
			s.setCell(image.Pt(x, y), c)
		}
	}
	return nil
}
