package gnu

import (
	"strings"

	"perf/internal/source"
)

type directive func(u *unit, arguments phrase) *source.Diagnostic

var directives map[string]directive

// dotless lists the directives that GNU as also takes without their dot.
var dotless = map[string]string{
	"dc": ".dc", "dc.b": ".dc.b", "dc.w": ".dc.w", "dc.l": ".dc.l", "dcb": ".dc.b", "dcw": ".dc.w", "dcl": ".dc.l",
	"ds": ".ds", "ds.b": ".ds.b", "ds.w": ".ds.w", "ds.l": ".ds.l", "dsb": ".ds.b", "dsw": ".ds.w", "dsl": ".ds.l",
	"xdef": ".globl", "align": ".align",
}

// The table is built here because macros and includes lead back to it.
func init() {
	directives = map[string]directive{}
	add := func(names string, d directive) {
		for name := range strings.FieldsSeq(names) {
			directives[name] = d
		}
	}
	for _, name := range []string{".text", ".data", ".bss"} {
		add(name, standardSection(name))
	}
	add(".section .sect", (*unit).namedSection)
	add(".pushsection", (*unit).pushSection)
	add(".popsection", (*unit).popSection)
	add(".previous", func(u *unit, _ phrase) *source.Diagnostic { u.switchTo(u.previous); return nil })

	add(".globl .global .xdef", eachSymbol(func(s *symbol) { s.global = true }))
	add(".local", eachSymbol(func(s *symbol) { s.local, s.global = true, false }))
	add(".weak", eachSymbol(func(s *symbol) { s.global, s.weak = true, true }))
	add(".set .equ", setSymbol(true))
	add(".equiv .eqv", setSymbol(false))
	add(".comm", reserve(false))
	add(".lcomm", reserve(true))

	for names, d := range dataDirectives() {
		add(names, func(u *unit, arguments phrase) *source.Diagnostic {
			if u.current.section.class == discarded {
				return nil
			}
			return d(u, arguments)
		})
	}

	add(".macro", (*unit).defineMacro)
	add(".purgem", func(u *unit, name phrase) *source.Diagnostic {
		delete(u.macros, strings.ToLower(name.text))
		return nil
	})
	add(".exitm", (*unit).exitMacro)
	add(".rept .rep", (*unit).rept)
	add(".irp", iterate(splitArguments))
	add(".irpc", iterate(splitCharacters))
	add(".endm", func(*unit, phrase) *source.Diagnostic { return errorf("this .endm has no .macro") })
	add(".endr", func(*unit, phrase) *source.Diagnostic { return errorf("this .endr has no .rept, .irp or .irpc") })
	for name, test := range tests {
		add(name, func(u *unit, arguments phrase) *source.Diagnostic { return u.openCondition(test, arguments) })
	}
	for name, d := range branches {
		add(name, d)
	}

	add(".include", (*unit).include)
	add(".end", func(u *unit, _ phrase) *source.Diagnostic { u.ended = true; return nil })
	add(".error .err", func(_ *unit, message phrase) *source.Diagnostic { return ownMessage(".error", message) })
	add(".warning", func(u *unit, message phrase) *source.Diagnostic {
		u.warn(u.site, ownMessage(".warning", message))
		return nil
	})

	add(".file", (*unit).debugFile)
	add(".loc", (*unit).debugLocation)
	add(".def", (*unit).debugDefinition)
	add(".line", (*unit).debugFunctionLine)
	add(".ln", (*unit).debugRelativeLine)
	add(`.extern .xref .type .size .ident .hidden .protected .internal .func .endfunc .stabs .stabn .stabd .swbeg .proc
		.endef .val .scl .tag .dim .title .sbttl .list .nolist .psize .eject .print .version .gnu_attribute .cpu .arch .chip`,
		func(*unit, phrase) *source.Diagnostic { return nil })
}

func ownMessage(name string, message phrase) *source.Diagnostic {
	if text, _, err := message.cutString(); err == nil {
		return errorf("%s", text)
	}
	return errorf("the source says %s here", name)
}
