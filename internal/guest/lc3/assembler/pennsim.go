package assembler

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"perf/internal/source"
)

// scanPennSim cuts the comment off before it looks for a string, and counts that string as the last operand
// wherever it stands.
func scanPennSim(line string) []token {
	line, _, _ = strings.Cut(line, ";")
	line = strings.TrimRightFunc(line, func(r rune) bool { return r <= ' ' })
	opening := nextQuote(line, 0)
	closing := nextQuote(line, opening+1)
	if closing == len(line) {
		return splitPennSim(nil, line, 0)
	}
	text := newToken(line, opening+1, closing)
	text.kind = quoted
	text.column = opening + 1
	text.words = javaString(text.text)
	return append(splitPennSim(splitPennSim(nil, line[:opening], 0), line, closing+1), text)
}

func splitPennSim(tokens []token, line string, at int) []token {
	for {
		from, to := nextField(line, at, ", \t\v\f")
		if from == to {
			return tokens
		}
		t := newToken(line, from, to)
		if name := strings.TrimSuffix(t.name, ":"); len(tokens) == 0 && isWord(name) {
			t.name = name
		}
		t.kind, t.value = classifyPennSim(t.name)
		tokens, at = append(tokens, t), to
	}
}

var pennSimPrefixes = []struct {
	text string
	base int
	kind kind
}{
	{"", 10, number}, {"#", 10, number}, {"-", 10, number}, {"#-", 10, number},
	{"B", 2, number}, {"X", 16, number}, {"0X", 16, number}, {"R", 10, register},
}

func classifyPennSim(name string) (kind, int) {
	for _, prefix := range pennSimPrefixes {
		rest, ok := strings.CutPrefix(name, prefix.text)
		if !ok || !isDigits(rest, prefix.base) {
			continue
		}
		if strings.HasSuffix(prefix.text, "-") {
			rest = "-" + rest
		}
		value, err := strconv.ParseInt(rest, prefix.base, 32)
		if err != nil {
			return tooLarge, 0
		}
		return prefix.kind, int(value)
	}
	return word, 0
}

var pennSimEscapes = strings.NewReplacer(`\"`, `"`, `\n`, "\n", `\t`, "\t", `\0`, "\x00")

// javaString gives a word for each character, as Java counts them.
func javaString(text string) []uint16 {
	return utf16.Encode([]rune(pennSimEscapes.Replace(source.Unicode(text))))
}
