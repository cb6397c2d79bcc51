package masm

import (
	"strings"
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

// keywords are operators and the like, which with the directives, types, registers and mnemonics make up the reserved words.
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
