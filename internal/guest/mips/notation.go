package mips

import (
	"math"

	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/guest/mips/isa"
)

// floats reads each of coprocessor 1's registers as a single, and each pair as a double.
func (p *processor) floats() []guest.Float {
	var floats []guest.Float
	for reg := ir.Reg(isa.F0); reg < ir.Reg(isa.Flag0); reg++ {
		name, bits := registers[reg].Name, p.m.Regs[reg]
		single := float64(math.Float32frombits(bits))
		floats = append(floats, guest.Float{Name: name, Value: single, Single: true, Regs: []ir.Reg{reg}})
		if (reg-ir.Reg(isa.F0))%2 == 0 {
			double := math.Float64frombits(uint64(p.m.Regs[reg+1])<<32 | uint64(bits))
			floats = append(floats, guest.Float{Name: name + ".d", Value: double, Regs: []ir.Reg{reg, reg + 1}})
		}
	}
	return floats
}
