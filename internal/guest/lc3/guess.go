package lc3

import (
	"slices"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/lc3/assembler"
	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
)

// Guesses implements [guest.Guesser]. The third edition comes before the second, since nearly every program for the second
// runs on it too, while one for the third may count on a TRAP to leave R7 alone.
func (Guest) Guesses(sources []*source.File) []guest.Guess {
	known := provenanceOf(sources)
	guess := func(d *assembler.Dialect, against ...func(evidence) bool) guest.Guess {
		g := guest.Guess{Tool: d.Tool, Dialect: d.Name}
		if d == known.tool {
			g.Proof = known.reason
		}
		g.Doubt = func(program *asm.Program) *source.Diagnostic {
			e := gather(program, known)
			if e.forPennSim() || slices.ContainsFunc(against, func(holds func(evidence) bool) bool { return holds(e) }) {
				return source.Errorf(source.Pos{}, "the program seems to be for another tool")
			}
			return nil
		}
		return g
	}
	pennSim := guest.Guess{Tool: assembler.PennSim.Tool, Dialect: assembler.PennSim.Name}
	pennSim.Doubt = func(program *asm.Program) *source.Diagnostic { return gather(program, known).cannotRunInPennSim() }
	open := guess(assembler.LC3Tools, evidence.forComplx, evidence.forSecondEdition)
	open.Settings = map[string]string{privilegeSetting: "true"}
	return []guest.Guess{
		pennSim,
		guess(assembler.LC3Tools, evidence.forComplx, evidence.forSecondEdition, evidence.mayNeedPrivilege),
		open,
		guess(assembler.Textbook, evidence.forComplxOfThirdEdition),
		guess(assembler.Complx),
		guess(assembler.LC3Tools),
		guess(assembler.Textbook),
		guess(assembler.Colorado),
	}
}

// cannotRunInPennSim finds an RTI outside an operating system, or data at the start, which other simulators pass over.
// Of a program that is known to be another tool's, it also finds what PennSim would do differently.
func (e evidence) cannotRunInPennSim() *source.Diagnostic {
	if i := slices.IndexFunc(e.code, isRTI); i >= 0 && e.Entry != isa.ResetAddress {
		span, _ := e.SpanAt(e.code[i].Address)
		return source.Errorf(span.Pos, "it has no interrupts to return from")
	}
	span, found := e.SpanAt(e.Entry)
	_, isInstruction := isa.Decode(e.word(e.Entry), e.Entry, isa.Second)
	if found && !span.Code && !isInstruction && slices.ContainsFunc(e.code, isHalt) {
		return source.Errorf(span.Pos, "it stops at the data with which the program starts")
	}
	return e.differenceFromPennSim()
}

func isConditional(in isa.Instruction) bool {
	const always = 7
	return in.Op == isa.Branch && in.D() != always && in.D() != 0
}

func isRTI(in isa.Instruction) bool  { return in.Op == isa.ReturnFromInterrupt }
func isHalt(in isa.Instruction) bool { return in.Op == isa.Trap && uint32(in.Vector()) == haltVector }

// forPennSim reports a use of its video memory, its own devices or p3os's trap. A bare xC000 is as often a mask.
func (e evidence) forPennSim() bool {
	const firstRows = 0x3ff
	return e.reaches(isa.VideoBase, isa.VideoBase+firstRows) || e.reaches(tmr, mprAddress) || e.callsPrintN() ||
		e.tool == nil && e.says(`\.fill\s+0?x[c-f]\w{3}\b`) && e.says(`\b(video|pixels?|pennsim)\b`)
}

// callsPrintN reports a use of p3os's own trap by a program that puts no routine of its own there.
func (e evidence) callsPrintN() bool {
	span, _ := e.SpanAt(printNVector)
	installs := span.Pos.IsUsers() || e.reaches(printNVector, printNVector)
	return !installs && slices.ContainsFunc(e.code, func(in isa.Instruction) bool { return in.Op == isa.Trap && in.Vector() == printNVector })
}

func (e evidence) forComplx() bool { return e.says(complxSigns) }

// forComplxOfThirdEdition leaves out programs for older versions, whose machine was the second edition's.
func (e evidence) forComplxOfThirdEdition() bool { return e.forComplx() && !e.forSecondEdition() }

// forSecondEdition reports the files of its assemblers, a trap routine that cannot end in RTI, or a branch on the codes of an LEA.
func (e evidence) forSecondEdition() bool {
	const firstTrap, lastTrap = 0x0020, 0x00ff
	if e.tool == assembler.Textbook {
		return true
	}
	loadsVector := slices.ContainsFunc(e.Spans, func(span asm.Span) bool {
		return span.Address >= firstTrap && span.Address <= lastTrap && !span.Pos.Source.Library
	})
	if (loadsVector || e.reaches(firstTrap, lastTrap)) && !slices.ContainsFunc(e.code, isRTI) {
		return true
	}
	for i := 1; i < len(e.code); i++ {
		if e.code[i-1].Op == isa.LoadAddress && isConditional(e.code[i]) && e.tool != assembler.LC3Tools {
			_, labelled := e.SymbolAt(e.code[i].Address)
			return !labelled
		}
	}
	return false
}

// mayNeedPrivilege reports a program in user mode that reaches the system's memory, or that shows no sign of lc3tools,
// since the other tools protect nothing. Several blocks are such a sign, but for complx's habit of writing operands with no #.
func (e evidence) mayNeedPrivilege() bool {
	blocks := 0
	for _, section := range e.Sections {
		if !section.Library {
			blocks++
		}
	}
	return e.Entry >= isa.UserBase && (e.reaches(1, isa.UserBase-1) || e.reaches(kbsr, ddr) ||
		e.tool != assembler.LC3Tools && (blocks == 1 || e.says(`^[^;\n]*,\s*-?\d`)))
}
