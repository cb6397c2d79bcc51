package masm

import (
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/x86/isa"
	"perf/internal/limits"
)

// options are the settings that directives change.
type options struct {
	wide, flat bool // a 32-bit processor has been chosen; so has a model
	language   string
	radix      int
	unreserved map[string]bool

	caseSensitive, unscoped, dotNames, private, noPrologue, noEpilogue bool
}

func (a *assembler) model(p *parser) {
	size := p.name()
	if a.flat {
		p.rest() // the first one stands, and the include files have theirs
		return
	}
	if size.key != "flat" && !a.wide {
		a.refuse16Bits(size)
	}
	a.flat = true
	for p.accept(",") {
		if language := p.language(); language != "" {
			a.language = language
		} else if !p.acceptAny("nearstack", "farstack") {
			panic(a.unexpected(p.peek(), "stdcall or C"))
		}
	}
}

// language takes the name of a calling convention, if one is next.
func (p *parser) language() string {
	if p.acceptAny("c", "stdcall", "syscall", "pascal", "basic", "fortran") {
		return p.previous().key
	}
	return ""
}

func (a *assembler) option(p *parser) {
	for more := true; more; more = p.accept(",") {
		name, setting := p.name(), ""
		if name.key == "nokeyword" {
			a.unreserve(p)
			continue
		}
		if p.accept(":") {
			setting = p.name().key
		}
		switch name.key {
		case "casemap":
			a.caseSensitive = setting == "none"
		case "scoped", "noscoped":
			a.unscoped = name.key == "noscoped"
		case "dotname", "nodotname":
			a.dotNames = name.key == "dotname"
		case "proc":
			a.private = setting == "private"
		case "prologue":
			a.noPrologue = setting == "none"
		case "epilogue":
			a.noEpilogue = setting == "none"
		case "language":
			a.language = setting
		case "ljmp", "expr32", "nom510", "nooldmacros", "nooldstructs", "noreadonly", "noemulator", "offset", "segment":
		default:
			panic(a.errorf(name, "OPTION %s is not supported", name.text))
		}
	}
}

func (a *assembler) unreserve(p *parser) {
	p.expect(":")
	p.expect("<")
	if a.unreserved == nil {
		a.unreserved = map[string]bool{}
	}
	for !p.accept(">") {
		a.unreserved[p.name().key] = true
		p.accept(",")
	}
}

func (a *assembler) setRadix(p *parser) {
	at := p.peek()
	a.radix = 10
	radix := p.constant()
	if radix < 2 || radix > 16 {
		panic(a.errorf(at, "the radix must be from 2 to 16"))
	}
	a.radix = int(radix)
}

func (a *assembler) title(p *parser) {
	if directive := p.previous(); a.definesData(p) && len(a.log.Warnings) == 0 {
		a.log.Warnf(a.place(), "%s is a directive, so this line defines no variable", directive.text).
			WithHint("choose another name, such as my_%s", directive.text)
	}
}

func (a *assembler) end(p *parser) {
	a.ended = true
	if p.done() {
		return
	}
	at := p.peek()
	entry := p.expression()
	if !entry.unknown && (entry.label == nil || entry.memory) {
		panic(a.errorf(at, "END must name the procedure at which the program starts"))
	}
	if !a.program.HasEntry {
		a.program.Entry, a.program.HasEntry = uint32(entry.n), true
	}
}

func (a *assembler) dosOnly(p *parser) {
	panic(a.errorf(p.previous(), "%s belongs to 16-bit DOS programs", p.previous().text).
		WithHint("a 32-bit program starts at the procedure that END names, and stops with exit"))
}

func (a *assembler) unsupported(p *parser) {
	panic(a.errorf(p.previous(), "the directive %s is not supported", strings.ToUpper(p.previous().text)))
}

func (a *assembler) label(name token, p *parser) {
	if typ := p.labelType(); len(a.structures) > 0 && typ != nil {
		a.addField(name, &field{typ: typ, extent: extent{1, 1}})
	} else {
		a.defineVariable(name, typ)
	}
}

func (a *assembler) assign(name token, p *parser) {
	at := p.peek()
	v := value{unknown: true}
	// A bad expression still defines the name, or each use would be a further error.
	defer func() { a.define(a.module.names, name, variableSymbol).value = v }()
	result := p.expression()
	if result.usesRegisters() || result.real != "" || result.overlong {
		a.needConstant(at, result)
	}
	v, v.guessed, v.isType = result, false, false
}

// equate defines a number if its text is one that is known by now, and otherwise stands for the text.
func (a *assembler) equate(name token, p *parser) {
	if p.peek().key == "<" {
		if text, rest := a.literal(strings.TrimSpace(p.line.text[p.peek().at:])); isBlank(rest) {
			a.define(a.module.names, name, textSymbol).text = text
			return
		}
	}
	text := p.restOfCode()
	var v value
	numeric := a.known(name, textSymbol) == nil && a.tryQuietly(func() { v = a.evaluate(text) }) &&
		!v.guessed && !v.usesRegisters() && v.real == "" && !v.overlong && isa.Fits(v.n, 4) &&
		a.typeNamed(token{text: text, key: fold(text), kind: nameToken}) == nil
	if !numeric {
		a.define(a.module.names, name, textSymbol).text = text
		return
	}
	for _, kind := range []symbolKind{constantSymbol, variableSymbol} {
		if old := a.known(name, kind); old != nil && old.value.n == v.n {
			return
		}
	}
	v.isType = false
	a.define(a.module.names, name, constantSymbol).value = v
}

// evaluate returns the value of some text of this statement.
func (a *assembler) evaluate(text string) value {
	p := a.parse(a.line.with(a.expandText(text)))
	outer := a.line
	defer func() { a.line = outer }()
	a.line = p.line
	v := p.expression()
	p.finish()
	return v
}

func (a *assembler) evaluateConstant(at token, text string) int64 {
	v := a.evaluate(text)
	a.needConstant(at, v)
	return v.n
}

// tryQuietly reports whether a step succeeds, and keeps its errors to itself.
func (a *assembler) tryQuietly(step func()) bool {
	log := a.log
	a.log = &asm.Log{Errors: fullLog}
	ok := a.attempt(step)
	a.log = log
	return ok
}

// fullLog leaves no room for errors, so that none is worked out.
var fullLog = make([]*asm.Diagnostic, limits.Diagnostics)
