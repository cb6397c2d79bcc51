package masm

import (
	"strings"

	"perf/internal/guest/x86/isa"
)

func (a *assembler) assign(name token, p *parser) {
	at := p.peek()
	v := value{unknown: true}
	// A bad expression still defines the name, or each use would be a further error.
	defer func() { a.define(a.module.names, name, variableSymbol).value = v }()
	result := p.expression()
	if result.usesRegisters() || result.real != "" || result.overlong {
		a.needConstant(at, result)
	}
	v = result
	v.guessed = false
	v.isType = false
}

// equate defines a number if its text is one that is known by now, and otherwise stands for the text.
func (a *assembler) equate(name token, p *parser) {
	if p.peek().key == "<" {
		if text, rest := a.literal(strings.TrimSpace(p.line.text[p.peek().at:])); isBlank(rest) {
			a.equateText(name, text)
			return
		}
	}
	text := p.restOfCode()
	var v value
	numeric := a.known(name, textSymbol) == nil && a.tryQuietly(func() { v = a.evaluate(text) }) &&
		!v.guessed && !v.usesRegisters() && v.real == "" && !v.overlong && isa.Fits(v.n, 4) &&
		a.typeNamed(token{text: text, key: fold(text), kind: nameToken}) == nil
	if !numeric {
		a.equateText(name, text)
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

func (a *assembler) equateText(name token, text string) {
	s := a.define(a.module.names, name, textSymbol)
	s.text, s.equated = text, true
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
