package masm

import (
	"strings"

	"perf/internal/source"
)

// external is a name declared by PROTO or EXTERN, which any module or the library may define.
type external struct {
	name      string
	pos       source.Pos
	typ       *dataType // nil for code
	prototype *prototype
}

// export is a name that other modules may use.
type export struct {
	name token
	pos  source.Pos
}

// linkNames returns the names that the linker might know a declared name by: stdcall spells Sum as _Sum@8.
func linkNames(key string) []string {
	plain := key
	if at := strings.LastIndexByte(key, '@'); at > 0 && skip(key, at+1, isDigit) == len(key) {
		plain = key[:at]
	}
	return []string{key, plain, strings.TrimPrefix(plain, "_"), "_" + plain}
}

func (a *assembler) link(name token, declared *external) value {
	for _, key := range linkNames(name.key) {
		var v value
		if s := a.publics[key]; s != nil {
			v = a.valueOf(s)
		} else if s := a.supplied[key]; s != nil {
			v = s.value
		} else {
			continue
		}
		if v.addresses > 0 {
			v.memory = declared.typ != nil
			v.typ = declared.typ
			v.extent = extent{1, 1}
		}
		return v
	}
	if address, ok := a.standIn(name, declared); ok {
		return value{n: int64(address), addresses: 1}
	}
	if a.passNumber == 1 {
		a.unsettled = true
	} else {
		a.errorf(name, "%s is declared, but no file defines it and it is not a supported library or Windows call", name.text).
			WithHint("if another file defines it, name that file too").WithNote(declared.pos, "it is declared here")
	}
	return value{unknown: true, guessed: true}
}

// Missing names, by address, the procedures that a program declares and nothing defines. No code is there, so a call faults.
// It is the Private field of the programs that Assemble returns.
type Missing map[uint32]string

// standIn gives an address, below the library's code, to a procedure that is probably one of Windows' many.
// A game that only plays its music through one is still worth running.
func (a *assembler) standIn(name token, declared *external) (address uint32, ok bool) {
	const most = 256
	if a.passNumber == 1 || declared.prototype == nil {
		return 0, false
	}
	for address, other := range a.missing {
		if other == declared.name {
			return address, true
		}
	}
	if len(a.missing) == most {
		return 0, false
	}
	address = a.library.Code.Address - uint32(len(a.missing)+1)
	a.missing[address] = declared.name
	a.log.Warnf(a.place(), "%s is declared, but no file defines it and it is not a supported library or Windows call: calling it is a fault", name.text).
		WithHint("if another file defines it, name that file too").WithNote(declared.pos, "it is declared here")
	return address, true
}

func (a *assembler) extern(p *parser) {
	shared := p.previous().key == "externdef"
	for more := true; more; more = p.accept(",") {
		p.language()
		name := p.name()
		p.expect(":")
		declared := &external{name: name.text, pos: a.line.pos}
		switch {
		case p.accept("proto"):
			declared.prototype = p.prototype()
		case !p.accept("abs"):
			declared.typ = p.labelType()
		}
		if a.externals[name.key] == nil {
			a.externals[name.key] = declared
		}
		if s := a.find(name); shared && s != nil {
			a.export(name)
		}
	}
}

func (a *assembler) public(p *parser) {
	for more := true; more; more = p.accept(",") {
		p.language()
		a.export(p.name())
	}
}

func (a *assembler) export(name token) { a.exported = append(a.exported, export{name, a.place()}) }

// publish offers the module's public names to the others.
func (a *assembler) publish() {
	for _, e := range a.exported {
		s, other := a.find(e.name), a.publics[e.name.key]
		switch {
		case s == nil:
			a.log.Errorf(e.pos, "%s is made PUBLIC but never defined", e.name.text)
		case other == nil:
			a.publics[e.name.key], a.unsettled = s, true
		case other.pos.Source != s.pos.Source && other.defined == a.passNumber:
			a.log.Errorf(e.pos, "%s is defined in two files", e.name.text).
				WithHint("files named together make one program: run separate programs one at a time").WithNote(other.pos, "this is the other")
		}
	}
}
