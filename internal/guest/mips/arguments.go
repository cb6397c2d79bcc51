package mips

import (
	"path"
	"slices"

	"perf/internal/core/ir"
	"perf/internal/guest/mars"
	"perf/internal/guest/mips/isa"
)

// passArguments does as MARS does, but that SPIM's first is the program's name, and its environment, here empty, follows argv.
func (p *processor) passArguments(program string, arguments []string) error {
	if !p.spim {
		return p.host.PassArguments(program, arguments)
	}
	top := uint32(0x7fffffff)
	if stack := p.m.Regs[isa.SP]; stack != mars.StackPointer {
		top = stack
	}
	arguments = append([]string{path.Base(program)}, arguments...)
	argv, free, err := p.host.PlaceStrings(top, arguments)
	if err != nil {
		return err
	}
	environment := (free&^3 - 4) &^ 7
	p.m.Give(ir.Reg(isa.A2), environment)
	return p.host.PlaceVector(environment, len(arguments), slices.Concat([]uint32{uint32(len(arguments))}, argv, []uint32{0}), 1)
}
