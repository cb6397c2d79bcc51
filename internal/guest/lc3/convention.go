package lc3

import (
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/guest/lc3/isa"
)

// convention asks nothing of a subroutine but to return: courses differ on which registers it must keep.
func (p *processor) convention() *guest.Convention {
	c := &guest.Convention{Name: "lc3", StackPointer: r6, Result: r0, WordBytes: wordBytes, Link: []ir.Reg{r7}, OnlyRegisters: true}
	if p.edition != isa.Third {
		c.LinkHint = "A TRAP overwrites it too, though not in the third edition: if that is your course's, use --dialect lc3tools"
	}
	for reg := r0; reg <= r7; reg++ {
		c.Scratch = append(c.Scratch, reg)
	}
	c.Results = c.Scratch
	c.Call = func(entry uint32, arguments []guest.Argument) (uint32, error) {
		if len(arguments) > int(r6) {
			return 0, fmt.Errorf("an LC-3 subroutine takes its arguments in R0 to R5, and %d are too many", len(arguments))
		}
		for i, argument := range arguments {
			p.Give(ir.Reg(i), argument.Value&wordMask)
		}
		p.Give(r7, hostReturn)
		p.Start(ir.Key{PC: entry, Mode: undecided})
		return p.Regs[r6], nil
	}
	c.Argument = func(b *ir.Builder, _ []uint8, index int) ir.Value { return b.GetPart(ir.Reg(index), 0, wordBytes) }
	return c
}
