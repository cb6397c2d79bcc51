package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"perf/internal/result"
)

// dumps shows what --dump asked for.
func (t *text) dumps(r *result.Result) {
	for _, dump := range r.Dumps {
		switch {
		case dump.Address == nil:
			t.heading("Registers")
			t.registers(dump.Values)
		case dump.Form == "character":
			t.heading("%s, at %#x", dump.Name, *dump.Address)
			t.line("  %s", quoted(dump.Values))
		default:
			t.heading("%s, at %#x", dump.Name, *dump.Address)
			t.elements(dump.Values)
		}
	}
}

func (t *text) registers(values []result.Value) {
	for some := range slices.Chunk(values, 4) {
		line := ""
		for _, value := range some {
			line += fmt.Sprintf("%8s %-12s", value.Name, value.Text)
		}
		t.line("%s", strings.TrimRight(line, " "))
	}
}

func (t *text) elements(values []result.Value) {
	const across = 8
	rows := [][]string{{""}}
	for column := range min(len(values), across) {
		rows[0] = append(rows[0], fmt.Sprint("+", column))
	}
	for some := range slices.Chunk(values, across) {
		row := []string{fmt.Sprintf("[%d]", across*(len(rows)-1))}
		for _, value := range some {
			row = append(row, value.Text)
		}
		rows = append(rows, row)
	}
	t.table("rrrrrrrrr", rows)
}

func quoted(characters []result.Value) string {
	var text []rune
	for _, character := range characters {
		text = append(text, rune(character.Bits))
	}
	return strconv.QuoteToASCII(string(text))
}
