package sheet

import (
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
)

type edit struct {
	row    *Row
	column int
	text   string
}

// SetNumber replaces a cell by a decimal. Where semicolons separate cells, the decimal mark is a comma.
func (t *Table) SetNumber(row *Row, column int, decimal string) {
	if t.separator == ';' {
		decimal = strings.ReplaceAll(decimal, ".", ",")
	}
	if row.cells[min(column, row.Len()-1)].quoted && t.Header.cells[0].quoted {
		decimal = quoted(decimal)
	}
	t.edits = append(t.edits, edit{row, column, decimal})
}

// SetText replaces a cell by text that no spreadsheet will take for a formula.
func (t *Table) SetText(row *Row, column int, text string) {
	t.edits = append(t.edits, edit{row, column, quoted(defuse(text))})
}

// Save writes the sheet as it was read, but for the cells that were set, each at most once.
func (t *Table) Save(w io.Writer) error {
	slices.SortFunc(t.edits, func(x, y edit) int {
		if x.row != y.row {
			return x.row.Line - y.row.Line
		}
		return x.column - y.column
	})
	var out strings.Builder
	copied, lengths := 0, map[*Row]int{}
	for _, e := range t.edits {
		old := e.row.cells[min(e.column, e.row.Len()-1)]
		if e.column < e.row.Len() {
			out.WriteString(t.text[copied:old.start])
		} else { // the row was saved without its last, empty cells
			out.WriteString(t.text[copied:old.end] + strings.Repeat(string(t.separator), e.column+1-max(e.row.Len(), lengths[e.row])))
		}
		out.WriteString(e.text)
		copied, lengths[e.row] = old.end, e.column+1
	}
	text, err := encoding.ReplaceUnsupported(t.encoding.NewEncoder()).String(out.String() + t.text[copied:])
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}
