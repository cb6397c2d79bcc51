package gnu

import (
	"math"
	"strings"

	"perf/internal/source"
)

// phrase is a piece of a statement that remembers where it stood. It has no blanks at either end.
type phrase struct {
	text   string
	column int
}

func isBlank(c byte) bool  { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\r' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isNameByte(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '_' || c == '.' || c == '$' || c >= 0x80
}

// lengthWhile counts the leading bytes that pass the test.
func lengthWhile(text string, test func(byte) bool) int {
	n := 0
	for n < len(text) && test(text[n]) {
		n++
	}
	return n
}

func (p phrase) slice(from, to int) phrase {
	from += lengthWhile(p.text[from:to], isBlank)
	for to > from && isBlank(p.text[to-1]) {
		to--
	}
	return phrase{p.text[from:to], p.column + from}
}

func (p phrase) from(i int) phrase { return p.slice(i, len(p.text)) }

func (p phrase) cutName() (name, rest phrase) {
	n := lengthWhile(p.text, isNameByte)
	return phrase{p.text[:n], p.column}, p.from(n)
}

func (p phrase) isName() bool {
	return p.text != "" && !isDigit(p.text[0]) && lengthWhile(p.text, isNameByte) == len(p.text)
}

func (p phrase) cutPrefix(prefix string) (phrase, bool) {
	if !strings.HasPrefix(p.text, prefix) {
		return p, false
	}
	return p.from(len(prefix)), true
}

func (p phrase) cutSuffix(suffix string) (phrase, bool) {
	if !strings.HasSuffix(p.text, suffix) {
		return p, false
	}
	return p.slice(0, len(p.text)-len(suffix)), true
}

func cutLabel(p phrase) (name, rest phrase, ok bool) {
	name, rest = p.cutName()
	rest, ok = rest.cutPrefix(":")
	return name, rest, ok && name.text != ""
}

// tokenEnd returns the end of the string or character constant at text[i], or else i+1.
func tokenEnd(text string, i int) int {
	switch text[i] {
	case '"':
		for i++; i < len(text) && text[i] != '"'; i++ {
			if text[i] == '\\' {
				i++
			}
		}
	case '\'':
		i++
		if i < len(text) && text[i] == '\\' {
			i++
		}
		if i+1 < len(text) && text[i+1] == '\'' {
			i++
		}
	}
	return min(i+1, len(text))
}

// cutComma splits at the first comma outside brackets and quotes.
func (p phrase) cutComma() (first, rest phrase, found bool) {
	depth := 0
	for i := 0; i < len(p.text); i = tokenEnd(p.text, i) {
		switch p.text[i] {
		case '(':
			depth++
		case ')':
			depth--
		case ',':
			if depth <= 0 {
				return p.slice(0, i), p.from(i + 1), true
			}
		}
	}
	return p, p.from(len(p.text)), false
}

// items yields the parts between commas; an empty phrase has none.
func (p phrase) items(yield func(phrase) bool) {
	for more := p.text != ""; more; {
		var item phrase
		item, p, more = p.cutComma()
		if !yield(item) {
			return
		}
	}
}

// cutGroup splits "before(inside)".
func (p phrase) cutGroup() (before, inside phrase, ok bool) {
	depth, open := 0, 0
	for i := 0; i < len(p.text); i = tokenEnd(p.text, i) {
		switch p.text[i] {
		case '(':
			depth++
			if depth == 1 {
				open = i
			}
		case ')':
			depth--
			if depth == 0 && i == len(p.text)-1 {
				return p.slice(0, open), p.slice(open+1, i), true
			}
		}
	}
	return p, phrase{}, false
}

var escapes = map[byte]byte{'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}

func digitValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case isLetter(c):
		return int(c|0x20-'a') + 10
	}
	return math.MaxInt // a digit in no base
}

// unescape reads what follows a backslash in a string.
func unescape(text string) (c byte, length int) {
	switch {
	case isDigit(text[0]):
		for ; length < min(3, len(text)) && isDigit(text[length]); length++ {
			c = c*8 + text[length] - '0'
		}
		return c, length
	case text[0]|0x20 == 'x':
		for length = 1; length < len(text) && digitValue(text[length]) < 16; length++ {
			c = c*16 + byte(digitValue(text[length]))
		}
		return c, length
	}
	if c, ok := escapes[text[0]]; ok {
		return c, 1
	}
	return text[0], 1
}

// cutString reads the string in double quotes that p starts with.
func (p phrase) cutString() (text string, rest phrase, err *source.Diagnostic) {
	if !strings.HasPrefix(p.text, `"`) {
		return "", p, p.errorf("expected a string in double quotes")
	}
	var out []byte
	for i := 1; i < len(p.text); i++ {
		c := p.text[i]
		if c == '"' {
			return string(out), p.from(i + 1), nil
		}
		if c == '\\' && i+1 < len(p.text) {
			var length int
			c, length = unescape(p.text[i+1:])
			i += length
		}
		out = append(out, c)
	}
	return "", p, p.errorf("this string has no closing quote")
}
