package masm

import (
	"maps"
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/x86/isa"
	"perf/internal/limits"
)

// A directive starts its statement; a definition follows the name that it defines.
type (
	directive  func(a *assembler, p *parser)
	definition func(a *assembler, name token, p *parser)
)

var (
	directives, textDirectives   map[string]directive // the second kind read their text before any substitution
	definitions, textDefinitions map[string]definition
)

// The tables are filled here because their functions lead back to statement, which reads them.
func init() { //nolint:gochecknoinits // see above
	type a = assembler
	directives = map[string]directive{
		".code": switchTo(codeSection), ".const": switchTo(constSection), ".data": switchTo(dataSection), ".data?": switchTo(blankSection),
		".model": (*a).model, "option": (*a).option, ".radix": (*a).setRadix, "assume": (*a).assume, "end": (*a).end,
		"align": (*a).align, "even": (*a).align, "org": (*a).org,
		"extern": (*a).extern, "extrn": (*a).extern, "externdef": (*a).extern, "public": (*a).public,
		"local": (*a).local, "invoke": (*a).invoke,
		"struct": (*a).innerStructure, "struc": (*a).innerStructure, "union": (*a).innerStructure, "ends": (*a).endInnerStructure,
		".if": (*a).dotIf, ".elseif": (*a).dotElse, ".else": (*a).dotElse, ".endif": (*a).dotEndIf,
		".while": (*a).dotWhile, ".endw": (*a).dotEndWhile, ".repeat": (*a).dotRepeat, ".until": (*a).dotUntil, ".untilcxz": (*a).dotUntil,
		".break": (*a).dotBreak, ".continue": (*a).dotBreak,
		".startup": (*a).dosOnly, ".exit": (*a).dosOnly, "endm": (*a).strayEndm, "goto": (*a).unsupported, "comm": (*a).unsupported,
	}
	textDirectives = map[string]directive{
		"include": (*a).include, "title": (*a).title, "name": (*a).title, "purge": (*a).purge, "exitm": (*a).exitMacro,
		"repeat": (*a).repeat, "rept": (*a).repeat, "while": (*a).while,
		"for": (*a).forEach, "irp": (*a).forEach, "forc": (*a).forEach, "irpc": (*a).forEach,
		".err": (*a).forcedError,
	}
	definitions = map[string]definition{
		"=": (*a).assign, "label": (*a).label, "typedef": (*a).typedef, "segment": (*a).segment,
		"proc": (*a).procedure, "endp": (*a).endProcedure, "proto": (*a).declare,
		"struct": (*a).structure, "struc": (*a).structure, "union": (*a).structure, "ends": (*a).endStructure,
		"record": func(a *assembler, _ token, p *parser) { a.unsupported(p) },
	}
	textDefinitions = map[string]definition{
		"macro": (*a).defineMacro, "equ": (*a).equate,
		"textequ": (*a).defineText, "catstr": (*a).defineText, "substr": (*a).defineText, "instr": (*a).defineText, "sizestr": (*a).defineText,
	}
	for name := range strings.FieldsSeq(withoutEffect) {
		textDirectives[name] = func(_ *assembler, p *parser) { p.rest() }
	}
	for name := range strings.FieldsSeq(".386 .386p .486 .486p .586 .586p .686 .686p") {
		directives[name] = func(a *assembler, _ *parser) { a.wide = true }
	}
	for suffix := range tests {
		if suffix != "" {
			textDirectives[".err"+suffix] = (*a).forcedError
		}
	}
	textDirectives[".errnz"] = (*a).forcedError
}

// withoutEffect are the directives for the listing, the linker and the choice of processor.
const withoutEffect = `subtitle subttl page echo includelib .stack .dosseg dosseg .alpha .seq
	.list .nolist .xlist .listall .listif .nolistif .listmacro .listmacroall .nolistmacro .lall .sall .xall .cref .nocref .xcref
	.lfcond .sfcond .tfcond .8086 .8087 .186 .286 .286p .287 .387 .mmx .xmm .k3d`

// operators and the like, which with the directives, types, registers and mnemonics make up the reserved words.
var keywords = setOf(`$ ? @b @f addr basic c carry? comment dup eq far far16 far32 flat fortran ge gt le length lengthof lroffset lt
	mask mod ne near near16 near32 offset opattr overflow? parity? pascal ptr seg short sign? size sizeof st stdcall syscall
	this type vararg width zero? high low highword lowword`)

// absentMnemonics are instructions that MASM knows and that we do not run.
var absentMnemonics = setOf(`arpl bound clts cmpxchg8b cpuid emms ins insb insd insw into invd iret iretd lar lds les lfs lgdt lgs lidt
	lldt lmsw lsl lss ltr outs outsb outsd outsw rdtsc retf sgdt sidt sldt smsw str verr verw
	fldenv fnsave fnstenv fprem1 frstor fsave fstenv fxtract fyl2xp1 fcmovb fcmovbe fcmove fcmovnb fcmovnbe fcmovne fcmovnu fcmovu`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (a *assembler) reserved(key string) bool {
	_, register := registers[key]
	_, conditional := conditionalTest(key)
	return (register || conditional || keywords[key] || isMnemonic(key) || absentMnemonics[key] ||
		directives[key] != nil || textDirectives[key] != nil || definitions[key] != nil || textDefinitions[key] != nil ||
		primitiveTypes[key] != nil || legacyTypes[key] != nil) && !a.unreserved[key]
}

// statement assembles one line.
func (a *assembler) statement(l line) {
	a.statements++
	a.line, a.ahead = l, 0
	if len(l.tokens) == 0 || a.conditional(l) || a.skipping() {
		return
	}
	if l.key(0) == "%" {
		l = l.with(a.substituteInStrings(l.text[l.tokens[0].end():]))
	}
	for rounds := 0; !a.textStatement(&l); rounds++ {
		expanded, changed := a.expandLine(l)
		if !changed {
			a.plainStatement(a.parse(l))
			return
		}
		if l, a.line = expanded, expanded; rounds == limits.MacroDepth {
			a.abortTooDeep()
		}
	}
}

// textStatement takes the labels off a line, and assembles it if it is of a kind that reads its own text.
func (a *assembler) textStatement(l *line) (done bool) {
	if s := a.known(l.token(0), textSymbol); s != nil && s.pos.Source.Library && (l.key(1) == ":" || l.key(1) == "proc" || a.storageNamed(l.token(1)) != nil) {
		panic(a.redefined(l.tokens[0], s.pos))
	}
	for (l.key(1) == ":" || l.key(1) == "::") && a.known(l.tokens[0], textSymbol) == nil {
		a.attempt(func() { a.codeLabel(l.tokens[0], l.key(1) == "::") })
		l.tokens = l.tokens[2:]
	}
	if len(l.tokens) == 0 {
		return true
	}
	a.line = *l
	p := a.parse(*l)
	first := p.take()
	if define := textDefinitions[l.key(1)]; define != nil && first.key != "title" && first.key != "echo" {
		p.take()
		define(a, first, p)
	} else if handle := textDirectives[first.key]; handle != nil && !a.unreserved[first.key] {
		handle(a, p)
	} else if s := a.known(first, macroSymbol); s != nil && (!s.macro.function || l.key(1) != "(") {
		a.call(first, s.macro, p.rest())
	} else {
		return false
	}
	return true
}

func (a *assembler) plainStatement(p *parser) {
	first, second := p.take(), p.peek()
	ours := !a.unreserved[first.key]
	define, typ := definitions[second.key], a.storageNamed(second)
	switch {
	case directives[first.key] != nil && ours && (define == nil || first.key == "end") && !a.definesData(p):
		directives[first.key](a, p)
	case define != nil:
		p.take()
		define(a, first, p)
	case isMnemonic(first.key) && ours && !a.definesData(p):
		a.instruction(first, p)
	case a.storageNamed(first) != nil && (typ == nil || len(a.structures) == 0):
		a.data(token{}, a.storageNamed(first), p)
	case typ != nil && p.peekAt(1).key != "ptr":
		p.take()
		a.data(first, typ, p)
	default:
		panic(a.unknownStatement(first, second))
	}
	p.finish()
}

// definesData notices a variable named after an instruction or a directive, so that the message can say so.
func (a *assembler) definesData(p *parser) bool {
	next := p.peekAt(1)
	return a.storageNamed(p.peek()) != nil && (next.key == "?" || next.kind == numberToken || next.kind == stringToken)
}

func (a *assembler) unknownStatement(first, second token) *asm.Diagnostic {
	switch s := a.find(first); {
	case first.kind != nameToken:
		d := a.unexpected(first, "an instruction, a directive or a label")
		if first.kind == stringToken || first.kind == numberToken {
			d.Hint = "to continue a list of data, end the line before with a comma or start this one with its type"
		}
		return d
	case absentMnemonics[first.key] || usesVectors(a.line):
		return a.errorf(first, "the instruction %s is not supported", first.text)
	case first.key == "section" || first.key == "global" || first.key == "bits":
		return a.errorf(first, "%s belongs to NASM, and this assembler reads MASM", first.text)
	case first.key == "proc" || first.key == "endp":
		return a.errorf(first, "%s needs the procedure's name before it", first.text).WithHint("write main %s", first.text)
	case s != nil && s.kind == macroSymbol:
		return a.errorf(first, "the macro %s is used before its definition", first.text).WithNote(s.pos, "move this above its first use")
	case s != nil && s.prototype != nil, a.externals[first.key] != nil:
		return a.errorf(first, "%s is a procedure, not an instruction", first.text).WithHint("write call %s", first.text)
	case a.section != nil && a.section.kind != codeSection && second.kind == nameToken && first.text[0] != '.':
		return a.suggest(a.errorf(second, "%s is not a type such as BYTE or DWORD", second.text), second.key, maps.Keys(primitiveTypes))
	}
	d := a.errorf(first, "%s is not an instruction, a directive or a macro", first.text)
	if include := a.includeDefining(first); include != "" {
		return d.WithHint("put INCLUDE %s at the top of the file", include)
	}
	if second.kind == endToken || isMnemonic(second.key) {
		d.Hint = "if it is a label, put a colon after it"
	}
	return a.suggest(d, first.key, concat(isa.Mnemonics(), maps.Keys(directives), a.macroNames))
}

// usesVectors notices MMX, SSE and AVX by their registers.
func usesVectors(l line) bool {
	return slices.ContainsFunc(l.tokens, func(t token) bool {
		name := strings.TrimLeft(t.key, "xy")
		return len(name) == 3 && name[:2] == "mm" && isDigit(name[2])
	})
}

// includeDefining returns the built-in include that has a line starting with a name.
func (a *assembler) includeDefining(name token) string {
	found := ""
	for _, source := range a.library.Includes {
		if !a.log.Full() && strings.Contains(fold(source.Text), "\n"+name.key+" ") && (found == "" || source.Name < found) {
			found = source.Name
		}
	}
	return strings.Replace(found, "SmallWin", "Irvine32", 1)
}

func (a *assembler) macroNames(yield func(string) bool) {
	for _, s := range a.module.names {
		if (s.kind == macroSymbol || s.kind == textSymbol) && !yield(s.name) {
			return
		}
	}
}
