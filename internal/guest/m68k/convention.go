package m68k

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
)

// The calling conventions. Both push arguments right to left and leave them for the caller to pop.
const (
	abiPalm = "palm" // a byte is the first of its two on the stack, and d2 is scratch
	abiGCC  = "gcc"  // a byte is widened to a word, and d2 is preserved
)

func convention(m *machine.Machine, abi string) *guest.Convention {
	c := &guest.Convention{
		Name: abi, StackPointer: sp, KeepsStack: true, Result: d0, WordBytes: 4, GlobalsOnly: true,
		Scratch: []ir.Reg{d0, d0 + 1, a0, a0 + 1, flagC, flagV, flagZ, flagN, flagX},
		Fixed:   []ir.Reg{a5},
		Preset:  []ir.Reg{sp, system, otherStack},
		Results: []ir.Reg{d0, a0, flagC, flagV, flagZ, flagN, flagX},
	}
	if abi == abiPalm {
		c.Scratch = append(c.Scratch, d0+2)
	}
	for reg := d0; reg < sp; reg++ {
		if !slices.Contains(c.Scratch, reg) {
			c.Preserved = append(c.Preserved, reg)
		}
	}
	c.Call = func(entry uint32, arguments []guest.Argument) (uint32, error) {
		for _, argument := range slices.Backward(arguments) {
			if argument.Size == 1 && abi == abiPalm {
				const stale = 0xa5 // the other byte is whatever was there before
				argument.Value = argument.Value<<8 | stale
			}
			if err := pushValue(m, max(argument.Size, 2), argument.Value); err != nil {
				return 0, err
			}
		}
		after := m.Regs[sp]
		m.Start(ir.Key{PC: entry})
		return after, pushValue(m, 4, hostReturn)
	}
	c.Argument = func(b *ir.Builder, sizes []uint8, index int) ir.Value {
		offset := int32(4)
		for _, size := range sizes[:index] {
			offset += int32(max(size, 2))
		}
		if sizes[index] == 1 && abi == abiGCC {
			offset++
		}
		return b.Load(sizes[index], min(sizes[index], 2), b.AddConst(b.Get(sp), offset))
	}
	return c
}

func pushValue(m *machine.Machine, size uint8, value uint32) error {
	m.Regs[sp] -= uint32(size)
	return m.Store(m.Regs[sp], size, value)
}
