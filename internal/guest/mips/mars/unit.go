package mars

import (
	"maps"
	"slices"
	"strings"

	"perf/internal/asm"
)

type segment uint8

const (
	text segment = iota
	kernelText
	data
	kernelData
	segments
)

// unit is one file with all that it includes: the scope of labels, constants and macros.
type unit struct {
	*assembler
	library bool
	lines   []line

	included   map[string]bool
	constants  map[string]constant
	macros     map[signature]*macro
	macroNames map[string]*macro // the latest of each name
	defining   *macro
	expanding  []asm.Pos // the uses of macros under way
	expansions int

	locals   map[string]*label
	labelsAt map[uint32][]*label // of data, which padding moves
	exports  []reference

	segment   segment
	autoAlign bool
	list      string // the directive that a bare line of data continues
}

func newUnit(a *assembler, source *asm.Source) *unit {
	return &unit{
		assembler: a, library: source.Library, autoAlign: true, list: ".word",
		included: map[string]bool{}, constants: map[string]constant{},
		macros: map[signature]*macro{}, macroNames: map[string]*macro{},
		locals: map[string]*label{}, labelsAt: map[uint32][]*label{},
	}
}

func (u *unit) inData() bool { return u.segment >= data }

// layOut gives every statement and label its address.
func (u *unit) layOut() {
	for i := 0; i < len(u.lines) && !u.stopped(); i++ {
		if u.defining != nil {
			u.record(&u.lines[i])
		} else {
			u.statement(&u.lines[i])
		}
	}
	if u.stopped() {
		return
	}
	if m := u.defining; m != nil {
		u.errorf(m.header, m.name, "this macro has no .end_macro")
	}
	u.export()
}

func (u *unit) statement(l *line) {
	name, tokens, labelled := splitLabel(l.tokens)
	for ; labelled; name, tokens, labelled = splitLabel(tokens) {
		u.define(l, name)
		if !u.spim {
			break
		}
	}
	if len(tokens) == 0 || l.broken {
		return
	}
	head, operands := tokens[0], tokens[1:]
	m := u.macros[signature{head.text, len(arguments(operands))}]
	switch {
	case head.kind == directiveToken:
		u.directives[u.fold(head.text)](u, l, head, operands)
	case m != nil:
		u.expand(m, l, head, arguments(operands))
	case head.kind == nameToken && head.text[0] == '.':
		u.unknownDirective(l, head)
	case u.inData():
		u.dataStatement(l, tokens)
	case head.kind == mnemonicToken:
		u.instruction(l, head, operands)
	default:
		u.reportUnknown(l, head, operands)
	}
}

func (u *unit) unknownDirective(l *line, name token) {
	var d *asm.Diagnostic
	if u.spim {
		d = u.errorf(l, name, "there is no directive %s", clip(name.text))
	} else {
		d = u.warnf(l, name, "there is no directive %s, so the line is ignored", clip(name.text))
	}
	if len(u.log.Warnings) < maxSuggestions {
		suggest(d, name.text, slices.Collect(maps.Keys(u.directives)))
	}
}

// maxSuggestions bounds the searches for warnings, which unlike errors never stop the assembler.
const maxSuggestions = 50

func suggest(d *asm.Diagnostic, word string, candidates []string) {
	if closest := asm.Closest(word, slices.Values(candidates)); closest != "" {
		d.WithHint("did you mean %s?", closest)
	}
}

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
		suggest(d, head.text, slices.AppendSeq(slices.Collect(maps.Keys(u.forms)), maps.Keys(u.macroNames)))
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
