package masm

import (
	"maps"
	"strings"

	"perf/internal/source"
	"perf/internal/sys/limits"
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
	if a.includeDepth == limits.IncludeDepth {
		a.abort("includes nest deeper than the limit of %d: does a file include itself?", limits.IncludeDepth)
	}
	a.includeDepth++
	defer func() { a.includeDepth-- }()
	a.readFile(src)
}

func (a *assembler) openInclude(at token, name, base string) *source.File {
	key := inclusion{a.line.pos.Source, name}
	if a.includes[key] == nil {
		src, err := key.from.Include(name)
		if err != nil {
			a.refuseInclude(at, base, err)
		}
		a.includes[key] = src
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
	if closest := source.Closest(base, maps.Keys(a.library.Includes)); closest != "" {
		hint = source.DidYouMean(a.library.Includes[closest].Name)
	}
	a.abortAt(at, hint, "%v", err)
}
