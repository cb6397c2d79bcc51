package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// split returns the rows that are not empty. With an error, it returns those before it.
func split(text string, separator byte) (rows []*Row, err error) {
	body := strings.TrimPrefix(text, Marker)
	skipped := len(text) - len(body)
	body = regularize(body, separator)
	lineStarts := []int{0}
	for line := range strings.Lines(body) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}

	reader := csv.NewReader(strings.NewReader(body))
	reader.Comma = rune(separator)
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true // for a quotation mark within a plain cell
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return rows, err
		}
		row := &Row{cells: make([]cell, len(record))}
		row.Line, _ = reader.FieldPos(0)
		end := len(strings.TrimRight(body[:reader.InputOffset()], "\r\n"))
		for i, field := range slices.Backward(record) { // each cell ends at the separator before the next
			line, column := reader.FieldPos(i)
			start := lineStarts[line-1] + column - 1
			quoted := strings.HasPrefix(body[start:end], `"`)
			// LazyQuotes also lets an open quotation swallow the rows after it.
			if quoted && strings.Count(body[start:end], `"`) != 2+2*strings.Count(field, `"`) {
				return rows, fmt.Errorf("%d: a quotation mark is never closed", line)
			}
			row.cells[i] = cell{text: field, start: skipped + start, end: skipped + end, quoted: quoted}
			end = start - 1
		}
		if slices.ContainsFunc(record, func(field string) bool { return strings.Trim(field, " \t\u00a0\x1a") != "" }) {
			rows = append(rows, row)
		}
	}
}

// regularize rewrites two things that people save and encoding/csv does not read, and leaves every cell at its offset:
// the old Macintosh's line ends, and text outside a cell's quotation marks, as in `a, "b" , c`.
func regularize(text string, separator byte) string {
	text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	quotedCell := regexp.MustCompile(fmt.Sprintf(`(?m)(^|[%c])( *)"((?:[^"]|"")*)"([^%[1]c"\r\n]*)`, separator))
	return quotedCell.ReplaceAllString(text, `$1"$2$3$4"`)
}
