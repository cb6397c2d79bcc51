// Package flow is a program as rules of advice see it: statements with their text, their place in the flow of control,
// the bytes of registers that are live around them, and the bits that are known there. All but the text comes from lifted IR.
package flow

import (
	"strings"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/source"
	"perf/profile"
)

// Language is what the analysis must be told of a guest.
type Language struct {
	Layout *Layout

	// Pseudo says that Op and Args are the source's, since one line is often several instructions. Otherwise they are disassembled.
	Pseudo bool

	// Pools says that constants are kept in memory, so a word that the program never stores to or points at is one.
	Pools bool

	// Unneeded, if set, returns what a statement's IR reads, although no defined result depends on it.
	Unneeded func(s *Statement) Set

	// Service describes a statement whose effect the IR does not show, such as a system call.
	Service func(s *Statement) (Service, bool)
}

// Service is the effect of a call on the operating system.
type Service struct {
	Reads, Changes Set
	Ends           bool // it ends the program
	Among          bool // it is one of the statement's instructions, and the others may jump
}

// Program is an analysed program.
type Program struct {
	Statements []*Statement // the user's by address, then what they reach of the library
	Loops      []*Loop
	Source     *source.File // the one that may be edited
	Flags      Set
	Stack      ir.Reg
	Services   *guest.Services

	language *Language
	system   *guest.System
	listing  *asm.Listing // of Source
	visible  Set          // the registers that a programmer sees, with the flags
	count    int          // one more than the last of those
	at       map[uint32]*Statement
	changing map[uint32]bool // addresses that are stored to or pointed at
}

// Statement is the instructions of one line.
type Statement struct {
	Text
	Program       *Program
	Line          int // 0 unless it is a line of the program's Source that a rule may replace
	Index         int
	Address, End  uint32
	Size          int // in instructions
	Count, Cycles uint64
	Stalls        uint64 // those of its cycles that were spent waiting for an earlier result

	// Op, in lower case, and Args are empty for what no rule should touch.
	Op   string
	Args []string

	Next   *Statement // where it goes on to, or nil
	Target *Statement // where it jumps to, or nil
	From   []*Statement

	// Reads is what it needs, and Changes is what it may write; both cover what it calls.
	Reads, Changes Set
	// LiveIn and LiveOut are the bytes that may be read before they are next written.
	LiveIn, LiveOut Set

	Accesses []Access
	Entry    bool // it can be reached in a way that From does not show
	Branches bool // it may jump or return
	Calls    bool // a subroutine or a service
	Callees  []*Statement

	code      []*ir.Instruction
	jumps     []*Statement
	own       effect
	returns   bool
	lost      bool // it goes, or calls, where the analysis cannot follow
	library   bool
	returnsTo []*Statement // the calls that a return may end
	leaves    bool         // a return may go to the host
	known     facts
	bounds    map[ir.Reg]ir.Bits // what holds here of a loop's counter, on every pass
}

// Access is a load or a store.
type Access struct {
	Address uint32
	Size    uint8
	Fixed   bool // the statement itself gives the address
	Store   bool
}

// Overlaps reports whether two accesses are known to share a byte.
func (a Access) Overlaps(b Access) bool {
	return a.Fixed && b.Fixed && a.Address < b.Address+uint32(b.Size) && b.Address < a.Address+uint32(a.Size)
}

// Analyse studies a program that has been booted but not run, and the profile of its run elsewhere.
func Analyse(g guest.Guest, system *guest.System, language *Language, src *source.File, ran *profile.Profile) *Program {
	p := &Program{
		Source: src, Stack: system.Convention.StackPointer, Services: system.Services,
		language: language, system: system, listing: system.Config().Program.Listing(src),
		at: map[uint32]*Statement{}, changing: map[uint32]bool{},
	}
	for i, register := range system.Config().Registers {
		if register.Kind == ir.Flag {
			p.Flags = p.Flags.With(Whole(ir.Reg(i)))
		}
		if register.Kind == ir.Flag || register.Kind == ir.Word {
			p.visible = p.visible.With(Whole(ir.Reg(i)))
			p.count = i + 1
		}
	}
	p.gather()
	p.readText(g)
	p.weigh(ran)
	for linked := 0; linked != len(p.Statements); linked++ { // the list grows as the library is reached
		p.link(p.Statements[linked])
	}
	p.findFunctions(ran)
	p.findLiveness()
	p.findKnownBits()
	p.findLoops()
	if p.countLoops() {
		p.findKnownBits()
	}
	return p
}

// gather makes a statement of each run of instructions that one line produced.
func (p *Program) gather() {
	var last *Statement
	var lastPos source.Pos
	var key ir.Key
	lines := map[int]*Statement{}
	for _, span := range p.system.Config().Program.Spans {
		if !span.Code || span.Pos.IsLibrary() {
			continue
		}
		if key.PC != span.Address {
			key = ir.Key{PC: span.Address}
		}
		in, err := p.system.Lifted(key)
		if err != nil {
			continue
		}
		key, _ = in.FallsThrough()
		if last == nil || last.End != span.Address || span.Pos.Source != lastPos.Source || span.Pos.Line != lastPos.Line {
			last, lastPos = p.add(span.Address), span.Pos
			if earlier := lines[span.Pos.Line]; span.Pos.Source == p.Source && earlier != nil {
				earlier.Line = 0 // the line is repeated
			} else if span.Pos.Source == p.Source {
				last.Line, lines[span.Pos.Line] = span.Pos.Line, last
			}
		}
		last.append(in)
	}
}

func (p *Program) add(address uint32) *Statement {
	s := &Statement{Program: p, Index: len(p.Statements), Address: address}
	p.Statements = append(p.Statements, s)
	return s
}

func (s *Statement) append(in *ir.Instruction) {
	s.code = append(s.code, in)
	s.End = in.Next
	s.Program.at[in.Address] = s
	s.Size++
}

func (p *Program) readText(g guest.Guest) {
	unit := p.system.Config().Unit
	for _, s := range p.Statements {
		if s.Line == 0 || p.listing == nil {
			continue
		}
		var kind asm.Kind
		s.Text, kind = textOn(p.listing, s.Line)
		switch {
		case kind != asm.Instruction: // the use of a macro, or structured control, is left alone
		case p.language.Pseudo:
			s.Op, s.Args = strings.ToLower(s.Mnemonic), s.Operands
		case s.Size == 1:
			code := p.system.Peek(s.Address*unit, (s.End-s.Address)*unit)
			s.Op, s.Args = splitDisassembly(g.Disassemble(code, s.Address))
		}
	}
}

func (p *Program) weigh(ran *profile.Profile) {
	for _, in := range ran.Instructions {
		if s := p.at[in.Address]; s != nil && !in.Library {
			s.Count = max(s.Count, in.Count)
			s.Cycles += in.Cycles
			for _, cause := range in.Causes {
				if cause.Kind == ir.DataStall.String() {
					s.Stalls += cause.Cycles
				}
			}
		}
	}
}
