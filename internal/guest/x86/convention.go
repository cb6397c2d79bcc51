package x86

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/x86/reg"
)

// convention is stdcall, which the Irvine32 include file selects. Students pass most arguments in registers and
// return results in any, so no register is taken to be scratch or preserved: a lab names those that it cares about.
func convention(m *machine.Machine) *guest.Convention {
	push := func(value uint32) error {
		m.Regs[reg.ESP] -= 4
		return m.Store(m.Regs[reg.ESP], 4, value)
	}
	return &guest.Convention{
		Name: "stdcall", StackPointer: reg.ESP, Result: reg.EAX, WordBytes: 4, Preset: []ir.Reg{reg.ESP, reg.DF},
		Call: func(entry uint32, arguments []guest.Argument) (uint32, error) {
			after := m.Regs[reg.ESP]
			for _, argument := range slices.Backward(arguments) {
				if err := push(argument.Value); err != nil {
					return 0, err
				}
			}
			m.Start(ir.Key{PC: entry})
			return after, push(hostReturn)
		},
		Argument: func(b *ir.Builder, sizes []uint8, index int) ir.Value {
			return b.Load(sizes[index], 1, b.AddConst(b.Get(reg.ESP), int32(4+4*index)))
		},
	}
}
