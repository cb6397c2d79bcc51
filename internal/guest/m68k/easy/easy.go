// Package easy assembles EASy68K's dialect.
//
// Like the original it reads the program twice, and picks a short or quick form only for a value that is defined
// above its use. The first pass therefore finds every address, and the second emits the bytes and the errors.
package easy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"perf/internal/asm"
	"perf/internal/limits"
)

// Dialect is the name that --dialect takes.
const Dialect = "easy68k"

const memorySize = 1 << 24

type assembler struct {
	log     *asm.Log
	final   bool
	symbols map[string]*symbol
	pass
}

// pass is what starts afresh each time through.
type pass struct {
	pos      asm.Pos // of the statement, or of the outermost use of its macro
	location uint32
	scope    string // the last global label
	ended    bool
	stopped  bool // by a limit

	sections       [16]uint32
	section        int32
	beforeOffset   *uint32 // the location to return to, while OFFSET lays out a record
	macros         map[string]*macro
	defining       *macro
	conditions     []bool // whether each open conditional is being assembled
	expansions     []*expansion
	blocks         []*block
	includes       int
	serial         int // makes generated labels unique
	lines, written int // what macros and includes have produced, in lines and bytes
	emitted        int

	program asm.Program
}

// Assemble joins the user's sources, each up to its END. They may use the library's global symbols, if there is one.
func Assemble(sources []*asm.Source, library *asm.Program, log *asm.Log) *asm.Program {
	a := &assembler{log: &asm.Log{}, symbols: map[string]*symbol{}}
	sources = withoutIncluded(sources)
	a.read(sources)
	a.borrow(library)
	a.log, a.final = log, true
	a.read(sources)
	if log.Failed() {
		return nil
	}
	return a.finish(sources[0], library)
}

func (a *assembler) read(sources []*asm.Source) {
	a.pass = pass{macros: map[string]*macro{}}
	for _, s := range a.symbols {
		s.above = false
	}
	for _, source := range sources {
		a.ended = false
		a.readSource(source)
		a.checkClosed()
	}
}

func (a *assembler) readSource(source *asm.Source) {
	if !slices.Contains(a.program.Sources, source) {
		a.program.Sources = append(a.program.Sources, source)
	}
	a.log.WarnOfRepair(source)
	for i, line := range source.Lines() {
		if a.ended || a.stopped || a.log.Full() {
			return
		}
		a.pos = asm.Pos{Source: source, Line: i + 1}
		if a.includes == 0 || a.spend(line) {
			a.statement(line)
		}
	}
}

// spend counts a line that a macro or an include produced, and reports whether there is room for it.
func (a *assembler) spend(line string) bool {
	a.lines, a.written = a.lines+1, a.written+len(line)
	if a.lines > limits.ExpandedLines || a.written > limits.ExpandedBytes {
		a.giveUp("macros and includes produce more than %d lines or %d MiB", limits.ExpandedLines, limits.ExpandedBytes>>20)
	}
	return !a.stopped
}

func (a *assembler) errorf(format string, args ...any) *asm.Diagnostic {
	d := a.log.Errorf(a.pos, format, args...)
	if len(a.expansions) > 0 {
		e := a.expansions[len(a.expansions)-1]
		d.WithNote(e.at, "in the macro %s", e.name)
	}
	return d
}

func (a *assembler) giveUp(format string, args ...any) {
	if !a.stopped {
		a.errorf(format, args...)
	}
	a.stopped = true
}

func (a *assembler) checkClosed() {
	switch {
	case a.stopped:
	case a.defining != nil:
		a.log.Errorf(a.defining.pos, "this macro has no ENDM")
	case len(a.conditions) > 0:
		a.errorf("a conditional has no ENDC")
	}
	for _, b := range a.blocks {
		a.log.Errorf(b.pos, "this %s has no %s", b.opener, closers[b.opener])
	}
	a.defining, a.conditions, a.blocks = nil, nil, nil
}

func (a *assembler) align() { a.location += a.location & 1 }

// emit puts one statement's bytes at the location.
func (a *assembler) emit(bytes []byte, code bool) {
	address := a.location % memorySize
	a.location += uint32(len(bytes))
	if !a.hasRoom(int64(len(bytes))) || !a.final || a.beforeOffset != nil || len(bytes) == 0 {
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
	p.Spans = append(p.Spans, asm.Span{Address: address, Size: uint32(len(bytes)), Pos: a.pos, Code: code})
}

func (a *assembler) hasRoom(bytes int64) bool {
	if int64(a.emitted)+bytes > limits.ProgramBytes {
		a.giveUp("the code and data take more than %d MiB", limits.ProgramBytes>>20)
	} else {
		a.emitted += int(bytes)
	}
	return !a.stopped
}

func (a *assembler) finish(first *asm.Source, library *asm.Program) *asm.Program {
	p := a.program
	p.Dialect, p.FoldCase = Dialect, true
	if start := slices.IndexFunc(p.Spans, func(s asm.Span) bool { return s.Code }); !p.HasEntry && start >= 0 && library == nil {
		p.Entry, p.HasEntry = p.Spans[start].Address, true
		a.log.Warnf(asm.Pos{Source: first}, "no END names the start, so the program starts at its first instruction")
	}
	for _, key := range slices.Sorted(maps.Keys(a.symbols)) {
		if s := a.symbols[key]; s.kind == label {
			p.Symbols = append(p.Symbols, asm.Symbol{Name: s.name, Address: uint32(s.value), Pos: s.pos})
		}
	}
	if library != nil {
		p.Sections, p.Symbols = append(p.Sections, library.Sections...), append(p.Symbols, library.Symbols...)
		p.Spans, p.Sources = append(p.Spans, library.Spans...), append(p.Sources, library.Sources...)
	}
	p.Spans = a.withoutOverlaps(p.Spans)
	return &p
}

// withoutOverlaps sorts spans by address. Where a second ORG wrote over the first one's bytes, only one can stay.
func (a *assembler) withoutOverlaps(spans []asm.Span) (kept []asm.Span) {
	slices.Reverse(spans)
	slices.SortStableFunc(spans, func(x, y asm.Span) int { return cmp.Compare(x.Address, y.Address) })
	warned := false
	for _, s := range spans {
		if n := len(kept); n == 0 || kept[n-1].Address+kept[n-1].Size <= s.Address {
			kept = append(kept, s)
		} else if !warned {
			warned = true
			a.log.Warnf(kept[n-1].Pos, "two lines put bytes at $%X, and the later one wins", s.Address).WithNote(s.Pos, "this is the other")
		}
	}
	return kept
}
