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
	if u.spim {
		d = u.errorf(l, name, "there is no directive %s", clip(name.text))
	} else {
		d = u.warnf(l, name, "there is no directive %s, so the line is ignored", clip(name.text))
	}
	if len(u.log.Warnings) < maxSuggestions {
		d.Suggest(name.text, maps.Keys(u.directives))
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
	d := u.errorf(l, head, "%s is not an instruction", clip(head.text))
	if later := u.laterMacro(head.text); later != nil {
		d.WithHint("a macro must be defined above its first use").WithNote(later.pos, "it is defined here")
		return
	}
	if hint := missingInstructions[strings.ToLower(head.text)]; hint != "" {
		d.WithHint("%s", hint)
		return
	}
	if head.kind == nameToken && (len(operands) == 0 || operands[0].kind == mnemonicToken || operands[0].kind == directiveToken) {
		d.WithHint("if it is a label, it needs a colon: %s", clip(head.text+":"))
	}
	if len(operands) > 0 && operands[0].kind != mnemonicToken || len(head.text) > len("loop") {
		d.Suggest(head.text, maps.Keys(u.forms), maps.Keys(u.macroNames))
	}
}

func (u *unit) laterMacro(name string) *line {
	for i := range u.lines {
		if l := &u.lines[i]; startsWith(l.tokens, ".macro") && len(l.tokens) > 1 && l.tokens[1].text == name {
			return l
		}
	}
	return nil
}

// missingInstructions are those that students expect, with what to write instead.
var missingInstructions = map[string]string{
	"mov":    "to copy a register, write move",
	"call":   "to call a subroutine, write jal",
	"ret":    "to return, write jr $ra",
	"jmp":    "to jump, write j",
	"muli":   "mul takes a number too: mul $t0, $t1, 5",
	"divi":   "div takes a number too: div $t0, $t1, 5",
	"mod":    "the remainder is rem $t0, $t1, $t2",
	"li.s":   "put the number in .data with .float, and load it with l.s",
	"li.d":   "put the number in .data with .double, and load it with l.d",
	"c.gt.s": "swap the operands and use c.lt.s",
	"c.gt.d": "swap the operands and use c.lt.d",
	"c.ge.s": "swap the operands and use c.le.s",
	"c.ge.d": "swap the operands and use c.le.d",
}

func (a *assembler) reportBadToken(word string, pos source.Pos) {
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

func (a *assembler) reportStray(text string, pos source.Pos) {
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
		d.WithHint("a constant is defined like this: .eqv SIZE 4")
	case r == '[' || r == ']':
		d.WithHint("an address is written like this: 4($sp)")
	case r == '*' || r == '/':
		d.WithHint("MARS does no arithmetic: write the result")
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
