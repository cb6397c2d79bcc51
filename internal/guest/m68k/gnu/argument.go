package gnu

import (
	"iter"
	"strings"
)

// splitArguments yields a macro's arguments. Commas separate them, and so do blanks that are not beside an operator.
func splitArguments(list phrase) iter.Seq[phrase] {
	return func(yield func(phrase) bool) {
		for list.text != "" {
			end := argumentEnd(list.text)
			if !yield(list.slice(0, end)) {
				return
			}
			list, _ = list.from(end).cutPrefix(",")
		}
	}
}

func argumentEnd(text string) int {
	depth := 0
	for i := 0; i < len(text); i = tokenEnd(text, i) {
		switch c := text[i]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ',': // even inside brackets
			return i
		case isBlank(c) && depth <= 0:
			next := i + lengthWhile(text[i:], isBlank)
			if separates(text[i-1], text[next]) {
				return i
			}
			i = next - 1
		}
	}
	return len(text)
}

// separates reports whether GNU as keeps the blank between two characters.
func separates(before, after byte) bool {
	wordLike := func(c byte) bool { return isNameByte(c) || strings.IndexByte(`"'\`, c) >= 0 }
	return before == '"' || wordLike(before) && wordLike(after)
}

// argumentText takes the quotes off an argument.
func argumentText(text string) string {
	text = strings.TrimSpace(text)
	if len(text) >= 2 && text[0] == '"' && tokenEnd(text, 0) == len(text) {
		return text[1 : len(text)-1]
	}
	return text
}

func splitCharacters(list phrase) iter.Seq[phrase] {
	return func(yield func(phrase) bool) {
		text := argumentText(list.text)
		for i := range len(text) {
			if !isBlank(text[i]) && !yield(phrase{text[i : i+1], list.column}) {
				return
			}
		}
	}
}
