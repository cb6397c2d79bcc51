package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	xunicode "golang.org/x/text/encoding/unicode"

	"perf/internal/sys/limits"
)

// Open is [Parse] for a file.
func Open(path, wanted string, isHeader func(*Row) bool) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limits.SheetBytes+1))
	if err != nil {
		return nil, err
	}
	return Parse(path, data, wanted, isHeader)
}

// Parse reads a sheet. Its separator is the one that gives it a header, which wanted describes to the user.
func Parse(name string, data []byte, wanted string, isHeader func(*Row) bool) (*Table, error) {
	const mostTitleRows = 20
	t := &Table{Name: name}
	if err := t.decode(data); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var unclosed error
	var all []*Row
	for _, separator := range []byte(",;\t|") {
		rows, err := split(t.text, separator)
		i := slices.IndexFunc(rows[:min(len(rows), mostTitleRows)], isHeader)
		if i >= 0 && (t.Header == nil || rows[i].Len() > t.Header.Len()) {
			t.separator, t.Above, t.Header, all, unclosed = separator, rows[:i], rows[i], rows[i+1:], err
		}
	}
	switch {
	case t.Header == nil:
		return nil, fmt.Errorf("%s: no row is a header with %s", name, wanted)
	case unclosed != nil:
		return nil, fmt.Errorf("%s:%w", name, unclosed)
	}
	t.Rows = slices.DeleteFunc(all, isHeader) // sheets that were pasted together repeat it
	for _, row := range t.Rows {
		for column := t.Header.Len(); column < row.Len(); column++ {
			if row.Cell(column) != "" {
				return nil, t.Errorf(row, "%q lies beyond the header's last column: put a cell that holds %q in quotes", row.Cell(column), t.separator)
			}
		}
	}
	return t, nil
}

func (t *Table) decode(data []byte) (err error) {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case len(data) > limits.SheetBytes:
		return fmt.Errorf("it is over the limit of %d MiB for a sheet", limits.SheetBytes>>20)
	case starts("PK\x03\x04"), starts("\xd0\xcf\x11\xe0"):
		return errors.New("it is a workbook: save it as CSV")
	case starts("\xff\xfe"):
		t.encoding = xunicode.UTF16(xunicode.LittleEndian, xunicode.UseBOM)
	case starts("\xfe\xff"):
		t.encoding = xunicode.UTF16(xunicode.BigEndian, xunicode.UseBOM)
	case len(data) > 1 && data[1] == 0:
		t.encoding = xunicode.UTF16(xunicode.LittleEndian, xunicode.IgnoreBOM)
	case starts("\xef\xbb\xbf"):
		t.encoding = xunicode.UTF8BOM
	case utf8.Valid(data):
		t.encoding = xunicode.UTF8
	default:
		t.encoding = charmap.Windows1252
	}
	t.text, err = t.encoding.NewDecoder().String(string(data))
	return err
}

// split returns the rows that are not empty. With an error, it returns those before it.
func split(text string, separator byte) (rows []*Row, err error) {
	ends := string(separator) + "\r\n"
	for at, line := 0, 1; at < len(text); line++ {
		row := &Row{Line: line}
		for more := true; more; at++ {
			c := cell{start: at}
			if rest := strings.TrimLeft(text[at:], " "); strings.HasPrefix(rest, `"`) {
				length := quotedLength(rest)
				if length < 0 {
					return rows, fmt.Errorf("%d: a quotation mark is never closed", line)
				}
				c.text, c.quoted, at = strings.ReplaceAll(rest[1:length-1], `""`, `"`), true, len(text)-len(rest)+length
				line += strings.Count(c.text, "\n")
			}
			c.end = len(text)
			if length := strings.IndexAny(text[at:], ends); length >= 0 {
				c.end = at + length
			}
			c.text, at = c.text+text[at:c.end], c.end
			row.cells, more = append(row.cells, c), at < len(text) && text[at] == separator
		}
		if strings.HasPrefix(text[at-1:], "\r\n") {
			at++
		}
		if slices.ContainsFunc(row.cells, func(c cell) bool { return strings.Trim(c.text, " \t\u00a0\x1a") != "" }) {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// quotedLength returns the length of the quoted cell that text starts with, or -1.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], `""`) {
			i++
		} else if text[i] == '"' {
			return i + 1
		}
	}
	return -1
}
