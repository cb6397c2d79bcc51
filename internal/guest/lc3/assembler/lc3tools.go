package assembler

import (
	"strconv"
	"strings"
)

func scanLC3Tools(line string) []token {
	line = strings.TrimRight(withoutComment(line), " \t")
	var tokens []token
	for at := 0; at < len(line); {
		from, to := nextField(line, at, ",: \t")
		if from == to {
			break
		}
		t := newToken(line, from, to)
		if line[from] == '"' {
			to = nextQuote(line, from+1)
			t = newToken(line, from+1, to)
			t.kind = quoted
			t.column = from + 1
			t.words = cString(t.text)
			to++
		} else {
			t.kind, t.value = classifyLC3Tools(t.name)
		}
		tokens, at = append(tokens, t), to
	}
	return tokens
}

// withoutComment counts every quotation mark, escaped or not, as lc3tools does.
func withoutComment(line string) string {
	inString := false
	for i, c := range []byte(line) {
		if c == ';' && !inString {
			return line[:i]
		}
		inString = inString != (c == '"')
	}
	return line
}

var lc3ToolsBases = map[byte]int{'#': 10, 'X': 16, 'B': 2}

func classifyLC3Tools(name string) (kind, int) {
	if len(name) == 2 && name[0] == 'R' && name[1] >= '0' && name[1] <= '7' {
		return register, int(name[1] - '0')
	}
	base, prefixed := lc3ToolsBases[name[0]]
	if prefixed {
		name = name[1:]
	} else {
		base = 10
	}
	value, err := strconv.ParseInt(name, base, 32)
	if err != nil || !isDigits(strings.TrimPrefix(name, "-"), base) {
		return word, 0
	}
	return number, int(value)
}

var lc3ToolsEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t")

// cString gives a word for each byte, which is signed.
func cString(text string) []uint16 {
	var words []uint16
	for _, c := range []byte(lc3ToolsEscapes.Replace(text)) {
		words = append(words, uint16(int8(c)))
	}
	return words
}
