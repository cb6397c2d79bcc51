package mips

import (
	"fmt"

	"perf/internal/core/timing"
	"perf/internal/guest/mips/isa"
)

// fetch finds the instruction to lift. Only code that the program can write to needs the machine to watch it.
func (p *processor) fetch(address uint32) (isa.Instruction, error) {
	var word uint32
	if p.openCode && address%4 == 0 {
		word, _ = p.m.Fetch(address, 4) // where there is no memory there is no instruction either
	}
	in, ok := p.instructionAt(address)
	switch {
	case ok:
		return in, nil
	case word != 0:
		return in, fmt.Errorf("the word at 0x%08x is 0x%08x, which is not an instruction", address, word)
	}
	return in, p.noInstruction(address)
}

// instructionAt decodes what was assembled at an address or, if code is open, what has been stored there.
func (p *processor) instructionAt(address uint32) (isa.Instruction, bool) {
	span, ok := p.program.SpanAt(address)
	assembled := ok && span.Code && span.Address == address
	word := p.m.Decode(p.m.Peek(address, 4))
	stored := p.openCode && address%4 == 0 && (word != 0 || ok) && (!p.spim || p.memory.IsText(address))
	if !assembled && !stored {
		return isa.Instruction{}, false
	}
	in, ok := isa.Decode(word, address)
	if target, far := p.farTargets[address]; far && ok && in.Class == timing.Branch {
		in.Operands[len(in.Fields)-1] = target
	}
	return in, ok
}
