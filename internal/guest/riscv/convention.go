package riscv

import (
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/guest/mars"
	"perf/internal/guest/riscv/isa"
)

// hostReturn is where a subroutine that the host called goes back to. No program is long enough to have code there.
const hostReturn = mars.TextBase - 4

const registerArguments = 8

// convention is the standard one: eight arguments in registers, and the rest on the stack.
func (p *processor) convention() *guest.Convention {
	c := &guest.Convention{
		Name: "ilp32d", StackPointer: isa.SP, KeepsStack: true, Result: isa.A0, WordBytes: 4,
		Fixed:   []ir.Reg{isa.GP},
		Preset:  []ir.Reg{isa.SP},
		Results: []ir.Reg{isa.A0, isa.A1, isa.FA0, isa.FA0 + 1, isa.FA1, isa.FA1 + 1},
		Link:    []ir.Reg{isa.RA},
		Call:    p.call,
		Argument: func(b *ir.Builder, _ []uint8, index int) ir.Value {
			if index < registerArguments {
				return b.Get(isa.A0 + ir.Reg(index))
			}
			return b.Load(4, 4, b.AddConst(b.Get(isa.SP), int32(4*(index-registerArguments))))
		},
	}
	for r := fcsr; r <= uip; r++ {
		c.Preset = append(c.Preset, r)
	}
	for r := isa.RA; r < isa.Registers; r++ {
		switch name := isa.Name(r); {
		case r == isa.SP:
		case r == isa.GP, r == isa.TP, name[0] == 's', name[:2] == "fs":
			c.Preserved = append(c.Preserved, r)
		default:
			c.Scratch = append(c.Scratch, r)
		}
	}
	return c
}

func (p *processor) call(entry uint32, arguments []guest.Argument) (stack uint32, err error) {
	const alignment = 16
	regs := p.m.Regs
	if extra := len(arguments) - registerArguments; extra > 0 {
		regs[isa.SP] = (regs[isa.SP] - 4*uint32(extra)) &^ (alignment - 1)
	}
	for i, argument := range arguments {
		if i < registerArguments {
			p.m.Give(isa.A0+ir.Reg(i), argument.Value)
		} else if err := p.m.Store(regs[isa.SP]+4*uint32(i-registerArguments), 4, argument.Value); err != nil {
			return 0, fmt.Errorf("cannot pass argument %d: %w", i+1, err)
		}
	}
	p.m.Give(isa.RA, hostReturn)
	p.start(entry)
	return regs[isa.SP], nil
}
