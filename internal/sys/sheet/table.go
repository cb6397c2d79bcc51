package sheet

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/unicode/norm"
)

// Table is a sheet as someone saved it. It remembers enough to change some cells and leave every other byte alone.
type Table struct {
	Name   string
	Header *Row
	Rows   []*Row // those below the header that are not empty
	Above  []*Row

	data      []byte // as saved
	text      string // decoded
	encoding  encoding.Encoding
	separator byte
	edits     []edit
}

// Row is one record.
type Row struct {
	Line  int
	cells []cell
}

type cell struct {
	text       string
	start, end int
	quoted     bool
}

// Cell returns a cell's text without the spaces around it, or "" if there is no such cell.
func (r *Row) Cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return norm.NFC.String(strings.TrimFunc(r.cells[column].text, func(c rune) bool { return unicode.IsSpace(c) || c == '\u200b' || c == '\ufeff' }))
}

// Len returns the number of cells.
func (r *Row) Len() int { return len(r.cells) }

// Find returns the column of the first of the titles that the row has, or -1.
func (r *Row) Find(titles ...string) int {
	for _, title := range titles {
		for column := range r.cells {
			if Same(r.Cell(column), title) {
				return column
			}
		}
	}
	return -1
}

// Same compares names as a person would: letter case and spacing do not matter.
func Same(a, b string) bool { return Fold(a) == Fold(b) }

// Fold gives all names that are the [Same] one spelling.
func Fold(name string) string {
	return strings.ToLower(norm.NFKC.String(strings.Join(strings.Fields(strings.ReplaceAll(name, "_", " ")), " ")))
}

// Errorf makes an error about a row.
func (t *Table) Errorf(row *Row, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", t.Name, row.Line, fmt.Errorf(format, args...))
}
