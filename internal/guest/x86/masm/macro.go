package masm

import (
	"fmt"
	"strings"
)

// macro is a macro, or the body of a repeat block.
type macro struct {
	parameters []macroParameter
	locals     []string
	body       []line
	function   bool // it gives text back with EXITM
}

type macroParameter struct {
	name, standIn      string
	required, variadic bool
}

func (a *assembler) defineMacro(name token, p *parser) {
	m := a.readBody(p.previous())
	for more := !p.done(); more; more = p.accept(",") {
		m.parameters = append(m.parameters, p.macroParameter())
	}
	p.finish()
	a.define(a.module.names, name, macroSymbol).macro = m
	a.reader.DefineMacro(name.text, a.line.locate(name))
}

func (p *parser) macroParameter() macroParameter {
	parameter := macroParameter{name: p.name().key}
	switch {
	case !p.accept(":"):
	case p.accept("req"):
		parameter.required = true
	case p.accept("vararg"):
		parameter.variadic = true
	default:
		p.expect("=")
		var rest string
		parameter.standIn, rest = p.a.argument(strings.TrimLeft(p.line.text[p.previous().end():], " \t"), false)
		for !p.done() && int(p.peek().at) < len(p.line.text)-len(rest) {
			p.at++
		}
	}
	return parameter
}

// readBody takes the lines up to the matching ENDM.
func (a *assembler) readBody(opener token) *macro {
	m, header := new(macro), a.line
	defer func() { a.line = header }()
	for depth := 0; ; {
		l, ok := a.nextLine()
		if !ok {
			a.line = header
			a.abortAt(opener, "", "this %s has no ENDM", strings.ToUpper(opener.text))
		}
		first := l.key(0)
		if first == "%" {
			first = l.key(1)
		} else if l.key(1) == ":" {
			first = l.key(2)
		}
		switch {
		case first == "local" && len(m.body) == 0:
			for _, t := range l.tokens[1:] {
				if t.kind == nameToken {
					m.locals = append(m.locals, t.key)
				}
			}
			continue
		case first == "endm" && depth == 0:
			return m
		case first == "endm":
			depth--
		case repeatBlocks[first] || definesMacro(l):
			depth++
		case first == "exitm" && depth == 0 && len(l.tokens) > 1:
			m.function = true
		}
		l.tokens = nil
		m.body = append(m.body, l)
	}
}

// definesMacro allows for a name that & puts together.
func definesMacro(l line) bool {
	i := 1
	for l.key(i) == "&" {
		i += 2
	}
	return l.key(i) == "macro"
}

func (a *assembler) strayEndm(p *parser) {
	panic(a.errorf(p.previous(), "this ENDM closes no MACRO or repeat block"))
}

func (a *assembler) call(name token, m *macro, text string) {
	args, _ := a.arguments(text, false)
	a.expand(name, m, args)
}

// expand assembles a macro and returns the text of its EXITM.
func (a *assembler) expand(name token, m *macro, args []string) string {
	defer a.attributeHere()()
	defer func(outer string) { a.macroName = outer }(a.macroName)
	a.macroName = name.text
	a.result = ""
	a.runBody(name, m, args)
	return a.result
}

// runBody assembles a body once, and reports whether it got to the end without an EXITM.
func (a *assembler) runBody(name token, m *macro, args []string) bool {
	a.abortOn(a.reader.Expand(func() { a.readExpansion(name, m, args) }))
	finished := !a.leaving && !a.ended
	a.leaving = false
	return finished
}

func (a *assembler) readExpansion(name token, m *macro, args []string) {
	a.spend(1+len(m.parameters)+len(m.locals), 0)
	bindings, next := a.bind(name, m, args), 0
	a.run(func() (line, bool) {
		if next == len(m.body) {
			return line{}, false
		}
		l := m.body[next]
		next++
		return l.with(a.substitute(l.text, func(name string) (string, bool) {
			text, ok := bindings[fold(name)]
			return text, ok
		})), true
	})
}

func (a *assembler) bind(name token, m *macro, args []string) map[string]string {
	bindings := map[string]string{}
	for i, parameter := range m.parameters {
		text := parameter.standIn
		switch {
		case parameter.variadic:
			text = strings.Join(args[min(i, len(args)):], ",")
		case i < len(args) && args[i] != "":
			text = args[i]
		case parameter.required:
			pos := a.place()
			panic(a.log.Errorf(pos, "%s needs an argument for %s", name.text, parameter.name))
		}
		bindings[parameter.name] = text
	}
	for _, local := range m.locals {
		bindings[local] = fmt.Sprintf("??%04X", a.serial)
		a.serial++
	}
	return bindings
}

// substitute replaces the names that lookup knows. An & joins a name to its neighbour, and inside a string marks it.
func (a *assembler) substitute(text string, lookup func(name string) (string, bool)) string {
	var out []byte
	var quote byte
	joined := -1 // where the last & that was dropped ended
	for at := 0; at < len(text); {
		c := text[at]
		if !isNameByte(c) {
			if c == quote {
				quote = 0
			} else if quote == 0 && isQuote(c) {
				quote = c
			}
			out, at = append(out, c), at+1
			continue
		}
		end := skip(text, at, isNameByte)
		before := strings.HasSuffix(text[:at], "&") && !strings.HasSuffix(text[:at], "&&")
		after := strings.HasPrefix(text[end:], "&") && !strings.HasPrefix(text[end:], "&&")
		replacement, ok := lookup(text[at:end])
		if !ok || quote != 0 && !before && !after || strings.TrimSpace(text[:min(at, 64)]) == "." {
			out, at = append(out, text[at:end]...), end
			continue
		}
		if before && joined != at {
			out = out[:len(out)-1]
		}
		out, at = append(out, replacement...), end
		if after {
			at++
			joined = at
		}
		a.checkText(len(out))
	}
	return string(out)
}

func (a *assembler) exitMacro(p *parser) {
	if !a.reader.InMacro() {
		panic(a.errorf(p.previous(), "EXITM is outside any macro"))
	}
	a.result = strings.Join(a.textItems(p.rest()), "")
	a.leaving = true
}

func (a *assembler) purge(p *parser) {
	for more := true; more; more = p.accept(",") {
		if s := a.known(p.name(), macroSymbol); s != nil {
			s.macro = new(macro)
		}
	}
}
