package mars

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"perf/internal/guest/mips/isa"
	"perf/internal/guest/mips/java"
)

type tokenKind uint8

const (
	badToken tokenKind = iota
	nameToken
	mnemonicToken
	directiveToken
	parameterToken // %name, in a macro
	generalToken
	floatToken // a floating-point register
	integerToken
	realToken
	stringToken
	markToken // one of + - : ( ), and for SPIM = ; * and /
)

type token struct {
	text   string
	value  uint32 // of an integer, or a register's number
	column int32
	kind   tokenKind
	glued  bool // no space or comma comes before it
}

func (t token) is(mark string) bool { return t.kind == markToken && t.text == mark }

// isLabel reports whether t may name a label.
func (t token) isLabel() bool { return t.kind == nameToken || t.kind == mnemonicToken }

// classify says what a word is.
func (d *dialect) classify(word string) (tokenKind, uint32) {
	if number, ok := d.generalRegister(word); ok {
		return generalToken, number
	}
	if number, ok := d.numberedRegister(word, "$f"); ok {
		return floatToken, number
	}
	if strings.IndexByte("0123456789+-.NI", word[0]) >= 0 {
		if value, ok := d.parseInteger(word); ok {
			return integerToken, value
		}
		if _, ok := java.ParseFloat(word, 64); ok {
			return realToken, 0
		}
	}
	switch {
	case d.forms[d.fold(word)] != nil:
		return mnemonicToken, 0
	case d.directives[d.fold(word)] != nil:
		return directiveToken, 0
	case word[0] == '%' && len(word) > 1 && !d.spim:
		return parameterToken, 0
	case !isDigit(word[0]) && strayCharacter(word) < 0:
		return nameToken, 0
	}
	return badToken, 0
}

var generalRegisters = func() map[string]uint32 {
	numbers := map[string]uint32{}
	for r := range isa.HI {
		numbers[r.String()] = uint32(r)
	}
	return numbers
}()

func (d *dialect) generalRegister(word string) (uint32, bool) {
	if d.spim && word == "$s8" {
		word = "$fp"
	}
	if number, ok := generalRegisters[word]; ok {
		return number, true
	}
	return d.numberedRegister(word, "$")
}

func (d *dialect) numberedRegister(word, prefix string) (uint32, bool) {
	digits, found := strings.CutPrefix(word, prefix)
	if !found || digits == "" {
		return 0, found && !d.spim // to MARS, no digits are 0
	}
	number, ok := d.parseInteger(digits)
	return number, ok && number < 32
}

// parseInteger reads what Java's Integer.decode does and, failing that, unsigned numbers.
func (d *dialect) parseInteger(word string) (uint32, bool) {
	sign, digits := "", word
	if word[0] == '+' || word[0] == '-' {
		sign, digits = word[:1], word[1:]
	}
	base := 10
	switch {
	case digits == "" || !isDigit(digits[0]) || strings.ContainsAny(digits, "+-"):
		return 0, false
	case strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0X"):
		base, digits = 16, digits[2:]
	case digits[0] == '0' && !d.spim:
		base = 8
	}
	if value, err := strconv.ParseInt(sign+digits, base, 32); err == nil {
		return uint32(value), true
	}
	if sign != "" {
		return 0, false
	}
	if base == 16 {
		value, err := strconv.ParseUint(digits, 16, 32)
		return uint32(value), err == nil && len(digits) == 8
	}
	var value uint32 // wraps around
	for _, digit := range []byte(digits) {
		if !isDigit(digit) {
			return 0, false
		}
		value = value*10 + uint32(digit-'0')
	}
	return value, true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// strayCharacter returns the index of the first character that no name may hold, or -1.
func strayCharacter(word string) int {
	for i, r := range word {
		if r == utf8.RuneError {
			r = rune(word[i]) // saved as Latin-1
		}
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' && r != '$' {
			return i
		}
	}
	return -1
}

// joinSigns makes a sign part of the number right behind it, unless a name comes first: label+4.
// It runs after substitution, since -N is a number once N is.
func (d *dialect) joinSigns(tokens []token) []token {
	joined := tokens[:0]
	for _, t := range tokens {
		n := len(joined)
		if n > 0 && d.takesSign(t) && (joined[n-1].is("+") || joined[n-1].is("-")) && (n == 1 || joined[n-2].kind != nameToken) {
			signed := joined[n-1]
			signed.text += t.text
			signed.kind, signed.value = d.classify(signed.text)
			if signed.kind != badToken {
				joined[n-1] = signed
				continue
			}
		}
		joined = append(joined, t)
	}
	return joined
}

func (d *dialect) takesSign(t token) bool {
	return (t.kind == integerToken || t.kind == realToken) && (d.spim || t.glued && isDigit(t.text[0]))
}

var escapes = map[byte]byte{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', '0': 0, '\\': '\\', '\'': '\'', '"': '"'}

// unquote returns the bytes of a string token. Its last character counts as the closing quote, whatever it is.
func unquote(text string) []byte {
	var bytes []byte
	for i := 1; i < len(text)-1; i++ {
		c := text[i]
		if c == '\\' {
			i++
			c = text[i]
			if escaped, ok := escapes[c]; ok {
				c = escaped
			}
		}
		bytes = append(bytes, c)
	}
	return bytes
}
