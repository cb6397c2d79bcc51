package masm

import (
	"strconv"
	"strings"

	"perf/internal/source"
)

type symbolKind uint8

const (
	labelSymbol symbolKind = iota // of code or data
	constantSymbol
	variableSymbol // defined with =
	textSymbol
	macroSymbol
	typeSymbol
	frameSymbol // a parameter or a local variable
)

// symbol is a name's meaning. It outlasts a pass, so that the next can use it before its definition.
type symbol struct {
	name string
	pos  source.Pos
	kind symbolKind

	defined, guessed int // the last passes that did so

	value     value
	text      string
	macro     *macro
	prototype *prototype

	section       sectionKind
	listed, local bool
	usedAbove     bool // an expression needs its text above its definition
	equated       bool // it is text, defined by EQU
	redefined     bool // in its pass, so that a use above has no one meaning
}

type scope = map[string]*symbol

// guess is the use of a symbol's value from the pass before.
type guess struct {
	symbol *symbol
	value  value
}

func fold(name string) string { return strings.ToLower(name) }

// keyOf is the key under which a name is defined.
func (a *assembler) keyOf(name token) string {
	if a.caseSensitive {
		return name.text
	}
	return name.key
}

// find returns a name's symbol, even if only the pass before has defined it so far.
func (a *assembler) find(name token) *symbol {
	var local scope
	if a.proc != nil {
		local = a.proc.names
	}
	for _, names := range [...]scope{local, a.module.names} {
		s := names[a.keyOf(name)]
		if s == nil && a.caseSensitive {
			s = names[name.key] // from before OPTION CASEMAP, as an include's names may be
		}
		if s != nil && s.defined >= a.passNumber-1 {
			return s
		}
	}
	return nil
}

// known returns a name's symbol if it is of the given kind and has been defined above.
func (a *assembler) known(name token, kind symbolKind) *symbol {
	if name.kind != nameToken {
		return nil
	}
	if s := a.find(name); s != nil && s.defined == a.passNumber && s.kind == kind {
		return s
	}
	return nil
}

func (a *assembler) valueOf(s *symbol) value {
	if s.defined == a.passNumber {
		return s.value
	}
	if s.guessed != a.passNumber {
		s.guessed = a.passNumber
		a.guesses = append(a.guesses, guess{s, s.value})
	}
	v := s.value
	v.guessed = true
	return v
}

// wrongGuess returns the place of a symbol that turned out different from how it was used, if there is one.
func (a *assembler) wrongGuess() source.Pos {
	for _, g := range a.guesses {
		now := g.symbol.value
		if g.symbol.defined != a.passNumber || now.n != g.value.n || now.unknown != g.value.unknown || now.extent != g.value.extent || now.size() != g.value.size() {
			return g.symbol.pos
		}
	}
	return source.Pos{}
}

// define makes a symbol in a scope, or takes over that of the pass before.
func (a *assembler) define(names scope, name token, kind symbolKind) *symbol {
	a.checkName(name)
	s := names[a.keyOf(name)]
	switch {
	case s == nil:
		s = new(symbol)
		names[a.keyOf(name)] = s
		a.unsettled = true
	case s.defined != a.passNumber:
	case s.kind != kind || kind != variableSymbol && kind != textSymbol && kind != macroSymbol:
		panic(a.redefined(name, s.pos))
	}
	if declared := a.externals[name.key]; declared != nil && declared.prototype != nil && kind != labelSymbol && kind != frameSymbol {
		panic(a.redefined(name, declared.pos))
	}
	*s = symbol{
		name: name.text, pos: a.line.pos, kind: kind, defined: a.passNumber, guessed: s.guessed,
		redefined: s.defined == a.passNumber, usedAbove: s.usedAbove,
	}
	if kind == labelSymbol {
		s.pos = a.place()
	}
	return s
}

func (a *assembler) checkName(name token) {
	switch {
	case name.kind != nameToken:
		panic(a.unexpected(name, "a name"))
	case name.text[0] == '.' && !a.dotNames:
		panic(a.errorf(name, "a name may not start with a dot").WithHint("write %s", name.text[1:]))
	case a.reserved(name.key):
		panic(a.errorf(name, "%s is a reserved word and cannot be a name", name.text).WithHint("choose another, such as my_%s", name.text))
	}
}

func (a *assembler) redefined(name token, first source.Pos) *source.Diagnostic {
	if first.Source.Library {
		return a.errorf(name, "%s is already defined by %s", name.text, first.File()).WithHint("choose another name, such as my_%s", name.text)
	}
	return a.errorf(name, "%s is already defined", name.text).WithNote(first, "here, and letter case makes no difference")
}

// defineLabel names the next address of the current section.
func (a *assembler) defineLabel(names scope, name token) *symbol {
	section := a.current(name)
	s := a.define(names, name, labelSymbol)
	s.section, s.listed = section.kind, !strings.ContainsAny(name.text, " ") && !strings.HasPrefix(name.text, "??")
	s.value = value{n: int64(section.end()), addresses: 1, label: s}
	a.labels, section.labelled = append(a.labels, s), len(section.bytes)
	return s
}

// defineVariable names the data that follows.
func (a *assembler) defineVariable(name token, typ *dataType) *symbol {
	if declared := a.externals[name.key]; declared != nil && declared.prototype != nil {
		panic(a.redefined(name, declared.pos))
	}
	s := a.defineLabel(a.module.names, name)
	s.value.memory = typ != nil
	s.value.typ = typ
	s.value.extent = extent{1, 1}
	return s
}

func (a *assembler) codeLabel(name token, global bool) {
	switch {
	case name.key == "@@":
		a.anonymous++
		a.defineLabel(a.module.names, numbered("@@", a.anonymous))
	case global || a.proc == nil || a.unscoped:
		a.defineLabel(a.module.names, name)
	default:
		if outer := a.module.names[a.keyOf(name)]; outer != nil && outer.defined == a.passNumber {
			panic(a.redefined(name, outer.pos))
		}
		a.defineLabel(a.proc.names, name).local = true
	}
}

// numbered makes a name that no source can spell.
func numbered(family string, number int) token {
	name := family + " " + strconv.Itoa(number)
	return token{text: name, key: name, kind: nameToken}
}

// resolve returns the value of a name in an expression. What is sought differs from it only for @B and @F.
func (a *assembler) resolve(name, sought token) value {
	s := a.find(sought)
	switch {
	case s == nil && a.externals[name.key] != nil:
		return a.link(name, a.externals[name.key])
	case s == nil && a.module.externals[name.key] != nil: // it is declared below
		return a.link(name, a.module.externals[name.key])
	case s == nil && a.passNumber > 1:
		a.reportUndefined(name)
	case s == nil:
		a.unsettled = true
	case s.equated && !s.redefined && !s.usedAbove && s.defined != a.passNumber:
		s.usedAbove, a.unsettled = true, true // the next pass puts its text here
	case s.kind == textSymbol || s.kind == macroSymbol:
		panic(a.errorf(name, "%s stands for text, which cannot be used here or before its definition", name.text).WithNote(s.pos, "it is defined here"))
	default:
		return a.valueOf(s)
	}
	return value{unknown: true, guessed: true}
}
