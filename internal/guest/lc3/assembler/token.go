package assembler

import (
	"strings"
	"unicode/utf8"

	"perf/internal/source"
)

type kind uint8

const (
	word kind = iota // a mnemonic, a label, or nonsense
	number
	register
	quoted
	tooLarge // a number that the tool cannot hold
)

type token struct {
	kind   kind
	text   string // as written; of a string, what is between the quotes
	name   string // in upper case
	column int
	value  int
	words  []uint16 // of a string
}

func (t token) present() bool { return t.column > 0 }

// hasColon reports a first word that PennSim has taken a colon from.
func (t token) hasColon() bool { return strings.HasSuffix(t.text, ":") && isWord(t.name) }

// shown is the token's text, short enough for a message.
func (t token) shown() string {
	const longest = 40
	if len(t.text) > longest {
		return strings.ToValidUTF8(t.text[:longest], "") + "..."
	}
	return t.text
}

func newToken(line string, from, to int) token {
	upper := func(r rune) rune {
		if r >= 'a' && r <= 'z' {
			return r - 'a' + 'A'
		}
		return r
	}
	return token{text: line[from:to], name: strings.Map(upper, line[from:to]), column: from + 1}
}

// gapAt returns the width of the separator at the start of text, or 0.
// A no-break space is one, in UTF-8 or Windows-1252, though neither tool thinks so.
func gapAt(text, separators string) int {
	r, width := utf8.DecodeRuneInString(text)
	if r == source.NoBreakSpace || text[0] == source.NoBreakSpace || strings.IndexByte(separators, text[0]) >= 0 {
		return width
	}
	return 0
}

// nextField finds the first run of other characters at or after an index. At the end of the line it is empty.
func nextField(line string, at int, separators string) (from, to int) {
	for from = at; from < len(line) && gapAt(line[from:], separators) > 0; {
		from += gapAt(line[from:], separators)
	}
	for to = from; to < len(line) && gapAt(line[to:], separators) == 0; {
		_, width := utf8.DecodeRuneInString(line[to:])
		to += width
	}
	return from, to
}

// nextQuote finds the first quotation mark at or after an index that has no backslash before it, or the line's end.
func nextQuote(line string, at int) int {
	for ; at < len(line); at++ {
		if line[at] == '"' && (at == 0 || line[at-1] != '\\') {
			return at
		}
	}
	return len(line)
}

var digits = map[int]string{2: "01", 10: "0123456789", 16: "0123456789ABCDEF"}

func isDigits(text string, base int) bool {
	return text != "" && strings.Trim(text, digits[base]) == ""
}

func isWord(name string) bool {
	return name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

func startsWithNoDigit(name string) bool { return name != "" && !isDigits(name[:1], 10) }
