package lc3

import (
	"slices"

	"perf/internal/asm"
	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
)

// differenceFromPennSim finds the first line that works in the tool that a program is known to be for, and would not in PennSim.
// With no such knowledge it finds nothing, since these are also the commonest slips of PennSim's own students.
func (e evidence) differenceFromPennSim() *source.Diagnostic {
	if e.tool == nil {
		return nil
	}
	for i, in := range e.code {
		var difference string
		switch third := e.tool.Edition == isa.Third; {
		case e.runsIntoData(in):
			difference = "it stops at the data after this line"
		case third && e.returnsPastTrap(i):
			difference = "there this trap overwrites the return address in R7"
		case third && e.branchesPastTrap(i):
			difference = "there this trap changes the codes that the next line tests"
		default:
			continue
		}
		span, _ := e.SpanAt(in.Address)
		return source.Errorf(span.Pos, "%s, and %s", difference, e.reason)
	}
	if putc, found := e.Lookup("PUTC", false); found && e.says(`^\s*putc\s*(;|$)`) {
		return source.Errorf(putc.Pos, "there PUTC is only a label, and %s", e.reason)
	}
	return nil
}

// runsIntoData reports an instruction that always goes on to a word which PennSim faults at, and other tools pass over.
func (e evidence) runsIntoData(in isa.Instruction) bool {
	switch in.Op {
	case isa.Branch, isa.Jump, isa.JumpToUser, isa.Call, isa.ReturnFromInterrupt:
		return false
	}
	next := in.Address + 1
	span, found := e.SpanAt(next)
	_, runsInPennSim := isa.Decode(e.word(next), next, isa.Second)
	_, runsElsewhere := isa.Decode(e.word(next), next, isa.Third)
	return found && !span.Code && !isHalt(in) && !runsInPennSim && runsElsewhere
}

// returnsPastTrap reports a trap after which a RET comes before anything has loaded R7.
func (e evidence) returnsPastTrap(trap int) bool {
	if e.code[trap].Op != isa.Trap {
		return false
	}
	const longestSubroutine = 512 // as far as its branches reach
	for _, in := range e.code[trap:min(trap+longestSubroutine, len(e.code))] {
		switch in.Op {
		case isa.Jump:
			return in.S() == uint8(r7)
		case isa.Load, isa.LoadIndirect, isa.Add:
			if in.D() == uint8(r7) {
				return false
			}
		}
		if isHalt(in) {
			return false
		}
	}
	return false
}

// branchesPastTrap reports a branch on the codes from before a trap.
func (e evidence) branchesPastTrap(trap int) bool {
	in := e.code[trap]
	return in.Op == isa.Trap && !isHalt(in) && trap+1 < len(e.code) && isConditional(e.code[trap+1])
}

// firstHalt returns the address of the user's first HALT, or 0.
func firstHalt(program *asm.Program) uint32 {
	code := gather(program, provenance{}).code
	if i := slices.IndexFunc(code, isHalt); i >= 0 {
		return code[i].Address
	}
	return 0
}
