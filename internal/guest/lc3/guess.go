package lc3

import (
	"encoding/binary"
	"regexp"
	"slices"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/lc3/assembler"
	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
)

var (
	// signOfPennSim is code that needs its machine: its video memory, its own devices, or p3os's trap.
	signOfPennSim = regexp.MustCompile(`(?im)^[^;\n]*(\.fill\s+0?x(c[0-3]\w\w|fe08|fe0a|fe12)|trap\s+0?x30)\b`)
	signOfComplx  = regexp.MustCompile(`(?i)complx|cs ?2110|;@(plugin|version|break|watch)`)
)

// Guesses implements [guest.Guesser]. It reads no source until PennSim has refused one.
func (Guest) Guesses(sources []*source.File) []guest.Guess {
	has := func(sign *regexp.Regexp) bool {
		return slices.ContainsFunc(sources, func(src *source.File) bool { return !src.Object && sign.MatchString(src.Text) })
	}
	// An unlikely tool is passed over as one that could not run the program.
	unlikely := func(is func(program *asm.Program) bool) func(*asm.Program) *source.Diagnostic {
		return func(program *asm.Program) *source.Diagnostic {
			if has(signOfPennSim) || is(program) {
				return source.Errorf(source.Pos{}, "the program seems to be for another tool")
			}
			return nil
		}
	}
	guess := func(d *assembler.Dialect, doubt func(*asm.Program) *source.Diagnostic) guest.Guess {
		return guest.Guess{Tool: d.Tool, Dialect: d.Name, Doubt: doubt}
	}
	forComplx := func(*asm.Program) bool { return has(signOfComplx) }
	never := func(*asm.Program) bool { return false }
	open := guess(assembler.LC3Tools, unlikely(forComplx))
	open.Settings = map[string]string{privilegeSetting: "true"}
	return []guest.Guess{
		guess(assembler.PennSim, needsInterrupts),
		guess(assembler.LC3Tools, unlikely(func(p *asm.Program) bool { return forComplx(p) || needsPrivilege(p) })),
		guess(assembler.Textbook, unlikely(func(p *asm.Program) bool { return forComplx(p) || startsInSystem(p) })),
		open,
		guess(assembler.Complx, unlikely(never)),
		guess(assembler.LC3Tools, unlikely(never)),
		guess(assembler.Textbook, unlikely(never)),
	}
}

// instructions visits the user's instructions.
func instructions(program *asm.Program, visit func(in isa.Instruction, span asm.Span)) {
	for _, span := range program.Spans {
		if !span.Code || span.Pos.Source.Library {
			continue
		}
		if in, ok := isa.Decode(wordAt(program, span.Address), span.Address, isa.Third); ok {
			visit(in, span)
		}
	}
}

func wordAt(program *asm.Program, address uint32) uint16 {
	for _, section := range slices.Backward(program.Sections) {
		if offset := address - section.Address; offset < uint32(len(section.Bytes)/wordBytes) {
			return binary.BigEndian.Uint16(section.Bytes[offset*wordBytes:])
		}
	}
	return 0
}

// needsInterrupts finds an RTI, which does not work in PennSim, in a program that is no operating system.
func needsInterrupts(program *asm.Program) (d *source.Diagnostic) {
	instructions(program, func(in isa.Instruction, span asm.Span) {
		if in.Op == isa.ReturnFromInterrupt && d == nil && program.Entry != isa.ResetAddress {
			d = source.Errorf(span.Pos, "it has no interrupts to return from")
		}
	})
	return d
}

// needsPrivilege reports whether a program that starts in user mode reaches through a pointer to the system's memory.
func needsPrivilege(program *asm.Program) (needs bool) {
	instructions(program, func(in isa.Instruction, span asm.Span) {
		if pointer, ok := in.Target(); ok && span.Address >= isa.UserBase && !startsInSystem(program) {
			address := wordAt(program, uint32(pointer))
			indirect := in.Op == isa.LoadIndirect || in.Op == isa.StoreIndirect
			needs = needs || indirect && address != 0 && address < isa.UserBase ||
				(indirect || in.Op == isa.Load) && kbsr <= address && address <= ddr
		}
	})
	return needs
}

func startsInSystem(program *asm.Program) bool { return program.Entry < isa.UserBase }
