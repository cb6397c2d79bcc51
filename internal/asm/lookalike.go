package asm

import "fmt"

// lookalikes are what word processors and input methods put in for the characters of code.
var lookalikes = map[rune]struct{ name, plain string }{
	'“': {"a curly quote", `"`}, '”': {"a curly quote", `"`}, '„': {"a curly quote", `"`},
	'‘': {"a curly quote", "'"}, '’': {"a curly quote", "'"}, '´': {"an accent", "'"},
	'–': {"an en dash", "-"}, '—': {"an em dash", "-"}, '−': {"a typeset minus sign", "-"}, '‑': {"a no-break hyphen", "-"},
	'×': {"a multiplication sign", "*"},
	'，': {"a full-width comma", ","}, '；': {"a full-width semicolon", ";"}, '：': {"a full-width colon", ":"},
	'（': {"a full-width parenthesis", "("}, '）': {"a full-width parenthesis", ")"}, '＃': {"a full-width number sign", "#"},
}

// Lookalike explains a character that only looks like one of code. For any other it returns nothing.
func Lookalike(r rune) (message, hint string) {
	like, ok := lookalikes[r]
	if !ok {
		return "", ""
	}
	return fmt.Sprintf("%c is %s, which a word processor puts in", r, like.name), "retype it as " + like.plain
}
