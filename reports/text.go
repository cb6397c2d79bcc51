package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"perf/internal/source"
)

// Terminal says what a stream of text can show.
type Terminal struct {
	io.Writer
	Color bool
	Width int // 0 if unknown
}

const (
	bold  = "1"
	dim   = "2"
	red   = "1;31"
	green = "1;32"
)

// text builds terminal output. Every string passes through source.Printable, so a user's text cannot drive the terminal.
type text struct {
	strings.Builder
	terminal Terminal
}

func (t *text) styled(style, format string, args ...any) {
	line := source.Printable(fmt.Sprintf(format, args...))
	if t.terminal.Color && style != "" {
		line = "\x1b[" + style + "m" + line + "\x1b[0m"
	}
	t.WriteString(line + "\n")
}

func (t *text) line(format string, args ...any) { t.styled("", format, args...) }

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
func (t *text) table(align string, rows [][]string) {
	const usualWidth, leastRoom = 120, 24
	widths := make([]int, len(align))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for n, row := range rows {
		line := ""
		for i, cell := range row {
			switch {
			case i == len(align)-1 && align[i] == 'l': // only this column gives way to a narrow window
				line += "  " + shorten(cell, max(leastRoom, cmp.Or(t.terminal.Width, usualWidth)-utf8.RuneCountInString(line)-2))
			case align[i] == 'l':
				line += fmt.Sprintf("  %-*s", widths[i], cell)
			default:
				line += fmt.Sprintf("  %*s", widths[i], cell)
			}
		}
		if line = strings.TrimRight(line, " "); n == 0 {
			t.styled(dim, "%s", line)
		} else {
			t.line("%s", line)
		}
	}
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
