package source

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// NoBreakSpace comes with text that is pasted from a handout. The assemblers take it for a space, and warn.
const NoBreakSpace = '\u00a0'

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

// Unicode returns text as UTF-8. Text that is not yet is read as Windows-1252, which is what Notepad once saved.
func Unicode(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // every byte decodes
	}
	return text
}

// FirstRune decodes the character that text starts with, in UTF-8 or else in Windows-1252.
func FirstRune(text string) (r rune, size int) {
	r, size = utf8.DecodeRuneInString(text)
	if r == utf8.RuneError && size == 1 {
		r = charmap.Windows1252.DecodeByte(text[0])
	}
	return r, size
}

// Printable makes a user's text safe to show: UTF-8, with nothing that a terminal would obey.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			return utf8.RuneError
		}
		return r
	}, Unicode(text))
}
