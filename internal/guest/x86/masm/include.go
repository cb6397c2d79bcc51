package masm

import (
	"maps"
	"strings"

	"perf/internal/asm"
	"perf/internal/limits"
)

// inclusion is a file as another names it.
type inclusion struct {
	from *asm.Source
	name string
}

func (a *assembler) include(p *parser) {
	at := p.peek()
	name, _, _ := strings.Cut(p.rest(), ";")
	name = strings.Trim(asm.Printable(name), " \t<>\"'\u00a0")
	base := strings.ToLower(name[strings.LastIndexAny(name, `/\`)+1:])
	source := a.library.Includes[base]
	if source != nil {
		defer a.attributeHere()()
	} else {
		source = a.openInclude(at, name, base)
	}
	if a.includeDepth == limits.IncludeDepth {
		a.abort("includes nest deeper than the limit of %d: does a file include itself?", limits.IncludeDepth)
	}
	a.includeDepth++
	defer func() { a.includeDepth-- }()
	a.run((&file{a: a, source: source}).next)
}

func (a *assembler) openInclude(at token, name, base string) *asm.Source {
	key := inclusion{a.line.pos.Source, name}
	if a.includes[key] == nil {
		source, err := key.from.Include(name)
		if err != nil {
			a.refuseInclude(at, base, err)
		}
		a.includes[key] = source
	}
	a.log.WarnOfRepair(a.includes[key])
	a.abortPast(a.budget.Include(a.includes[key])) // its comments take time too
	return a.includes[key]
}

func (a *assembler) refuseInclude(at token, base string, err error) {
	switch base {
	case "irvine16.inc", "emu8086.inc":
		a.refuse16Bits(at)
	case "irvine64.inc":
		a.refuse64Bits(at)
	case "windows.inc", "masm32rt.inc", "masm32.inc", "kernel32.inc", "user32.inc", "msvcrt.inc", "graphwin.inc":
		a.abortAt(at, "console programs written for Irvine32.inc are", "%s belongs to a Windows library that is not supported", base)
	}
	hint := ""
	if closest := asm.Closest(base, maps.Keys(a.library.Includes)); closest != "" {
		hint = asm.DidYouMean(a.library.Includes[closest].Name)
	}
	a.abortAt(at, hint, "%v", err)
}
