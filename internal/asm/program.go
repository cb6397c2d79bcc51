// Package asm holds what the assemblers share: the reader of includes and macros, and the program that they produce.
package asm

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"perf/internal/source"
)

// Program is linked machine code and the way back from it to the source.
// Addresses and sizes are in the guest's own unit: words on the LC-3, bytes elsewhere.
// Nothing changes a program once it is assembled, so machines may share one.
type Program struct {
	Dialect  string
	ABI      string // the calling convention, where a guest has several
	Compiler string // its version and level, if any source was compiled

	Sections []Section // loaded in order; a later one may overwrite an earlier one
	Symbols  []Symbol
	Spans    []Span         // in order of address, without overlap
	Sources  []*source.File // every file that a span points into
	Listings []*Listing     // every source that was read, includes and C headers too
	Macros   []Macro        // in order of definition
	Binaries []string       // the paths that INCBIN read, as [source.File.Path] gives them

	Entry    uint32
	HasEntry bool
	FoldCase bool // symbols match in any letter case

	// Private is whatever else a guest's assembler must tell its own machine.
	Private any
}

// Section is a stretch of initialised memory.
type Section struct {
	Name    string
	Address uint32
	Bytes   []byte
	Code    bool // holds instructions, perhaps among data
	Library bool
}

// Symbol is a label.
type Symbol struct {
	Name    string
	Address uint32
	Pos     source.Pos
	Global  bool
	Library bool
}

// Span is what one statement produced: a single machine instruction, or data.
// A line that expands to several instructions has a span for each.
type Span struct {
	Address, Size uint32
	Pos           source.Pos // for a macro, the place of its outermost use
	Code          bool
	Padding       bool // filling up to an alignment, which a program may run through
}

// End is the address after the span.
func (s Span) End() uint32 { return s.Address + s.Size }

// SortSpans puts spans in order of address. Those at one address keep their order.
func SortSpans(spans []Span) {
	slices.SortStableFunc(spans, func(x, y Span) int { return cmp.Compare(x.Address, y.Address) })
}

// Lookup finds a symbol of the user's code, or of the library's. A global wins over a private one.
func (p *Program) Lookup(name string, library bool) (Symbol, bool) {
	return p.bestSymbol(func(s Symbol) bool {
		return s.Library == library && (s.Name == name || p.FoldCase && strings.EqualFold(s.Name, name))
	})
}

// SymbolAt finds the best name for an address.
func (p *Program) SymbolAt(address uint32) (Symbol, bool) {
	return p.bestSymbol(func(s Symbol) bool { return s.Address == address })
}

func (p *Program) bestSymbol(matches func(Symbol) bool) (Symbol, bool) {
	i := slices.IndexFunc(p.Symbols, func(s Symbol) bool { return s.Global && matches(s) })
	if i < 0 {
		i = slices.IndexFunc(p.Symbols, matches)
	}
	if i < 0 {
		return Symbol{}, false
	}
	return p.Symbols[i], true
}

// SpanAt finds the span that covers an address.
func (p *Program) SpanAt(address uint32) (Span, bool) {
	i := sort.Search(len(p.Spans), func(i int) bool { return p.Spans[i].Address > address }) - 1
	if i < 0 || address-p.Spans[i].Address >= p.Spans[i].Size {
		return Span{}, false
	}
	return p.Spans[i], true
}
