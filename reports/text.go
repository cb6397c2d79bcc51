package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"perf/internal/source"
)

// Terminal says what a stream of text can show.
type Terminal struct {
	io.Writer
	Color bool
	Width int // 0 if unknown
}

// renderer is told its colours, so that it never asks the terminal. Terminal.Color decides whether styles are used.
var renderer = func() *lipgloss.Renderer {
	r := lipgloss.NewRenderer(io.Discard)
	r.SetColorProfile(termenv.ANSI)
	return r
}()

var (
	plain = renderer.NewStyle().TabWidth(lipgloss.NoTabConversion)
	bold  = plain.Bold(true)
	dim   = plain.Faint(true)
	red   = bold.Foreground(lipgloss.ANSIColor(termenv.ANSIRed))
	green = bold.Foreground(lipgloss.ANSIColor(termenv.ANSIGreen))
)

// text builds terminal output. Every string passes through source.Printable, so a user's text cannot drive the terminal.
type text struct {
	strings.Builder
	terminal Terminal
}

func (t *text) styled(style lipgloss.Style, format string, args ...any) {
	for line := range strings.SplitSeq(source.Printable(fmt.Sprintf(format, args...)), "\n") {
		if t.terminal.Color {
			line = style.Render(line) // given several lines, it would pad them to one width
		}
		t.WriteString(line + "\n")
	}
}

func (t *text) line(format string, args ...any) { t.styled(plain, format, args...) }

func (t *text) heading(format string, args ...any) {
	t.WriteByte('\n')
	t.styled(bold, format, args...)
}

func (t *text) indented(block string) {
	for line := range strings.Lines(block) {
		t.line("    %s", strings.TrimRight(line, "\r\n"))
	}
}

// table aligns columns, to the left or right as each letter of align says. The first row is the header.
// Widths are the terminal's columns, of which a Chinese character takes two.
func (t *text) table(align string, rows [][]string) {
	const leastRoom, gap = 24, "  "
	widths := make([]int, len(align))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], lipgloss.Width(source.Printable(cell)))
		}
	}
	for n, row := range rows {
		line := ""
		for i, cell := range row {
			cell = source.Printable(cell)
			line += gap
			switch {
			case i == len(align)-1 && align[i] == 'l': // only this column gives way to a narrow window
				room := cmp.Or(t.terminal.Width, usualWidth) - lipgloss.Width(line)
				line += hanging(cell, lipgloss.Width(line), max(leastRoom, room))
			case align[i] == 'l':
				line += renderer.PlaceHorizontal(widths[i], lipgloss.Left, cell)
			default:
				line += renderer.PlaceHorizontal(widths[i], lipgloss.Right, cell)
			}
		}
		style := plain
		if n == 0 {
			style = dim
		}
		t.styled(style, "%s", strings.TrimRight(line, " "))
	}
}

// usualWidth is for a stream that is no terminal.
const usualWidth = 120

// hanging wraps text that starts at a column, and indents the later lines to it.
func hanging(s string, column, room int) string {
	const mostLines = 12 // a line of source can be of any length
	if len(s) <= room {
		return s
	}
	return strings.ReplaceAll(ansi.Wrap(shorten(s, mostLines*room), room, ""), "\n", "\n"+strings.Repeat(" ", column))
}

// wrapped writes an indented sentence within the terminal's width.
func (t *text) wrapped(format string, args ...any) {
	const indent, leastRoom = "  ", 24
	room := max(leastRoom, cmp.Or(t.terminal.Width, usualWidth)-len(indent))
	t.line("%s%s", indent, hanging(source.Printable(fmt.Sprintf(format, args...)), len(indent), room))
}

func shorten(s string, most int) string {
	if utf8.RuneCountInString(s) <= most {
		return s
	}
	return string([]rune(s)[:most-1]) + "…"
}

func (t *text) flush() error {
	_, err := io.WriteString(t.terminal, t.String())
	return err
}

// changeStyle colours a line of a diff by its sign.
func changeStyle(sign string) lipgloss.Style {
	switch sign {
	case "-":
		return red
	case "+":
		return green
	default:
		return plain
	}
}
