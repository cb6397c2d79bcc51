// Package screen is a text console in memory: what a terminal would show of a program's output.
// It is a plain value, so it goes back in time with the machine.
package screen

import (
	"slices"
	"strings"
	"unicode/utf8"

	"perf/internal/source"
)

// The size of a new console window under Windows. A program that moves its cursor further has a larger window.
const (
	usualColumns, usualRows = 120, 30
	mostColumns, mostRows   = 256, 128
)

// Scrollback is how many lines are kept once they have scrolled off the top.
const Scrollback = 1000

// Pen is a pair of colours. 0 is the default, and 1 to 16 are a terminal's in their usual order.
type Pen struct {
	Ink   uint8 `json:"ink,omitempty"`
	Paper uint8 `json:"paper,omitempty"`
}

// Run is text in one pair of colours.
type Run struct {
	Text string `json:"text"`
	Pen
}

// Line is one row of the screen. Nobody changes one.
type Line []Run

type cell struct {
	r rune
	Pen
}

type cursor struct {
	x, y int
	pen  Pen
}

// Screen is the console. The zero value is empty.
type Screen struct {
	past          []Line // that has scrolled off the top
	rows          [][]cell
	columns, tall int // if more than usual
	cursor
	saved   cursor
	hidden  bool   // the cursor
	pending []byte // the start of a character or of an escape sequence
}

// Clone returns a copy that shares nothing that changes.
func (s *Screen) Clone() Screen {
	clone := *s
	clone.past = slices.Clone(s.past)
	clone.pending = slices.Clone(s.pending)
	clone.rows = make([][]cell, len(s.rows))
	for y, row := range s.rows {
		clone.rows[y] = slices.Clone(row)
	}
	return clone
}

// Bytes estimates the size of a clone.
func (s *Screen) Bytes() int {
	const pastLine, cellBytes = 160, 8
	return pastLine*len(s.past) + cellBytes*usualColumns*len(s.rows)
}

// Write takes UTF-8, or else Windows-1252, with a terminal's escape sequences. It never fails.
func (s *Screen) Write(text []byte) (int, error) {
	rest := text
	if len(s.pending) > 0 {
		rest = append(s.pending, text...) //nolint:gocritic // pending is replaced below
	}
	for len(rest) > 0 {
		size := s.take(rest)
		if size == 0 {
			break
		}
		rest = rest[size:]
	}
	s.pending = append(s.pending[:0], rest...)
	return len(text), nil
}

// take obeys the character or sequence that a text starts with, and returns its size, or 0 if it is not all there.
func (s *Screen) take(text []byte) int {
	const tabStop = 8
	switch c := text[0]; {
	case c == escape:
		return s.sequence(text)
	case c == '\n':
		s.newLine()
	case c == '\r':
		s.x = 0
	case c == '\b':
		s.x = max(s.x-1, 0)
	case c == '\t':
		s.x = min((s.x/tabStop+1)*tabStop, s.width())
	case c == '\f':
		s.clear()
	case c < ' ' || c == 0x7f:
	case c < utf8.RuneSelf:
		s.put(rune(c))
	case !utf8.FullRune(text):
		return 0
	default:
		r, size := source.FirstRune(string(text[:min(len(text), utf8.UTFMax)]))
		s.put(r)
		return size
	}
	return 1
}

func (s *Screen) width() int { return max(s.columns, usualColumns) }

func (s *Screen) put(r rune) {
	if s.x >= s.width() {
		s.newLine()
	}
	for len(s.rows) <= s.y {
		s.rows = append(s.rows, nil)
	}
	row := &s.rows[s.y]
	for len(*row) <= s.x {
		*row = append(*row, cell{r: ' '})
	}
	(*row)[s.x] = cell{r, s.pen}
	s.x++
}

func (s *Screen) newLine() {
	s.x = 0
	if s.y+1 < max(s.tall, usualRows) {
		s.y++
		return
	}
	var top []cell
	if len(s.rows) > 0 {
		top = s.rows[0]
		s.rows = append(slices.Delete(s.rows, 0, 1), top[:0]) // its room serves the new row
	}
	s.past = append(s.past[max(len(s.past)+1-Scrollback, 0):], lineOf(top))
}

func (s *Screen) clear() {
	s.past, s.rows = nil, nil
	s.x, s.y = 0, 0
}

func lineOf(row []cell) Line {
	line := Line{}
	for len(row) > 0 {
		var text strings.Builder
		pen := row[0].Pen
		for ; len(row) > 0 && row[0].Pen == pen; row = row[1:] {
			text.WriteRune(row[0].r)
		}
		line = append(line, Run{text.String(), pen})
	}
	return line
}

// View is what a screen shows.
type View struct {
	Lines []Line `json:"lines"`

	// The cursor, in those lines.
	Column int  `json:"column"`
	Row    int  `json:"row"`
	Hidden bool `json:"hidden"`
}

// View returns the screen, below up to so many of the lines that have scrolled off it.
func (s *Screen) View(past int) View {
	lines := slices.Clone(s.past[max(len(s.past)-past, 0):])
	view := View{Column: s.x, Row: len(lines) + s.y, Hidden: s.hidden}
	for _, row := range s.rows {
		lines = append(lines, lineOf(row))
	}
	for len(lines) <= view.Row {
		lines = append(lines, Line{})
	}
	view.Lines = lines
	return view
}

// String returns all the text, without its colours.
func (s *Screen) String() string {
	var lines []string
	for _, line := range s.View(Scrollback).Lines {
		var text strings.Builder
		for _, run := range line {
			text.WriteString(run.Text)
		}
		lines = append(lines, text.String())
	}
	return strings.Join(lines, "\n")
}
