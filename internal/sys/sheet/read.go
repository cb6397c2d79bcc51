package sheet

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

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
	if len(data) > limits.SheetBytes {
		return nil, fmt.Errorf("%s: it is over the limit of %d MiB for a sheet", name, limits.SheetBytes>>20)
	}
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, fmt.Errorf("%s: it is a workbook: save it as CSV", name)
	}
	t := &Table{Name: name, data: data, encoding: encodingOf(data)}
	var err error
	t.text, err = t.encoding.NewDecoder().String(string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var unclosed error
	var below []*Row
	for _, separator := range []byte(",;\t|") {
		rows, err := split(t.text, separator)
		i := slices.IndexFunc(rows[:min(len(rows), mostTitleRows)], isHeader)
		if i >= 0 && (t.Header == nil || rows[i].Len() > t.Header.Len()) {
			t.separator = separator
			t.Above = rows[:i]
			t.Header = rows[i]
			below = rows[i+1:]
			unclosed = err
		}
	}
	switch {
	case t.Header == nil && strings.Contains(t.text, "\x00"):
		return nil, fmt.Errorf(`%s: it has zero bytes, as UTF-16 with no byte-order mark does: save it as "CSV UTF-8"`, name)
	case t.Header == nil:
		return nil, fmt.Errorf("%s: no row is a header with %s", name, wanted)
	case unclosed != nil:
		return nil, fmt.Errorf("%s:%w", name, unclosed)
	}
	t.Rows = slices.DeleteFunc(below, isHeader) // sheets that were pasted together repeat it
	for _, row := range t.Rows {
		for column := t.Header.Len(); column < row.Len(); column++ {
			if row.Cell(column) != "" {
				return nil, t.Errorf(row, "%q lies beyond the header's last column: put a cell that holds %q in quotes", row.Cell(column), t.separator)
			}
		}
	}
	return t, nil
}

// encodingOf returns an encoding that keeps any byte-order mark as text, so that it is written back.
func encodingOf(data []byte) encoding.Encoding {
	// The library reads only the first 1,024 bytes, and takes plain ASCII for Windows-1252. So it is shown the sheet
	// from the first byte that can tell it anything, and then some UTF-8, which is what an ASCII sheet should gain.
	sample := bytes.TrimLeftFunc(data, func(r rune) bool { return r <= unicode.MaxASCII })
	_, name, _ := charset.DetermineEncoding(slices.Concat(sample, []byte("é\n")), "")
	if name == "utf-8" {
		return encoding.Nop // decoding would replace a damaged byte
	}
	named, _ := htmlindex.Get(name) // the name is from this index; charset's own encoder would write HTML's escapes
	return named
}
