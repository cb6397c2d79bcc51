package easy

import (
	"cmp"
	"slices"
	"strings"
)

var directives map[string]func(*assembler, line)

func init() {
	directives = map[string]func(*assembler, line){
		"org": (*assembler).origin, "section": (*assembler).switchSection, "offset": (*assembler).offset, "end": (*assembler).end,
		"equ": (*assembler).equate, "set": (*assembler).equate, "reg": (*assembler).nameRegisters,
		"dc": (*assembler).constants, "dcb": (*assembler).repeated, "ds": (*assembler).storage, "simhalt": (*assembler).halt,
		"include": (*assembler).include, "incbin": (*assembler).includeBytes, "fail": (*assembler).fail,
		"macro": (*assembler).beginMacro, "mexit": (*assembler).exitMacro, "endm": (*assembler).exitMacro,
	}
	for _, name := range strings.Fields("opt list nolist page memory") {
		directives[name] = directiveThatOnlyLabels
	}
	for opener, closer := range closers {
		directives[strings.ToLower(opener)], directives[strings.ToLower(closer)] = (*assembler).open, (*assembler).close
	}
	directives["else"] = (*assembler).otherwise
}

// operands returns exactly count operands, or reports that there are not.
func (a *assembler) operands(l line, count int) []string {
	operands := cutOperands(l.rest)
	if len(operands) != count {
		a.errorf("%s takes %s", strings.ToUpper(l.operation), []string{1: "one operand", 2: "two operands"}[count])
		return slices.Repeat([]string{"0"}, count)
	}
	return operands
}

func (a *assembler) knownOperand(l line) int32 {
	return a.known(a.operands(l, 1)[0])
}

func (a *assembler) leaveOffset() {
	if a.beforeOffset != nil {
		a.location, a.beforeOffset = *a.beforeOffset, nil
	}
}

func (a *assembler) origin(l line) {
	a.leaveOffset()
	a.location = uint32(a.knownOperand(l))
	a.align()
	a.defineLabel(l.label)
}

func (a *assembler) switchSection(l line) {
	if !isComment(l.rest) {
		n := a.knownOperand(l)
		if n < 0 || int(n) >= len(a.sections) {
			a.errorf("sections are numbered from 0 to %d", len(a.sections)-1)
			return
		}
		a.leaveOffset()
		a.sections[a.section] = a.location
		a.section, a.location = n, a.sections[n]
	}
	a.define(l.label, variable, a.section)
}

func (a *assembler) offset(l line) {
	a.leaveOffset()
	a.beforeOffset = new(a.location)
	a.location = uint32(a.knownOperand(l))
}

func (a *assembler) end(l line) {
	a.defineLabel(l.label)
	a.ended = true
	if !isComment(l.rest) && !a.program.HasEntry {
		start, _ := a.evaluate(a.operands(l, 1)[0])
		a.program.Entry, a.program.HasEntry = uint32(start.number+1)&^1, true // a label on a line of its own may be odd
	}
}

func (a *assembler) named(l line) string {
	if l.label == "" {
		a.errorf("%s needs a name in column 1", strings.ToUpper(l.operation))
	}
	return l.label
}

func (a *assembler) equate(l line) {
	if l.operation != "set" {
		a.define(a.named(l), constant, a.knownOperand(l))
		return
	}
	v, _ := a.evaluate(a.operands(l, 1)[0]) // unlike EQU, it may use what is defined below
	a.define(a.named(l), variable, v.number)
}

func (a *assembler) nameRegisters(l line) {
	list, rest, _ := strings.Cut(strings.Join(cutOperands(l.rest), ","), ",")
	if rest != "" {
		a.warnOfComma(rest)
	}
	mask, ok := registerMask(list)
	if !ok {
		a.errorf("REG needs a list of registers, such as D0-D3/A0")
	}
	a.define(a.named(l), registerList, mask)
}

func (a *assembler) fail(l line) { a.errorf("%s", cmp.Or(l.rest, "FAIL")) }
