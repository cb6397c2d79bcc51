package sheet

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func parse(text string) (*Table, error) {
	return Parse("t.csv", []byte(text), `"id"`, func(r *Row) bool { return r.Find("id") >= 0 })
}

// All but the one cell must come back byte for byte.
func TestEditingKeepsTheRest(t *testing.T) {
	wide := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	late := "id,n\n" + strings.Repeat(",\n", 1000) // nothing near the start shows the encoding
	for _, c := range []struct{ before, after string }{
		{"id,n\nZoë,\n", "id,n\nZoë,1.5\n"},
		{"\ufeff\"id\",\"n\",x\r\n\"Zoë\",\"0\",\"a\"\"\r\nb\"\r\n", "\ufeff\"id\",\"n\",x\r\n\"Zoë\",\"1.5\",\"a\"\"\r\nb\"\r\n"},
		{"sep=;\nMarks, week 3;\n\n ID ;n\rZo\xeb;7\r;\r", "sep=;\nMarks, week 3;\n\n ID ;n\rZo\xeb;1,5\r;\r"},
		{"id,n\nZoe\u0308", "id,n\nZoe\u0308,1.5"},
		{"id,n,x\n \"Zoë\" , 7,5\" disk\n", "id,n,x\n \"Zoë\" ,1.5,5\" disk\n"},
		{"id,n,x\nZo\xeb,,\x81\x8d", "id,n,x\nZo\xeb,1.5,\x81\x8d"},
		{late + "Zoë,", late + "Zoë,1.5"},
		{late + "Zo\xeb,", late + "Zo\xeb,1.5"},
		{"id,n\nZoë", "id,n\nZoë,1.5"},
		{wide("id\tn\n Zoë\u00a0\t\n"), wide("id\tn\n Zoë\u00a0\t1.5\n")},
	} {
		table, err := parse(c.before)
		if err != nil || len(table.Rows) != 1 || table.Rows[0].Cell(0) != "Zoë" {
			t.Fatalf("%q: %+v, %v", c.before, table, err)
		}
		var saved strings.Builder
		table.SetNumber(table.Rows[0], 1, "1.5")
		if err := table.Save(&saved); err != nil || saved.String() != c.after {
			t.Errorf("got %q and %v\nwant %q", saved.String(), err, c.after)
		}
	}
}

func TestNewTextTakesTheSheetsEncoding(t *testing.T) {
	for before, after := range map[string]string{
		"id,n\na,":    "id,n\na,\"é\"",
		"id,n\n\xeb,": "id,n\n\xeb,\"\xe9\"",
	} {
		table, err := parse(before)
		if err != nil {
			t.Fatal(err)
		}
		var saved strings.Builder
		table.SetText(table.Rows[0], 1, "é")
		if err := table.Save(&saved); err != nil || saved.String() != after {
			t.Errorf("got %q and %v, want %q", saved.String(), err, after)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":                          `t.csv: no row is a header with "id"`,
		"i\x00d\x00\n\x00":          `t.csv: it has zero bytes, as UTF-16 with no byte-order mark does: save it as "CSV UTF-8"`,
		"id,n\na,\"b\nc,\"d\"\n":    "t.csv:2: a quotation mark is never closed",
		"PK\x03\x04":                "t.csv: it is a workbook: save it as CSV",
		"id,n\n\"a\nb\",1\nc,\"2\n": "t.csv:4: a quotation mark is never closed",
		"id,n\na,7,5\n":             `t.csv:2: "5" lies beyond the header's last column: put a cell that holds ',' in quotes`,
	} {
		if _, err := parse(text); fmt.Sprint(err) != want {
			t.Errorf("%q\n got: %v\nwant: %s", text, err, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"7": "7", "7,5": "7.5", "'-2": "-2", "−.5": "-.5", "0.125": "0.125", "1,000": "", "8/10": "", "80%": "", "7,5E+00": "7.5E+00", "７．５": "7.5", "1e999": "", "NaN": "",
	} {
		if got, err := Number(text); got != want || err == nil != (want != "") {
			t.Errorf("%q is %q, with %v", text, got, err)
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	var out strings.Builder
	err := Write(&out, [][]any{{"=1+2", "a;=b", -5, nil, "＠x"}})
	if want := `"'=1+2","a;=b",-5,,"'＠x"` + "\n"; err != nil || out.String() != want || Restore("'=1") != "=1" || Restore("'tis") != "'tis" {
		t.Errorf("got %s and %v, want %s", &out, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("id,n\n\"a\"\"\",1\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		var saved strings.Builder
		if table, err := parse(text); err == nil && (table.Save(&saved) != nil || saved.String() != text) {
			t.Errorf("it came back as %q", saved.String())
		}
	})
}
