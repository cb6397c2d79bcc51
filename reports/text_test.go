package reports

import "testing"

func TestTablesLineUpAndKeepTheirColours(t *testing.T) {
	out := text{terminal: Terminal{Color: true}}
	out.styled(red, "a\tb\x1b[2J")
	out.table("lr", [][]string{{"who", "n"}, {"李明", "10"}})
	want := "\x1b[1;31ma\tb\ufffd[2J\x1b[0m\n" + "\x1b[2m  who    n\x1b[0m\n" + "  李明  10\n"
	if out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
