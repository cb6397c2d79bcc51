package riscv

import (
	"encoding/binary"
	"fmt"
	"iter"

	"perf/internal/asm"
	"perf/internal/guest/riscv/isa"
)

// fetch finds the instruction to lift. Only code that the program can write to needs the machine to watch it.
func (p *processor) fetch(address uint32) (isa.Instruction, error) {
	var word uint32
	if p.mayHoldCode(address) && p.openCode {
		word, _ = p.m.Fetch(address, 4) // where there is no memory there is no instruction either
	}
	in, ok := p.instructionAt(address)
	switch {
	case ok:
		return in, nil
	case word != 0 || p.mayHoldCode(address) && !p.isRARS():
		return in, fmt.Errorf("the word at 0x%08x is 0x%08x, which is not an instruction", address, word)
	}
	return in, noInstruction(address)
}

// mayHoldCode reports whether the tool would look for an instruction at an address.
func (p *processor) mayHoldCode(address uint32) bool {
	span, assembled := p.program.SpanAt(address)
	switch {
	case address%4 != 0:
		return false
	case !p.isRARS():
		return assembled && p.memory.IsText(address)
	}
	return p.openCode || assembled && span.Code
}

func (p *processor) instructionAt(address uint32) (isa.Instruction, bool) {
	if !p.mayHoldCode(address) {
		return isa.Instruction{}, false
	}
	return isa.Decode(p.m.Decode(p.m.Peek(address, 4)), address)
}

// assembled yields a program's instructions by address.
func assembled(program *asm.Program) iter.Seq2[uint32, isa.Instruction] {
	return func(yield func(uint32, isa.Instruction) bool) {
		for _, section := range program.Sections {
			for offset := 0; section.Code && offset+4 <= len(section.Bytes); offset += 4 {
				address := section.Address + uint32(offset)
				in, ok := isa.Decode(binary.LittleEndian.Uint32(section.Bytes[offset:]), address)
				if ok && !yield(address, in) {
					return
				}
			}
		}
	}
}
