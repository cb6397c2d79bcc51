package mips

import (
	"perf/internal/guest/mips/isa"
	"perf/internal/ir"
)

// serviceRegisters lists what services read and write, besides their number.
var serviceRegisters = func() map[uint32]struct{ reads, writes ir.RegSet } {
	const v0, a0, a1, a2 = isa.V0, isa.A0, isa.A1, isa.A2
	var character ir.RegSet
	character.Add(ir.Reg(a0), 0, 1)
	of, none := registerSet, ir.RegSet{}
	return map[uint32]struct{ reads, writes ir.RegSet }{
		1: {of(a0), none}, 2: {of(f12), none}, 3: {of(f12, f12+1), none}, 4: {of(a0), none},
		5: {none, of(v0)}, 6: {none, of(f0)}, 7: {none, of(f0, f0+1)}, 8: {of(a0, a1), none},
		9: {of(a0), of(v0)}, 11: {character, none}, 12: {none, of(v0)},
		13: {of(a0, a1), of(v0)}, 14: {of(a0, a1, a2), of(v0)}, 15: {of(a0, a1, a2), of(v0)}, 16: {of(a0), none}, 17: {of(a0), none},
		30: {none, of(a0, a1)}, 32: {of(a0), none}, 34: {of(a0), none}, 35: {of(a0), none}, 36: {of(a0), none},

		// Any generator will do, so hardly anyone sets its number in $a0.
		40: {of(a1), none}, 41: {none, of(a0)}, 42: {of(a1), of(a0)}, 43: {none, of(f0)}, 44: {none, of(f0, f0+1)},

		50: {of(a0), of(a0)}, 51: {of(a0), of(a0, a1)}, 52: {of(a0), of(f0, a1)}, 53: {of(a0), of(f0, f0+1, a1)},
		54: {of(a0, a1, a2), of(a1)}, 55: {of(a0), none}, 56: {of(a0, a1), none}, 57: {of(a0, f12), none},
		58: {of(a0, f12, f12+1), none}, 59: {of(a0, a1), none},
	}
}()

func serviceTouches(number uint32) (reads, writes ir.RegSet) {
	row := serviceRegisters[number]
	return row.reads, row.writes
}
