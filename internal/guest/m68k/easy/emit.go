package easy

import (
	"fmt"
	"maps"
	"slices"

	"perf/internal/asm"
	"perf/internal/source"
)

func (a *assembler) align() { a.location += a.location & 1 }

// emit puts one statement's bytes at the location.
func (a *assembler) emit(bytes []byte, code bool) {
	address := a.location % memorySize
	a.location += uint32(len(bytes))
	if !a.goesOn(a.reader.Emit(int64(len(bytes)))) || !a.final || a.beforeOffset != nil || len(bytes) == 0 {
		return
	}
	if int(address)+len(bytes) > memorySize {
		a.errorf("this runs past the end of memory, at $%X", memorySize)
	}
	p := &a.program
	if n := len(p.Sections); n == 0 || p.Sections[n-1].Address+uint32(len(p.Sections[n-1].Bytes)) != address {
		p.Sections = append(p.Sections, asm.Section{Name: fmt.Sprintf("$%X", address), Address: address})
	}
	last := &p.Sections[len(p.Sections)-1]
	last.Bytes, last.Code = append(last.Bytes, bytes...), last.Code || code
	p.Spans = append(p.Spans, asm.Span{Address: address, Size: uint32(len(bytes)), Pos: a.owner(), Code: code})
}

func (a *assembler) finish(first *source.File, library *asm.Program) *asm.Program {
	p := a.program
	a.reader.AddTo(&p)
	p.Dialect, p.FoldCase = Dialect, true
	if a.motorola {
		p.Dialect = Motorola
		findEntry(&p, library != nil)
	}
	if start := slices.IndexFunc(p.Spans, func(s asm.Span) bool { return s.Code }); !p.HasEntry && start >= 0 && library == nil {
		p.Entry, p.HasEntry = p.Spans[start].Address, true
		a.log.Warnf(source.Pos{Source: first}, "no END names the start, so the program starts at its first instruction")
	}
	for _, key := range slices.Sorted(maps.Keys(a.symbols)) {
		if s := a.symbols[key]; s.kind == label {
			p.Symbols = append(p.Symbols, asm.Symbol{Name: s.name, Address: uint32(s.value), Pos: s.pos})
		}
	}
	if library != nil {
		p.Sections, p.Symbols = append(p.Sections, library.Sections...), append(p.Symbols, library.Symbols...)
		p.Spans, p.Sources = append(p.Spans, library.Spans...), append(p.Sources, library.Sources...)
		p.Listings = append(p.Listings, library.Listings...)
	}
	p.Spans = a.withoutOverlaps(p.Spans)
	return &p
}

// withoutOverlaps sorts spans by address. Where a second ORG wrote over the first one's bytes, only one can stay.
func (a *assembler) withoutOverlaps(spans []asm.Span) (kept []asm.Span) {
	slices.Reverse(spans)
	asm.SortSpans(spans)
	warned := false
	for _, s := range spans {
		if n := len(kept); n == 0 || kept[n-1].End() <= s.Address {
			kept = append(kept, s)
		} else if !warned {
			warned = true
			a.log.Warnf(kept[n-1].Pos, "two lines put bytes at $%X, and the later one wins", s.Address).WithNote(s.Pos, "this is the other")
		}
	}
	return kept
}
