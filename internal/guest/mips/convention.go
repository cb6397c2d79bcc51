package mips

import (
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/guest/mars"
	"perf/internal/guest/mips/isa"
)

// hostReturn is where a subroutine that the host called goes back to. No code can lie there.
const hostReturn = mars.TextBase - 4

const (
	registerArguments   = 4
	firstPreservedFloat = isa.F0 + 20
)

// convention is o32 as courses teach it: four arguments in registers, and the rest above room for those four.
func (p *processor) convention() *guest.Convention {
	c := &guest.Convention{
		Name: "o32", StackPointer: ir.Reg(isa.SP), KeepsStack: true, Result: ir.Reg(isa.V0), WordBytes: 4,
		Fixed:   []ir.Reg{ir.Reg(isa.GP)},
		Preset:  []ir.Reg{ir.Reg(isa.SP), badAddress, status, cause, exceptionPC},
		Results: []ir.Reg{ir.Reg(isa.V0), ir.Reg(isa.V0 + 1), ir.Reg(isa.A0), ir.Reg(isa.A1), ir.Reg(f0), ir.Reg(f0 + 1), ir.Reg(f0 + 2), ir.Reg(f0 + 3)},
		Link:    []ir.Reg{ir.Reg(isa.RA)},
		Call:    p.call,
		Argument: func(b *ir.Builder, _ []uint8, index int) ir.Value {
			if index < registerArguments {
				return b.Get(ir.Reg(isa.A0) + ir.Reg(index))
			}
			return b.Load(4, 4, b.AddConst(b.Get(ir.Reg(isa.SP)), int32(4*index)))
		},
	}
	for r := isa.AT; int(r) < isa.Registers; r++ {
		switch {
		case r == isa.SP:
		case r >= isa.S0 && r <= isa.S7, r == isa.GP, r == isa.FP, r >= firstPreservedFloat && r < isa.Flag0:
			c.Preserved = append(c.Preserved, ir.Reg(r))
		default:
			c.Scratch = append(c.Scratch, ir.Reg(r))
		}
	}
	return c
}

func (p *processor) call(entry uint32, arguments []guest.Argument) (stack uint32, err error) {
	regs := p.m.Regs
	if len(arguments) > registerArguments {
		regs[isa.SP] -= 4 * uint32(len(arguments))
	}
	for i, argument := range arguments {
		if i < registerArguments {
			p.m.Give(ir.Reg(isa.A0)+ir.Reg(i), argument.Value)
		} else if err := p.m.Store(regs[isa.SP]+4*uint32(i), 4, argument.Value); err != nil {
			return 0, fmt.Errorf("cannot pass argument %d: %w", i+1, err)
		}
	}
	p.m.Give(ir.Reg(isa.RA), hostReturn)
	p.start(entry)
	return regs[isa.SP], nil
}
