package masm

import (
	"strings"

	"perf/internal/source"
)

// conditional is an open IF.
type conditional struct {
	pos           source.Pos
	active, spent bool // this arm is assembled; no later one may be
}

type testKind int

const (
	isNonzero testKind = iota
	isDefined
	isEmpty
	isSame
	isSameInAnyCase
)

// test is what the letters after IF, ELSEIF or .ERR ask.
type test struct {
	kind   testKind
	wanted bool
}

var tests = map[string]test{
	"": {isNonzero, true}, "e": {isNonzero, false},
	"def": {isDefined, true}, "ndef": {isDefined, false},
	"b": {isEmpty, true}, "nb": {isEmpty, false},
	"idn": {isSame, true}, "dif": {isSame, false},
	"idni": {isSameInAnyCase, true}, "difi": {isSameInAnyCase, false},
}

// conditionalTest reports whether a word is one of the IF family, and returns its test.
func conditionalTest(key string) (test, bool) {
	if key == "else" || key == "endif" {
		return test{}, true
	}
	suffix, ok := strings.CutPrefix(strings.TrimPrefix(key, "else"), "if")
	if !ok {
		return test{}, false
	}
	t, ok := tests[suffix]
	return t, ok
}

func (a *assembler) skipping() bool {
	return len(a.conditionals) > 0 && !a.conditionals[len(a.conditionals)-1].active
}

// conditional obeys a line of the IF family, and reports whether it is one.
func (a *assembler) conditional(l line) bool {
	t, ok := conditionalTest(l.key(0))
	if !ok {
		return false
	}
	p := a.parse(l)
	word := p.take()
	if l.key(1) == ":" && !a.skipping() {
		a.checkName(word)
	}
	if strings.HasPrefix(word.key, "if") {
		a.conditionals = append(a.conditionals, conditional{pos: a.place(), spent: a.skipping()})
	}
	last := len(a.conditionals) - 1
	switch {
	case last < 0:
		panic(a.errorf(word, "this %s has no IF", strings.ToUpper(word.text)).WithHint("the one that goes with .IF starts with a dot too"))
	case word.key == "endif":
		a.conditionals = a.conditionals[:last]
	case a.conditionals[last].spent:
		a.conditionals[last].active = false
	default:
		a.conditionals[last].active = true // a macro function in the test must run
		holds := word.key == "else"
		a.attempt(func() { holds = holds || a.passes(t, word, p) })
		if last < len(a.conditionals) {
			a.conditionals[last].active, a.conditionals[last].spent = holds, holds
		}
	}
	return true
}

func (a *assembler) passes(t test, word token, p *parser) bool {
	switch t.kind {
	case isNonzero:
		return a.evaluateConstant(word, p.restOfCode()) != 0 == t.wanted
	case isDefined:
		name := p.take()
		_, register := registers[name.key]
		s := a.find(name)
		return (register || s != nil && s.defined == a.passNumber || a.externals[name.key] != nil || predefinedText[name.key] != "") == t.wanted
	}
	items := append(a.textItems(p.rest()), "", "")
	switch t.kind {
	case isEmpty:
		return strings.TrimSpace(items[0]) == "" == t.wanted
	case isSame:
		return items[0] == items[1] == t.wanted
	default:
		return strings.EqualFold(items[0], items[1]) == t.wanted
	}
}

// forcedError serves .ERR and its conditional forms.
func (a *assembler) forcedError(p *parser) {
	word := p.previous()
	written := strings.TrimSpace(p.line.text[word.at:])
	t := tests[strings.TrimSuffix(strings.TrimPrefix(word.key, ".err"), "nz")]
	for i := p.at; t.kind == isNonzero && i < len(p.line.tokens); i++ {
		if p.line.key(i) == "," {
			p.line.tokens = p.line.tokens[:i] // a message follows
		}
	}
	if word.key == ".err" || a.passes(t, word, p) {
		panic(a.errorf(word, "the source asks for an error: %.200s", written))
	}
}
