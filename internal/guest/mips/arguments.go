package mips

import (
	"encoding/binary"
	"path"

	"perf/internal/core/ir"
	"perf/internal/guest/mips/isa"
)

// Where each simulator puts the last byte of the first string.
const (
	marsArgumentsTop = 0x7ffffffc
	spimArgumentsTop = 0x7fffffff
)

// passArguments leaves argc in $a0 and on top of the stack, and in $a1 the address of argv, which lies just above it.
// The strings go downwards from the top of memory. SPIM's first is the program's name, and its environment here is empty.
func (p *processor) passArguments(program string, arguments []string) error {
	if !p.spim && len(arguments) == 0 {
		return nil
	}
	free := uint32(marsArgumentsTop)
	stack := p.m.Regs[isa.SP]
	if p.spim {
		free = spimArgumentsTop
		arguments = append([]string{path.Base(program)}, arguments...)
	}
	if stack != isa.StackPointer {
		free = stack // a compact map has no room above its stack
	}
	words := []uint32{uint32(len(arguments))}
	for _, argument := range arguments {
		free -= uint32(len(argument)) + 1
		words = append(words, free+1)
		if err := p.m.Poke(free+1, []byte(argument+"\x00")); err != nil {
			return err
		}
	}
	words = append(words, 0)

	lastWord := free&^3 - 4
	if p.spim {
		lastWord &^= 7
		words = append(words, 0)
		p.m.Give(ir.Reg(isa.A0)+2, lastWord)
	} else if free >= stack {
		lastWord = stack
	}
	top := lastWord - 4*uint32(len(words)-1)
	p.m.Give(ir.Reg(isa.SP), top)
	p.m.Give(ir.Reg(isa.A0), words[0])
	p.m.Give(ir.Reg(isa.A1), top+4)
	var vector []byte
	for _, word := range words {
		vector = binary.LittleEndian.AppendUint32(vector, word)
	}
	return p.m.Poke(top, vector)
}
