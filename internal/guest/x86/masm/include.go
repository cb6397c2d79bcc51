package masm

import (
	"maps"
	"strings"

	"perf/internal/asm"
	"perf/internal/source"
)

// inclusion is a file as another names it.
type inclusion struct {
	from *source.File
	name string
}

func (a *assembler) include(p *parser) {
	at := p.peek()
	name, _, _ := strings.Cut(p.rest(), ";")
	name = strings.Trim(source.Printable(name), " \t<>\"'\u00a0")
	base := strings.ToLower(name[strings.LastIndexAny(name, `/\`)+1:])
	src := a.library.Includes[base]
	if src != nil {
		defer a.attributeHere()()
	} else {
		src = a.openInclude(at, name, base)
	}
	a.abortOn(a.reader.Include(src, func() { a.readFile(src) }))
}

func (a *assembler) openInclude(at token, name, base string) *source.File {
	key := inclusion{a.line.pos.Source, name}
	if a.includes[key] == nil {
		src, d := asm.Open(key.from, name)
		if d != nil {
			a.refuseInclude(at, base, d)
		}
		a.includes[key] = src
	}
	a.log.WarnOfRepair(a.includes[key])
	return a.includes[key]
}

func (a *assembler) refuseInclude(at token, base string, d *source.Diagnostic) {
	switch base {
	case "irvine16.inc", "emu8086.inc":
		a.refuse16Bits(at)
	case "irvine64.inc":
		a.refuse64Bits(at)
	case "windows.inc", "masm32rt.inc", "masm32.inc", "kernel32.inc", "user32.inc", "msvcrt.inc", "graphwin.inc":
		a.abortAt(at, "console programs written for Irvine32.inc are", "%s belongs to a Windows library that is not supported", base)
	}
	if closest := source.Closest(base, maps.Keys(a.library.Includes)); closest != "" {
		d.Hint = source.DidYouMean(a.library.Includes[closest].Name)
	}
	a.abortWith(at, d)
}
