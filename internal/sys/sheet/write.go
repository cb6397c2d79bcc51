// Package sheet writes tables that spreadsheets open safely, and reads them as spreadsheets save them.
package sheet

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Write writes CSV. A string is text, which no spreadsheet will take for a formula; anything else is a number.
func Write(w io.Writer, rows [][]any) error {
	out := bufio.NewWriter(w)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			switch cell := cell.(type) {
			case nil:
			case string:
				cells[i] = quoteIfNeeded(defuse(cell))
			case float64:
				cells[i] = strconv.FormatFloat(cell, 'f', -1, 64)
			default:
				cells[i] = fmt.Sprint(cell)
			}
		}
		fmt.Fprintln(out, strings.Join(cells, ","))
	}
	return out.Flush()
}

// defuse puts an apostrophe before text that starts as a formula does.
func defuse(text string) string {
	if strings.IndexAny(text, "=+-@\t\r\n＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

// quoteIfNeeded quotes a cell if it needs it, in a locale that splits at commas or in one that splits at semicolons.
// csv.Writer cannot be made to: it would leave "a;=b" bare, and in the second locale "=b" would be a formula.
func quoteIfNeeded(cell string) string {
	if !strings.ContainsAny(cell, ",;\"'\t\r\n") {
		return cell
	}
	return quoted(cell)
}

func quoted(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }

// Restore undoes defuse.
func Restore(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok && defuse(rest) == text {
		return rest
	}
	return text
}

// Marker starts a file that Excel must read as UTF-8.
const Marker = "\ufeff"
