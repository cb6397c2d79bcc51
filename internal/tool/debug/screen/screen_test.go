package screen

import (
	"fmt"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for _, c := range []struct{ name, output, want string }{
		{"lines", "one\r\ntwo\n", "one\ntwo\n"},
		{"overwriting", "abc\rX\b\bY", "Ybc"},
		{"a tab", "a\tb", "a       b"},
		{"wrapping", strings.Repeat("x", 121), strings.Repeat("x", 120) + "\nx"},
		{"placing", "\x1b[3;2Hb\x1b[1;1Ha", "a\n\n b"},
		{"placing beyond the window", "\x1b[1;150Hab", strings.Repeat(" ", 149) + "ab"},
		{"clearing", "old\n\x1b[2J\x1b[Hnew", "new"},
		{"erasing a line's end", "abcd\x1b[2D\x1b[K", "ab"},
		{"saving the cursor", "a\x1b7\x1b[2;1Hc\x1b8b", "ab\nc"},
		{"UTF-8 and Windows-1252", "█ caf\xe9!", "█ café!"},
		{"a bell, and a sequence that never ends", "\a\x1b[" + strings.Repeat("1", 40), strings.Repeat("1", 40)},
	} {
		var whole, bytewise Screen
		fmt.Fprint(&whole, c.output)
		for _, b := range []byte(c.output) {
			_, _ = bytewise.Write([]byte{b})
		}
		if whole.String() != c.want || bytewise.String() != c.want {
			t.Errorf("%s: got %q, and a byte at a time %q; want %q", c.name, whole.String(), bytewise.String(), c.want)
		}
	}
}

func TestColours(t *testing.T) {
	var s Screen
	fmt.Fprint(&s, "\x1b[93;44ma\x1b[39mb\x1b[0mc\x1b[30;107md")
	if got, want := fmt.Sprint(s.View(0).Lines), "[[{a {12 5}} {b {0 5}} {c {0 0}} {d {1 16}}]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnExtendedColoursNumbersAreNoCommands(t *testing.T) {
	var s Screen
	fmt.Fprint(&s, "\x1b[38;5;31;44ma\x1b[32;48;2;0;41;31mb")
	if got, want := fmt.Sprint(s.View(0).Lines), "[[{a {0 5}} {b {3 0}}]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFloodKeepsItsEndAndSparesAClone(t *testing.T) {
	var s Screen
	fmt.Fprint(&s, "first\n")
	clone := s.Clone()
	for n := range 5000 {
		fmt.Fprintln(&s, n)
	}
	lines := strings.Split(s.String(), "\n")
	if len(lines) != Scrollback+usualRows || lines[0] != "3971" || lines[len(lines)-2] != "4999" || clone.String() != "first\n" {
		t.Errorf("there are %d lines from %q, and the clone has %q", len(lines), lines[0], clone.String())
	}
}
