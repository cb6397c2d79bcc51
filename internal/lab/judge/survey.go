package judge

import (
	"fmt"
	"strings"

	"perf/internal/asm"
	"perf/internal/core/cycletable"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/lab/rubric"
)

func (s *Session) note(kind, name string, address uint32) {
	span, _ := s.Config().Program.SpanAt(address)
	s.evidence.Survey.Uses[rubric.Use{Feature: lab.Feature{Kind: kind, Name: name}, At: span.Pos}] = true
}

func isOwn(span asm.Span) bool { return !span.Pos.IsLibrary() }

func (s *Session) noteInstruction(address, size uint32) {
	unit := s.Config().Unit
	if code := s.Peek(s.OnBus(address*unit), size*unit); len(code) > 0 {
		for _, name := range cycletable.Mnemonics(s.Guest.Disassemble(code, address)) {
			s.note(lab.InstructionKind, name, address)
		}
	}
}

func (s *Session) beginSurvey() {
	s.evidence.Survey = rubric.Survey{Uses: map[rubric.Use]bool{}}
	program, watchServices := s.Config().Program, s.lab.Demands(lab.ServiceKind)
	listInstructions := s.lab.Demands(lab.InstructionKind)
	if program.HasEntry {
		s.note(lab.StartKind, fmt.Sprintf("%#x", program.Entry), program.Entry)
	}
	for _, span := range program.Spans {
		if !span.Code || !isOwn(span) {
			continue
		}
		if listInstructions {
			s.noteInstruction(span.Address, span.Size)
		}
		s.evidence.Survey.CodeBytes += uint64(span.Size * s.Config().Unit)
		if !watchServices {
			continue
		}
		if in, err := s.Lifted(ir.Key{PC: span.Address}); err == nil && s.CallsService(in) {
			s.Probe(span.Address, func() error {
				s.note(lab.ServiceKind, fmt.Sprint(s.ServiceNumber()), span.Address)
				return nil
			})
		}
	}
}

func (s *Session) endSurvey(cases []*lab.Case) {
	program := s.Config().Program
	asked := map[string]bool{"main": true}
	for _, c := range cases {
		asked[strings.ToLower(s.lab.Subroutine(c))] = true
	}
	ran := map[uint32]*ir.Site{}
	for _, context := range s.Contexts() {
		for site, count := range context.Counts() {
			if !site.Library {
				// Code that rewrites itself can run several instructions at one address. The longest counts.
				if other := ran[site.Address]; other == nil || site.Next > other.Next {
					ran[site.Address] = site
				}
				s.noteCalls(site, count, asked)
			}
		}
	}
	used := map[ir.Reg]bool{}
	for _, site := range ran {
		if span, _ := program.SpanAt(site.Address); !span.Code { // it was written as data, or made at run time
			s.noteInstruction(site.Address, site.Next-site.Address)
			s.evidence.Survey.CodeBytes += uint64((site.Next - site.Address) * s.Config().Unit)
		}
		s.noteRegisters(site, used)
	}
	s.evidence.Survey.Registers = uint64(len(used))
	for _, src := range program.Sources {
		if program.IsCompiled(src) && !src.Library {
			s.readC(src, asked)
		}
	}
}

func (s *Session) noteCalls(site *ir.Site, count *machine.Count, asked map[string]bool) {
	program := s.Config().Program
	for callee := range count.Callees {
		symbol, named := program.SymbolAt(callee.Function)
		span, spanned := program.SpanAt(callee.Function)
		switch {
		case symbol.Library || spanned && !isOwn(span):
			s.note(lab.ServiceKind, symbol.Name, site.Address)
			if code := s.Peek(site.Address*s.Config().Unit, (site.Next-site.Address)*s.Config().Unit); site.Class == ir.System {
				s.note(lab.ServiceKind, s.Guest.Disassemble(code, site.Address), site.Address)
			}
		case !named:
			s.note(lab.HelperKind, fmt.Sprintf("at %#x", callee.Function), site.Address)
		case !asked[strings.ToLower(symbol.Name)]:
			s.note(lab.HelperKind, symbol.Name, site.Address)
		}
	}
}

func (s *Session) noteRegisters(site *ir.Site, used map[ir.Reg]bool) {
	in, err := s.Lifted(ir.Key{PC: site.Address})
	if err != nil {
		return // it has been overwritten since it ran
	}
	registers := s.Config().Registers
	for _, op := range in.Ops {
		reg := ir.Reg(op.Imm)
		if (op.Code == ir.Get || op.Code == ir.Put) && int(reg) < len(registers) && registers[reg].Kind == ir.Word &&
			(reg != s.Convention.StackPointer || s.Config().Unit > 1) {
			used[reg] = true
		}
	}
}
