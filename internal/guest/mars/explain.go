package mars

import (
	"maps"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"

	"perf/internal/source"
)

// This file finds the words for a statement that is refused. It never decides whether one is.

func (u *unit) unknownDirective(l *line, name token) {
	var d *source.Diagnostic
	if u.Unix {
		d = u.errorf(l, name, "there is no directive %s", clip(name.text))
	} else {
		d = u.warnf(l, name, "there is no directive %s, so the line is ignored", clip(name.text))
	}
	_, d.Hint = u.Missing(strings.ToLower(name.text))
	if d.Hint == "" && len(u.log.Warnings) < maxSuggestions {
		d.Suggest(name.text, maps.Keys(u.Directives))
	}
}

// maxSuggestions bounds the searches for warnings, which unlike errors never stop the assembler.
const maxSuggestions = 50

// reportUnknown explains a statement that starts with no instruction.
func (u *unit) reportUnknown(l *line, head token, operands []token) {
	if m := u.macroNames[head.text]; m != nil {
		u.reportArguments(m, l, head, arguments(operands))
		return
	}
	if len(operands) > 0 && operands[0].is(":") {
		d := u.errorf(l, head, "%s cannot be a label here", clip(head.text))
		d.WithHint("a line has at most one label, and it is a name that is no register or number")
		return
	}
	message, hint := u.Missing(strings.ToLower(head.text))
	if message != "" && u.laterMacro(head.text) == nil {
		u.errorf(l, head, "%s", message).WithHint("%s", hint).AsFatal() // it speaks for the whole program
		return
	}
	d := u.errorf(l, head, "%s is not an instruction", clip(head.text))
	if later := u.laterMacro(head.text); later != nil {
		d.WithHint("a macro must be defined above its first use").WithNote(later.pos, "it is defined here")
		return
	}
	if hint != "" {
		d.WithHint("%s", hint)
		return
	}
	if head.kind == nameToken && (len(operands) == 0 || operands[0].kind == mnemonicToken || operands[0].kind == directiveToken) {
		d.WithHint("if it is a label, it needs a colon: %s", clip(head.text+":"))
	}
	if len(operands) > 0 && operands[0].kind != mnemonicToken || len(head.text) > len("loop") {
		d.Suggest(head.text, maps.Keys(u.Forms), maps.Keys(u.macroNames))
	}
}

func (u *unit) laterMacro(name string) *line {
	for i := range u.lines {
		if l := &u.lines[i]; u.roleOf(l.tokens) == beginsMacro && len(l.tokens) > 1 && l.tokens[1].text == name {
			return l
		}
	}
	return nil
}

func (a *assembly) reportBadToken(word string, pos source.Pos) {
	stray := strayCharacter(word)
	switch {
	case word[0] == '\'':
		a.log.Errorf(pos, "%s is not a character", clip(word)).
			WithHint(`a character is written 'A' or '\n'; a string goes between double quotes`)
	case stray >= 0:
		pos.Column += stray
		a.reportStray(word[stray:], pos)
	case strings.HasPrefix(strings.ToLower(word), "0x"):
		a.log.Errorf(pos, "%s is not a hexadecimal number of at most eight digits", clip(word))
	default:
		a.log.Errorf(pos, "%s is neither a number nor a name", clip(word)).
			WithHint("numbers are decimal, or hexadecimal after 0x; a name cannot start with a digit")
	}
}

func (a *assembly) reportStray(text string, pos source.Pos) {
	r, _ := utf8.DecodeRuneInString(source.Printable(text))
	if message, hint := source.Lookalike(r); message != "" {
		a.log.Errorf(pos, "%s", message).WithHint("%s", hint)
		return
	}
	if r >= utf8.RuneSelf && r != utf8.RuneError {
		a.log.Errorf(pos, "the character %c (%s) cannot be used in code", r, strings.ToLower(runenames.Name(r)))
		return
	}
	d := a.log.Errorf(pos, "the character %q cannot be used here", rune(text[0]))
	switch {
	case r == ';' || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*"):
		d.WithHint("a comment starts with #")
	case r == '=':
		d.WithHint("a constant is defined like this: %s", a.Constant)
	case r == '[' || r == ']':
		d.WithHint("an address is written like this: %s", a.Address)
	case r == '*' || r == '/':
		d.WithHint("%s does no arithmetic: write the result", a.Tool)
	}
}

// clip quotes a user's word, and keeps a message short whatever its length.
func clip(word string) string {
	const longest = 60
	if len(word) > longest {
		word = strings.ToValidUTF8(word[:longest], "") + "..."
	}
	if word[0] == '"' || word[0] == '\'' {
		return word
	}
	return `"` + word + `"`
}
