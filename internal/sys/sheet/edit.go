package sheet

import (
	"bytes"
	"cmp"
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
	// What lies between the cells is copied from the file's bytes, since decoding loses any that the encoding lacks.
	encoder := encoding.ReplaceUnsupported(t.encoding.NewEncoder())
	var failure error
	encode := func(text string) string {
		encoded, err := encoder.String(text)
		failure = cmp.Or(failure, err)
		return encoded
	}
	var out bytes.Buffer
	rest := bytes.NewBuffer(t.data)
	passed := 0 // of the text
	advance := func(to int) []byte {
		size := len(encode(t.text[passed:to]))
		passed = to
		return rest.Next(size)
	}
	lengths := map[*Row]int{}
	for _, e := range t.edits {
		old := e.row.cells[min(e.column, e.row.Len()-1)]
		if e.column < e.row.Len() {
			out.Write(advance(old.start))
			advance(old.end)
		} else { // the row was saved without its last, empty cells
			out.Write(advance(old.end))
			missing := e.column + 1 - max(e.row.Len(), lengths[e.row])
			out.WriteString(encode(strings.Repeat(string(t.separator), missing)))
		}
		out.WriteString(encode(e.text))
		lengths[e.row] = e.column + 1
	}
	if failure != nil {
		return failure
	}
	out.Write(rest.Bytes())
	_, err := out.WriteTo(w)
	return err
}
