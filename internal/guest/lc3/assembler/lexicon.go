package assembler

import (
	"regexp"
	"strconv"
	"strings"

	"perf/internal/sys/lazy"
)

// lexicon is how the textbook's tools or complx read a line. Both take C's escapes and character constants.
type lexicon struct {
	number           func() *regexp.Regexp // its groups are a sign, a prefix, a sign and the digits
	zeroMeansOctal   bool
	semicolonInQuote bool
	dotEndsLabel     bool // a label needs no space before a directive
}

var (
	textbook = lexicon{number: lazy.Regexp(`^([-+]?)(#?0?X|#?B|#?)([-+]?)([0-9A-F]+)$`), semicolonInQuote: true, dotEndsLabel: true}
	complx   = lexicon{number: lazy.Regexp(`^([-+]?)(X|B|#?)([-+]?)([0-9A-F]+)$`), zeroMeansOctal: true}
)

// closingQuote finds the end of the string or character that starts at an index, or the text's end.
func closingQuote(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[start]:
			return i
		}
	}
	return len(text)
}

// commentStart finds the first semicolon outside quotes, or the line's end.
func commentStart(line string) int {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case ';':
			return i
		case '"', '\'':
			i = closingQuote(line, i)
		}
	}
	return len(line)
}

func (x lexicon) scan(line string) (tokens []token) {
	if !x.semicolonInQuote {
		line, _, _ = strings.Cut(line, ";")
	}
	line = line[:commentStart(line)]
	for at := 0; ; {
		from, to := nextField(line, at, ",: \t\v\f")
		if from == to {
			return tokens
		}
		if quote := strings.IndexAny(line[from:to], `"'`); quote > 0 {
			to = from + quote
		}
		if dot := strings.IndexByte(line[from:to], '.'); x.dotEndsLabel && dot > 0 && directives[strings.ToUpper(line[from+dot:to])] != "" {
			to = from + dot
		}
		t := newToken(line, from, to)
		t.kind, t.value = x.classify(t.name)
		if line[from] == '"' || line[from] == '\'' {
			if closing := closingQuote(line, from); closing < len(line) {
				t, to = quotedToken(line, from, closing), closing+1
			}
		}
		tokens, at = append(tokens, t), to
	}
}

func quotedToken(line string, opening, closing int) token {
	words := unescape(line[opening+1 : closing])
	if line[opening] == '\'' {
		t := newToken(line, opening, closing+1)
		if len(words) == 1 {
			t.kind, t.value = number, int(words[0])
		}
		return t
	}
	t := newToken(line, opening+1, closing)
	t.kind = quoted
	t.column = opening + 1
	t.words = words
	return t
}

func (x lexicon) classify(name string) (kind, int) {
	if kind, value := classifyLC3Tools(name); kind == register {
		return kind, value
	}
	parts := x.number().FindStringSubmatch(name)
	if parts == nil {
		return word, 0
	}
	sign, prefix, digits := parts[1]+parts[3], parts[2], parts[4]
	base := 10
	switch {
	case strings.HasSuffix(prefix, "X"):
		base = 16
	case strings.HasSuffix(prefix, "B"):
		base = 2
	case prefix == "" && x.zeroMeansOctal && digits[0] == '0':
		base = 8
	}
	value, err := strconv.ParseInt(sign+digits, base, 32)
	if err != nil {
		return word, 0
	}
	return number, int(value)
}

// unescape gives a word for each byte. An escape that C does not have is its own character, as in lc3as.
func unescape(text string) (words []uint16) {
	for text != "" {
		c, rest := rune(text[0]), text[1:]
		if c == '\\' && rest != "" {
			c, rest = escape(text)
		}
		words, text = append(words, uint16(c)), rest
	}
	return words
}

func escape(text string) (c rune, rest string) {
	if c, multibyte, rest, err := strconv.UnquoteChar(text, 0); err == nil && !multibyte {
		return c, rest
	}
	switch text[1] {
	case '0':
		return 0, text[2:]
	case 'e':
		return '\x1b', text[2:]
	}
	return rune(text[1]), text[2:]
}

// withRestOfString returns a line of the textbook's dialect, joined to those over which its string runs, and their number.
func withRestOfString(lines []string) (joined string, count int) {
	first := lines[0]
	opening := strings.IndexByte(first[:commentStart(first)], '"')
	if opening < 0 || closingQuote(first, opening) < len(first) {
		return first, 1
	}
	for i, line := range lines[1:] {
		if closingQuote(`"`+line, 0) <= len(line) {
			return strings.Join(lines[:i+2], "\n"), i + 2
		}
	}
	return first, 1
}
