package masm

import (
	"strings"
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
